// Paths in the contract are absolute and use forward slashes on every system: `/home/a/b`, `C:/a/b`.

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folder that holds `path`. A root is its own parent. */
export function parentPath(path: string): string {
  const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
  return parent === '' || /^[a-z]:$/i.test(parent) ? `${parent}/` : parent;
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  return parentPath(folder) === folder ? [folder] : [folder, ...foldersUpFrom(parentPath(folder))];
}

export function joinPath(folder: string, relative: string): string {
  return folder.endsWith('/') ? folder + relative : `${folder}/${relative}`;
}

/** True for the folder itself too. Compares whole segments, so `app-old` is not inside `app`. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(joinPath(folder, ''));
}

/** `path` relative to `folder` when it lies inside, otherwise unchanged. */
export function displayPath(folder: string | undefined, path: string): string {
  return folder !== undefined && isInside(folder, path) ? path.slice(joinPath(folder, '').length) : path;
}

/** For a folder with two names, such as a link and its target: `path` under `to` if it lies inside `from`. */
export function respelled(path: string, from: string, to: string): string {
  if (path === from) return to;
  return isInside(from, path) ? joinPath(to, displayPath(from, path)) : path;
}

export const UNTITLED_PREFIX = 'untitled:/';

/** A document that has never been saved goes by a name such as `untitled:/Untitled-1`. */
export function isUntitled(path: string): boolean {
  return path.startsWith(UNTITLED_PREFIX);
}
