import { call, calls, createHold } from '@codalus/testkit';
import { chatIn, expect, test } from './chat-fixture.ts';
import { textUnder } from './stored.ts';

const DOT = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

test('a conversation works in the background, asks only in its own view, and leaves nothing on disk', async ({
  openChat,
  server,
}) => {
  const chat = await openChat();
  const { page, view, log, button } = chat;
  const list = view.getByRole('region', { name: 'Conversations' });
  const [first, second] = [createHold(), createHold()];
  await view.getByRole('switch', { name: 'Agent' }).click();
  await chat.send('Paint the vermilion shed', {
    steps: ['Starting.', first, call('ask_question', { question: 'Which colour?', choices: ['Red'] })],
  });
  await button('New Chat').click();
  await expect(log.getByRole('article')).toHaveCount(0);
  await chat.ask('Something else', 'A vermilion answer.');
  await button('Conversations').click();
  await expect(list.getByRole('button', { name: /Paint the vermilion shed.*running/ })).toBeVisible();
  await expect(chat.box).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(chat.box).toBeFocused();

  first.release();
  await expect(page.getByText('“Paint the vermilion shed” is waiting for you.')).toBeVisible();
  await expect(page.getByText('Which colour?')).toBeHidden();
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  server.reply({ steps: ['Painting ', second, 'it red.'] });
  await button('Red').click();
  await expect(chat.answer).toContainText('Painting');
  await chat.command('Continue the Last Conversation');
  await expect(chat.answer).toContainText('A vermilion answer.');
  second.release();
  await expect(page.getByText('“Paint the vermilion shed” has finished.')).toBeVisible();

  await chat.box.fill('/resume it red');
  await chat.box.press('Enter');
  await expect(list.getByRole('listitem')).toHaveText([/finished.*Painting it red/]);
  await page.keyboard.press('Enter');
  await expect(chat.answer).toContainText('Painting it red.');
  await expect(page.getByText('has finished.')).toBeHidden();

  await button('New Chat').click();
  await expect(log.getByRole('article')).toHaveCount(0);
  await chat.box.fill('A vermilion draft');
  await chat.command('Continue the Last Conversation');
  await expect(chat.answer).toBeVisible();
  await expect(chat.box).toHaveValue('');
  await button('New Chat').click();
  await expect(chat.box).toHaveValue('A vermilion draft');
  await chat.restart('quit');
  expect(textUnder(chat.userDataDir) + textUnder(chat.folder)).not.toContain('vermilion');
});

test('a question that waits for its picture goes where it was typed', async ({ openChat, server }) => {
  const { page, view, box, log, button, ask, command } = await openChat();
  await ask('First', 'Yes.');
  await page.evaluate(() => {
    const decode = window.createImageBitmap.bind(window);
    const released = new Promise((resolve) => window.addEventListener('release', resolve));
    Object.assign(window, { createImageBitmap: (file: Blob) => released.then(() => decode(file)) });
  });
  await view.locator('input[type=file]').setInputFiles({ name: 'dot.png', mimeType: 'image/png', buffer: DOT });
  server.reply('A green dot.');
  await box.fill('What is this?');
  await box.press('Enter');
  await button('New Chat').click();
  await expect(log.getByRole('article')).toHaveCount(0);
  await page.evaluate(() => window.dispatchEvent(new Event('release')));
  await expect(page.getByText('“First” has finished.')).toBeVisible();
  await expect(button('Remove dot.png')).toBeHidden();
  await command('Continue the Last Conversation');
  await expect(log.getByRole('img', { name: 'dot.png' })).toBeVisible();
});

test('history is one click away, outlives kill -9 in mid-answer, and can be renamed, exported, forked and deleted', async ({
  openChat,
  server,
}) => {
  const before = await openChat({ settings: { 'ai.chat.autoTitles': false } });
  await before.view.locator('input[type=file]').setInputFiles({ name: 'dot.png', mimeType: 'image/png', buffer: DOT });
  await expect(before.button('Remove dot.png')).toBeVisible();
  await before.ask('What is this?', 'A green dot.');
  await before.button('Conversations').click();
  await before.button('Save Conversations').click();
  await expect(before.button('Save Conversations')).toBeHidden();
  await before.button('Back to the Chat').click();
  await before.send('Tell me more', { steps: ['It is small, and it was', createHold()], chunk: 4 });
  await expect.poll(() => textUnder(before.userDataDir)).toContain('was"');

  const page = await before.restart('kill');
  const chat = chatIn({ ...before, page }, server);
  await chat.command('Conversations');
  const list = chat.view.getByRole('region', { name: 'Conversations' });
  await expect(list.getByRole('searchbox')).toBeFocused();
  await expect(list.getByRole('listitem')).toHaveCount(1);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('F2');
  await page.getByLabel('Rename Conversation').fill('The dot');
  await page.keyboard.press('Enter');
  await list.getByRole('button', { name: /^The dot/ }).click();
  await expect(chat.log).toContainText('A green dot.');
  await expect(chat.log.getByRole('img', { name: 'dot.png' })).toHaveJSProperty('naturalWidth', 1);
  await expect(chat.answer).toContainText('It is small, and it was');
  await expect(chat.answer).toContainText('Codalus ended before this answer did.');

  await chat.button('Conversation Actions').click();
  await page.getByRole('menuitem', { name: 'Fork' }).click();
  await expect(chat.view.getByText('The dot (fork)')).toBeVisible();
  await chat.button('Conversations').click();
  await expect(list.getByRole('listitem')).toHaveCount(2);
  for (const left of [1, 0]) {
    await list
      .getByRole('button', { name: /^The dot/ })
      .first()
      .press('Delete');
    await page.getByRole('button', { name: 'Delete', exact: true }).click();
    await expect(list.getByRole('listitem')).toHaveCount(left);
  }
  await expect(list).toContainText('None yet.');
  await expect.poll(() => textUnder(chat.userDataDir)).not.toContain('green dot');
});

test('the gauge turns amber and red, compaction leaves a row, and a side question leaves nothing', async ({
  openChat,
  server,
}) => {
  const files = { 'a.txt': 'some words\n'.repeat(300) };
  const chat = await openChat({ files, settings: { 'ai.chat.contextWindows': { 'scripted-model': 100_000 } } });
  const { page, view, log, box } = chat;
  const gauge = view.getByRole('button', { name: /^Context: / });
  const using = (input: number) => ({ steps: ['It has words.'], usage: { input, output: 0 } });
  await view.getByRole('switch', { name: 'Agent' }).click();
  server.reply(calls(call('read_file', { path: 'a.txt' })), using(69_999));
  await box.fill('What is in a.txt?');
  await box.press('Enter');
  await expect(gauge).toHaveText('69%');
  await expect(gauge).not.toHaveClass(/tone-/);
  await chat.ask('Sure?', using(70_000));
  await expect(gauge).toHaveClass(/tone-warning/);
  await chat.ask('Really?', using(90_000));
  await expect(gauge).toHaveClass(/tone-danger/);
  await gauge.click();
  const dialog = page.getByRole('dialog', { name: 'Context' });
  await expect(dialog).toContainText(/90,000 of 100,000 tokens \(90%\).*Tool definitions.*Tool calls and results/);
  await dialog.getByRole('button', { name: 'Compact' }).click();
  await log.getByText(/^Compacted from/).click();
  await expect(log).toContainText('User: What is in a.txt?');

  server.reply('The file holds words.', 'Three **times**.');
  await box.fill('/compact the file');
  await box.press('Enter');
  await expect(log.getByText(/^Summarised from/)).toBeVisible();
  await expect(log).toContainText('The file holds words.');
  await box.fill('/btw how often did I ask?');
  await box.press('Enter');
  const aside = view.getByRole('region', { name: 'Side question' });
  await expect(aside).toContainText('Three times.');
  await aside.getByRole('button', { name: 'Dismiss' }).click();
  await expect(view).not.toContainText('how often');

  test.skip(page.url().startsWith('codalus:'), "The desktop app asks for the file's name in the system's dialog.");
  await chat.command('Export Conversation');
  await page.getByRole('option', { name: /Save as what-is-in-a-txt\.md/ }).click();
  await expect(chat.editor).toContainText('It has words.');
  expect(chat.read('what-is-in-a-txt.md')).toMatch(/^# What is in a\.txt\?\n\n## You/);
});
