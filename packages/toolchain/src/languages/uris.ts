import { fileURLToPath, pathToFileURL } from 'node:url';
import { isInside, isUntitled, respelled } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';

export function uriOf(path: string): string {
  return isUntitled(path) ? path : pathToFileURL(path).href;
}

/** Undefined for an address that is no file, such as that of a decompiled class. */
export type PathOf = (uri: string) => string | undefined;

function fileAt(uri: string): string | undefined {
  try {
    return toContractPath(fileURLToPath(uri));
  } catch {
    return undefined;
  }
}

/** Servers follow links, but a folder that was opened through one must keep that spelling, or files open twice. */
export function pathsUnder(folder: string | undefined, realFolder: string | undefined): PathOf {
  return (uri) => {
    if (isUntitled(uri)) return uri;
    const path = fileAt(uri);
    if (path === undefined) return undefined;
    return folder && realFolder && !isInside(folder, path) ? respelled(path, realFolder, folder) : path;
  };
}
