import type { Page } from '@playwright/test';
import { pretendMachine } from '../packages/host/src/services/connect.fixture.ts';
import { expect, test } from './fixture.ts';

test.skip(process.platform !== 'linux', 'The pretended programs are Linux shell scripts.');

const KEY = 'sk-test-0123456789abcdef';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const option = (page: Page, text: string) => page.getByRole('option').filter({ hasText: text });

async function typeInTerminal(page: Page, prompt: string, text: string): Promise<void> {
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expect(terminal.locator('.terminal-pane:not([hidden])')).toContainText(prompt);
  await expect(terminal.locator('.terminal-pane:not([hidden]) textarea')).toBeFocused();
  await page.keyboard.type(`${text}\n`);
}

test('from the empty chat: a failed test offers its fixes, and a login in the Terminal turns AI on', async ({
  launch,
}) => {
  const { bin } = pretendMachine({ signIn: { reports: true } }, 'printf "Paste the code: "; read code');
  const ide = await launch({ env: { PATH: bin } });
  const { page } = ide;
  await ide.command('AI Chat');
  await page.getByRole('group', { name: 'Or connect a coding agent' }).getByRole('button', { name: 'Claude' }).click();
  const dialog = page.getByRole('dialog', { name: 'Connect to Claude' });
  await expect(dialog.getByRole('region', { name: 'Requirements' })).toContainText('Found 24.0.0. Needs 22 or later.');
  await expect(dialog.getByRole('radio', { name: 'Claude subscription' })).toBeFocused();
  await expect(dialog.getByRole('region', { name: 'What runs' })).toContainText('0.94.0 --cli auth login --claudeai');
  await expect(button(page, 'Connect')).toBeDisabled();
  await dialog.getByRole('checkbox', { name: 'Turn on AI assistance' }).check();
  await dialog.getByRole('radio', { name: "I'm signed in already" }).check();
  await page.keyboard.press('Enter');

  await expect(dialog.getByRole('alert')).toHaveText("Claude says that you aren't signed in. Nothing was saved.");
  await expect(button(page, 'Try Again')).toBeFocused();
  expect(ide.userSettings()).toEqual({ 'ai.localServers': [] });
  await button(page, 'Use an API Key…').click();
  await expect(dialog.locator('[type=password]')).toBeFocused();
  await expect(dialog).toContainText('Enter the key first.');
  await dialog.getByRole('radio', { name: 'Claude subscription' }).check();
  await button(page, 'Connect').click();
  await expect(dialog).toContainText('Go on in the Terminal.');
  await typeInTerminal(page, 'Paste the code:', '1234');

  await expect(dialog.getByRole('status')).toHaveText('Claude is connected. Signed in: Test account.');
  expect(ide.userSettings()).toMatchObject({
    'ai.enabled': true,
    'ai.agents': { claude: { template: 'claude@0.94.0' } },
  });
  await expect(button(page, 'Start a Chat')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(button(page, 'Agent: Claude')).toBeVisible();
  await ide.command('Manage Agents…');
  await expect(option(page, 'claude@0.94.0')).toContainText('chatting');
});

test('installs a missing CLI in the Terminal, and saves an unconfirmed agent only when told to', async ({ launch }) => {
  const { bin, add, cli } = pretendMachine();
  add('downloaded', cli('1.19.5'));
  add(
    'npm',
    `case $1 in install) printf "Go on? "; read yes; cp ${bin}/downloaded ${bin}/opencode;; *) echo ${bin};; esac`,
  );
  const ide = await launch({ env: { PATH: bin }, settings: { 'ai.enabled': true } });
  const { page } = ide;
  await ide.command('Connect to an Agent…');
  await expect(page.getByRole('option')).toHaveCount(8);
  await option(page, 'OpenCode').click();
  const dialog = page.getByRole('dialog', { name: 'Connect to OpenCode' });
  await expect(dialog.getByRole('list', { name: 'Ways to install' })).toContainText(
    'npm install -g opencode-ai@1.19.5',
  );
  await expect(dialog.getByRole('checkbox')).toHaveCount(0);
  await expect(button(page, 'Connect')).toBeDisabled();
  await button(page, 'Install with npm').click();
  await typeInTerminal(page, 'Go on?', 'y');
  await expect(dialog).toContainText('Found 1.19.5.');

  await dialog.getByRole('radio', { name: "I'm signed in already" }).check();
  await button(page, 'Connect').click();
  await expect(dialog.getByRole('status')).toContainText("didn't say whether you are signed in");
  await button(page, 'Sign In…').click();
  await expect(dialog.getByRole('radio', { name: "OpenCode's login" })).toBeChecked();
  await button(page, 'Connect').click();
  await expect(button(page, 'Save Anyway')).toBeVisible();
  expect(ide.userSettings()['ai.agents']).toBeUndefined();
  await button(page, 'Save Anyway').click();
  await expect(dialog.getByRole('status')).toContainText('OpenCode is connected.');
  expect(ide.userSettings()['ai.agents']).toMatchObject({ opencode: { command: 'opencode', args: ['acp'] } });
});

test('Manage Agents checks, cancels, changes a key, opens an entry and disconnects', async ({ launch }) => {
  const signIn = { reports: true, already: true, signsOut: true };
  const { bin, agent } = pretendMachine({ signIn, faults: { 'session/new': 'hang' } });
  const claude = { command: 'npx', args: ['-y', '@agentclientprotocol/claude-agent-acp@0.94.0'] };
  const agents = { claude, broken: { command: 'a', secretEnv: ['PATH'] } };
  const ide = await launch({ env: { PATH: bin }, settings: { 'ai.enabled': true, 'ai.agents': agents } });
  const { page } = ide;
  async function manage(row: string, action: string): Promise<void> {
    await ide.command('Manage Agents…');
    await expect(option(page, row)).toBeVisible();
    await option(page, row).click();
    await option(page, action).click();
  }

  await manage('written by hand', 'Check Connection');
  await expect.poll(agent.methods).toContain('session/new');
  await page.keyboard.press('Escape');
  await expect.poll(agent.processes).toBe(0);

  agent.rescript({ signIn });
  await manage('written by hand', 'Change API Key…');
  await expect(page.locator('[type=password]')).toBeFocused();
  await page.keyboard.type(KEY);
  await expect(page.getByRole('region', { name: 'What runs' })).toContainText('ANTHROPIC_API_KEY');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('the key lasts only until Codalus closes');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  expect(agent.starts().at(-1)?.env.ANTHROPIC_API_KEY).toBe(KEY);

  await manage('Skipped: PATH changes what runs', 'Edit in settings.json');
  const line = JSON.stringify(ide.userSettings(), null, 2).split('\n').indexOf('    "broken": {') + 1;
  await expect(page.getByText(`Ln ${line}, Col 1`)).toBeVisible();

  await manage('ANTHROPIC_API_KEY kept until Codalus closes', 'Disconnect…');
  const question = page.getByRole('alertdialog', { name: 'Disconnect Claude?' });
  await expect(question).toContainText('This removes its entry in your settings, its stored key, and its permissions.');
  await expect(question.getByRole('checkbox')).not.toBeChecked();
  await question.getByRole('checkbox', { name: 'Also sign out of Claude on this computer' }).check();
  await button(page, 'Disconnect').click();
  await expect(question).toBeHidden();
  expect(agent.isSignedIn()).toBe(false);
  expect(ide.userSettings()['ai.agents']).toEqual({ broken: agents.broken });
});
