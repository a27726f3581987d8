import { randomBytes } from 'node:crypto';
import { CHROMIUM_FLAGS, chromiumOnPath, writeFiles } from '@codalus/testkit';
import { chromium, type Locator, type Page } from '@playwright/test';
import { FLOOD } from './editing.ts';
import type { Subject } from './subject.ts';
import { startTable, type Time } from './table.ts';
import type { Window } from './window.ts';

const NOTE_LONG_TASKS = `window.longest = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longest = Math.max(longest, duration);
  }).observe({ type: 'longtask' })`;

/** A bitmap with three bytes to a pixel. `side` is a multiple of four, so that its rows need no padding. */
function noisePicture(side: number): Buffer {
  const [header, pixels] = [Buffer.alloc(54), randomBytes(3 * side * side)];
  header.write('BM');
  const fields = [header.length + pixels.length, 0, header.length, 40, side, side, 1 + (24 << 16)];
  for (const [index, value] of fields.entries()) header.writeUInt32LE(value, 2 + 4 * index);
  return Buffer.concat([header, pixels]);
}

async function timeViews(time: Time, subject: Subject, page: Page): Promise<void> {
  /** Looks at every frame, where Playwright's own waiting backs off. */
  async function shown(selector: string, text = ''): Promise<void> {
    const found = `[...document.querySelectorAll(${JSON.stringify(selector)})]`;
    await page.waitForFunction(`${found}.some((each) => each.textContent.includes(${JSON.stringify(text)}))`);
  }
  /** Has the choice ready in a picker, and times it from Enter. */
  async function pick(key: string, text: string, name: string, done: () => Promise<unknown>): Promise<void> {
    await page.keyboard.press(key);
    await shown('[role=combobox]:focus');
    await page.keyboard.insertText(text);
    await shown('[role=option][aria-selected=true]', text.replace(/.*\//, ''));
    await time(name, () => page.keyboard.press('Enter').then(done));
  }
  const command = (title: string, selector: string, text?: string): Promise<void> =>
    pick('ControlOrMeta+Shift+P', title, title, () => shown(selector, text));
  const open = (label: string, name: string): Promise<void> =>
    pick('ControlOrMeta+P', name, `open, ${label}`, () => shown(`[aria-label*="${name.replace(/.*\//, '')}"]:focus`));
  const region = (name: string): string => `[aria-label="${name}"]`;
  const box = (name: string): Locator => page.getByRole('textbox', { name, exact: true });

  await open('small', subject.small);
  await open('large', subject.large);
  await page.keyboard.insertText(' ');
  await shown('.tab.dirty');
  await time('save it', async () => {
    await page.keyboard.press('ControlOrMeta+S');
    await page.waitForFunction(`!document.querySelector('.tab.dirty')`);
  });
  await command('Open Changes', '.monaco-diff-editor .char-insert');
  if (subject.markdown) {
    await open('Markdown', subject.markdown);
    await command('Open Preview to the Side', `${region('Preview')} p`);
  }
  for (const side of [64, 2000]) {
    const name = `picture-${side}.bmp`;
    writeFiles(subject.folder, { [name]: noisePicture(side) });
    await pick('ControlOrMeta+P', subject.path(name), `open a picture of ${side} × ${side}`, () =>
      shown('.image-bar', `${side} × ${side}`),
    );
  }
  subject.change(2000);
  await command('Git Changes', `${region('Git Changes')} [role=treeitem]:nth-child(9)`);
  await command('Branch History', '.git-history [role=treeitem]');
  subject.reset();
  await command('Find in Files', `${region('Search')} :focus`);
  await time('find "return"', async () => {
    await box('Search').fill('return');
    await page.keyboard.press('Enter');
    await shown(`${region('Search')} [role=status]`, 'result');
  });
  await command('Options…', `${region('Options')} input[type=checkbox]`);
  await command('Keyboard Shortcuts', 'button[aria-label^="Change the key"]');
  await command('Error List', region('Error List'));
  await command('Show Usage', region('Usage'));
  await command('New Terminal', '.xterm textarea:focus');
  await time('terminal, 1,000,000 lines', async () => {
    await page.keyboard.insertText(`${FLOOD}; echo end$((1+1))`);
    await page.keyboard.press('Enter');
    await shown('.xterm-rows', 'end2');
  });
  await command('AI Chat', `${region('Question')}:focus`);
  await time('@ mention', async () => {
    await page.keyboard.type('@test');
    await shown(`${region('AI Chat')} [role=listbox][aria-busy=false] [role=option]`);
  });
  await box('Question').fill('Why?');
  await time('a question', async () => {
    await page.keyboard.press('Enter');
    await shown(`${region('Answer')}[aria-busy=false]`);
  });
}

/** Calls `meanwhile` while the page is still open. */
export async function timePage(subject: Subject, { url, host }: Window, meanwhile: () => Promise<void>): Promise<void> {
  await host.chat.startOver();
  const browser = await chromium.launch({ executablePath: chromiumOnPath(), args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
    page.setDefaultTimeout(20_000);
    await page.addInitScript(NOTE_LONG_TASKS);
    const time = startTable('The page', async () => {
      await page.evaluate('window.longest = 0');
      return () => page.evaluate('new Promise((resolve) => setTimeout(() => resolve({ blocked: longest }), 100))');
    });
    await time('load, to the Explorer', async () => {
      await page.goto(url);
      await page.waitForFunction(`document.querySelector('[aria-label=Explorer] [role=treeitem]')`);
    });
    await timeViews(time, subject, page);
    await meanwhile();
  } finally {
    await browser.close();
  }
}
