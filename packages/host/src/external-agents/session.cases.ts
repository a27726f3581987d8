import { answerText, stepsOf } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only a test uses this file
import type { AgentScript, AgentStep } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { openAgentChat } from './fixture.ts';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3`;
const update = (sessionUpdate: string, rest: object): AgentStep => ({ update: { sessionUpdate, ...rest } as never });
const textsOf = (prompt: Record<string, unknown> | undefined): string[] =>
  (Object(prompt).prompt as { text: string }[]).map(({ text }) => text);

const MODES: AgentScript['session'] = {
  modes: { currentModeId: 'auto', availableModes: ['auto', 'default', 'plan'].map((id) => ({ id, name: id })) },
  configOptions: [
    { id: 'fast', name: 'Fast', type: 'boolean', currentValue: false },
    {
      id: 'model',
      name: 'Model',
      category: 'model',
      type: 'select',
      currentValue: 'small',
      options: [{ group: 'all', name: 'All', options: ['small', 'large'].map((value) => ({ value, name: value })) }],
    },
  ],
};

test('shows what the agent says, plans, does and spends, and sends it only what passed the gate', async () => {
  const cost = (amount: number): AgentStep =>
    update('usage_update', { used: 900, size: 8000, cost: { amount, currency: 'USD' } });
  const chat = await openAgentChat(
    {
      opening: [{ say: 'A banner.' }],
      turns: {
        again: [cost(0.75), { stop: 'weird' }],
        work: [
          { think: 'Hm.' },
          update('plan', { entries: [{ content: 'Edit', status: 'in_progress', priority: 'high' }] }),
          update('tool_call', {
            toolCallId: 'e',
            title: 'Edit a.txt',
            kind: 'edit',
            content: [{ type: 'diff', path: 'a.txt', oldText: 'one', newText: 'two' }],
          }),
          update('tool_call_update', { toolCallId: 'e', status: 'completed' }),
          update('tool_call', {
            toolCallId: 'r',
            title: 'Shell',
            kind: 'execute',
            status: 'in_progress',
            rawInput: { command: ['sh', '-c', 'make all'] },
            content: [{ type: 'terminal', terminalId: 'its-own' }],
          }),
          update('tool_call_update', { toolCallId: 'r', _meta: { terminal_output_delta: { data: '\x1b[31mbuilt ' } } }),
          update('tool_call_update', { toolCallId: 'r', _meta: { terminal_output: { data: 'nothing\r\n' } } }),
          update('tool_call_update', { toolCallId: 'r', status: 'failed', _meta: { terminal_exit: { exit_code: 2 } } }),
          update('notice', { severity: 'info', title: 'Nearly out of quota' }),
          cost(0.5),
          { say: 'Done.' },
        ],
      },
    },
    { files: { 'a.txt': `token = "${TOKEN}"\n`, '.env': 'HIDDEN=marker-in-env\n' } },
  );
  const files = ['a.txt', '.env'].map((name) => ({ kind: 'file' as const, path: `${chat.folder}/${name}` }));
  const turn = await chat.ask(`work with ${TOKEN}`, files);

  expect(turn).toMatchObject({
    author: 'helper',
    external: true,
    ending: { stopReason: 'end_turn' },
    plan: [{ content: 'Edit', status: 'in_progress' }],
    notices: ['Nearly out of quota'],
    usage: { cost: { amount: 0.5 } },
  });
  expect(turn.sections[0]).toEqual({ kind: 'thought', text: 'Hm.' });
  expect(answerText(turn)).toBe('Done.');
  expect(stepsOf(turn)).toMatchObject([
    {
      tool: 'Edit',
      status: 'completed',
      outcome: '+1 −1',
      locations: [{ path: `${chat.folder}/a.txt` }],
      details: [{ patch: '@@ -1,1 +1,1 @@\n-one\n+two\n' }],
    },
    { target: 'sh -c "make all"', status: 'failed', outcome: 'exit code 2', details: [{ text: 'built nothing' }] },
  ]);
  expect(textsOf(chat.agent.received('session/prompt')[0])).toEqual([
    'work with [redacted]',
    expect.stringContaining('token = "[redacted]"'),
  ]);
  expect(chat.agent.log()).not.toMatch(/ghp_|marker-in-env/);
  expect(chat.agent.starts()[0]?.cwd).not.toContain(chat.folder);
  expect(chat.agent.received('session/new')).toMatchObject([{ cwd: chat.folder, mcpServers: [{ name: 'codalus' }] }]);
  const log = await chat.host.output.read({ channel: 'AI' });
  expect(log).toMatch(/external agent: agent, helper[\s\S]*helper: tool call, completed: edit a.txt/);
  expect(log).not.toContain('Done.');

  expect(await chat.ask('again')).toMatchObject({
    ending: { stopReason: 'end_turn' },
    usage: { cost: { amount: 0.25 } },
  });
  expect(chat.agent.starts()).toHaveLength(1);
});

test('starts in the mode that asks, says what holds in each mode, and keeps the choices over a crash', async () => {
  const chat = await openAgentChat(
    {
      session: MODES,
      resumes: 'session/load',
      commands: [{ name: 'review', description: 'Review', input: { hint: 'what' } }],
      turns: {
        leave: [update('current_mode_update', { currentModeId: 'plan' })],
        crash: [{ say: 'Half' }, { crash: `Out of memory with ${TOKEN}` }],
      },
    },
    { entry: { template: 'claude@1' }, withoutConsent: true },
  );
  const { host, conversation, agent } = chat;
  const values = async (): Promise<unknown[]> => (await chat.status()).options.map(({ value }) => value);
  await host.agents.start({ conversation });
  expect(await chat.status()).toMatchObject({
    phase: 'running',
    asks: true,
    commands: [{ name: 'review', hint: 'what' }],
  });
  expect(await values()).toEqual(['default', false, 'small']);

  const modes = (await chat.status()).options[0]?.id ?? '';
  await host.agents.setOption({ conversation, id: 'model', value: 'large' });
  await host.agents.setOption({ conversation, id: 'fast', value: true });
  await expect(host.agents.setOption({ conversation, id: 'model', value: 'huge' })).rejects.toMatchObject({
    code: 'no-option',
  });
  await host.agents.setOption({ conversation, id: modes, value: 'auto' });
  expect(await chat.status()).toMatchObject({ asks: false });
  await chat.send('leave');
  expect(await chat.answer({ choice: 'allow' })).toMatchObject({ kind: 'consent', certain: true });
  await chat.ended();
  expect(await chat.status()).toMatchObject({ asks: true });

  const crashed = await chat.ask('crash');
  expect(answerText(crashed)).toBe('Half');
  expect(crashed.ending).toMatchObject({
    code: 'agent-ended',
    message: 'helper ended with exit code 3. Its last output:\nOut of memory with [redacted]',
  });
  const next = await chat.ask('hello');
  expect([answerText(next), next.notices]).toEqual(['OK', []]);
  expect(agent.received('session/load')).toMatchObject([{ sessionId: agent.received('session/prompt')[0]?.sessionId }]);
  expect(await values()).toEqual(['plan', true, 'large']);
  expect(agent.starts()).toHaveLength(2);

  await host.agents.setOption({ conversation, id: modes, value: 'auto' });
  await host.agents.setSandbox({ name: 'helper', on: false });
  await chat.ask('hello');
  expect(await values()).toEqual(['default', false, 'small']);
});

test('a session that is lost, or holds a replaced question, gives way to a new one that is told the rest', async () => {
  const faults = { 'session/resume': { code: -32603, message: 'No such session' } };
  const chat = await openAgentChat({ resumes: 'session/resume', faults });
  const { host, conversation, agent } = chat;
  await chat.ask('first');
  await host.agents.stop({ conversation });
  expect((await chat.ask('second')).notices).toEqual([expect.stringContaining('the earlier conversation is gone')]);
  expect(textsOf(agent.received('session/prompt')[1])).toEqual([
    'second',
    expect.stringContaining('User: first\n\nYou: OK'),
  ]);

  await host.chat.resend({ conversation, turn: 1, text: 'other' });
  await chat.until(({ question, ending }) => question === 'other' && ending);
  const [, second, third] = agent.received('session/prompt');
  expect(third?.sessionId).not.toBe(second?.sessionId);
  expect(textsOf(third).join()).toMatch(/^other.*first/s);
  expect(textsOf(third).join()).not.toContain('second');
});

test('a picture goes only to an agent that takes pictures, and a never-sent one to none', async () => {
  const picture = { mediaType: 'image/png', data: btoa('the pixels') } as const;
  const chat = await openAgentChat({}, { settings: { 'ai.exclude': ['private.png'] } });
  const { host, conversation, agent } = chat;
  const drop = (name: string) => host.attachments.addFile({ name, bytes: btoa(name), picture });
  expect((await chat.ask('Look', [await drop('shot.png')])).ending).toMatchObject({ code: 'no-pictures' });
  expect(agent.methods()).not.toContain('session/prompt');

  agent.rescript({ initialize: { agentCapabilities: { promptCapabilities: { image: true } } } });
  await host.agents.stop({ conversation });
  const turn = await chat.ask('Look again', [await drop('shot.png'), await drop('private.png')]);
  expect(turn).toMatchObject({ ending: { stopReason: 'end_turn' }, context: { leftOut: [{ label: 'private.png' }] } });
  const { prompt } = agent.received<{ prompt: { type: string }[] }>('session/prompt')[0] ?? {};
  expect(prompt?.filter(({ type }) => type === 'image')).toEqual([
    { type: 'image', mimeType: 'image/png', data: picture.data },
  ]);
});

test('a saved chat goes on in its session after Codalus restarts, and its cost counts toward the cap', async () => {
  const cost = (amount: number): AgentStep[] => [
    update('usage_update', { used: 1, size: 9, cost: { amount, currency: 'USD' } }),
    { say: 'OK' },
  ];
  const settings = { 'ai.chat.saveConversations': true, 'ai.usage.costCap': 1 };
  const before = await openAgentChat(
    { resumes: 'session/load', turns: { first: cost(1.5), third: cost(2) } },
    { settings },
  );
  const { agent, folder, userDataDir, conversation } = before;
  await before.ask('first');
  await before.dispose();

  const chat = await openAgentChat({}, { folder, userDataDir, withoutConsent: true });
  await chat.host.conversations.open({ id: conversation });
  await chat.send('second');
  expect(await chat.answer({ choice: 'reject' })).toMatchObject({ message: expect.stringContaining('$1.50') });
  expect((await chat.ended()).notices).toEqual([expect.stringContaining('usage cap')]);
  expect(agent.starts()).toHaveLength(1);

  await chat.send('third');
  await chat.answer({ choice: 'allow' });
  const turn = await chat.ended();
  expect([answerText(turn), turn.notices, turn.usage?.cost?.amount]).toEqual(['OK', [], 0.5]);
  const [first, third] = agent.received('session/prompt');
  expect(agent.received('session/load')).toMatchObject([{ sessionId: first?.sessionId }]);
  expect([third?.sessionId, textsOf(third)]).toEqual([first?.sessionId, ['third']]);
});

test('Stop cancels the open request, and ends an agent that ignores it', async () => {
  const chat = await openAgentChat({
    turns: {
      polite: [{ ask: { toolCallId: '1', title: 'Look' } }, { wait: 'cancel' }],
      deaf: [{ say: 'Working' }, { wait: 'forever' }],
    },
  });
  const { host, conversation, agent } = chat;
  await chat.send('polite');
  await eventually(async () => expect(await host.approvals.current()).toMatchObject({ kind: 'permission' }));
  await host.chat.stop({ conversation });
  const stopped = await chat.ended();
  expect([stopped.ending, stepsOf(stopped)[0]?.status]).toEqual([{ stopReason: 'cancelled' }, 'cancelled']);
  expect(agent.answers()).toEqual([{ result: { outcome: { outcome: 'cancelled' } } }]);
  expect(await host.approvals.current()).toBeNull();
  expect(await chat.status()).toMatchObject({ phase: 'running' });

  await chat.send('deaf');
  await chat.until(answerText);
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  await host.chat.stop({ conversation });
  // The three seconds of grace are not waited for.
  const graces = timers.mock.calls.filter(([, milliseconds]) => milliseconds === 3000);
  expect(graces).not.toEqual([]);
  for (const [expire] of graces) expire();
  expect((await chat.ended()).ending).toEqual({ stopReason: 'cancelled' });
  expect(agent.processes()).toBe(0);
});

test.each(['session/new', 'session/prompt'] as const)(
  'a refused %s waits for a sign-in, and is sent again once',
  async (refuses) => {
    const chat = await openAgentChat({ signIn: { refuses } });
    const { host, conversation, agent } = chat;
    async function signIn(done: boolean, effect?: () => void): Promise<void> {
      await chat.send('hello');
      await eventually(async () => expect(await chat.status()).toMatchObject({ awaitsSignIn: true }));
      effect?.();
      await host.agents.signedIn({ conversation, done });
    }
    await signIn(true);
    expect((await chat.ended()).ending).toMatchObject({ code: 'agent-sign-in' });
    expect(agent.received(refuses)).toHaveLength(2);

    await signIn(true, () => agent.rescript({}));
    const turn = await chat.ended();
    expect([answerText(turn), turn.notices]).toEqual(['OK', []]);
  },
);

test('says why an agent cannot start, and Stop ends a start that hangs', async () => {
  const chat = await openAgentChat({ faults: { 'session/new': 'crash' } });
  const { host, conversation, agent } = chat;
  await host.agents.start({ conversation });
  expect((await chat.status()).obstacle?.message).toContain('The agent broke down in session/new.');

  agent.rescript({ faults: { initialize: 'hang' }, prints: { stderr: 'Enter the code:\n' } });
  await chat.send('hello');
  await eventually(async () =>
    expect(await chat.status()).toMatchObject({ phase: 'starting', progress: 'Enter the code:' }),
  );
  await host.chat.stop({ conversation });
  expect((await chat.ended()).ending).toEqual({ stopReason: 'cancelled' });
  await eventually(() => expect(agent.processes()).toBe(0));

  const write = (value: unknown): Promise<unknown> => host.settings.write({ target: 'user', key: 'ai.agents', value });
  await write({ helper: { command: 'no-such-agent-program' } });
  expect((await chat.ask('hello')).ending).toMatchObject({ code: 'program-not-found' });
  await write({ helper: { ...agent.entry, secretEnv: ['PATH'] } });
  expect((await chat.status()).obstacle).toMatchObject({ code: 'bad-entry' });
  await write({});
  expect((await chat.ask('hello')).ending).toMatchObject({ code: 'no-agent' });
});
