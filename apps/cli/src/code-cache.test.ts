import { cpSync, existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { scratchFolder, writeFiles } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openBundle } from './code-cache.ts';

const PART = 'part-AAAAAAAA.cjs';
const kept = (name) => `${name}@${process.version}-${process.arch}`;

function setUp() {
  const folder = scratchFolder({
    'main.cjs': `exports.answer = () => 'main ' + require('./${PART}').word();`,
    [PART]: `exports.word = () => require('node:path').basename('/one');`,
  });
  const userDataDir = scratchFolder();
  async function run(data = userDataDir) {
    // Under a path that it has compiled before, V8 wouldn't look at the bytecode.
    const copy = scratchFolder();
    cpSync(folder, copy, { recursive: true });
    const bundle = openBundle(copy, data);
    const answer = bundle.load('main.cjs').answer();
    await bundle.save();
    return answer;
  }
  return { folder, userDataDir, cache: `${userDataDir}/state/code-cache-1`, run };
}

test('bytecode is written once, and again when it is damaged', async () => {
  const { cache, run } = setUp();
  expect(await run()).toBe('main one');
  const { ino, size } = statSync(`${cache}/${kept(PART)}`);
  expect(await run()).toBe('main one');
  expect(statSync(`${cache}/${kept(PART)}`).ino).toBe(ino);

  for (const damage of [(path) => truncateSync(path, size / 2), (path) => writeFileSync(path, Buffer.alloc(size))]) {
    damage(`${cache}/${kept(PART)}`);
    const damaged = readFileSync(`${cache}/${kept(PART)}`);
    expect(await run()).toBe('main one');
    expect(readFileSync(`${cache}/${kept(PART)}`)).not.toEqual(damaged);
  }
});

test('an update of the same length runs the new code, and drops the old bytecode', async () => {
  const { folder, cache, run } = setUp();
  await run();
  const next = 'part-BBBBBBBB.cjs';
  writeFiles(folder, {
    'main.cjs': `exports.answer = () => 'next ' + require('./${next}').word();`,
    [next]: `exports.word = () => require('node:path').basename('/two');`,
  });
  writeFileSync(`${cache}/gone-CCCCCCCC.cjs`, '');
  expect(await run()).toBe('next two');
  expect(readdirSync(cache).sort()).toEqual([PART, next].map(kept));
});

test('another release of Node makes its own bytecode', async () => {
  const { cache, run } = setUp();
  await run();
  vi.stubGlobal('process', Object.create(process, { version: { value: 'v99.0.0' } }));
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(await run()).toBe('main one');
  expect(readdirSync(cache)).toEqual([`${PART}@v99.0.0-${process.arch}`]);
});

test('a user data folder is not made for it, and one that takes no cache is no failure', async () => {
  const { userDataDir, run } = setUp();
  expect(await run(`${userDataDir}/none`)).toBe('main one');
  expect(existsSync(`${userDataDir}/none`)).toBe(false);
  writeFileSync(`${userDataDir}/state`, '');
  expect(await run()).toBe('main one');
});
