import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { FileMatches, FileReplacements, TerminalRequest } from '@codalus/protocol';
import { scratchFolder } from '@codalus/testkit';
import { rgPath } from '@vscode/ripgrep';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import type { Window } from './window.ts';

export const FLOOD = 'seq 1 1000000';

export async function timeFiles(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const { path, run, files, word } = subject;
  const widest = path(subject.widest).replace(/\/$/, '');
  const entries = readdirSync(widest).map((name) => `${widest}/${name}`);
  await time('list the top folder, first call', () => host.files.list({ path: subject.folder }));
  await time(
    `list a folder of ${entries.length}`,
    () => host.files.list({ path: widest }),
    () => readdirSync(widest),
  );
  await time('never-sent marks, first call', () => host.gate.verdicts({ paths: [path(subject.small)] }));
  await time('never-sent marks for that folder', () => host.gate.verdicts({ paths: entries.slice(0, 10_000) }));
  for (const size of ['small', 'large'] as const) {
    const file = { path: path(subject[size]) };
    const bytes = readFileSync(file.path);
    await time(
      `open, ${size}`,
      () => host.documents.open(file),
      () => readFileSync(file.path, 'utf8'),
    );
    const opened = await host.documents.open(file);
    const baseVersion = opened.kind === 'text' ? opened.state.version : 0;
    await host.documents.edit({ ...file, baseVersion, edits: [{ from: 0, to: 0, insert: '\n' }], source: 'bench' });
    await time(
      `save, ${size}`,
      () => host.documents.save(file),
      () => writeFileSync(`${scratchFolder()}/file`, bytes, { flush: true }),
    );
    await host.documents.close(file);
  }
  const copy = path('copy-of-a-folder');
  if (subject.widest) {
    await time(
      'copy that folder',
      () => host.files.copy({ from: widest, to: copy }),
      () => run('cp', '-R', widest, scratchFolder()),
    );
    await time('rename the copy', () => host.files.move({ from: copy, to: `${copy}-2` }));
    await time('delete it', () => host.files.delete({ path: `${copy}-2`, permanently: true }));
  }

  const found: FileMatches[] = [];
  await time(
    `find "${word}" in ${files.length} files`,
    () => host.search.text({ pattern: word, replace: 'other' }, { onProgress: (more) => found.push(...more) }),
    () => run(rgPath, '--hidden', '--glob=!.git', '-i', word, '.'),
  );
  let undo: FileReplacements[] = [];
  const replacing = found.map((file) => ({
    path: file.path,
    replacements: file.matches.map((match) => ({ ...match, replacement: 'other' })),
  }));
  await time(`replace it in ${found.length} files`, async () => ({ undo } = await host.search.replace(replacing)));
  await time('undo that', () => host.search.replace(undo));
  subject.reset();
}

export async function timeGit(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const git =
    (...args: string[]) =>
    (): string =>
      subject.run('git', ...args);
  await time('status, first call', () => host.git.state(), git('status', '--porcelain=2', '-uall'));
  await time('status', () => host.git.state(), git('status', '--porcelain=2', '-uall'));
  await time('log, 200 commits', () => host.git.log({ limit: 200 }), git('log', '-200'));
  const hash = git('rev-parse', 'HEAD')().trim();
  await time("the last commit's files", () => host.git.commit({ hash }), git('show', '--name-status', hash));
  await time('branches', () => host.git.references(), git('for-each-ref'));
  for (const size of ['small', 'large'] as const) {
    const [name, path] = [subject[size], subject.path(subject[size])];
    await time(`old version, ${size}`, () => host.git.read({ path, revision: 'index' }), git('show', `:${name}`));
    await time(`blame, ${size}`, () => host.git.blame({ path }), git('blame', '--incremental', 'HEAD', name));
    await time(`file log, ${size}`, () => host.git.log({ path, limit: 200 }), git('log', '-200', '--follow', name));
  }
  for (const size of ['small', 'large'] as const) {
    const path = subject.path(subject[size]);
    const idIn = async (revision: 'index' | 'HEAD'): Promise<string> => {
      const version = await host.git.read({ path, revision });
      return version.kind === 'text' ? version.id : '';
    };
    writeFileSync(path, Buffer.concat([Buffer.from('new\n'), readFileSync(path)]));
    const hunks = [{ oldStart: 0, oldEnd: 0, newStart: 0, newEnd: 1, text: 'new\n' }];
    const headId = await idIn('HEAD');
    await time(`stage a hunk, ${size}`, () => host.git.stageHunks({ path, indexId: headId, hunks }));
    const indexId = await idIn('index');
    await time(`unstage it`, () => host.git.unstageHunks({ path, indexId, headId, hunks }));
    subject.reset();
  }
  for (const count of [1, 500]) {
    subject.change(count);
    const names = git('diff', '--name-only', '-z')().split('\0').filter(Boolean);
    const paths = names.map(subject.path);
    await time(`stage ${count}`, () => host.git.stage({ paths }));
    await time(`commit message for ${count}`, () => host.actions.commitMessage({}), git('diff', '--cached'));
    await time(`unstage ${count}`, () => host.git.unstage({ paths }), git('reset', '--quiet'));
    await time(`discard ${count}`, () => host.git.discard({ paths }));
  }
}

export async function timeTools(time: Time, subject: Subject, { host }: Window): Promise<void> {
  async function runToEnd(command: TerminalRequest['command']): Promise<void> {
    const { id } = await host.terminal.create({ command });
    const ended = new AbortController();
    const stop = host.terminal.on('changed', (all) => all.some((each) => each.id === id && each.exit) && ended.abort());
    if ((await host.terminal.list()).some((each) => each.id === id && each.exit)) ended.abort();
    const onProgress = ({ offset }: { offset: number }): void => void host.terminal.acknowledge({ id, offset });
    await host.terminal.attach({ id, offset: 0 }, { signal: ended.signal, onProgress }).catch((error) => {
      if (!ended.signal.aborted) throw error;
    });
    stop();
    await host.terminal.close({ id });
  }
  await time('terminal, first', () => runToEnd('true'));
  await time(
    'terminal, 1,000,000 lines',
    () => runToEnd(FLOOD),
    () => subject.run('sh', '-c', FLOOD),
  );
  const { id } = await host.terminal.create({ command: 'cat' });
  await time('resize a terminal 100 times', async () => {
    for (let n = 0; n < 100; n++) await host.terminal.resize({ id, columns: 80 + n, rows: 24 });
  });
  await host.terminal.close({ id });
  await time('options', () => host.options.describe());
  await time('write a setting', () => host.settings.write({ target: 'user', key: 'editor.fontSize', value: 15 }));
  await time('projects', () => host.solution.projects());
  await time('list the tests', () => host.tests.list());
  await time('rules and skills', () => host.guidance.overview({ files: [subject.path(subject.small)] }));
  if (!subject.typescript) return;
  const file = { path: subject.path(subject.typescript) };
  await host.documents.open(file);
  await time('start TypeScript, and list symbols', async () => {
    await host.languages.open({ ...file, languageId: 'typescript' });
    await host.languages.symbols(file);
  });
  await time('symbols in the workspace', () => host.languages.workspaceSymbols({ query: 'create' }));
  await time('format', () => host.languages.format({ ...file, indentation: { tabSize: 2, insertSpaces: true } }));
  await time('Error List', () => host.diagnostics.all());
  await host.languages.close(file);
  await host.documents.close({ ...file, discard: true });
}
