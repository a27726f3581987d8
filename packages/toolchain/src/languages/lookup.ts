import { statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { isInside, joinPath, parentPath } from '@codalus/protocol';

const LARGEST_CONFIGURATION = 2 * 2 ** 20;

export function exists(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** In a cloned repository a configuration file can be huge, or a link to a pipe or device that never ends. */
export async function isConfiguration(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() === true && stats.size <= LARGEST_CONFIGURATION;
}

/** Empty when the file can't be read. */
export async function textAt(path: string): Promise<string> {
  return (await isConfiguration(path)) ? readFile(path, 'utf8').catch(() => '') : '';
}

/** The folders that hold `path`, the nearest first, up to `top` or else the root. None when it lies outside `top`. */
export function foldersAbove(path: string, top?: string): string[] {
  const folder = parentPath(path);
  if (folder === path || (top !== undefined && !isInside(top, folder))) return [];
  return [folder, ...foldersAbove(folder, top)];
}

/** Those of `folders` that hold one of `names`, in their order. */
export async function holding(folders: readonly string[], names: readonly string[]): Promise<string[]> {
  const found = await Promise.all(
    folders.map((folder) => Promise.all(names.map((name) => exists(joinPath(folder, name))))),
  );
  return folders.filter((_, index) => found[index]?.includes(true));
}
