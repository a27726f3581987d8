import { readdir } from 'node:fs/promises';
import {
  createEmitter,
  type Dispose,
  type FileChange,
  type FileChanges,
  joinPath,
  messageOf,
  type Subscribe,
} from '@codalus/protocol';
import { createChangeBatch } from './change-batch.ts';
import { createPoller } from './poller.ts';
import { fingerprintOf } from './read-file.ts';
import { createTreeWatch } from './tree-watch.ts';
import { createWriteInterception, type WriteInterception } from './write-interception.ts';

/** Says what changed on disk, a moment later. Whatever must be exact also looks at the disk itself. */
export interface Watcher extends Pick<WriteInterception, 'interceptWrites'> {
  /**
   * Changes in the open folder, apart from dependency folders and git's object store, and in followed folders.
   * A folder's `create` or `delete` stands for all that is in it. A file saved by rename may come as a `create`.
   */
  onChange: Subscribe<FileChanges>;
  /** Calls `listener` when this file may have changed, wherever it is: also through a link, or when it appears later. */
  followFile(path: string, listener: () => void | Promise<void>): Dispose;
  /** Makes `onChange` tell of entries that come and go in this folder, wherever it is. */
  followFolder(path: string): Promise<void>;
  /** Resolves once the open folder is being watched, which otherwise starts a moment after start-up. */
  ready(): Promise<void>;
  /** Await it before reading files to show them: `onChange` then also tells of their changes before `ready`. */
  beforeReading(...paths: string[]): Promise<void>;
}

export interface OwnedWatcher extends Watcher, WriteInterception {
  /** Announces a change that Codalus made itself. */
  report(change: FileChange): void;
  dispose(): Promise<void>;
}

/** Scanning the tree waits until the window has had time to show itself. */
const START_MILLISECONDS = 1000;
const MOST_FOLLOWED_FOLDERS = 200;

/** For a command that runs once. */
export function createIdleWatcher(): OwnedWatcher {
  const nothing = async (): Promise<void> => {};
  const never = (): Dispose => () => {};
  return {
    ...createWriteInterception(),
    onChange: never,
    followFile: never,
    followFolder: nothing,
    ready: nothing,
    beforeReading: nothing,
    report() {},
    dispose: nothing,
  };
}

async function namesIn(folder: string): Promise<Set<string>> {
  return new Set(await readdir(folder).catch(() => []));
}

export function createWatcher(folder: string | undefined, warn: (message: string) => void): OwnedWatcher {
  const changes = createEmitter<FileChanges>();
  const poller = createPoller((error) => warn(messageOf(error)));
  const batch = createChangeBatch((batched) => {
    void poller.pollNow();
    changes.emit(batched);
  });
  const tree = folder === undefined ? undefined : createTreeWatch(folder, batch, warn);
  /** The least recently listed comes first. */
  const followedFolders = new Map<string, Dispose>();
  const startTimer = setTimeout(ready, START_MILLISECONDS).unref();
  /** The fingerprints of the files that were read before the tree was watched. Undefined once it is. */
  let readEarly: Map<string, Promise<string>> | undefined = new Map();
  let starting: Promise<void> | undefined;
  let disposed = false;

  function unfollowFolder(path: string): void {
    followedFolders.get(path)?.();
    followedFolders.delete(path);
  }

  async function pollFolder(path: string): Promise<Dispose> {
    let known = await namesIn(path);
    return poller.follow(path, async () => {
      const [before, now] = [known, await namesIn(path)];
      known = now;
      for (const name of now) if (!before.has(name)) report({ path: joinPath(path, name), type: 'create' });
      for (const name of before) if (!now.has(name)) report({ path: joinPath(path, name), type: 'delete' });
    });
  }

  async function followFolder(path: string): Promise<void> {
    if (disposed || (await tree?.covers(path))) return;
    const stop = followedFolders.get(path) ?? (await pollFolder(path));
    if (followedFolders.get(path) !== stop) unfollowFolder(path);
    followedFolders.delete(path);
    followedFolders.set(path, stop);
    for (const oldest of followedFolders.keys()) {
      if (disposed || followedFolders.size > MOST_FOLLOWED_FOLDERS) unfollowFolder(oldest);
    }
  }

  async function beforeReading(...paths: string[]): Promise<void> {
    for (const path of paths) if (readEarly && !readEarly.has(path)) readEarly.set(path, fingerprintOf(path));
    await Promise.all(paths.map((path) => readEarly?.get(path)));
  }

  async function reportMissed(): Promise<void> {
    const files = readEarly ?? [];
    readEarly = undefined;
    for (const [path, fingerprint] of files) {
      const [before, now] = [await fingerprint, await fingerprintOf(path)];
      if (before !== now)
        report({ path, type: now === 'ENOENT' ? 'delete' : before === 'ENOENT' ? 'create' : 'update' });
    }
  }

  async function start(): Promise<void> {
    await tree?.start();
    await reportMissed();
    // Folders that were listed before now get a last look, and are then left to the tree.
    await poller.pollNow();
    for (const path of [...followedFolders.keys()]) {
      if (await tree?.covers(path).catch(() => false)) unfollowFolder(path);
    }
  }

  function ready(): Promise<void> {
    starting ??= start();
    return starting;
  }

  function report(change: FileChange): void {
    if (!disposed) batch.add(change);
  }

  return {
    ...createWriteInterception(),
    onChange: changes.on,
    followFile: poller.follow,
    followFolder,
    ready,
    beforeReading,
    report,
    async dispose() {
      disposed = true;
      clearTimeout(startTimer);
      poller.stop();
      batch.cancel();
      await tree?.stop();
    },
  };
}
