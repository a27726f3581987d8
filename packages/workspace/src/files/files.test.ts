import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { openTestWorkspace } from '../workspace.fixture.ts';
import { requireValidName } from './names.ts';

const read = (path) => fs.readFileSync(path, 'utf8');
const start = (files, options) => openTestWorkspace(scratchFolder(files), options);

test('a listing has folders first, numbers in order, and links as what they lead to', async () => {
  const { folder, files } = await start({ 'a10.txt': '', 'a9.txt': '', 'B.txt': '', 'z/': '' });
  fs.symlinkSync('z', `${folder}/linked`);
  fs.symlinkSync('circle', `${folder}/circle`);
  expect(await files.list(folder)).toEqual([
    { name: 'linked', kind: 'folder', link: true },
    { name: 'z', kind: 'folder' },
    { name: 'a9.txt', kind: 'file' },
    { name: 'a10.txt', kind: 'file' },
    { name: 'B.txt', kind: 'file' },
    { name: 'circle', kind: 'file', link: true },
  ]);
  const kinds = await Promise.all(
    ['linked', 'B.txt', 'B.txt/x', 'gone'].map((name) => files.kindOf(`${folder}/${name}`)),
  );
  expect(kinds).toEqual(['folder', 'file', null, null]);
});

test('creating, moving and copying make parents and never overwrite', async () => {
  const { folder, files } = await start({ 'a.txt': 'a', 'b.txt': 'b', 'empty/': '', 'src/c.txt': 'c' });
  const at = (name) => `${folder}/${name}`;
  fs.symlinkSync('nowhere', at('dangling'));
  for (const taken of ['b.txt', 'empty', 'dangling'].map(at)) {
    const attempts = [
      files.create(taken, 'file'),
      files.create(taken, 'folder'),
      files.move(at('a.txt'), taken),
      files.copy(at('src'), taken),
    ];
    expect(await Promise.all(attempts.map((attempt) => attempt.catch((error) => error.code)))).toEqual(
      Array(4).fill('exists'),
    );
  }
  await files.create(at('x/y/new.txt'), 'file');
  await files.copy(at('src'), at('lib/src'));
  await files.move(at('a.txt'), at('docs/a.txt'));
  expect(['x/y/new.txt', 'lib/src/c.txt', 'docs/a.txt', 'b.txt'].map(at).map(read)).toEqual(['', 'c', 'a', 'b']);
});

test('a rename may change only the case, unless that is another name on this disk', async () => {
  const { folder, files } = await start({ 'readme.md': 'text' });
  await files.move(`${folder}/readme.md`, `${folder}/README.md`);
  expect(fs.readdirSync(folder)).toEqual(['README.md']);
  if (fs.existsSync(`${folder}/readme.md`)) return;
  fs.linkSync(`${folder}/README.md`, `${folder}/readme.md`);
  await expect(files.move(`${folder}/README.md`, `${folder}/readme.md`)).rejects.toMatchObject({ code: 'exists' });
});

test('a folder goes neither into itself nor into a file, and links in a copy stay links', async () => {
  const { folder, files } = await start({ 'src/a.txt': 'a' });
  fs.symlinkSync('src', `${folder}/alias`);
  fs.symlinkSync('a.txt', `${folder}/src/link`);
  await expect(files.move(`${folder}/src`, `${folder}/src/new/src`)).rejects.toMatchObject({ code: 'into-itself' });
  await expect(files.copy(`${folder}/src`, `${folder}/alias/src`)).rejects.toMatchObject({ code: 'into-itself' });
  await expect(files.create(`${folder}/src/a.txt/b/c`, 'file')).rejects.toThrow('a.txt is a file');
  await files.copy(`${folder}/src`, `${folder}/copy`);
  expect([fs.readlinkSync(`${folder}/copy/link`), fs.readdirSync(`${folder}/src`)]).toEqual([
    'a.txt',
    ['a.txt', 'link'],
  ]);
});

test.skipIf(process.platform === 'win32')('a copy keeps modes, and one that fails leaves nothing', async () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`src/deep/${index}.txt`, `${index}`]));
  const { folder, files } = await start({ ...many, 'src/empty/': '' });
  fs.chmodSync(`${folder}/src/deep/7.txt`, 0o750);
  fs.chmodSync(`${folder}/src/empty`, 0o710);
  await files.copy(`${folder}/src`, `${folder}/copy`);
  expect(Object.keys(many).map((name) => read(`${folder}/${name.replace('src', 'copy')}`))).toEqual(
    Object.values(many),
  );
  expect(['deep/7.txt', 'empty'].map((name) => fs.statSync(`${folder}/copy/${name}`).mode & 0o777)).toEqual([
    0o750, 0o710,
  ]);
  execFileSync('mkfifo', [`${folder}/src/deep/pipe`]);
  await expect(files.copy(`${folder}/src`, `${folder}/half`)).rejects.toThrow(/FIFO/);
  expect(fs.readdirSync(folder)).toEqual(['copy', 'src']);
});

test('deleting never follows a link, and never takes the open folder', async () => {
  const kept = scratchFolder({ 'a.txt': 'kept' });
  const { folder, files } = await start(
    { 'sub/': '' },
    { moveToTrash: () => Promise.reject(new Error('not for links')) },
  );
  for (const name of ['one', 'two', 'sub/three']) fs.symlinkSync(kept, `${folder}/${name}`);
  await files.delete(`${folder}/one/`, { permanently: true });
  await files.delete(`${folder}/two`);
  await files.delete(`${folder}/sub`, { permanently: true });
  await expect(files.delete(folder, { permanently: true })).rejects.toMatchObject({ code: 'open-folder' });
  expect([fs.readdirSync(folder), read(`${kept}/a.txt`)]).toEqual([[], 'kept']);
});

test('deleting uses the trash, and without a working one deletes nothing', async () => {
  const [folder, trash] = [scratchFolder({ 'a.txt': 'a' }), scratchFolder()];
  const deleteWith = async (moveToTrash) =>
    (await openTestWorkspace(folder, { moveToTrash })).files.delete(`${folder}/a.txt`);
  await expect(deleteWith(undefined)).rejects.toMatchObject({ code: 'no-trash' });
  await expect(deleteWith(() => Promise.reject(new Error('full')))).rejects.toMatchObject({ code: 'no-trash' });
  await deleteWith((path) => fs.promises.rename(path, `${trash}/a.txt`));
  expect(read(`${trash}/a.txt`)).toBe('a');
});

test('a bad name is explained, and leaves no new folder behind', async () => {
  const { folder, files } = await start({});
  await expect(files.create(`${folder}/new/ /a.txt`, 'file')).rejects.toThrow('it is blank');
  await expect(files.create(`${folder}/new/a\nb`, 'folder')).rejects.toThrow('line break');
  await expect(files.create(`${folder}/new/${'x'.repeat(300)}`, 'file')).rejects.toThrow('too long');
  expect(fs.readdirSync(folder)).toEqual([]);
});

test.each(['a:b', 'a?', 'end.', 'end ', 'NUL', 'com1.txt'])('%j is a name on Linux but not on Windows', (name) => {
  expect(() => requireValidName(name, 'linux')).not.toThrow();
  expect(() => requireValidName(name, 'win32')).toThrow('Windows');
});
