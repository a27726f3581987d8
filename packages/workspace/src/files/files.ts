import type { Dirent } from 'node:fs';
import { lstat, mkdir, readdir, rename, rm } from 'node:fs/promises';
import {
  baseName,
  CodalusError,
  codeOf,
  type FileEntry,
  isInside,
  joinPath,
  messageOf,
  parentPath,
} from '@codalus/protocol';
import { entryAt, explained, resolveLinks, targetAt, toContractPath } from '@codalus/system';
import type { OwnedDocuments } from '../documents/documents.ts';
import { copyWhole } from './copy-whole.ts';
import { createFile, prepareFor } from './create-file.ts';
import { readRegularFile } from './read-file.ts';
import type { OwnedWatcher } from './watcher.ts';

/** What the Explorer does to files. `create`, `move` and `copy` fail with `exists` rather than overwrite. */
export interface Files {
  /** Folders first, then by name with numbers in order. */
  list(path: string): Promise<FileEntry[]>;
  /** For a link, the kind of its target. Null when nothing is there. */
  kindOf(path: string): Promise<FileEntry['kind'] | null>;
  create(path: string, kind: FileEntry['kind']): Promise<void>;
  /** Loaded documents follow, with their unsaved text. */
  move(from: string, to: string): Promise<void>;
  copy(from: string, to: string): Promise<void>;
  /** Moves to the trash, or fails with `no-trash`. A link is removed, never its target. */
  delete(path: string, options?: { permanently?: boolean }): Promise<void>;
  /** Fails with `too-large` past the size limit, and with `not-a-file` on a folder, pipe or device. */
  readBytes(path: string): Promise<Buffer>;
}

export interface FilesOptions {
  folder?: string;
  watcher: OwnedWatcher;
  documents: Pick<OwnedDocuments, 'followMove'>;
  moveToTrash?(path: string): Promise<void>;
}

async function kindOf(path: string): Promise<FileEntry['kind'] | null> {
  const stats = await targetAt(path);
  if (stats?.isDirectory()) return 'folder';
  return stats ? 'file' : null;
}

async function describe(folder: string, entry: Dirent): Promise<FileEntry> {
  const { name } = entry;
  if (!entry.isSymbolicLink()) return { name, kind: entry.isDirectory() ? 'folder' : 'file' };
  return { name, kind: (await kindOf(joinPath(folder, name)).catch(() => null)) ?? 'file', link: true };
}

/** On a disk that ignores case, `Readme.md` seems taken by the very file that is being renamed to it. */
async function isRespelling(from: string, to: string): Promise<boolean> {
  const fold = (path: string): string => path.normalize().toLowerCase();
  if (parentPath(from) !== parentPath(to) || fold(from) !== fold(to)) return false;
  const [source, target] = await Promise.all([lstat(from, { bigint: true }), lstat(to, { bigint: true })]);
  return source.ino === target.ino && !(await readdir(parentPath(to))).includes(baseName(to));
}

async function prepareTransfer(action: 'move' | 'copy', from: string, to: string): Promise<string> {
  const source = await lstat(from);
  if ((await entryAt(to)) && !(action === 'move' && (await isRespelling(from, to)))) {
    throw new CodalusError('exists', `Couldn't ${action} ${baseName(from)}: ${baseName(to)} is already there.`);
  }
  if (source.isDirectory() && isInside(await resolveLinks(from), await resolveLinks(parentPath(to)))) {
    throw new CodalusError('into-itself', `Couldn't ${action} ${baseName(from)} into itself.`);
  }
  return prepareFor(to);
}

async function moveOnDisk(from: string, to: string): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    await copyWhole(from, to, true);
    await rm(from, { recursive: true });
  }
}

export function createFiles({ folder, watcher, documents, moveToTrash }: FilesOptions): Files {
  async function list(path: string): Promise<FileEntry[]> {
    await watcher.followFolder(path);
    const found = await readdir(path, { withFileTypes: true });
    const entries = await Promise.all(found.map((entry) => describe(path, entry)));
    const { compare } = new Intl.Collator('en', { numeric: true });
    return entries.sort((a, b) => Number(a.kind === 'file') - Number(b.kind === 'file') || compare(a.name, b.name));
  }

  async function create(path: string, kind: FileEntry['kind']): Promise<void> {
    const topmost =
      kind === 'file' ? await watcher.write({ path }, () => createFile(path, '')) : await prepareFor(path);
    if (kind === 'folder') await mkdir(path);
    watcher.report({ path: topmost, type: 'create' });
  }

  async function move(from: string, to: string): Promise<void> {
    if (from === to) return;
    await documents.followMove(from, to, async () => {
      const topmost = await prepareTransfer('move', from, to);
      await watcher.write({ path: to, from }, () => moveOnDisk(from, to));
      watcher.report({ path: from, type: 'delete' });
      watcher.report({ path: topmost, type: 'create' });
    });
  }

  async function copy(from: string, to: string): Promise<void> {
    const topmost = await prepareTransfer('copy', from, to);
    await watcher.write({ path: to, from }, () => copyWhole(from, to, false));
    watcher.report({ path: topmost, type: 'create' });
  }

  async function trash(path: string, isLink: boolean): Promise<void> {
    if (!moveToTrash) throw new CodalusError('no-trash', `There is no trash here to move ${baseName(path)} to.`);
    // A link holds no data, and unlinking it is the one way that can't reach its target on any system.
    if (isLink) return rm(path);
    await moveToTrash(path).catch((error) => {
      throw new CodalusError('no-trash', `Couldn't move ${baseName(path)} to the trash: ${messageOf(error)}`);
    });
  }

  async function remove(path: string, permanently: boolean): Promise<void> {
    if (parentPath(path) === path || (folder !== undefined && isInside(path, folder))) {
      throw new CodalusError('open-folder', `Couldn't delete ${path}: the open folder would go with it.`);
    }
    const stats = await lstat(path);
    await (permanently ? rm(path, { recursive: true }) : trash(path, stats.isSymbolicLink()));
    watcher.report({ path, type: 'delete' });
  }

  /** Spelling the path anew drops a final slash, with which the system would follow a link. */
  function on<T>(action: string, given: string, operation: (path: string) => Promise<T>): Promise<T> {
    const path = toContractPath(given);
    return explained(action, path, () => operation(path));
  }

  return {
    list: (given) => on('list', given, list),
    kindOf: (given) => on('look at', given, kindOf),
    create: (given, kind) => on('create', given, (path) => create(path, kind)),
    move: (given, to) => on('move', given, (from) => move(from, toContractPath(to))),
    copy: (given, to) => on('copy', given, (from) => copy(from, toContractPath(to))),
    delete: (given, options) => on('delete', given, (path) => remove(path, options?.permanently ?? false)),
    readBytes: async (path) => (await readRegularFile(path)).bytes,
  };
}
