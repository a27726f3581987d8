import { existsSync, readdirSync } from 'node:fs';
import { formatParts } from '@codalus/gate';
import { expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { callerOn } from '../parts/commands.fixture.ts';
import { gatePart } from '../parts/gate.ts';
import { type Explorer, openExplorer } from '../services/tests.fixture.ts';
import { gather } from '../subjects/failed-test.ts';

const NODE = "import { test } from 'node:test'; import assert from 'node:assert'; import fs from 'node:fs';\n";
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const OUTSIDE = 'outside-sandbox';

const FILES = {
  '.codalusignore': 'private/\n',
  'private/rules.mjs': "export function marginRule() { throw new Error('MARGIN is 40'); }",
  'private/prices.json': '{"price": "PRICE 17"}',
  'private/own.test.mjs': `${NODE}test('MERGER plan', () => assert.equal('OFFER', 1));`,
  'shop.mjs': "export { marginRule as rule } from './private/rules.mjs';",
  'through.test.mjs': `${NODE}import { rule } from './shop.mjs';\ntest('calls', () => { console.log('PRINTED 40'); rule(); });`,
  'reads.test.mjs': `${NODE}test('reads', () => assert.deepEqual(JSON.parse(fs.readFileSync('private/prices.json')), {}));`,
  'open.test.mjs': `${NODE}test('passes', () => fs.writeFileSync('ran', ''));
test('differs', () => { console.log('comparing'); assert.deepStrictEqual({ key: 'ghp_' + 'aB3dE6gH9'.repeat(4) }, { key: 2 }); });`,
};
const PRIVATE = new RegExp(`MARGIN|marginRule|rules\\.mjs|PRICE|MERGER|OFFER|PRINTED|${TOKEN.slice(0, 10)}`);

async function start(files: Record<string, string>, settings = {}) {
  const explorer = await openExplorer({ files, settings });
  return { ...explorer, ...(await callerOn(Promise.resolve({ ...explorer, dispose: async () => {} }))) };
}

async function sentAbout({ context, item }: Explorer, name: string): Promise<{ text: string; leftOut: string[] }> {
  const { parts, leftOut } = await (await context.use(gatePart)).clearContext(await gather(context, item(name).id));
  return { text: formatParts(parts), leftOut: leftOut.map(({ label }) => label) };
}

test('run_tests asks first, and its results are structured and reach Test Explorer', async () => {
  const { call, asked, states, folder } = await start(FILES);
  expect(await call('run_tests', { path: 'open.test.mjs' }, 'reject')).toMatchObject({ status: 'rejected' });
  expect(asked).toMatchObject([
    { kind: 'command', command: expect.stringMatching(/^node .*--test .* open\.test\.mjs$/) },
  ]);
  expect(existsSync(`${folder}/ran`)).toBe(false);

  const result = await call('run_tests', { path: 'open.test.mjs' }, OUTSIDE);
  expect(result).toMatchObject({ status: 'failed', outcome: '1 failed, 1 passed, not sandboxed' });
  expect(result.sources).toContain(`${folder}/open.test.mjs`);
  expect(result.text).toContain('open.test.mjs:3: differs failed in node:test.');
  expect(result.text).toContain("Expected:\n{\n  key: 2\n}\nActual:\n{\n  key: '[redacted]'\n}");
  expect(result.text).toContain('It printed:\ncomparing');
  await eventually(() =>
    expect(states()).toMatchObject({ 'open.test.mjs > differs': 'failed', 'open.test.mjs > passes': 'passed' }),
  );

  expect((await call('run_tests', { failed: true }, OUTSIDE)).text).toContain('Tests: 1 failed.');
  expect(await call('run_tests', { name: 'PASSES' }, OUTSIDE)).toMatchObject({ status: 'completed' });
  await expect(call('run_tests', { name: 'MERGER' })).rejects.toThrow('No test matches');
});

test('even outside the sandbox, run_tests tells nothing that came from a never-sent file', async () => {
  const { call, updates } = await start(FILES);
  const result = await call('run_tests', {}, OUTSIDE);
  expect(result.text).toContain('Tests: 4 failed, 1 passed.');
  expect(result.text).toContain('A test in a file that is never sent failed.');
  expect(result.text).toContain(
    'through.test.mjs:3: calls failed in node:test.\nIts message, values and output are left out',
  );
  expect(JSON.stringify([result, updates])).not.toMatch(PRIVATE);
});

test.runIf(process.platform === 'linux')('run_tests runs in the sandbox, and leaves nothing behind', async () => {
  const files = {
    '.env': 'KEY=1\n',
    'a.test.mjs': `${NODE}test('sees no secret', () => assert.equal(fs.readFileSync('.env', 'utf8'), ''));`,
  };
  const { call, run, folder } = await start(files, { 'ai.agent.permission': 'safe' });
  expect(await call('run_tests', {})).toMatchObject({ status: 'completed', outcome: '1 passed' });
  expect(readdirSync(folder).sort()).toEqual(Object.keys(files));
  expect(await run()).toMatchObject({ failed: 1 });
});

test('a question about a failed test leaves out the frames, messages and values of never-sent files', async () => {
  const explorer = await start(FILES);
  await explorer.run();
  const through = await sentAbout(explorer, 'through.test.mjs > calls');
  expect(through.text).toMatch(/Stack:\n```\nat .*through\.test\.mjs:3/);
  expect(through.leftOut).toEqual(['Message and values: 1 item', 'Stack: 1 item']);
  // The test's own source goes, and it spells out what it prints.
  expect(through.text.split('File through.test.mjs')[0]).not.toMatch(PRIVATE);

  const reads = await sentAbout(explorer, 'reads.test.mjs > reads');
  expect(reads.leftOut).toEqual(['Message and values: 1 item']);
  expect(reads.text).not.toMatch(PRIVATE);
  await expect(sentAbout(explorer, 'private/own.test.mjs > MERGER plan')).rejects.toMatchObject({ code: 'never-sent' });
  await expect(sentAbout(explorer, 'open.test.mjs > passes')).rejects.toThrow("didn't fail");
});

test('a never-sent file is noticed however the test spells its name', async () => {
  const fails = (path: string): string => `assert.equal(fs.readFileSync(${path}, 'utf8'), '')`;
  const many = Array.from({ length: 400 }, (_, at) => `'v1.${at}'`).join();
  const sources = {
    apostrophe: `test("doesn't differ", () => ${fails("'private/prices.json'")});`,
    pieces: `import { join } from 'node:path';\ntest('t', () => ${fails("join('private', 'prices.json')")});`,
    bare: `test('t', () => ${fails("'offer'")});`,
    late: `[${many}];\ntest('t', () => ${fails("'private/prices.json'")});`,
    title: `test(JSON.parse(fs.readFileSync('private/prices.json')).price, () => assert.fail());`,
    syntax: "import './indirect.mjs';",
  };
  const { call } = await start({
    '.codalusignore': 'private/\noffer\n',
    offer: 'OFFER',
    'private/prices.json': FILES['private/prices.json'],
    'private/broken.mjs': 'export const a = 1 MARGIN;',
    'indirect.mjs': "import './private/broken.mjs';",
    ...Object.fromEntries(Object.entries(sources).map(([name, source]) => [`${name}.test.mjs`, NODE + source])),
  });
  const { text } = await call('run_tests', {}, OUTSIDE);
  expect(text).toContain('Tests: 6 failed.');
  expect(text).not.toMatch(PRIVATE);
});

test("a password that is redacted in the test's file is redacted in its values and output too", async () => {
  const source = `${NODE}const password = 'tr0ub4dor-x9';
test('signs in', () => { console.log(password); assert.strictEqual(password, 'other'); });`;
  const explorer = await start({ 'a.test.mjs': source });
  await explorer.run();
  const { text } = await sentAbout(explorer, 'a.test.mjs > signs in');
  expect(text).toContain('Expected:\nother\nActual:\n[redacted]');
  expect(text).not.toContain('tr0ub4dor');
});
