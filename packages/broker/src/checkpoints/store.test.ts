import { readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import { afterAll, expect, test } from 'vitest';
import { openStore } from './store.ts';
import { createThreads } from './threads.ts';

const SIZE = 4096;
const LIMITS = { bytes: 4.5 * SIZE, milliseconds: 3600_000, folders: 8 };
const threads = createThreads();
afterAll(threads.dispose);

const open = (data, limits = LIMITS, folder = '/project') => openStore(data, folder, threads, limits);
const textOf = (letter) => letter.repeat(SIZE);
const inside = (folder) => readdirSync(folder).map((name) => `${folder}/${name}`);
const homesIn = (data) => inside(`${data}/state/checkpoints`);
const packsIn = (data) => homesIn(data).flatMap((home) => inside(`${home}/packs`));
const age = (paths) => paths.map((path) => utimesSync(path, new Date(0), new Date(0)));
const lettersIn = (data) =>
  [...'abcdef'].filter((letter) => packsIn(data).some((path) => readFileSync(path).includes(textOf(letter)))).join('');

/** Copies a new file for each letter, all at once. Gives the hashes, or why there is none. */
async function put(store, letters, canWait = false) {
  const folder = scratchFolder(Object.fromEntries([...letters].map((letter, index) => [index, textOf(letter)])));
  const files = [...letters].map((_, index) => ({ path: `${folder}/${index}`, size: SIZE, canWait }));
  return (await store.copy(files, () => false)).map((outcome) => outcome.hash ?? outcome);
}

test('the store keeps one copy of equal files, stays under its cap, and makes room from what is not in use', async () => {
  const data = scratchFolder();
  const store = await open(data);
  const [a, b, again] = await put(store, 'aba');
  expect(again).toBe(a);
  const [, , , e, moved] = await put(store, 'acdeb');
  expect([e, moved]).toEqual(['no-room', b]);
  await store.prune(() => new Set([b]));
  await put(store, 'e');
  expect(lettersIn(data)).toBe('bcde');
  expect(String(await store.get(b))).toBe(textOf('b'));
});

test('a folder that is larger than the room leaves some for the files that change', async () => {
  const store = await open(scratchFolder(), { ...LIMITS, bytes: 4.1 * SIZE });
  expect((await put(store, 'abcd', true)).lastIndexOf('no-room')).toBe(3);
  expect(String(await store.get((await put(store, 'e'))[0]))).toBe(textOf('e'));
});

test('old copies go, also from among wanted ones, and so do the stores of unused folders; the stat cache lasts', async () => {
  const data = scratchFolder({ 'state/checkpoints/v1-earlier-format/copies/a': '' });
  await open(data, LIMITS, '/other');
  const others = homesIn(data);
  const roomy = { ...LIMITS, bytes: 2 ** 20 };
  const store = await open(data, roomy);
  const [kept, dropped, marked] = await put(store, 'abc');
  const file = { kind: 'file', hash: kept, mode: 0o644, stamp: '1' } as const;
  await store.remember([
    ['/project/a', file],
    ['/project/b', { ...file, hash: dropped }],
  ]);
  await store.touch([marked]);
  age([...others, ...inside(`${homesIn(data).find((home) => !others.includes(home))}/packs`)]);

  await (await open(data, roomy)).prune(() => new Set([kept]));
  expect([lettersIn(data), homesIn(data).length]).toEqual(['ac', 1]);
  age(inside(`${homesIn(data)[0]}/wanted`));
  const reopened = await open(data, roomy);
  await reopened.prune(() => new Set([kept]));
  expect(lettersIn(data)).toBe('a');
  expect([...reopened.remembered]).toEqual([['/project/a', file]]);
});

test('a copy that another window has moved is found, and one that it has removed is made again', async () => {
  const data = scratchFolder();
  const [mine, third] = [await open(data), await open(data)];
  const [a, b] = await put(mine, 'ab');
  await put(third, 'ab');
  age(packsIn(data));
  await (await open(data)).prune(() => new Set([a]));
  expect(lettersIn(data)).toBe('a');
  expect(String(await mine.get(a))).toBe(textOf('a'));
  await put(third, 'b');
  expect(String(await third.get(b))).toBe(textOf('b'));
});

test('a damaged copy is never given out, and can be made again', async () => {
  const data = scratchFolder();
  const store = await open(data);
  const [a, b] = await put(store, 'ab');
  const [pack] = packsIn(data);
  writeFileSync(pack, readFileSync(pack, 'latin1').replace('aaaa', 'axaa'), 'latin1');
  await expect(store.get(a)).rejects.toMatchObject({ code: 'no-copy' });
  expect(String(await store.get(b))).toBe(textOf('b'));
  expect([await store.hasLostCopies(), await store.hasLostCopies()]).toEqual([true, false]);
  await put(store, 'a');
  expect(String(await store.get(a))).toBe(textOf('a'));
});

test.each([
  ['cut short', (path) => truncateSync(path, statSync(path).size - 1)],
  ['empty', (path) => truncateSync(path)],
  ['overwritten', (path) => writeFileSync(path, Buffer.alloc(SIZE, 255))],
])('a pack that a crash left %s counts as no copy, and goes', async (_, damage) => {
  const data = scratchFolder();
  const [a] = await put(await open(data), 'a');
  const damaged = packsIn(data);
  damage(damaged[0]);
  age(damaged);
  const store = await open(data);
  await put(store, 'a');
  await store.prune(() => new Set([a]));
  expect(String(await store.get(a))).toBe(textOf('a'));
  expect(packsIn(data)).not.toContain(damaged[0]);
});

test('a file whose pack could not be written has no copy', async () => {
  const data = scratchFolder();
  const store = await open(data);
  await put(store, 'a');
  rmSync(homesIn(data)[0], { recursive: true });
  expect(await put(store, 'ab')).toMatchObject([{ failure: { code: 'ENOENT' } }, { failure: { code: 'ENOENT' } }]);
});

test('many files are copied in threads, until the room or the time is up, and one that fails stops no other', async () => {
  const folder = scratchFolder(Object.fromEntries([...'abcdef'].map((name) => [name, name.repeat(2 ** 21)])));
  // Their sizes are as of a moment ago.
  const files = ['gone', ...'abcdef'].map((name) => ({ path: `${folder}/${name}`, size: 2 ** 21 - 1 }));
  const store = await open(scratchFolder(), { ...LIMITS, bytes: 2 ** 23 });
  const [gone, ...others] = await store.copy(files, () => false);
  expect(gone).toMatchObject({ failure: { code: 'ENOENT' } });
  expect(others.filter((outcome) => outcome === 'no-room')).toHaveLength(2);
  for (const [index, outcome] of others.entries()) {
    if (outcome !== 'no-room') expect(String(await store.get(outcome.hash))).toBe('abcdef'[index].repeat(2 ** 21));
  }
  expect(await store.copy(files.slice(0, 1), () => true)).toEqual(['no-time']);
});
