import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { startAgent as startOutsideAgent } from '@codalus/acp/client';
import { stepsOf } from '@codalus/protocol';
import { statePath } from '@codalus/system';
import {
  call,
  calls,
  cleanEnvironment,
  createHold,
  isRunning,
  scratchFolder,
  scratchUserData,
  startAgent,
  startHost,
  startModelServer,
  writeFiles,
} from '@codalus/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SAVING, savedText, startChat } from '../conversations/conversations.fixture.ts';
import { eventually } from '../eventually.fixture.ts';
import { conversationsPart } from '../parts/conversations.ts';
import { gatePart } from '../parts/gate.ts';
import { languagesPart } from '../parts/languages.ts';
import { outputPart } from '../parts/output.ts';
import { processesPart } from '../parts/processes.ts';
import { scripted, startMcp } from '../services/mcp.fixture.ts';
import { type } from './faults.fixture.ts';

const read = (path) => readFileSync(path, 'utf8');

test.skipIf(process.platform === 'win32')(
  'kill -9 during a save, a settings write and a turn loses nothing, and what it leaves is never sent',
  async () => {
    const server = await startModelServer();
    onTestFinished(server.close);
    server.reply({ steps: ['Half an answer. ', createHold()] });
    const settings = '{ "ai.exclude": ["old"] }';
    const folder = scratchFolder({ '.env': 'OLD=1\n', '.codalus/settings.json': settings });
    const userDataDir = scratchUserData({ ...server.settings('openai'), ...SAVING });
    const options = { execArgv: ['--import=tsx'], env: cleanEnvironment() };
    const child = fork(new URL('./killed-host.fixture.ts', import.meta.url), [folder, userDataDir], options);
    onTestFinished(() => void child.kill('SIGKILL'));
    // A file can be renamed between the listing and the reading.
    const stored = async () => savedText({ userDataDir });
    await expect.poll(stored, { timeout: 100_000 }).toMatch(/^(?=.*TYPED=1)(?=.*Half an answer\.)/s);
    child.send('go on');
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
    expect([read(`${folder}/.env`), read(`${folder}/.codalus/settings.json`)]).toEqual(['OLD=1\n', settings]);

    // Only so as not to wait for the dead host's lock to go stale.
    utimesSync(`${statePath(userDataDir, 'settings')}.lock`, 0, 0);
    const { host, context, state, say } = await startChat({ folder, userDataDir, watch: true });
    const recovered = await host.documents.open({ path: `${folder}/.env` });
    expect(recovered).toMatchObject({ text: 'TYPED=1\nOLD=1\n', state: { dirty: true, disk: 'same' } });
    await host.settings.write({ target: 'workspace', key: 'ai.exclude', value: ['new'] });
    const [turn] = (await state()).turns;
    expect([turn.question, turn.ending.stopReason]).toEqual(['Why?', 'interrupted']);
    expect(JSON.stringify(turn)).toContain('Half an answer.');
    expect((await say('Go on.', 'The rest.')).ending).toEqual({ stopReason: 'end_turn' });

    const copy = `${folder}/${readdirSync(folder).find((name) => name.endsWith('.tmp'))}`;
    expect(read(copy)).toContain('OLD=1');
    expect(await (await context.use(gatePart)).judge(copy)).toMatchObject({ sent: false });
  },
  150_000,
);

test('read-only settings are named and left as they are', async () => {
  const { host, userDataDir } = await startAgent();
  const path = `${userDataDir}/settings.json`;
  const before = read(path);
  chmodSync(path, 0o444);
  const writing = host.settings.write({ target: 'user', key: 'ai.exclude', value: ['a'] });
  await expect(writing).rejects.toThrow("Couldn't save settings.json: the file is read-only.");
  expect(read(path)).toBe(before);
});

test('with the folder deleted underneath, unsaved text stays, everything says why, and it can be made again', async () => {
  const { host, folder, use, answerApprovals } = await startAgent({ files: { 'src/a.txt': 'old' }, watch: true });
  const path = `${folder}/src/a.txt`;
  await type(host, path, 'typed ');
  answerApprovals({ choice: 'allow' });
  rmSync(folder, { recursive: true });

  await expect(host.documents.save({ path })).rejects.toMatchObject({ code: 'folder-missing' });
  await expect(host.files.list({ path: folder })).rejects.toThrow(/doesn't exist/);
  for (const [tool, input] of [
    ['list_files', { path: 'src' }],
    ['grep', { pattern: 'old' }],
    ['run_command', { command: 'echo hello' }],
  ])
    expect((await use(tool, input)).text).toMatch(/there is no (folder|src)/i);
  expect(existsSync(folder)).toBe(false);
  await host.documents.save({ path, overwrite: true });
  expect(read(path)).toBe('typed old');
});

test('an approval outlives a reload, shows in a second window, and counts once', async () => {
  const { host, folder, send, connect, disconnect } = await startAgent();
  await send('Run it.', calls(call('run_command', { command: 'echo ran >> log.txt' })), 'Done.');
  const asked = await eventually(async () => (await host.approvals.current()) ?? expect.fail('Nothing is asked yet.'));
  disconnect();
  const windows = [connect().host, connect().host];
  for (const window of windows) expect(await window.approvals.current()).toEqual(asked);
  expect(existsSync(`${folder}/log.txt`)).toBe(false);

  const answer = { id: asked.id, answer: { choice: 'allow' } };
  await Promise.allSettled(windows.map((window) => window.approvals.answer(answer)));
  await eventually(async () => expect((await windows[0].chat.current()).turns[0].ending).toBeDefined());
  expect(stepsOf((await windows[1].chat.current()).turns[0])).toHaveLength(1);
  expect(read(`${folder}/log.txt`).trim()).toBe('ran');
});

test("two programs on one folder never save over each other's work", async () => {
  const first = await startHost({ files: { 'a.txt': 'old' } });
  const second = await startHost({ folder: first.folder, userDataDir: first.userDataDir });
  for (const { dispose } of [first, second]) onTestFinished(dispose);
  const path = `${first.folder}/a.txt`;
  await type(first.host, path, 'one ');
  await type(second.host, path, 'two ');
  await first.host.documents.save({ path });
  await expect(second.host.documents.save({ path })).rejects.toThrow('a.txt has changed on disk');
  expect([read(path), (await second.host.documents.open({ path })).text]).toEqual(['one old', 'two old']);
});

test('a provider that hangs or dies keeps what came, says so, and the next question works', async () => {
  const { host, say } = await startChat();
  const died = await say('One', { steps: ['So far. '], finish: 'dropped' });
  expect(JSON.stringify(died)).toMatch(/So far\..*cut-off/);
  const timeout = { target: 'user', key: 'ai.localTimeoutSeconds' };
  await host.settings.write({ ...timeout, value: 1 });
  expect(JSON.stringify((await say('Two', { steps: [createHold()] })).ending)).toContain('was silent for 1 second');
  await host.settings.write(timeout);
  expect((await say('Three', 'Fine.')).ending).toEqual({ stopReason: 'end_turn' });
});

test('a provider that floods is cut off, too long a question is refused, and the next one works', async () => {
  const { say, server } = await startChat();
  const flooded = await say('One', { steps: [...Array(21).fill('again '.repeat(16_000)), createHold()] });
  expect(flooded.ending).toMatchObject({ code: 'endless', message: expect.stringContaining('2,000,000 characters') });
  expect(await server.chats[0].closed).toBe('aborted');
  await expect(say('x'.repeat(4_000_001), 'Fine.')).rejects.toThrow('4,000,000 characters');
  expect((await say('Two', 'Fine.')).ending).toEqual({ stopReason: 'end_turn' });
});

const ENDLESS_LINE = "process.stdout.write('x'.repeat(34_000_000)); setInterval(() => {}, 1000);";

test('an agent or an MCP server that floods with one endless line is stopped, and says why', async () => {
  const program = { command: process.execPath, args: ['-e', ENDLESS_LINE] };
  const { names, notices, context } = await startMcp({ flooding: program, good: scripted() });
  expect(await names()).toEqual(['good__echo', 'good__pid']);
  expect(notices).toEqual([expect.stringContaining('a message of over 32 MB')]);

  const command = { program: program.command, args: program.args, cwd: scratchFolder() };
  const starting = startOutsideAgent({ title: 'Flood', command, processes: context.use(processesPart), version: '1' });
  await expect(starting).rejects.toThrow('Flood sent a message of over 32 MB, and was stopped.');
});

test('of the saved conversations that changed nothing, only the latest 20 stay in memory, and all still open', async () => {
  const { host, context, say, id, state, use, answerApprovals } = await startChat({ settings: SAVING });
  answerApprovals({ choice: 'allow' });
  await use('run_command', { command: 'echo one > a.txt' });
  const [changing, ...plain] = [await id()];
  for (let index = 0; index < 21; index++) {
    await host.chat.startOver();
    await say(`Question ${index}`, 'Yes.');
    plain.push(await id());
  }
  const { open } = await context.use(conversationsPart);
  await eventually(() => expect(open.get(plain[0])).toBeUndefined());
  expect(open.get(changing)).toBeDefined();
  expect(await host.conversations.list({})).toHaveLength(22);
  await host.conversations.open({ id: plain[0] });
  expect((await state()).turns).toMatchObject([{ question: 'Question 0', ending: { stopReason: 'end_turn' } }]);
});

describe('a language server', () => {
  /** It starts well, and runs `fault` when it is asked for symbols. */
  async function serverThat(fault) {
    const program = `
      const send = (body) => process.stdout.write('Content-Length: ' + JSON.stringify(body).length + '\\r\\n\\r\\n' + JSON.stringify(body));
      process.stdin.on('data', (data) => {
        for (const [, id, method] of String(data).matchAll(/"id":(\\d+),"method":"([^"]+)"/g)) {
          const answer = (result) => send({ jsonrpc: '2.0', id: Number(id), result });
          if (method === 'textDocument/documentSymbol') { ${fault} }
          else answer(method === 'initialize' ? { capabilities: { documentSymbolProvider: true } } : null);
        }
      }).on('end', process.exit);`;
    const mine = { command: [process.execPath, `${scratchFolder({ 'a.js': program })}/a.js`], extensions: ['.txt'] };
    const started = await startHost({ files: { 'a.txt': 'old' }, settings: { 'languages.servers': { mine } } });
    onTestFinished(started.dispose);
    const languages = await started.context.use(languagesPart);
    const path = `${started.folder}/a.txt`;
    const log = () => started.context.use(outputPart).read('mine');
    return { ...started, path, log, symbols: () => languages.symbols({ path }) };
  }

  test('that hangs holds up no save, and ends with the host', async () => {
    const { host, path, log, symbols, dispose } = await serverThat("console.error('stuck', process.pid); for (;;);");
    const asking = symbols().catch(() => 'given up');
    const pid = await eventually(() => Number(/stuck (\d+)/.exec(log())[1]));
    await type(host, path, 'typed ');
    await host.documents.save({ path });
    expect(read(path)).toBe('typed old');
    await dispose();
    await asking;
    expect(isRunning(pid)).toBe(false);
  });

  test('that floods the log still answers', async () => {
    const flood = `for (let n = 0; n < 2000; n++) send({ jsonrpc: '2.0', method: 'window/logMessage', params: { type: 1, message: 'x'.repeat(2000) } });`;
    const { log, symbols } = await serverThat(`${flood} answer([]);`);
    expect(await symbols()).toEqual([]);
    expect(log().length).toBeLessThan(2_100_000);
  });

  test('that floods its output with something else is stopped, and the log says why', async () => {
    const { log, symbols } = await serverThat("setInterval(() => process.stdout.write('noise'.repeat(10_000)), 5);");
    await symbols().catch(() => {});
    await eventually(() => expect(log()).toContain("doesn't follow the protocol"));
  });
});

test('a file, a patch or a command past its limit is refused with that limit', async () => {
  const { host, context, folder, use, ask } = await startAgent();
  const gate = await context.use(gatePart);
  async function past(name, megabytes, look) {
    const path = `${folder}/${name}`;
    writeFiles(folder, { [name]: '' });
    truncateSync(path, megabytes * 2 ** 20 + 1);
    expect(JSON.stringify(await look(path).catch(String))).toContain(`${megabytes} MB`);
    rmSync(path);
  }
  const write = { target: 'workspace', key: 'editor.tabSize', value: 2 };
  await past('AGENTS.md', 1, async () => (await ask('Hello', 'Hi.')).guidance.leftOut);
  await past('.vscode/launch.json', 1, () => host.debug.configurations());
  await past('a.cpuprofile', 250, (path) => host.profiles.read({ path }));
  await past('.codalusignore', 4, () => gate.judge(`${folder}/a`));

  const additions = Array.from({ length: 201 }, (_, index) => `*** Add File: ${index}\n+a\n`).join('');
  expect((await use('apply_patch', { patch: `*** Begin Patch\n${additions}*** End Patch` })).text).toContain(
    '200 files',
  );
  expect((await use('run_command', { command: 'echo '.padEnd(30_001, 'a') })).text).toMatch(/30,?000 characters/);
  await past('.codalus/settings.json', 1, () => host.settings.write(write));
});

describe('files as people save them', () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const FILES = {
    'AGENTS.md': 'Réponds.\nBriefly.\n',
    '.agents/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships it.\n---\nSteps.\n',
    '.codalusignore': '# Private\none.txt\n',
    '.codalus/settings.json': '// Ours\n{\n"ai.exclude": ["two.txt",],\n}\n',
  };

  async function effectsOf(files) {
    const { host, context, folder, ask, server } = await startAgent({ files });
    await ask('Hello', 'Hi.');
    const gate = await context.use(gatePart);
    const verdicts = await gate.checkRules(['one', 'two', 'three'].map((name) => `${folder}/${name}.txt`));
    return { host, folder, verdicts, system: server.chats[0]?.body.messages[0].content };
  }

  test.each([
    ['a BOM and CRLF', (text) => `\uFEFF${crlf(text)}`],
    ['UTF-16', (text) => utf16(crlf(text))],
    ['big-endian UTF-16', (text) => utf16(text).swap16()],
    ['CR, and no last line ending', (text) => text.trim().replaceAll('\n', '\r')],
  ])('settings, ignore files, rules and skills work the same with %s', async (_, saved) => {
    const { verdicts, system } = await effectsOf(
      Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, saved(text)])),
    );
    expect(verdicts.map(({ sent }) => sent)).toEqual([false, false, true]);
    expect(system).toContain('>\nRéponds.\nBriefly.\n</rules>');
    expect(system).toContain('- ship: Ships it.');
  });

  test('rules and skills are found in another letter case, and so are their fields', async () => {
    const { system } = await effectsOf({
      'Agents.md': 'Briefly.',
      '.agents/skills/ship/skill.md': '---\nName: ship\nDescription: Ships it.\n---\nSteps.\n',
      '.agents/skills/wipe/Skill.MD': '---\ndescription: Wipes it.\nDisable-Model-Invocation: True\n---\nSteps.\n',
    });
    expect(system).toMatch(/Briefly\..*- ship: Ships it\./s);
    expect(system).not.toContain('Wipes');
  });

  test.each(['.CodalusIgnore', '.codalusignore.txt', '.Codalus/settings.json', '.codalus/Settings.json'])(
    'what a misnamed %s excludes is not sent, and the reason names it',
    async (name) => {
      const folder = scratchFolder({ [name]: name.endsWith('json') ? '{"ai.exclude": ["one.txt"]}' : 'one.txt' });
      const { context } = await startAgent({ folder });
      const verdict = await (await context.use(gatePart)).judge(`${folder}/one.txt`);
      expect(verdict.sent).toBe(false);
      // Where the disk ignores case, the file simply counts.
      expect(verdict.reason.toLowerCase()).toContain(name.toLowerCase());
    },
  );

  test('broken settings and a broken ignore file keep everything back, and are never overwritten', async () => {
    const { host, folder, context } = await startAgent();
    const gate = await context.use(gatePart);
    const garbled = `a\n${Buffer.from('b\r\n', 'utf16le')}`;
    writeFiles(folder, { '.codalusignore': garbled });
    expect((await gate.judge(`${folder}/c`)).reason).toContain('Line 2 of .codalusignore');
    rmSync(`${folder}/.codalusignore`);
    writeFiles(folder, { '.codalus/settings.json': '{ "ai.exclude": [' });
    await expect(host.settings.write({ target: 'workspace', key: 'ai.exclude', value: [] })).rejects.toThrow('line 1');
    expect((await gate.judge(`${folder}/c`)).sent).toBe(false);
    expect(read(`${folder}/.codalus/settings.json`)).toBe('{ "ai.exclude": [');
  });
});
