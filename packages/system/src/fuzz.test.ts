import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded, textOf, unlessRefused } from '../../testkit/src/fuzz.ts';
import { scratchRepository } from '../../testkit/src/git.ts';
import { cleanEnvironment, scratchFolder, writeFiles } from '../../testkit/src/scratch.ts';
import { readLines } from './processes/lines.ts';
import { readLoginEnvironment } from './processes/login-shell.ts';
import { acceptedRulesFile } from './sandbox/accepted-rules.ts';
import { repositoryAt } from './sandbox/git-folders.ts';
import { createGitViews } from './sandbox/git-view.ts';

test('lines come out whole wherever the bytes are cut, and nothing of one that is too long', async () => {
  const lines = fc.array(runOf('a', 'bbb', '😀', '\r', '\u2028'), { minLength: 1 });
  const holds = fc.asyncProperty(lines, chunkSizes, async (written, sizes) => {
    const [stream, heard] = [new PassThrough(), []];
    const takeRest = readLines(stream, {
      longest: 12,
      onLine: (line) => heard.push(line),
      onTooLong: () => heard.push(null),
    });
    for (const chunk of cut(Buffer.from(written.join('\n')), sizes)) stream.write(chunk);
    await finished(stream.end());
    takeRest();
    expect(heard).toEqual(written.map((line) => (line.length > 12 ? null : line)));
  });
  await fc.assert(holds, seeded(100));
});

test("any variable comes back from a login shell's listing, whatever the shell prints around it", async () => {
  const noise = textOf('MINE=wrong\0');
  const holds = fc.asyncProperty(noise, textOf('MINE='), noise, async (before, text, after) => {
    const value = text.replaceAll('\0', '');
    const found = await readLoginEnvironment({ SHELL: '/bin/sh' }, async ({ args }) => {
      const marker = args.at(-1).split(' ').at(-1);
      return { stdout: `${before}${marker}\nMINE=${value}\0OTHER=\0${marker}\n${after}` };
    });
    expect(found).toEqual({ MINE: value, OTHER: '', PATH: '' });
  });
  await fc.assert(holds, seeded(100));
});

test("a damaged record of a folder's rules is read in its proper form or refused, and never taken for empty", async () => {
  const file = acceptedRulesFile(scratchFolder());
  const stored = await file.update(() => ({ '/a': { texts: { '/a/.gitignore': 'b' }, runs: ['1-c'] } }));
  const holds = fc.asyncProperty(mutated({ version: 1, data: stored }), async (damaged) => {
    writeFileSync(file.path, JSON.stringify(damaged));
    const read = await unlessRefused(file.read, 'damaged', 'newer-version');
    if (read === undefined) return;
    expect(read).toEqual(damaged.data);
    const kindOf = (value) => Object.prototype.toString.call(value);
    expect(kindOf(read)).toBe(kindOf({}));
    for (const { texts, runs } of Object.values(read)) expect([texts, runs].map(kindOf)).toEqual([{}, []].map(kindOf));
  });
  await fc.assert(holds, seeded(100));
});

const onLinux = test.runIf(process.platform === 'linux');

onLinux(
  "a .git file counts only while its folder's configuration points back, however git has quoted that",
  async () => {
    const { folder, git } = scratchRepository();
    const name = runOf(...'a #;"\\=é', '[core]').map((text) => `a${text}b`);
    const noise = runOf('\n[other]\nworktree = /', '\n[core]\n', '\n# worktree = /', '\r\n');
    const holds = fc.asyncProperty(name, noise, textOf('gitdir: ', '../', 'store'), async (part, before, pointer) => {
      const [top, own] = [`${folder}/${part}`, `${folder}/store`];
      writeFiles(folder, { [`${part}/.git`]: 'gitdir: ../store\r\n', 'store/config': `[core]\n${before}\n` });
      git('config', '--file', 'store/config', 'core.worktree', `../${part}`);
      expect(await repositoryAt(top)).toEqual({ top, own, common: own });
      for (const text of ['gitdir: ../store\n', pointer]) {
        writeFiles(folder, { 'stranger/.git': text });
        expect(await repositoryAt(`${folder}/stranger`)).toBeUndefined();
      }
    });
    await fc.assert(holds, seeded(20));
  },
);

onLinux("the rules are asked about every name in git's index, tree and history, as it is", async () => {
  const odd = runOf(...' \t\n"\\*:é😀', '100644 blob a', '100644 a 0\t');
  const names = fc.sample(odd, seeded(45)).map((text, index) => `${text}${index}${text}`);
  const filesFrom = (start) => Object.fromEntries(names.filter((_, at) => at % 3 === start).map((name) => [name, '']));
  const { folder, git, commit } = scratchRepository(filesFrom(0));
  git('rm', '-r', '.');
  commit('Second', filesFrom(1));
  writeFiles(folder, filesFrom(2));
  git('add', '--all');
  const run = async (script, { variables, input }) =>
    execFileSync('sh', ['-c', script], { env: cleanEnvironment(variables), input, encoding: 'utf8' });
  const view = createGitViews({ root: folder, stores: scratchFolder(), redact: async (text) => text, run });
  const asked = [];
  async function hiddenAmong(paths) {
    asked.push(...paths);
    return [];
  }
  expect(await view(await repositoryAt(folder), { hiddenAmong }, `${folder}/view`)).toMatchObject({
    hidden: 'nothing',
  });
  expect(asked.sort()).toEqual(names.map((name) => `${folder}/${name}`).sort());
});
