import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { client } from '@agentclientprotocol/sdk';
import { fencedCode } from '@codalus/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { elicit } from './agent/forms.ts';
import { createSessionOptions } from './agent/options.ts';
import { createSteps } from './agent/steps.ts';
import { defineAgent, runsAsKnown } from './catalogue/entries.ts';
import { endingOf, refusalOf } from './client/errors.ts';
import { messageStream } from './client/messages.ts';
import { questionOf } from './serve/prompt.ts';

test("an agent's messages come out whole among its log lines, wherever the stream is cut", async () => {
  const message = textOf('\u2028').map((text) => ({ jsonrpc: '2.0', method: 'a', params: { text } }));
  const logged = runOf('{', '}', '"jsonrpc":', 'null', '\x1b[1m', 'é').map((text) => `${text}.`);
  const holds = fc.asyncProperty(fc.array(fc.oneof(message, logged)), chunkSizes, async (lines, sizes) => {
    const [stdout, texts, messages] = [new PassThrough(), [], []];
    const { readable } = messageStream({ stdout, exited: finished(stdout) }, { onText: (text) => texts.push(text) });
    const printed = lines.map((line) => (line.jsonrpc ? `$ ${JSON.stringify(line)}` : line)).join('\n');
    for (const chunk of cut(Buffer.from(printed), sizes)) stdout.write(chunk);
    stdout.end();
    for await (const each of readable) messages.push(each);
    expect(messages).toEqual(lines.filter((line) => line.jsonrpc));
    expect(texts).toEqual(lines.flatMap((line) => (line.jsonrpc ? [] : `${line}\n`)));
  });
  await fc.assert(holds, seeded(60));
});

test('any tool call is shown with a short title and its text, whatever is in the parts that the SDK leaves unchecked', () => {
  const unchecked = mutated({
    rawInput: { command: ['sh', '-c', 'a'] },
    meta: { terminal_output: { data: 'b' }, terminal_exit: { exit_code: 1 } },
  });
  const kind = fc.constantFrom('execute', 'read');
  const holds = fc.property(
    unchecked,
    kind,
    textOf('Read ', 'a.ts', ' to '),
    textOf('```'),
    ({ rawInput, meta }, kind, title, words) => {
      const shown = [];
      const steps = createSteps({ folder: '/app', newId: () => '1', emit: ({ step }) => shown.push(step) });
      const text = `a${words}b`;
      const content = [{ type: 'content', content: { type: 'text', text: fencedCode(text) } }];
      steps.merge({ toolCallId: '1', kind, title, rawInput, _meta: meta, content, locations: [{ path: 'a.ts' }] });
      const [{ tool, target, outcome, details }] = shown;
      expect([tool.length > 0 && tool.length <= 300, typeof target]).toEqual([true, 'string']);
      expect(outcome).toMatch(/^(exit code [-+\de.]+)?$/);
      expect(details[0].text).toBe(text);
    },
  );
  fc.assert(holds, seeded());
});

test('any answer about a session offers only options that can be drawn', () => {
  const named = (key) => [{ [key]: 'a', name: 'A' }];
  const answer = mutated({
    configOptions: [
      { id: 'x', name: 'X', type: 'select', currentValue: 'a', options: [{ options: named('value') }] },
      { id: 'y', name: 'Y', type: 'boolean', currentValue: true },
    ],
    modes: { currentModeId: 'a', availableModes: [...named('id'), { id: 'b', name: 'B' }] },
    models: { currentModelId: 'a', availableModels: named('modelId') },
  });
  const holds = fc.property(answer, (given) => {
    const session = createSessionOptions();
    session.adopt(given);
    for (const { id, name, type, value, choices = [] } of session.offer().options) {
      const texts = [id, name, ...choices.flatMap((choice) => [choice.name, choice.value])];
      expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
      expect([typeof value, choices.length > 0]).toEqual(type === 'select' ? ['string', true] : ['boolean', false]);
    }
  });
  fc.assert(holds, seeded());
});

test("any agent's entry has a fault, or a command that can be started", () => {
  const entry = {
    command: 'npx',
    args: ['-y', '@a/b@1.0.0'],
    env: { A: 'b' },
    secretEnv: ['B'],
    stateFolders: ['~/.a'],
  };
  const holds = fc.property(mutated(entry), (given) => {
    const agent = defineAgent('mine', given);
    if (agent.fault !== undefined) return void expect(agent.fault).toMatch(/\w+ \w+/);
    const { command, args = [], env = {} } = agent.entry;
    for (const word of [command, ...args, ...Object.values(env)]) expect(word).toMatch(/^[^\0]*$/);
    expect([command.trim() !== '', typeof runsAsKnown(agent, {})]).toEqual([true, 'boolean']);
  });
  fc.assert(holds, seeded());
});

test("any file in a client's prompt is attached by its name, and the text sent along for it is dropped", () => {
  const name = runOf('a', ' ', '%', '%2F', '#', '?', '😀', 'b/c').map((text) => `/app/${text}d`);
  const holds = fc.property(name, textOf('Why'), (path, text) => {
    const resource = { uri: pathToFileURL(path).href, text: 'UNJUDGED' };
    const question = questionOf(
      [
        { type: 'text', text },
        { type: 'resource', resource },
      ],
      '/app',
    );
    expect(question.context).toEqual([{ kind: 'file', path }]);
    expect(question.text.startsWith(text) && !question.text.includes('UNJUDGED')).toBe(true);
  });
  fc.assert(holds, seeded());
});

test('any form that gets past the SDK is refused, or has only fields that can be drawn', async () => {
  const shown = [];
  const approvals = {
    async ask({ fields }) {
      shown.push(...fields);
      return { choice: 'reject' };
    },
  };
  const serving = { approvals, exchange: () => ({ turn: {} }), log() {} };
  const [toClient, toAgent] = [new TransformStream(), new TransformStream()];
  client({ name: 'test' })
    .onRequest('elicitation/create', ({ params }) => elicit(serving, params))
    .connect({ readable: toClient.readable, writable: toAgent.writable });
  const [writer, reader] = [toClient.writable.getWriter(), toAgent.readable.getReader()];
  const titled = [{ const: 'a', title: 'A', description: 'B' }];
  const properties = mutated({
    a: { type: 'string', title: 'A', oneOf: titled, default: 'a' },
    b: { type: 'array', items: { type: 'string', enum: ['a'] }, default: ['a'] },
    c: { type: 'array', items: { type: '_mine', anyOf: titled } },
    d: { type: 'integer', minimum: 1 },
  });
  const holds = fc.asyncProperty(properties, async (given) => {
    const requestedSchema = { type: 'object', properties: given };
    const params = { sessionId: '1', mode: 'form', message: 'Say', requestedSchema };
    void writer.write({ jsonrpc: '2.0', id: 1, method: 'elicitation/create', params });
    const { result, error } = (await reader.read()).value;
    expect(result?.action ?? error.code).toBeOneOf(['decline', -32602]);
  });
  await fc.assert(holds, seeded(100));
  const choices = shown.flatMap((field) => field.choices ?? []);
  expect(choices.length).toBeGreaterThan(0);
  for (const { name, label = name, value = name, description = '' } of [...shown, ...choices])
    expect([name, label, value, description].filter((text) => typeof text !== 'string')).toEqual([]);
});

test("any error of an agent's is told shortly, and npm's damaged cache is noticed among any output", () => {
  const error = mutated({ data: { details: 'a', message: 'b', error: { message: 'c'.repeat(9000) } } });
  const holds = fc.property(error, textOf('ENOTEMPTY', 'npm error '), ({ data }, output) => {
    expect(refusalOf('A', { code: 1, message: 'No', data }, '').message).toMatch(/^A reported an error: No.{0,4000}$/s);
    const damaged = `${output}\nnpm error ENOTEMPTY: rename 'C:\\npm-cache\\_npx\\1'\r\n${output}`;
    const advised = [damaged, output].map((text) => endingOf('A', { code: 1 }, text).message.includes('cache'));
    expect(advised).toEqual([true, false]);
  });
  fc.assert(holds, seeded(100));
});
