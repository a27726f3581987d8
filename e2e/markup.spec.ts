import { call, calls } from '@codalus/testkit';
import { scratchRepository } from '../packages/testkit/src/git.ts';
import { expect, test } from './chat-fixture.ts';
import { editorTabs, explorerRow } from './workbench.ts';

const MARKUP = '<img src=x class=planted>';
const NAME = `${MARKUP}.txt`;

test("markup in a file's name and in a tool's output stays text", async ({ openChat, server }) => {
  test.skip(process.platform === 'win32', 'Windows allows no such name.');
  const { folder } = scratchRepository();
  const { page, view, answer, send, write } = await openChat({ folder });
  async function expectText(shown) {
    await expect(shown).toContainText(MARKUP);
    await expect(page.locator('.planted')).toHaveCount(0);
  }
  write(NAME, `${MARKUP} found\n`);
  await explorerRow(page, NAME).click();
  await expectText(editorTabs(page));

  await view.getByRole('switch', { name: 'Agent' }).click();
  await send('Look.', calls(call('read_file', { path: NAME }), call('run_command', { command: `cat '${NAME}'` })));
  server.reply('Done.');
  const approval = page.getByRole('alertdialog');
  await expectText(approval);
  await approval.getByRole('button', { name: 'Allow Once' }).click();
  await expect(answer).toHaveAttribute('aria-busy', 'false', { timeout: 60_000 });
  await expectText(answer.getByRole('group', { name: 'Step read_file' }));
  const command = answer.getByRole('group', { name: 'Step run_command' });
  await command.getByRole('button', { name: 'Details' }).click();
  await expect(command).toContainText(`${MARKUP} found`);
  await expectText(command);

  await page.keyboard.press('ControlOrMeta+P');
  await expectText(page.getByRole('option'));
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+Shift+G');
  await expectText(page.getByRole('region', { name: 'Git Changes' }));
  await page.keyboard.press('ControlOrMeta+Shift+F');
  const search = page.getByRole('region', { name: 'Search' });
  await search.getByRole('textbox').first().fill('found');
  await expectText(search.getByRole('tree'));
});
