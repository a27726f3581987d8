import { isRunning, scratchFolder } from '@codalus/testkit';
import type { Locator, Page } from '@playwright/test';
import { expect, type Ide, type LaunchOptions, test } from './fixture.ts';
import { chooseFromMenu, editorText, expectAccessible, explorerRow } from './workbench.ts';

test.skip(process.platform === 'win32', 'These tests type at a POSIX shell.');

const BASH = {
  'terminal.shell': 'bash',
  'terminal.shellArguments': ['--norc'],
  'terminal.environment': { PS1: 'ready$ ' },
};

const panel = (page: Page): Locator => page.getByRole('region', { name: 'Terminal' });
const screen = (page: Page): Locator => panel(page).locator('.xterm-rows:visible');
const tabs = (page: Page): Locator => page.getByRole('tablist', { name: 'Terminals' }).getByRole('tab');

async function expectPrompt(page: Page): Promise<void> {
  await expect(screen(page)).toHaveText(/ready\$\s*$/);
  await expect(panel(page).locator('textarea:focus')).toBeAttached();
}

async function enter(page: Page, line: string): Promise<void> {
  // xterm ignores inserted text while it takes a key to be down, as after a shortcut that moved the focus.
  await page.keyboard.press('Shift');
  await page.keyboard.insertText(line);
  await page.keyboard.press('Enter');
}

async function withTerminal(
  launch: (options: LaunchOptions) => Promise<Ide>,
  options: LaunchOptions = {},
): Promise<Ide> {
  const ide = await launch({ ...options, settings: { ...BASH, ...options.settings } });

  await ide.page.keyboard.press('Control+`');
  await expectPrompt(ide.page);
  return ide;
}

/** Ctrl+clicks the start of the last row with this text, once the pointer has made it a link. */
async function followLink(page: Page, text: RegExp): Promise<void> {
  const row = screen(page).locator('> div').filter({ hasText: text }).last();
  const { x, y } = (await row.boundingBox()) ?? { x: 0, y: 0 };
  await page.mouse.move(x + 12, y + 6);
  await expect(panel(page).locator('.xterm')).toHaveAttribute('title', /^Open /);
  await page.keyboard.down('ControlOrMeta');
  await page.mouse.click(x + 12, y + 6);
  await page.keyboard.up('ControlOrMeta');
}

test("runs a shell with the login environment, follows the panel's size, and leaves the shell its keys", async ({
  launch,
}) => {
  const HOME = scratchFolder({ '.bash_profile': 'export FROM_PROFILE=yes' });
  const ide = await withTerminal(launch, { env: { HOME, SHELL: '/bin/bash', CODALUS_API_KEY: 'private' } });
  const { page } = ide;
  await enter(page, 'echo "profile=$FROM_PROFILE key=$CODALUS_API_KEY. größe 漢字"; stty size > before');
  await expect(screen(page)).toContainText('profile=yes key=. größe 漢字');

  await page.keyboard.insertText('echo kept dropped');
  await page.keyboard.press('Control+W');
  await enter(page, '> words');
  await expect.poll(() => ide.read('words')).toBe('kept\n');

  await page.setViewportSize({ width: 1000, height: 900 });
  const columns = (name: string): number => Number(ide.read(name).split(' ')[1]);
  await expect(async () => {
    await enter(page, 'stty size > after');
    expect(columns('after')).toBeLessThan(columns('before'));
  }).toPass();

  await page.keyboard.press('Control+`');
  await expect(panel(page)).toBeHidden();
});

test('keeps several tabs, which can be renamed and killed, and shows how each ended', async ({ launch }) => {
  const ide = await withTerminal(launch, { files: { 'sub/a.txt': '' } });
  const { page } = ide;
  await enter(page, `sh -c 'echo $$ > pid; exec sleep 600'`);
  await expect(tabs(page)).toHaveText(['sleep']);

  await explorerRow(page, 'sub').click({ button: 'right' });
  await chooseFromMenu(page, 'Open in Terminal');
  await expectPrompt(page);
  await enter(page, 'ls');
  await expect(screen(page)).toContainText('a.txt');
  await tabs(page).last().dblclick();
  await page.getByLabel('Rename Terminal').last().fill('second');
  await page.keyboard.press('Enter');
  await expect(tabs(page)).toHaveText(['sleep', 'second']);

  await enter(page, 'exit 3');
  await expect(panel(page).getByRole('status')).toContainText('exit code 3');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(tabs(page)).toHaveText(['sleep']);

  await page.keyboard.press('Control+Shift+`');
  await expectPrompt(page);
  await page.keyboard.press('Alt+PageUp');
  await expect(tabs(page).first()).toHaveAttribute('aria-selected', 'true');
  await page.getByRole('button', { name: 'Kill Terminal' }).click();
  await expect.poll(() => isRunning(Number(ide.read('pid')))).toBe(false);
  await expectPrompt(page);
  await enter(page, 'exit');
  await expect(panel(page)).toBeHidden();
});

test('typing goes on during a flood of output, and Ctrl+C ends it', async ({ launch }) => {
  const { page } = await withTerminal(launch, { files: { 'a.txt': 'text' }, open: ['a.txt'] });
  await enter(page, 'yes');
  await expect(screen(page)).toContainText('yyyyy');
  await editorText(page).click();
  await page.keyboard.type(' typed meanwhile');
  await expect(editorText(page)).toHaveText('text typed meanwhile');
  await page.keyboard.press('Control+`');
  await page.keyboard.press('Control+C');
  await expectPrompt(page);
});

test('survives a reload and a dropped connection, with its output, and answers no question twice', async ({
  launch,
}) => {
  const ide = await withTerminal(launch);
  const { page } = ide;
  // The shell asks where the cursor is, and reads the answer.
  await enter(page, String.raw`kept=42; printf '\e[6n'; read -sdR; echo "answered$?"`);
  await expect(screen(page)).toContainText('answered0');
  await page.reload();
  await expect(screen(page)).toContainText('answered0');
  await page.keyboard.press('Control+`');
  await expectPrompt(page);
  await enter(page, 'echo "still $kept"; until [ -e go ]; do sleep 0.05; done; echo missed$?; touch done');
  await expect(screen(page)).toContainText('still 42');

  const restore = await ide.dropConnection();
  ide.write('go', '');
  await expect.poll(() => ide.exists('done')).toBe(true);
  await restore();
  await expect(screen(page)).toContainText('missed0');
  expect((await screen(page).innerText()).match(/still.42/g)).toHaveLength(1);
  await expect(tabs(page)).toHaveCount(1);
});

test('finds text, copies it, and pastes without running anything', async ({ launch }) => {
  const ide = await withTerminal(launch);
  const { page } = ide;
  await enter(page, 'seq -f "item%g" 200');
  await expect(screen(page)).toContainText('item200');
  await page.keyboard.press('ControlOrMeta+F');
  await page.getByLabel('Find in Terminal').fill('item1');
  await expect(panel(page).getByRole('status')).toHaveText('111 of 111');
  await page.keyboard.press('Enter');
  await expect(panel(page).getByRole('status')).toHaveText('110 of 111');
  await page.getByRole('button', { name: 'Use Regular Expression' }).click();
  await page.getByLabel('Find in Terminal').fill('item(');
  await expect(panel(page).getByRole('status')).toHaveText('Invalid pattern');
  await page.getByLabel('Find in Terminal').fill('item7$');
  await expect(screen(page)).toContainText('item7item8');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await ide.command('Terminal: Copy');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('item7');

  await page.evaluate(() => navigator.clipboard.writeText('touch one\n\x1b[201~touch two\n'));
  await enter(page, 'bind "set enable-bracketed-paste on"; clear');
  await expect(screen(page)).toHaveText(/^ready\$\s*$/);
  await page.keyboard.press('Shift+Insert');
  await expect(screen(page)).toContainText('touch two');
  await page.keyboard.press('Control+C');
  await expectPrompt(page);
  expect([ide.exists('one'), ide.exists('two')]).toEqual([false, false]);

  // `cat` knows no bracketed paste, so each line would take effect.
  await enter(page, 'cat > pasted');
  await expect(tabs(page)).toHaveText(['cat']);
  await page.evaluate(() => navigator.clipboard.writeText('a\r\nb\r\n'));
  await ide.command('Terminal: Paste');
  await page.getByRole('button', { name: 'Paste', exact: true }).click();
  await expect.poll(() => ide.read('pasted')).toBe('a\nb\n');
});

test('Ctrl+click opens a file at its line, and a web address', async ({ launch }) => {
  const { page } = await withTerminal(launch, { files: { 'sub/漢 a.txt': 'one\ntwo\nthree\n' } });
  await page.evaluate(() => {
    window.open = (address) => {
      document.body.dataset.opened = String(address);
      return null;
    };
  });
  await enter(page, 'cd sub; echo "漢 a.txt:3:2: wrong"; echo http://localhost:1/path');
  await followLink(page, /^http:/);
  await expect(page.locator('body')).toHaveAttribute('data-opened', 'http://localhost:1/path');
  await followLink(page, /^漢.a\.txt/);
  await expect(page.getByTitle('Go to Line')).toHaveText('Ln 3, Col 2');
});

test("in restricted mode it starts only when asked, and not with the folder's shell", async ({ launch }) => {
  const files = { '.codalus/settings.json': JSON.stringify({ 'terminal.shell': 'no-such-shell' }) };
  const ide = await withTerminal(launch, { files, trust: false });
  const page = await ide.restart('quit');
  await expect(panel(page)).toContainText('No terminal is open.');

  await page.getByRole('button', { name: 'Trust Folder' }).click();
  await expect(page.getByText('Restricted Mode')).toBeHidden();
  await page.getByRole('button', { name: 'Start a Terminal' }).click();
  await expect(page.getByText('no-such-shell was not found on your PATH.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Open Settings' })).toBeVisible();
});
