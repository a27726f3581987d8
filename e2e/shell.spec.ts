import { readFileSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import type { Route } from '@playwright/test';
import { expect, test } from './fixture.ts';
import { chooseFromMenu, editorTabs, editorText, expectAccessible, explorerRow, typeAtStart } from './workbench.ts';

const lines = (name: string) => Array.from({ length: 100 }, (_, index) => `${name} ${index + 1}`).join('\n');

test('the welcome view opens a folder, which is restricted until it is trusted', async ({ launch }) => {
  const { page, command } = await launch({ folder: false, trust: false });
  test.skip(!page.url().startsWith('http'), "The desktop app opens the system's own dialog.");
  const folder = scratchFolder({ 'project/a.txt': '' });
  await page.getByRole('region', { name: 'Welcome' }).getByRole('button', { name: 'Open Folder…' }).click();
  await page.getByRole('combobox', { name: 'Open Folder' }).fill(`${folder}/proj`);
  await page.getByRole('option', { name: 'project' }).click();
  await page.getByRole('option', { name: 'Open project' }).click();

  await expect(explorerRow(page, 'a.txt')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Restricted Mode' })).toBeVisible();
  await page.getByRole('button', { name: 'Trust Folder' }).click();
  await expect(page.getByRole('button', { name: 'Restricted Mode' })).toBeHidden();

  await command('Close Folder');
  await expect(page.getByRole('region', { name: 'Recent folders' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'project' }).click();
  await expect(explorerRow(page, 'a.txt')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Restricted Mode' })).toBeHidden();
});

test('settings reload live, and a write keeps their comments', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'text' }, open: ['a.txt'] });
  const { page } = ide;
  const file = `${ide.userDataDir}/settings.json`;
  await expect(editorText(page)).toHaveCSS('font-size', '13px');
  writeFileSync(file, '{\n  // easier to read\n  "editor.fontSize": 17,\n}\n');
  await expect(editorText(page)).toHaveCSS('font-size', '17px');
  ide.write('.codalus/settings.json', '{ "editor.fontSize": 19 }');
  await expect(editorText(page)).toHaveCSS('font-size', '19px');

  await ide.command('Dark Theme');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  expect(readFileSync(file, 'utf8')).toMatch(/\/\/ easier to read[\s\S]*"workbench.theme": "dark"/);

  writeFileSync(file, '{\n  "editor.tabSize": "wide"\n}\n');
  await expect(page.getByRole('status').filter({ hasText: 'settings.json, line 2' })).toContainText('editor.tabSize');
});

test('menus work by mouse and by keyboard, and act on the editor', async ({ launch }) => {
  const { page } = await launch({ files: { 'a.sh': 'echo hi' }, open: ['a.sh'] });
  await typeAtStart(page, 'echo', ' ');
  await chooseFromMenu(page, 'Edit', 'Undo');
  await chooseFromMenu(page, 'Edit', 'Toggle Line Comment');
  await expect(editorText(page)).toHaveText('# echo hi');
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.press('ControlOrMeta+U');
  await expect(editorText(page)).toHaveText('echo hi');

  await chooseFromMenu(page, 'Edit');
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('menu', { name: 'View' })).toBeVisible();
  await expectAccessible(page);
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('combobox', { name: 'Command Palette' })).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.keyboard.insertText('Z');
  await expect(editorText(page)).toContainText('Z');
});

test('tabs preview, reorder and split', async ({ launch }) => {
  const { page, command } = await launch({ files: { 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' } });
  await explorerRow(page, 'a.txt').click();
  await explorerRow(page, 'b.txt').click();
  await expect(editorTabs(page)).toHaveText(['b.txt']);
  await typeAtStart(page, 'b', 'edited ');
  await explorerRow(page, 'c.txt').dblclick();
  await explorerRow(page, 'a.txt').click();
  await expect(editorTabs(page)).toHaveText(['b.txt', 'c.txt', 'a.txt']);
  await editorTabs(page).last().dragTo(editorTabs(page).first());
  await expect(editorTabs(page)).toHaveText(['a.txt', 'b.txt', 'c.txt']);

  await command('Split Editor');
  await expect(page.locator('.editor-group')).toHaveCount(2);
  await typeAtStart(page, 'a', 'both ');
  await expect(page.locator('.editor-group .view-lines')).toHaveText(['both a', 'both a']);
  await expectAccessible(page);
  await command('Close Editor');
  await expect(page.locator('.editor-group')).toHaveCount(1);
  await expect(editorText(page)).toHaveText('both a');
});

test('Back and Forward retrace jumps within and between files', async ({ launch }) => {
  const { page, command } = await launch({ files: { 'a.txt': lines('a'), 'b.txt': lines('b') }, open: ['a.txt:5'] });
  const caret = page.getByTitle('Go to Line');
  await expect(caret).toHaveText('Ln 5, Col 1');
  await command('Go to Line…');
  await page.keyboard.insertText('80:2');
  await page.keyboard.press('Enter');
  await expect(caret).toHaveText('Ln 80, Col 2');
  await explorerRow(page, 'b.txt').dblclick();
  await expect(editorText(page)).toContainText('b 1');

  await command('Go: Back');
  await expect(caret).toHaveText('Ln 80, Col 2');
  await command('Go: Back');
  await expect(caret).toHaveText('Ln 5, Col 1');
  await command('Go: Forward');
  await command('Go: Forward');
  await expect(page).toHaveTitle(/^b\.txt/);
});

test('New Window starts without a folder', async ({ launch }) => {
  const ide = await launch();
  const opening = ide.page.context().waitForEvent('page');
  await ide.command('New Window');
  await expect((await opening).getByRole('button', { name: 'Open Folder…' })).toBeVisible();
});

test('what is typed while a view loads reaches it whole', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'text' }, open: ['a.txt'] });
  test.skip(
    ide.page.url().startsWith('codalus:'),
    "The desktop app's files don't come over the network, so they can't be held up.",
  );
  const { page } = ide;
  const held: Route[] = [];
  await page.route('**/TerminalView*.js', (route) => void held.push(route));
  await page.keyboard.press('Control+`');
  await page.keyboard.type('echo typed ');
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await expect(page.getByRole('region', { name: 'Terminal' }).locator('textarea')).toBeFocused();
  await page.keyboard.type('ahead > out.txt\n');
  await expect.poll(() => ide.read('out.txt')).toBe('typed ahead\n');
  await expect(editorText(page)).toHaveText('text');

  // Nor does a view that loads late take the focus back.
  await editorText(page).click();
  await page.route('**/SearchView*.js', (route) => void held.push(route));
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await expect.poll(() => held.length).toBe(2);
  await held[1].continue();
  await expect(page.getByRole('textbox', { name: 'Search' })).toBeVisible();
  await expect(page.getByRole('combobox')).toBeFocused();
});

test('a file that loads late takes the focus only if the user stayed, and an open palette follows it', async ({
  launch,
}) => {
  const { page } = await launch({ files: { 'a.txt': 'first', 'b.txt': 'second' } });
  test.skip(page.url().startsWith('codalus:'), 'The desktop app has no socket to hold up.');
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      if (!String(message).includes('"domain":"documents","method":"open"')) send.call(this, message);
      else addEventListener('release', () => send.call(this, message), { once: true });
    };
  });
  const release = () => page.evaluate(() => dispatchEvent(new Event('release')));

  await explorerRow(page, 'a.txt').dblclick();
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.keyboard.insertText('Change Line Endings');
  await expect(page.getByText('No command matches.')).toBeVisible();
  await release();
  await expect(page.getByRole('option')).toHaveText(['File: Change Line Endings…']);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('textbox', { name: 'a.txt' })).toBeFocused();

  await explorerRow(page, 'b.txt').dblclick();
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await expect(page.getByRole('textbox', { name: 'Search' })).toBeFocused();
  await release();
  await expect(editorText(page)).toHaveText('second');
  await expect(page.getByRole('textbox', { name: 'Search' })).toBeFocused();
});
