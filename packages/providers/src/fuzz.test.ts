import { CodalusError } from '@codalus/protocol';
import { createReply } from '@codalus/system';
import { collectAnswer, openProviders, TINY_PNG } from '@codalus/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded, textOf, unlessRefused } from '../../testkit/src/fuzz.ts';
import { createThinkTagSplitter } from './answer/think-tags.ts';
import { explain, ServerFailure } from './failures.ts';
import { ANSWERS, MODELS, pictureReply } from './fuzz.fixture.ts';

const { signal } = new AbortController();
const question = { role: 'user', text: 'Go' };

/** The providers over a network in memory, which answers with `server.chunks`. */
async function open(api, model = 'm') {
  const server = { chunks: [] };
  async function request({ pathname }) {
    const isAboutModel = /\/api\/(show|ps)$/.test(pathname);
    const chunks = isAboutModel ? [Buffer.from('{"details":{}}')] : server.chunks;
    const body = (async function* () {
      yield* chunks;
    })();
    return createReply({ status: 200, headers: new Map(), body, discard() {} });
  }
  const settings = {
    'ai.providers': { mine: { api, endpoint: 'https://models.invalid/v1' } },
    'ai.provider': 'mine',
    'ai.model': model,
  };
  const providers = await openProviders(settings, { network: { request }, apiKey: 'key' });
  const send = (text, sizes = [text.length * 4]) => Object.assign(server, { chunks: cut(Buffer.from(text), sizes) });
  return { providers, send };
}

function expectWellFormed({ events, calls, usage = {}, finish }) {
  expect(events.filter(({ type }) => type === 'finish')).toEqual([events.at(-1)]);
  expect(finish.reason).toBeOneOf(['complete', 'length', 'filtered', 'failed']);
  if (finish.reason === 'failed') expect(finish.error).toBeInstanceOf(CodalusError);
  const texts = [...events.flatMap((event) => ('text' in event ? [event.text] : [])), ...calls.flatMap(Object.values)];
  expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
  expect(Object.values(usage).filter((count = 0) => !(Number.isFinite(count) && count >= 0))).toEqual([]);
}

describe.each(Object.entries(ANSWERS))('%s', (api, events) => {
  const streamOf = (list, end = '\n') =>
    list
      .map((event) =>
        api === 'ollama' ? `${JSON.stringify(event)}${end}` : `data: ${JSON.stringify(event)}${end}${end}`,
      )
      .join('');

  test('an answer is the same wherever its bytes are cut, and is not complete once its end is missing', async () => {
    const { providers, send } = await open(api);
    const ending = fc.constantFrom('\n', '\r\n');
    const holds = fc.asyncProperty(chunkSizes, ending, fc.nat(), async (sizes, end, length) => {
      const whole = streamOf(events, end);
      send(whole, sizes);
      expect(await providers.ask('Go')).toMatchObject({
        reasoning: 'Hm.',
        text: 'Héllo 🌍',
        calls: [{ id: 'c1', name: 'read', arguments: '{"path":"a"}' }],
        usage: { inputTokens: 3, outputTokens: 4 },
        finish: { reason: 'complete' },
      });
      send(whole.slice(0, length % whole.trimEnd().length), sizes);
      expect(await providers.ask('Go')).toMatchObject({ calls: [], finish: { error: { code: 'cut-off' } } });
    });
    await fc.assert(holds, seeded(5));
  });

  test('any damaged answer gives well-formed events, and leaves a history that can be sent', async () => {
    const { providers, send } = await open(api);
    const holds = fc.asyncProperty(mutated(events), async (damaged) => {
      send(streamOf(damaged));
      const answer = await providers.ask('Go');
      expectWellFormed(answer);
      send(streamOf(events));
      const said = { role: 'assistant', text: answer.text, toolCalls: answer.calls, replay: answer.finish.replay };
      expect((await providers.ask({ messages: [question, said, question] })).finish.reason).toBe('complete');
    });
    await fc.assert(holds, seeded(40));
  });

  test('any damaged list of models gives well-formed models, or says that the address is wrong', async () => {
    const { providers, send } = await open(api);
    const holds = fc.asyncProperty(mutated(MODELS), async (list) => {
      send(JSON.stringify(list));
      const models = await unlessRefused(
        () => providers.listModels({ provider: 'mine' }, signal),
        'bad-address',
        'refused',
      );
      for (const { id, detail = '', reasons = true, contextTokens = 1 } of models ?? []) {
        expect([id, detail, reasons, contextTokens].map((each) => typeof each).join()).toBe(
          'string,string,boolean,number',
        );
        expect(contextTokens).toBeGreaterThan(0);
      }
    });
    await fc.assert(holds, seeded(25));
  });
});

test.each([
  ['openai-chat', 'gpt-image-1'],
  ['gemini', 'gemini-2.5-flash-image'],
])('any damaged picture from %s gives well-formed events', async (api, name) => {
  const { providers, send } = await open(api, name);
  const model = await providers.mediaModel(signal);
  const reply = pictureReply(Buffer.from(TINY_PNG, 'base64').toString('base64'));
  const holds = fc.asyncProperty(mutated(reply), async (damaged) => {
    send(JSON.stringify(damaged));
    const files = [];
    const request = { prompt: 'A cat', pictures: [], onFile: (file) => files.push(file), mayFetch: async () => false };
    const answer = await collectAnswer(model.generate(request, signal));
    expectWellFormed(answer);
    if (answer.finish.reason === 'complete') expect(files).toMatchObject([{ mediaType: 'image/png' }]);
  });
  await fc.assert(holds, seeded(30));
});

test('reasoning is told from the answer alike wherever the text is cut, and no word of either is lost', async () => {
  const written = runOf('<think>', '</think>', '[THINK]', '[/THINK]', '</think>\n', '</th', '<', 'w', ...'\n\n `');
  async function split(chunks) {
    const splitter = createThinkTagSplitter();
    const { reasoning, text } = await collectAnswer([...chunks.flatMap(splitter.push), ...splitter.end()]);
    return [reasoning, text];
  }
  const holds = fc.asyncProperty(written, fc.integer({ min: 1, max: 9 }), async (text, size) => {
    const whole = await split([text]);
    expect(await split(cut(text, [size]))).toEqual(whole);
    expect(whole.join('').split('w')).toHaveLength(text.split('w').length);
  });
  await fc.assert(holds, seeded());
});

test('any error body gives one short line that never holds the key', () => {
  const key = 'sk-the-key';
  const json = mutated({ error: { message: `Bad ${key}`, detail: [{ msg: key }] } }).map((body) =>
    JSON.stringify(body),
  );
  const body = fc.oneof(json, textOf('<title>', key, 'api key', 'rate_limit', 'model', 'x'.repeat(390)));
  const holds = fc.property(body, fc.constantFrom(200, 400, 401, 404, 429, 500), (text, status) => {
    const failure = new ServerFailure(text, { status, headers: new Map() });
    const { message } = explain(failure, { label: 'Mine', address: new URL('https://models.invalid'), key });
    expect(message).toMatch(/^.{20,600}$/);
    expect(message).not.toContain('sk-');
  });
  fc.assert(holds, seeded());
});
