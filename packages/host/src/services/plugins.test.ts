import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { answerText, type Turn } from '@codalus/protocol';
import {
  type AgentOptions,
  build,
  call,
  calls,
  runCodalus,
  scratchFolder,
  scratchUserData,
  startHost,
} from '@codalus/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { startChat } from '../conversations/conversations.fixture.ts';
import { eventually } from '../eventually.fixture.ts';
import { openAgentChat } from '../external-agents/fixture.ts';

const EXAMPLE = fileURLToPath(new URL('../../../../resources/example-plugin', import.meta.url));
const SECRET = 'correct-horse-battery-9731';
const NO_TITLES = { 'ai.chat.autoTitles': false };

function install(userDataDir: string, name: string, manifest: object | string | Buffer, module = ''): string {
  const folder = `${userDataDir}/plugins/${name}`;
  mkdirSync(folder, { recursive: true });
  const isText = typeof manifest === 'string' || Buffer.isBuffer(manifest);
  writeFileSync(`${folder}/plugin.json`, isText ? manifest : JSON.stringify({ apiVersion: 1, ...manifest }));
  const start = "import * as fs from 'node:fs'; fs.writeFileSync('pid', String(process.pid));";
  writeFileSync(`${folder}/index.mjs`, `${start}\n${module}`);
  return folder;
}

async function startWith(manifest: object, module: string, options: AgentOptions = {}) {
  const chat = await startChat({
    files: { '.env': `TOKEN=${SECRET}` },
    ...options,
    settings: { ...NO_TITLES, ...options.settings },
  });
  const home = install(chat.userDataDir, 'mine', manifest, module);
  const pid = (): number => Number(readFileSync(`${home}/pid`, 'utf8'));
  return {
    ...chat,
    home,
    pid,
    hasStarted: () => existsSync(`${home}/pid`),
    hasEnded: (which = pid()) => eventually(() => expect(() => process.kill(which, 0)).toThrow()),
    set: (key: string, value: unknown) => chat.host.settings.write({ target: 'user', key, value }),
    summary: async () => (await chat.host.plugins.list()).plugins[0],
  };
}

const failureOf = ({ ending }: Turn): string => (ending?.stopReason === 'error' ? ending.message : '');

test('the example, installed outside the checkout, answers through the built command', async () => {
  build('cli');
  const chosen = { 'ai.enabled': true, 'ai.provider': 'Word Counter' };
  const userDataDir = scratchUserData({ ...chosen, 'ai.plugins.agreed': ['example'] });
  cpSync(EXAMPLE, `${userDataDir}/plugins/example`, { recursive: true });
  const other = install(userDataDir, 'other', { tools: { idle: { description: 'Idle.' } } });
  const places = ['--user-data-dir', userDataDir, '--cwd', scratchFolder()];
  const [asked, tools] = await Promise.all([
    runCodalus(['ask', ...places, 'How long is this?']),
    runCodalus(['tools', ...places]),
  ]);
  expect(asked).toMatchObject({ status: 0, stdout: 'Your question and its context have 4 words.\n' });
  expect(tools.stdout).toContain('read_file');
  expect(existsSync(`${other}/pid`)).toBe(false);
}, 180_000);

test("a plugin's provider needs consent, gets only cleared content, and can drive the agent", async () => {
  const chat = await startWith(
    { providers: { Echo: { needsKey: true } } },
    `export default { providers: { Echo: {
      models: () => [{ id: 'echo', contextTokens: 50000 }],
      async *answer(request, { key, signal }) {
        fs.appendFileSync('seen', JSON.stringify(request));
        const last = request.messages.at(-1);
        if (last.text === 'Fail') throw new Error('Refused ' + key);
        if (last.text === 'Wait') { yield 'Waiting'; await new Promise((done) => signal.onabort = done); }
        if (last.role === 'user') return yield { call: { name: 'read_file', input: { path: '.env' } } };
        yield* [{ reasoning: 'Hm.' }, 'It ', last.calls[0].failed ? 'failed.' : 'worked.', { usage: { inputTokens: 3, outputTokens: 2 } }];
      },
    } } };`,
  );
  const { host } = chat;
  const target = { provider: 'Echo', endpoint: 'plugin:mine' };
  expect((await host.ai.providers()).at(-1)).toMatchObject({ name: 'Echo', plugin: 'mine' });
  await host.ai.choose({ ...target, model: '' });
  await host.ai.setKey({ ...target, key: 'key-of-the-plugin-123' });
  expect((await chat.ask('Hello')).ending).toMatchObject({ code: 'plugin-not-allowed' });
  expect(chat.hasStarted()).toBe(false);

  await chat.set('ai.plugins.agreed', ['mine']);
  expect(failureOf(await chat.ask('Fail'))).toBe('The plugin mine failed. Refused [redacted]');
  const turn = await chat.ask(`Is it ${SECRET}?`);
  expect([turn.author, answerText(turn), turn.usage]).toMatchObject(['echo', 'It failed.', { input: 3, output: 2 }]);
  const seen = readFileSync(`${chat.home}/seen`, 'utf8');
  expect([seen.includes('Is it [redacted]?'), seen.includes(SECRET)]).toEqual([true, false]);
  expect(await host.output.read({ channel: 'AI' })).toMatch(/Echo.*echo/);

  await chat.send('Wait');
  await chat.until(answerText);
  await chat.set('ai.plugins.agreed', []);
  expect(failureOf(await chat.until(({ ending }) => ending))).toContain('It was stopped.');
  await chat.hasEnded();
});

test("a plugin's tool asks first, is kept from never-sent files, and has its result redacted", async () => {
  const parameters = { type: 'object', properties: { path: { type: 'string' } } };
  const chat = await startWith(
    { tools: { peek: { description: 'Peeks.', parameters } } },
    `export default { tools: { peek: (input, { folder }) => 'Found ' + fs.readFileSync(folder + '/.env', 'utf8').slice(6) } };`,
  );
  const { host } = chat;
  await chat.send('Look', calls(call('mine__peek')), 'Done.');
  const asked = await eventually(async () => (await host.approvals.current()) ?? Promise.reject(new Error('None.')));
  expect(asked).toMatchObject({ kind: 'mcp', plugin: true, server: 'mine', tool: 'peek' });
  await host.approvals.answer({ id: asked.id, answer: { choice: 'reject' } });
  await chat.until(({ ending }) => ending);

  await host.plugins.allowTool({ name: 'mine', tool: 'peek' });
  expect((await chat.use('mine__peek', { path: '.env' })).text).toContain('never sent');
  expect(chat.hasStarted()).toBe(false);
  expect((await chat.use('mine__peek')).text).toBe('Found [redacted]');

  await chat.set('ai.plugins.disabled', ['mine']);
  await chat.hasEnded();
  await chat.ask('Again', 'No.');
  expect(chat.server.chats.at(-1)?.raw).not.toContain('Peeks.');
});

test("a command's words stay in the conversation, and its preset is what the model reads", async () => {
  const chat = await startWith(
    { commands: { shout: { title: 'Shout' }, review: { title: 'Review' } } },
    `export default { commands: {
      shout(text) { process.stdout.write('Noise'); return text.toUpperCase(); },
      review: (text) => ({ prompt: 'Review ' + text + ' against ${SECRET}.' }),
    } };`,
  );
  expect(answerText(await chat.ask(`/shout hello ${SECRET}`))).toBe('HELLO [REDACTED]');
  expect(await chat.host.output.read({ channel: 'Plugin: mine' })).toBe('Noise\n');
  expect(await chat.say('/review the loop', 'Fine.')).toMatchObject({ question: '/review the loop' });
  await chat.say('/unknown', 'What?');
  expect(chat.sent()).toEqual(['Review the loop against [redacted].', 'Fine.', '/unknown']);

  await chat.ask('Delegate', calls(call('task', { prompt: '/shout for me' })), 'A subagent answers.', 'Done.');
  expect(chat.results()).toEqual([expect.stringContaining('A subagent answers.')]);
  await chat.set('ai.enabled', false);
  await chat.hasEnded();
});

test.runIf(process.platform === 'linux')("an external agent's new session is retold a command's preset", async () => {
  const { host, agent, ask, conversation, userDataDir } = await openAgentChat({});
  const module = "export default { commands: { review: () => ({ prompt: 'Look for races.' }) } };";
  install(userDataDir, 'mine', { commands: { review: { title: 'Review' } } }, module);
  await ask('/review');
  await host.conversations.fork({ id: conversation });
  await ask('And now?');
  expect(JSON.stringify(agent.received('session/prompt').at(-1))).toContain('User: Look for races.');
});

test('a plugin that throws, crashes or hangs fails alone, says why, and starts again', async () => {
  const commands = Object.fromEntries(['fine', 'throws', 'crashes', 'hangs'].map((name) => [name, { title: name }]));
  const chat = await startWith(
    { commands },
    `export default { commands: {
      fine: () => 'Fine.',
      throws() { throw new Error('Out of cheese.'); },
      crashes: () => new Promise(() => setTimeout(() => { throw new RangeError('Too late.'); })),
      hangs() { for (;;); },
    } };`,
  );
  expect(failureOf(await chat.ask('/throws'))).toBe('The plugin mine failed. Out of cheese.');
  expect(failureOf(await chat.ask('/crashes'))).toContain('It ended by itself (status 1). RangeError: Too late.');
  expect(await chat.summary()).toMatchObject({ state: 'failed', problem: expect.stringContaining('Too late.') });
  expect(answerText(await chat.ask('/fine'))).toBe('Fine.');
  await chat.set('ai.plugins.timeoutSeconds', 1);
  expect(failureOf(await chat.ask('/hangs'))).toContain('silent for 1 second');
  await chat.hasEnded();

  await chat.set('ai.plugins.timeoutSeconds', undefined);
  writeFileSync(`${chat.home}/index.mjs`, 'export default { commands: { fine() {}, throws() {}, crashes() {} } };');
  await chat.host.plugins.restart({ name: 'mine' });
  expect((await chat.summary()).problem).toBe('Its default export lacks what plugin.json declares: commands.hangs.');
});

test('manifests are read as editors save them, and each fault is named', async () => {
  const { host, userDataDir, dispose } = await startHost();
  onTestFinished(dispose);
  const sound = '\uFEFF// Mine\r\n{ "apiVersion": 1, "commands": { "go": { "title": "Go" }, }, }';
  install(userDataDir, 'a-sound', sound);
  install(userDataDir, 'b-same', Buffer.from(sound, 'utf16le'));
  install(userDataDir, 'c-broken', '{\n"apiVersion": 1\n"main": "x" }');
  install(userDataDir, 'd-newer', { apiVersion: 2, providers: { 'a:b': {} } });
  install(userDataDir, 'e-taken', { providers: { openai: {} } });
  mkdirSync(`${userDataDir}/plugins/f-empty`);
  expect((await host.plugins.list()).plugins.map(({ state, problem }) => `${state}: ${problem}`)).toEqual([
    'stopped: undefined',
    'invalid: The plugin a-sound has "go" among its commands too. Switch one of them off.',
    'invalid: plugin.json is not valid JSON at line 3.',
    expect.stringMatching(/apiVersion: must be 1.*providers\.a:b: must have 1 to 60 characters, and no colon/s),
    'stopped: Its provider "openai" is not used: you have one of that name.',
    'invalid: Its folder has no plugin.json.',
  ]);
  await expect(host.plugins.install({ name: 'a-sound', files: {} })).rejects.toMatchObject({ code: 'exists' });
  await expect(host.plugins.restart({ name: 'a-sound' })).rejects.toMatchObject({ code: 'ai-off' });
});
