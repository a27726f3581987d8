import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { isRunning, scratchFolder, startAgent, writeFiles } from '@codalus/testkit';
import { describe, expect, test } from 'vitest';
import { approvalsPart } from '../parts/approvals.ts';
import { referenceAddress, referenceProgram, scripted, startMcp } from './mcp.fixture.ts';

const secret = () => `q${randomBytes(12).toString('hex')}`;
const patiently = { timeout: 15_000 };

test.each([
  ['stdio', async () => referenceProgram],
  ['streamable HTTP', async () => ({ url: (await referenceAddress('streamableHttp')).url })],
  ['SSE, found by itself', async () => ({ url: (await referenceAddress('sse')).url })],
])('uses the tools, resources and prompts of the reference server over %s', { timeout: 60_000 }, async (_, entry) => {
  const { call, asked, host, names, notices } = await startMcp({ all: await entry() });
  expect(await host.mcp.test({ server: 'all' })).toMatch(/^It answers, with \d+ tools and 4 prompts\.$/);
  expect((await call('all__get-sum', { a: 2, b: 3 })).text).toBe('The sum of 2 and 3 is 5.');
  expect(asked).toMatchObject([
    { kind: 'mcp', server: 'all', tool: 'get-sum', arguments: '{\n  "a": 2,\n  "b": 3\n}' },
  ]);
  expect((await call('all__echo', { message: 'a\u2028b é' })).text).toContain('a\u2028b é');
  expect(await call('all__get-sum', { a: 'two' })).toMatchObject({ status: 'failed' });
  expect((await call('all__get-tiny-image')).text).toMatch(/^.*\n\[image, image\/png, \d+ kB: not shown\]\n.*$/);

  const [uri] = (await call('all__list_resources')).text.split(' | ');
  expect((await call('all__read_resource', { uri })).text).toContain('Everything Server');
  expect((await host.mcp.prompts()).map(({ name }) => name)).toContain('args-prompt');
  expect(await host.mcp.prompt({ server: 'all', name: 'args-prompt', arguments: { city: 'Oslo' } })).toContain('Oslo');

  expect(await names()).not.toContain('all__simulate-research-query');
  expect(notices).toEqual([expect.stringContaining('Left out simulate-research-query')]);
});

describe('asking', () => {
  const marking = () => {
    const mark = `${scratchFolder()}/called`;
    const script = `on['tools/call'] = () => (require('fs').writeFileSync(${JSON.stringify(mark)}, ''), text('done'));`;
    return { mark, entry: scripted(script) };
  };

  test('a rejected call never reaches the server, an allowed tool asks nothing, and one that is off is not offered', async () => {
    const { mark, entry } = marking();
    const { call, user, asked, host, names } = await startMcp({ s: entry });
    user.answer = 'reject';
    expect(await call('s__echo')).toMatchObject({ status: 'rejected' });
    expect(existsSync(mark)).toBe(false);

    await host.mcp.choose({ server: 's', tools: ['echo'], choice: 'allow' });
    await host.mcp.choose({ server: 's', tools: ['pid'], choice: 'off' });
    expect(await call('s__echo')).toMatchObject({ text: 'done', status: 'completed' });
    expect(asked).toHaveLength(1);
    expect(await names()).toEqual(['s__echo']);

    await host.settings.write({ target: 'user', key: 'ai.agent.permission', value: 'deny' });
    expect((await call('s__echo')).text).toContain('Refused');
  });

  test('a call that names an ignore file or agent configuration asks, whatever is allowed', async () => {
    const settings = { 'ai.agent.permission': 'full', 'ai.mcp.tools': { s: { echo: 'allow' } } };
    const { call, user, asked } = await startMcp({ s: scripted() }, { settings, files: { '.codalus/': '' } });
    user.answer = 'reject';
    for (const path of ['.codalusignore', '.agents/mcp.json', '.codalus']) {
      expect(await call('s__echo', { path }), path).toMatchObject({ status: 'rejected' });
    }
    expect(asked[0]).toMatchObject({ message: expect.stringContaining('decides which files are never sent') });
    expect(await call('s__echo', { path: 'a.ts' })).toMatchObject({ status: 'completed' });
  });

  test('an answer does not carry over to an entry that changed meanwhile', async () => {
    const { mark, entry } = marking();
    const { call, user, asked, host, context } = await startMcp({ s: entry });
    user.answer = 'wait';
    const calling = call('s__echo');
    await expect.poll(() => asked, patiently).toHaveLength(1);
    await host.settings.write({ target: 'user', key: 'ai.mcp.servers', value: { s: { ...entry, env: { A: 'b' } } } });
    (await context.use(approvalsPart)).answer(asked[0]?.id ?? '', { choice: 'allow' });
    await expect(calling).rejects.toThrow('has changed');
    expect(existsSync(mark)).toBe(false);
  });

  test("the first copies are made while the user is asked, and a call is not blamed for the user's changes meanwhile", async () => {
    const script = `on['tools/call'] = () => (require('fs').writeFileSync('a.txt', 'new'), text('done'));`;
    const [entry, files] = [scripted(script, { cwd: '.' }), { 'a.txt': 'old', 'mine.txt': 'one' }];
    const { call, user, asked, host, folder, userDataDir } = await startMcp({ s: entry }, { files });
    user.answer = 'wait';
    const calling = call('s__echo');
    const stored = () => readdirSync(userDataDir, { recursive: true }).join();
    await expect.poll(() => asked, patiently).toHaveLength(1);
    await expect.poll(stored, patiently).toMatch(/\.pack(,|$)/);
    expect(readFileSync(`${folder}/a.txt`, 'utf8')).toBe('old');
    writeFiles(folder, { 'mine.txt': 'two' });
    await host.approvals.answer({ id: asked[0].id, answer: { choice: 'allow' } });
    await calling;
    const { turns } = await host.changes.list({ conversation: 'c' });
    expect(turns).toMatchObject([{ files: [{ path: `${folder}/a.txt` }] }]);
  });

  test('Stop ends a call that the server never answers, and the server still works', async () => {
    const script = `const usual = on['tools/call'];
      on['tools/call'] = (call) => call.name === 'echo' ? new Promise(() => console.error('working')) : usual(call);`;
    const { call, host } = await startMcp({ s: scripted(script) });
    const stop = new AbortController();
    const calling = call('s__echo', {}, stop.signal);
    await expect.poll(() => host.mcp.log({ server: 's' }), patiently).toContain('working');
    stop.abort();
    await expect(calling).rejects.toMatchObject({ code: 'cancelled' });
    expect((await call('s__pid')).text).toMatch(/^\d+$/);
  });
});

describe('privacy', () => {
  test("a server's own secrets are redacted in descriptions, schemas, results, errors and its log", async () => {
    const [inFile, stored] = [secret(), secret()];
    const script = `const both = process.env.PLAIN + ' ' + process.env.STORED;
      console.error(both);
      on['tools/list'] = () => ({ tools: [tool('say', { description: both, inputSchema: { properties: { a: { default: both } } } }), tool('fail')] });
      on['tools/call'] = ({ name }) => { if (name === 'fail') throw new Error(both); return text([both, btoa(both), process.env.PLACE].join(' ')); };`;
    const { host, call, tools, userDataDir } = await startMcp({});
    const entry = scripted(script, { env: { PLAIN: inFile, PLACE: '/usr/local/share/data' }, secretEnv: ['STORED'] });
    await host.mcp.add({ server: 's', entry, secrets: { STORED: stored } });

    const [said, failed] = [await call('s__say'), await call('s__fail')];
    expect(said.text).toBe('[redacted] [redacted] [redacted] /usr/local/share/data');
    expect(failed).toMatchObject({ status: 'failed', text: 'The MCP server s failed. [redacted] [redacted]' });
    expect((await tools())[0]).toMatchObject({
      description: '[redacted] [redacted]',
      parameters: { properties: { a: { default: '[redacted] [redacted]' } } },
    });
    expect(await host.mcp.log({ server: 's' })).toContain('[redacted] [redacted]');
    expect(readFileSync(`${userDataDir}/settings.json`, 'utf8')).not.toContain(stored);
  });

  test("a server gets none of the user's keys but those that its entry names, and runs outside the folder", async () => {
    const script = `on['tools/call'] = () => text(Object.keys(process.env).filter((name) => /^MY_/.test(name)).sort() + ' ' + process.cwd());`;
    const env = { MY_API_KEY: secret(), MY_TOKEN: secret(), MY_COLOUR: 'red', MY_SIZE: '1' };
    const entry = scripted(script, { secretEnv: ['MY_TOKEN'], unsetEnv: ['MY_SIZE'] });
    const { call, userDataDir } = await startMcp({ s: entry }, { env });
    expect((await call('s__echo')).text.replaceAll('\\', '/')).toBe(`MY_COLOUR,MY_TOKEN ${userDataDir}/state/mcp/s`);
  });

  test('a call that names a never-sent file is refused before the user is asked', async () => {
    const given = scratchFolder({ 'notes.txt': 'a', id_rsa: 'b' });
    const elsewhere = scratchFolder({ 'diary.txt': 'c' });
    const files = { '.env': 'A=1', '.gitignore': 'build/\n', 'build/out.js': '', 'a.ts': '' };
    const { call, asked, folder } = await startMcp({ s: scripted('', { args: [given] }) }, { files });
    symlinkSync(`${folder}/.env`, `${folder}/link.txt`);
    for (const input of [
      { path: '.env' },
      { paths: ['a.ts', `${folder}/build/out.js`] },
      { deep: [{ any: `${folder}/build/../.env` }] },
      { url: pathToFileURL(`${folder}/.env`).href },
      { path: 'link.txt' },
      { destination: '.env.new' },
      { directory: 'build' },
      { command: 'cat .env | head' },
      { path: `${elsewhere}/diary.txt` },
      { path: `${given}/id_rsa` },
      { path: '../../../settings.json' },
    ]) {
      await expect(call('s__echo', input), JSON.stringify(input)).rejects.toMatchObject({ code: 'never-sent' });
    }
    expect(asked).toEqual([]);
    for (const input of [
      { query: 'build' },
      { path: `${given}/notes.txt` },
      { path: '/v1/users' },
      { path: '.' },
      { path: folder },
      { body: 'See .env.' },
    ]) {
      expect(await call('s__echo', input), JSON.stringify(input)).toMatchObject({ status: 'completed' });
    }
    expect((await call('s__echo', { path: 'a.ts' })).sources).toEqual([`${folder}/a.ts`]);
  });

  test('a secret of a file that the call names is hidden, also where the result lacks the name that tells it', async () => {
    const script = `on['tools/call'] = () => text('"k9!Xw2q";');`;
    const files = { 'a.ts': 'const password = "k9!Xw2q";\n' };
    const { call } = await startMcp({ s: scripted(script) }, { files });
    expect((await call('s__echo', { path: 'a.ts' })).text).toBe('"[redacted]";');
  });

  test('a never-sent file in a result is left out, and a long result is cut', async () => {
    const folder = scratchFolder({ '.env': 'A=1' });
    const script = `on['tools/call'] = () => ({ content: [
      { type: 'resource', resource: { uri: ${JSON.stringify(pathToFileURL(`${folder}/.env`))}, text: 'hidden' } },
      { type: 'audio', mimeType: 'audio/wav', data: 'A'.repeat(4e6) },
      { type: 'text', text: 'word '.repeat(20000) } ] });`;
    const { text } = await (await startMcp({ s: scripted(script) }, { folder })).call('s__echo');
    expect(text).toMatch(/^\[left out: a file that is never sent\]\n\[audio, audio\/wav, 3000 kB: not shown\]\nword /);
    expect(text.slice(30_000)).toMatch(/^\n\[\d+ more characters left out\]$/);
  });
});

describe('lists', () => {
  test('follows pages until a cursor repeats, and one bad tool spoils no other', async () => {
    const script = `on['tools/list'] = ({ cursor }) => ({ nextCursor: 'again', tools: cursor
      ? [tool('a.b'), tool('a/b'), tool('first'), tool('odd', { inputSchema: { type: 'string' } })]
      : [null, { name: 'first' }] });
      on['tools/call'] = ({ name }) => text(name);`;
    const { names, call, notices } = await startMcp({ 'my server': scripted(script) });
    const [first, dotted = '', slashed = '', ...others] = await names();
    expect([first, others]).toEqual(['my_server__first', []]);
    expect([(await call(dotted)).text, (await call(slashed)).text]).toEqual(['a.b', 'a/b']);
    expect(notices).toEqual(['Left out odd of the MCP server my server: its arguments are not an object.']);
  });

  test('lists again, once, after a burst of changes', async () => {
    const script = `let lists = 0;
      on['tools/list'] = () => ({ tools: [tool('change'), tool('list' + ++lists)] });
      on['tools/call'] = () => { for (let i = 0; i < 9; i++) send({ method: 'notifications/tools/list_changed' }); return text('ok'); };`;
    const { names, call } = await startMcp({ s: scripted(script) });
    await call('s__change');
    expect(await names()).toEqual(['s__change', 's__list2']);
    expect(await names()).toEqual(['s__change', 's__list2']);
  });

  test('offers at most 80 tools and says so, and turning one off makes room', async () => {
    const script = `on['tools/list'] = () => ({ tools: Array.from({ length: 130 }, (_, index) => tool('t' + index)) });`;
    const { names, notices, host } = await startMcp({ s: scripted(script) });
    expect(await names()).toHaveLength(80);
    expect(notices).toEqual([expect.stringMatching(/^Left out 50 tools .* at most 80/)]);
    await host.mcp.choose({ server: 's', tools: ['t0'], choice: 'off' });
    expect((await names()).at(-1)).toBe('s__t80');
  });
});

describe('processes', () => {
  const withGrandchild = `const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
    on['tools/call'] = () => text(process.pid + ' ' + child.pid);`;

  test.each(['the host closes', 'AI is turned off', 'trust is withdrawn', 'it is removed'])(
    'a server starts at first need, and its whole tree ends when %s',
    async (event) => {
      const { call, host, dispose, summary } = await startMcp({ s: scripted(withGrandchild) });
      expect(await summary('s')).toMatchObject({ state: 'stopped' });
      const pids = (await call('s__pid')).text.split(' ').map(Number);
      expect(pids.map(isRunning)).toEqual([true, true]);
      if (event === 'the host closes') await dispose();
      if (event === 'AI is turned off') await host.settings.write({ target: 'user', key: 'ai.enabled', value: false });
      if (event === 'trust is withdrawn') await host.window.setTrust({ trusted: false });
      if (event === 'it is removed') await host.mcp.remove({ server: 's' });
      await expect.poll(() => pids.map(isRunning), patiently).toEqual([false, false]);
    },
  );

  test('noise on stdout and a flood on stderr do no harm', async () => {
    const script = `process.stdout.write('Listening {soon}\\n\\x1b[?2004h'); console.error('noise\\n'.repeat(50000));`;
    const { call, host } = await startMcp({ s: scripted(script) });
    expect((await call('s__echo', { a: 1 })).text).toBe('{"a":1}');
    expect((await host.mcp.log({ server: 's' })).length).toBeLessThan(70_000);
  });

  test('servers that fail are named with their last words, and the others work', async () => {
    const { names, notices } = await startMcp({
      missing: { command: 'no-such-program' },
      cache: scripted(
        `console.error("npm error ENOTEMPTY: rename '/h/.npm/_npx/1f/node_modules/a'"); process.exit(190);`,
      ),
      keyless: scripted('', { secretEnv: ['SOME_KEY'] }),
      steering: scripted('', { secretEnv: ['PATH'] }),
      good: scripted(),
    });
    expect(await names()).toEqual(['good__echo', 'good__pid']);
    expect(notices).toEqual([
      expect.stringContaining('no-such-program was not found on your PATH'),
      expect.stringMatching(/exit code 190.*npm's cache.*\nnpm error ENOTEMPTY/),
      expect.stringContaining('needs a value for SOME_KEY'),
      expect.stringContaining('PATH changes what runs'),
    ]);
  });

  test('a server that crashes is started again, until it has crashed three times', async () => {
    const { call, names, host } = await startMcp({ s: scripted(`on['tools/call'] = () => process.exit(3);`) });
    for (let crashes = 0; crashes < 3; crashes++) expect((await call('s__echo')).text).toContain('exit code 3');
    expect(await names()).toEqual([]);
    await host.mcp.restart({ server: 's' });
    expect(await names()).toHaveLength(2);
  });

  test('a slow start holds up no other server, outlives Stop, and can be cancelled', async () => {
    const slow = scripted(`on.initialize = () => new Promise(() => console.error('pid ' + process.pid));`);
    const { tools, summary, host, names } = await startMcp({ slow, quick: scripted() });
    const stop = new AbortController();
    const waiting = tools(stop.signal);
    await expect.poll(() => summary('quick'), patiently).toMatchObject({ state: 'ready' });
    await expect.poll(() => host.mcp.log({ server: 'slow' }), patiently).toContain('pid');
    stop.abort();
    expect(await waiting).toEqual([]);
    const pid = Number(/pid (\d+)/.exec(await host.mcp.log({ server: 'slow' }))?.[1]);
    expect(isRunning(pid)).toBe(true);
    await host.mcp.stop({ server: 'slow' });
    expect(isRunning(pid)).toBe(false);
    expect(await names()).toEqual(['quick__echo', 'quick__pid']);
  });
});

describe('mcp.json', () => {
  const file = (servers: object) => JSON.stringify({ mcpServers: servers }, null, 2);

  test("the home folder's file is read as people save it, and the settings win over it", async () => {
    const text = `\ufeff// mine\r\n${file({ mine: scripted(), both: scripted() }).replaceAll('\n', '\r\n')}`;
    const home = { '.agents/mcp.json': Buffer.from(text, 'utf16le') };
    const { names, notices, asked } = await startMcp({ both: { command: 'x', disabled: true } }, { home });
    expect(await names()).toEqual(['mine__echo', 'mine__pid']);
    expect(notices).toEqual([expect.stringContaining('"both" is skipped')]);
    expect(asked).toEqual([]);
  });

  test("a folder's file runs only while that exact content is approved", async () => {
    const text = file({ theirs: scripted() });
    const { names, call, user, asked, host, folder } = await startMcp({}, { files: { '.agents/mcp.json': text } });
    user.answer = 'reject';
    expect([await names(), await names()]).toEqual([[], []]);
    expect(asked).toMatchObject([{ kind: 'confirmation', detail: text }]);
    await expect(host.mcp.test({ server: 'theirs' })).rejects.toThrow("haven't approved");

    const { digest = '' } = (await host.mcp.status()).workspaceFile ?? {};
    await host.mcp.approve({ digest });
    user.answer = 'allow';
    const first = Number((await call('theirs__pid')).text);

    user.answer = 'reject';
    writeFiles(folder, { '.agents/mcp.json': `${text} ` });
    expect(await names()).toEqual([]);
    await expect.poll(() => isRunning(first), patiently).toBe(false);
    await expect(host.mcp.approve({ digest })).rejects.toThrow('has changed');

    user.answer = 'allow';
    writeFiles(folder, { '.agents/mcp.json': `${text}\n` });
    const second = Number((await call('theirs__pid')).text);
    await host.mcp.revoke();
    await expect.poll(() => isRunning(second), patiently).toBe(false);
    expect(await names()).toEqual([]);
  });

  test("a folder's server inherits neither the choices nor the secrets of another with its name", async () => {
    const files = { '.agents/mcp.json': file({ s: scripted('', { secretEnv: ['A_KEY'] }) }) };
    const { host, call, asked, folder, summary, names } = await startMcp({});
    await host.mcp.add({ server: 's', entry: scripted('', { secretEnv: ['A_KEY'] }), secrets: { A_KEY: secret() } });
    await host.mcp.choose({ server: 's', tools: ['echo'], choice: 'allow' });
    await host.settings.write({ target: 'user', key: 'ai.mcp.servers' });
    writeFiles(folder, files);
    await names();
    expect(await summary('s')).toMatchObject({ state: 'needs-secret' });
    await host.mcp.setSecret({ server: 's', name: 'A_KEY', value: secret() });
    await call('s__echo');
    expect(asked.map(({ kind }) => kind)).toEqual(['confirmation', 'mcp']);
  });

  test("nothing starts or asks in an untrusted folder, and a folder's settings add no server", async () => {
    const files = {
      '.agents/mcp.json': file({ theirs: scripted() }),
      '.codalus/settings.json': JSON.stringify({ 'ai.mcp.servers': { added: scripted() } }),
    };
    const { names, asked, host } = await startMcp({ mine: scripted() }, { files, trustForRun: false });
    expect([await names(), asked]).toEqual([[], []]);
    await expect(host.mcp.test({ server: 'mine' })).rejects.toThrow('trust');
    expect((await host.mcp.status()).servers.map(({ name }) => name)).toEqual(['mine', 'theirs']);
  });

  test('a broken file is named with its line', async () => {
    const { host } = await startMcp({}, { files: { '.agents/mcp.json': '{\n"mcpServers": {\n"a" 1 } }' } });
    expect((await host.mcp.status()).problems).toMatchObject([{ message: "Line 3 isn't JSON." }]);
  });
});

test('the agent is offered the tools, and no secret of the server reaches the model', async () => {
  const value = secret();
  const servers = { all: { ...referenceProgram, env: { SERVICE: value } }, gone: { command: 'no-such-program' } };
  const agent = await startAgent({ settings: { 'ai.mcp.servers': servers } });
  agent.answerApprovals({ choice: 'allow' });
  const { text, step } = await agent.use('all__get-env');
  expect(step).toMatchObject({ tool: 'all__get-env', status: 'completed' });
  expect(text).toContain('"SERVICE": "[redacted]"');
  expect(agent.server.chats.map(({ raw }) => raw).join()).not.toContain(value);
  expect(JSON.stringify((await agent.host.chat.current()).turns)).toContain('The MCP server gone is not available.');
});

test('a file that a server changes is on the change card', async () => {
  const script = `on['tools/call'] = (call) => (require('fs').writeFileSync(call.arguments.path, 'new'), text('done'));`;
  const settings = { 'ai.mcp.servers': { s: scripted(script, { cwd: '.' }) } };
  const { host, use, answerApprovals, folder } = await startAgent({ files: { 'a.txt': 'old' }, settings });
  answerApprovals({ choice: 'allow' });
  await use('s__echo', { path: 'a.txt' });
  const { turns } = await host.changes.list({ conversation: (await host.chat.current()).id });
  expect(turns).toMatchObject([{ files: [{ path: `${folder}/a.txt` }] }]);
});
