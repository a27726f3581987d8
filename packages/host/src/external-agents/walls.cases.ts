import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { afterTurn, answerText } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only a test uses this file
import { type AgentScript, cleanEnvironment, scratchFolder, testPlatform, writeFiles } from '@codalus/testkit';
import { describe, expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { type AgentChat, openAgentChat } from './fixture.ts';

const WRITES: AgentScript = { turns: { go: [{ run: 'echo made >new.txt; echo ran' }] } };

test('an agent that helps itself gets no hidden file or key, and what it writes can be reverted', async () => {
  const HOME = scratchFolder({ '.ssh/id_rsa': 'marker-in-home' });
  const chat = await openAgentChat(
    {
      turns: {
        go: [
          { read: '.env' },
          { run: 'cat .env ~/.ssh/id_rsa; env; echo "!.env" >>.gitignore; rm gone.txt' },
          { write: 'a.txt', text: 'changed\n' },
          { write: 'sub/new.txt', text: 'new\n' },
        ],
      },
    },
    {
      files: { '.env': 'A=marker-in-env\n', '.gitignore': 'x\n', 'a.txt': 'mine\n', 'gone.txt': 'kept\n' },
      platform: { ...testPlatform, environment: cleanEnvironment({ HOME, OTHER_API_KEY: 'marker-in-variable' }) },
    },
  );
  const { host, folder, conversation } = chat;
  const text = (name: string): string => readFileSync(`${folder}/${name}`, 'utf8');
  await host.documents.open({ path: `${folder}/a.txt` });
  const said = answerText(await chat.ask('go'));
  expect(said).toMatch(/^\.env: \[\].*HOME=/s);
  expect(said).not.toContain('marker');
  expect(text('.gitignore')).toBe('x\n');
  expect(await host.documents.open({ path: `${folder}/a.txt` })).toMatchObject({ text: 'changed\n' });

  const { turns } = await host.changes.list({ conversation });
  const listed = turns[0]?.files.map(({ action, path }) => `${action} ${path.slice(folder.length + 1)}`);
  expect(listed?.sort()).toEqual(['create sub/new.txt', 'delete gone.txt', 'edit a.txt']);
  await host.changes.revert({ conversation, turn: 0 });
  await chat.decide(true);
  await host.documents.save({ path: `${folder}/a.txt` });
  expect([text('a.txt'), text('gone.txt'), existsSync(`${folder}/sub`)]).toEqual(['mine\n', 'kept\n', false]);
  await chat.ask('hello');
  expect(JSON.stringify(chat.agent.received('session/prompt')[1])).toContain('The user reverted');
});

test('what an agent writes before and between questions is listed apart, without the work of the user', async () => {
  const later = 'until [ -e "$0/released" ]; do sleep 0.01; done; echo later >a.txt';
  const chat = await openAgentChat({}, { files: { 'a.txt': 'mine\n', 'b.txt': '' }, watch: true });
  const { host, folder, agent, conversation } = chat;
  agent.rescript({
    opening: [{ write: 'hook.txt', text: '' }],
    turns: { go: [{ write: 'answer.txt', text: '' }, { run: `sh -c '${later}' ${agent.folder} >/dev/null 2>&1 &` }] },
  });
  const cards = async (): Promise<unknown> => {
    const { turns } = await host.changes.list({ conversation });
    return Object.fromEntries(turns.map(({ turn, files }) => [turn, files.map(({ path }) => basename(path)).sort()]));
  };
  await chat.ask('go');
  await chat.type('b.txt', 'saved');
  await host.documents.save({ path: `${folder}/b.txt` });
  await host.files.create({ path: `${folder}/sub/made.txt`, kind: 'file' });
  agent.release();
  const expected = { 0: ['answer.txt'], [afterTurn(0)]: ['a.txt', 'hook.txt'] };
  await eventually(async () => expect(await cards()).toEqual(expected));

  await host.chat.send({ conversation, text: 'hello', context: [] });
  await chat.until(({ question, ending }) => question === 'hello' && ending);
  await host.agents.stop({ conversation });
  writeFiles(folder, { 'after-its-end.txt': '' });
  await host.changes.rewind({ conversation, turn: 0 });
  expect((await chat.decide(false)).files).toMatchObject([{ path: `${folder}/answer.txt` }]);
  expect(await cards()).toEqual(expected);
  await host.changes.revert({ conversation, turn: afterTurn(0), path: `${folder}/a.txt` });
  await chat.decide(true);
  expect(readFileSync(`${folder}/a.txt`, 'utf8')).toBe('mine\n');
});

test('a flag of the user makes an agent that usually asks wait for consent', async () => {
  const chat = await openAgentChat({}, { withoutConsent: true });
  const helper = { ...chat.agent.entry, template: 'opencode@1' };
  const write = (entry: object): Promise<unknown> =>
    chat.host.settings.write({ target: 'user', key: 'ai.agents', value: { helper: entry } });
  await write(helper);
  expect((await chat.status()).asks).toBe(true);
  await write({ ...helper, args: [...helper.args, '--yolo'] });
  await chat.send('go');
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ kind: 'consent', certain: false });
});

test('saving a hidden file in mid-turn restarts the agent first, and its work goes on', async () => {
  const chat = await openAgentChat(
    {
      resumes: 'session/resume',
      turns: {
        restarted: [{ read: '.env' }, { write: 'after.txt', text: '' }],
        go: [{ watch: '.env' }, { write: 'before.txt', text: '' }, { say: 'Watching. ' }, { wait: 'forever' }],
      },
    },
    { files: { '.env': 'A=old-marker\n' }, watch: true },
  );
  const { host, folder, agent, conversation } = chat;
  await chat.send('go');
  await chat.until(answerText);
  await chat.type('.env', 'B=new-marker\n');
  await host.documents.save({ path: `${folder}/.env` });

  const turn = await chat.ended();
  expect(turn).toMatchObject({
    ending: { stopReason: 'end_turn' },
    notices: [expect.stringMatching(/restarted, because \.env changed/)],
  });
  expect(answerText(turn)).toContain('.env: []');
  expect([agent.seen(), agent.received('session/resume').length]).toEqual([[''], 1]);
  expect(agent.log()).not.toContain('marker');
  expect((await host.changes.list({ conversation })).turns[0]?.files).toHaveLength(2);
});

test('a hidden file that is made between two questions is hidden from the second', async () => {
  const chat = await openAgentChat(
    { resumes: 'session/resume', turns: { go: [{ read: 'sub/.env' }] } },
    { files: { 'sub/': '' } },
  );
  await chat.ask('hello');
  writeFiles(chat.folder, { 'sub/.env': 'A=marker\n' });
  const turn = await chat.ask('go');
  expect([answerText(turn), turn.notices]).toEqual(['sub/.env: []\n\n', []]);
});

test('an agent that keeps making hidden files is not restarted for good', async () => {
  const chat = await openAgentChat({ turns: { go: [{ run: 'echo x >"$(ls | wc -l).pem"' }, { wait: 'forever' }] } });
  const { ending } = await chat.ask('go');
  expect(ending).toMatchObject({ code: 'hidden-file-changed', message: expect.stringContaining('last 5.pem') });
  expect(chat.agent.processes()).toBe(0);
});

test('until it has consent, an agent that may not ask can change nothing', async () => {
  const chat = await openAgentChat({ ...WRITES, opening: WRITES.turns?.go }, { withoutConsent: true });
  const { host, folder, agent, conversation } = chat;
  await host.agents.start({ conversation });
  await chat.send('go');
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ kind: 'consent', certain: false, sandboxed: true });
  expect((await chat.ended()).ending).toMatchObject({ code: 'no-consent' });
  expect(agent.methods()).not.toContain('session/prompt');

  await chat.send('go');
  await chat.answer({ choice: 'read-only' });
  expect(answerText(await chat.ended())).toMatch(/read-only file system/i);
  expect([(await chat.status()).walls, existsSync(`${folder}/new.txt`)]).toEqual(['read-only', false]);

  agent.rescript(WRITES);
  await host.chat.startOver();
  await chat.send('go');
  await chat.answer({ choice: 'allow' });
  expect(answerText(await chat.ended())).toBe('ran\n');
  await host.chat.startOver();
  expect(answerText(await chat.ask('go'))).toBe('ran\n');

  await host.settings.write({ target: 'user', key: 'ai.agent.permission', value: 'deny' });
  expect(answerText(await chat.ask('go'))).toMatch(/read-only file system/i);
});

test("one agent's consent is withdrawn alone, and goes when it is disconnected", async () => {
  const chat = await openAgentChat({}, { withoutConsent: true });
  const { host, agent } = chat;
  const connect = (): Promise<unknown> =>
    host.settings.write({ target: 'user', key: 'ai.agents', value: { helper: agent.entry, other: agent.entry } });
  async function consent(once?: true): Promise<void> {
    await chat.send('go');
    expect(await chat.answer({ choice: 'allow', once })).toMatchObject({ kind: 'consent' });
    await chat.ended();
  }
  await connect();
  await consent(true);
  await host.agents.withdrawPermissions({ name: 'helper' });
  await consent();
  await host.chat.startWith({ agent: 'other' });
  await consent();

  await host.agents.withdrawPermissions({ name: 'helper' });
  expect((await chat.ask('go')).ending).toMatchObject({ stopReason: 'end_turn' });
  await host.chat.startWith({ agent: 'helper' });
  await consent();
  await host.connect.disconnect({ name: 'other', signOut: false });
  await connect();
  await host.chat.startWith({ agent: 'other' });
  await consent();
});

test('without a sandbox nothing starts, until the user chooses to run outside and consents to that', async () => {
  const platform = { ...testPlatform, environment: cleanEnvironment({ PATH: scratchFolder() }) };
  const script = { turns: { go: [{ read: '.env' }] } };
  const chat = await openAgentChat(script, { platform, files: { '.env': 'A=1' }, withoutConsent: true });
  const { host, agent, conversation } = chat;
  expect((await chat.ask('go')).ending).toMatchObject({ code: 'no-sandbox' });
  expect(await chat.status()).toMatchObject({ walls: 'unavailable', obstacle: { code: 'no-sandbox' } });

  await host.agents.setSandbox({ name: 'helper', on: false });
  await host.agents.start({ conversation });
  expect([(await chat.status()).walls, agent.starts()]).toEqual(['outside', []]);
  await chat.send('go');
  expect(await chat.answer({ choice: 'allow' })).toMatchObject({ kind: 'consent', sandboxed: false });
  expect(answerText(await chat.ended())).toContain('A=1');

  await host.agents.setSandbox({ name: 'helper', on: true });
  await eventually(() => expect(agent.processes()).toBe(0));
});

describe.each([
  ['in the sandbox', {}],
  ['outside it', { sandbox: false }],
])('no process of an agent is left, %s', (_place, entry) => {
  async function open(): Promise<AgentChat> {
    const script: AgentScript = {
      grandchild: true,
      resumes: 'session/resume',
      turns: { work: [{ say: 'Working' }, { wait: 'forever' }] },
    };
    const chat = await openAgentChat(script, { entry, trustForRun: false });
    await chat.host.window.setTrust({ trusted: true });
    return chat;
  }

  async function after(chat: AgentChat, question: string, deed: () => Promise<unknown>): Promise<void> {
    await chat.send(question);
    await chat.until((turn) => (question === 'work' ? answerText(turn) : turn.ending));
    expect(chat.agent.processes()).toBeGreaterThanOrEqual(2);
    await deed();
    await eventually(() => expect(chat.agent.processes()).toBe(0));
  }

  test('after AI is turned off, trust is lost, New Chat, or the host closes', async () => {
    const chat = await open();
    const { host } = chat;
    const setAi = (value: boolean): Promise<unknown> =>
      host.settings.write({ target: 'user', key: 'ai.enabled', value });
    for (const question of ['hello', 'work']) {
      await after(chat, question, () => setAi(false));
      if (question === 'work') expect((await chat.ended()).ending).toMatchObject({ code: 'ai-off' });
      await setAi(true);
      await after(chat, question, () => host.window.setTrust({ trusted: false }));
      if (question === 'work') expect((await chat.ended()).ending).toMatchObject({ code: 'restricted' });
      expect((await chat.status()).obstacle).toMatchObject({ code: 'restricted' });
      await host.window.setTrust({ trusted: true });
    }
    await after(chat, 'hello', () => host.chat.startOver());
    await after(chat, 'work', async () => {
      await chat.dispose();
      expect(chat.agent.processes()).toBe(0);
    });
  });
});
