import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cleanEnvironment, isRunning, scratchFolder } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startDebugHost } from './debug.fixture.ts';

const packageFolder = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
const launchOf = (rest) => ({ target: { configuration: { name: 'Run', type: 'node', request: 'launch', ...rest } } });

const SUM = `function add(total, item) {
  const next = total + item.price;
  return next;
}
const items = [{ price: 1 }, { price: 2 }, { price: 3 }], long = Array.from({ length: 250 }, (_, index) => index);
let total = 0;
for (const item of items) total = add(total, item);

console.log('total', total);
`;

test('stops where a condition holds, steps, reads and changes variables, and logs without stopping', async () => {
  const { host, start, nextStop, locals, ended, printed } = await startDebugHost({ 'a [1]/sum é.js': SUM });
  const file = 'a [1]/sum é.js';
  await start(file, [
    [file, 2, { condition: 'item.price === 2' }],
    [file, 3, { logMessage: 'at {next}, 100%', hitCondition: '= 3' }],
    [file, 6, { condition: 'not valid(' }],
    [file, 8],
  ]);
  const { at, frames, frameId } = await nextStop();
  expect(at).toBe(`${file}:2`);
  expect(frames[1]).toMatchObject({ line: 7, library: false });
  expect(await locals(frameId)).toMatchObject({ total: '1', item: '{price: 2}' });
  expect((await host.debug.state()).breakpoints).toMatchObject({
    [`${file}:6`]: { verified: false, message: expect.stringContaining('Unexpected') },
    [`${file}:8`]: { verified: true, line: 9 },
  });

  const evaluate = (expression, context = 'watch', id = frameId) =>
    host.debug.evaluate({ expression, frameId: id, context });
  await expect(evaluate('total = 9', 'hover')).rejects.toThrow(/side-effect/);
  await expect(evaluate('nothing')).rejects.toThrow('ReferenceError: nothing is not defined');
  const ranges = await host.debug.variables((await evaluate('long', 'watch', frames[1].id)).children);
  expect(ranges.map(({ name }) => name).slice(0, 4)).toEqual(['[0 … 99]', '[100 … 199]', '[200 … 249]', 'length']);
  expect((await host.debug.variables(ranges[2].children)).map(({ value }) => value).at(-1)).toBe('249');
  const entries = "Object.fromEntries(Array.from({ length: 2500 }, (_, n) => ['k' + n, { n }]))";
  const huge = `Object.defineProperty(${entries}, 'k1', { get() { return this.k2499.n; } })`;
  const shown = await host.debug.variables((await evaluate(huge)).children);
  expect([shown.length, ...[0, 1, 1998, 1999].map((at) => shown[at].value)]).toEqual([
    2000,
    '{n: 0}',
    '(…)',
    '{n: 1998}',
    '501 more',
  ]);
  expect(await host.debug.variables(shown[1].children)).toMatchObject([{ value: '2499' }]);

  await host.debug.submit({ expression: 'total = 50', frameId });
  expect((await locals(frameId)).total).toBe('50');
  await host.debug.clearConsole();
  const [scope] = await host.debug.scopes({ frameId });
  await host.debug.setVariable({ reference: scope.children.reference, name: 'total', value: 'total + 50' });
  await host.debug.control({ action: 'next' });
  const stepped = await nextStop();
  expect([stepped.at, (await locals(stepped.frameId)).next]).toEqual([`${file}:3`, '102']);
  await host.debug.control({ action: 'continue' });
  expect((await nextStop()).at).toBe(`${file}:9`);
  await host.debug.control({ action: 'continue' });
  await ended();
  expect(await printed()).toBe('at 105, 100%\ntotal 105\nThe program ended with code 0.');
});

const TYPESCRIPT = {
  'price.ts': `export enum Unit { Each = 1, Dozen = 12 }

interface Line {
  unit: Unit;
}

export function countOf(line: Line): number {
  const count: number = line.unit;
  if (count > 1) throw new RangeError('too many: ' + count);
  return count;
}
`,
  'main.ts': `import { countOf, Unit } from './price';

const first: number = countOf({ unit: Unit.Each });
console.log(first);
countOf({ unit: Unit.Dozen });
`,
};

test.each(['module', 'commonjs'])(
  'debugs TypeScript as %s with nothing installed, up to the exception that ends it',
  async (type) => {
    const files = { ...TYPESCRIPT, 'package.json': JSON.stringify({ type }) };
    const { host, start, nextStop, locals, ended, printed, path } = await startDebugHost(files);
    await start('main.ts', [['main.ts', 3]]);
    expect((await nextStop()).at).toBe('main.ts:3');
    await host.debug.control({ action: 'stepIn' });
    expect((await nextStop()).at).toBe('price.ts:8');
    await host.debug.control({ action: 'continue' });

    const { at, exception, frames, frameId } = await nextStop();
    expect([at, frames[1].line]).toEqual(['price.ts:9', 5]);
    expect(exception).toMatchObject({ name: 'RangeError', message: 'too many: 12', uncaught: true });
    expect(exception.stack).toContain(`${path('price.ts')}:9:`);
    expect(await locals(frameId)).toMatchObject({ count: '12', line: '{unit: 12}' });
    expect(await host.debug.evaluate({ expression: 'line.unit * 2', frameId, context: 'watch' })).toMatchObject({
      value: '24',
    });
    await host.debug.control({ action: 'continue' });
    await ended();
    expect(await printed()).toContain('The program ended with code 1.');
  },
);

test('a getter of a class runs only when it is opened, and on its object', async () => {
  const { host, start, nextStop } = await startDebugHost({
    'a.js':
      'class Square { #side = 3; get area() { return this.#side ** 2; } }\nconst square = new Square();\ndebugger;\n',
  });
  await start('a.js');
  let variable = await host.debug.evaluate({
    expression: 'square',
    frameId: (await nextStop()).frameId,
    context: 'hover',
  });
  const values = [];
  for (const name of ['[[Prototype]]', 'area', 'area']) {
    variable = (await host.debug.variables(variable.children)).find((each) => each.name === name);
    values.push(variable.value);
  }
  expect(values).toEqual(['Object', '(…)', '9']);
});

test('a variable that hides another keeps its name, though the compiler changed it', async () => {
  const { host, start, nextStop, locals } = await startDebugHost({
    'a.mts': `let total: number = 1;\nfunction twice(total: number) {\n  return total;\n}\ntwice(5);\ntwice(6);\nconsole.log(total);\n`,
  });
  await start('a.mts', [['a.mts', 3, { condition: 'total === 6' }]]);
  const { at, frames, frameId } = await nextStop();
  const evaluate = async (expression, id) =>
    (await host.debug.evaluate({ expression, frameId: id, context: 'watch' })).value;
  expect([at, (await host.debug.state()).breakpoints['a.mts:3'].line]).toEqual(['a.mts:3', 3]);
  expect((await locals(frameId)).total).toBe('6');
  expect(await evaluate('({ total: total + 1, name: "total" })', frameId)).toBe('{total: 7, name: "total"}');
  expect(await evaluate('total', frames[1].id)).toBe('1');
});

test('follows the source maps of compiled files, in a folder that was opened through a link', async () => {
  const real = scratchFolder({ 'src/main.ts': TYPESCRIPT['main.ts'], 'src/price.ts': TYPESCRIPT['price.ts'] });
  const tsc = [
    join(packageFolder('typescript'), 'bin/tsc'),
    ...'src/main.ts --outDir out --sourceMap --module commonjs --noCheck'.split(' '),
  ];
  execFileSync(process.execPath, tsc, { cwd: real, env: cleanEnvironment() });
  const folder = `${scratchFolder()}/link`;
  symlinkSync(real, folder, 'junction');
  const { host, start, nextStop } = await startDebugHost({}, { folder });
  await start('out/main.js', [
    ['src/price.ts', 1],
    ['src/price.ts', 10],
  ]);
  expect((await nextStop()).at).toBe('src/price.ts:1');
  await host.debug.control({ action: 'continue' });
  expect((await nextStop()).at).toBe('src/price.ts:10');
  await host.debug.control({ action: 'continue' });
  expect((await nextStop()).exception.stack).toContain('src/price.ts:9:');
});

test('passes over caught exceptions unless asked, and stops once on one that is rethrown', async () => {
  const program = `for (const attempt of [1, 2]) {
  try { await load(attempt); } catch (error) { if (attempt === 2) throw error; }
}
async function load(attempt) {
  await null;
  throw new Error('no luck', { cause: new TypeError('deeper') });
}`;
  const { host, start, nextStop, locals, ended } = await startDebugHost({ 'a.mjs': program });
  await start('a.mjs');
  const { at, exception, frameId } = await nextStop();
  expect([at, (await locals(frameId)).attempt]).toEqual(['a.mjs:6', '2']);
  expect(exception).toMatchObject({ uncaught: true, cause: { name: 'TypeError', message: 'deeper' } });
  await host.debug.control({ action: 'next' });
  await ended();

  await start('a.mjs', [], { filters: { node: ['all'] } });
  const caught = await nextStop();
  expect([caught.exception.uncaught, (await locals(caught.frameId)).attempt]).toEqual([false, '1']);
});

test('reaches child processes and workers, and its ports are private and end with the session', async () => {
  const { host, start, nextStop, locals, printed } = await startDebugHost({
    'parent.js': `require('child_process').spawn(process.execPath, ['child.js'], { detached: true, stdio: 'ignore' });`,
    'child.js': `const { Worker, isMainThread } = require('worker_threads');
const url = require('inspector').url(), pid = process.pid;
if (isMainThread) new Worker(__filename, { env: { ...process.env } });
else while (true) {
  Date.now();
}`,
  });
  await start('parent.js', [
    ['child.js', 3, { condition: 'isMainThread' }],
    ['child.js', 5],
  ]);
  const { url, pid } = await locals((await nextStop()).frameId);
  const { hostname, port } = new URL(JSON.parse(url));
  expect(hostname).toBe('127.0.0.1');
  expect((await fetch(`http://127.0.0.1:${port}/json/list`)).status).toBe(404);
  await host.debug.control({ action: 'continue' });
  const { at, threadId } = await nextStop();
  expect(at).toBe('child.js:5');
  expect((await host.debug.state()).threads).toContainEqual({ id: threadId, name: 'child.js, worker 1', paused: true });

  await host.debug.stop();
  expect(isRunning(Number(pid))).toBe(false);
  expect(await printed()).toBe('');
});

test('stops on entry, pauses a busy program, and takes breakpoints while it runs', async () => {
  const { host, nextStop, breakpointsAt, printed } = await startDebugHost({
    'a.mjs': `const loop = { goesOn: true };\nconsole.log('looping');\nwhile (loop.goesOn) {\n  Date.now();\n}\nconsole.log('out');\n`,
  });
  await host.debug.start(launchOf({ program: 'a.mjs', stopOnEntry: true }));
  expect(await nextStop()).toMatchObject({ reason: 'entry', at: 'a.mjs:1' });
  await host.debug.control({ action: 'continue' });
  await expect.poll(printed, { timeout: 20_000 }).toContain('looping');
  await host.debug.setBreakpoints({ breakpoints: breakpointsAt(['a.mjs', 6]) });
  await host.debug.control({ action: 'pause' });
  const { reason, frameId } = await nextStop();
  expect(reason).toBe('pause');
  await host.debug.submit({ expression: 'loop.goesOn = false', frameId });
  await host.debug.control({ action: 'continue' });
  expect((await nextStop()).at).toBe('a.mjs:6');
});

test('debugs a Vitest test', async () => {
  const { host, nextStop, locals, breakpointsAt, path } = await startDebugHost({
    'price.ts': TYPESCRIPT['price.ts'],
    'price.test.ts': `import { countOf } from './price';\n\ntest('counts', () => {\n  const unit: number = 1;\n  countOf({ unit });\n});\n`,
  });
  const program = join(packageFolder('vitest'), 'vitest.mjs');
  const args = ['run', '--globals', '--testTimeout=0', path('price.test.ts')];
  await host.debug.start({ ...launchOf({ program, args }), breakpoints: breakpointsAt(['price.test.ts', 5]) });
  const { at, frameId } = await nextStop();
  expect([at, (await locals(frameId)).unit]).toEqual(['price.test.ts:5', '1']);
  await host.debug.control({ action: 'stepIn' });
  expect((await nextStop()).at).toBe('price.ts:8');
});

test('attaches to a waiting program, and leaves it running', async () => {
  const { host, nextStop, breakpointsAt, path } = await startDebugHost({
    'a.js': `let n = 1;\nn++;\nprocess.stdin.on('data', () => console.log(n));\n`,
  });
  const child = spawn(process.execPath, ['--inspect-brk=127.0.0.1:0', path('a.js')], { env: cleanEnvironment() });
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  const [, port] = await vi.waitUntil(() => /:(\d+)\//.exec(said), 20_000);
  await host.debug.start({ ...launchOf({ request: 'attach', port }), breakpoints: breakpointsAt(['a.js', 2]) });
  expect((await nextStop()).at).toBe('a.js:2');
  await host.debug.stop();
  child.stdin.write('\n');
  expect(String((await once(child.stdout, 'data'))[0])).toBe('2\n');
});

test('runs a program that reads the keyboard in a terminal', async () => {
  const { host, nextStop, locals, breakpointsAt } = await startDebugHost({
    'a.js': `process.stdin.once('data', (data) => {\n  const typed = String(data).trim();\n  process.exit();\n});\n`,
  });
  const launch = launchOf({ program: 'a.js', console: 'integratedTerminal' });
  await host.debug.start({ ...launch, breakpoints: breakpointsAt(['a.js', 3]) });
  await host.terminal.write({ id: (await host.debug.state()).terminal, text: 'hello\r' });
  expect((await locals((await nextStop()).frameId)).typed).toBe('"hello"');
});
