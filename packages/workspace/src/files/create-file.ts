import { mkdir, open, rm } from 'node:fs/promises';
import { baseName, CodalusError, parentPath } from '@codalus/protocol';
import { explained, targetAt } from '@codalus/system';
import { requireValidName } from './names.ts';

/** Checks every name that `path` would add, then makes its missing parents. Returns the topmost path that is new. */
export async function prepareFor(path: string): Promise<string> {
  requireValidName(baseName(path));
  const parent = parentPath(path);
  const stats = await targetAt(parent);
  if (stats?.isDirectory()) return path;
  if (stats) throw new CodalusError('not-a-folder', `${baseName(parent)} is a file, so nothing can go inside it.`);
  const topmost = await prepareFor(parent);
  await mkdir(parent, { recursive: true });
  return topmost;
}

/** Fails with `exists` if anything is there, even a link that leads nowhere. Returns the topmost path that is new. */
export function createFile(path: string, text: string): Promise<string> {
  return explained('create', path, async () => {
    const topmost = await prepareFor(path);
    const file = await open(path, 'wx');
    try {
      await file.writeFile(text).finally(() => file.close());
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
    return topmost;
  });
}
