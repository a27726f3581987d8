import { readdirSync, type Stats } from 'node:fs';
import { readlink } from 'node:fs/promises';
import type { Gate } from '@codalus/gate';
import { baseName, CodalusError, displayPath, figure, joinPath, parentPath } from '@codalus/protocol';
import { createSlices, fileError, isTemporaryFile, resolveLinks, statsOf } from '@codalus/system';
import { DEPENDENCY_FOLDERS } from '@codalus/workspace';
import { type CopiedFile, LARGEST_COPY, type Store } from './store.ts';
import type { Entry } from './types.ts';

export interface DiskChange {
  path: string;
  before?: Entry;
  after?: Entry;
}

/** What the open folder holds, with a copy of each file that may have one. Call one method at a time. */
export interface Baseline {
  /** Looks at the whole folder. Returns what is different since the last look, or undefined if this is the first. */
  scan(signal?: AbortSignal): Promise<DiskChange[] | undefined>;
  /** Looks at these paths alone. A path that leads through a link has nothing. */
  look(paths: readonly string[]): Promise<(Entry | undefined)[]>;
  /** The rules may have changed, so no earlier verdict holds. */
  distrustVerdicts(): void;
  hashes(): string[];
}

const MOST_ENTRIES = 200_000;
/** A command doesn't wait longer than this for copies. What is left is copied before the next one. */
const COPYING_MILLISECONDS = 20_000;
/** A file written twice within one tick of the file system's clock has the same stamp both times. */
const TICK_MILLISECONDS = 2000;
const SHORTAGES = { 'no-time': 'there was no time to copy it', 'no-room': 'the space for checkpoints is used up' };

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a?.kind === 'file' && b?.kind === 'file') return a.hash === b.hash && a.mode === b.mode;
  if (a?.kind === 'link' && b?.kind === 'link') return a.target === b.target;
  if (a?.kind === 'folder' && b?.kind === 'folder') return a.mode === b.mode;
  if (isFolder(a) && isFolder(b)) return true;
  return a && b && 'stamp' in a && 'stamp' in b ? a.stamp === b.stamp : a === b;
}

export function isFolder(entry: Entry | undefined): boolean {
  return entry?.kind === 'folder' || (entry?.kind === 'uncopied' && entry.isFolder);
}

/** Why a file operation failed, as the end of a sentence. */
export function causeOf(path: string, error: unknown): string {
  return fileError('use', path, error).message.replace(/^Couldn't .*?: |\.$/g, '');
}

function stampOf(stats: Stats): string {
  return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function uncopied(stats: Stats, reason: string, ignored = false): Entry {
  return { kind: 'uncopied', reason, stamp: stampOf(stats), isFolder: stats.isDirectory(), ignored };
}

const folderEntry = ({ mode }: Stats): Entry => ({ kind: 'folder', mode: mode & 0o7777 });

function differences(old: Map<string, Entry>, now: Map<string, Entry>, folder: string): DiskChange[] {
  // What lies in a folder that one of the two looks passed over has neither come nor gone.
  function wasPassedOver(path: string, entries: Map<string, Entry>): boolean {
    if (path === folder) return false;
    const above = entries.get(parentPath(path));
    return above ? above.kind === 'uncopied' && above.isFolder : wasPassedOver(parentPath(path), entries);
  }
  const changes: DiskChange[] = [];
  for (const [path, before] of old) {
    const after = now.get(path);
    if (after === before) continue;
    if (!sameEntry(before, after) && (after || !wasPassedOver(path, now))) changes.push({ path, before, after });
  }
  for (const [path, after] of now) if (!old.has(path) && !wasPassedOver(path, old)) changes.push({ path, after });
  return changes;
}

export function createBaseline(folder: string, store: Store, rules: Gate['checkRules']): Baseline {
  let entries = new Map<string, Entry>(store.remembered);
  store.remembered.clear();
  let [scanned, verdictsHold, isTooLarge] = [false, false, false];
  const tooFresh = new WeakSet<Entry>();

  function unchangedCopy(path: string, stats: Stats): Entry | undefined {
    const known = entries.get(path);
    return known?.kind === 'file' && known.stamp === stampOf(stats) && !tooFresh.has(known) ? known : undefined;
  }

  async function copy(files: [string, Stats][], into: Map<string, Entry>, hurry: () => boolean): Promise<void> {
    const started = Date.now();
    const outcomes = await store.copy(
      files.map(([path, { size }]) => ({ path, size })),
      hurry,
    );
    const slices = createSlices();
    for (const [index, [path, stats]] of files.entries()) {
      const outcome = outcomes[index] ?? 'no-time';
      if (typeof outcome === 'string') into.set(path, uncopied(stats, SHORTAGES[outcome]));
      else if ('failure' in outcome)
        into.set(path, uncopied(stats, causeOf(path, Object.assign(new Error(), outcome.failure))));
      else {
        const entry: Entry = { kind: 'file', hash: outcome.hash, mode: stats.mode & 0o7777, stamp: stampOf(stats) };
        if (started - stats.ctimeMs < TICK_MILLISECONDS) tooFresh.add(entry);
        into.set(path, entry);
      }
      if (slices.isDue()) await slices.rest();
    }
  }

  async function linkAt(path: string, stats: Stats): Promise<Entry> {
    return readlink(path).then(
      (target) => ({ kind: 'link', target }),
      (error: unknown) => uncopied(stats, causeOf(path, error)),
    );
  }

  /** Judges and copies these paths, and adds them to `into`. */
  async function examine(found: [string, Stats][], into: Map<string, Entry>, hurry: () => boolean): Promise<void> {
    const verdicts = await rules(found.map(([path]) => path));
    const wanted: [string, Stats][] = [];
    const slices = createSlices();
    for (const [index, [path, stats]] of found.entries()) {
      const verdict = verdicts[index];
      // A link holds no content, wherever it leads.
      if (stats.isSymbolicLink()) into.set(path, await linkAt(path, stats));
      else if (!verdict?.sent) {
        const reason = `no copy is kept of what is never sent (${verdict?.reason})`;
        into.set(path, uncopied(stats, reason, verdict?.rule === 'gitignore'));
      } else if (stats.isDirectory()) into.set(path, folderEntry(stats));
      else if (stats.isFile()) {
        const known =
          stats.size > LARGEST_COPY ? uncopied(stats, 'it is larger than 8 MB') : unchangedCopy(path, stats);
        if (known) into.set(path, known);
        else wanted.push([path, stats]);
      }
      if (slices.isDue()) await slices.rest();
    }
    await copy(wanted, into, hurry);
  }

  /** Once found too large, a folder is not walked again until its rules change. */
  function requireBearableSize(): void {
    if (!isTooLarge) return;
    const size = `more than ${figure(MOST_ENTRIES)} files that aren't ignored`;
    throw new CodalusError('too-large', `${baseName(folder)} holds ${size}.`);
  }

  async function walk(trusting: boolean, signal?: AbortSignal): Promise<Map<string, Entry>> {
    const now = new Map<string, Entry>();
    const slices = createSlices();
    const files: [string, Stats][] = [];
    for (let level = [folder]; level.length > 0; ) {
      const folders: [string, Stats][] = [];
      for (const parent of level) {
        signal?.throwIfAborted();
        try {
          for (const name of readdirSync(parent)) {
            const path = joinPath(parent, name);
            const stats = name.toLowerCase() === '.git' || isTemporaryFile(name) ? undefined : statsOf(path);
            if (!stats) continue;
            const known = trusting && unchangedCopy(path, stats);
            if (known) now.set(path, known);
            else if (stats.isDirectory() && DEPENDENCY_FOLDERS.some((each) => path.endsWith(`/${each}`))) {
              now.set(path, uncopied(stats, 'it holds dependencies or build output', true));
            } else (stats.isDirectory() ? folders : files).push([path, stats]);
            if (slices.isDue()) await slices.rest();
          }
        } catch (error) {
          if (parent === folder) throw fileError('list', folder, error);
          now.set(parent, { kind: 'uncopied', reason: "it can't be listed", stamp: '', isFolder: true });
        }
        isTooLarge ||= now.size + folders.length + files.length > MOST_ENTRIES;
        requireBearableSize();
      }
      const unjudged = folders.filter(([path, stats]) => {
        const isKnown = trusting && entries.get(path)?.kind === 'folder';
        if (isKnown) now.set(path, folderEntry(stats));
        return !isKnown;
      });
      await examine(unjudged, now, () => false);
      level = folders.map(([path]) => path).filter((path) => now.get(path)?.kind === 'folder');
    }
    // When time or room runs out, it is large files that go without a copy, and not the sources.
    files.sort((a, b) => a[1].size - b[1].size);
    const deadline = performance.now() + COPYING_MILLISECONDS;
    await examine(files, now, () => performance.now() > deadline || signal?.aborted === true);
    signal?.throwIfAborted();
    return now;
  }

  return {
    async scan(signal) {
      requireBearableSize();
      const trusting = verdictsHold;
      verdictsHold = true;
      const [old, hadScanned] = [entries, scanned];
      scanned = false;
      entries = await walk(trusting, signal).catch((error: unknown) => {
        verdictsHold = false;
        throw error;
      });
      scanned = true;
      if (!hadScanned) {
        const settled = [...entries].filter(
          (pair): pair is [string, CopiedFile] => pair[1].kind === 'file' && !tooFresh.has(pair[1]),
        );
        // Without the cache the next host only starts slower.
        await store.remember(settled).catch(() => {});
      }
      return hadScanned ? differences(old, entries, folder) : undefined;
    },

    async look(paths) {
      const root = await resolveLinks(folder);
      const found: [string, Stats][] = [];
      for (const path of paths) {
        const stats = statsOf(path);
        const direct = joinPath(root, displayPath(folder, path));
        if (stats && (await resolveLinks(parentPath(path))) === parentPath(direct)) found.push([path, stats]);
      }
      const now = new Map<string, Entry>();
      await examine(found, now, () => false);
      return paths.map((path) => {
        const entry = now.get(path);
        if (entry) entries.set(path, entry);
        else entries.delete(path);
        return entry;
      });
    },

    distrustVerdicts() {
      [verdictsHold, isTooLarge] = [false, false];
    },

    hashes: () => [...entries.values()].flatMap((entry) => (entry.kind === 'file' ? entry.hash : [])),
  };
}
