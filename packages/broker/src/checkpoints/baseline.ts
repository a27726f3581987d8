import { constants } from 'node:fs';
import { readlink } from 'node:fs/promises';
import type { Gate } from '@codalus/gate';
import { baseName, CodalusError, displayPath, figure, joinPath, parentPath } from '@codalus/protocol';
import { createSlices, fileError, resolveLinks, statsOf } from '@codalus/system';
import { DEPENDENCY_FOLDERS } from '@codalus/workspace';
import { countOf, type Facts, type Listing, sameListing, unpackListing } from './list-folders.ts';
import { errorOf, type Failed } from './read-files.ts';
import { type CopiedFile, LARGEST_COPY, type Store } from './store.ts';
import type { Threads } from './threads.ts';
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
  /** Notes for the next host which files have a copy, so that it needn't read them. */
  remember(): Promise<void>;
  /** The rules may have changed, so no earlier verdict holds. */
  distrustVerdicts(): void;
  hashes(): string[];
}

/** What was directly in one folder at the last look. */
interface Contents {
  entries: Map<string, Entry>;
  /** The subfolders that are looked into. */
  folders: string[];
  /** While the folder lists as this and the rules stay, so do `entries`. Absent if any must be looked at again. */
  settled?: Listing;
}

/** By the folder's path. */
type Tree = Map<string, Contents>;
type Found = [path: string, facts: Facts];
type Put = (path: string, entry: Entry) => void;

interface Urgency {
  isLate(): boolean;
  canWait(file: Found): boolean;
}

const MOST_ENTRIES = 200_000;
/** Listing this many takes less time than starting a thread. */
const IN_PLACE_ENTRIES = 5000;
const FOLDERS_AT_ONCE = 32;
/** A command doesn't wait longer than this for copies. What is left is copied before the next one. */
const COPYING_MILLISECONDS = 20_000;
/** A file written twice within one tick of the file system's clock has the same stamp both times. */
const TICK_MILLISECONDS = 2000;
const DEPENDENCIES = 'it holds dependencies or build output';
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

const kindOf = ({ mode }: Facts): number => mode & constants.S_IFMT;
const isDirectory = (facts: Facts): boolean => kindOf(facts) === constants.S_IFDIR;

function stampOf(facts: Facts): string {
  return `${facts.ino} ${facts.size} ${facts.mtimeMs} ${facts.ctimeMs}`;
}

function uncopied(facts: Facts, reason: string, ignored = false): Entry {
  return { kind: 'uncopied', reason, stamp: stampOf(facts), isFolder: isDirectory(facts), ignored };
}

const folderEntry = ({ mode }: Facts): Entry => ({ kind: 'folder', mode: mode & 0o7777 });
const entryIn = (tree: Tree, path: string): Entry | undefined => tree.get(parentPath(path))?.entries.get(path);

function contentsIn(tree: Tree, folder: string): Contents {
  const contents = tree.get(folder) ?? { entries: new Map(), folders: [] };
  tree.set(folder, contents);
  return contents;
}

/** What lies in a folder that one of two looks passed over has neither come nor gone. */
function wasPassedOver(path: string, tree: Tree, folder: string): boolean {
  if (path === folder) return false;
  const above = entryIn(tree, parentPath(path));
  return above ? above.kind === 'uncopied' && above.isFolder : wasPassedOver(parentPath(path), tree, folder);
}

function* changedOrGone(old: Tree, now: Tree, folder: string): Iterable<DiskChange> {
  for (const [parent, { entries }] of old) {
    const later = now.get(parent)?.entries;
    if (later === entries) continue;
    for (const [path, before] of entries) {
      const after = later?.get(path);
      if (!sameEntry(before, after) && (after || !wasPassedOver(path, now, folder))) yield { path, before, after };
    }
  }
}

function* arrived(old: Tree, now: Tree, folder: string): Iterable<DiskChange> {
  for (const [parent, { entries }] of now) {
    const earlier = old.get(parent)?.entries;
    if (earlier === entries) continue;
    for (const [path, after] of entries) {
      if (!earlier?.has(path) && !wasPassedOver(path, old, folder)) yield { path, after };
    }
  }
}

export function createBaseline(folder: string, store: Store, threads: Threads, rules: Gate['checkRules']): Baseline {
  let tree: Tree = new Map();
  for (const [path, entry] of store.remembered) contentsIn(tree, parentPath(path)).entries.set(path, entry);
  /** How many entries the folder is known to have. */
  let size = store.remembered.size;
  store.remembered.clear();
  let [scanned, verdictsHold, isTooLarge, hasNewCopies] = [false, false, false, false];
  const tooFresh = new WeakSet<Entry>();

  function unchangedCopy(known: Entry | undefined, facts: Facts): Entry | undefined {
    const isSame = known?.kind === 'file' && known.stamp === stampOf(facts) && !tooFresh.has(known);
    return isSame && store.has(known.hash) ? known : undefined;
  }

  async function noticeLostCopies(): Promise<void> {
    if (await store.hasLostCopies()) verdictsHold = false;
  }

  /** A copy ages from when its file changed: that may be the doing of another window's command, which still runs. */
  function keepReplaced(changes: readonly DiskChange[]): Promise<void> {
    const replaced = changes.filter(({ before, after }) => !sameEntry(before, after));
    return store.touch(replaced.flatMap(({ before }) => (before?.kind === 'file' ? before.hash : [])));
  }

  async function copy(files: Found[], put: Put, { isLate, canWait }: Urgency): Promise<void> {
    const started = Date.now();
    const originals = files.map((file) => ({ path: file[0], size: file[1].size, canWait: canWait(file) }));
    const outcomes = await store.copy(originals, isLate);
    const slices = createSlices();
    for (const [index, [path, facts]] of files.entries()) {
      const outcome = outcomes[index] ?? 'no-time';
      if (typeof outcome === 'string') put(path, uncopied(facts, SHORTAGES[outcome]));
      else if ('failure' in outcome) put(path, uncopied(facts, causeOf(path, errorOf(outcome))));
      else {
        const entry: Entry = { kind: 'file', hash: outcome.hash, mode: facts.mode & 0o7777, stamp: stampOf(facts) };
        if (started - facts.ctimeMs < TICK_MILLISECONDS) tooFresh.add(entry);
        else hasNewCopies = true;
        put(path, entry);
      }
      if (slices.isDue()) await slices.rest();
    }
  }

  async function linkAt(path: string, facts: Facts): Promise<Entry> {
    return readlink(path).then(
      (target) => ({ kind: 'link', target }),
      (error: unknown) => uncopied(facts, causeOf(path, error)),
    );
  }

  /** Judges these paths. Gives the files that need a copy, and `put`s all others. */
  async function judge(found: Found[], put: Put): Promise<Found[]> {
    const verdicts = await rules(found.map(([path]) => path));
    const wanted: Found[] = [];
    const slices = createSlices();
    for (const [index, [path, facts]] of found.entries()) {
      const verdict = verdicts[index];
      // A link holds no content, wherever it leads.
      if (kindOf(facts) === constants.S_IFLNK) put(path, await linkAt(path, facts));
      else if (!verdict?.sent) {
        const reason = `no copy is kept of what is never sent (${verdict?.reason})`;
        put(path, uncopied(facts, reason, verdict?.rule === 'gitignore'));
      } else if (isDirectory(facts)) put(path, folderEntry(facts));
      else if (kindOf(facts) === constants.S_IFREG) {
        const known =
          facts.size > LARGEST_COPY
            ? uncopied(facts, 'it is larger than 8 MB')
            : unchangedCopy(entryIn(tree, path), facts);
        if (known) put(path, known);
        else wanted.push([path, facts]);
      }
      if (slices.isDue()) await slices.rest();
    }
    return wanted;
  }

  /** Once found too large, a folder is not walked again until its rules change. */
  function requireBearableSize(): void {
    if (!isTooLarge) return;
    const size = `more than ${figure(MOST_ENTRIES)} files that aren't ignored`;
    throw new CodalusError('too-large', `${baseName(folder)} holds ${size}.`);
  }

  /** Gives how many entries these folders have, with the `earlier` ones. */
  async function list(
    level: string[],
    earlier: number,
    take: (parent: string, listing: Listing | Failed) => Promise<void>,
  ): Promise<number> {
    let [next, count] = [0, earlier];
    for (const isLittle of [true, false]) {
      const mayGoOn = (): boolean => next < level.length && (!isLittle || Math.max(size, count) <= IN_PLACE_ENTRIES);
      if (!mayGoOn()) continue;
      await threads.share(isLittle, async (hand) => {
        while (mayGoOn()) {
          const parents = level.slice(next, next + FOLDERS_AT_ONCE);
          next += parents.length;
          for (const [index, listing] of (await hand.list(parents)).entries()) {
            if ('facts' in listing) count += countOf(listing);
            isTooLarge ||= count > MOST_ENTRIES;
            requireBearableSize();
            await take(parents[index] ?? folder, listing);
          }
        }
      });
    }
    return count;
  }

  async function walk(trusting: boolean, signal?: AbortSignal): Promise<Tree> {
    const started = Date.now();
    const now: Tree = new Map();
    const slices = createSlices();
    const files: Found[] = [];
    let folders: Found[] = [];

    function put(path: string, entry: Entry): void {
      const contents = contentsIn(now, parentPath(path));
      contents.entries.set(path, entry);
      if (entry.kind === 'folder') contents.folders.push(path);
      // What keeps it from being copied may be gone by the next look.
      if (entry.kind === 'uncopied' && entry.reason !== DEPENDENCIES) contents.settled = undefined;
    }

    async function take(parent: string, listing: Listing | Failed): Promise<void> {
      signal?.throwIfAborted();
      if ('failure' in listing) {
        if (parent === folder) throw fileError('list', folder, errorOf(listing));
        // The last look may share these entries.
        now.set(parentPath(parent), { entries: new Map(now.get(parentPath(parent))?.entries), folders: [] });
        return put(parent, { kind: 'uncopied', reason: "it can't be listed", stamp: '', isFolder: true });
      }
      const known = trusting ? tree.get(parent) : undefined;
      if (known?.settled && sameListing(known.settled, listing)) return void now.set(parent, known);
      const found = unpackListing(parent, listing);
      const isSettled = found.every(([, { ctimeMs }]) => started - ctimeMs >= TICK_MILLISECONDS);
      now.set(parent, { entries: new Map(), folders: [], settled: isSettled ? listing : undefined });
      for (const [path, facts] of found) {
        const before = known?.entries.get(path);
        const same = unchangedCopy(before, facts);
        if (same) put(path, same);
        else if (!isDirectory(facts)) files.push([path, facts]);
        else if (DEPENDENCY_FOLDERS.some((each) => path.endsWith(`/${each}`))) {
          put(path, uncopied(facts, DEPENDENCIES, true));
        } else if (before?.kind === 'folder') put(path, folderEntry(facts));
        else folders.push([path, facts]);
        if (slices.isDue()) await slices.rest();
      }
    }

    let count = 0;
    for (let level = [folder]; level.length > 0; folders = []) {
      count = await list(level, count, take);
      await judge(folders, put);
      level = level.flatMap((parent) => now.get(parent)?.folders ?? []);
    }
    size = count;
    const deadline = performance.now() + COPYING_MILLISECONDS;
    // When time or room runs out, it is large files that go without a copy, and not the sources.
    const wanted = (await judge(files, put)).sort((a, b) => a[1].size - b[1].size);
    await copy(wanted, put, {
      isLate: () => performance.now() > deadline || signal?.aborted === true,
      canWait([path, facts]) {
        const known = entryIn(tree, path);
        return !scanned || (known?.kind === 'uncopied' && known.stamp === stampOf(facts));
      },
    });
    signal?.throwIfAborted();
    return now;
  }

  function copiedFiles(): [string, CopiedFile][] {
    const files: [string, CopiedFile][] = [];
    for (const { entries } of tree.values()) {
      for (const [path, entry] of entries) if (entry.kind === 'file') files.push([path, entry]);
    }
    return files;
  }

  return {
    async scan(signal) {
      requireBearableSize();
      await noticeLostCopies();
      const trusting = verdictsHold;
      verdictsHold = true;
      const [old, hadScanned] = [tree, scanned];
      tree = await walk(trusting, signal).catch((error: unknown) => {
        verdictsHold = false;
        // Other commands may be running, whose changes are still to be found.
        scanned = hadScanned && signal?.aborted === true;
        throw error;
      });
      scanned = true;
      const changes = [...changedOrGone(old, tree, folder)];
      await keepReplaced(changes);
      return hadScanned ? [...changes, ...arrived(old, tree, folder)] : undefined;
    },

    async remember() {
      if (!hasNewCopies) return;
      hasNewCopies = false;
      // Without the cache the next host only starts slower.
      await store.remember(copiedFiles().filter(([, entry]) => !tooFresh.has(entry))).catch(() => {});
    },

    async look(paths) {
      const [root] = await Promise.all([resolveLinks(folder), noticeLostCopies()]);
      const found: Found[] = [];
      for (const path of paths) {
        const stats = statsOf(path);
        const direct = joinPath(root, displayPath(folder, path));
        if (stats && (await resolveLinks(parentPath(path))) === parentPath(direct)) found.push([path, stats]);
      }
      const now = new Map<string, Entry>();
      const put: Put = (path, entry) => now.set(path, entry);
      await copy(await judge(found, put), put, { isLate: () => false, canWait: () => false });
      await keepReplaced(paths.map((path) => ({ path, before: entryIn(tree, path), after: now.get(path) })));
      return paths.map((path) => {
        const [entry, contents] = [now.get(path), contentsIn(tree, parentPath(path))];
        contents.settled = undefined;
        if (entry) contents.entries.set(path, entry);
        else contents.entries.delete(path);
        return entry;
      });
    },

    distrustVerdicts() {
      [verdictsHold, isTooLarge] = [false, false];
    },

    hashes: () => copiedFiles().map(([, { hash }]) => hash),
  };
}
