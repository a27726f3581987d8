import { pathToFileURL } from 'node:url';
import { scratchFolder, startHost, startModelServer, writeFiles } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchRepository } from '../../../testkit/src/git.ts';
import { scripted } from './mcp.fixture.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const picture = { mediaType: 'image/png', data: btoa('the pixels') };

async function start({ settings, ...options }) {
  const server = await startModelServer();
  onTestFinished(server.close);
  const started = await startHost({ ...options, settings: { ...server.settings('openai'), ...settings } });
  onTestFinished(started.dispose);
  const { host, folder } = started;
  server.always('Done.');
  async function ask(...context) {
    await host.chat.send({ conversation: (await host.chat.current()).id, text: 'Why?', context });
    const last = async () => (await host.chat.current()).turns.at(-1);
    await vi.waitFor(async () => expect((await last()).ending).toBeDefined(), { timeout: 20_000, interval: 10 });
    const { attachments, leftOut } = (await last()).context;
    const labels = (parts) => parts.map(({ label }) => label);
    return { sent: labels(attachments), notSent: labels(leftOut), leftOut, raw: server.chats.at(-1).raw };
  }
  const drop = (name, text, more) => host.attachments.addFile({ name, bytes: btoa(text), ...more });
  const at = (kind, name, more) => ({ kind, path: name ? `${folder}/${name}` : folder, detail: 'auto', ...more });
  return { ...started, ask, drop, at };
}

test('a file or an output of over 20 MB is refused', async () => {
  const { host, drop } = await start({});
  const text = 'x'.repeat(20 * 2 ** 20 + 2);
  const refusal = (field) => ({ code: 'invalid-input', message: expect.stringContaining(`${field}: Too big`) });
  await expect(drop('big.log', text)).rejects.toMatchObject(refusal('bytes'));
  await expect(host.attachments.addOutput({ label: 'Terminal', text })).rejects.toMatchObject(refusal('text'));
});

test('a dropped file is judged by its name, or as the workspace file that it is a copy of', async () => {
  const { ask, drop } = await start({
    files: {
      '.gitignore': '*.log\nout/\n',
      'out/a [1].txt': 'private-1',
      'out/shot.png': 'bytes',
      'b.txt': 'plain',
      '.git/COMMIT_EDITMSG': 'private-4',
    },
    settings: { 'ai.exclude': ['*.sql'] },
  });
  const { sent, notSent, raw } = await ask(
    await drop('a [1].txt', 'private-1'),
    await drop('.ENV.local', 'private-2'),
    await drop('dump.sql', 'private-3'),
    await drop('shot.png', 'bytes', { picture }),
    await drop('COMMIT_EDITMSG', 'private-4'),
    await drop('b.txt', 'plain'),
    await drop('crash.log', `failed with ${TOKEN}`),
  );
  expect(sent).toEqual(['b.txt', 'crash.log']);
  expect(notSent).toEqual(['out/a [1].txt', '.ENV.local', 'dump.sql', 'out/shot.png', '.git/COMMIT_EDITMSG']);
  expect(raw).toContain('failed with [redacted]');
  expect(raw).not.toMatch(new RegExp(`private-|${picture.data}`));
  await expect(drop('a.zip', 'PK\0\0')).rejects.toMatchObject({ code: 'binary' });
  await expect(drop('../a.txt', '')).rejects.toThrow();
});

test('what was attached is judged again with each later question', async () => {
  const { host, ask, drop } = await start({ files: {} });
  const first = await ask(await drop('dump.sql', 'some-rows'), await drop('shot.png', 'bytes', { picture }));
  for (const { raw } of [first, await ask()]) expect(raw).toMatch(new RegExp(`${picture.data}.*some-rows`));
  await host.settings.write({ target: 'user', key: 'ai.exclude', value: ['*.sql', '*.png'] });
  expect((await ask()).raw).not.toMatch(new RegExp(`some-rows|${picture.data}`));
});

test('in restricted mode nothing of the folder goes, however it is attached', async () => {
  const { host, ask, drop, at, folder } = await start({
    files: { 'src/a.txt': 'private-1', 'b.pdf': '%PDF\0', 'c.png': 'bytes' },
    trustForRun: false,
  });
  const { sent, raw } = await ask(
    at('folder', ''),
    at('folder', 'src'),
    at('file', 'b.pdf'),
    at('file', 'src/a.txt', { detail: 'summary' }),
    at('symbol', 'src/a.txt', { first: 1, last: 1, name: 'private' }),
    await drop('a.txt', 'private-1'),
    await host.attachments.addPicture({ path: `${folder}/c.png`, picture }),
    await drop('own.txt', 'from elsewhere'),
  );
  expect(sent).toEqual(['own.txt']);
  expect(raw).not.toMatch(new RegExp(`private-1|a\\.txt|b\\.pdf|${picture.data}`));
});

test('Auto outlines a large file and lists a large folder, and the chip says the size that goes', async () => {
  const large = `export const key = "${TOKEN}";\n${`export function f() {\n  ${'body();'.repeat(300)}\n}\n`.repeat(15)}`;
  const { host, ask, at } = await start({ files: { 'src/large.ts': large, 'src/.env': 'A=1', 'a.pdf': '%PDF\0' } });
  const full = await host.attachments.measure(at('file', 'src/large.ts', { detail: 'full' }));
  expect(full).toMatchObject({ summarised: false, characters: large.replace(TOKEN, '[redacted]').length });
  expect(await host.attachments.measure(at('folder', 'src'))).toMatchObject({ sent: true, summarised: true });

  const current = at('file', 'src/large.ts', { detail: undefined });
  const { sent, notSent, raw } = await ask(
    at('file', 'src/large.ts'),
    at('folder', 'src'),
    at('file', 'a.pdf'),
    current,
  );
  expect(sent).toEqual(['src/large.ts', 'Files in src/', 'a.pdf']);
  expect(notSent).toEqual(['1 file in src/']);
  expect(raw).toContain('1: export const key = \\"[redacted]\\";\\n2: export function f() {\\n5: ');
  expect(raw).not.toMatch(/body\(\)|\.env|%PDF/);
  expect((await ask(at('folder', 'src', { detail: 'full' }))).raw).toContain('body();');
});

test("what can't be had is named, and the question still goes", async () => {
  const { ask, at } = await start({ files: { 'a.ts': 'let a;\nlet moved;\n' } });
  const { sent, leftOut } = await ask(
    { kind: 'upload', id: 'gone', name: 'old.txt' },
    at('symbol', 'a.ts', { first: 1, last: 1, name: 'moved' }),
    { kind: 'diff', of: 'branch' },
    { kind: 'resource', server: 'none', uri: 'a://b' },
  );
  expect(sent).toEqual([]);
  expect(Object.fromEntries(leftOut.map(({ label, reason }) => [label, reason]))).toEqual({
    'old.txt': expect.stringContaining('attach it again'),
    'a.ts:1': expect.stringContaining('has moved'),
    'Branch diff': expect.stringContaining('repository'),
    'none: a://b': expect.stringContaining('none'),
  });
});

test('a diff names the never-sent files and shows none, nor one that is excluded later', async () => {
  const repository = scratchRepository({ '.env': 'A=private-1\n', 'a.txt': 'old\n' });
  repository.git('switch', '-c', 'work');
  repository.commit('Change', { '.env': 'A=private-2\n', 'a.txt': 'committed\n' });
  repository.git('mv', '.env', 'notes.txt');
  writeFiles(repository.folder, { 'a.txt': 'edited\n', 'new.txt': 'untracked\n', 'notes.txt': 'A=private-3\n' });
  const { host, ask } = await start({ folder: repository.folder });
  const { raw, notSent } = await ask({ kind: 'diff', of: 'branch' }, { kind: 'diff', of: 'uncommitted' });
  expect(raw).toMatch(/\+committed.*\+untracked/);
  expect(raw).toContain('+edited');
  expect(raw).not.toContain('private-');
  expect(notSent.sort()).toEqual(['.env', 'notes.txt']);
  await host.settings.write({ target: 'user', key: 'ai.exclude', value: ['a.txt'] });
  expect((await ask()).raw).not.toMatch(/\+committed|\+edited/);
});

test('an MCP resource is redacted, and one that is a never-sent file is neither listed nor read', async () => {
  const folder = scratchFolder({ '.env': 'A=1' });
  const hidden = pathToFileURL(`${folder}/.env`).href;
  const server = scripted(`
    const { initialize } = on;
    on.initialize = (input) => ({ ...initialize(input), capabilities: { resources: {} } });
    on['resources/list'] = () => ({ resources: ['db://schema', '${hidden}'].map((uri) => ({ name: uri, uri })) });
    on['resources/read'] = ({ uri }) => ({ contents: [{ text: uri.startsWith('db') ? 'tables ${TOKEN}' : 'private-1' }] });`);
  const { host, ask } = await start({ folder, settings: { 'ai.mcp.servers': { s: server } } });
  expect(await host.attachments.resources()).toMatchObject([{ server: 's', uri: 'db://schema' }]);
  const { raw, notSent } = await ask(...['db://schema', hidden].map((uri) => ({ kind: 'resource', server: 's', uri })));
  expect(raw).toContain('tables [redacted]');
  expect(raw).not.toContain('private-1');
  expect(notSent).toEqual([`s: ${hidden}`]);
});

test('a name in an answer means a file only inside the workspace, and only beyond doubt', async () => {
  const { host, folder } = await start({ files: { 'a/index.ts': '', 'b/index.ts': '', 'b/c/only.ts': '' } });
  const names = ['./a/index.ts', 'only.ts', 'c/only.ts', `${folder}/b/index.ts`];
  const none = ['index.ts', 'nly.ts', 'b/c', `${scratchFolder({ 'x.ts': '' })}/x.ts`, 'a\0.ts'];
  const found = await host.attachments.findFiles({ names: [...names, ...none] });
  expect(found.map((path) => path?.slice(folder.length + 1))).toEqual([
    ...['a/index.ts', 'b/c/only.ts', 'b/c/only.ts', 'b/index.ts'],
    ...none.map(() => undefined),
  ]);
  expect(await host.attachments.folders({ query: 'C' })).toEqual([`${folder}/b/c`]);
});

test('a setting says above which size Auto sends a summary', async () => {
  const { host, ask, at } = await start({ files: { 'src/a.ts': `function a() {\n${'  inner();\n'.repeat(200)}}\n` } });
  const summarised = (...requests) =>
    Promise.all(requests.map(async (request) => (await host.attachments.measure(request)).summarised));
  const [file, folder] = [at('file', 'src/a.ts'), at('folder', 'src')];
  expect(await summarised(file, folder)).toEqual([false, false]);
  await host.settings.write({ target: 'user', key: 'ai.chat.summariseAboveCharacters', value: 1000 });
  expect(await summarised(file, folder, { ...file, detail: 'full' })).toEqual([true, true, false]);
  expect((await ask(file)).raw).toContain('Outline of src/a.ts');
});
