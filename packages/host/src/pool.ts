import type { FileTarget, HostChannel } from '@codalus/protocol';
import { resolveFolder } from './folder.ts';
import { createHost, type Host, type HostWiring } from './host.ts';
import type { Platform } from './platform.ts';
import { serveChannel } from './rpc/connection.ts';

interface PoolOptions {
  platform: Platform;
  userDataDir: string;
  /** How long a host outlives its last connection, so that a reload or a reconnect finds it as it was. */
  lingerMilliseconds: number;
  /** Hears of a host that failed to close cleanly. */
  onError(error: unknown): void;
}

/** What a command line asks for. */
export interface LaunchRequest {
  folder?: string;
  files: FileTarget[];
  /** Trusts this folder, and no other, until the pool closes. */
  trust: boolean;
}

/** One host for each open folder, and one more for the windows that have none. */
export interface HostPool {
  /** Where the folder can't be opened, every call on the channel fails with the reason. */
  connect(folder: string | undefined, channel: HostChannel): void;
  launch(request: LaunchRequest): void;
  dispose(): Promise<void>;
}

interface Entry {
  host: Host;
  connections: number;
  timer?: NodeJS.Timeout;
}

type Folder = string | undefined;

export function createHostPool({ userDataDir, lingerMilliseconds, onError, ...shared }: PoolOptions): HostPool {
  const platform: Platform = { memoryKeys: new Map(), ...shared.platform };
  const open = new Map<Folder, Entry>();
  const closing = new Map<Folder, Promise<void>>();
  const trusted = new Set<Folder>();
  let disposed = false;

  /** The folder's host, which is wanted again and so doesn't close. */
  function entryFor(folder: Folder): Entry {
    const options = { platform, userDataDir, folder, trustForRun: trusted.has(folder), watch: true };
    const wiring: HostWiring = {
      ready: closing.get(folder),
      // What the user decides in the window outranks the command line, for the folder's later hosts too.
      onAnnounce: (event) => event === 'window.trustChanged' && trusted.delete(folder),
    };
    const entry = open.get(folder) ?? { host: createHost(options, wiring), connections: 0 };
    open.set(folder, entry);
    clearTimeout(entry.timer);
    return entry;
  }

  function close(folder: Folder, entry: Entry): void {
    clearTimeout(entry.timer);
    open.delete(folder);
    const both = Promise.all([closing.get(folder), entry.host.dispose().catch(onError)]);
    closing.set(
      folder,
      both.then(() => {}),
    );
  }

  function connect(folder: Folder, channel: HostChannel): void {
    const entry = entryFor(folder);
    entry.connections++;
    entry.host.connect(channel).onClose(() => {
      if (--entry.connections > 0 || open.get(folder) !== entry) return;
      entry.timer = setTimeout(() => close(folder, entry), lingerMilliseconds).unref();
    });
  }

  return {
    connect(folder, channel) {
      if (disposed) return;
      try {
        connect(folder ? resolveFolder(folder) : undefined, channel);
      } catch (error) {
        serveChannel(channel, () => Promise.reject(error));
      }
    },
    launch({ folder, files, trust }) {
      if (trust && folder) trusted.add(folder);
      entryFor(folder).host.openFiles(files);
    },
    async dispose() {
      disposed = true;
      for (const [folder, entry] of [...open]) close(folder, entry);
      await Promise.all(closing.values());
    },
  };
}
