import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { baseName, CodalusError, displayPath, isInside, joinPath, parentPath } from '@codalus/protocol';
import { entryAt } from '../storage/lookups.ts';
import type { Confined } from './confinement.ts';
import type { HiddenPath, WorkspaceListing } from './guard.ts';
import { identityOf } from './mounts.ts';

/** Watches over one running sandbox. Its mounts were made once, and cover nothing that comes or is replaced later. */
export interface Vigil {
  stopped: AbortSignal;
  /** Kills the command, because this file is about to change or has. */
  stop(path: string): Promise<void>;
  /** Stops it if something in this newer listing is uncovered. */
  compare(listing: WorkspaceListing): Promise<void>;
  end(): void;
}

export interface VigilOptions {
  root: string;
  /** What the sandbox was built from. */
  listing: WorkspaceListing;
  /** Further paths that have a mount on them. */
  others: readonly string[];
  confined: Confined;
  /** Is told of a new entry in a folder that has mounts, sooner than the workspace's watcher would say. */
  noticed(path: string): void;
}

const SAMPLE_MILLISECONDS = 500;
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_MILLISECONDS = 20;

export async function keepVigil({ root, listing, others, confined, noticed }: VigilOptions): Promise<Vigil> {
  const hiddenAtStart = new Set(listing.hidden.map(({ path }) => path));
  // An ignore file may be replaced: what it would uncover waits for the user, and what it hides shows in a listing.
  const covered = [...hiddenAtStart, ...listing.guarded.filter((path) => !path.endsWith('ignore')), ...others];
  const startedAt = Date.now();
  const identities = new Map(await Promise.all(covered.map(async (path) => [path, await identityOf(path)] as const)));
  const stopping = new AbortController();
  const ownFiles = new Set<string>();
  let writes: number | undefined;
  let wroteAt = 0;

  function stop(path: string): Promise<void> {
    const message = `The command was stopped because ${displayPath(root, path)} changed, which the sandbox must keep hidden or read-only. It can be started again.`;
    stopping.abort(new CodalusError('hidden-file-changed', message, { cause: displayPath(root, path) }));
    return confined.kill();
  }

  async function checkIdentity(path: string): Promise<void> {
    const identity = await identityOf(path).catch(() => 'unknown');
    if (identity !== undefined && identity !== identities.get(path)) await stop(path);
  }

  async function sample(): Promise<void> {
    const count = await confined.writeCount().catch(() => undefined);
    if (count === undefined || count !== writes) wroteAt = Date.now();
    writes = count;
  }

  /** The system doesn't say who made a file. One that appeared while nothing in the sandbox wrote is another's. */
  async function mayBeOwn({ path, isFolder }: HiddenPath): Promise<boolean> {
    const stats = ownFiles.has(path) ? undefined : await entryAt(path);
    if (!stats) return true;
    if (stats.ctimeMs < startedAt - CLOCK_MILLISECONDS) return false;
    if (isFolder ? (await readdir(path)).length === 0 : stats.size === 0) return true;
    await sample();
    if (wroteAt >= stats.ctimeMs - CLOCK_MILLISECONDS) ownFiles.add(path);
    return ownFiles.has(path);
  }

  function follow(folder: string): FSWatcher[] {
    const changed = (event: string, name: string | null): void => {
      const path = joinPath(folder, name ?? '');
      if (identities.has(path)) void checkIdentity(path);
      else if (event === 'rename' && isInside(root, folder) && baseName(folder) !== '.git') noticed(path);
    };
    try {
      return [watch(folder, { persistent: false }, changed).on('error', () => {})];
    } catch {
      // The system is out of watches. `compare` still finds the change, a little later.
      return [];
    }
  }

  const watchers = [...new Set([root, ...covered.map(parentPath)])].flatMap(follow);
  const timer = setInterval(sample, SAMPLE_MILLISECONDS).unref();
  const isHidden = (path: string): boolean => hiddenAtStart.has(path) || (path !== root && isHidden(parentPath(path)));

  return {
    stopped: stopping.signal,
    stop,
    async compare({ hidden }) {
      await Promise.all(covered.map(checkIdentity));
      for (const entry of hidden) {
        if (isHidden(entry.path)) continue;
        if (!(entry.onlyIgnored && (await mayBeOwn(entry)))) return stop(entry.path);
      }
    },
    end() {
      clearInterval(timer);
      for (const watcher of watchers) watcher.close();
    },
  };
}
