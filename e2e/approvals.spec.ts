import { createHold } from '@codalus/testkit';
import { type Chat, expect, test } from './chat-fixture.ts';
import { stopClock } from './page-clock.ts';
import { expectAccessible } from './workbench.ts';

const call = (tool, input) => ({ steps: [{ tool, arguments: input }] });
const lastResult = (server) => server.chats.at(-1).body.messages.at(-1).content;

async function inAgentMode(chat: Chat) {
  await chat.view.getByRole('switch', { name: 'Agent' }).click();
  const approval = chat.page.getByRole('alertdialog');
  return { ...chat, approval, choose: (name) => approval.getByRole('button', { name }).click() };
}

test('a command is shown whole, outlives a reload, and runs only when allowed', async ({ openChat, server }) => {
  const chat = await inAgentMode(await openChat({ files: { '.env': '' } }));
  const { page, approval, choose, send, answer, read } = chat;
  await send('First', call('run_command', { command: `ls .env \u202eevil${'\n'.repeat(40)}echo tail > out.txt` }));
  server.reply('Understood.');
  await expect(approval).toContainText('ls .env ⟨U+202E⟩evil↵');
  await page.reload();
  await expect(approval).toContainText('echo tail > out.txt');
  await expect(approval).toContainText('in 41 lines');
  await expect(approval).toContainText('never sent to a model: .env');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(answer).toContainText('Understood.');
  expect(lastResult(server)).toContain('rejected');

  await send('Second', call('run_command', { command: 'echo allowed | tee -a out.txt' }));
  server.reply('Done.');
  await choose('Allow Once');
  await expect(answer).toContainText('Done.');
  expect(read('out.txt')).toBe('allowed\n');

  // Escape can reject nothing without a connection, so the request must stay in sight.
  await send('Third', call('run_command', { command: 'echo waiting' }));
  await expect(approval).toBeVisible();
  const reconnect = await chat.dropConnection();
  for (let press = 0; press < 3; press++) await page.keyboard.press('Escape');
  await reconnect();
  await expect(approval).toContainText('echo waiting');
});

test('typing answers no approval, and the draft is kept', async ({ openChat, server }) => {
  const { page, approval, choose, send, box, answer } = await inAgentMode(await openChat());
  const hold = createHold();
  await send('Go', { steps: [hold, { tool: 'run_command', arguments: { command: 'echo hi' } }] });
  server.reply('Done.');
  const letPass = await stopClock(page);
  await page.keyboard.type('and then');
  hold.release();
  await page.keyboard.type(' a b c d e', { delay: 30 });
  await expect(approval).toBeHidden();
  await letPass(1000);
  await expect(approval).toBeVisible();
  await page.keyboard.type('f ');
  await choose('Allow Once');
  await expect(answer).toContainText('Done.');
  await expect(box).toHaveValue('and then a b c d ef ');
  await expect(box).toBeFocused();
});

test('an interactive command shows in the Terminal, and its input is approved too', async ({ openChat, server }) => {
  const { page, approval, choose, send, answer } = await inAgentMode(await openChat());
  await send('Go', call('run_command', { command: 'read -p "Name: " name; echo "Hi $name"', interactive: true }));
  server.reply(call('terminal_input', { text: 'there' }), 'Done.');
  await choose('Allow Once');
  await expect(approval).toContainText('there↵');
  await choose('Allow Once');
  await expect(answer).toContainText('Done.');
  expect(lastResult(server)).toContain('Hi there');
  await expect(page.getByRole('tab', { name: 'Agent (main)' })).toBeVisible();
});

test('a question is answered in the chat, and the picker sets the permission level', async ({ openChat, server }) => {
  const { page, view, send, answer, button } = await inAgentMode(await openChat());
  await button('Permission level: Ask First').click();
  await page.getByRole('option', { name: 'Deny' }).click();
  await expect(button('Permission level: Deny')).toBeVisible();

  await send('Go', call('ask_question', { question: 'Which database?', choices: ['SQLite', 'Postgres'] }));
  server.reply(call('run_command', { command: 'echo hi' }), 'Done.');
  await expect(view.getByRole('form', { name: 'The agent asks' })).toContainText('Which database?');
  await expectAccessible(page);
  await button('Postgres').click();
  await expect(answer).toContainText('Done.');
  expect(server.chats[1].body.messages.at(-1).content).toContain('Postgres');
  expect(lastResult(server)).toContain('"deny"');
});
