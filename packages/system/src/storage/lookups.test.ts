import { symlinkSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import { expect, test, vi } from 'vitest';

test.each([false, true])('gives the same answers whether or not it looks in place: %s', async (inPlace) => {
  vi.resetModules();
  const { entryAt, lookUpInPlace, namesIn, ownTextAt, realPathOf, targetAt } = await import('./lookups.ts');
  if (inPlace) lookUpInPlace();
  const folder = scratchFolder({ 'a/file': 'text' });
  for (const [name, target] of Object.entries({ link: 'a/file', dangling: 'gone', loop: 'loop' }))
    symlinkSync(target, `${folder}/${name}`);

  expect((await entryAt(`${folder}/dangling`)).isSymbolicLink()).toBe(true);
  expect((await targetAt(`${folder}/link`)).isFile()).toBe(true);
  expect(await realPathOf(`${folder}/link`)).toBe(`${folder}/a/file`);
  expect(await ownTextAt(`${folder}/link`)).toBe('text');
  expect(await Promise.all(['a', 'gone', 'link'].map((name) => namesIn(`${folder}/${name}`)))).toEqual([
    ['file'],
    [],
    [],
  ]);
  for (const look of [entryAt, targetAt, realPathOf, ownTextAt]) {
    for (const name of ['gone', 'a/file/below', 'dangling/below'])
      expect(await look(`${folder}/${name}`)).toBeUndefined();
    // What can't be looked at is not taken for absent.
    await expect(look(`${folder}/loop/below`)).rejects.toMatchObject({ code: 'ELOOP' });
  }
});
