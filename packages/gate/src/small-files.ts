import type { Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { CodalusError } from '@codalus/protocol';
import { entryAt, targetAt } from '@codalus/system';

const SIZE_LIMIT = 4 * 1024 * 1024;
/** The coarsest file time in use, FAT's. A file this fresh can change again without its times showing it. */
const SETTLED_MILLISECONDS = 2000;

/** A file's text. The same object comes back while the text is the same, so it can key what is derived from it. */
export interface SmallFile {
  readonly text: string;
}

/** Undefined when nothing is there. Rejects when something is there that can't be read. */
export type ReadSmallFile = (path: string) => Promise<SmallFile | undefined>;

/** Bytes that aren't valid become U+FFFD, so that the rest of the file still counts. */
function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

/** Undefined while it is too fresh to go by. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string | undefined {
  const settled = Date.now() - Math.max(mtimeMs, ctimeMs) > SETTLED_MILLISECONDS;
  return settled ? `${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined;
}

/** Wraps the reading of a file, so that it is done again only when the file may have changed or `holds` says no. */
export function rereadOnChange<T>(
  read: (path: string) => Promise<T>,
  holds: (value: T) => boolean,
): (path: string) => Promise<T> {
  const known = new Map<string, { stamp: string; value: T }>();

  return async (path) => {
    // Taken first: a change during the reading then shows at the next call.
    const stats = await targetAt(path).catch(() => undefined);
    const stamp = stats && stampOf(stats);
    const earlier = known.get(path);
    if (earlier && earlier.stamp === stamp) return earlier.value;
    known.delete(path);
    const value = await read(path);
    if (stamp !== undefined && holds(value)) known.set(path, { stamp, value });
    return value;
  };
}

/** Reads rule files and secret files. Every call looks at the disk, but an unchanged file costs only a `stat`. */
export function createSmallFileReader(): ReadSmallFile {
  const known = new Map<string, { stamp: string | undefined; file: SmallFile }>();

  return async (path) => {
    const entry = await entryAt(path);
    // People switch a rule file off by pointing it at the null device.
    const stats = entry?.isSymbolicLink() ? await stat(path) : entry;
    if (!stats || stats.isCharacterDevice()) {
      known.delete(path);
      return undefined;
    }
    if (!stats.isFile()) throw new CodalusError('not-a-file', `Couldn't read ${path}: it is not a file.`);
    if (stats.size > SIZE_LIMIT) throw new CodalusError('too-large', `Couldn't read ${path}: it is over 4 MB.`);

    const stamp = stampOf(stats);
    const earlier = known.get(path);
    if (stamp !== undefined && earlier?.stamp === stamp) return earlier.file;
    const text = decode(await readFile(path));
    const file = earlier?.file.text === text ? earlier.file : { text };
    known.set(path, { stamp, file });
    return file;
  };
}
