import { constants } from 'node:fs';
import { open, readlink, utimes, writeFile } from 'node:fs/promises';
import { isInside } from '@codalus/protocol';
import type { WorkspaceListing } from './guard.ts';
import type { Mount } from './mounts.ts';

const LARGEST = 8 * 2 ** 20;

/** Another command may be putting a link in the file's place, so it is the opened file whose name is checked. */
async function copyExactly(path: string, copy: string): Promise<boolean> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const [stats, opened] = await Promise.all([file.stat(), readlink(`/proc/self/fd/${file.fd}`)]);
    if (opened !== path || !stats.isFile() || stats.size > LARGEST) return false;
    await writeFile(copy, await file.readFile(), { mode: stats.mode & 0o777 });
    await utimes(copy, stats.atime, stats.mtime);
    return true;
  } finally {
    await file.close();
  }
}

/** Puts read-only copies, made in `folder`, in place of these files. What can't be copied stays as it is. */
export async function frozenMounts(
  paths: readonly string[],
  { root, listing, folder }: { root: string; listing: WorkspaceListing; folder: string },
): Promise<Mount[]> {
  const shown = paths.filter(
    (path) => isInside(root, path) && !listing.hidden.some((each) => isInside(each.path, path)),
  );
  const mounts: Mount[] = [];
  for (const [index, path] of shown.entries()) {
    const source = `${folder}/frozen-${index}`;
    if (await copyExactly(path, source).catch(() => false)) mounts.push({ kind: 'read', path, source });
  }
  return mounts;
}
