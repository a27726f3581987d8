import { randomUUID } from 'node:crypto';
import { scratchFolder } from '@codalus/testkit';
import type { Page } from '@playwright/test';
import { scratchRemote, scratchRepository } from '../packages/testkit/src/git.ts';
import { startGitServer } from '../packages/testkit/src/git-server.ts';
import { expect, test } from './fixture.ts';
import { chooseFromMenu, editorText, expectAccessible, explorerRow, typeAtStart } from './workbench.ts';

const view = (page: Page) => page.getByRole('region', { name: 'Git Changes' });
const rows = (page: Page) => view(page).getByRole('treeitem');
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const answer = (page: Page, name: string) =>
  page.getByRole('alertdialog').getByRole('button', { name, exact: true }).click();

async function pressOnRow(page: Page, text: string, name: string) {
  const row = rows(page).filter({ hasText: text });
  await row.hover();
  await row.getByRole('button', { name }).click();
}

async function enter(page: Page, box: string | RegExp, text: string) {
  await page.getByLabel(box).and(page.locator('input')).fill(text);
  await page.keyboard.press('Enter');
}

test('changes are coloured, staged by hunk, discarded and committed past a hook', async ({ launch }) => {
  const text = (first: string, last: string) => `${first}\r\n${'same\r\n'.repeat(6)}${last}`;
  const repository = scratchRepository({ 'src/a.txt': text('one', 'end'), 'b.txt': 'b\n', '.gitignore': '*.log\n' });
  repository.hook('commit-msg', 'grep -q ticket "$1" || { echo "name a ticket"; exit 1; }');
  const ide = await launch({ folder: repository.folder });
  let { page } = ide;
  await expect(page.getByTitle('Switch Branch')).toHaveText('main');
  ide.write('src/a.txt', text('ONE', 'end\r\nmore'));
  ide.write('new.txt', 'new\n');
  ide.write('debug.log', '');
  await expect(explorerRow(page, 'new.txt').getByRole('img', { name: 'Untracked' })).toHaveText('U');
  await expect(explorerRow(page, 'src').getByRole('img', { name: 'Contains changes' })).toBeVisible();
  await expect(explorerRow(page, 'debug.log').locator('.label')).toHaveClass(/tone-muted/);

  await page.keyboard.press('Control+Shift+G');
  await expect(view(page).getByRole('textbox')).toBeFocused();
  await rows(page).filter({ hasText: 'a.txt' }).click();
  await expect(page.getByText('Change 1 of 2')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Alt+F5');
  await expect(page.getByText('Change 2 of 2')).toBeVisible();
  await page.locator('.git-hunk-button').last().click();
  await expect(page.getByText('Change 1 of 1')).toBeVisible();
  expect(repository.bytes('show', ':src/a.txt').toString()).toBe(text('one', 'end\r\nmore'));
  await button(page, 'Discard Change').click();
  await answer(page, 'Discard');
  await expect(rows(page)).toHaveText([/Staged/, /a.txt/, /Untracked/, /new.txt/]);
  expect(ide.read('src/a.txt')).toBe(text('one', 'end\r\nmore'));
  await rows(page).filter({ hasText: 'a.txt' }).click();
  await button(page, 'Unstage Change').click();
  await expect(rows(page)).toHaveText([/Changes/, /a.txt/, /Untracked/, /new.txt/]);

  await rows(page).filter({ hasText: 'new.txt' }).click();
  await typeAtStart(page, 'new', 'unsaved ');
  await pressOnRow(page, 'new.txt', 'Discard');
  await expect(page.getByRole('alertdialog')).toContainText('unsaved text in new.txt');
  await answer(page, 'Delete');
  await expect.poll(() => ide.exists('new.txt')).toBe(false);

  await view(page).getByRole('textbox').fill('Add more');
  await page.keyboard.press('ControlOrMeta+Enter');
  await answer(page, 'Stage All and Commit');
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('name a ticket');
  page = await ide.restart('quit');
  await expect(view(page).getByRole('textbox')).toHaveValue('Add more');
  await view(page).getByRole('textbox').fill('Add more, ticket 1');
  await button(page, 'Commit').click();
  await expect(view(page).getByRole('textbox')).toHaveValue('');
  await view(page).getByRole('checkbox', { name: 'Amend' }).check();
  await expect(view(page).getByRole('textbox')).toHaveValue('Add more, ticket 1');
  await view(page).getByRole('textbox').fill('Add more, ticket 2');
  await button(page, 'Amend Commit').click();
  await expect.poll(() => repository.git('log', '--format=%s')).toBe('Add more, ticket 2\nStart');
});

test('gutter marks and blame follow unsaved text, and history shows each commit', async ({ launch }) => {
  const repository = scratchRepository({ 'a.txt': 'one\ntwo\nthree\n' });
  repository.commit('Shout two', { 'a.txt': 'one\nTWO\nthree\n' });
  const ide = await launch({ folder: repository.folder, open: ['a.txt'] });
  const { page } = ide;
  await typeAtStart(page, 'one', 'zero\n');
  await expect(page.locator('.git-mark.git-added')).toHaveCount(1);
  await page.keyboard.insertText('changed ');
  await page.locator('.git-mark.git-modified').first().click();
  await expect(page.getByRole('region', { name: 'Change' }).locator('pre')).toHaveText('one');
  await expectAccessible(page);
  await button(page, 'Revert').click();
  await expect(page.locator('.git-mark')).toHaveCount(0);

  await typeAtStart(page, 'one', 'zero\n');
  await ide.command('Toggle Line Blame');
  await expect(editorText(page)).toContainText(/one\s+Test.Author.*Start/);
  await page.keyboard.press('ArrowDown');
  await expect(editorText(page)).toContainText(/TWO\s+Test.Author.*Shout.two/);
  await page.keyboard.press('Alt+F5');
  await expect(editorText(page)).toContainText(/zero\s+Not.committed/);
  await ide.command('Stage Change at Caret');
  await expect(page.locator('.git-mark')).toHaveCount(0);
  expect([repository.git('show', ':a.txt'), ide.read('a.txt')]).toEqual(['zero\none\nTWO\nthree', 'one\nTWO\nthree\n']);

  await ide.command('File History');
  await expect(page.getByRole('tree', { name: 'Commits' }).getByRole('treeitem')).toHaveText([/Shout two/, /Start/]);
  await expect(editorText(page)).toContainText('TWO');
  await expectAccessible(page);
  await page.getByRole('treeitem', { name: 'Start' }).click();
  await expect(editorText(page)).toContainText('two');
});

test('a branch is made, work is stashed, and a conflict is resolved in the editor', async ({ launch }) => {
  const repository = scratchRepository({ 'a.txt': 'top\nbase\n' });
  const ide = await launch({ folder: repository.folder });
  const { page } = ide;
  const branch = page.getByTitle('Switch Branch');
  await branch.click();
  await page.getByRole('option', { name: 'Create Branch' }).click();
  await enter(page, 'New Branch', 'my side');
  await expect(branch).toHaveText('my-side');
  repository.commit('Side', { 'a.txt': 'top\nside\n' });
  ide.write('later.txt', 'later');
  await expect(branch).toHaveText('my-side*');
  await chooseFromMenu(page, 'Git', 'Stash', 'Stash Changes…');
  await enter(page, 'Stash Message', 'For later');
  await expect(branch).toHaveText('my-side');
  await branch.click();
  await page.getByRole('option', { name: 'main' }).click();
  await expect(branch).toHaveText('main');
  repository.commit('Main', { 'a.txt': 'top\nmain\n' });

  await ide.command('Merge Branch');
  await page.getByRole('option', { name: 'my-side' }).click();
  await expect(branch).toHaveText('main* (merge)');
  await rows(page).filter({ hasText: 'a.txt' }).click();
  await expect(button(page, 'Accept Both')).toBeVisible();
  await expectAccessible(page);
  await pressOnRow(page, 'a.txt', 'Mark as Resolved');
  await expect(page.getByRole('alertdialog')).toContainText('still has conflict markers');
  await answer(page, 'Cancel');
  await button(page, 'Accept Both').click();
  await page.getByRole('region', { name: 'Notifications' }).getByRole('button', { name: 'Mark as Resolved' }).click();
  await expect(view(page)).toContainText('Nothing is left to resolve');
  await button(page, 'Continue').click();
  await expect(branch).toHaveText('main');
  expect([repository.git('log', '-1', '--format=%B'), ide.read('a.txt')]).toEqual([
    "Merge branch 'my-side'\n",
    'top\nmain\nside\n',
  ]);

  await ide.command('Pop Stash');
  await page.getByRole('option', { name: 'For later' }).click();
  await expect(rows(page)).toHaveText([/Untracked/, /later.txt/]);
});

test('pull and push ask for credentials, show what a hook prints, and can be cancelled', async ({ launch }) => {
  const repository = scratchRepository({ 'a.txt': '' });
  const { remote, colleague } = scratchRemote(repository);
  colleague.commit('Theirs', { 'b.txt': '' });
  colleague.git('push');
  repository.commit('Mine', { 'c.txt': '' });
  const ide = await launch({ folder: repository.folder });
  const { page } = ide;
  const sync = page.getByTitle('Sync with origin/main');
  await expect(sync).toHaveText('0↓ 1↑');
  await ide.command('Git: Fetch');
  await expect(sync).toHaveText('1↓ 1↑');
  await chooseFromMenu(page, 'Git', 'Pull');
  await answer(page, 'Rebase');
  await expect(sync).toHaveText('0↓ 1↑');

  repository.hook('pre-push', 'echo running the tests; sleep 600');
  await chooseFromMenu(page, 'Git', 'Push');
  await expect(page.getByText('Pushing… running the tests')).toBeVisible();
  await button(page, 'Cancel').click();

  const password = randomUUID();
  const server = await startGitServer(remote.folder, 'me', password);
  try {
    repository.hook('pre-push', 'true');
    repository.git('remote', 'set-url', 'origin', server.url);
    await chooseFromMenu(page, 'Git', 'Push');
    await enter(page, /^Username for/, 'me');
    await expect(page.getByLabel(/^Password for/)).toHaveAttribute('type', 'password');
    await enter(page, /^Password for/, password);
    await expect(sync).toHaveText('0↓ 0↑');
    expect(remote.git('log', '--format=%s')).toBe('Mine\nTheirs\nStart');
  } finally {
    server.close();
  }
});

test('git waits for trust, and then offers to start a repository', async ({ launch }) => {
  const { page } = await launch({ folder: scratchFolder({ 'a.bin': Buffer.from([0, 1]) }), trust: false });
  await expect(explorerRow(page, 'a.bin')).toBeVisible();
  await page.keyboard.press('Control+Shift+G');
  await expect(view(page)).toContainText('git stays off until you trust this folder');
  await button(page, 'Trust This Folder…').click();
  await answer(page, 'Trust Folder');
  await button(page, 'Initialize Repository').click();
  await pressOnRow(page, 'a.bin', 'Stage');
  await expect(rows(page)).toHaveText([/Staged/, /a.bin/]);
  await expect(page.getByRole('tab', { name: 'Git Changes' })).toHaveText('1');
  await rows(page).last().click();
  await expect(page.getByText('This is a binary file')).toBeVisible();
});
