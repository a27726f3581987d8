import { statSync, truncateSync } from 'node:fs';
import { planReplacements, settingDefinitions } from '@codalus/protocol';
import { createProcesses } from '@codalus/system';
import { cleanEnvironment, scratchFolder, writeFiles } from '@codalus/testkit';
import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, onTestFinished, test } from 'vitest';
import { mutated, runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { scratchRepository } from '../../testkit/src/git.ts';
import { readBackup, writeBackup } from './documents/backup-file.ts';
import { parseContent, rawPiecesOf } from './documents/content.ts';
import { blame } from './git/blame.ts';
import { createGit } from './git/git.ts';
import { log } from './git/history.ts';
import { hostedAt } from './git/hosting.ts';
import { references } from './git/references.ts';
import { readStatus } from './git/status.ts';
import { createTranscript } from './git/transcript.ts';
import { globMatcher } from './globs/index.ts';
import { snippetsFor } from './preferences/snippets.ts';
import { readVsCodeProfile } from './preferences/vs-code.ts';
import { createFileListing } from './search/file-listing.ts';
import { searchText } from './search/search-text.ts';
import { createHistory } from './terminals/history.ts';
import { openTestWorkspace } from './workspace.fixture.ts';

async function open(folder) {
  const processes = createProcesses({ inherited: cleanEnvironment() });
  onTestFinished(processes.dispose);
  return { workspace: await openTestWorkspace(folder, { trustForRun: true }), processes };
}

test("a remote's password is in neither its web address nor git's output, wherever that is cut", () => {
  const noise = runOf(...'@:%.-_ab', 'é', '%2F');
  const holds = fc.property(noise, noise, fc.integer({ min: 1, max: 40 }), (before, after, size) => {
    const address = `https://me:${before}SECRET${after}@example.com/owner/name.git`;
    expect(hostedAt(address)).toMatchObject({ origin: 'https://example.com', project: 'owner/name' });
    const lines = [];
    const transcript = createTranscript({ onLine: (line) => lines.push(line), onCounter() {} });
    const printed = `Counting objects: 5%\r\x1b[31mTo ${address}\x1b[m\n`;
    for (let at = 0; at < printed.length; at += size) transcript.write(printed.slice(at, at + size));
    expect(lines).toEqual(['To https://example.com/owner/name.git']);
  });
  fc.assert(holds, seeded());
});

test.skipIf(process.platform !== 'linux')("any name comes back from git's status and log as it is", async () => {
  const names = fc.sample(runOf(...' \t\n"\\*?[:#!-é😀', 'R100', '1 ', 'u '), { seed: 1, numRuns: 80 });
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
    const texts = fc.sample(runOf('a', 'a', 'b', ' ', 'é', '😀', '\n', '\r\n'), { seed: 1, numRuns: 120 });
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

test("any subject comes back from git's log, blame and references", async () => {
  const odd = runOf('author ', 'summary ', '%x00', '%(a)', '\t', '\x1f', '\u2028', '😀', `${'a'.repeat(40)} 1 1 1`);
  const subjects = fc.sample(odd, { seed: 1, numRuns: 5 }).map((text) => `a${text}b`);
  const repository = scratchRepository({ file: '' });
  for (const [index, subject] of subjects.entries()) {
    writeFiles(repository.folder, { file: `${subjects.slice(0, index + 1).join('\n')}\n` });
    repository.git('commit', '--all', '--message', subject);
  }
  const git = createGit({ ...(await open(repository.folder)), log() {} });
  onTestFinished(git.dispose);
  const found = await git.repository();
  const { commits, lines } = await blame(found, `${repository.folder}/file`);
  expect(lines.map((index) => commits[index].subject)).toEqual(subjects);
  expect((await log(found, { limit: 5 })).map(({ subject }) => subject)).toEqual(subjects.toReversed());
  expect(await references(found)).toMatchObject([{ subject: subjects.at(-1) }]);
});

test('any unsaved text comes back from its backup, and a backup that is cut short is refused', async () => {
  const file = `${scratchFolder()}/backup`;
  const holds = fc.asyncProperty(textOf('\r', '\u2028', '\uFEFF'), fc.nat(), async (words, length) => {
    const text = `a${words}`;
    await writeBackup(file, { path: '/a', stamp: '', encoding: 'utf8', content: await parseContent(text, 'lf') });
    expect([...rawPiecesOf((await readBackup(file)).content)].join('')).toBe(text);
    truncateSync(file, length % (statSync(file).size - 1));
    await expect(readBackup(file)).rejects.toThrow();
  });
  await fc.assert(holds, seeded(20));
});

test("any of VS Code's settings, keys and snippets are taken over only in a form that is valid here", async () => {
  const folder = scratchFolder();
  const files = mutated({
    'settings.json': {
      'editor.rulers': [{ column: 80 }],
      'editor.cursorStyle': 'line-thin',
      'workbench.colorTheme': 'Dark+',
      'editor.inlayHints.enabled': 'on',
      'search.exclude': { a: true },
    },
    'keybindings.json': [{ key: 'ctrl+a', command: 'b' }],
    'snippets/a.json': { A: { prefix: 'a', body: ['b'], scope: 'a' } },
  });
  const holds = fc.asyncProperty(files, async (values) => {
    writeFiles(
      folder,
      Object.fromEntries(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)])),
    );
    const { settings, keybindings } = await readVsCodeProfile('VS Code', folder);
    for (const [key, value] of Object.entries(settings)) settingDefinitions[key].schema.parse(value);
    const snippets = await snippetsFor({ userDataDir: folder }, 'a', () => {});
    const texts = [
      ...keybindings.flatMap(({ key, command }) => [key, command]),
      ...snippets.flatMap(({ body, prefixes }) => [body, ...prefixes]),
    ];
    expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
  });
  await fc.assert(holds, seeded(60));
});

test("a terminal's kept output, after its modes, leaves the cursor as all of its output did", () => {
  const [show, hide] = ['\x1b[?25h', '\x1b[?25l'];
  const isHidden = (text) => text.lastIndexOf(hide) > text.lastIndexOf(show);
  const holds = fc.property(fc.array(runOf(show, hide, 'abc', '\n')), (writes) => {
    const history = createHistory(20);
    for (const text of writes) history.append(`${text}\n`);
    const [all, kept] = [writes.map((text) => `${text}\n`).join(''), history.slice(history.start())];
    expect(kept).toBe(all.slice(history.start()));
    expect(isHidden(history.modes() + kept)).toBe(isHidden(all));
  });
  fc.assert(holds, seeded());
});

test('a pattern chooses the files that minimatch does, and one with many stars still ends', () => {
  const folders = (...names) => fc.array(fc.constantFrom(...names), { maxLength: 3 });
  const name = fc.constantFrom('*.ts', '*.{ts,md}', 'a*.ts', '?.md');
  const file = fc.constantFrom('a.ts', 'b.md', '.a.ts');
  const holds = fc.property(folders('a', '*', '**', '{a,b}'), name, folders('a', 'b', '.c'), file, (...parts) => {
    const [pattern, path] = [parts.slice(0, 2), parts.slice(2)].map((half) => half.flat().join('/'));
    expect(globMatcher([pattern])(path)).toBe(minimatch(path, pattern, { dot: true, matchBase: true }));
  });
  fc.assert(holds, seeded());
  expect(globMatcher([`${'*a'.repeat(20)}b`])('a'.repeat(100))).toBe(false);
});
