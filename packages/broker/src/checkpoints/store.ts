import { createHash, subtle } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, readFile, rm, utimes } from 'node:fs/promises';
import type { Worker } from 'node:worker_threads';
import { CodalusError, joinPath } from '@codalus/protocol';
import { createSlices, startWorker, statePath, statsOf, unlessMissing, writeAtomically } from '@codalus/system';
import { type Copied, type CopyOrder, copyFiles } from './copy-files.ts';
import type { Entry } from './types.ts';

export const LARGEST_COPY = 8 * 2 ** 20;

export interface StoreLimits {
  /** For one folder's copies. */
  bytes: number;
  /** How long a copy that nothing refers to is kept, and the store of a folder that isn't used. */
  milliseconds: number;
  folders: number;
}

const LIMITS: StoreLimits = { bytes: 2 ** 30, milliseconds: 7 * 24 * 3600_000, folders: 8 };
/** Part of the folder's name, so that another format is never misread. */
const VERSION = 1;
/** Whatever its size, a file takes a block of the disk. */
const BLOCK = 4096;
/** Copying this much takes less time than starting a thread. */
const IN_PLACE_BYTES = 2 ** 19;
/** Between two rounds, the time and the room are checked. */
const ROUND_BYTES = 2 ** 22;

export type CopiedFile = Extract<Entry, { kind: 'file' }>;

export interface Original {
  path: string;
  size: number;
}

/** Copies of one folder's files, each named by the hash of its bytes. Only the user can read them. */
export interface Store {
  /** The files that had a copy when the folder was last looked at, by this host or an earlier one. */
  remembered: Map<string, CopiedFile>;
  remember(files: Iterable<[string, CopiedFile]>): Promise<void>;
  /** Gives each file's outcome, in order. Once `isLate`, it copies no more. Call it once at a time. */
  copy(files: readonly Original[], isLate: () => boolean): Promise<(Copied | 'no-room' | 'no-time')[]>;
  get(hash: string): Promise<Buffer>;
  pathOf(hash: string): string;
  /** Marks a copy as wanted, also for other windows on the same folder. */
  touch(hash: string): Promise<void>;
  /** Removes old copies that aren't in use, and newer ones too while room is short. */
  prune(inUse: () => ReadonlySet<string>): Promise<void>;
}

async function hashOf(bytes: Buffer): Promise<string> {
  if (bytes.length < 2 ** 18) return createHash('sha256').update(bytes).digest('hex');
  return Buffer.from(await subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)).toString('hex');
}

const onDisk = (size: number): number => Math.ceil(size / BLOCK) * BLOCK;

/** The folder's entries, the most recently used first. */
async function byAge(folder: string): Promise<{ name: string; time: number; size: number }[]> {
  const names = await readdir(folder);
  const found = [];
  const slices = createSlices();
  for (const name of names) {
    const stats = statsOf(joinPath(folder, name));
    if (stats) found.push({ name, time: stats.mtimeMs, size: onDisk(stats.size) });
    if (slices.isDue()) await slices.rest();
  }
  return found.sort((a, b) => b.time - a.time);
}

/** The stat cache only saves time, so a damaged one counts as empty. */
async function readRemembered(path: string, sizes: Map<string, number>): Promise<Map<string, CopiedFile>> {
  try {
    const rows: [string, string, number, string][] = JSON.parse(await readFile(path, 'utf8'));
    return new Map(
      rows
        .filter(([, hash]) => sizes.has(hash))
        .map(([name, hash, mode, stamp]) => [name, { kind: 'file', hash, mode, stamp }]),
    );
  } catch {
    return new Map();
  }
}

export async function openStore(userDataDir: string, folder: string, limits = LIMITS): Promise<Store> {
  const stores = statePath(userDataDir, 'checkpoints');
  const home = joinPath(stores, `v${VERSION}-${createHash('sha256').update(folder).digest('hex').slice(0, 32)}`);
  const [copies, cache] = [joinPath(home, 'copies'), joinPath(home, 'files.json')];
  const pathOf = (hash: string): string => joinPath(copies, hash);
  const touch = (path: string): Promise<void> => utimes(path, new Date(), new Date()).catch(() => {});
  await mkdir(copies, { recursive: true, mode: 0o700 });
  await touch(home);
  for (const [rank, { name, time }] of (await byAge(stores)).entries()) {
    const age = Date.now() - time;
    // One that was used today may belong to a window that is still open.
    const unwanted = age > limits.milliseconds || (rank >= limits.folders && age > limits.milliseconds / 7);
    if (unwanted) await rm(joinPath(stores, name), { recursive: true, force: true });
  }

  const found = await byAge(copies);
  const sizes = new Map(found.map(({ name, size }) => [name, size]));
  const times = new Map(found.map(({ name, time }) => [name, time]));
  let total = found.reduce((sum, { size }) => sum + size, 0);
  let pruned = 0;

  /** The files from `start` on that make one round, and fit. */
  function roundOf(files: readonly Original[], start: number): string[] {
    const paths: string[] = [];
    let bytes = 0;
    for (let file = files[start]; file && bytes < ROUND_BYTES; file = files[start + paths.length]) {
      bytes += onDisk(file.size || 1);
      if (total + bytes > limits.bytes) break;
      paths.push(file.path);
    }
    return paths;
  }

  function count(copied: Copied): Copied {
    if ('failure' in copied) return copied;
    if (!sizes.has(copied.hash)) total += onDisk(copied.size);
    sizes.set(copied.hash, onDisk(copied.size));
    times.set(copied.hash, Date.now());
    return copied;
  }

  return {
    remembered: await readRemembered(cache, sizes),
    pathOf,

    remember(files) {
      const rows = Array.from(files, ([name, { hash, mode, stamp }]) => [name, hash, mode, stamp]);
      return writeAtomically(cache, JSON.stringify(rows), { mode: 0o600 });
    },

    async copy(files, isLate) {
      const isLittle = files.reduce((sum, { size }) => sum + onDisk(size || 1), 0) <= IN_PLACE_BYTES;
      let worker: Worker | undefined;
      async function carryOut(order: CopyOrder): Promise<Copied[]> {
        if (isLittle) return copyFiles(order);
        worker ??= startWorker(new URL('./checkpoint-copies.worker.ts', import.meta.url));
        worker.postMessage(order);
        return (await once(worker, 'message'))[0];
      }
      const outcomes: Awaited<ReturnType<Store['copy']>> = [];
      try {
        while (outcomes.length < files.length) {
          const paths = isLate() ? undefined : roundOf(files, outcomes.length);
          if (paths?.length) outcomes.push(...(await carryOut({ paths, into: copies })).map(count));
          else outcomes.push(paths ? 'no-room' : 'no-time');
        }
        return outcomes;
      } finally {
        void worker?.terminate();
      }
    },

    async get(hash) {
      const bytes = await unlessMissing(readFile(pathOf(hash)));
      if (bytes && (await hashOf(bytes)) === hash) return bytes;
      throw new CodalusError('no-copy', 'its copy is gone or damaged');
    },

    touch(hash) {
      times.set(hash, Date.now());
      return touch(pathOf(hash));
    },

    async prune(inUse) {
      const isShort = (): boolean => total > limits.bytes * 0.75;
      await touch(home);
      if (!isShort() && Date.now() - pruned < limits.milliseconds / 7) return;
      pruned = Date.now();
      const wanted = inUse();
      for (const [hash, time] of [...times].filter(([each]) => !wanted.has(each)).sort((a, b) => a[1] - b[1])) {
        if (!isShort() && Date.now() - time < limits.milliseconds) break;
        await rm(pathOf(hash), { force: true });
        total -= sizes.get(hash) ?? 0;
        sizes.delete(hash);
        times.delete(hash);
      }
    },
  };
}
