import { type AgentScript, type AgentStep, type ScriptedAgent, scriptedAgent, writeFiles } from '@codalus/testkit';
import type { Locator } from '@playwright/test';
import { test as base, type Chat, expect } from './chat-fixture.ts';
import type { LaunchOptions } from './fixture.ts';
import { dialogsClosed } from './workbench.ts';

interface AgentChat extends Chat {
  agent: ScriptedAgent;
  banner: Locator;
  approval: Locator;
  put(question: string): Promise<void>;
  /** Presses a button of the approval, once it takes clicks. */
  choose(name: string): Promise<void>;
  ended(): Promise<void>;
}

type Options = LaunchOptions & { entry?: object };

const test = base.extend<{ chatWith: (script: AgentScript, options?: Options) => Promise<AgentChat> }>({
  chatWith: async ({ openChat }, use) => {
    base.skip(process.platform !== 'linux', 'Only on Linux does the sandbox hold an external agent.');
    await use(async (script, { entry, ...options } = {}) => {
      const agent = scriptedAgent(script);
      const agents = { helper: { ...agent.entry, ...entry }, broken: { command: '' } };
      const chat = await openChat({ ...options, settings: { 'ai.provider': '', 'ai.agents': agents } });
      const { page, log, box } = chat;
      const approval = page.getByRole('alertdialog');
      await chat.button('Agent: Built-in').click();
      await expect(page.getByRole('option', { name: /^broken/ })).toContainText('Skipped');
      await page.getByRole('option', { name: /^helper/ }).click();
      await expect(chat.button('Agent: helper')).toBeVisible();
      return {
        ...chat,
        agent,
        approval,
        banner: chat.view.getByRole('region', { name: 'External agent' }),
        async put(question) {
          await box.fill(question);
          await chat.button('Send').click();
          await expect(log.getByRole('article', { name: 'Your question' }).last()).toContainText(question);
        },
        choose: (name) => approval.getByRole('button', { name, exact: true }).click(),
        ended: () => expect(chat.answer).toHaveAttribute('aria-busy', 'false'),
      };
    });
  },
});

const update = (sessionUpdate: string, rest: object): AgentStep => ({ update: { sessionUpdate, ...rest } as never });
/** The catalogue says that this agent asks in the mode "default". */
const ASKING = { template: 'claude@1' };
const MODES = {
  currentModeId: 'default',
  availableModes: [
    { id: 'default', name: 'Ask' },
    { id: 'auto', name: 'Auto' },
  ],
};

test('an agent that asks has its label, modes, commands, steps, approvals and forms', async ({ chatWith }) => {
  const diff = { type: 'diff', path: '$CWD/a.txt', oldText: 'one', newText: 'two' } as const;
  const push = { ask: { toolCallId: 'p', kind: 'execute', title: 'Push', rawInput: { command: 'git push' } } } as const;
  const properties = {
    name: { type: 'string', title: 'Name' },
    size: { type: 'string', title: 'Size', enum: ['small', 'large'] },
  };
  const models = ['small', 'large'].map((value) => ({ value, name: `The ${value} one` }));
  const chat = await chatWith(
    {
      session: {
        modes: MODES,
        configOptions: [
          { id: 'm', name: 'Model', category: 'model', type: 'select', currentValue: 'small', options: models },
        ],
      },
      commands: [{ name: 'tidy', description: 'Tidy the code' }],
      turns: {
        '/tidy': [
          { think: 'Where to begin?' },
          update('plan', { entries: [{ content: 'Rename it', status: 'in_progress', priority: 'high' }] }),
          { request: 'fs/read_text_file', params: { path: '$CWD/a.txt' } },
          {
            ask: { toolCallId: 'e', kind: 'edit', title: 'Edit a.txt', content: [diff] },
            allowed: [
              { request: 'fs/write_text_file', params: { path: '$CWD/a.txt', content: 'two\n' } },
              update('tool_call_update', { toolCallId: 'e', status: 'completed' }),
            ],
          },
          push,
          { ask: { ...push.ask, toolCallId: 'again' } },
          { request: 'terminal/create', params: { command: 'cat a.txt' } },
          update('tool_call', {
            toolCallId: 't',
            kind: 'execute',
            title: 'cat a.txt',
            status: 'in_progress',
            content: [{ type: 'terminal', terminalId: '$TERMINAL' }],
          }),
          ...['wait_for_exit', 'output', 'kill', 'release'].map((verb) => ({ request: `terminal/${verb}` })),
          {
            request: 'elicitation/create',
            params: { mode: 'url', message: 'Link your account', elicitationId: '1', url: 'https://example.com/link' },
          },
          {
            request: 'elicitation/create',
            params: { mode: 'form', message: 'What shall it be?', requestedSchema: { properties, required: ['name'] } },
          },
          update('tool_call_update', { toolCallId: 't', status: 'completed' }),
          { say: 'All **tidy**.' },
        ],
      },
    },
    { files: { 'a.txt': 'one\n' }, open: ['a.txt'], entry: ASKING },
  );
  const { page, view, agent, approval, answer } = chat;
  await expect(chat.banner).toContainText('External agent: uses its own provider and data policy.');
  await expect(view).toContainText('Codalus asks you before it changes a file or runs a command.');
  await expect(view).toContainText('What its own settings allow goes ahead unasked.');
  await expect(page.getByRole('button', { name: 'AI: helper' })).toBeVisible();
  await chat.button('Mode: Ask').click();
  await page.getByRole('option', { name: 'Auto' }).click();
  await expect(view).toContainText('it changes files and runs commands without asking');
  await chat.button('Mode: Auto').click();
  await page.getByRole('option', { name: 'Ask' }).click();
  await chat.button('Agent options').click();
  await page.getByRole('option', { name: 'The large one' }).click();
  await expect(chat.button('Agent options')).toHaveText('The large one');

  await chat.box.fill('/ti');
  await page.getByRole('option', { name: /tidy/ }).click();
  await expect(chat.box).toHaveValue('/tidy ');
  await chat.button('Send').click();
  await expect(approval).toContainText(/helper asks to edit.*-one.*\+two/s);
  await expect(approval.getByRole('button', { name: 'Reject', exact: true })).toBeFocused();
  await chat.choose('Allow Once');
  await chat.review.getByRole('button', { name: 'Apply' }).click();
  await expect(approval.getByRole('region', { name: 'Command' })).toHaveText('git push');
  await chat.choose('Always Reject');
  await expect(approval.getByRole('region', { name: 'Command' })).toHaveText('cat a.txt');
  await chat.choose('Allow Once');

  await expect(approval.getByRole('region', { name: 'Address' })).toHaveText('https://example.com/link');
  await chat.choose('Reject');
  const form = page.getByRole('dialog', { name: 'helper asks' });
  await expect(answer.getByRole('group', { name: 'Step Run' }).nth(2)).toContainText('two');
  await form.getByRole('radio', { name: 'large' }).check();
  await form.getByRole('button', { name: 'Submit' }).click();
  await expect(form.getByRole('alert')).toHaveText('This needs an answer.');
  await form.getByRole('textbox', { name: 'Name' }).fill('Tidy');
  await form.getByRole('button', { name: 'Submit' }).click();
  await chat.ended();
  expect(agent.answers('terminal/output')).toMatchObject([{ result: { output: 'two\n' } }]);
  expect(agent.answers('elicitation/create')).toEqual([
    { result: { action: 'decline' } },
    { result: { action: 'accept', content: { name: 'Tidy', size: 'large' } } },
  ]);
  await expect(answer).toContainText(/helper\s*External agent.*Rename it.*Edit.*All tidy\./s);
  await expect(answer.getByRole('list', { name: 'Plan' })).toHaveText('Rename it');
  await expect(answer.getByRole('group', { name: 'Step Run' })).toHaveText([
    /always rejected/,
    /always rejected/,
    /cat a\.txt/,
  ]);
  await expect(answer.getByRole('group', { name: 'Step Edit' })).toContainText('+1 −1');
  expect(chat.read('a.txt')).toBe('two\n');
  expect(agent.received('session/prompt')).toMatchObject([{ prompt: [{ text: expect.stringMatching(/^\/tidy ?$/) }] }]);
});

test('an agent that helps itself needs consent, gets nothing of a file saved meanwhile, and is reverted', async ({
  chatWith,
}) => {
  const chat = await chatWith(
    {
      resumes: 'session/resume',
      turns: {
        restarted: [{ read: '.env' }, { write: 'new.txt', text: 'new\n' }],
        Go: [{ watch: '.env' }, { write: 'a.txt', text: 'its own\n' }, { say: 'Working. ' }, { wait: 'forever' }],
      },
    },
    { files: { '.env': 'A=old-marker\n', 'a.txt': 'mine\n' }, open: ['a.txt', '.env'] },
  );
  const { page, answer, agent, editor } = chat;
  await chat.put('Go');
  await expect(chat.approval).toContainText('Let helper act without asking?');
  await chat.choose('Allow');
  await expect(answer).toContainText('Working.');
  await page.getByRole('tab', { name: /\.env/ }).click();
  await expect(editor).toContainText('old-marker');
  await editor.click();
  await page.keyboard.insertText('B=new-marker');
  await page.keyboard.press('ControlOrMeta+S');
  await chat.ended();
  await expect(answer).toContainText('helper was restarted, because .env changed');
  await expect(answer).toContainText('.env: []');
  expect(chat.read('.env')).toContain('new-marker');
  expect([agent.seen(), agent.log().includes('marker')]).toEqual([[''], false]);

  await page.getByRole('tab', { name: /a\.txt/ }).click();
  await expect(editor).toContainText('its own');
  const card = answer.getByRole('group', { name: 'Changed files' });
  await expect(card).toContainText('2 files changed');
  await card.getByRole('button', { name: 'Revert All…' }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Apply|Revert|Restore)/ })
    .click();
  await expect(editor).toContainText('mine');
  await dialogsClosed(page);
  expect(chat.exists('new.txt')).toBe(false);

  writeFiles(chat.folder, { 'late.txt': '' });
  await answer.getByText('1 file changed between questions').click();
  await expect(answer.getByRole('button', { name: 'Revert late.txt…' })).toBeVisible();
});

test('sign-in, a crash, Stop, a failed start, turning AI off, leaving the sandbox, and quitting', async ({
  chatWith,
}) => {
  const chat = await chatWith({
    session: { modes: MODES },
    grandchild: true,
    resumes: 'session/load',
    signIn: { refuses: 'session/prompt', methods: [{ id: 'web', name: 'Test account' }] },
    turns: { Crash: [{ crash: 'Out of cheese' }], Wait: [{ say: 'Waiting' }, { wait: 'cancel' }] },
  });
  const { page, answer, agent, banner } = chat;
  await chat.put('Hello');
  await chat.choose('Allow');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: /See Its Ways/ }).click();
  await dialog.getByRole('radio', { name: /Test account/ }).check();
  await dialog.getByRole('button', { name: /^Sign In/ }).click();
  await expect(answer).toContainText('OK');
  await chat.ended();

  await chat.put('Crash');
  await expect(answer).toContainText(/helper ended with exit code 3.*Out of cheese/s);
  await chat.put('Wait');
  await expect(answer).toContainText('Waiting');
  await chat.button('Stop').click();
  await expect(answer).toContainText('Stopped.');
  await chat.command('New Chat');
  await expect.poll(agent.processes).toBe(0);

  agent.rescript({ faults: { initialize: 'crash' } });
  await chat.box.fill('H');
  await expect(banner).toContainText('The agent broke down in initialize.');
  agent.rescript({ grandchild: true });
  await banner.getByRole('button', { name: 'Try Again' }).click();
  await expect(banner).toContainText('Sandboxed');
  await expect.poll(() => agent.methods().at(-1)).toBe('session/new');
  await chat.command('Turn AI Off or On for This Workspace');
  await expect(banner).toContainText('AI is turned off for this folder');
  await expect.poll(agent.processes).toBe(0);
  await chat.command('Turn AI Off or On for This Workspace');
  await expect(banner).toContainText('Sandboxed');

  await chat.command('Manage Agents');
  await page.getByRole('option', { name: /^helper/ }).click();
  await page.getByRole('option', { name: 'Run Outside the Sandbox…' }).click();
  await page.getByRole('button', { name: 'Run Outside the Sandbox' }).click();
  await expect(banner).toContainText('helper runs outside the sandbox');
  await expect(banner).not.toContainText('Sandboxed');
  await chat.put('Hello');
  await expect(chat.approval).toContainText('It runs outside the sandbox');
  await chat.choose('Allow');
  await expect(answer).toContainText('OK');
  await expect(banner.getByRole('button', { name: 'Use the Sandbox' })).toBeVisible();
  expect(agent.processes()).toBe(2);
  await chat.restart('quit');
  await expect.poll(agent.processes).toBe(0);
});
