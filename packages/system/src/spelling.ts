import { realpathSync } from 'node:fs';
import { baseName, joinPath, parentPath } from '@codalus/protocol';
import { toContractPath } from './storage/locations.ts';

/** A disk that ignores case also finds `README.md` as `readme.md`, which must not become a second document. */
export function spelledAsOnDisk(path: string): string {
  const fold = (text: string): string => text.normalize().toLowerCase();
  try {
    const real = toContractPath(realpathSync.native(path));
    return fold(real) === fold(path) ? real : path;
  } catch {
    const parent = parentPath(path);
    return parent.length < path.length ? joinPath(spelledAsOnDisk(parent), baseName(path)) : path;
  }
}
