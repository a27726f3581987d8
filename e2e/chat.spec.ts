import { createHold, startModelServer } from '@codalus/testkit';
import { expect, test } from './chat-fixture.ts';
import { expectAccessible } from './workbench.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

test('the chips say what will go, and the question says what went', async ({ openChat, server }) => {
  const files = {
    '.env': 'NOTE=private-words\n',
    'long.txt': 'words\n'.repeat(500),
    'a.ts': `let token = "${TOKEN}";\n`,
  };
  const chat = await openChat({ files, open: Object.keys(files), settings: { 'ai.chat.maxContextCharacters': 1000 } });
  const { page, view, log } = chat;
  await page.getByRole('tab', { name: 'a.ts' }).click();
  await expect(view).toContainText('Will send: a.ts.');
  await chat.button('Open files').click();
  await expect(view).toContainText('Will send: a.ts, long.txt.');
  await expect(view).toContainText("Won't send: .env.");

  await chat.ask('What are these?', 'Three files.');
  await expect(log.getByTitle(/secret/).filter({ hasText: 'Not sent: .env' })).toBeVisible();
  await expect(log).toContainText('long.txt (cut)');
  await expect(log).toContainText('1 secret redacted');
  expect(server.chats[0].raw).not.toMatch(new RegExp(`${TOKEN}|private-words`));
  await chat.button('Show What Was Sent').click();
  const sent = page.getByRole('dialog', { name: 'What Was Sent' }).locator('pre');
  await expect(sent).toHaveJSProperty('textContent', server.chats[0].body.messages.at(-1).content);
  await page.keyboard.press('Escape');

  await chat.button('New Chat').click();
  await expect(log.getByRole('article')).toHaveCount(0);
  await expect(view).toContainText('Ask about your code');
});

test('an answer is formatted, runs no HTML, loads no image and opens only web links', async ({ openChat, context }) => {
  const site = await startModelServer();
  const chat = await openChat();
  const { page, answer } = chat;
  const text = [
    '## Plan &amp; result',
    '- [x] done\n- [ ] to do',
    '| a | b |\n|---|--:|\n| 1 | 2 |',
    `![chart](${site.url}/chart.png?data=1) <img src="${site.url}/tag.png"> [run](javascript:alert(1)) [docs](${site.url}/docs)`,
    '```ts path=src/a.ts\nconst  answer = 42; // <b>\n```',
  ].join('\n\n');
  await chat.ask('Show everything', { steps: [{ reasoning: 'Let me think.' }, text], chunk: 5 });

  await expect(answer.getByRole('heading')).toHaveText('Plan & result');
  await expect(answer.getByRole('checkbox', { checked: true })).toHaveCount(1);
  await expect(answer.getByRole('cell')).toHaveText(['1', '2']);
  await expect(answer).toContainText(`<img src="${site.url}/tag.png">`);
  await expect(answer.getByRole('link')).toHaveText(['Image: chart', 'docs']);
  await expect(answer.locator('img')).toHaveCount(0);
  await expect(answer).toContainText(/scripted-model\d+:\d\d/);
  await expect(answer).toContainText('TypeScriptsrc/a.ts');
  await expect(answer).not.toContainText('Let me think.');
  await answer.getByText('Thinking').click();
  await expect(answer).toContainText('Let me think.');

  for (const [colorScheme, keyword] of [
    ['light', 'rgb(138, 54, 184)'],
    ['dark', 'rgb(199, 155, 242)'],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(answer.locator('pre').getByText('const', { exact: true })).toHaveCSS('color', keyword);
  }
  await expectAccessible(page);
  await expect(answer.locator('pre')).toHaveJSProperty('textContent', 'const  answer = 42; // <b>\n');

  expect(site.requests).toEqual([]);
  if (!page.url().startsWith('codalus:')) {
    await Promise.all([context.waitForEvent('page'), answer.getByRole('link', { name: 'docs' }).click()]);
    await expect.poll(() => site.requests[0]?.path).toBe('/docs');
  }
  await site.close();
});

test('while an answer streams: a selection stays, a reload catches up, and Stop ends it', async ({
  openChat,
  server,
}) => {
  const chat = await openChat();
  const { page, box, answer } = chat;
  const [silence, first, second] = [createHold(), createHold(), createHold()];
  await chat.send('Write it', {
    steps: [silence, 'Some words', first, ' and more.\n\n```ts\nlet a;\n```\n\nThen', second, ' never.'],
  });
  await expect(answer).toContainText(/Waiting for the model… \d+ s/);
  silence.release();
  await expect(answer).toContainText('Some words');
  await box.pressSequentially('Next');
  await box.press('Shift+Enter');
  await expect(box).toHaveValue('Next\n');

  await answer.getByText('Some words').selectText();
  first.release();
  await expect(chat.button('Apply…')).toBeDisabled();
  expect(await page.evaluate(() => String(getSelection()))).toContain('Some words');

  await page.reload();
  await expect(answer).toContainText('Some words and more.');
  await chat.button('Stop').click();
  await expect(answer).toContainText('Stopped.');
  expect(await Promise.all(server.chats.map(({ closed }) => closed))).toEqual(['aborted']);
  await expect(chat.button('Copy')).toBeEnabled();
  await expect(chat.button('Apply…')).toBeDisabled();
});

test('an answer that goes on while the connection is down is whole afterwards', async ({ openChat, server }) => {
  const chat = await openChat();
  const hold = createHold();
  await chat.send('Go on', { steps: ['Before,', hold, ' after.'] });
  await expect(chat.answer).toContainText('Before,');
  const reconnect = await chat.dropConnection();
  hold.release();
  await server.chats[0].closed;
  await reconnect();
  await expect(chat.answer).toContainText('Before, after.');
  await expect(chat.button('Send')).toBeVisible();
});

test("an input method's Enter sends nothing, and a failure offers its fix", async ({ openChat, server }) => {
  const chat = await openChat();
  await chat.box.fill('にほん');
  await expect(chat.button('Send')).toBeEnabled();
  await chat.box.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(chat.box).toHaveValue('にほん');

  await chat.ask('Hello', { status: 401, message: 'The key is not valid.' });
  await expect(chat.answer.getByRole('button', { name: 'Enter Key…' })).toBeVisible();
  server.reply('Hello again.');
  await chat.button('Try Again').click();
  await expect(chat.answer).toContainText('Hello again.');
  expect(server.chats).toHaveLength(2);
});

test('a long conversation draws only what is on screen, and follows an answer only from the end', async ({
  openChat,
  server,
}) => {
  const chat = await openChat();
  const { page, log } = chat;
  const paragraphs = (name, count) => Array.from({ length: count }, (_, index) => `${name} ${index}.\n\n`).join('');
  for (let turn = 0; turn < 12; turn++) await chat.ask(`Question ${turn}`, paragraphs('Old', 10 + (turn % 3) * 10));
  expect(await log.getByRole('article').count()).toBeLessThan(10);

  // A row above the view shrinks while the last one grows, so the list scrolls up by itself.
  await chat.ask('One more', paragraphs('Recent', 25));
  await expect(log.getByText('Recent 24.')).toBeInViewport();
  await expect(log.getByText('One more')).toBeAttached();
  await expect(log.getByText('One more')).not.toBeInViewport();
  await log.evaluate((scroller) => {
    scroller.querySelector('[data-row="24"]').style.height = '10px';
    scroller.querySelector('[data-row="25"]').style.paddingTop = '400px';
  });
  await expect(log.getByText('Recent 24.')).toBeInViewport();
  await expect(chat.button('Jump to Latest')).toBeHidden();

  const [asked, first, second] = [createHold(), createHold(), createHold()];
  server.always('Done.');
  await chat.send('A tall one', {
    steps: [asked, paragraphs('Early', 80), first, paragraphs('Middle', 40), second, paragraphs('Late', 40)],
    chunk: 20,
  });
  asked.release();
  await expect(log.getByText('Early 79.')).toBeInViewport();
  await log.hover();
  await page.mouse.wheel(0, -900);
  await expect(chat.button('Jump to Latest')).toBeVisible();
  await expect(log.getByText('Early 79.')).not.toBeInViewport();
  const read = log.getByText('Early 40.');
  // Hovering waits for the scroll to come to rest.
  await read.hover();
  const place = await read.boundingBox();
  first.release();
  await expect(log.getByText('Middle 39.')).toBeAttached();
  expect(await read.boundingBox()).toEqual(place);

  await chat.button('Jump to Latest').click();
  second.release();
  await expect(log.getByText('Late 39.')).toBeInViewport();
  // The browser has skipped the start by now, and dropped its layout.
  await chat.answer.selectText();
  await expect.poll(() => page.evaluate(() => String(getSelection()).match(/^\w+ \d+\.$/gm).length)).toBe(160);
  await page.reload();
  await expect(log.getByText('Late 39.')).toBeInViewport();
  await log.press('Home');
  await expect(log.getByText('Question 0')).toBeInViewport();
});

test("none of the chat's code loads until it is opened", async ({ launch, server }) => {
  const { page } = await launch({ files: { 'a.ts': 'let a;\n' }, open: ['a.ts'], settings: server.settings('openai') });
  const loaded = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    );
  await expect(page.getByRole('button', { name: /^AI: / })).toBeVisible();
  expect(await loaded()).not.toMatch(/ChatView|ReviewDialog|asking|Markdown/);
  await page.getByRole('button', { name: /^AI: / }).click();
  await expect(page.getByRole('textbox', { name: 'Question' })).toBeFocused();
  expect(await loaded()).toContain('ChatView');
});
