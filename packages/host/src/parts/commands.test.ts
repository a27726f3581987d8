import { existsSync, readdirSync } from 'node:fs';
import { isRunning, startHost, writeFiles } from '@codalus/testkit';
import { describe, expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { brokerPart } from './broker.ts';
import { callerOn } from './commands.fixture.ts';
import { commandToolsPart } from './commands.ts';

const startCaller = (options) => callerOn(startHost(options));
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
// Outside the sandbox nothing but the broker protects, and these tests hold on any machine.
const OUTSIDE = 'outside-sandbox';

describe.skipIf(process.platform === 'win32')('a command', () => {
  test('runs in the folder once approved, without a pager or stdin, and tells how it ended', async () => {
    const { call, asked, folder } = await startCaller();
    const command = 'pwd; cat; echo $GIT_PAGER; printf oops >&2; exit 3';
    const result = await call('run_command', { command }, OUTSIDE);
    expect(asked).toMatchObject([{ kind: 'command', command, folder, mode: 'once', saves: [] }]);
    expect(result).toMatchObject({ status: 'failed', outcome: 'exit code 3, not sandboxed' });
    for (const part of ['exit code 3', `${folder}\ncat\n`, 'oops']) expect(result.text).toContain(part);
  });

  test('has its first copies made while the user is asked, and is not blamed for what the user does meanwhile', async () => {
    const { call, asked, host, folder, context } = await startCaller({ files: { 'mine.txt': 'one', 'a.txt': 'a' } });
    const running = call('run_command', { command: 'echo b > a.txt' });
    const stores = `${context.userDataDir}/state/checkpoints`;
    await eventually(() => expect(readdirSync(stores, { recursive: true }).join()).toContain('.pack'));
    writeFiles(folder, { 'mine.txt': 'two', 'new.txt': '' });
    await host.approvals.answer({ id: await eventually(() => asked[0].id), answer: { choice: OUTSIDE } });
    await running;
    const { turns } = await host.changes.list({ conversation: 'conversation' });
    expect(turns[0].files.map(({ path }) => path)).toEqual([`${folder}/a.txt`]);
  });

  test('does not run when it is rejected, withdrawn, or refused by the level', async () => {
    const { call, asked, stop, host, folder } = await startCaller();
    const input = { command: 'touch ran' };
    expect((await call('run_command', input, 'reject')).text).toContain('rejected');

    const waiting = call('run_command', input);
    await eventually(() => expect(asked).toHaveLength(2));
    stop();
    expect((await waiting).text).toContain('Nothing ran');
    expect(await host.approvals.current()).toBeNull();

    await host.settings.write({ target: 'user', key: 'ai.agent.permission', value: 'deny' });
    expect(await call('run_command', input)).toMatchObject({
      status: 'rejected',
      text: expect.stringContaining('deny'),
    });
    expect(asked).toHaveLength(2);
    expect(existsSync(`${folder}/ran`)).toBe(false);
  });

  test("needs a trusted folder, whose settings can't raise the level", async () => {
    const input = { command: 'true' };
    const restricted = await startCaller({ trustForRun: false, settings: { 'ai.agent.permission': 'full' } });
    await expect(restricted.call('run_command', input)).rejects.toMatchObject({ code: 'restricted' });
    const trusted = await startCaller({ files: { '.codalus/settings.json': '{"ai.agent.permission": "full"}' } });
    expect((await trusted.call('run_command', input, 'reject')).status).toBe('rejected');
  });

  test.each([{ command: ' ' }, { command: 'a\0b' }, { command: 'x'.repeat(40_000) }])(
    'that could never run is refused unasked (%#)',
    async (input) => {
      const { call, asked } = await startCaller();
      await expect(call('run_command', input)).rejects.toThrow(/command|characters/);
      expect(asked).toEqual([]);
    },
  );

  test('waits for its approval across a reload, and takes one answer', async () => {
    const { call, asked, disconnect, connect } = await startCaller();
    const result = call('run_command', { command: 'echo hi' });
    await eventually(() => expect(asked).toHaveLength(1));
    disconnect();
    const { host } = connect();
    const { id } = await host.approvals.current();
    await expect(host.approvals.answer({ id, answer: { choice: 'reply', text: 'yes' } })).rejects.toThrow();
    await host.approvals.answer({ id, answer: { choice: OUTSIDE } });
    await expect(host.approvals.answer({ id, answer: { choice: 'allow' } })).rejects.toThrow('no longer waiting');
    expect((await result).text).toContain('hi');
  });

  test('that is stopped says so, keeps its output, and leaves no process, however stubborn', async () => {
    const { call, stop, written } = await startCaller();
    const command = `echo begun; (trap '' TERM; sleep 600) & echo $! > pid; wait`;
    const running = call('run_command', { command }, OUTSIDE);
    const pid = Number(await written('pid'));
    stop();
    const { text } = await running;
    expect(text).toMatch(/Stopped while it was running. It may have had effects.*begun/s);
    expect(isRunning(pid)).toBe(false);
  });

  test('ends at the time limit, which the result names', async () => {
    const { call } = await startCaller({ settings: { 'ai.agent.commandTimeoutSeconds': 0.2 } });
    const result = await call('run_command', { command: 'sleep 600' }, OUTSIDE);
    expect(result.status).toBe('failed');
    expect(result.text).toContain('ai.agent.commandTimeoutSeconds');
  });

  test('shows no part of a secret that is split by a pause, a colour or the other stream, even live', async () => {
    const [first, second, third] = [TOKEN.slice(0, 16), TOKEN.slice(16, 28), TOKEN.slice(28)];
    const script = `echo start; printf ${first}; echo noise >&2; until [ -e go ]; do sleep 0.02; done
      printf '${second}\\033[31m${third}\\033[0m\\n'`;
    const { call, updates, folder } = await startCaller({ files: { 'print.sh': script } });
    const running = call('run_command', { command: '. ./print.sh' }, OUTSIDE);
    await eventually(() => expect(JSON.stringify(updates)).toContain('noise'));
    writeFiles(folder, { go: '' });
    const result = await running;
    expect(result.text).toContain('[redacted]');
    for (const part of [first, second, third]) expect(JSON.stringify([updates, result])).not.toContain(part);
  });

  test('shows no secret that it has encoded', async () => {
    const { call } = await startCaller({ files: { 'a.js': `use("${TOKEN}");`, 'b.js': 'use("nothing secret");' } });
    const { text } = await call('run_command', { command: 'base64 <a.js; echo .; base64 <b.js' }, OUTSIDE);
    expect(text).toContain(`[redacted]\n.\n${btoa('use("nothing secret");')}`);
  });

  test('with endless output keeps the start and the end, and counts the rest', async () => {
    const { call } = await startCaller();
    const { text } = await call('run_command', { command: 'seq 1000000' }, OUTSIDE);
    expect(text.length).toBeLessThan(21_000);
    expect(text).toMatch(/Output:\n1\n2\n.*\n1000000\n$/s);
    const missing = Number(/\[(\d+) characters left out\]/.exec(text)[1]);
    expect(Math.abs(missing + text.length - 6_888_896)).toBeLessThan(200);
  });

  test("names the agent's unsaved files, and saves them only when it is allowed", async () => {
    const { call, asked, context, host, folder } = await startCaller({ files: { 'a.txt': 'old\n' } });
    const broker = await context.use(brokerPart);
    const base = await broker.read(`${folder}/a.txt`);
    const change = { base, range: { from: 0, to: 3 }, text: 'new', summary: '' };
    await broker.propose(change, new AbortController().signal);
    await host.review.decide({ id: (await host.review.current()).id, apply: true });

    await call('run_command', { command: 'cat a.txt' }, 'reject');
    expect(broker.unsaved()).toEqual([base.path]);
    expect((await call('run_command', { command: 'cat a.txt' }, OUTSIDE)).text).toContain('new');
    expect(asked[1].saves).toEqual([base.path]);
  });

  test('that names never-sent files is flagged, and one that names others is not', async () => {
    const files = { '.env': '', '.gitignore': 'build/\nnode_modules\nmy notes.txt\n', 'a.txt': '', 'id.pem': '' };
    const more = { 'my notes.txt': '', 'build/out.js': '', 'node_modules/.bin/tool': '' };
    const { call, asked, folder } = await startCaller({ files: { ...files, ...more } });
    await call('run_command', { command: `git show HEAD:.env; cat "my notes.txt" *.pem<a.txt` }, 'reject');
    await call('run_command', { command: 'npm run build && node_modules/.bin/tool a.txt >/dev/null' }, 'reject');
    expect(asked[0].neverSent.sort()).toEqual(['.env', 'id.pem', 'my notes.txt'].map((name) => `${folder}/${name}`));
    expect(asked[1].neverSent).toEqual([]);
  });

  test('that builds is approved the same way, and its errors reach the Error List', async () => {
    const files = {
      'package.json': JSON.stringify({ name: 'app', scripts: { build: 'sh compile.sh' } }),
      'compile.sh': 'echo "a.ts(1,5): error TS1005: expected a name"; exit 2',
      'a.ts': 'let ;\n',
    };
    const { call, asked, host, folder } = await startCaller({ files });
    await call('build', {}, 'reject');
    expect(await host.solution.state()).toBeNull();
    const result = await call('build', {}, OUTSIDE);
    expect(asked[1].command).toMatch(/^npm run.* build/);
    expect(result.status).toBe('failed');
    expect(result.text).toContain('expected a name');
    expect(await host.diagnostics.all()).toMatchObject([{ path: `${folder}/a.ts`, diagnostics: [{ line: 1 }] }]);
  });

  test('that builds runs only what was shown, when the projects change during the approval', async () => {
    const project = (name) => JSON.stringify({ name, scripts: { build: 'touch built' } });
    const { call, asked, host, folder } = await startCaller({ files: { 'a/package.json': project('a') } });
    const result = call('build', {});
    await eventually(() => expect(asked).toHaveLength(1));
    writeFiles(folder, { 'b/package.json': project('b') });
    await host.approvals.answer({ id: asked[0].id, answer: { choice: OUTSIDE } });
    expect((await result).text).toContain('not part of what was approved');
    expect([existsSync(`${folder}/a/built`), existsSync(`${folder}/b/built`)]).toEqual([true, false]);
  });
});

describe.skipIf(process.platform === 'win32')("the agent's terminals", () => {
  test('take input after an approval, report only what is new, and have no time limit', async () => {
    const { call, asked, host } = await startCaller({ settings: { 'ai.agent.commandTimeoutSeconds': 0.01 } });
    const command = `test -t 0 && echo hello; printf 'Name: '; read name; echo "got $name ${TOKEN}"`;
    const started = await call('run_command', { command, interactive: true }, OUTSIDE);
    expect(started.text).toMatch(/Still running.*hello\nName: /s);
    expect(await host.terminal.list()).toMatchObject([{ title: 'Agent (main)', command }]);
    await expect(call('run_command', { command: 'sh', interactive: true })).rejects.toMatchObject({ code: 'busy' });

    await call('terminal_input', { text: 'wrong' }, 'reject');
    const { text } = await call('terminal_input', { text: 'right' }, 'allow');
    expect(asked.at(-1)).toMatchObject({ kind: 'input', text: 'right\n', command, sandboxed: false });
    expect(text).toMatch(/exit code 0.*got right \[redacted\]/s);
    expect(text).not.toMatch(/hello|wrong/);
    await expect(call('terminal_input', { text: 'more' })).rejects.toMatchObject({ code: 'not-running' });
  });

  test('stopping presses Ctrl+C first, and then ends what has not heeded it', async () => {
    const { call, written } = await startCaller();
    const stubborn = `(trap '' INT HUP; echo $BASHPID > stubborn; exec sleep 600) &`;
    const command = `trap 'echo Tidied up; exit' INT; ${stubborn} echo Listening on port 4567; wait`;
    await call('run_command', { command, interactive: true }, OUTSIDE);
    const pid = Number(await written('stubborn'));
    const stopped = await call('stop_terminal', { terminal: 'main' });
    expect(stopped).toMatchObject({ outcome: 'stopped', text: expect.stringContaining('Tidied up') });
    expect(isRunning(pid)).toBe(false);
  });

  test('stop one at a time, or all, and close with the conversation', async () => {
    const { call, written, host, endConversation } = await startCaller();
    const command = (name) => `sleep 600 & echo $! > ${name}; echo Listening on port 4567; wait`;
    const server = await call('run_command', { command: command('server'), background: true }, OUTSIDE);
    expect(server.outcome).toContain('http://localhost:4567/');
    await call('run_command', { command: command('main'), interactive: true }, OUTSIDE);
    const running = async () => [isRunning(Number(await written('main'))), isRunning(Number(await written('server')))];

    await call('stop_terminal', { terminal: 'main' });
    expect(await running()).toEqual([false, true]);
    expect((await call('check_terminal_state', { terminal: 'background' })).text).toContain('Still running');
    await call('stop_terminal', { terminal: 'all' });
    expect(await running()).toEqual([false, false]);

    await call('run_command', { command: command('main'), interactive: true }, OUTSIDE);
    expect(await host.terminal.list()).toHaveLength(2);
    endConversation();
    await eventually(async () => expect(await host.terminal.list()).toEqual([]));
    expect(await running()).toEqual([false, false]);
  });

  test.each(['Stop', 'turning AI off'])('end what they run on %s', async (cause) => {
    const { call, written, host, stop } = await startCaller();
    const result = call('run_command', { command: 'echo $$ > pid; sleep 600', background: true }, OUTSIDE);
    const pid = Number(await written('pid'));
    if (cause === 'Stop') stop();
    else await host.settings.write({ target: 'user', key: 'ai.enabled', value: false });
    expect((await result).text).toContain('Stopped');
    expect(isRunning(pid)).toBe(false);
  });
});

test('the command tools cost a request at most 2,500 bytes', async () => {
  const tools = (await startCaller()).context.use(commandToolsPart);
  const sent = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  expect(Buffer.byteLength(JSON.stringify(sent))).toBeLessThanOrEqual(2500);
});
