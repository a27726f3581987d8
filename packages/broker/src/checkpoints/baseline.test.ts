import { execFileSync } from 'node:child_process';
import { cleanEnvironment, scratchFolder } from '@codalus/testkit';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createBaseline } from './baseline.ts';
import { openStore } from './store.ts';
import { createThreads } from './threads.ts';

/** A scanned folder whose files count as old, so that a folder which lists the same is not gone through again. */
async function start(files, setUp = 'true') {
  const [folder, env, withheld] = [scratchFolder(files), cleanEnvironment(), new Set()];
  const shell = (script) => execFileSync('sh', ['-ec', script], { cwd: folder, env });
  // Until the file system's clock has moved on, a write wouldn't show in a file's times.
  const tick = `cd ${scratchFolder()}; touch a b; until [ b -nt a ]; do touch b; done`;
  shell(`${setUp}; ${tick}`);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  const threads = createThreads();
  onTestFinished(() => void [threads.dispose(), vi.useRealTimers()]);
  const data = scratchFolder();
  const store = await openStore(data, folder, threads);
  const nameOf = (path) => path.slice(folder.length + 1);
  const rules = async (paths) =>
    paths.map((path) => (withheld.has(nameOf(path)) ? { sent: false, rule: 'gitignore', reason: '' } : { sent: true }));
  const baseline = createBaseline(folder, store, threads, rules);
  await baseline.scan();
  const shown = async (entry) => (entry?.kind === 'file' ? String(await store.get(entry.hash)) : entry?.kind);

  async function changesBy(script) {
    shell(`${script}; ${tick}`);
    const changes = (await baseline.scan()).map(async ({ path, before, after }) => [
      nameOf(path),
      [await shown(before), await shown(after)],
    ]);
    return Object.fromEntries(await Promise.all(changes));
  }
  /** Gives the files that it had to read. */
  async function scanInAnotherWindow() {
    await baseline.remember();
    const reopened = await openStore(data, folder, threads);
    const copy = vi.spyOn(reopened, 'copy');
    const other = createBaseline(folder, reopened, threads, rules);
    await other.scan();
    await reopened.prune(() => new Set(other.hashes()));
    return copy.mock.calls.flatMap(([read]) => read.map(({ path }) => nameOf(path)));
  }
  const stores = `${data}/state/checkpoints`;
  return { folder, stores, scanInAnotherWindow, baseline, shown, withheld, shell, changesBy };
}

describe.skipIf(process.platform === 'win32')('a later scan', () => {
  test('sees a write that keeps size and time, a new mode, and a link or another folder in the place of one', async () => {
    const names = ['a/b/same', 'c/mode', 'd/e/linked', 'f/swapped', 'g/swapped'];
    const { changesBy } = await start(Object.fromEntries(names.map((name) => [name, name[0]])));
    expect(await changesBy('true')).toEqual({});
    expect(await changesBy('printf A > a/b/same; touch -r a/b a/b/same; chmod +x c/mode')).toEqual({
      'a/b/same': ['a', 'A'],
      'c/mode': ['c', 'c'],
    });
    expect(await changesBy(`mv d ${scratchFolder()}/d; ln -s a d; mv f x; mv g f; mv x g`)).toEqual({
      d: ['folder', 'link'],
      'd/e': ['folder', undefined],
      'd/e/linked': ['d', undefined],
      'f/swapped': ['f', 'g'],
      'g/swapped': ['g', 'f'],
    });
  });

  test('by another host reads only the files that have changed', async () => {
    const { scanInAnotherWindow, shell } = await start({ 'a/same': 'a', 'a/other': 'b' });
    shell('printf c > a/other');
    expect(await scanInAnotherWindow()).toEqual(['a/other']);
  });

  test('by another host keeps an old copy of a file that a running command has just changed', async () => {
    const { scanInAnotherWindow, stores, shell, changesBy } = await start({ a: 'old', b: 'gone' });
    shell(`touch -t 200001010000 ${stores}/*/packs/*; printf new > a; rm b`);
    await scanInAnotherWindow();
    expect(await changesBy('true')).toEqual({ a: ['old', 'new'], b: ['gone', undefined] });
  });

  test('makes the copies again once the store has been removed, and so does a look', async () => {
    const { stores, changesBy, shell, baseline, folder, shown } = await start({ 'a/b': 'b', 'c/d': 'd' });
    expect(await changesBy(`rm -r ${stores}`)).toEqual({});
    expect(await changesBy('printf B > a/b')).toEqual({ 'a/b': ['b', 'B'] });
    shell(`rm -r ${stores}`);
    expect(await shown((await baseline.look([`${folder}/a/b`]))[0])).toBe('B');
    await changesBy('true');
    expect(await changesBy('rm c/d')).toEqual({ 'c/d': ['d', undefined] });
  });

  test('that is stopped leaves its changes to the next', async () => {
    const { changesBy, baseline, shell } = await start({ a: 'a' });
    shell('printf b > a');
    await expect(baseline.scan(AbortSignal.abort())).rejects.toMatchObject({ name: 'AbortError' });
    expect(await changesBy('true')).toEqual({ a: ['a', 'b'] });
  });

  test('goes by the latest look at a path, and by rules that have changed', async () => {
    const { changesBy, baseline, withheld, folder, shell } = await start({ 'a/mine': 'old', 'b/c': 'c', 'd/e': 'e' });
    shell('printf new > a/mine');
    await baseline.look([`${folder}/a/mine`]);
    expect(await changesBy('true')).toEqual({});

    withheld.add('b/c').add('d/e');
    await baseline.look([`${folder}/d/e`]);
    withheld.delete('d/e');
    baseline.distrustVerdicts();
    await changesBy('true');
    expect(await changesBy('printf C > b/c; printf E > d/e')).toEqual({
      'b/c': ['uncopied', 'uncopied'],
      'd/e': ['e', 'E'],
    });
    withheld.clear();
    await changesBy('true');
    expect(await changesBy('rm b/c')).toEqual({ 'b/c': ['C', undefined] });
  });

  test.skipIf(process.getuid?.() === 0)("says that a folder can't be listed, and not that its files went", async () => {
    const { changesBy } = await start({ 'a/b/c': 'c' });
    expect(await changesBy('chmod 0 a/b; printf d > a/d')).toEqual({ 'a/d': [undefined, 'd'] });
    expect(await changesBy('chmod 755 a/b')).toEqual({});
  });

  test('of a large repository, in threads, keeps the bytes that git would not give back', async () => {
    const many = Array.from({ length: 5100 }, (_, index) => [`many/${index % 100}/${index}`, '']);
    const { changesBy } = await start(
      { ...Object.fromEntries(many), 'x/y/z/crlf': 'a\r\n', 'x/y/z/assumed': 'old', 'x/y/z/clean': 'clean' },
      `git init -q; git -c core.autocrlf=input -c core.safecrlf=false add x
       git -c user.name=n -c user.email=n@example.com commit -qm m
       git update-index --assume-unchanged x/y/z/assumed; printf mine > x/y/z/assumed`,
    );
    expect(await changesBy('true')).toEqual({});
    expect(await changesBy('rm -rf .git x/y/z/*; printf new > many/99/99')).toEqual({
      'many/99/99': ['', 'new'],
      'x/y/z/crlf': ['a\r\n', undefined],
      'x/y/z/assumed': ['mine', undefined],
      'x/y/z/clean': ['clean', undefined],
    });
  });
});
