import { readdirSync, symlinkSync } from 'node:fs';
import { scratchFolder, writeFiles } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { openTestGate } from '../test-gate.ts';

test('many paths at once get the verdicts that each gets alone', async () => {
  const real = scratchFolder({
    '.gitignore': '*.log\nbuilt/\n',
    '.MyIgnore': 'mine.txt\n',
    '.git/HEAD': '',
    '.git/config': '[core]\nexcludesFile = .MyIgnore\n',
    'off/.codalus/settings.json': '{ "ai.enabled": false }',
    'own/.codalusignore': 'a.txt\n',
    'own/inner/.gitignore': '!a.log\n',
  });
  for (const folder of ['.', 'off', 'own', 'own/inner', 'built', '.ssh', 'plain'])
    for (const name of ['a.txt', 'a.log', 'mine.txt', '.env']) writeFiles(real, { [`${folder}/${name}`]: '' });
  const outside = scratchFolder({ 'a.txt': '' });
  const links = { 'to-env': '.env', 'to-own': 'own', 'to-plain': 'plain', 'to-outside': outside, broken: 'none' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, `${real}/${name}`);
  symlinkSync(real, `${outside}/root`);
  const through = ['to-own/a.txt', 'to-own/inner/a.txt', 'to-plain/a.txt', 'to-outside/a.txt', 'to-own/../a.log'];
  const names = [...readdirSync(real, { recursive: true, withFileTypes: true })]
    .map(({ parentPath, name }) => `${parentPath}/${name}`.slice(real.length + 1))
    .concat(through, 'missing/a.log', 'missing/a.txt', 'built/');
  expect(names.length).toBeGreaterThan(50);

  for (const folder of [real, `${outside}/root`]) {
    const { gate, path, sent } = await openTestGate({ folder });
    const alone = [];
    for (const name of names) alone.push(await gate.judge(path(name)));
    expect(await gate.judgeAll(names.map(path))).toEqual(alone);
    expect((await sent(names)).filter((name) => /^to-.*txt$|mine/.test(name))).toEqual(['to-plain/a.txt']);
  }
});

test('the sandbox hides what an ignore file with capitals in its name covers', async () => {
  const files = { '.MyIgnore': 'mine.txt\n', '.git/config': '[core]\nexcludesFile = .MyIgnore\n', 'mine.txt': '' };
  const { gate, path } = await openTestGate({ files });
  expect((await gate.guard.list([])).hidden.map((each) => each.path)).toEqual([path('mine.txt')]);
});
