import { CodalusError } from '@codalus/protocol';
import { createReply } from '@codalus/system';
import { collectAnswer, openProviders, TINY_PNG } from '@codalus/testkit';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded, textOf, unlessRefused } from '../../testkit/src/fuzz.ts';
import { waitToRetry } from './answer/retry.ts';
import { createThinkTagSplitter } from './answer/think-tags.ts';
import { explain, ServerFailure } from './failures.ts';
import { ANSWERS, MODELS, mediaReplies, pictureReply, WHOLE_ANSWERS } from './fuzz.fixture.ts';

// The pauses between the looks at a video job.
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const { signal } = new AbortController();
const question = { role: 'user', text: 'Go' };

/** The providers over a network in memory, which answers with `server.chunks`, or as `fixed` says for an address. */
async function open(api, model = 'm', { endpoint = 'https://models.invalid/v1', type = '', fixed = () => {} } = {}) {
  const server = { chunks: [] };
  async function request({ pathname }) {
    const other = /\/api\/(show|ps)$/.test(pathname) ? { details: {} } : fixed(pathname);
    const chunks = other ? [Buffer.from(JSON.stringify(other))] : server.chunks;
    const body = (async function* () {
      yield* chunks;
    })();
    return createReply({ status: 200, headers: new Map([['content-type', type]]), body, discard() {} });
  }
  const settings = {
    'ai.providers': { mine: { api, endpoint } },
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

  test('any damaged answer that is not streamed gives well-formed events', async () => {
    const { providers, send } = await open(api, 'm', { type: 'application/json' });
    send(JSON.stringify(WHOLE_ANSWERS[api]));
    expect(await providers.ask('Go')).toMatchObject({ calls: [{ id: 'c1' }], usage: { outputTokens: 4 } });
    const holds = fc.asyncProperty(mutated(WHOLE_ANSWERS[api]), async (damaged) => {
      send(JSON.stringify(damaged));
      expectWellFormed(await providers.ask('Go'));
    });
    await fc.assert(holds, seeded(25));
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

test("a gateway's numbers for words and words for numbers are taken as meant, and a null adds nothing", async () => {
  const chat = await open('openai-chat');
  const deltas = [{ content: 1 }, { content: 0 }, { tool_calls: [{ id: 7, function: { name: 'read' } }] }];
  const usage = { prompt_tokens: '3', completion_tokens: 4.2 };
  const streamOf = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  chat.send(
    streamOf([...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ finish_reason: 'stop' }], usage }]),
  );
  const meant = { text: '10', calls: [{ id: '7' }], usage: { inputTokens: 3, outputTokens: 4 } };
  expect(await chat.providers.ask('Go')).toMatchObject(meant);
  chat.send('{"data":[{"id":7,"context_length":"8192"}]}');
  expect(await chat.providers.listModels({ provider: 'mine' }, signal)).toMatchObject([
    { id: '7', contextTokens: 8192 },
  ]);
  const other = await open('openai-responses');
  other.send(streamOf([{ type: 'response.reasoning_text.delta', delta: null }, ...ANSWERS['openai-responses']]));
  expect(await other.providers.ask('Go')).toMatchObject({ reasoning: 'Hm.', finish: { reason: 'complete' } });
});

test("any damaged stream from llama.cpp's /infill gives well-formed events, and is complete only with its end", async () => {
  const fixed = (path) => path.endsWith('/models') && { data: [{ id: 'm', owned_by: 'llamacpp' }] };
  const { providers, send } = await open('openai-chat', 'm', { fixed });
  const fill = await (await providers.model(signal)).fillIn(signal);
  const end = { content: '', stop: true, stop_type: 'eos', tokens_evaluated: 3, tokens_predicted: 4 };
  const holds = fc.asyncProperty(mutated([{ content: 'é 🌍' }, end]), chunkSizes, async (events, sizes) => {
    send(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), sizes);
    const answer = await collectAnswer(fill({ prefix: 'a', suffix: 'b', maxOutputTokens: 9 }, signal));
    expectWellFormed(answer);
    if (answer.finish.reason === 'complete') expect(events.some((event) => event?.stop)).toBe(true);
    if (events[0]?.content === 'é 🌍') expect(answer.text).toMatch(/^é 🌍/);
  });
  await fc.assert(holds, seeded(50));
});

const png = Buffer.from(TINY_PNG, 'base64').toString('base64');
const { imagen, chat, job, veo } = mediaReplies(png);

test.each([
  ['gpt-image-1', 'openai-chat', pictureReply(png)],
  ['gemini-2.5-flash-image', 'gemini', pictureReply(png)],
  ['imagen-4', 'gemini', imagen],
  ['google/gemini-2.5-flash-image', 'openai-chat', chat, 'https://openrouter.ai/api/v1'],
  ['sora-2', 'openai-chat', job],
  ['veo-3', 'gemini', veo],
])('any damaged result from %s gives well-formed events', async (name, api, reply, endpoint) => {
  // A job that doesn't say that it has ended is asked after, and has ended by then.
  const fixed = (path) => !/(:\w+|\/(videos|generations|completions))$/.test(path) && reply;
  const { providers, send } = await open(api, name, { endpoint, fixed });
  const model = await providers.mediaModel(signal);
  let completed = 0;
  const holds = fc.asyncProperty(mutated(reply), async (damaged) => {
    send(JSON.stringify(damaged));
    const [files, percents] = [[], []];
    const listeners = { onFile: (file) => files.push(file), onProgress: (percent) => percents.push(percent) };
    const request = { prompt: 'A cat', pictures: [], mayFetch: async () => false, ...listeners };
    const answer = await collectAnswer(model.generate(request, signal));
    expectWellFormed(answer);
    expect(percents.filter((percent) => !(percent >= 0 && percent <= 100))).toEqual([]);
    if (answer.finish.reason !== 'complete') return;
    expect(files).toMatchObject([{ mediaType: 'image/png' }]);
    completed++;
  });
  await fc.assert(holds, seeded(30));
  expect(completed).toBeGreaterThan(0);
});

test('any Retry-After gives a wait of a minute at most or none, and never cuts short the seconds that it starts with', async () => {
  const rest = runOf(', 5', '.5', 's', ' ', '-', 'e9', 'Mon', 'GMT');
  const holds = fc.asyncProperty(fc.option(fc.nat(70), { nil: '' }), rest, async (seconds, text) => {
    const failure = new ServerFailure('', { status: 429, headers: new Map([['retry-after', seconds + text]]) });
    const { value } = await waitToRetry(failure, new CodalusError('rate-limited', 'Busy'), 0, signal).next();
    if (value.type === 'finish') return void expect(seconds >= 60 || text.includes('e9')).toBe(true);
    const wait = Number(/in (\d+) s\.$/.exec(value.message)[1]);
    expect(wait >= Number(seconds) && wait <= 60).toBe(true);
  });
  await fc.assert(holds, seeded());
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
