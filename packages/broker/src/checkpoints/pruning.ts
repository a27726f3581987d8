import { appendFile, readdir, readFile, rm } from 'node:fs/promises';
import { joinPath } from '@codalus/protocol';
import { statsOf } from '@codalus/system';
import type { Packs } from './packs.ts';
import type { Span } from './read-files.ts';

export interface StoreLimits {
  /** For one folder's copies. */
  bytes: number;
  /** How long a copy that nothing refers to is kept, and the store of a folder that isn't used. */
  milliseconds: number;
  folders: number;
}

export interface Pruning {
  /** Marks copies as wanted, also for other windows on the same folder. */
  touch(hashes: readonly string[]): Promise<void>;
  /** Removes old copies that aren't in use, and newer ones too while room is short. */
  prune(inUse: () => ReadonlySet<string>): Promise<void>;
}

/** Pruning delays a command. It stops after this long, and goes on the next time. */
const PRUNING_MILLISECONDS = 200;
const MINUTE = 60_000;

/** The folder's entries, the most recently used first. */
export async function byAge(folder: string): Promise<{ path: string; time: number }[]> {
  const paths = (await readdir(folder)).map((name) => joinPath(folder, name));
  return paths.map((path) => ({ path, time: statsOf(path)?.mtimeMs ?? 0 })).sort((a, b) => b.time - a.time);
}

/** `marks` is the folder in which `touch` keeps its lists of hashes. */
export function createPruning(packs: Packs, marks: string, limits: StoreLimits): Pruning {
  const day = limits.milliseconds / 7;
  let [pruned, bytesLeft] = [0, 0];

  /** When each copy was last marked as wanted. A day's marks share a file, which goes once it is too old to count. */
  async function readMarks(): Promise<Map<string, number>> {
    const times = new Map<string, number>();
    for (const { path, time } of (await byAge(marks)).reverse()) {
      if (Date.now() - time > limits.milliseconds) await rm(path, { force: true });
      else for (const hash of (await readFile(path, 'latin1')).split('\n')) times.set(hash, time);
    }
    return times;
  }

  /** Those that are too old, and then the oldest of the others until this many bytes are free. */
  async function unwantedCopies(inUse: ReadonlySet<string>, excess: number): Promise<Set<Span>> {
    const marked = await readMarks();
    const unused = packs
      .all()
      .flatMap(({ copies, time }) =>
        copies
          .filter(({ hash }) => !inUse.has(hash))
          .map((copy) => ({ copy, time: Math.max(time, marked.get(copy.hash) ?? 0) })),
      );
    const unwanted = new Set<Span>();
    let freed = 0;
    for (const { copy, time } of unused.sort((a, b) => a.time - b.time)) {
      if (freed >= excess && Date.now() - time < limits.milliseconds) break;
      unwanted.add(copy);
      freed += copy.size;
    }
    return unwanted;
  }

  async function removeUnwanted(inUse: ReadonlySet<string>, excess: number): Promise<void> {
    const unwanted = await unwantedCopies(inUse, excess);
    const deadline = performance.now() + PRUNING_MILLISECONDS;
    for (const each of packs.all()) {
      const kept = each.copies.filter((copy) => !unwanted.has(copy));
      // What a crash left holds no copies, but neither does a pack that another window is still writing.
      const isDebris = each.copies.length === 0 && Date.now() - each.time > day;
      if (kept.length === each.copies.length && !isDebris) continue;
      await packs.reduce(each, kept);
      if (performance.now() < deadline) continue;
      pruned = 0;
      return;
    }
  }

  return {
    async touch(hashes) {
      if (hashes.length === 0) return;
      const today = joinPath(marks, String(Math.floor(Date.now() / day)));
      await appendFile(today, `${hashes.join('\n')}\n`, { mode: 0o600 }).catch(() => {});
    },

    async prune(inUse) {
      const excess = packs.bytes() - limits.bytes * 0.75;
      // A folder that is larger than the room is always short of it.
      const whileShort = packs.bytes() > bytesLeft ? 0 : MINUTE;
      if (Date.now() - pruned < (excess > 0 ? whileShort : day)) return;
      pruned = Date.now();
      // On a full disk no smaller pack can be written, and the larger one stays.
      await removeUnwanted(inUse(), excess).catch(() => {});
      bytesLeft = packs.bytes();
    },
  };
}
