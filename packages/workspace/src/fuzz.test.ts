import { planReplacements } from '@codalus/protocol';
import { createProcesses } from '@codalus/system';
import { cleanEnvironment, scratchFolder, writeFiles } from '@codalus/testkit';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { scratchRepository } from '../../testkit/src/git.ts';
import { createGit } from './git/git.ts';
import { log } from './git/history.ts';
import { hostedAt } from './git/hosting.ts';
import { readStatus } from './git/status.ts';
import { createTranscript } from './git/transcript.ts';
import { createFileListing } from './search/file-listing.ts';
import { searchText } from './search/search-text.ts';
import { openTestWorkspace } from './workspace.fixture.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const textOf = (...words) => fc.array(fc.constantFrom(...words), { maxLength: 12 }).map((parts) => parts.join(''));

async function open(folder) {
  const processes = createProcesses({ inherited: cleanEnvironment() });
  onTestFinished(processes.dispose);
  return { workspace: await openTestWorkspace(folder, { trustForRun: true }), processes };
}

test("a remote's password is in neither its web address nor git's output, wherever that is cut", () => {
  const noise = textOf(...'@:%.-_ab', 'é', '%2F');
  const holds = fc.property(noise, noise, fc.integer({ min: 1, max: 40 }), (before, after, size) => {
    const address = `https://me:${before}SECRET${after}@example.com/owner/name.git`;
    expect(hostedAt(address)).toMatchObject({ origin: 'https://example.com', project: 'owner/name' });
    const lines = [];
    const transcript = createTranscript({ onLine: (line) => lines.push(line), onCounter() {} });
    const printed = `Counting objects: 5%\r\x1b[31mTo ${address}\x1b[m\n`;
    for (let at = 0; at < printed.length; at += size) transcript.write(printed.slice(at, at + size));
    expect(lines).toEqual(['To https://example.com/owner/name.git']);
  });
  fc.assert(holds, SEEDED);
});

test.skipIf(process.platform !== 'linux')("any name comes back from git's status and log as it is", async () => {
  const names = fc.sample(textOf(...' \t\n"\\*?[:#!-é😀', 'R100', '1 ', 'u '), { seed: 1, numRuns: 80 });
  const unique = [...new Set(names.filter(Boolean))];
  const repository = scratchRepository(Object.fromEntries(unique.map((name) => [name, name])));
  const git = createGit({ ...(await open(repository.folder)), log() {} });
  onTestFinished(git.dispose);
  const found = await git.repository();
  const paths = unique.map((name) => `${repository.folder}/${name}`);
  for (const path of paths.slice(0, 5))
    expect(await log(found, { limit: 2, path })).toMatchObject([{ change: { path } }]);
  writeFiles(
    repository.folder,
    Object.fromEntries(
      unique.flatMap((name) => [
        [name, ''],
        [`new/${name}`, ''],
      ]),
    ),
  );
  const { changes, untracked } = (await readStatus(found)).groups;
  expect(changes.map(({ path }) => path).sort()).toEqual(paths.sort());
  expect(untracked.map(({ path }) => path.replace('/new/', '/')).sort()).toEqual(paths);
});

test.each(['a+b?', 'a\\n.'])(
  'replacing the matches of /%s/ in any text gives what JavaScript does',
  async (pattern) => {
    const texts = fc.sample(textOf('a', 'a', 'b', ' ', 'é', '😀', '\n', '\r\n'), { seed: 1, numRuns: 120 });
    const saved = (text, index) => [text, `\uFEFF${text}`, Buffer.from(`\uFEFF${text}`, 'utf16le')][index % 3];
    const folder = scratchFolder(Object.fromEntries(texts.map((text, index) => [index, saved(text, index)])));
    const { workspace, processes } = await open(folder);
    const [listing, found] = [createFileListing(workspace, folder, processes), []];
    const { signal } = new AbortController();
    const search = { workspace, folder, processes, listing, signal, onMatches: (files) => found.push(...files) };
    await searchText(search, { pattern, regex: true, replace: '<$&>' });
    expect(found.length).toBeGreaterThan(3);
    for (const [index, raw] of texts.entries()) {
      const text = raw.replaceAll('\r\n', '\n');
      const matches = found.find(({ path }) => path === `${folder}/${index}`)?.matches ?? [];
      expect(planReplacements(text, matches)?.result).toBe(text.replace(new RegExp(pattern, 'gu'), '<$&>'));
    }
  },
);
