import { symlinkSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { resolveTargets } from './targets.ts';

test('a folder and files are told apart, in any order, with their lines and columns', () => {
  const cwd = scratchFolder({ 'app/a b.ts': '', 'é.txt': '' });
  expect(resolveTargets(['app/a b.ts:12', 'app/', 'é.txt:3:7:', './é.txt', 'é.txt:0'], cwd)).toEqual({
    folder: `${cwd}/app`,
    files: [
      { path: `${cwd}/app/a b.ts`, line: 12 },
      { path: `${cwd}/é.txt`, line: 3, column: 7 },
      { path: `${cwd}/é.txt` },
      { path: `${cwd}/é.txt`, line: 1 },
    ],
  });
});

test.skipIf(process.platform === 'win32')('a name that ends like a position is taken whole if it exists', () => {
  const cwd = scratchFolder({ 'log 12:30': '', 'log 12': '' });
  expect(resolveTargets(['log 12:30'], cwd).files).toEqual([{ path: `${cwd}/log 12:30` }]);
});

test('a file named through a link to the folder is a file of that folder', () => {
  const cwd = scratchFolder({ 'real/a.ts': '' });
  symlinkSync(`${cwd}/real`, `${cwd}/link`, 'junction');
  expect(resolveTargets(['link', 'link/a.ts'], cwd)).toEqual({
    folder: `${cwd}/real`,
    files: [{ path: `${cwd}/real/a.ts` }],
  });
});

test.runIf(process.platform === 'linux')('a name in another case is spelled as the disk has it', () => {
  const cwd = scratchFolder({ 'README.md': '' });
  // The links stand for a disk that ignores case, and for a file that really has two names.
  for (const name of ['readme.md', 'index.md']) symlinkSync('README.md', `${cwd}/${name}`);
  const { files } = resolveTargets(['readme.md', 'index.md'], cwd);
  expect(files).toEqual([{ path: `${cwd}/README.md` }, { path: `${cwd}/index.md` }]);
});

test('without a folder, the fallback applies', () => {
  const cwd = scratchFolder();
  expect([resolveTargets([], cwd).folder, resolveTargets([], cwd, cwd).folder]).toEqual([undefined, cwd]);
});

test('a missing path and a second folder are refused', () => {
  const cwd = scratchFolder({ 'a/': '', 'b/': '' });
  expect(() => resolveTargets(['gone.ts:4'], cwd)).toThrow('gone.ts does not exist.');
  expect(() => resolveTargets(['a', 'b'], cwd)).toThrow('one folder at most');
});
