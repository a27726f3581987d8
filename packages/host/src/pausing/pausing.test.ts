import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { call, calls, isRunning, startAgent, startHost, writeFiles } from '@codalus/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { openAgentChat } from '../external-agents/fixture.ts';
import { languagesPart } from '../parts/languages.ts';
import { outputPart } from '../parts/output.ts';
import { terminalEnvironment } from '../parts/project-environment.ts';
import { workspacePart } from '../parts/workspace.ts';
import { whileAgentRuns } from './outside-agent.ts';

const ON = { 'ai.agent.pauseProjectCode': true, 'ai.agent.permission': 'safe' };
const files = {
  'package.json': JSON.stringify({ name: 'shop', scripts: { build: 'touch built', serve: 'touch up; sleep 600' } }),
  'a.ts': 'export const a = 1;\n',
  '.gitignore': 'node_modules/\n',
  'node_modules/tool/index.js': '// fine\n',
  '.venv/pyvenv.cfg': 'version = 3.12.0\n',
  '.venv/bin/python': '',
};
const onLinux = test.runIf(process.platform === 'linux');
const edit = [
  calls(call('read_file', { path: 'a.ts' })),
  calls(call('edit_file', { path: 'a.ts', old_text: '1', new_text: '2' })),
  'Done.',
];

async function reopen({ folder, userDataDir }, options = {}) {
  const again = await startHost({ folder, userDataDir, ...options });
  onTestFinished(again.dispose);
  return again;
}

test('it is off by default, and a folder can turn it neither on nor off', async () => {
  const own = (value) => ({ ...files, '.codalus/settings.json': `{ "ai.agent.pauseProjectCode": ${value} }` });
  const off = await startAgent({ files: own(true), settings: { 'ai.agent.permission': 'safe' } });
  await off.use('write_file', { path: 'b.txt', content: 'b' });
  expect(await off.host.pausing.current()).toBeNull();
  expect(existsSync(`${off.userDataDir}/state/paused.json`)).toBe(false);

  const on = await startAgent({ files: own(false), settings: ON });
  await on.use('write_file', { path: 'b.txt', content: 'b' });
  expect(await on.host.pausing.current()).toMatchObject({ files: [{ action: 'create' }] });
  await on.host.settings.write({ target: 'user', key: 'ai.agent.pauseProjectCode', value: false });
  await eventually(async () => expect(await on.host.pausing.current()).toBeNull());
});

test('an edit stops the language server and all that the user starts, until the reviewed state is resumed', async () => {
  const agent = await startAgent({ files, settings: ON });
  const { host, context, folder } = agent;
  const [path, project] = [`${folder}/a.ts`, `${folder}/package.json`];
  const languages = await context.use(languagesPart);
  await languages.open(path, 'typescript');
  await languages.check(path);
  const pid = Number(/^Process (\d+)/m.exec(context.use(outputPart).read('TypeScript'))[1]);
  expect((await terminalEnvironment(context)).VIRTUAL_ENV).toBe(`${folder}/.venv`);

  await agent.ask('Change it.', ...edit);
  expect(isRunning(pid)).toBe(false);
  expect(languages.status()).toMatchObject({ servers: [], files: { [path]: { withheld: 'paused' } } });
  expect((await terminalEnvironment(context)).VIRTUAL_ENV).toBeUndefined();
  const target = { file: path };
  for (const start of [
    () => host.solution.build({}),
    () => host.solution.runScript({ project, script: 'build' }),
    () => host.solution.prepareScript({ project, script: 'build' }),
    () => host.tests.run({}),
    () => host.debug.start({ target, breakpoints: [], filters: {} }),
    () => host.profiles.record({ target }),
    () => host.git.perform({ type: 'commit', message: 'Change it' }),
    () => languages.format({ path, indentation: { tabSize: 2, insertSpaces: true } }),
  ]) {
    await expect(start(), String(start)).rejects.toMatchObject({ code: 'paused' });
  }
  expect(readFileSync(path, 'utf8')).toBe(files['a.ts']);

  const seen = await host.pausing.current();
  await agent.use('edit_file', { path: 'a.ts', old_text: '2', new_text: '3' });
  await expect(host.pausing.resume(seen)).rejects.toMatchObject({ code: 'stale' });
  expect(await host.pausing.compare({ path })).toMatchObject({ before: files['a.ts'], after: 'export const a = 3;\n' });
  await host.pausing.resume(await host.pausing.current());
  await eventually(() => expect(languages.status().servers).toHaveLength(1));
  await host.solution.build({});
  await eventually(() => expect(existsSync(`${folder}/built`)).toBe(true));
});

onLinux('a command pauses while it runs, and afterwards only if it wrote, among the dependencies too', async () => {
  const agent = await startAgent({ files, settings: ON });
  const { host, folder } = agent;
  await host.solution.runScript({ project: `${folder}/package.json`, script: 'serve' });
  await eventually(() => expect(existsSync(`${folder}/up`)).toBe(true));
  await agent.use('run_command', { command: 'cat a.ts' });
  expect(await host.pausing.current()).toBeNull();
  await eventually(async () => expect((await host.solution.state()).outcome).toBe('failed'));

  const install = 'mkdir .venv/lib; for n in $(seq 30); do touch .venv/lib/$n.py; done';
  await agent.use('run_command', { command: `echo "// odd" > node_modules/tool/index.js; rm a.ts; ${install}` });
  expect((await host.pausing.current()).files).toMatchObject([
    { path: `${folder}/a.ts`, action: 'delete' },
    { path: `${folder}/.venv`, remark: '30 files written' },
    { path: `${folder}/node_modules/tool/index.js`, remark: 'no earlier copy' },
  ]);
  expect(await host.pausing.compare({ path: `${folder}/a.ts` })).toMatchObject({ before: files['a.ts'], after: '' });
  // The agent's own build is sandboxed, so it goes on.
  expect((await agent.use('build')).step.status).toBe('completed');
});

onLinux("an external agent's turn pauses before it writes, and the user's own save is not its doing", async () => {
  const turns = { look: [{ say: 'Looking.' }, { wait: 'release' }], write: [{ write: 'a.ts', text: 'changed\n' }] };
  const chat = await openAgentChat({ turns }, { files, settings: ON });
  const { host, folder, context } = chat;
  await chat.send('look');
  await chat.until(({ sections }) => sections.length > 0);
  const during = await host.pausing.current();
  expect(during).toMatchObject({ working: true, files: [], gaps: [] });
  await expect(host.pausing.resume(during)).rejects.toMatchObject({ code: 'busy' });
  await chat.type('a.ts', '// mine\n');
  await (await context.use(workspacePart)).documents.get(`${folder}/a.ts`).save();
  chat.agent.release();
  await chat.ended();
  expect(await host.pausing.current()).toBeNull();

  await chat.ask('write');
  expect(await host.pausing.current()).toMatchObject({ working: false, files: [{ path: `${folder}/a.ts` }] });
});

test('a pause and its comparison outlast a restart, and hold in the folders above and below', async () => {
  const agent = await startAgent({ files: { ...files, 'sub/b.txt': '' }, settings: ON });
  const { folder, userDataDir } = agent;
  await agent.use('delete_file', { path: 'a.ts' });
  await agent.dispose();

  const below = await reopen({ folder: `${folder}/sub`, userDataDir }, { watch: true });
  await expect(below.host.tests.run({})).rejects.toMatchObject({ code: 'paused' });
  const elsewhere = await reopen({ folder: undefined, userDataDir });
  expect(await elsewhere.host.pausing.current()).toBeNull();
  const { host } = await reopen(agent);
  await expect(host.solution.build({})).rejects.toMatchObject({ code: 'paused' });
  expect((await host.pausing.compare({ path: `${folder}/a.ts` })).before).toBe(files['a.ts']);

  await host.pausing.resume(await host.pausing.current());
  await eventually(async () => expect(await below.host.pausing.current()).toBeNull());
  expect(readdirSync(`${userDataDir}/state/paused-copies-1`)).toEqual([]);
});

test('work that never ended keeps the folder paused, and says that the list is incomplete', async () => {
  const first = await startHost({ files, settings: ON });
  onTestFinished(first.dispose);
  await whileAgentRuns(first.context, async () => {
    // This is what a start after a crash finds.
    const { host } = await reopen(first);
    expect(await host.pausing.current()).toMatchObject({ working: false, gaps: [expect.stringContaining('closed')] });
    await host.pausing.resume(await host.pausing.current());
    writeFiles(first.folder, { 'late.txt': 'late' });
  });
  expect((await first.host.pausing.current()).files).toMatchObject([{ path: `${first.folder}/late.txt` }]);
});

test('a program that is being debugged ends before the agent writes', async () => {
  const forever =
    "require('fs').writeFileSync(__dirname + '/pid', String(process.pid)); setInterval(() => {}, 1000);\n";
  const { host, folder, use } = await startAgent({ files: { 'forever.cjs': forever }, settings: ON });
  await host.debug.start({ target: { file: `${folder}/forever.cjs` }, breakpoints: [], filters: {} });
  await eventually(() => expect(readFileSync(`${folder}/pid`, 'utf8')).not.toBe(''));
  await use('write_file', { path: 'b.txt', content: 'b' });
  expect((await host.debug.state()).status).toBe('ended');
  expect(isRunning(Number(readFileSync(`${folder}/pid`, 'utf8')))).toBe(false);
});
