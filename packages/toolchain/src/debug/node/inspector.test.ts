import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { connectInspector } from './inspector.ts';

const CLOSED_WITHOUT_STATUS = 1005;

test('closing tells the other end, and does not just cut the connection', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const [[peer], inspector] = await Promise.all([
    once(server, 'connection'),
    connectInspector(`ws://127.0.0.1:${server.address().port}`),
  ]);
  inspector.close();
  expect((await once(peer, 'close'))[0]).toBe(CLOSED_WITHOUT_STATUS);
});
