import { createHash, subtle } from 'node:crypto';
import { mkdir, readFile, rm, utimes } from 'node:fs/promises';
import { CodalusError, joinPath } from '@codalus/protocol';
import { statePath, writeAtomically } from '@codalus/system';
import { createPacks, type Packs } from './packs.ts';
import { byAge, createPruning, type Pruning, type StoreLimits } from './pruning.ts';
import { type Failed, failed, type Span } from './read-files.ts';
import type { Threads } from './threads.ts';
import type { Entry } from './types.ts';

export const LARGEST_COPY = 8 * 2 ** 20;

const LIMITS: StoreLimits = { bytes: 2 ** 30, milliseconds: 7 * 24 * 3600_000, folders: 8 };
/** Part of the folder's name, so that another format is never misread. */
const VERSION = 2;
/** Opening a file takes about as long as reading this much of it. */
const OPENING_BYTES = 4096;
/** Copying this much takes less time than starting a thread. */
const IN_PLACE_BYTES = 2 ** 22;
/** A round makes one pack. Between two, the time and the room are checked. */
const ROUND_BYTES = 2 ** 22;
/** This part of the room is kept for files that change, since those are the ones that get reverted. */
const RESERVE = 0.05;

export type CopiedFile = Extract<Entry, { kind: 'file' }>;

export interface Original {
  path: string;
  size: number;
  /** It isn't known to have changed, so it leaves the reserve alone. */
  canWait?: boolean;
}

export type Outcome = { hash: string } | Failed | 'no-room' | 'no-time';

/** Copies of one folder's files, each named by the hash of its bytes. Only the user can read them. */
export interface Store extends Pruning {
  /** The files that had a copy when the folder was last looked at, by this host or an earlier one. */
  remembered: Map<string, CopiedFile>;
  remember(files: Iterable<[string, CopiedFile]>): Promise<void>;
  /** Gives each file's outcome, in order. Once `isLate`, it copies no more. Call it once at a time. */
  copy(files: readonly Original[], isLate: () => boolean): Promise<Outcome[]>;
  has(hash: string): boolean;
  get(hash: string): Promise<Buffer>;
  /** Whether any may have gone since this was last asked: another window or the user can remove even the whole store. */
  hasLostCopies(): Promise<boolean>;
}

async function hashOf(bytes: Buffer): Promise<string> {
  if (bytes.length < 2 ** 18) return createHash('sha256').update(bytes).digest('hex');
  return Buffer.from(await subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)).toString('hex');
}

const workOf = ({ size }: Original): number => size + OPENING_BYTES;

/** The stat cache only saves time, so a damaged one counts as empty. */
async function readRemembered(path: string, packs: Packs): Promise<Map<string, CopiedFile>> {
  try {
    const rows: [string, string, number, string][] = JSON.parse(await readFile(path, 'utf8'));
    return new Map(
      rows
        .filter(([, hash]) => packs.has(hash))
        .map(([name, hash, mode, stamp]) => [name, { kind: 'file', hash, mode, stamp }]),
    );
  } catch {
    return new Map();
  }
}

async function removeUnusedStores(stores: string, limits: StoreLimits): Promise<void> {
  for (const [rank, { path, time }] of (await byAge(stores)).entries()) {
    const age = Date.now() - time;
    // One that was used today may belong to a window that is still open.
    const isUnused = age > limits.milliseconds || (rank >= limits.folders && age > limits.milliseconds / 7);
    // Another window may be at the same work.
    if (isUnused) await rm(path, { recursive: true, force: true }).catch(() => {});
  }
}

export async function openStore(
  userDataDir: string,
  folder: string,
  threads: Threads,
  limits = LIMITS,
): Promise<Store> {
  const stores = statePath(userDataDir, 'checkpoints');
  const home = joinPath(stores, `v${VERSION}-${createHash('sha256').update(folder).digest('hex').slice(0, 32)}`);
  const [copies, marks, cache] = [joinPath(home, 'packs'), joinPath(home, 'wanted'), joinPath(home, 'files.json')];
  let hasLost = false;

  async function occupy(): Promise<void> {
    for (const path of [copies, marks]) await mkdir(path, { recursive: true, mode: 0o700 });
    await utimes(home, new Date(), new Date()).catch(() => {});
  }

  await occupy();
  await removeUnusedStores(stores, limits);
  const packs = createPacks(copies, () => {
    hasLost = true;
  });
  await packs.refresh();

  async function copy(files: readonly Original[], isLate: () => boolean): Promise<Outcome[]> {
    if (files.length === 0) return [];
    // Another window may have removed a copy that this one would count on.
    await packs.refresh();
    const outcomes = new Map<Original, Outcome>();
    const waiting = files.values();
    let total = packs.bytes();
    const fits = (size: number, { canWait }: Original): boolean =>
      total + size <= limits.bytes * (canWait ? 1 - RESERVE : 1);

    function nextRound(): Original[] {
      const round: Original[] = [];
      let work = 0;
      for (const file of waiting) {
        // One that has changed is read even so: it may only have moved, and have a copy already.
        if (file.canWait && !fits(file.size, file)) outcomes.set(file, 'no-room');
        else {
          round.push(file);
          work += workOf(file);
        }
        if (work >= ROUND_BYTES) break;
      }
      return round;
    }

    async function pack(round: Original[], read: (Span | Failed)[], bytes: Uint8Array): Promise<void> {
      const lacking = new Map<string, Span>();
      const results = round.map((file, index): Outcome => {
        const span = read[index] ?? 'no-time';
        if (span === 'no-time' || 'failure' in span || packs.has(span.hash) || lacking.has(span.hash)) return span;
        if (!fits(span.size, file)) return 'no-room';
        total += span.size;
        lacking.set(span.hash, span);
        return span;
      });
      const failure = await packs.add(bytes, [...lacking.values()]).catch(failed);
      for (const [index, file] of round.entries()) {
        const result = results[index] ?? 'no-time';
        const isLost = failure && typeof result === 'object' && 'hash' in result && lacking.has(result.hash);
        outcomes.set(file, isLost ? failure : result);
      }
    }

    const isLittle = files.reduce((sum, file) => sum + workOf(file), 0) <= IN_PLACE_BYTES;
    await threads.share(isLittle, async ({ read }) => {
      let into: Uint8Array | undefined;
      for (let round = nextRound(); round.length > 0 && !isLate(); round = nextRound()) {
        // The last file of a round may be of any size, and others may have grown. Memory that stays unused is free.
        into ??= new Uint8Array(new SharedArrayBuffer(ROUND_BYTES + 2 * LARGEST_COPY));
        await pack(round, await read({ paths: round.map(({ path }) => path), into }), into);
      }
    });
    return files.map((file) => outcomes.get(file) ?? 'no-time');
  }

  return {
    remembered: await readRemembered(cache, packs),
    copy,
    has: packs.has,
    ...createPruning(packs, marks, limits),

    remember(files) {
      const rows = Array.from(files, ([name, { hash, mode, stamp }]) => [name, hash, mode, stamp]);
      return writeAtomically(cache, JSON.stringify(rows), { mode: 0o600 });
    },

    async get(hash) {
      // Another window may have moved it to a smaller pack.
      const bytes = (await packs.read(hash)) ?? (await packs.refresh().then(() => packs.read(hash)));
      if (bytes && (await hashOf(bytes)) === hash) return bytes;
      // Otherwise no file with these bytes would ever get a sound copy.
      if (bytes) await packs.discard(hash).catch(() => {});
      throw new CodalusError('no-copy', 'its copy is gone or damaged');
    },

    async hasLostCopies() {
      // Each file that then goes without a copy says why.
      await occupy().catch(() => {});
      await packs.refresh();
      const answer = hasLost;
      hasLost = false;
      return answer;
    },
  };
}
