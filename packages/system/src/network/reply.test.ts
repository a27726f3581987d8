import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { replyOf, responseOf } from './reply.ts';
import { createSystemFetch } from './system-fetch.ts';

async function replyFrom(answer) {
  const server = createServer((_request, response) => answer(response)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return createSystemFetch({})(`http://127.0.0.1:${server.address().port}`).then(replyOf);
}

test('a body can still be read after garbage has been collected', async () => {
  const reply = await replyFrom((response) => response.end('all of it'));
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  for (let round = 0; round < 5; round++) await nextTurn().then(() => collect());
  expect(await reply.text()).toBe('all of it');
});

test.each([
  ['discarding a body', (reply) => reply.discard()],
  ['cancelling it as a Response', (reply) => responseOf(reply).body.cancel()],
  [
    'leaving its loop',
    async (reply) => {
      for await (const _ of reply.body) break;
    },
  ],
])('%s closes the connection', async (_name, stop) => {
  let isClosed = false;
  await stop(await replyFrom((response) => response.on('close', () => (isClosed = true)).write('endless')));
  await expect.poll(() => isClosed, { timeout: 10_000 }).toBe(true);
});
