import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from './chat-fixture.ts';
import { expectAccessible, expectDialogToFit } from './workbench.ts';

const REFERENCE = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
const reference = { command: process.execPath, args: [REFERENCE] };
const starting = { timeout: 30_000 };

test('a server is added by hand with a secret, tested, limited and removed', async ({ launch }) => {
  const ide = await launch({ settings: { 'ai.enabled': true } });
  const { page } = ide;
  const settings = () => readFileSync(`${ide.userDataDir}/settings.json`, 'utf8');
  const secret = randomUUID();
  await ide.command('MCP Servers…');
  await page.getByRole('button', { name: 'Add Server…' }).click();
  const dialog = page.getByRole('dialog', { name: 'Add MCP Server' });
  await expectDialogToFit(page);
  await dialog.getByRole('button', { name: 'Filesystem' }).click();
  await expect(dialog).toContainText('outside the sandbox, with your rights. It can read never-sent files');
  await dialog.getByRole('button', { name: 'By Hand' }).click();
  await dialog.getByLabel('Name').fill('all');
  await dialog.getByLabel('Command or Address').fill(`"${process.execPath}" "${REFERENCE}"`);
  await dialog.getByRole('button', { name: 'Add Variable' }).click();
  await dialog.getByLabel('Variable name').fill('PATH');
  await dialog.getByLabel('Value').fill(secret);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('PATH changes what runs');
  await expectAccessible(page);
  await dialog.getByLabel('Variable name').fill('SERVICE_KEY');
  await page.keyboard.press('Enter');

  const card = page.getByRole('region', { name: 'all', exact: true });
  await expect(card.getByRole('status')).toHaveText('Starts when needed');
  await card.getByRole('button', { name: 'Test' }).click();
  await expect(card).toContainText(/It answers, with \d+ tools/, starting);
  await card.getByText('Log', { exact: true }).click();
  await expect(card.getByRole('log')).toContainText('STDIO');
  await card.getByText(/^Tools/).click();
  await card.getByRole('group', { name: 'get-env' }).getByRole('button', { name: 'Off' }).click();
  await expect(card.getByRole('group', { name: 'get-env' }).getByRole('button', { pressed: true })).toHaveText('Off');
  expect(JSON.parse(settings())['ai.mcp.tools']).toEqual({ all: { 'get-env': 'off' } });
  expect(settings()).not.toContain(secret);
  await expectAccessible(page);

  await card.getByRole('button', { name: 'Remove all' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByText('No servers yet.')).toBeVisible();
  await expect.poll(settings).not.toContain('ai.mcp');
});

test("a folder's servers wait for approval, give a prompt, and stop when the file changes", async ({ openChat }) => {
  const text = JSON.stringify({ mcpServers: { theirs: reference } }, null, 2);
  const { page, command, box, write } = await openChat({ files: { '.agents/mcp.json': text } });
  await command('MCP Servers…');
  const state = page.getByRole('region', { name: 'theirs' }).getByRole('status');
  await expect(state).toHaveText('Not approved');
  await page.getByRole('button', { name: 'Review…' }).click();
  await expect(page.getByRole('dialog')).toContainText('"theirs"');
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(page.getByRole('button', { name: 'Revoke' })).toBeVisible();

  await command('Use an MCP Prompt…');
  await page.getByRole('option', { name: /args-prompt/ }).click(starting);
  await page.getByLabel('args-prompt: city').last().fill('Oslo');
  await page.keyboard.press('Enter');
  await page.getByLabel('args-prompt: state (optional)').last().press('Enter');
  await expect(box).toHaveValue(/weather in Oslo/);
  await expect(state).toHaveText('Running');

  write('.agents/mcp.json', `${text}\n`);
  await expect(state).toHaveText('Not approved');
});

test("the agent's call shows the server, the tool and the arguments, and can be allowed for good", async ({
  openChat,
  server,
}) => {
  const { page, view, box, answer } = await openChat({ settings: { 'ai.mcp.servers': { all: reference } } });
  await view.getByRole('switch', { name: 'Agent' }).click();
  const sum = { steps: [{ tool: 'all__get-sum', arguments: { a: 2, b: 3 } }] };
  server.reply(sum, sum, 'Five.');
  await box.fill('Add them.');
  await box.press('Enter');
  const approval = page.getByRole('alertdialog');
  await expect(approval).toContainText(/get-sum.*all.*"a": 2/s, starting);
  await approval.getByRole('button', { name: 'Always Allow This Tool' }).click();
  await expect(answer).toContainText('Five.');
  expect(server.chats.at(-1)?.raw).toContain('The sum of 2 and 3 is 5.');
});
