import { writeFileSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import { expect, test } from './fixture.ts';
import { chooseFromMenu, editorTabs, editorText, expectAccessible, typeAtStart } from './workbench.ts';

test('Options finds, changes and resets settings, for the user and for the workspace', async ({ launch }) => {
  const ide = await launch();
  const { page } = ide;
  await ide.command('Options…');
  const options = page.getByRole('region', { name: 'Options' });
  await expect(options.getByRole('searchbox')).toBeFocused();
  await page.keyboard.insertText('font size');
  const size = options.getByRole('spinbutton', { name: 'Font Size' });
  await size.fill('500');
  await size.press('Enter');
  await expect(options.getByRole('alert')).toContainText('72');
  await size.fill('15');
  await size.press('Enter');
  await expect.poll(() => ide.userSettings()['editor.fontSize']).toBe(15);
  await options.getByRole('button', { name: 'Reset Font Size' }).click();
  await expect(size).toHaveValue('13');

  await options.getByRole('button', { name: 'AI: OpenAI-compatible' }).click();
  await expect(options.getByRole('textbox', { name: 'Address' })).toHaveValue('https://api.openai.com/v1');
  await options.getByRole('button', { name: 'AI', exact: true }).click();
  await expectAccessible(page);

  await options.getByRole('button', { name: 'Workspace', exact: true }).click();
  await expect(options.getByRole('textbox', { name: 'Provider' })).toBeHidden();
  await options.getByRole('textbox', { name: 'Never Send' }).fill('secrets/\n*.local.json\n');
  await options.getByRole('checkbox', { name: 'Enable AI Assistance' }).click();
  await expect
    .poll(() => JSON.parse(ide.read('.codalus/settings.json')))
    .toEqual({ 'ai.exclude': ['secrets/', '*.local.json'], 'ai.enabled': false });
});

test('a rebound key runs its command, and the old key no longer does', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'one\ntwo\nthree' }, open: ['a.txt'] });
  const { page } = ide;
  await ide.command('Keyboard Shortcuts');
  await page.getByRole('searchbox').fill('Delete Line');
  await page.getByRole('button', { name: 'Change the key of Delete Line' }).click();
  await page.keyboard.press('ControlOrMeta+B');
  await expect(page.getByRole('dialog')).toContainText('Toggle Side Bar');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Use This Key' }).click();
  await expect(page.getByRole('button', { name: 'Reset the keys of Delete Line' })).toBeEnabled();
  await page.setViewportSize({ width: 620, height: 600 });
  const parts = page.locator('.options-body, .key-list .label');
  expect(await parts.evaluateAll((all) => all.map((part) => part.scrollWidth - part.clientWidth))).toEqual([0, 0]);
  await chooseFromMenu(page, 'Menu', 'Edit');
  await expect(page.getByRole('menuitem', { name: 'Undo' })).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Escape');

  await editorTabs(page).first().click();
  await typeAtStart(page, 'one', '1');
  await page.keyboard.press('ControlOrMeta+Shift+K');
  await page.keyboard.press('ControlOrMeta+B');
  await expect(editorText(page)).toHaveText('twothree');
  await expect(page.getByRole('region', { name: 'Explorer' })).toBeVisible();
});

test('settings.json completes and validates, and allows comments', async ({ launch }) => {
  const ide = await launch();
  const { page } = ide;
  writeFileSync(`${ide.userDataDir}/settings.json`, '{\n  // mine\n  "editor.nonsense": 1,\n  \n}\n');
  await ide.command('Open User Settings (JSON)');
  await expect(page.locator('.squiggly-warning')).toHaveCount(1);
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await page.locator('.view-line').nth(3).click();
  await page.keyboard.type('editor.wordW');
  await page.keyboard.press('Control+Space');
  await expect(page.locator('.suggest-widget')).toContainText('editor.wordWrap');

  // Monaco has classes with the names of ours, whose styles must not reach it.
  await expect(page.locator('.suggest-widget > .tree')).toHaveCSS('padding-left', '0px');
  await page.keyboard.press('ControlOrMeta+F');
  await expect(page.locator('.find-widget .button').first()).toHaveCSS('border-left-width', '0px');
});

test('one command imports the settings, keys and snippets of VS Code', async ({ launch }) => {
  const user = process.platform === 'darwin' ? 'Library/Application Support/Code/User' : '.config/Code/User';
  const HOME = scratchFolder({
    [`${user}/settings.json`]:
      '\uFEFF{\r\n // mine\r\n "editor.fontSize": 16, "editor.wordWrap": "bounded", "ai.enabled": true, "gitlens.x": 1,\r\n}',
    [`${user}/keybindings.json`]: '[{ "key": "alt+u", "command": "editor.action.transformToUppercase" }]',
    [`${user}/snippets/plaintext.json`]: '{ "Greeting": { "prefix": "hello", "body": ["Hello, $1!"] } }',
  });
  const ide = await launch({ files: { 'a.txt': '\nend' }, open: ['a.txt'], env: { HOME } });
  const { page } = ide;
  await ide.command('Import from VS Code…');
  const dialog = page.getByRole('alertdialog', { name: 'Import 2 settings, 1 key and 1 snippet file from VS Code?' });
  await expect(dialog).toContainText('ai.enabled, gitlens.x');
  await dialog.getByRole('button', { name: 'Import' }).click();
  await expect(page.getByText('Imported 2 settings')).toBeVisible();
  expect(ide.userSettings()).toMatchObject({ 'editor.fontSize': 16, 'editor.wordWrap': 'on' });
  expect(ide.userSettings()['ai.enabled']).toBeUndefined();

  await typeAtStart(page, 'end', 'hel');
  await page.keyboard.press('Control+Space');
  await expect(page.locator('.suggest-widget')).toContainText('Greeting');
  await page.keyboard.press('Enter');
  await page.keyboard.insertText('you');
  await page.keyboard.press('Alt+U');
  await expect(editorText(page)).toHaveText('Hello, YOU!end');
});
