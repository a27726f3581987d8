import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { answerText, stepsOf } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only a test uses this file
import { type AgentStep, scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { openAgentChat } from './fixture.ts';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3`;
const read = (path: string, more = {}): AgentStep => ({ request: 'fs/read_text_file', params: { path, ...more } });
const write = (path: string, content: string): AgentStep => ({
  request: 'fs/write_text_file',
  params: { path, content },
});
const terminal = (verb: string, params = {}): AgentStep => ({ request: `terminal/${verb}`, params });
const refusal = (words: string): object => ({ error: { message: expect.stringContaining(words) } });
const chose = (optionId: string): object => ({ result: { outcome: { outcome: 'selected', optionId } } });

test('reading gives the unsaved, redacted text, and nothing hidden or outside', async () => {
  const outside = scratchFolder({ 'other.txt': 'elsewhere' });
  const chat = await openAgentChat(
    {
      turns: {
        go: [
          read('$CWD/a.txt'),
          read('$CWD/a.txt', { line: 2, limit: 1 }),
          read('$CWD/missing.txt'),
          { write: 'b.txt', text: 'newer\n' },
          read('$CWD/b.txt'),
          read('$CWD/.env'),
          read(`${outside}/other.txt`),
          read('$CWD/link'),
        ],
      },
    },
    { files: { 'a.txt': `key = "${TOKEN}"\nlast\n`, 'b.txt': 'old\n', '.env': 'A=marker-in-env\n' } },
  );
  symlinkSync(`${outside}/other.txt`, `${chat.folder}/link`);
  await chat.type('a.txt', 'typed\n');
  await chat.host.documents.open({ path: `${chat.folder}/b.txt` });
  expect((await chat.ask('go')).notices).toEqual([expect.stringContaining('unsaved changes to a.txt')]);
  expect(chat.agent.answers()).toMatchObject([
    ...['typed\nkey = "[redacted]"\nlast\n', 'key = "[redacted]"\n', '', 'newer\n'].map((content) => ({
      result: { content },
    })),
    refusal("can't read .env"),
    refusal('outside the open folder'),
    refusal('outside the open folder'),
  ]);
});

test('writing is reviewed, keeps secrets and line endings, and is saved', async () => {
  const diff = { type: 'diff', path: '$CWD/b.txt', oldText: 'old\n', newText: 'shown\n' } as const;
  const chat = await openAgentChat(
    {
      opening: [write('$CWD/early.txt', 'x')],
      turns: {
        go: [
          write('$CWD/a.txt', 'no\n'),
          write('$CWD/a.txt', 'key = "[redacted]"\nadded\n'),
          { read: 'a.txt' },
          write('$CWD/.env', 'x'),
          { ask: { toolCallId: '1', kind: 'edit', content: [diff] }, allowed: [write('$CWD/b.txt', 'shown\n')] },
          { ask: { toolCallId: '2', kind: 'edit', content: [diff] }, allowed: [write('$CWD/b.txt', 'not shown\n')] },
        ],
      },
    },
    { files: { 'a.txt': `key = "${TOKEN}"\r\n`, 'b.txt': 'old\n' } },
  );
  await chat.send('go');
  await chat.decide(false);
  await chat.decide(true);
  await chat.answer({ choice: 'allow' });
  await chat.answer({ choice: 'allow' });
  await chat.decide(false);
  expect(answerText(await chat.ended())).toContain('added');
  expect(chat.agent.answers('fs/write_text_file')).toMatchObject([
    refusal('only while a question'),
    refusal('The user rejected'),
    { result: {} },
    refusal("can't change .env"),
    { result: {} },
    refusal('The user rejected'),
  ]);
  expect(readFileSync(`${chat.folder}/a.txt`, 'utf8')).toBe(`key = "${TOKEN}"\r\nadded\r\n`);
  expect(readFileSync(`${chat.folder}/b.txt`, 'utf8')).toBe('shown\n');
  const { turns } = await chat.host.changes.list({ conversation: chat.conversation });
  expect(turns[0]?.files).toMatchObject([{ lines: { added: 1, removed: 0 } }, { lines: { added: 1, removed: 1 } }]);
});

test('a permission is given once, and Always Reject is remembered until it is reset', async () => {
  const run = (command: string): AgentStep[] => [
    {
      update: {
        sessionUpdate: 'tool_call',
        toolCallId: command,
        title: 'Shell',
        kind: 'execute',
        rawInput: { command },
      },
    },
    { ask: { toolCallId: command } },
  ];
  const lasting = { toolCall: { toolCallId: 'l' }, options: [{ optionId: 'a', name: 'a', kind: 'allow_always' }] };
  const chat = await openAgentChat({
    turns: {
      push: run('git push'),
      list: run('ls'),
      lasting: [{ request: 'session/request_permission', params: lasting }],
    },
  });
  const { host, agent } = chat;
  await chat.send('push');
  expect(await chat.answer({ choice: 'always-reject' })).toMatchObject({
    action: 'execute',
    command: 'git push',
    sandboxed: true,
  });
  await chat.ended();
  await host.chat.startOver();
  expect(stepsOf(await chat.ask('push'))).toMatchObject([{ status: 'rejected', outcome: 'always rejected' }]);
  await chat.send('list');
  await chat.answer({ choice: 'allow' });
  await chat.ended();
  await host.agents.withdrawPermissions({ name: 'helper' });
  await chat.send('push');
  await chat.answer({ choice: 'always-reject' });
  await chat.ended();
  await host.agents.resetPermissions();
  await chat.send('push');
  await chat.answer({ choice: 'allow' });
  await chat.ended();
  await chat.send('lasting');
  await expect(chat.answer({ choice: 'allow' })).rejects.toMatchObject({ code: 'wrong-answer' });
  await chat.answer({ choice: 'reject' });
  await chat.ended();
  expect(agent.answers()).toMatchObject([
    ...['reject_once', 'reject_once', 'allow_once', 'reject_once', 'allow_once'].map(chose),
    { result: { outcome: { outcome: 'cancelled' } } },
  ]);
});

test('the level Safe lets plain edits go ahead, and asks about rules, other folders and commands', async () => {
  const edit = (path: string): AgentStep => ({ ask: { toolCallId: path, kind: 'edit', locations: [{ path }] } });
  const chat = await openAgentChat(
    {
      turns: {
        go: [
          edit('a.txt'),
          edit('.gitignore'),
          edit('../b.txt'),
          { ask: { toolCallId: 'c', kind: 'execute', title: 'ls' } },
        ],
      },
    },
    { settings: { 'ai.agent.permission': 'safe' } },
  );
  await chat.send('go');
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ warnings: [expect.stringContaining('.gitignore')] });
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ warnings: [expect.stringContaining('outside')] });
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ command: 'ls' });
  await chat.ended();
  expect(chat.agent.answers()[0]).toMatchObject(chose('allow_once'));
});

test("a command is approved as it will run, in Codalus's sandbox, and its output is redacted", async () => {
  const line = 'cat key.txt ../.env; echo "$GREETING[$AGENT_KEY]"; touch made; exit 4';
  const chat = await openAgentChat(
    {
      turns: {
        go: [
          terminal('create', { command: 'ls', env: [{ name: 'GIT_PAGER', value: 'x' }] }),
          terminal('create', { command: 'ls', cwd: '/' }),
          terminal('create', { command: 'touch', args: ['rejected'] }),
          terminal('create', { command: line, cwd: '$CWD/sub', env: [{ name: 'GREETING', value: 'hi é' }] }),
          terminal('wait_for_exit'),
          terminal('output'),
          terminal('release'),
          terminal('output'),
          terminal('create', { command: 'printf', args: ['aéb'], outputByteLimit: 2 }),
          terminal('wait_for_exit'),
          terminal('output'),
          terminal('create', { command: 'sleep', args: ['1000'] }),
          terminal('kill'),
          terminal('wait_for_exit'),
        ],
      },
    },
    { files: { 'sub/key.txt': `${TOKEN}\n`, '.env': 'A=marker-in-env\n' }, entry: { env: { AGENT_KEY: 'its-own' } } },
  );
  await chat.send('go');
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ command: 'touch rejected' });
  expect(await chat.answer({ choice: 'allow' })).toMatchObject({
    command: `GREETING="hi é" ${line}`,
    folder: `${chat.folder}/sub`,
  });
  await chat.answer({ choice: 'allow' });
  await chat.answer({ choice: 'allow' });
  await chat.ended();
  const created = { result: { terminalId: expect.any(String) } };
  expect(chat.agent.answers()).toMatchObject([
    refusal("can't set GIT_PAGER"),
    refusal('outside the open folder'),
    refusal('The user rejected'),
    created,
    { result: { exitCode: 4 } },
    { result: { output: '[redacted]\nhi é[]\n', truncated: false, exitStatus: { exitCode: 4 } } },
    { result: {} },
    refusal('no such terminal'),
    created,
    { result: { exitCode: 0 } },
    { result: { output: 'b', truncated: true } },
    created,
    { result: {} },
    { result: { exitCode: null } },
  ]);
  expect(existsSync(`${chat.folder}/rejected`)).toBe(false);
  const { turns } = await chat.host.changes.list({ conversation: chat.conversation });
  expect(turns[0]?.files).toMatchObject([{ path: `${chat.folder}/sub/made` }]);
});

test('a command ends on Stop, and at the time limit', async () => {
  const sleep = [
    terminal('create', { command: 'echo began; sleep 1000' }),
    terminal('wait_for_exit'),
    terminal('output'),
  ];
  const chat = await openAgentChat({ turns: { go: sleep } });
  const { host, conversation, agent } = chat;
  await chat.send('go');
  await chat.answer({ choice: 'allow' });
  await eventually(() => expect(agent.answers()).toHaveLength(1));
  await host.chat.stop({ conversation });
  await chat.ended();
  expect(agent.answers()[1]).toMatchObject({ result: { exitCode: null } });

  await host.settings.write({ target: 'user', key: 'ai.agent.commandTimeoutSeconds', value: 1 });
  await chat.send('go');
  await chat.answer({ choice: 'allow' });
  await chat.ended();
  expect(agent.answers().at(-1)).toMatchObject({ result: { output: expect.stringContaining('timed out after 1 s') } });
});

test('a form is checked and passes the gate, and only web addresses are opened', async () => {
  const properties = {
    note: { type: 'string' },
    count: { type: 'integer', minimum: 1 },
    tags: { type: 'array', items: { anyOf: [{ const: 'a', title: 'A' }] } },
  };
  const elicit = (params: object): AgentStep => ({
    request: 'elicitation/create',
    params: { message: 'Tell me', ...params },
  });
  const form = elicit({ mode: 'form', requestedSchema: { type: 'object', properties, required: ['count'] } });
  const link = (url: string): AgentStep => elicit({ mode: 'url', elicitationId: '1', url });
  const chat = await openAgentChat({
    turns: { go: [form, form, link('file:///etc/passwd'), link('https://example.com/')] },
  });
  await chat.send('go');
  for (const values of [{}, { count: 0 }, { count: 1.5 }, { count: 1, tags: ['b'] }]) {
    await expect(chat.answer({ choice: 'submit', values: values as never })).rejects.toMatchObject({
      code: 'wrong-answer',
    });
  }
  await chat.answer({ choice: 'submit', values: { count: 2, tags: ['a'], note: `use ${TOKEN}`, other: 'x' } });
  await chat.answer({ choice: 'reject' });
  expect(await chat.answer({ choice: 'allow' })).toMatchObject({ kind: 'link', url: 'https://example.com/' });
  await chat.ended();
  expect(chat.agent.answers().map(({ result }) => result)).toEqual([
    { action: 'accept', content: { count: 2, tags: ['a'], note: 'use [redacted]' } },
    { action: 'decline' },
    undefined,
    { action: 'accept' },
  ]);
});
