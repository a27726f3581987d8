import { call, calls } from '@codalus/testkit';
import { expect, test } from './chat-fixture.ts';
import { expectAccessible } from './workbench.ts';

test("an agent's edit pauses the build until it is reviewed and resumed", async ({ openChat, server }) => {
  const build = "require('fs').writeFileSync('built.txt', 'first');\n";
  const chat = await openChat({
    files: { 'package.json': '{ "name": "shop", "scripts": { "build": "node build.cjs" } }', 'build.cjs': build },
    settings: { 'ai.agent.pauseProjectCode': true, 'ai.agent.permission': 'safe' },
  });
  const { page } = chat;
  await chat.view.getByRole('switch', { name: 'Agent' }).setChecked(true);
  const edit = call('edit_file', { path: 'build.cjs', old_text: 'first', new_text: 'second' });
  server.reply(calls(call('read_file', { path: 'build.cjs' })), calls(edit), 'Changed.');
  await chat.box.fill('Change the build');
  await chat.button('Send').click();
  await expect(chat.answer).toContainText('Changed.');
  const status = page.getByRole('button', { name: 'Code paused: 1 file to review' });
  await expect(status).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+B');
  await page.getByRole('button', { name: 'Review and Resume…' }).click();
  const dialog = page.getByRole('dialog', { name: 'Project Code Is Paused' });
  await expect(dialog).toContainText(/first.*second/s);
  await expect(dialog.getByRole('button', { name: 'Stay Paused' })).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.reload();
  await status.click();
  await dialog.getByRole('button', { name: 'Resume' }).click();
  await expect(status).toBeHidden();
  await page.keyboard.press('ControlOrMeta+Shift+B');
  await expect.poll(() => chat.read('built.txt')).toBe('second');
});
