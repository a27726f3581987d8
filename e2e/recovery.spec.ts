import { expect, type Ide, test } from './fixture.ts';
import { textUnder } from './stored.ts';
import { editorTabs, editorText, explorerRow, typeAtStart } from './workbench.ts';

/** Waits until Codalus has stored each text somewhere in its own data. */
async function stored(ide: Ide, ...texts: string[]) {
  for (const text of texts) await expect.poll(() => textUnder(ide.userDataDir).replace(/\s/g, '')).toContain(text);
}

test('layout, tabs and unsaved text survive kill -9', async ({ launch }) => {
  const ide = await launch({ files: { 'src/a.txt': 'alpha\n', 'b.txt': 'beta\n' }, open: ['b.txt', 'src/a.txt'] });
  await typeAtStart(ide.page, 'alpha', 'edited-');
  await ide.command('Split Editor');
  await ide.command('New Untitled File');
  await expect(editorText(ide.page)).toHaveText('');
  await ide.page.keyboard.insertText('never-saved');
  await ide.command('View: Output');
  await stored(ide, 'edited-', 'never-saved', '"viewId":"output"', '"path":"untitled:/Untitled-1","id"');

  const page = await ide.restart('kill');
  await expect(editorTabs(page)).toHaveText(['b.txt', 'a.txt', 'a.txt', 'Untitled-1']);
  await expect(editorText(page)).toHaveText('never-saved');
  await expect(page.getByRole('region', { name: 'Output' })).toBeVisible();
  await expect(explorerRow(page, 'a.txt')).toBeVisible();
  expect(ide.read('src/a.txt')).toBe('alpha\n');
  await editorTabs(page).nth(1).click();
  await expect(editorText(page)).toHaveText('edited-alpha');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.read('src/a.txt')).toBe('edited-alpha\n');
});

test('text typed while the connection is down is kept', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'text\n' }, open: ['a.txt'] });
  const { page } = ide;
  await typeAtStart(page, 'text', 'before ');
  const reconnect = await ide.dropConnection();

  await page.keyboard.insertText('during ');
  await reconnect();

  await page.keyboard.insertText('after ');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.read('a.txt')).toBe('before during after text\n');
});

test('a file that changed on disk while the connection was down is not overwritten unasked', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'text\n' }, open: ['a.txt'] });
  const { page } = ide;
  await expect(editorText(page)).toHaveText('text');
  const reconnect = await ide.dropConnection();

  await typeAtStart(page, 'text', 'my ');
  ide.write('a.txt', 'theirs\n');
  await reconnect();
  await expect(page.getByText('This file changed on disk')).toBeVisible();
  await expect(editorText(page)).toHaveText('my text');
});

test('two windows on one folder edit the same text', async ({ launch, context }) => {
  const ide = await launch({ files: { 'a.txt': 'text\n' }, open: ['a.txt'] });
  test.skip(!ide.page.url().startsWith('http'), 'The desktop app has one window for each folder.');
  await typeAtStart(ide.page, 'text', 'one ');
  await expect(editorTabs(ide.page)).toHaveAccessibleName(/unsaved/);
  const second = await context.newPage();
  await second.goto(ide.page.url());
  await explorerRow(second, 'a.txt').click();
  await typeAtStart(second, 'one text', 'two ');
  await expect(editorText(ide.page)).toHaveText('two one text');
});

test('an edit whose answer was lost is neither dropped nor doubled', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'text\n' }, open: ['a.txt'] });
  const { page } = ide;
  await expect(editorText(page)).toHaveText('text');
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      if (String(message).includes('baseVersion')) this.onmessage = null;
      send.call(this, message);
    };
    addEventListener('mend', () => Object.assign(WebSocket.prototype, { send }));
  });
  await typeAtStart(page, 'text', 'dispatched-');
  await stored(ide, 'dispatched-');
  const reconnect = await ide.dropConnection();

  await page.keyboard.type('offline-');
  await page.evaluate(() => dispatchEvent(new Event('mend')));
  await reconnect();

  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.read('a.txt')).toBe('dispatched-offline-text\n');
});

test('unsaved text stays in sight when its other tab has never been shown', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'alpha\n', 'b.txt': 'beta\n' }, open: ['a.txt'] });
  const { page } = ide;
  await ide.command('Split Editor');
  await explorerRow(page, 'b.txt').dblclick();
  await stored(ide, 'b.txt","id"');
  await page.reload();
  await editorTabs(page).first().click();
  await typeAtStart(page, 'alpha', 'edited ');
  await ide.command('Close Editor');
  await expect(editorTabs(page)).toHaveText(['a.txt', 'b.txt']);
  await ide.command('Save All');
  await expect.poll(() => ide.read('a.txt')).toBe('edited alpha\n');
});
