import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** All that is in the folder's files. One that is replaced meanwhile counts as empty. */
export function textUnder(folder: string): string {
  const read = (path: string): string => {
    try {
      return readFileSync(join(folder, path), 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(read).join('');
}
