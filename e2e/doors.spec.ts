import { scratchFolder } from '@codalus/testkit';
import type { Page } from '@playwright/test';
import { expect, test } from './fixture.ts';

const lines = (page: Page) => page.locator('.monaco-editor .view-lines');

async function typeAtEnd(page: Page, text: string): Promise<void> {
  await lines(page).click();
  await page.keyboard.press('End');
  await page.keyboard.type(text);
}

async function goToFolder(page: Page, folder: string): Promise<void> {
  const url = new URL(page.url());
  url.searchParams.set('folder', folder);
  await page.evaluate((href) => location.assign(href), url.href);
}

test('a file named on the command line opens at its line, ready to edit and save', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'one\ntwo\nthree\n' }, open: ['a.txt:2'] });
  await expect(lines(ide.page)).toContainText('three');

  await ide.page.keyboard.type('2 ');
  await ide.page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.read('a.txt')).toBe('one\n2 two\nthree\n');
});

test('text typed while the connection is down is saved after it returns', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'one' }, open: ['a.txt'] });
  await typeAtEnd(ide.page, ' two');
  const restore = await ide.dropConnection();
  await ide.page.keyboard.type(' three');
  await restore();
  await ide.page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => ide.read('a.txt')).toBe('one two three');
});

test('unsaved text is back after a quit', async ({ launch }) => {
  const ide = await launch({ files: { 'a.txt': 'one' }, open: ['a.txt'] });
  await typeAtEnd(ide.page, ' two');
  await expect(lines(ide.page)).toHaveText('one two');
  await expect(lines(await ide.restart('quit'))).toHaveText('one two');
  expect(ide.read('a.txt')).toBe('one');
});

test('the address chooses the folder, and a missing one is explained', async ({ launch }) => {
  const { page } = await launch({ files: { 'first.txt': '' } });
  const other = scratchFolder({ 'second.txt': '' });
  await expect(page.getByRole('treeitem', { name: 'first.txt' })).toBeVisible();
  await goToFolder(page, other);
  await expect(page.locator('[role=treeitem]', { hasText: 'second.txt' })).toBeAttached();
  await goToFolder(page, `${other}/gone`);
  await expect(page.getByRole('alert')).toContainText(`${other}/gone does not exist`);
});
