import { createRequire } from 'node:module';
import { scratchRepository } from '../packages/testkit/src/git.ts';
import { type Chat, expect, test } from './chat-fixture.ts';
import { expectAccessible, explorerRow } from './workbench.ts';

const REFERENCE = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const starting = { timeout: 30_000 };

const chipsOf = ({ view }: Chat) => view.getByRole('list', { name: 'Attachments' }).getByRole('listitem');

async function choose({ page, view }: Chat, typed: string, option: string | RegExp) {
  await page.keyboard.insertText(typed);
  // While the list is busy, its rows may still be those of the word before.
  await view.locator('[role=listbox][aria-busy=false]').getByRole('option', { name: option }).first().click(starting);
}

test('@ attaches a file, a folder, a symbol, the branch diff and the terminal, each with its size', async ({
  openChat,
  server,
}) => {
  test.skip(process.platform === 'win32', 'It types at a POSIX shell.');
  const steps = Array.from({ length: 40 }, (_, at) => `def step_${at}():\n    return "${'body '.repeat(150)}"\n`);
  const repository = scratchRepository({
    'steps.py': steps.join('\n'),
    'docs/guide.txt': 'the guide\n',
    'docs/.env': 'NOTE=private-words\n',
    'shapes.ts': 'export const before = 1;\n\nexport function perimeter(side: number) {\n  return 4 * side;\n}\n',
  });
  repository.git('switch', '-c', 'work');
  repository.commit('Add', { 'added.txt': 'a new line\n' });
  const settings = { 'terminal.shell': 'bash', 'terminal.shellArguments': ['--norc'] };
  const chat = await openChat({ folder: repository.folder, open: ['shapes.ts'], settings });
  const { page, box, view } = chat;
  const chips = chipsOf(chat);
  await chat.button('Current file').click();

  await page.keyboard.press('Control+`');
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expect(terminal.locator('.xterm-rows')).toContainText('bash');
  // Wide enough to wrap in the middle of the token.
  await page.keyboard.type(`printf "%$((COLUMNS - 9))s%s\\n" made-$((6 * 7))' ' ${TOKEN}\n`);
  await expect(terminal).toContainText('made-42');

  await box.fill('See @steps.p');
  await box.press('Enter');
  await expect(box).toHaveValue('See @steps.py ');
  await expect(chips).toHaveText([/steps\.py summary, ~\d+ tokens/]);
  await chips.getByRole('button').first().click();
  await page.getByRole('menuitemcheckbox', { name: 'Full' }).click();
  await expect(chips).toHaveText([/steps\.py ~7\.\dK tokens/]);
  await chips.getByRole('button').first().click({ button: 'right' });
  await page.getByRole('menuitemcheckbox', { name: 'Summary' }).click();
  await expect(box).toBeFocused();
  await page.keyboard.insertText('@');
  await expect(view.getByRole('option', { name: 'docs', exact: true })).toBeVisible();
  await expectAccessible(page);
  await choose(chat, 'docs', /^docs\s*$/);
  await choose(chat, '@bra', 'Branch diff');
  await choose(chat, '@term', 'Terminal');
  // The language server may still be starting.
  await expect(async () => {
    await box.fill('Explain ');
    await page.keyboard.insertText('@perim');
    await view.getByRole('option', { name: 'perimeter' }).click({ timeout: 2000 });
  }).toPass(starting);
  await expect(chips).toHaveText([/summary/, /docs ~/, /Branch diff ~/, /Terminal ~/, /perimeter ~/]);

  await chat.ask('Explain these', 'Done.');
  const sent = server.chats[0].body.messages.at(-1).content;
  for (const text of ['118: def step_39():', 'the guide', '+a new line', 'made-42', 'return 4 * side;\n}'])
    expect(sent).toContain(text);
  expect(sent).not.toMatch(/body body|private-words|before = 1|aB3dE6gH9/);
  await expect(chips).toHaveCount(0);
  await expect(chat.log).toContainText('steps.py (outline)');
});

test('files and pictures come by paste, drop and button, and pass the gate', async ({ openChat, server }) => {
  const files = { '.codalusignore': 'private/\n', 'private/plan.txt': 'private-plan', 'a.txt': 'from the explorer' };
  const chat = await openChat({ files });
  const { page, box, log } = chat;
  const chips = chipsOf(chat);
  const transfer = (named) =>
    page.evaluateHandle(async (contents) => {
      const data = new DataTransfer();
      const canvas = new OffscreenCanvas(3000, 1500);
      canvas.getContext('2d').fillRect(200, 200, 1300, 800);
      for (const [name, text] of Object.entries(contents))
        data.items.add(new File([text ?? (await canvas.convertToBlob())], name));
      return data;
    }, named);

  await box.evaluate(
    (element, clipboardData) => element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true })),
    await transfer({ 'image.png': null }),
  );
  await expect(chips).toHaveText(['image.png 2000×1000']);
  const dropped = { '.env': 'NOTE=private-words', 'plan.txt': 'private-plan', 'a.zip': 'PK\0\0' };
  await log.dispatchEvent('drop', { dataTransfer: await transfer(dropped) });
  await expect(page.getByText("a.zip wasn't attached. a.zip is a binary file")).toBeVisible();
  await expect(chips.filter({ hasText: "won't be sent" })).toHaveCount(2);
  await page.getByRole('button', { name: 'Dismiss' }).click();
  const tooLarge = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(21 * 2 ** 20)], 'big.log'));
    return data;
  });
  await log.dispatchEvent('drop', { dataTransfer: tooLarge });
  await expect(
    page.getByText(/big\.log wasn't attached\. It has 21(\.0)? MB; the limit is 20(\.0)? MB\./),
  ).toBeVisible();
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await explorerRow(page, 'a.txt').dragTo(box);
  const choosing = page.waitForEvent('filechooser');
  await chat.button('Attach Files or Pictures').click();
  const buffer = Buffer.from(`\ufeffcrashed with\r\n${TOKEN}\r\n`, 'utf16le');
  await (await choosing).setFiles({ name: 'crash.log', mimeType: 'text/plain', buffer });
  await expect(chips).toHaveCount(5);

  await chat.ask('Look', 'Seen.');
  const { raw, body } = server.chats[0];
  expect(raw).not.toMatch(/private-words|private-plan|aB3dE6gH9/);
  expect(raw).toContain('crashed with\\n[redacted]');
  expect(raw).toContain('from the explorer');
  await expect(log.getByText(/^Not sent: (\.env|private\/plan\.txt)$/)).toHaveCount(2);
  await log.getByRole('img', { name: 'image.png' }).and(page.locator('img')).click();
  const shown = await page.getByRole('dialog', { name: 'image.png' }).locator('img').getAttribute('src');
  expect(body.messages.at(-1).content).toContainEqual({ type: 'image_url', image_url: { url: shown } });
});

test('the smallest window has room for the conversation, the box and the editor', async ({ openChat }) => {
  const chat = await openChat({ files: { 'a.txt': 'Some text' }, open: ['a.txt'] });
  await chat.page.setViewportSize({ width: 640, height: 400 });
  await chat.ask('Hello', 'The answer.');
  for (const part of [chat.answer.getByText('The answer.'), chat.button('Send'), chat.page.getByText('Some text')])
    await expect(part).toBeInViewport({ ratio: 0.9 });
});

test('/ runs commands, and offers skills and MCP prompts; @ offers MCP resources', async ({ openChat, server }) => {
  const skill = '---\nname: release\ndescription: Cut a release\n---\nTag it first.\n';
  const chat = await openChat({
    files: { '.agents/skills/release/SKILL.md': skill },
    settings: { 'ai.mcp.servers': { all: { command: process.execPath, args: [REFERENCE] } } },
  });
  const { page, box, view } = chat;
  async function run(text) {
    await box.fill(text);
    await box.press('Enter');
  }

  await box.fill('/');
  const names =
    'new resume continue compact fork rename export model effort permission usage context doctor btw release';
  await expect(view.getByRole('option')).toContainText([...names.split(' ').map((name) => `/${name} `), 'MCP prompts']);
  await choose(chat, 'MCP', 'MCP prompts…');
  await choose(chat, 'simple', '/simple-prompt');
  await expect(box).toHaveValue(/simple prompt without arguments/);
  await box.fill('');
  await choose(chat, '@architecture', 'architecture.md');
  await expect(chipsOf(chat)).toHaveText([/architecture\.md ~/]);
  await box.fill('/rele');
  await box.press('Tab');
  await expect(box).toHaveValue('/release ');
  await chat.ask('/release now', 'Tagged.');
  expect(server.chats[0].raw).toContain('Tag it first.');
  expect(server.chats[0].raw).toContain('Everything Server');

  await run('/rename The release');
  await expect(view.getByText('The release', { exact: true })).toBeVisible();
  await run('/permission reckless');
  await expect(page.getByText('The permission levels are deny, ask')).toBeVisible();
  await expect(box).toHaveValue('/permission reckless');
  await run('/doctor');
  const doctor = page.getByRole('dialog', { name: 'AI Set-Up' });
  await expect(doctor).toContainText(/answers at http.*and has scripted-model/);
  await expect(doctor).toContainText('1 set up, 1 running.');
  await page.keyboard.press('Escape');
  await run('/new');
  await expect(view).toContainText('Ask about your code');
  await run('/contin');
  await expect(chat.answer).toContainText('Tagged.');
  expect(server.chats).toHaveLength(1);
});
