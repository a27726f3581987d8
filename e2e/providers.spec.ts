import { startModelServer, startProxy } from '@codalus/testkit';
import { chatIn, expect, test } from './chat-fixture.ts';
import { editorText, expectAccessible, expectDialogToFit } from './workbench.ts';

test('a far provider is reached only after consent, and takes over a conversation', async ({ launch, server }) => {
  const far = await startModelServer({
    models: ['gemini-big', 'gemini-small'],
    key: 'far-key',
    contextTokens: 1_000_000,
  });
  const proxy = await startProxy(Number(new URL(far.url).port));
  const settings = { ...server.settings('ollama'), 'ai.enabled': false };
  const ide = await launch({ files: { 'a.ts': 'export {};' }, open: ['a.ts'], settings, env: proxy.env });
  const { page } = ide;
  const button = (name) => page.getByRole('button', { name, exact: true }).last();

  await expect(editorText(page)).toContainText('export');
  for (const keys of ['Control+`', 'Control+Shift+G', 'Control+Shift+F']) await page.keyboard.press(keys);
  for (const command of ['Options', 'MCP Servers…', 'AI Providers…']) await ide.command(command);
  await expect(page.getByRole('region', { name: 'Ollama' })).toBeVisible();
  expect([proxy.asked, server.requests]).toEqual([[], []]);

  await ide.command('Turn On AI Assistance');
  const chat = chatIn(ide, server);
  await chat.ask('First question', 'From Ollama');
  await button('Add Provider…').click();
  await button('Gemini').click();
  await expectDialogToFit(page);
  await page.getByLabel('Address').fill('http://models.example');
  await page.getByLabel('API Key', { exact: true }).fill('far-key');
  await page.getByRole('dialog').getByRole('button', { name: 'Test' }).click();
  const consent = page.getByRole('alertdialog');
  await expect(consent).toContainText(/Send data to models\.example.*isn't encrypted/s);
  await page.keyboard.press('Enter');
  await expect(consent).toBeHidden();
  expect(proxy.asked).toEqual([]);
  await page.getByRole('dialog').getByRole('button', { name: 'Test' }).click();
  await button('Agree and Allow').click();
  await expect(page.getByRole('dialog')).toContainText('It lists 2 models');
  await button('Save').click();
  await expect(page.getByRole('region', { name: 'Gemini' })).toContainText('Gemini API');

  await button('Choose Model…').click();
  const picker = page.getByRole('dialog', { name: 'Choose Model' });
  await button('Judge').click();
  await picker.getByRole('option', { name: 'gemini-small' }).dblclick();
  await expect(picker.getByRole('option', { name: 'In use gemini-small' })).toBeVisible();
  await button('Chat').click();
  await page.keyboard.type('gem big');
  await picker.getByLabel('Reasoning effort').selectOption('high');
  await picker.getByRole('combobox', { name: 'Search models' }).press('Shift+Enter');
  await expect(picker.getByRole('option', { name: /Favourites/ })).toBeVisible();
  await expectAccessible(page);
  await button('Use for Chat').click();
  await expect(picker).toBeHidden();
  await chatIn(ide, far).ask('Second question', 'From Gemini');
  expect(far.chats[0].raw).toMatch(/First question.*From Ollama.*Second question.*"HIGH"/);

  await button('Withdraw models.example').click();
  await expect(button('Withdraw models.example')).toBeHidden();
  await chat.box.fill('Third question');
  await chat.box.press('Enter');
  await expect(chat.button('Review and Allow…')).toBeVisible();
  expect([new Set(proxy.asked), far.chats.length]).toEqual([new Set(['models.example:80']), 1]);
  await page.getByRole('region', { name: 'Gemini' }).getByRole('button', { name: 'Remove' }).click();
  await consent.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('region', { name: 'Gemini' })).toBeHidden();
  proxy.close();
  await far.close();
});
