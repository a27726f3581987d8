import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { CodalusError } from '@codalus/protocol';
import { connectLocally, splice } from './proxy.ts';
import { shellWord } from './toolchains.ts';

/** Servers that close together, with their connections. */
export interface Listeners {
  /** Listens on a socket's path, or on a loopback port. Gives the port. */
  listen(server: Server, at: string | number): Promise<number>;
  close(): void;
}

export function createListeners(): Listeners {
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  let closed = false;
  return {
    async listen(server, at) {
      if (closed) throw new CodalusError('ended', 'The command has ended.');
      servers.push(server);
      server.on('connection', (socket: Socket) => {
        sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
      });
      await once(server.listen(typeof at === 'string' ? { path: at } : { port: at, host: '127.0.0.1' }), 'listening');
      return (server.address() as AddressInfo).port;
    },
    close() {
      closed = true;
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** The ways through a sandbox's wall, whose network holds nothing but its own loopback. */
export interface Bridges {
  /** Shell commands that set up the inner ends, and return when those listen. */
  script: string[];
  forward(port: number): Promise<number>;
}

export interface BridgeOptions {
  listeners: Listeners;
  proxy: Server;
  allowedPorts: readonly number[];
  /** Where the sockets are made. Commands see it read-only, at `INNER_FOLDER`. */
  folder: string;
  socat: string;
}

export const INNER_FOLDER = '/run/codalus';
export const INNER_PROXY_PORT = 61080;
/** How long one direction stays open after the other has ended. Socat's own half second would cut a slow answer. */
const HALF_OPEN_SECONDS = 3600;

/** The network is new, so its only sockets are ours. Listing them would walk the whole machine's table; counting doesn't. */
function untilListening(sockets: number): string[] {
  return [
    'inUse() { while read -r kind _ count _; do [ "$kind" = TCP: ] && break; done </proc/net/sockstat; }',
    `tries=0; until inUse; [ "$count" -ge ${sockets} ] || [ $((tries += 1)) -gt 2000 ]; do sleep 0.001; done`,
  ];
}

/** Every connection is made from the inside. A socket that sandboxed code had made could be a link to any other. */
export async function openBridges({
  listeners,
  proxy,
  allowedPorts,
  folder,
  ...options
}: BridgeOptions): Promise<Bridges> {
  const socat = `${shellWord(options.socat)} -t ${HALF_OPEN_SECONDS}`;
  const serve = (handle: (socket: Socket) => void): Server => createServer({ allowHalfOpen: true }, handle);
  const toLocalPort = (port: number): Server =>
    serve((inner) =>
      connectLocally(port).then(
        (outer) => splice(inner, outer),
        () => inner.destroy(),
      ),
    );
  const inward = new Map([
    ...allowedPorts.map((port) => [port, toLocalPort(port)] as const),
    [INNER_PROXY_PORT, proxy],
  ]);
  const calls = createServer();
  const caller = new Promise<Socket>((resolve) => calls.once('connection', resolve));
  await Promise.all([
    listeners.listen(calls, `${folder}/calls`),
    ...[...inward].map(([port, server]) => listeners.listen(server, `${folder}/in-${port}`)),
  ]);

  async function forward(port: number): Promise<number> {
    if (inward.has(port)) throw new CodalusError('port-taken', `Port ${port} leads into the sandbox, not out of it.`);
    const waiting: Socket[] = [];
    const answers = serve((inner) => {
      const outer = waiting.shift();
      if (outer && !outer.destroyed) splice(inner, outer);
      else inner.destroy();
    });
    const call = (outer: Socket): void => {
      waiting.push(outer);
      void caller.then((socket) => socket.write(`${port}\n`));
    };
    await listeners.listen(answers, `${folder}/out-${port}`);
    return listeners.listen(serve(call), port).catch(() => listeners.listen(serve(call), 0));
  }

  const forwarded = new Map<number, Promise<number>>();
  const back = `UNIX:${INNER_FOLDER}/out-$port`;
  return {
    script: [
      ...[...inward.keys()].map(
        (port) => `${socat} TCP4-LISTEN:${port},bind=127.0.0.1,fork,backlog=128 UNIX:${INNER_FOLDER}/in-${port} &`,
      ),
      // A port below 1024 can't be listened on without privileges.
      ...untilListening([...inward.keys()].filter((port) => port >= 1024).length),
      `${socat} -u UNIX:${INNER_FOLDER}/calls - | while read -r port; do`,
      // The last answer hangs up, so that a caller doesn't wait for a server that isn't there.
      `  { ${socat} TCP4:127.0.0.1:$port ${back} || ${socat} "TCP6:[::1]:$port" ${back} || ${socat} -u /dev/null ${back}; } </dev/null &`,
      'done &',
    ],
    forward(port) {
      const opening = forwarded.get(port) ?? forward(port);
      forwarded.set(port, opening);
      return opening;
    },
  };
}
