import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import {
  createClient,
  createEmitter,
  type HostClient,
  type HostMessage,
  readFrames,
  type Subscribe,
} from '@codalus/protocol';
import { type ModelServer, scratchFolder, scratchUserData, serveCodalus } from '@codalus/testkit';
import { WebSocket } from 'ws';
import type { CommandLine } from './commands.ts';
import type { Subject } from './subject.ts';
import { startTable, type Time, type WatchBlocks } from './table.ts';

/** A `codalus serve`, and the socket that its page would have. */
export interface Window {
  url: string;
  userDataDir: string;
  home: string;
  host: HostClient;
  watchBlocks: WatchBlocks;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

const PING_MILLISECONDS = 10;

/** In milliseconds, with that of the children that have ended. Only Linux tells. */
function cpuOf(pid: number | undefined): number | undefined {
  if (process.platform !== 'linux') return undefined;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + 10 * Number(ticks), 0);
}

export function userDataFor(model: ModelServer, settings: object = {}): string {
  return scratchUserData({
    ...model.settings('openai'),
    'ai.localServers': [],
    'ai.chat.autoTitles': false,
    'ai.mcpServer.enabled': true,
    ...settings,
  });
}

/** Allows every request, and applies every change. */
function agreeToAll(host: HostClient): void {
  host.approvals.on(
    'changed',
    (asked) => asked && host.approvals.answer({ id: asked.id, answer: { choice: 'allow' } }),
  );
  host.review.on('changed', (review) => review && host.review.decide({ id: review.id, apply: true }));
}

export async function openWindow(
  { folder }: Pick<Subject, 'folder'>,
  userDataDir: string,
  program?: string[],
  { trust = ['--trust'], env }: { trust?: string[]; env?: Record<string, string> } = {},
): Promise<Window> {
  const home = scratchFolder({ '.gitconfig': '[gc]\nauto = 0\n' });
  const { url, stop, child } = await serveCodalus([...trust, '--user-data-dir', userDataDir, folder], {
    program,
    env: { ...env, HOME: home },
  });
  const socket = new WebSocket(url.replace(/^http(.*)\/\?/, 'ws$1/rpc?'), { maxPayload: 0 });
  const [messages, closed] = [createEmitter<HostMessage>(), createEmitter()];
  const read = readFrames(messages.emit);
  socket.on('message', (frame) => read(String(frame))).on('close', () => closed.emit());
  await once(socket, 'open');
  const { host, attach } = createClient();
  attach({ send: (message) => socket.send(JSON.stringify(message)), onMessage: messages.on, onClose: closed.on });
  agreeToAll(host);

  async function watchBlocks(): ReturnType<WatchBlocks> {
    let [isWatching, longest] = [true, 0];
    async function ping(): Promise<number> {
      while (isWatching) {
        const start = performance.now();
        socket.ping();
        await once(socket, 'pong');
        longest = Math.max(longest, performance.now() - start);
        await pause(PING_MILLISECONDS);
      }
      return longest;
    }
    const [before, pinging] = [cpuOf(child.pid), ping()];
    return async () => {
      isWatching = false;
      return { cpu: before && (cpuOf(child.pid) ?? 0) - before, blocked: await pinging };
    };
  }

  return { url, userDataDir, home, host, watchBlocks, stop };
}

/** Gives `work` a window of its own, and a table for it. */
export async function inWindow(
  title: string,
  { program, model }: CommandLine,
  { folder, settings, env }: { folder: string; settings?: object; env?: Record<string, string> },
  work: (time: Time, window: Window) => Promise<void>,
): Promise<void> {
  const window = await openWindow({ folder }, userDataFor(model, settings), program, { env });
  try {
    await window.host.window.start();
    await work(startTable(title, window.watchBlocks), window);
  } finally {
    await window.stop();
  }
}

/** Calls `start`, and waits for the first event from then on that `isLast`. */
export async function until<Event>(
  listen: Subscribe<Event>,
  isLast: (event: Event) => unknown,
  start: () => Promise<unknown>,
): Promise<Event> {
  let stop = (): void => {};
  const last = new Promise<Event>((resolve) => {
    stop = listen((event) => isLast(event) && resolve(event));
  });
  return start()
    .then(() => last)
    .finally(stop);
}
