import { constants, type Stats } from 'node:fs';
import { access, type FileHandle, open } from 'node:fs/promises';
import { baseName, CodalusError, codeOf, parentPath } from '@codalus/protocol';
import { explained, resolveLinks, targetAt, writeAtomically } from '@codalus/system';
import { requireRegularFile } from './read-file.ts';

export interface WriteHooks {
  /** Runs at the last moment before the old bytes go, and throws to keep them. */
  confirm?(): Promise<void>;
  /** Runs before a write that a crash could leave half done. */
  beforeWritingInPlace?(): Promise<void>;
}

/** The folder is closed to new files, the owner can't be kept, or the file is a mount point. */
const CANNOT_REPLACE = new Set(['EACCES', 'EPERM', 'EBUSY', 'EXDEV', 'EROFS', 'EINVAL', 'ENOTSUP', 'ENOSYS']);

async function requireWritable(path: string, stats: Stats): Promise<void> {
  // An administrator may write to anything, but a file with no write permission at all is meant to stay as it is.
  if ((stats.mode & 0o222) === 0) {
    throw new CodalusError('read-only', `Couldn't save ${baseName(path)}: the file is read-only.`);
  }
  await access(path, constants.W_OK);
}

async function copyOwnerAndMode(file: FileHandle, old: Stats): Promise<void> {
  const fresh = await file.stat();
  if (fresh.uid !== old.uid || fresh.gid !== old.gid) await file.chown(old.uid, old.gid);
  if (fresh.mode !== old.mode) await file.chmod(old.mode & 0o7777);
}

async function writeRange(file: FileHandle, bytes: Uint8Array, from: number, to: number): Promise<void> {
  for (let at = from; at < to; ) at += (await file.write(bytes, at, to - at, at)).bytesWritten;
}

async function writeInPlace(path: string, bytes: Uint8Array): Promise<void> {
  const file = await open(path, 'r+');
  try {
    const { size } = await file.stat();
    // Growing the file comes first, so that a full disk is met while the old bytes are still whole.
    try {
      await writeRange(file, bytes, size, bytes.length);
    } catch (error) {
      await file.truncate(size);
      throw error;
    }
    await writeRange(file, bytes, 0, Math.min(size, bytes.length));
    await file.truncate(bytes.length);
    await file.sync();
  } finally {
    await file.close();
  }
}

async function replaceExisting(path: string, bytes: Uint8Array, old: Stats, hooks: WriteHooks): Promise<void> {
  if (old.nlink <= 1) {
    try {
      return await writeAtomically(path, bytes, {
        mode: 0o600,
        async beforeReplace(file) {
          await copyOwnerAndMode(file, old);
          await hooks.confirm?.();
        },
      });
    } catch (error) {
      if (!CANNOT_REPLACE.has(codeOf(error) ?? '')) throw error;
    }
  }
  await hooks.beforeWritingInPlace?.();
  await hooks.confirm?.();
  await writeInPlace(path, bytes);
}

/**
 * Gives one of the user's files new bytes and keeps its mode, its owner and the links to it. That is atomic, except
 * where a new file can't stand in for the old one, as with hard links.
 */
export function writeUserFile(path: string, bytes: Uint8Array, hooks: WriteHooks = {}): Promise<void> {
  return explained('save', path, async () => {
    const target = await resolveLinks(path);
    const old = await targetAt(target);
    if (old) {
      requireRegularFile(path, old);
      await requireWritable(path, old);
      return replaceExisting(target, bytes, old, hooks);
    }
    if (!(await targetAt(parentPath(target)))) {
      const cause = `the folder ${parentPath(target)} doesn't exist`;
      throw new CodalusError('folder-missing', `Couldn't save ${baseName(path)}: ${cause}.`);
    }
    return writeAtomically(target, bytes, { beforeReplace: hooks.confirm });
  });
}
