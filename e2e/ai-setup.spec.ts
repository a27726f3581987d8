import { randomUUID } from 'node:crypto';
import { createHold, freePort, type ModelServer, startModelServer, startSecretService } from '@codalus/testkit';
import type { Locator, Page } from '@playwright/test';
import { chatIn, test as chatTest, expect } from './chat-fixture.ts';
import { textUnder } from './stored.ts';
import { chooseFromMenu, expectAccessible } from './workbench.ts';

const KEY = randomUUID();

/** `keyed` is a model server that wants `KEY`. */
const test = chatTest.extend<{ keyed: ModelServer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  keyed: async ({}, use) => {
    const server = await startModelServer({ key: KEY, models: ['text-embedding-small', 'quick', 'thorough'] });
    await use(server);
    await server.close();
  },
});

const statusItem = (page: Page): Locator => page.getByRole('button', { name: /^AI: / });
const option = (page: Page, name: string): Locator => page.getByRole('option', { name: new RegExp(`^${name}`) });
const notifications = (page: Page): Locator => page.getByRole('region', { name: 'Notifications' });

async function enter(page: Page, box: string, text: string): Promise<void> {
  await page.getByLabel(box, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

for (const [api, label] of [
  ['openai', 'OpenAI-compatible'],
  ['anthropic', 'Anthropic'],
] as const) {
  test(`${label} is set up from the menu, and its key outlives a restart in no file`, async ({ launch, keyed }) => {
    test.skip(process.platform !== 'linux', 'It needs a Secret Service of its own.');
    const keyring = await startSecretService();
    try {
      const settings = { [`ai.${api}.endpoint`]: keyed.endpoint(api) };
      const ide = await launch({ settings, env: keyring.environment });
      let { page } = ide;
      await chooseFromMenu(page, 'Tools', 'AI');
      await expect(statusItem(page)).toHaveCount(0);
      expect(keyed.requests).toEqual([]);

      await chooseFromMenu(page, 'Turn On AI Assistance');
      await expect(statusItem(page)).toHaveText('AI: no provider');
      await option(page, label).click();
      if (api === 'openai') await enter(page, `${label} Address`, keyed.endpoint(api));
      await expect(page.getByLabel(`${label} Key`)).toHaveAttribute('type', 'password');
      await enter(page, `${label} Key`, KEY);
      await expect(page.getByRole('option')).toHaveText(['quick', 'thorough']);
      await option(page, 'thorough').click();
      await expect(statusItem(page)).toHaveText(`AI: ${label}`);
      await expect(page.getByRole('textbox', { name: 'Question' })).toBeFocused();
      await expect(notifications(page)).toBeEmpty();
      expect(ide.userSettings()).toMatchObject({ 'ai.enabled': true, 'ai.provider': api, 'ai.model': 'thorough' });

      page = await ide.restart('quit');
      await statusItem(page).click();
      const chat = chatIn(ide, keyed);
      const hold = createHold();
      await chat.send('Is my key still there?', { steps: ['It is', hold, '.'] });
      await expect(statusItem(page)).toHaveText('AI: working…');
      hold.release();
      await expect(chat.answer).toContainText('It is.');
      await expect(statusItem(page)).toHaveText(`AI: ${label}`);
      expect(textUnder(ide.userDataDir)).not.toContain(KEY);

      await ide.command('Configure AI Provider…');
      await enter(page, `${label} Key`, '');
      await expect(notifications(page)).toContainText('is removed');
      await chat.ask('And now?', 'Unreachable');
      await expect(chat.answer).toContainText('needs a key');
    } finally {
      await keyring.stop();
    }
  });
}

test('a running local server comes first, and needs no address or key', async ({ launch, server }) => {
  const localServers = [
    { label: 'LM Studio', provider: 'openai', endpoint: `http://127.0.0.1:${await freePort()}/v1` },
    { label: 'Ollama', provider: 'ollama', endpoint: server.endpoint('ollama') },
  ];
  const ide = await launch({ settings: { 'ai.localServers': localServers } });
  const { page } = ide;
  await ide.command('Choose AI Provider…');
  const agree = page.getByRole('alertdialog').getByRole('button', { name: 'Turn On AI Assistance' });
  await expect(agree).toBeVisible();
  expect(server.requests).toEqual([]);
  await agree.click();
  await expect(page.getByRole('option')).toHaveText([
    /^Ollama.*1 model/,
    /^OpenAI-compatible/,
    /^Ollama.*another address/,
    /^Anthropic/,
    /^Another Provider/,
  ]);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await enter(page, 'Ollama Model', 'scripted');
  await expect(statusItem(page)).toHaveText('AI: Ollama');
  expect(ide.userSettings()).toMatchObject({
    'ai.ollama.endpoint': server.endpoint('ollama'),
    'ai.model': 'scripted-model',
  });
});

test('each mistake in the set-up offers its fix, and nothing is saved before the end', async ({ launch, keyed }) => {
  test.skip(process.platform !== 'linux', "Elsewhere the key would go to the developer's own credential store.");
  const ide = await launch({ settings: { 'ai.enabled': true } });
  const { page } = ide;
  const dialog = page.getByRole('alertdialog');
  await ide.command('Choose AI Provider…');
  await option(page, 'OpenAI-compatible').click();
  await enter(page, 'OpenAI-compatible Address', 'no address');
  await expect(page.getByText('An address starts with http://')).toBeVisible();
  await enter(page, 'OpenAI-compatible Address', keyed.url);
  await enter(page, 'OpenAI-compatible Key', 'a wrong key');
  await expect(dialog).toContainText('did not accept the key');
  await expect(notifications(page)).toContainText('the key lasts only until Codalus closes');
  await dialog.getByRole('button', { name: 'Enter Key…' }).click();
  await enter(page, 'OpenAI-compatible Key', KEY);
  await expect(dialog).toContainText('It usually ends in /v1');
  await expectAccessible(page);
  expect(ide.userSettings()).toEqual({ 'ai.enabled': true, 'ai.localServers': [] });

  await dialog.getByRole('button', { name: 'Type a Model Name…' }).click();
  await enter(page, 'OpenAI-compatible Model', ' quick ');
  await statusItem(page).filter({ hasText: 'OpenAI-compatible' }).click();
  const chat = chatIn(ide, keyed);
  await chat.box.fill('Hello?');
  await chat.box.press('Enter');
  await chat.button('Change Address…').click();
  await enter(page, 'OpenAI-compatible Address', keyed.endpoint('openai'));
  await expect(option(page, 'quick')).toContainText('current');
  await page.keyboard.press('Enter');
  await expect.poll(() => ide.userSettings()).toMatchObject({ 'ai.openai.endpoint': keyed.endpoint('openai') });
  await chat.ask('Hello again?', 'Hello.');
  await expect(chat.answer).toContainText('Hello.');
});

test('AI goes off for a workspace and everywhere, which ends a running request', async ({ openChat, server }) => {
  const chat = await openChat({ files: { '.codalus/settings.json': '{\n  // Ours\n  "editor.tabSize": 2\n}\n' } });
  const { page } = chat;
  await chat.send('A private question', { steps: ['Some words', createHold()] });
  await chat.command('Turn AI Off or On for This Workspace');
  await expect(statusItem(page)).toHaveText('AI: off for this workspace');
  expect(await server.chats[0].closed).toBe('aborted');
  expect(chat.read('.codalus/settings.json')).toMatch(/\/\/ Ours[^}]*"ai.enabled": false/);

  await chat.command('Turn On AI Assistance');
  await notifications(page).getByRole('button', { name: 'Turn On for This Workspace' }).click();
  await expect(statusItem(page)).toHaveText('AI: OpenAI-compatible');
  expect(chat.read('.codalus/settings.json')).not.toContain('ai.enabled');

  await chat.command('Show AI Request Log');
  const output = page.getByRole('region', { name: 'Output' });
  await expect(output).toContainText('scripted-model');
  await expect(output).not.toContainText('private');

  await chat.command('Turn Off AI Assistance');
  await expect(statusItem(page)).toHaveCount(0);
  expect(chat.userSettings()).toMatchObject({ 'ai.enabled': false });
});
