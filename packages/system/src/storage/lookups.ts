import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { unlessMissing } from './file-error.ts';

// The small questions to the disk that are asked by the hundred: what is at this path, and where does it lead?

const NO_ERROR = { throwIfNoEntry: false };

/** It belongs to the process, not to a host. */
let isInPlace = false;

/**
 * From now on these functions wait for the disk on the calling thread. Handing one to the thread pool costs ten times
 * what it does itself, but keeps a slow disk from freezing a window. Only a process that has no window may call this.
 */
export function lookUpInPlace(): void {
  isInPlace = true;
}

type Lookup<T> = (path: string) => Promise<T | undefined>;

/** Gives undefined when nothing is there. `inPlace` tries not to throw for that, as an error costs more than a look. */
function lookup<T>(inPlace: (path: string) => T | undefined, pooled: (path: string) => Promise<T>): Lookup<T> {
  const look: Lookup<T> = async (path) => (isInPlace ? inPlace(path) : pooled(path));
  return (path) => unlessMissing(look(path));
}

/** What is at a path, a link counting as itself. */
export const entryAt = lookup<Stats>((path) => lstatSync(path, NO_ERROR), lstat);

/** The same, for where links lead. */
export const targetAt = lookup<Stats>((path) => statSync(path, NO_ERROR), stat);

export const realPathOf = lookup<string>((path) => statSync(path, NO_ERROR) && realpathSync.native(path), realpath);

/** For a small file of Codalus's own, or of the kernel's. */
export const ownTextAt = lookup<string>(
  (path) => statSync(path, NO_ERROR) && readFileSync(path, 'utf8'),
  (path) => readFile(path, 'utf8'),
);

export const entriesIn = lookup<Dirent[]>(
  (path) => readdirSync(path, { withFileTypes: true }),
  (path) => readdir(path, { withFileTypes: true }),
);

const listing = lookup<string[]>((path) => statSync(path, NO_ERROR) && readdirSync(path), readdir);

/** Empty when the folder is missing or can't be listed. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await listing(folder).catch(() => [])) ?? [];
}
