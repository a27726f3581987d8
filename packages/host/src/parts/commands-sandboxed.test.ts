import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { commandTools } from '@codalus/assistant';
import { createCommands } from '@codalus/broker';
import { createHold, freePort, scratchFolder, startHost, startModelServer } from '@codalus/testkit';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { checkpointsPart } from './checkpoints.ts';
import { callerOn } from './commands.fixture.ts';
import { commandSources } from './commands.ts';
import { gatePart } from './gate.ts';
import { sandboxPart } from './sandbox.ts';
import { solutionPart } from './solution.ts';

const startCaller = (options, tools) => callerOn(startHost(options), tools);
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const level = (name) => ({ 'ai.agent.permission': name });

const toolsWith =
  (change) =>
  async ({ context }) => {
    const sources = await commandSources(context);
    const commands = createCommands({ ...sources, ...change(sources) });
    context.onDispose(commands.dispose);
    return commandTools(
      async () => commands,
      () => context.use(solutionPart),
    );
  };

test.each(['judge', 'safe', 'full'])('without a working sandbox, %s asks and gives the fix', async (name) => {
  const unsandboxed = { reason: 'It is missing.', fix: 'Install it.' };
  const probe = async () => ({ works: false, ...unsandboxed });
  const tools = toolsWith(({ sandbox }) => ({ sandbox: { ...sandbox, probe } }));
  const { call, asked } = await startCaller({ settings: level(name) }, tools);
  expect((await call('run_command', { command: 'echo hi' }, 'allow')).outcome).toContain('not sandboxed');
  expect(asked).toMatchObject([{ kind: 'command', unsandboxed }]);
});

describe('in the sandbox', () => {
  beforeEach(async ({ skip }) => {
    const { context } = await startCaller();
    const status = await (await context.use(sandboxPart)).probe();
    skip(!status.works, status.reason);
  });

  test('safe runs a command unasked, and a never-sent file stays hidden from it', async () => {
    const files = { '.env': 'NOTE=plain words\n', 'a.txt': 'public\n' };
    const { call, asked, written } = await startCaller({ files, settings: level('safe') });
    const { text } = await call('run_command', { command: 'cat a.txt | tee copy; rev .env' });
    expect(asked).toEqual([]);
    expect(await written('copy')).toBe('public');
    expect(text).toMatch(/never-sent.*\.env/i);
    expect(text).not.toContain('sdrow nialp');
  });

  test('a secret file that comes after the sandbox was prepared is hidden too', async () => {
    const { call, asked, host, folder, context } = await startCaller({ files: { 'src/a.txt': '' } });
    const list = vi.spyOn((await context.use(gatePart)).guard, 'list');
    const running = call('run_command', { command: 'rev src/.env' });
    await eventually(() => expect([list.mock.settledResults[0]?.type, asked.length]).toEqual(['fulfilled', 1]));
    writeFileSync(`${folder}/src/.env`, 'NOTE=plain words\n');
    await host.approvals.answer({ id: asked[0].id, answer: { choice: 'allow' } });
    const { text } = await running;
    expect(text).toMatch(/never-sent.*src\/\.env/i);
    expect(text).not.toContain('sdrow nialp');
  });

  test('a git-ignored path that is in the way is offered, and nothing is lost in a hidden folder', async () => {
    const files = { '.gitignore': 'app\nreports/\n', 'reports/old': 'old', 'notes.md': 'mine\n' };
    const { call, asked, written, host, folder } = await startCaller({ files, settings: level('safe') });
    await call('run_command', { command: 'mv notes.md reports/' }, 'reject');
    expect(await written('notes.md')).toBe('mine');
    await call('run_command', { command: 'echo one > app' });
    await call('run_command', { command: 'echo two > app' }, 'allow');
    expect(await written('app')).toBe('two');
    expect(await host.settings.valuesIn({ target: 'user' })).toMatchObject({
      'ai.sandbox.buildOutput': [`${folder}/app`],
    });
    expect(asked.map(({ denials }) => denials[0].allow)).toEqual([
      expect.stringContaining('git-ignored reports/'),
      expect.stringContaining('git-ignored app'),
    ]);
  });

  test('a secret inside a named file stays redacted when it is printed bare', async () => {
    const files = { 'conf.yml': 'password: correct-horse-battery\n' };
    const { call, folder } = await startCaller({ files, settings: level('safe') });
    const { text, sources } = await call('run_command', { command: 'cut -d: -f2 conf.yml' });
    expect(text).toContain('Output:\n [redacted]');
    expect(sources).toEqual([`${folder}/conf.yml`]);
  });

  test('what a terminal changes after its call has returned is on the change card', async () => {
    const { call, context, folder } = await startCaller({ settings: level('safe') });
    const command = 'echo ready; until [ -e go ]; do sleep 0.05; done; echo late > late.txt';
    await call('run_command', { command, interactive: true });
    writeFileSync(`${folder}/go`, '');
    await eventually(async () => {
      const { turns } = await (await context.use(checkpointsPart)).list('conversation');
      expect(turns[0].files.map(({ path }) => path)).toContain(`${folder}/late.txt`);
    });
  });

  test('a blocked port is named, and once allowed it is remembered', async () => {
    const server = createServer((_request, response) => response.end('served')).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = server.address();
    const files = { 'get.mjs': `console.log(await (await fetch('http://127.0.0.1:${port}/')).text());` };
    const { call, asked } = await startCaller({ files, settings: level('full') });
    const input = { command: 'node get.mjs' };

    expect((await call('run_command', input, 'allow')).text).toMatch(/exit code 0.*allowed.*served/s);
    expect((await call('run_command', input)).text).toContain('served');
    expect(asked).toMatchObject([
      { kind: 'denial', again: true, denials: [{ allow: expect.stringContaining(`${port}`) }] },
    ]);
  });

  test('a blocked folder is offered once, and the command can be run outside instead', async () => {
    const [first, second] = [scratchFolder(), scratchFolder()];
    const { call, asked } = await startCaller({ settings: level('safe') });
    const refused = await call('run_command', { command: `touch ${first}/file` }, 'reject');
    expect(refused.outcome).toContain('the sandbox blocked');
    await call('run_command', { command: `touch ${first}/file` });
    expect(asked).toHaveLength(1);
    expect(existsSync(`${first}/file`)).toBe(false);

    const outside = await call('run_command', { command: `touch ${second}/file` }, 'outside-sandbox');
    expect(outside.outcome).toBe('exit code 0, not sandboxed');
    expect(existsSync(`${second}/file`)).toBe(true);
  });

  test('a write that no setting allows is named, and can be run outside', async () => {
    const { call, asked, written } = await startCaller({ files: { '.gitignore': '' }, settings: level('safe') });
    const input = { command: 'echo dist >> .gitignore' };
    expect((await call('run_command', input, 'reject')).text).toContain('The sandbox blocked a write');
    await call('run_command', input, 'outside-sandbox');
    expect(asked[1].denials).toEqual([{ cause: expect.stringContaining('ignore files') }]);
    expect(await written('.gitignore')).toBe('dist');
  });

  test('a background server loads from outside until it is stopped, and a REPL takes input', async () => {
    const port = await freePort();
    const script = `require('http').createServer((_, response) => response.end('page'))
      .listen(${port}, '127.0.0.1', () => console.log('http://localhost:${port}'));
      process.on('SIGINT', () => process.stdout.write('Closed down.\\n', () => process.exit()));`;
    const { call } = await startCaller({ files: { 'serve.cjs': script }, settings: level('safe') });
    const { outcome } = await call('run_command', { command: 'node serve.cjs', background: true });
    const url = outcome.replace('running at ', '');
    expect(await (await fetch(url)).text()).toBe('page');

    await call('run_command', { command: 'node', interactive: true });
    let { text } = await call('terminal_input', { text: '6 * 7' });
    await eventually(async () => {
      text += (await call('check_terminal_state', { terminal: 'main' })).text;
      expect(text).toContain('42');
    });
    expect((await call('stop_terminal', { terminal: 'all' })).text).toContain('Closed down.');
    await expect(fetch(url)).rejects.toThrow();
  });

  test('rules that a command adds wait for the user, whatever the level', async () => {
    const files = { '.gitignore': '*.log\n', 'notes/a.log': 'private\n' };
    const { call, asked, host, folder } = await startCaller({ files, settings: level('full') });
    const sent = async () => (await host.gate.verdicts({ paths: [`${folder}/notes/a.log`] }))[0].sent;
    await call('run_command', { command: `echo '!a.log' > notes/.gitignore` }, 'reject');
    expect(asked).toMatchObject([{ kind: 'confirmation', detail: 'notes/.gitignore' }]);
    expect(await sent()).toBe(false);
  });

  async function startJudged(tools) {
    const server = await startModelServer({ models: ['scripted-model', 'small'] });
    onTestFinished(server.close);
    const settings = { ...server.settings('openai'), ...level('judge'), 'ai.agent.judgeModel': 'small' };
    return { server, ...(await startCaller({ settings }, tools)) };
  }

  test('the judge passes a command with the word SAFE alone, and never sees a secret', async () => {
    const { server, call, asked } = await startJudged();
    server.reply('SAFE\n');
    expect((await call('run_command', { command: 'echo passed' })).status).toBe('completed');
    expect(server.chats[0].body).toMatchObject({ model: 'small' });
    expect(server.chats[0].raw).toContain('echo passed');
    expect(asked).toEqual([]);

    const cutOff = { steps: ['SAFE'], finish: 'length' };
    for (const reply of ['UNSAFE: it deletes work', 'SAFE, probably', '', cutOff, { status: 400, message: 'No.' }]) {
      server.reply(reply);
      expect((await call('run_command', { command: 'echo doubted' }, 'reject')).status).toBe('rejected');
    }
    expect(asked[0].note).toBe('The judge has a doubt: it deletes work');

    await call('run_command', { command: `echo ${TOKEN}` }, 'reject');
    expect(asked).toHaveLength(6);
    expect(server.chats).toHaveLength(6);
  });

  test('the judge is not given a line in pieces', async () => {
    const { server, call, asked } = await startJudged();
    server.always('SAFE');
    await call('run_command', { command: 'echo ready; cat', interactive: true });
    await call('terminal_input', { text: 'first half', enter: false }, 'reject');
    expect(asked).toMatchObject([{ kind: 'input', note: expect.stringContaining('whole lines') }]);
  });

  test('a judge that takes too long is dropped, and the user is asked', async () => {
    const { server, call, asked } = await startJudged(toolsWith(() => ({ judgeMilliseconds: 200 })));
    const hold = createHold();
    onTestFinished(hold.release);
    server.reply({ steps: ['SAFE', hold] });
    await call('run_command', { command: 'echo slow' }, 'reject');
    expect(asked[0].note).toContain('no answer within');
  });
});
