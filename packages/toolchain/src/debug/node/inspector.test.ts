import { on, once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { connectInspector } from './inspector.ts';

const CLOSED_WITHOUT_STATUS = 1005;

async function connect() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const [[peer], inspector] = await Promise.all([
    once(server, 'connection'),
    connectInspector(`ws://127.0.0.1:${server.address().port}`),
  ]);
  return { peer, inspector };
}

test('closing tells the other end, and does not just cut the connection', async () => {
  const { peer, inspector } = await connect();
  inspector.close();
  expect((await once(peer, 'close'))[0]).toBe(CLOSED_WITHOUT_STATUS);
});

test('no answer is left to wait behind a message that is not acknowledged', async () => {
  const { peer, inspector } = await connect();
  onTestFinished(inspector.close);
  const messages = on(peer, 'message');
  const nextId = async () => JSON.parse((await messages.next()).value[0]).id;
  const answer = (id: number) => peer.send(JSON.stringify({ id, result: {} }));

  const both = inspector.send('First').then(() => inspector.send('Second'));
  answer(await nextId());
  expect(await nextId()).toBe(2);
  answer(2);
  await both;
  expect(await nextId()).toBe(0);

  const third = inspector.send('Third');
  expect(await nextId()).toBe(3);
  answer(0);
  expect(await nextId()).toBe(0);
  peer.send(JSON.stringify({ method: 'Debugger.scriptParsed', params: {} }));
  expect(await nextId()).toBe(0);
  answer(3);
  await third;
});
