import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isToken, newToken } from '@codalus/system';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { type WebSocket, WebSocketServer } from 'ws';
import { createToolServer, type Toolset } from './tool-server.ts';

interface WebSocketOptions {
  /** The request header that holds the token, in lower case. */
  header: string;
  /** Asked once for each client. Its calls are aborted when it leaves. */
  toolset(): Toolset;
  onClientsChanged(): void;
}

export interface WebSocketToolServer {
  port: number;
  token: string;
  /** How many have finished MCP's handshake. */
  clients(): number;
  /** Tells each of them. Any text in `params` must have passed the gate. */
  notify(method: string, params: object): void;
  close(): void;
}

const MOST_BYTES = 32 * 2 ** 20;

function transportOver(socket: WebSocket): Transport {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => socket.send(JSON.stringify(message)),
    close: async () => socket.terminate(),
  };
  socket.on('error', () => socket.terminate());
  socket.on('close', () => transport.onclose?.());
  socket.on('message', (data) => {
    try {
      transport.onmessage?.(JSONRPCMessageSchema.parse(JSON.parse(String(data))));
    } catch {
      socket.send(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32_700, message: 'Not JSON-RPC.' } }));
    }
  });
  return transport;
}

/** Serves tools over WebSockets on a free loopback port, to whoever has the token. */
export async function serveOnWebSockets(options: WebSocketOptions): Promise<WebSocketToolServer> {
  const token = newToken();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MOST_BYTES });
  const ready = new Set<WebSocket>();

  function welcome(socket: WebSocket): void {
    const server = createToolServer(options.toolset());
    server.oninitialized = () => {
      ready.add(socket);
      options.onClientsChanged();
    };
    server.onclose = () => void (ready.delete(socket) && options.onClientsChanged());
    void server.connect(transportOver(socket));
  }

  const server = createServer((_request, response) => response.writeHead(403).end());
  server.on('upgrade', (request, socket, head) => {
    const { origin, [options.header]: given } = request.headers;
    socket.on('error', () => socket.destroy());
    // Only a web page sends an origin.
    if (origin === undefined && isToken(String(given), token)) sockets.handleUpgrade(request, socket, head, welcome);
    else socket.end('HTTP/1.1 403 Forbidden\r\n\r\n', () => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    token,
    clients: () => ready.size,
    notify(method, params) {
      for (const socket of ready) socket.send(JSON.stringify({ jsonrpc: '2.0', method, params }));
    },
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
