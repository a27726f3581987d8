import { createHold } from '@codalus/testkit';
import { scratchRemote, scratchRepository } from '../packages/testkit/src/git.ts';
import { expect, test } from './chat-fixture.ts';
import { expectAccessible } from './workbench.ts';

test('an error is fixed from the lightbulb and the Error List, and tests get their own file', async ({
  openChat,
  server,
}) => {
  const broken = 'export const total = 1;\nexport const double = totl * 2;\n';
  const fixed = broken.replace('totl', 'total');
  const files = { 'sum.ts': broken, 'package.json': '{ "devDependencies": { "vitest": "4" } }' };
  const chat = await openChat({ files, open: ['sum.ts:2'] });
  const { page, review } = chat;
  server.always(`\`\`\`ts\n${fixed}\`\`\``);

  await page.keyboard.press('ControlOrMeta+Shift+M');
  const problem = page.getByRole('region', { name: 'Error List' }).getByRole('treeitem', { name: /totl/ });
  await problem.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Fix with AI' }).click();
  await review.getByRole('button', { name: 'Reject' }).click();
  expect(server.chats[0].raw).toContain("Cannot find name 'totl'");

  await problem.dblclick();
  await expect(page.locator('.squiggly-error')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+.');
  // Monaco takes no click until the pointer has moved over its menu.
  await page.locator('.action-widget').getByText('Fix with AI').hover({ force: true });

  await page.locator('.action-widget').getByText('Fix with AI').click();
  await review.getByRole('button', { name: 'Apply', exact: true }).click();
  await chat.expectSaved('sum.ts', fixed);

  server.reply('```ts path="sum.test.ts"\nit("doubles");\n```');
  await chat.command('Generate Tests with AI');
  await chat.button('Apply…').click();
  expect(server.chats[2].raw).toMatch(/total \* 2.*Framework: vitest.*sum\.test\.ts/);
  await review.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect.poll(() => chat.read('sum.test.ts')).toBe('it("doubles");\n');
});

test('a commit message and a pull request are written, and no text of the user is lost', async ({ launch, server }) => {
  const repository = scratchRepository({ 'a.txt': 'one\n', 'pull_request_template.md': '## Why\n' });
  const { remote } = scratchRemote(repository);
  repository.git('remote', 'set-url', 'origin', 'git@gitlab.example:team/app.git');
  repository.git('remote', 'set-url', '--push', 'origin', remote.folder);
  const ide = await launch({ folder: repository.folder, settings: server.settings('openai') });
  const { page } = ide;
  const button = (name) => page.getByRole('button', { name, exact: true });
  ide.write('a.txt', 'two\n');
  repository.git('add', '--all');

  await page.keyboard.press('Control+Shift+G');

  const message = page.getByRole('textbox', { name: 'Commit message' });
  await message.fill('mine');
  server.reply({ steps: ['Count', createHold()] }, 'Count to two');
  await button('Write Commit Message with AI').click();
  await expect(message).toHaveValue('Count');
  await button('Stop Writing').click();
  await expect(message).toHaveValue('mine');
  await button('Write Commit Message with AI').click();
  await expect(message).toHaveValue('Count to two');
  await button('Bring Back My Message').click();
  await expect(message).toHaveValue('mine');
  await button('Commit').click();
  await expect(message).toHaveValue('');

  await ide.command('Create Pull Request…');
  await expect(button('Push and Continue on gitlab.example')).toBeDisabled();
  await page
    .getByRole('region', { name: 'Create Pull Request' })
    .getByRole('button', { name: 'Create Branch…' })
    .click();
  await page.getByLabel('New Branch').and(page.locator('input')).fill('two');
  await page.keyboard.press('Enter');
  await expect(button('Push and Continue on gitlab.example')).toBeEnabled();
  const description = page.getByRole('textbox', { name: 'Description' });
  await expect(description).toHaveValue('## Why\n');
  server.reply('Count to two\n\n## Why\nOne was too few.');
  await button('Write with AI').click();
  await expect(description).toHaveValue('## Why\nOne was too few.');
  await expectAccessible(page);
  await page.evaluate(() => Object.assign(window, { open: (address) => Object.assign(window, { opened: address }) }));
  await button('Push and Continue on gitlab.example').click();
  await page.getByRole('option', { name: 'origin', exact: true }).click();
  await expect
    .poll(() => page.evaluate(() => decodeURIComponent(window.opened)))
    .toBe(
      'https://gitlab.example/team/app/-/merge_requests/new?merge_request[source_branch]=two&merge_request[target_branch]=main&merge_request[title]=Count+to+two&merge_request[description]=##+Why\nOne+was+too+few.',
    );
  expect(remote.git('log', '-1', '--format=%s', 'two')).toBe('mine');

  await ide.command('Turn AI Off or On for This Workspace');
  await expect(page.getByRole('button', { name: /with AI/ })).toHaveCount(0);
});
