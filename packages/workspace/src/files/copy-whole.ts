import { constants } from 'node:fs';
import { chmod, copyFile, cp, lstat, mkdir, readdir, rm } from 'node:fs/promises';
import { codeOf, joinPath } from '@codalus/protocol';

const AT_ONCE = 16;
const EXACTLY = { recursive: true, force: false, errorOnExist: true, verbatimSymlinks: true };

/** Node's `cp` takes one file at a time, and looks several things up for each. Here it gets only the unusual ones. */
async function fill(from: string, to: string): Promise<void> {
  const entries = await readdir(from, { withFileTypes: true });
  const waiting = entries.filter((entry) => !entry.isDirectory());
  async function copyWaiting(): Promise<void> {
    for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
      const [source, target] = [joinPath(from, entry.name), joinPath(to, entry.name)];
      await (entry.isFile() ? copyFile(source, target, constants.COPYFILE_EXCL) : cp(source, target, EXACTLY));
    }
  }
  // After a failure, nothing may still be writing while the copy is removed.
  const copiers = Array.from({ length: AT_ONCE }, () => copyWaiting().finally(() => waiting.splice(0)));
  for (const result of await Promise.allSettled(copiers)) if (result.status === 'rejected') throw result.reason;
  for (const { name } of entries.filter((entry) => entry.isDirectory())) {
    await mkdir(joinPath(to, name));
    await fill(joinPath(from, name), joinPath(to, name));
  }
  await chmod(to, (await lstat(from)).mode);
}

/** Overwrites nothing, and leaves no half of a copy behind. */
export async function copyWhole(from: string, to: string, preserveTimestamps: boolean): Promise<void> {
  const byEntry = !preserveTimestamps && (await lstat(from)).isDirectory();
  if (byEntry) await mkdir(to);
  try {
    await (byEntry ? fill(from, to) : cp(from, to, { ...EXACTLY, preserveTimestamps }));
  } catch (error) {
    if (byEntry || codeOf(error) !== 'ERR_FS_CP_EEXIST') await rm(to, { recursive: true, force: true });
    throw error;
  }
}
