import { readlink, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Processes, spelledAsOnDisk, toContractPath } from '@codalus/system';

/** Where a shell has gone with `cd`. Windows doesn't tell. */
export async function currentFolder(pid: number, processes: Processes): Promise<string | undefined> {
  try {
    if (process.platform !== 'darwin') return await readlink(`/proc/${pid}/cwd`);
    const lsof = { program: '/usr/sbin/lsof', args: ['-a', '-d', 'cwd', '-p', String(pid), '-Fn'], cwd: '/' };
    return /^n(.+)$/m.exec((await processes.run(lsof, { timeoutMilliseconds: 2000 })).stdout)?.[1];
  } catch {
    return undefined;
  }
}

/** The file that a name in a program's output means, trying each folder in turn. */
export async function findNamedFile(name: string, folders: readonly string[]): Promise<string | null> {
  // On Windows, merely looking at \\server\share would sign in to that server.
  if (/^[\\/]{2}/.test(name)) return null;
  // git writes a/ and b/ before the names in a diff.
  const spellings = new Set([name.replace(/^~(?=[\\/])/, homedir), name.replace(/^[ab]\/(?=[^\\/])/, '')]);
  for (const spelling of spellings) {
    for (const folder of folders) {
      const path = resolve(folder, spelling);
      if ((await stat(path).catch(() => undefined))?.isFile()) return spelledAsOnDisk(toContractPath(path));
    }
  }
  return null;
}
