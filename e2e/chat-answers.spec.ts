import { createHold, startModelServer } from '@codalus/testkit';
import { expect, test } from './chat-fixture.ts';
import { editorTabs, expectAccessible } from './workbench.ts';

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test('paths open at their line; formulas, diagrams and tables draw, load nothing remote, and enlarge', async ({
  openChat,
}) => {
  const site = await startModelServer();
  const chat = await openChat({ files: { 'src/deep/sum.txt': 'one\ntwo\nthree\n', 'notes.txt': 'a\nb\n' } });
  const { page, answer } = chat;
  const loaded = () => page.evaluate(() => String(performance.getEntriesByType('resource').map(({ name }) => name)));
  await chat.ask('Where?', 'In `sum.txt:3`, see [the notes](notes.txt#L2). There is no src/later.txt, e.g. yet.');
  await expect(answer.getByRole('link')).toHaveText(['sum.txt:3', 'the notes']);
  await answer.getByRole('link', { name: 'sum.txt:3' }).click();
  await expect(editorTabs(page)).toHaveText(['sum.txt']);
  await expect(page.getByText('Ln 3, Col 1')).toBeVisible();
  chat.write('src/later.txt', '');
  await expect(answer.getByRole('link', { name: 'src/later.txt' })).toBeVisible();
  await chat.ask('Built?', `[![passing](${site.url}/badge.svg)](${site.url}/builds)`);
  await expect(answer.getByRole('link')).toHaveText(['Image: passing']);
  await expect(answer.getByRole('link')).toHaveAttribute('href', `${site.url}/builds`);
  expect(await loaded()).not.toMatch(/typesetting|diagram|mermaid/);

  const hold = createHold();
  const text = [
    'It costs $5 or $10, and $E = mc^2$.',
    '$$\n\\int_0^1 x^2\\,dx = \\frac{1}{3}\n$$',
    `$\\includegraphics{${site.url}/a.png} \\href{${site.url}/b}{b}$ and $\\frac{1$`,
    '| Name | Size |\n|---|--:|\n| one | 1 |',
    `\`\`\`mermaid\nflowchart LR\n  A[Ask] --> B{Gate}\n  B -->|clear| C["<img src='${site.url}/c.png'>"]\n  click A "${site.url}/d"\n\`\`\``,
    '```mermaid\nflowchart LR\n  A -->> ((\n```\n\n  The end, with  two spaces and a\ttab. ',
  ].join('\n\n');
  await chat.send('Draw  it\tnow', { steps: [text, hold], chunk: 7 });
  await expect(answer.locator('math annotation')).toContainText(['E = mc^2', '\\int_0^1']);
  await expect(answer).toContainText('It costs $5 or $10');
  await answer.getByText('It costs').selectText();
  await page.evaluate(() => document.execCommand('copy'));
  expect((await clipboard(page)).replace(/\s/g, '')).toBe('Itcosts$5or$10,andE=mc2.');
  await expect(answer.getByTitle(/This formula can't be drawn/)).toHaveText('\\frac{1');
  await expect(answer).toContainText("This diagram can't be drawn. Error at line 2");
  const diagram = answer.getByRole('img', { name: 'Diagram' });
  await expect.poll(() => diagram.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await expect(answer.locator('img, svg a, a')).toHaveCount(1);

  await diagram.click();
  const lightbox = page.getByRole('dialog', { name: 'Diagram' });
  const picture = lightbox.getByRole('img', { name: 'Diagram' });
  const zoom = lightbox.getByLabel('Zoom', { exact: true });
  await expect(zoom).not.toHaveText('100%');
  const fitted = await picture.boundingBox();
  await page.keyboard.press('+');
  expect((await picture.boundingBox()).width).toBeCloseTo(fitted.width * 1.25, 0);
  await page.keyboard.press('0');
  const corner = [Math.round(fitted.x), Math.round(fitted.y)];
  await page.mouse.move(...corner);
  await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await picture.boundingBox()).width).toBeGreaterThan(fitted.width + 1);
  await page.mouse.down();
  await page.mouse.move(corner[0] + 40, corner[1] + 30);
  await page.mouse.up();
  const moved = await picture.boundingBox();
  expect(Math.hypot(moved.x - fitted.x - 40, moved.y - fitted.y - 30)).toBeLessThan(1);
  await page.keyboard.press('0');
  await picture.dblclick();
  await expect(zoom).toHaveText('100%');
  await page.keyboard.press('Escape');
  await expect(lightbox).toBeHidden();

  hold.release();
  await expect(answer).toHaveAttribute('aria-busy', 'false');
  await expect(answer).not.toContainText('Stopped.');
  await chat.button('Show Source').click();
  await expect(answer).toContainText('A[Ask] --> B{Gate}');
  await chat.button('Expand Table').click();
  await expect(page.getByRole('dialog', { name: 'Table' }).getByRole('cell')).toHaveText(['one', '1']);
  await page.keyboard.press('Escape');
  await answer.getByRole('button', { name: 'Copy Answer' }).click();
  await expect.poll(() => clipboard(page)).toBe(text);
  await chat.button('Copy Question').last().click();
  await expect.poll(() => clipboard(page)).toBe('Draw  it\tnow');
  expect(site.requests).toEqual([]);
  await site.close();
});

test('find reaches messages that are off screen, and the rail goes to a question', async ({ openChat }) => {
  const chat = await openChat();
  const { page, view, log } = chat;
  const filler = 'Filler.\n\n'.repeat(40);
  // A tall answer scrolls its question out of the page, so it waits until the question was seen.
  async function askTall(question: string, text: string): Promise<void> {
    const hold = createHold();
    await chat.send(question, { steps: [hold, text] });
    hold.release();
    await expect(chat.answer).toHaveAttribute('aria-busy', 'false');
  }
  await askTall('First question', `${filler}A **rare** bird.\n\n${filler}`);
  await askTall('Second, about a Rare Bird', filler + filler);
  await askTall('Third question', `${filler + filler}\`\`\`ts\nlet a; // ${'far '.repeat(40)}rare bird\n\`\`\``);
  await expect(log.getByText('First question')).toHaveCount(0);

  /** The current match's paragraph or line, if the match itself is in view. */
  const shownMatch = () =>
    log.evaluate((scroller) => {
      const [range] = CSS.highlights.get('chat-current-match');
      const { x, y, width, height } = range?.getBoundingClientRect() ?? {};
      const inView = range && scroller.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      return inView && `${range} in ${range.endContainer.parentElement.closest('p, pre').textContent.slice(0, 6)}`;
    });
  await page.keyboard.press('ControlOrMeta+F');
  await expect(view.getByRole('textbox', { name: 'Find in Conversation' })).toBeFocused();
  await page.keyboard.insertText('rare bird');
  await expect(view.getByRole('search')).toContainText('3 of 3');
  await expect.poll(shownMatch).toBe('rare bird in let a;');
  await page.keyboard.press('Enter');
  await expect(view.getByRole('search')).toContainText('1 of 3');
  await expect.poll(shownMatch).toBe('rare bird in A rare');
  await page.keyboard.press('Enter');
  await expect.poll(shownMatch).toBe('Rare Bird in Second');
  await page.keyboard.press('Shift+Enter');
  await expect.poll(shownMatch).toBe('rare bird in A rare');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(chat.box).toBeFocused();

  const bars = view.getByRole('navigation', { name: 'Questions' }).getByRole('button');
  await expect(bars).toHaveCount(3);
  await bars.nth(2).hover();
  await expect(bars.nth(2)).toHaveText('Third question');
  await bars.nth(2).click();
  await expect(log.getByText('Third question')).toBeInViewport();
  await expect(bars.nth(2)).toHaveAttribute('aria-current', 'true');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect(log.getByText('Second, about')).toBeInViewport();
});

test('Enter queues, Ctrl+Enter steers, Esc stops; a question is edited and an answer retried', async ({
  openChat,
  server,
}) => {
  const chat = await openChat();
  const { page, box, log, answer, view } = chat;
  const queued = view.getByRole('list', { name: 'Queued questions' }).getByRole('listitem');
  const questions = log.getByRole('article', { name: 'Your question' });
  const asked = () =>
    server.chats.at(-1).body.messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
  async function type(text, key) {
    await box.fill(text);
    await box.press(key);
  }

  const first = createHold();
  await chat.send('One', { steps: ['Working', first, ' on it.'] });
  await expect(answer).toContainText('Working');
  await type('Two', 'Enter');
  await type('Never mind', 'Enter');
  await expect(queued).toContainText(['Two', 'Never mind']);
  await queued.last().getByRole('button', { name: 'Edit' }).click();
  await expect(box).toHaveValue('Never mind');
  server.reply({ steps: ['Going the long way', createHold()] });
  first.release();
  await expect(answer).toContainText('Going the long way');
  await expect(queued).toHaveCount(0);

  server.reply({ steps: ['Turning', createHold()] });
  await type('Three', 'ControlOrMeta+Enter');
  await expect(answer).toContainText('Turning');
  expect(asked()).toEqual(['One', 'Two', expect.stringMatching(/while you were working.*Three$/s)]);
  await box.press('Escape');
  await expect(answer).toContainText('Stopped.');

  server.reply('Second try.');
  await chat.button('Retry').click();
  await expect(answer).toContainText('Second try.');
  await questions.filter({ hasText: 'Two' }).getByRole('button', { name: 'Edit and Resend' }).click();
  await expect(log.getByRole('textbox')).toBeFocused();
  await expect(log).toContainText('Replaces 1 later question too');
  await page.keyboard.insertText(', changed');
  server.reply('Understood.');
  await page.keyboard.press('Enter');
  await expect(answer).toContainText('Understood.');
  expect(asked()).toEqual(['One', 'Two, changed']);
  await expect(questions).toHaveText(['One', 'Two, changed']);
  await chat.button('3 replaced questions').click();
  await expect(log).toContainText('Going the long way');
});
