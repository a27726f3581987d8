import { chmodSync, lstatSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from './fixture.ts';
import { editorTabs, editorText, typeAtStart } from './workbench.ts';

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test('saving changes only the bytes that were edited', async ({ launch }) => {
  const cases = {
    'mixed.txt': [Buffer.from('one\r\ntwo\nthree\r\nfour'), Buffer.from('Xone\r\ntwo\nthree\r\nfour')],
    'bom.txt': [Buffer.from('\uFEFFone\r\n'), Buffer.from('\uFEFFXone\r\n')],
    'two-boms.txt': [Buffer.from('\uFEFF\uFEFFone\n'), Buffer.from('\uFEFFX\uFEFFone\n')],
    'utf16.txt': [utf16('one é\r\n'), utf16('Xone é\r\n')],
    'separators.txt': [Buffer.from('one\u2028two\n'), Buffer.from('Xone\u2028two\n')],
  };
  const files = Object.fromEntries(Object.entries(cases).map(([name, [before]]) => [name, before]));
  const ide = await launch({ files, open: Object.keys(cases) });
  for (const [name, [, after]] of Object.entries(cases)) {
    await editorTabs(ide.page)
      .filter({ has: ide.page.getByText(name, { exact: true }) })
      .click();
    await expect(ide.page).toHaveTitle(new RegExp(`^${name}`));
    await typeAtStart(ide.page, 'one', 'X');
    await ide.page.keyboard.press('ControlOrMeta+S');
    await expect.poll(() => ide.readBytes(name)).toEqual(after);
  }
});

test('saving through a link keeps the link and the mode', async ({ launch }) => {
  const ide = await launch({ files: { 'run.sh': 'echo hi\n' } });
  chmodSync(ide.path('run.sh'), 0o750);
  symlinkSync('run.sh', ide.path('link.sh'));
  await ide.page.getByRole('treeitem', { name: 'link.sh' }).dblclick();
  await typeAtStart(ide.page, 'echo', '# ');
  await expect(editorTabs(ide.page)).toHaveAccessibleName(/unsaved/);
  await ide.page.keyboard.press('ControlOrMeta+S');
  await expect(editorTabs(ide.page)).not.toHaveAccessibleName(/unsaved/);
  expect(ide.read('run.sh')).toBe('# echo hi\n');
  expect(lstatSync(ide.path('link.sh')).isSymbolicLink()).toBe(true);
  expect(statSync(ide.path('run.sh')).mode & 0o777).toBe(0o750);
});

test('bytes that do not decode are read-only until the file is reopened in its encoding', async ({ launch }) => {
  const ide = await launch({ files: { 'old.txt': Buffer.from('caf\xe9\n', 'latin1') }, open: ['old.txt'] });
  const { page } = ide;
  await typeAtStart(page, 'caf', 'ignored');
  await page.getByRole('button', { name: 'Reopen with Encoding…' }).click();
  await page.getByRole('combobox').fill('1252');
  await page.keyboard.press('Enter');
  await expect(editorText(page)).toHaveText('café');
  await typeAtStart(page, 'café', 'à ');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.readBytes('old.txt')).toEqual(Buffer.from('\xe0 caf\xe9\n', 'latin1'));

  await page.keyboard.insertText('漢');
  await page.keyboard.press('ControlOrMeta+S');
  await page.getByRole('button', { name: 'Save as UTF-8' }).click();
  await expect.poll(() => ide.read('old.txt')).toBe('à 漢café\n');
});

test('an outside change reloads a clean editor, and asks on one with unsaved text', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'first\n' }, open: ['a.txt'] });
  const { page } = ide;
  await expect(editorText(page)).toHaveText('first');
  ide.write('a.txt', 'second\n');
  await typeAtStart(page, 'second', 'my ');
  await expect(editorTabs(page)).toHaveAccessibleName(/unsaved/);
  ide.write('a.txt', 'third\n');
  await expect(page.getByText('This file changed on disk')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+S');
  await page.getByRole('alertdialog').getByRole('button', { name: 'Compare' }).click();
  await expect(page.locator('.monaco-diff-editor')).toContainText('third');
  await expect(page.locator('.monaco-diff-editor')).toContainText('my second');
  expect(ide.read('a.txt')).toBe('third\n');
  ide.write('a.txt', 'fourth\n');
  await expect(page.locator('.monaco-diff-editor')).toContainText('fourth');

  await editorText(page).getByText('second').click();
  await page.keyboard.press('F7');
  await expect(page.getByRole('list', { name: /^Accessible Diff Viewer/ })).toContainText('fourth');
  await page.keyboard.press('Escape');
  await ide.command('Editor: Find');
  await expect(page.getByRole('textbox', { name: 'Find' })).toBeFocused();

  await page.getByRole('button', { name: 'Keep Mine' }).click();
  await expect.poll(() => ide.read('a.txt')).toBe('my second\n');
});

test('a save that fails keeps the text and says why', async ({ launch }) => {
  const ide = await launch({ files: { 'src/a.txt': 'text\n' }, open: ['src/a.txt'] });
  test.skip(ide.page.url().startsWith('codalus:'), "The desktop app asks for the file's name in the system's dialog.");
  const { page } = ide;
  await typeAtStart(page, 'text', 'my ');
  await expect(editorTabs(page)).toHaveAccessibleName(/unsaved/);
  rmSync(ide.path('src'), { recursive: true });
  ide.write('src', 'a file where the folder was');
  await page.keyboard.press('ControlOrMeta+S');
  await expect(page.getByRole('alert').filter({ hasText: "Couldn't save a.txt" })).toContainText('folder');
  await page.getByRole('button', { name: 'Save As…' }).click();
  await page.getByRole('combobox').fill(ide.path('b.txt'));
  await page.keyboard.press('Enter');
  await expect(editorTabs(page)).toHaveText('b.txt');
  expect(ide.read('b.txt')).toBe('my text\n');
});

test('binary and oversized files say so', async ({ launch }) => {
  const ide = await launch({
    files: { 'a.bin': Buffer.from([1, 0, 2, 0, 0, 0, 200]), 'huge.log': '' },
    open: ['a.bin'],
  });
  await expect(ide.page.getByText('This is a binary file (7 bytes)')).toBeVisible();
  await ide.page.getByRole('treeitem', { name: 'a.bin' }).click();
  await ide.page.keyboard.press('F2');
  await ide.page.getByRole('textbox', { name: 'New name' }).fill('b.bin');
  await ide.page.keyboard.press('Enter');
  await expect(editorTabs(ide.page)).toHaveText('b.bin');
  ide.write('a.bin', 'another file');
  await expect(ide.page.getByRole('treeitem')).toHaveText(['a.bin', 'b.bin', 'huge.log']);
  await expect(editorTabs(ide.page)).toHaveText('b.bin');
  await expect(ide.page.getByText('This is a binary file (7 bytes)')).toBeVisible();
  truncateSync(ide.path('huge.log'), 2 ** 31);
  await ide.page.getByRole('treeitem', { name: 'huge.log' }).click();
  await expect(ide.page.getByText(/This file is 2,048 MB\. Codalus opens files of up to \d+ MB/)).toBeVisible();
});

test('an untitled text is saved under a new name, and Save All saves the rest', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'a\n' }, open: ['a.txt'] });
  test.skip(ide.page.url().startsWith('codalus:'), "The desktop app asks for the file's name in the system's dialog.");
  const { page } = ide;
  await typeAtStart(page, 'a', '1');
  await ide.command('New Untitled File');
  await expect(editorText(page)).toHaveText('');
  await page.keyboard.insertText('const b = 2;');
  await ide.command('Save All');
  await page.getByRole('combobox', { name: 'Save As' }).fill('b.py');
  await page.keyboard.press('Enter');
  await expect(editorTabs(page)).toHaveText(['a.txt', 'b.py']);
  await expect(page.getByRole('button', { name: 'Python', exact: true })).toBeVisible();
  expect([ide.read('a.txt'), ide.read('b.py')]).toEqual(['1a\n', 'const b = 2;']);

  await typeAtStart(page, 'const', '#');
  for (let step = 0; step < 2; step++) await page.keyboard.press('ControlOrMeta+Z');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.read('b.py')).toBe('const b =');
});

test('closing asks about unsaved text', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'text\n' }, open: ['a.txt'] });
  const { page } = ide;
  await typeAtStart(page, 'text', 'dropped ');
  await ide.command('Close Editor');
  await page.keyboard.press('Escape');
  await expect(editorText(page)).toHaveText('dropped text');
  await ide.command('Close Editor');
  await page.getByRole('button', { name: "Don't Save" }).click();
  await expect(editorTabs(page)).toHaveCount(0);

  await ide.command('Reopen Closed Editor');
  await expect(editorText(page)).toHaveText('text');
  await typeAtStart(page, 'text', 'kept ');
  await ide.command('Close Editor');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(editorTabs(page)).toHaveCount(0);
  expect(ide.read('a.txt')).toBe('kept text\n');
});

test('auto save writes after a pause', async ({ launch }) => {
  const settings = { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 100 };
  const ide = await launch({ files: { 'a.txt': 'text\n' }, open: ['a.txt'], settings });
  await typeAtStart(ide.page, 'text', 'auto ');
  await expect.poll(() => ide.read('a.txt')).toBe('auto text\n');
});
