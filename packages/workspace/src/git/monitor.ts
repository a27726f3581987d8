import {
  codeOf,
  createEmitter,
  type Dispose,
  type FileChange,
  type GitState,
  type GitStatus,
  type GitUnavailable,
  isInside,
  joinPath,
  messageOf,
  parentPath,
  type Subscribe,
} from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import { acceptedRulesFile } from '@codalus/system/sandbox';
import type { Workspace } from '../workspace.ts';
import { type Repository, UntrustedRootError } from './repository.ts';
import { readStatus } from './status.ts';

export interface Monitor {
  /** Looks now, and from then on follows the disk. It never fails. */
  refresh(): Promise<GitState>;
  refreshSoon(): void;
  onChange: Subscribe<GitState>;
  dispose(): void;
}

const MOST_LISTED = 5000;
const SETTLE_MILLISECONDS = 150;
const LONGEST_PAUSE_MILLISECONDS = 10_000;
/** The pause after a look is this many times its length, so that a busy disk keeps git idle most of the time. */
const PAUSE_FACTOR = 4;
const REASONS = ['off', 'no-folder', 'untrusted', 'no-git', 'no-repository'] as const;
/** Written by git while it merely works, or by a look of our own. */
const NOISE = /\/\.git\/(.*\.lock$|fsmonitor|(objects|lfs)(\/|$))/;

function unavailable(error: unknown): GitUnavailable {
  const message = messageOf(error);
  if (error instanceof UntrustedRootError) return { kind: 'untrusted-root', message, root: error.root };
  return { kind: REASONS.find((reason) => reason === codeOf(error)) ?? 'failed', message };
}

function shortened(status: GitStatus): GitStatus {
  const groups = Object.entries(status.groups).map(([group, changes]) => [group, changes.slice(0, MOST_LISTED)]);
  return { ...status, groups: Object.fromEntries(groups), ignored: status.ignored.slice(0, MOST_LISTED) };
}

/** The files that say where HEAD, the index and the upstream stand, where the folder's watcher doesn't see them. */
function unwatchedFiles({ gitFolder, commonFolder, workspace }: Repository, { branch, upstream }: GitStatus): string[] {
  const own = ['index', 'HEAD', 'logs/HEAD', 'MERGE_HEAD', 'FETCH_HEAD'];
  const shared = ['config', 'packed-refs', `refs/heads/${branch}`, `refs/remotes/${upstream?.name}`];
  return [
    ...own.map((name) => joinPath(gitFolder, name)),
    ...shared.map((name) => joinPath(commonFolder, name)),
  ].filter((path) => !isInside(workspace.folder ?? '', path));
}

export function createMonitor(workspace: Workspace, find: () => Promise<Repository>): Monitor {
  const changes = createEmitter<GitState>();
  const queue = createQueue();
  const followed = new Map<string, Dispose>();
  let subscriptions: Dispose[] | undefined;
  let next: Promise<GitState> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let ignored = new Set<string>();
  let announced = '';
  let restUntil = 0;
  let disposed = false;

  function follow(paths: string[]): void {
    for (const [path, stop] of followed) {
      if (paths.includes(path)) continue;
      stop();
      followed.delete(path);
    }
    for (const path of paths)
      if (!followed.has(path)) followed.set(path, workspace.watcher.followFile(path, refreshSoon));
  }

  async function look(): Promise<GitState> {
    try {
      const repository = await find();
      const status = await readStatus(repository);
      ignored = new Set(status.ignored);
      if (!disposed) follow(unwatchedFiles(repository, status));
      return shortened(status);
    } catch (error) {
      ignored = new Set();
      if (codeOf(error) === 'unaccepted' && !disposed) follow([acceptedRulesFile(workspace.userDataDir).path]);
      return unavailable(error);
    }
  }

  function isIgnored(path: string): boolean {
    return ignored.has(path) || (parentPath(path) !== path && isIgnored(parentPath(path)));
  }

  function matters({ path }: FileChange): boolean {
    return !NOISE.test(path) && (path.endsWith('/.gitignore') ? !isIgnored(parentPath(path)) : !isIgnored(path));
  }

  function subscribe(): Dispose[] {
    const { watcher, trust, settings, documents } = workspace;
    // What changed before the watcher was up went unseen.
    void watcher.ready().then(refreshSoon, () => {});
    return [
      watcher.onChange((batch) => (batch.overflow || batch.changes.some(matters)) && refreshSoon()),
      documents.onEvent(({ type }) => type === 'saved' && refreshSoon()),
      trust.onChange(refreshSoon),
      settings.onChange(refreshSoon),
    ];
  }

  function refresh(): Promise<GitState> {
    if (!disposed) subscriptions ??= subscribe();
    next ??= queue(async () => {
      next = undefined;
      clearTimeout(timer);
      timer = undefined;
      const started = performance.now();
      const state = await look();
      const ended = performance.now();
      restUntil = ended + Math.min(LONGEST_PAUSE_MILLISECONDS, PAUSE_FACTOR * (ended - started));
      const json = JSON.stringify(state);
      if (json !== announced && !disposed) changes.emit(state);
      announced = json;
      return state;
    });
    return next;
  }

  function refreshWhenRested(): void {
    // Waits for a look that is under way, whose length decides the pause.
    const waiting = timer;
    void queue(() => {
      const rest = restUntil - performance.now();
      if (timer !== waiting || disposed) return;
      if (rest > 0) timer = setTimeout(refresh, rest).unref();
      else void refresh();
    });
  }

  function refreshSoon(): void {
    if (subscriptions && !disposed) timer ??= setTimeout(refreshWhenRested, SETTLE_MILLISECONDS).unref();
  }

  return {
    refresh,
    refreshSoon,
    onChange: changes.on,
    dispose() {
      disposed = true;
      clearTimeout(timer);
      follow([]);
      for (const stop of subscriptions ?? []) stop();
    },
  };
}
