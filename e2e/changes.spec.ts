import { call, calls, type Script } from '@codalus/testkit';
import { type Chat, expect, test } from './chat-fixture.ts';
import { stopClock } from './page-clock.ts';
import { expectAccessible } from './workbench.ts';

const PRICES = `export function net(items) {
  return items.reduce((sum, item) => sum - item.price, 0);
}

export function tax(amount) {
  return amount * 0.2;
}

export function total(items) {
  return net(items) + tax(net(items));
}
`;
const patch = (...lines) => call('apply_patch', { patch: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });
const read = calls(call('read_file', { path: 'src/prices.js' }));

async function askAgent({ view, box, button }: Chat, server, question: string, ...replies: Script[]) {
  await view.getByRole('switch', { name: 'Agent' }).setChecked(true);
  server.reply(...replies);
  await box.fill(question);
  await expect(button('Send')).toBeEnabled();
  await box.press('Enter');
}

test('a patch is taken by file and by hunk, and the rest goes back with a note', async ({ openChat, server }) => {
  const chat = await openChat({ files: { 'src/prices.js': PRICES, 'old.txt': 'old\n' } });
  const { page, review } = chat;
  const change = patch(
    '*** Update File: src/prices.js',
    '-  return items.reduce((sum, item) => sum - item.price, 0);',
    '+  return items.reduce((sum, item) => sum + item.price, 0);',
    '@@',
    '-  return amount * 0.2;',
    '+  return amount * 0.25;',
    '*** Add File: .gitignore',
    '+dist/',
    '*** Delete File: old.txt',
  );
  await askAgent(chat, server, 'Fix the sum', read, calls(change), 'The sum is right now.');
  await expect(review).toContainText('0.25');
  await expect(review).toContainText('decides which files are never sent');
  await expect(review.getByRole('button', { name: 'Reject' })).toBeFocused();
  await expectAccessible(page);
  await review.getByRole('checkbox', { name: 'Include the change at line 6' }).uncheck();
  await expect(review.locator('.monaco-container')).not.toContainText('0.25');
  await review.getByRole('button', { name: 'old.txt' }).click();
  await review.getByRole('checkbox', { name: 'Include old.txt' }).uncheck();
  await review.getByRole('textbox', { name: 'Note to the model' }).fill('The tax stays');
  await review.getByRole('button', { name: 'Apply Selected' }).click();

  const card = chat.answer.getByRole('group', { name: 'Changed files' });
  await expect(card).toContainText('2 files changed');
  expect(server.chats.at(-1).raw).toMatch(/rejected: at line 6.*not done: delete old\.txt.*The tax stays/);
  expect([chat.read('src/prices.js'), chat.read('old.txt'), chat.read('.gitignore')]).toEqual([
    PRICES,
    'old\n',
    'dist/\n',
  ]);
  await expect(chat.editor).toContainText('sum + item');
  await expectAccessible(page);

  await card.getByRole('button', { name: /^prices\.js/ }).click();
  const changes = page.getByRole('dialog', { name: 'Changes' });
  await expect(changes).toContainText('sum - item');
  await changes.getByRole('button', { name: 'Revert…' }).click();
  await review.getByRole('button', { name: 'Apply' }).click();
  await expect(chat.editor).toContainText('sum - item');
  await expect(card).toContainText('reverted');
});

test('keys meant for the question box answer no review, and Stop closes it', async ({ openChat, server }) => {
  const chat = await openChat({ files: {} });
  const { page, review } = chat;
  await askAgent(chat, server, 'Add a file', calls(call('write_file', { path: 'a.txt', content: 'a\n' })));
  await expect(review).toBeVisible();
  await stopClock(page);
  await page.keyboard.type('and then\n');
  await expect(chat.box).toHaveValue('and then');
  await expect(review).toBeVisible();
  await page.reload();
  await expect(review).toContainText('Creates the file');
  await review.getByRole('button', { name: 'Stop' }).click();
  await expect(review).toBeHidden();
  expect(chat.exists('a.txt')).toBe(false);
});

test('Rewind takes back an edit and a command, and can be undone', async ({ openChat, server }) => {
  test.skip(process.platform === 'win32');
  const files = { 'src/prices.js': PRICES, 'docs/guide.md': '# Guide\n', 'docs/api/index.md': '# API\n' };
  const chat = await openChat({ files, open: ['src/prices.js'] });
  const { page, review } = chat;
  const edit = call('edit_file', { path: 'src/prices.js', old_text: 'sum - item', new_text: 'sum + item' });
  const command = call('run_command', { command: 'rm -r docs && head -c 9000000 /dev/zero > big.bin' });
  await askAgent(chat, server, 'Tidy up', read, calls(edit), calls(command), 'Done.');
  await review.getByRole('button', { name: 'Apply' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Allow Once' }).click();
  const card = chat.answer.getByRole('group', { name: 'Changed files' });
  await expect(card).toContainText("big.bin can't be reverted: it is larger than 8 MB.");
  expect([chat.exists('docs'), chat.read('src/prices.js')]).toEqual([false, PRICES.replace('sum -', 'sum +')]);

  await chat.button('Rewind').click();
  await expect(review).toContainText('3 files');
  await review.getByRole('button', { name: 'Apply' }).click();
  await expect(review).toBeHidden();
  expect(Object.keys(files).map(chat.read)).toEqual(Object.values(files));
  await expect(chat.editor).toContainText('sum - item');

  await chat.button('Undo Rewind…').click();
  await review.getByRole('button', { name: 'Apply' }).click();
  await expect(chat.editor).toContainText('sum + item');
  await expect.poll(() => chat.exists('docs')).toBe(false);

  await chat.button('Conversation Actions').click();
  await page.getByRole('menuitem', { name: 'Fork' }).click();
  await expect(card).toContainText("can't revert them, and doesn't list what its commands changed.");
  await card.getByRole('button', { name: /^prices\.js/ }).click();
  await expect(card).toContainText('+  return items.reduce((sum, item) => sum + item.price, 0);');
  await expect(card.getByRole('button', { name: /Revert/ })).toHaveCount(0);
});
