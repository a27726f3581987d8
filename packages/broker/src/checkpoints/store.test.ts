import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { openStore } from './store.ts';

const LIMITS = { bytes: 4 * 4096, milliseconds: 3600_000, folders: 8 };
const age = (path) => utimesSync(path, new Date(0), new Date(0));

/** The hash of a new file's copy, if there was room. */
async function putInto(store, text) {
  const [outcome] = await store.copy(
    [{ path: `${scratchFolder({ file: text })}/file`, size: text.length }],
    () => false,
  );
  return outcome.hash;
}

test('the store keeps one copy of equal files, stays under its cap, and makes room from what is not in use', async () => {
  const store = await openStore(scratchFolder(), '/project', LIMITS);
  const put = (text) => putInto(store, text);
  const first = await put('a');
  expect(await put('a')).toBe(first);
  for (const text of ['b', 'c', 'd']) await put(text);
  expect(await put('e')).toBeUndefined();
  await store.prune(() => new Set([first]));
  expect(await put('e')).toBeDefined();
  expect(String(await store.get(first))).toBe('a');
  expect(readdirSync(dirname(store.pathOf(first)))).toHaveLength(4);
});

test('old copies and the stores of unused folders go, and the stat cache lasts', async () => {
  const data = scratchFolder();
  const [store, other] = [await openStore(data, '/project', LIMITS), await openStore(data, '/other', LIMITS)];
  const [kept, dropped] = [await putInto(store, 'a'), await putInto(store, 'b')];
  const file = { kind: 'file', hash: kept, mode: 0o644, stamp: '1' } as const;
  await store.remember([['/project/a', file]]);
  const otherHome = dirname(dirname(other.pathOf('x')));
  for (const path of [store.pathOf(kept), store.pathOf(dropped), otherHome]) age(path);

  const reopened = await openStore(data, '/project', LIMITS);
  await reopened.prune(() => new Set([kept]));
  expect([store.pathOf(kept), store.pathOf(dropped), otherHome].map(existsSync)).toEqual([true, false, false]);
  expect([...reopened.remembered]).toEqual([['/project/a', file]]);
});

test('a damaged copy is never given out', async () => {
  const store = await openStore(scratchFolder(), '/project');
  const hash = await putInto(store, 'a');
  writeFileSync(store.pathOf(hash), 'b');
  await expect(store.get(hash)).rejects.toMatchObject({ code: 'no-copy' });
});

test('many files are copied in a thread, until the room or the time is up, and one that fails stops no other', async () => {
  const folder = scratchFolder(Object.fromEntries([...'abcdef'].map((name) => [name, name.repeat(2 ** 21)])));
  const files = ['a', 'gone', ...'bcdef'].map((name) => ({ path: `${folder}/${name}`, size: 2 ** 21 }));
  const store = await openStore(scratchFolder(), folder, { ...LIMITS, bytes: 2 ** 23 });
  const outcomes = await store.copy(files, () => false);
  const copied = { hash: expect.any(String) };
  expect(outcomes).toMatchObject([
    copied,
    { failure: { code: 'ENOENT' } },
    copied,
    copied,
    copied,
    'no-room',
    'no-room',
  ]);
  expect(String(await store.get(outcomes[4].hash))).toBe('d'.repeat(2 ** 21));
  expect(await store.copy(files.slice(0, 1), () => true)).toEqual(['no-time']);
});
