import { once } from 'node:events';
import { connect } from 'node:net';
import { text as textFrom } from 'node:stream/consumers';
import { createProcesses } from '@codalus/system';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { mutated, runOf, seeded, textOf } from '../../../testkit/src/fuzz.ts';
import { scratchRepository } from '../../../testkit/src/git.ts';
import { cleanEnvironment, scratchFolder, writeFiles } from '../../../testkit/src/scratch.ts';
import { openTestWorkspace } from '../workspace.fixture.ts';
import { withAskpass } from './askpass.ts';
import { failure } from './failures.ts';
import { createGit } from './git.ts';
import { stageHunks, unstageHunks } from './hunks.ts';
import { createVersionReader } from './versions.ts';

async function open(files) {
  const made = scratchRepository(files);
  const processes = createProcesses({ inherited: cleanEnvironment() });
  const git = createGit({
    workspace: await openTestWorkspace(made.folder, { trustForRun: true }),
    processes,
    log() {},
  });
  onTestFinished(processes.dispose);
  onTestFinished(git.dispose);
  return { ...made, repository: await git.repository() };
}

test.runIf(process.platform === 'linux')('any text under any name comes back from a commit', async () => {
  const name = runOf(...' \t\n"\\*?[:!-é😀', '100644 blob a 1\t', 'unspecified');
  const samples = fc.sample(fc.tuple(name, runOf('a', 'é', '😀', '\n', '\r\n', 'commit ')), seeded(60));
  const files = samples.map(([odd, text], index) => [`${odd}${index}${odd}`, `${text}.`]);
  const { folder, repository } = await open(Object.fromEntries(files));
  const paths = files.map(([each]) => `${folder}/${each}`);
  const versions = await Promise.all(paths.map(createVersionReader(repository, paths, 'HEAD')));
  expect(versions.map(({ text }) => text)).toEqual(files.map(([, text]) => text.replaceAll('\r\n', '\n')));
});

test('staging any of the hunks changes just their bytes in the index, and unstaging them gives it back', async () => {
  const line = fc
    .tuple(runOf('a', 'é', '😀', '\u2028', '\f'), fc.constantFrom('\n', '\r\n'))
    .map((parts) => parts.join(''));
  const lines = fc.array(line, { maxLength: 2 });
  const change = fc.record({ old: lines, now: lines, isStaged: fc.boolean() });
  const samples = fc.sample(
    fc.tuple(fc.constantFrom('', '\uFEFF'), fc.array(change, { minLength: 3, maxLength: 4 })),
    seeded(4),
  );
  const fileOf = ([mark, changes], side) => `${mark}${changes.map((each) => `=\n${side(each).join('')}`).join('')}end`;
  const filesWith = (side) => Object.fromEntries(samples.map((sample, index) => [index, fileOf(sample, side)]));
  const { folder, git, repository } = await open(filesWith(({ old }) => old));
  writeFiles(
    folder,
    filesWith(({ now }) => now),
  );
  for (const [index, sample] of samples.entries()) {
    const hunksAgainst = (side) => {
      let [oldEnd, newEnd] = [0, 0];
      return sample[1].flatMap((each) => {
        const [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
        [oldEnd, newEnd] = [oldStart + each.old.length, newStart + side(each).length];
        return each.isStaged
          ? { oldStart, oldEnd, newStart, newEnd, text: each.now.join('').replaceAll('\r', '') }
          : [];
      });
    };
    const staged = ({ old, now, isStaged }) => (isStaged ? now : old);
    const [path, indexed] = [`${folder}/${index}`, () => git('rev-parse', `:${index}`)];
    const headId = indexed();
    await stageHunks(repository, { path, indexId: headId, hunks: hunksAgainst(({ now }) => now) });
    expect(git('show', `:${index}`)).toBe(fileOf(sample, staged));
    await unstageHunks(repository, { path, headId, indexId: indexed(), hunks: hunksAgainst(staged) });
    expect(indexed()).toBe(headId);
  }
});

test('any damaged question is asked as text or hung up on, and only one with the token gets the answer', async () => {
  const ask = async ({ text, kind }) => `${typeof text} ${/^(notice|confirm|plain|secret)$/.test(kind)}`;
  await withAskpass(
    scratchFolder(),
    ask,
    async ({ CODALUS_ASKPASS_ADDRESS: address, CODALUS_ASKPASS_TOKEN: token }) => {
      const question = mutated({ token: 'TOKEN', hint: 'confirm', text: 'Password for é: ' });
      const holds = fc.asyncProperty(question, async (given) => {
        const socket = connect(address);
        await once(socket, 'connect');
        socket.write(`${JSON.stringify(given).replace('TOKEN', token)}\n`);
        const isSound = given.token === 'TOKEN' && typeof given.text === 'string';
        expect(await textFrom(socket)).toBe(isSound ? 'string true\n' : '');
      });
      await fc.assert(holds, seeded(40));
    },
  );
});

test("any output of git's gives a short error without a password, and a known cause is found among it", () => {
  const noise = textOf('fatal: ', 'hint:', 'https://', 'x'.repeat(300));
  const holds = fc.property(noise, fc.constantFrom('http', 'https', 'HTTPS'), noise, (before, scheme, after) => {
    const output = `${before} '${scheme}://me:SE@CRET@example.com/a.git' ${after}`;
    const { code, message } = failure('push', output);
    expect([code, message.length < 700, /SE|CRET/.test(message)]).toEqual(['git-failed', true, false]);
    expect(failure('push', `${output}\nCONFLICT (content)\r\n${after}`).code).toBe('conflicts');
  });
  fc.assert(holds, seeded(100));
});
