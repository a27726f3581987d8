import { execFileSync } from 'node:child_process';
import { cleanEnvironment, scratchFolder } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openTestGate } from '../test-gate.ts';

const NAMES = ['AGENTS.md', 'a/b/c.txt', 'a/b/d.txt', 'e/f.txt', 'e/out/g.txt', 'e/node_modules/p/h.txt', 'i/j.txt'];
const RULES = { '.codalusignore': '#\n', 'a/.gitignore': '#\n', 'e/.gitignore': '#\n', 'i/.codalusignore': '#\n' };

test.skipIf(process.platform === 'win32')('a listing that builds on the last one equals a first one', async () => {
  const files = { ...Object.fromEntries(NAMES.map((name) => [name, ''])), ...RULES };
  const { gate, folder, path } = await openTestGate({ files });
  const env = cleanEnvironment();
  // Until the file system's clock has moved on, a change wouldn't show in a folder's times.
  const tick = `cd ${scratchFolder()}; touch a b; until [ b -nt a ]; do touch b; done`;
  const shell = (script) => execFileSync('sh', ['-ec', `${script}; ${tick}`], { cwd: folder, env });
  shell('git init -q');
  // Everything counts as old enough to go by its times.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const tracked = [...NAMES, 'a/b/gone.log'].map(path);

  async function listingBy({ guard }, buildOutput = []) {
    const { hiddenAmong, ...listing } = await guard.list(buildOutput);
    return { ...listing, among: (await hiddenAmong(tracked)).sort() };
  }

  async function hiddenAfter(script, buildOutput?) {
    shell(script);
    const first = await listingBy((await openTestGate({ folder })).gate, buildOutput);
    expect([await listingBy(gate, buildOutput), await listingBy(gate, buildOutput)]).toEqual([first, first]);
    expect(first.guarded).toContain(path('AGENTS.md'));
    const short = (paths) => paths.map((each) => each.slice(folder.length + 1)).join(' ');
    return `${short(first.hidden.map((each) => each.path).sort())} | ${short(first.among)}`;
  }

  expect(await hiddenAfter('true')).toBe(' | ');
  expect(await hiddenAfter('touch a/b/id_rsa; touch -r a a/b; rm i/j.txt; mkfifo i/j.txt')).toBe(
    'a/b/id_rsa i/j.txt | i/j.txt',
  );
  await hiddenAfter('rm a/b/id_rsa i/j.txt; touch i/j.txt');
  // Writing into a rule file leaves every folder's times as they are.
  expect(await hiddenAfter("printf 'c.txt\\n*.log' > a/.gitignore")).toBe('a/b/c.txt | a/b/c.txt a/b/gone.log');
  expect(await hiddenAfter(': > a/.gitignore; echo b/ >> .git/info/exclude')).toBe(
    'a/b | a/b/c.txt a/b/d.txt a/b/gone.log',
  );
  expect(await hiddenAfter('true', ['b/'])).toBe(' | ');
  expect(await hiddenAfter(': > .git/info/exclude; echo out/ > e/.gitignore')).toBe(' | ');
  expect(await hiddenAfter('echo g.txt > .codalusignore; touch e/node_modules/p/id_rsa')).toBe(
    'e/out/g.txt | e/out/g.txt',
  );
  expect(await hiddenAfter(': > .codalusignore; echo node_modules/x > i/.codalusignore')).toBe(' | ');
  expect(await hiddenAfter('echo node_modules/x > .codalusignore')).toBe('e/node_modules/p/id_rsa | ');
  expect(await hiddenAfter(': > .codalusignore; ln -s ../a/b/d.txt i/.env')).toBe('a/b/d.txt | a/b/d.txt');
  expect(await hiddenAfter('rm i/.env; ln -s ../a i/.env')).toBe('a | a/b/c.txt a/b/d.txt a/b/gone.log');
});
