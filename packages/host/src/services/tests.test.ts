import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { scratchFolder, writeFiles } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { linkVitest, openExplorer } from './tests.fixture.ts';

const NODE = "import { before, describe, it, test } from 'node:test'; import assert from 'node:assert';\n";
const VITEST_PROJECT = {
  'package.json': '{"name": "app", "type": "module", "devDependencies": {"vitest": "*"}}',
  'a.test.js': "test('one', () => {});\n",
};

test('Vitest: finds tests unrun, then reports values, frames, output, computed names and broken files', async () => {
  const real = scratchFolder({
    'package.json': VITEST_PROJECT['package.json'],
    'src/price.ts':
      'type Cents = number;\n\nexport function price(): Cents {\n  throw new RangeError("no price");\n}\n',
    'src/cart (new).test.ts': [
      "import { describe, expect, it } from 'vitest';",
      "import { price } from './price';",
      "describe('cart', () => {",
      "  it('adds (1+1)', () => { console.log('adding'); expect({ total: 3 }).toEqual({ total: 2 }); });",
      "  it('adds (1+1) twice', () => {});",
      "  it('prices', () => { price(); });",
      "  it.each([1, 2])('row %i', (row) => expect(row).toBe(1));",
      "  it.skip('later', () => {});",
      "  it('twin', () => {});",
      "  it('twin', () => { throw 'text'; });",
      '});',
    ].join('\n'),
    'src/other.test.mjs': `${NODE}test('of another runner', () => {});`,
    'src/broken.test.ts': "import { test } from 'vitest';\nimport './gone';\ntest('never', () => {});\n",
  });
  linkVitest(real);
  const folder = `${scratchFolder()}/link`;
  symlinkSync(real, folder, 'junction');
  const { states, run, failure, details, item, host } = await openExplorer({ folder });
  const cart = 'src/cart (new).test.ts > cart';
  expect(states()[`${cart} > prices`]).toBe('not run');

  expect(await run()).toMatchObject({ outcome: 'failed', passed: 4, failed: 5, skipped: 1, problems: [] });
  const all = {
    [`${cart} > adds (1+1)`]: 'failed',
    [`${cart} > adds (1+1) twice`]: 'passed',
    [`${cart} > prices`]: 'failed',
    [`${cart} > row 1`]: 'passed',
    [`${cart} > row 2`]: 'failed',
    [`${cart} > later`]: 'skipped',
    [`${cart} > twin`]: 'passed',
    [`${cart} > twin (again)`]: 'failed',
    'src/broken.test.ts': 'failed',
    'src/broken.test.ts > never': 'not run',
    'src/other.test.mjs > of another runner': 'passed',
  };
  expect(states()).toEqual(all);
  expect(await failure(`${cart} > adds (1+1)`)).toMatchObject({
    expected: '{\n  "total": 2,\n}',
    actual: '{\n  "total": 3,\n}',
  });
  expect((await details(`${cart} > adds (1+1)`)).output).toBe('adding\n');
  expect(await failure(`${cart} > prices`)).toEqual({
    message: 'RangeError: no price',
    frames: ['src/price.ts:4', 'src/cart (new).test.ts:6'],
  });
  expect(item(`${cart} > row 2`)).toMatchObject({ line: 7, failure: { line: 7 } });
  expect((await failure('src/broken.test.ts')).message).toContain('./gone');

  expect(await run(`${cart} > adds (1+1)`)).toMatchObject({ passed: 0, failed: 1, skipped: 0, problems: [] });
  expect(states()).toEqual(all);
  expect(await host.tests.launch({ id: item(`${cart} > prices`).id })).toMatchObject({
    type: 'node',
    cwd: folder,
    args: expect.arrayContaining(['src/cart (new).test.ts', '--testTimeout=0']),
  });
});

test("node:test: suites, subtests, hooks, a file that doesn't load, and the test script's options", async () => {
  const { states, run, failure, details, folder, host } = await openExplorer({
    files: {
      'package.json': '{"scripts": {"test": "MODE=check node --import ./setup.mjs --test"}}',
      'setup.mjs': 'globalThis.ready = process.env.MODE;',
      'test/helper.mjs': 'throw new Error("not a test");',
      'test/a.mjs': `${NODE}describe('sums', () => {
        it('differs', () => { console.log('summing'); assert.deepStrictEqual([1], [2]); });
        it('is set up', () => assert.equal(ready, 'check'));
      });
      describe('hooked', () => { before(() => { throw new Error('no database'); }); it('waits', () => {}); });
      test('parent', async (t) => { for (const name of ['x', 'y']) await t.test(name, () => assert.ok(name === 'x')); });`,
      'b.test.mjs': `${NODE}import './gone.mjs';`,
    },
  });
  expect(await run()).toMatchObject({ passed: 2, failed: 4, skipped: 1, problems: [] });
  expect(states()).toEqual({
    'b.test.mjs': 'failed',
    'test/a.mjs > sums > differs': 'failed',
    'test/a.mjs > sums > is set up': 'passed',
    'test/a.mjs > hooked': 'failed',
    'test/a.mjs > hooked > waits': 'skipped',
    'test/a.mjs > parent > x': 'passed',
    'test/a.mjs > parent > y': 'failed',
  });
  expect(await failure('test/a.mjs > sums > differs')).toMatchObject({
    expected: '[\n  2\n]',
    actual: '[\n  1\n]',
    frames: ['test/a.mjs:3'],
  });
  expect((await details('test/a.mjs > sums > differs')).output).toBe('summing\n');
  expect((await failure('b.test.mjs')).message).toContain('ERR_MODULE_NOT_FOUND');

  writeFiles(folder, { 'test/a.mjs': `${NODE}test('parent', (t) => t.test('y', () => {}));` });
  expect(await run('test/a.mjs')).toMatchObject({ outcome: 'passed', passed: 1 });
  expect(states()).toEqual({ 'b.test.mjs': 'failed', 'test/a.mjs > parent > y': 'passed' });
  expect(await run('test/a.mjs > parent > y')).toMatchObject({ outcome: 'passed', passed: 1 });

  writeFiles(folder, { 'b.test.mjs': `${NODE}test('loads', () => {});` });
  await host.tests.list();
  await run('b.test.mjs > loads');
  expect(states()).toEqual({ 'b.test.mjs > loads': 'passed', 'test/a.mjs > parent > y': 'passed' });
  expect(await details('b.test.mjs > loads')).toEqual({ failures: [], output: '' });
});

test('node:test runs a file whose name looks like a pattern, which Node 21 and later would expand', async () => {
  const source = `${NODE}test('fails', () => assert.equal(1, 2));\ntest('passes', () => {});`;
  const { run, states, host } = await openExplorer({ files: { '[id]/a.test.mjs': source, 'b.test.mjs': source } });
  expect(await run()).toMatchObject({ failed: 2, passed: 2, problems: [] });
  expect(states()).toMatchObject({ '[id]/a.test.mjs > fails': 'failed' });
  expect(await run('[id]/a.test.mjs > passes')).toMatchObject({ failed: 0, passed: 1 });
  expect(await host.output.read({ channel: 'Tests' })).not.toMatch(/ --test /);
});

test('a runner that is missing, crashes or prints garbage is named, and the next run works', async () => {
  const { run, states, folder } = await openExplorer({ files: VITEST_PROJECT });
  const withRunner = async (source: string): Promise<unknown> => {
    const start =
      "import { appendFileSync } from 'node:fs'; const report = (text) => appendFileSync(process.env.CODALUS_TEST_REPORT, text);";
    writeFiles(folder, { 'node_modules/vitest/vitest.mjs': `${start}\n${source}` });
    return (await run()).problems;
  };
  const passes = `report(JSON.stringify({ path: 'a.test.js', names: ['one'], state: 'passed' }) + '\\n');`;

  expect(await run()).toMatchObject({
    outcome: 'failed',
    problems: [{ message: 'Vitest is not installed.', install: { program: 'npm', args: ['install'] } }],
  });
  expect(await withRunner('throw new Error("bad configuration")')).toMatchObject([
    { message: 'Vitest ran no test: it ended with exit code 1.', output: expect.stringContaining('bad configuration') },
  ]);
  const garbage = `'\\0\\x1b[31m{"path":1}\\n{"path":"/gone","names":[],"state":"failed"}\\nnull\\n{' + '\\xff'.repeat(3e5)`;
  expect(await withRunner(`report(${garbage}); console.log(${garbage});`)).toMatchObject([
    { message: 'Vitest ran no test: it ended with exit code 0.' },
  ]);
  expect(states()).toEqual({ 'a.test.js > one': 'not run' });
  expect(await withRunner(`${passes} process.exit(9);`)).toMatchObject([
    { message: 'Vitest stopped before its end: it ended with exit code 9.' },
  ]);
  expect(await withRunner(`${passes} report('{"end":true}\\n'); process.exit(1);`)).toMatchObject([
    { message: 'Vitest failed, though no test did: it ended with exit code 1.' },
  ]);
  expect(await withRunner(`${passes} report('{"end":true}\\n');`)).toEqual([]);
  expect(states()).toEqual({ 'a.test.js > one': 'passed' });
});

test("a toolchain that isn't on the PATH is named", async () => {
  const { run, states } = await openExplorer({
    files: { 'go.mod': 'module m\n', 'a_test.go': 'package m\nfunc TestA(t *testing.T) {}\n' },
    settings: { 'tests.environment': { PATH: scratchFolder() } },
  });
  expect((await run()).problems).toMatchObject([
    { message: 'go was not found on your PATH. Install it, then run the tests again.' },
  ]);
  expect(states()).toEqual({ 'a_test.go > TestA': 'not run' });
});

test('results come while the run goes on, and cancelling ends its processes and keeps earlier results', async () => {
  const hangs = `test('slow', async () => {
    if (!fs.existsSync('hang')) return;
    fs.writeFileSync('pid', String(process.pid));
    await new Promise(() => setInterval(() => {}, 1000));
  });`;
  const { host, run, states, folder } = await openExplorer({
    files: { 'a.test.mjs': `${NODE}import fs from 'node:fs';\ntest('quick', () => {});\n${hangs}` },
  });
  await run();
  writeFiles(folder, { hang: '' });
  const running = run();
  await eventually(() => expect(existsSync(`${folder}/pid`) && readFileSync(`${folder}/pid`, 'utf8')).toBeTruthy());
  await eventually(() => expect(states()).toEqual({ 'a.test.mjs > quick': 'passed', 'a.test.mjs > slow': 'queued' }));
  await expect(host.tests.run({})).rejects.toMatchObject({ code: 'busy' });

  await host.tests.cancel();
  expect(await running).toMatchObject({ outcome: 'cancelled', problems: [] });
  expect(states()).toEqual({ 'a.test.mjs > quick': 'passed', 'a.test.mjs > slow': 'passed' });
  await eventually(() => expect(() => process.kill(Number(readFileSync(`${folder}/pid`, 'utf8')), 0)).toThrow());
});

test("a folder that isn't trusted lists its tests, and neither runs nor launches them", async () => {
  const { host, states, item } = await openExplorer({
    files: { 'a.test.mjs': `${NODE}test('a', () => {});` },
    trustForRun: false,
  });
  expect(states()).toEqual({ 'a.test.mjs > a': 'not run' });
  await expect(host.tests.run({})).rejects.toMatchObject({ code: 'restricted' });
  await expect(host.tests.launch({ id: item('a.test.mjs > a').id })).rejects.toMatchObject({ code: 'restricted' });
});

test('the list follows the disk and the exclusions, and gives each file to its own runner', async () => {
  const { host, states, item, folder } = await openExplorer({
    watch: true,
    files: {
      'package.json': '{"name": "root", "devDependencies": {"vitest": "*", "@playwright/test": "*"}}',
      'a.test.js': "\uFEFFtest('one', () => {});\r\n",
      'e2e/page.spec.ts': "import { test } from './fixture';\ntest('in a browser', () => {});",
      'old/package.json': '{"name": "old", "scripts": {"test": "jest"}}',
      'old/__tests__/b.js': "it('two', () => {});",
      'ignored/c.test.js': "it('three', () => {});",
      '.gitignore': 'ignored/\n',
    },
  });
  expect(Object.keys(states())).toEqual(['a.test.js > one', 'old/__tests__/b.js > two']);
  expect([item('Vitest').path, item('old (Jest)').path]).toEqual([folder, `${folder}/old`]);

  writeFiles(folder, { 'a.test.js': "\n\ntest('one', () => {});", 'new/d.test.js': "it('four', () => {});" });
  rmSync(`${folder}/old`, { recursive: true });
  await eventually(() => {
    expect(Object.keys(states())).toEqual(['a.test.js > one', 'new/d.test.js > four']);
    expect(item('a.test.js > one').line).toBe(3);
  });
  await host.settings.write({ target: 'user', key: 'tests.exclude', value: ['new/'] });
  await eventually(() => expect(Object.keys(states())).toEqual(['a.test.js > one']));
});
