import { hash } from 'node:crypto';
import { closeSync, constants, openSync, readSync } from 'node:fs';

export interface ReadOrder {
  paths: string[];
  /** Receives the files' bytes, one after another. */
  into: Uint8Array;
}

/** Plain data, since an error loses its code between threads. */
export interface Failed {
  failure: { code?: string; message: string };
}

/** A file's bytes, by their hash and their place among others. */
export interface Span {
  hash: string;
  start: number;
  size: number;
}

const NO_FOLLOWING = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export function failed(error: unknown): Failed {
  const { code, message } = error as NodeJS.ErrnoException;
  return { failure: { code, message } };
}

export const errorOf = ({ failure }: Failed): Error => Object.assign(new Error(), failure);

/** Gives the file's size. */
function readWhole(path: string, into: Uint8Array, start: number): number {
  const file = openSync(path, NO_FOLLOWING);
  try {
    for (let end = start; end < into.length; ) {
      const count = readSync(file, into, end, into.length - end, null);
      if (count === 0) return end - start;
      end += count;
    }
    throw new Error('it grew while it was being copied');
  } finally {
    closeSync(file);
  }
}

/** Synchronous, because that is several times faster for small files. */
export function readFiles({ paths, into }: ReadOrder): (Span | Failed)[] {
  let end = 0;
  return paths.map((path) => {
    try {
      const [start, size] = [end, readWhole(path, into, end)];
      end += size;
      return { hash: hash('sha256', into.subarray(start, end)), start, size };
    } catch (error) {
      return failed(error);
    }
  });
}
