import { randomBytes } from 'node:crypto';
import { CHROMIUM_FLAGS, chromiumOnPath, scratchFolder, writeFiles } from '@codalus/testkit';
import { chromium, type Locator, type Page } from '@playwright/test';
import type { CommandLine } from './commands.ts';
import { FLOOD } from './editing.ts';
import { PROJECT } from './running.ts';
import type { Subject } from './subject.ts';
import { startTable, type Time } from './table.ts';
import { openWindow, userDataFor, type Window } from './window.ts';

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

const region = (name: string): string => `[aria-label="${name}"]`;

export function controlsOf(time: Time, page: Page) {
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
  const box = (name: string): Locator => page.getByRole('textbox', { name, exact: true });
  return { shown, pick, command, open, box };
}

async function timeViews(time: Time, subject: Subject, page: Page): Promise<void> {
  const { shown, pick, command, open, box } = controlsOf(time, page);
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

async function timeRunningViews(time: Time, page: Page, { host }: Window, folder: string): Promise<void> {
  const { shown, pick, command, open } = controlsOf(time, page);
  const press = (name: string, key: string, selector: string, text?: string): Promise<void> =>
    time(name, () => page.keyboard.press(key).then(() => shown(selector, text)));
  await press('build, 5,000 warnings', 'ControlOrMeta+Shift+B', '[title="Show Build Output"]', 'succeeded');
  await command('Error List', `${region('Errors and warnings')} [role=treeitem]`);
  await command('Show Build Output', `${region('Output')} .view-line`);
  await time('script, 1,000,000 lines', async () => {
    await host.solution.runScript({ project: `${folder}/package.json`, script: 'flood' });
    await shown(`${region('Output')} .view-line`, '1000000');
  });
  await command('Test Explorer', '.test-summary', '2,001');
  await command('Run All Tests', '.test-summary', 'passed in');
  await open('a file of 2,000 tests', 'many.test.mjs');
  await command('Run All Tests', '.test-summary', 'Running');
  await time('  to its end, with that file open', () => shown('.test-summary', 'passed in'));

  await open('a program', 'main.js');
  for (const key of ['ArrowDown', 'ArrowDown', 'F9']) await page.keyboard.press(key);
  await shown('.debug-glyph');
  await press('debug, to its variables', 'F5', `${region('Variables')} [role=treeitem]`, 'list');
  await press('a step', 'F10', `${region('Call Stack')} [role=treeitem]`, 'main.js:4');
  await time('open an object with 100,000 keys', async () => {
    await page.getByRole('treeitem').filter({ hasText: 'table:' }).click();
    await shown(`${region('Variables')} [aria-level="3"]`, 'key1');
  });
  await command('Debug Console', region('Program output'));
  await press('run on, printing 100,000 lines', 'F5', '.console-note', 'ended');
  await pick('ControlOrMeta+Shift+P', 'Profile Current File', 'profile it', () => shown(region('Flame graph')));
}

/** Playwright copies each frame of the socket out of the page, which can take longer than the action. It has no switch. */
async function stopCapture(page: Page): Promise<void> {
  const inner = Reflect.get(page, '_connection').toImpl(page);
  await inner.delegate._mainFrameSession._client.send('Network.disable');
}

export async function inPage(
  title: string,
  url: string,
  work: (time: Time, page: Page) => Promise<void>,
): Promise<void> {
  const browser = await chromium.launch({ executablePath: chromiumOnPath(), args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
    page.setDefaultTimeout(20_000);
    await stopCapture(page);
    await page.addInitScript(NOTE_LONG_TASKS);
    const time = startTable(title, async () => {
      await page.evaluate('window.longest = 0');
      return () => page.evaluate('new Promise((resolve) => setTimeout(() => resolve({ blocked: longest }), 100))');
    });
    await time('load, to the Explorer', async () => {
      await page.goto(url);
      await page.waitForFunction(`document.querySelector('[aria-label=Explorer] [role=treeitem]')`);
    });
    await work(time, page);
  } finally {
    await browser.close();
  }
}

/** Calls `meanwhile` while the page is still open. */
export async function timePage(subject: Subject, { url, host }: Window, meanwhile: () => Promise<void>): Promise<void> {
  await host.chat.startOver();
  await inPage('The page', url, (time, page) => timeViews(time, subject, page).then(meanwhile));
}

export async function timeDrawing({ model, program }: CommandLine): Promise<void> {
  const folder = scratchFolder(PROJECT);
  const window = await openWindow({ folder }, userDataFor(model), program);
  await inPage('The page: builds, tests, the debugger', window.url, (time, page) =>
    timeRunningViews(time, page, window, folder),
  ).finally(window.stop);
}
