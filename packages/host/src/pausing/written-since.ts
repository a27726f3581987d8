import { lstat, readdir } from 'node:fs/promises';
import { joinPath } from '@codalus/protocol';

interface Written {
  /** When each was last written, in milliseconds since 1970. */
  files: Map<string, number>;
  /** False when the folder is too large, or a part of it couldn't be read. */
  complete: boolean;
}

const MOST_ENTRIES = 300_000;
const AT_ONCE = 64;
/** Git rewrites the rest whenever Codalus asks for the status, and runs none of it. */
const RUN_BY_GIT = ['hooks', 'config'];

/**
 * Looks where checkpoints don't: in dependencies and ignored files, which is where most of a project's tools are.
 * It goes by the time of the last status change, which no program can set.
 */
export async function writtenSince(folder: string, since: number): Promise<Written> {
  const written: Written = { files: new Map(), complete: true };
  const waiting = [folder];
  let looked = 0;

  async function look(path: string): Promise<void> {
    const stats = await lstat(path);
    if (!stats.isDirectory()) return void (stats.ctimeMs > since && written.files.set(path, stats.ctimeMs));
    for (const name of path.endsWith('/.git') ? RUN_BY_GIT : await readdir(path)) waiting.push(joinPath(path, name));
  }
  function onError({ code }: NodeJS.ErrnoException): void {
    if (code !== 'ENOENT') written.complete = false;
  }

  while (waiting.length > 0 && looked < MOST_ENTRIES) {
    const batch = waiting.splice(-AT_ONCE);
    looked += batch.length;
    await Promise.all(batch.map((path) => look(path).catch(onError)));
  }
  return { ...written, complete: written.complete && waiting.length === 0 };
}
