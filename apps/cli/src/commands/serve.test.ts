import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { createClient, createEmitter } from '@codalus/protocol';
import { build, runCodalus, scratchFolder, scratchUserData, serveCodalus } from '@codalus/testkit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';

beforeAll(() => build('cli', 'workbench'));

async function serve(args = [], options = {}) {
  const server = await serveCodalus(args, options);
  onTestFinished(() => server.stop('SIGKILL'));
  return { ...server, address: new URL(server.url) };
}

async function connect(server, query = '', options = {}) {
  const socket = new WebSocket(`ws://${server.address.host}/rpc${server.address.search}${query}`, options);
  await once(socket, 'open');
  const messages = createEmitter();
  socket.on('message', (data) => messages.emit(JSON.parse(String(data))));
  const client = createClient();
  client.attach({
    send: (message) => socket.send(JSON.stringify(message)),
    onMessage: messages.on,
    onClose: (listener) => socket.on('close', listener),
  });
  return { host: client.host, socket };
}

async function get(server, path, options = {}) {
  const [response] = await once(request(server.url, { path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

test('serve prints one line with its address, and opens the current folder untrusted', async () => {
  const cwd = scratchFolder({ 'a.ts': '' });
  const server = await serve(['a.ts:2'], { cwd });
  expect(server.output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}\n$/);
  expect(await (await connect(server)).host.window.start()).toMatchObject({
    door: 'browser',
    folder: cwd,
    trust: 'undecided',
    filesToOpen: [{ path: `${cwd}/a.ts`, line: 2 }],
  });
});

test("the page's folder parameter chooses the host, and --trust stays with the launch folder", async () => {
  const [folder, other] = [scratchFolder(), `${scratchFolder({ 'a & b?/': '' })}/a & b?`];
  const server = await serve(['--trust', folder]);
  const start = async (query) => (await connect(server, query)).host.window.start();
  expect(await start('')).toMatchObject({ folder, trust: 'trusted' });
  expect(await start(`&folder=${encodeURIComponent(other)}`)).toMatchObject({ folder: other, trust: 'undecided' });
  expect(await start('&folder=')).not.toHaveProperty('folder');
  await expect(start(`&folder=${folder}/gone`)).rejects.toThrow('does not exist');
});

test('the page needs the token, comes with its policy, and can fetch its assets', async () => {
  const server = await serve();
  const { search } = server.address;
  for (const path of ['/', '/?token=', `/${search.slice(0, -1)}`, `/${search}x`, `/${search.slice(0, -2)}é`]) {
    expect(await get(server, encodeURI(path))).toMatchObject({ status: 403, text: expect.stringContaining('token') });
  }
  const page = await get(server, `/${search}`);
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none';/);
  expect(page.headers['referrer-policy']).toBe('no-referrer');
  const script = await get(server, /src="([^"]+)"/.exec(page.text)[1]);
  expect([script.status, script.headers['content-type']]).toEqual([200, 'text/javascript; charset=utf-8']);
  expect((await get(server, `/${search}`, { method: 'POST' })).status).toBe(405);
});

test('another name for the server and another origin are refused, but a forwarded port is not', async () => {
  const server = await serve();
  const status = async (headers) => (await get(server, `/${server.address.search}`, { headers })).status;
  expect(await status({ host: 'localhost:9000' })).toBe(200);
  expect(await status({ host: 'localhost.example:9000' })).toBe(403);
  expect(await status({ origin: 'http://127.0.0.1:9000' })).toBe(403);

  await connect(server, '', { origin: 'http://localhost:9000', headers: { host: 'localhost:9000' } });
  for (const options of [
    { origin: 'http://site.example' },
    { origin: 'null' },
    { headers: { host: 'site.example' } },
  ]) {
    await expect(connect(server, '', options)).rejects.toThrow('403');
  }
  for (const path of ['/?token=wrong', '/']) {
    await expect(connect({ address: new URL(path, server.url) })).rejects.toThrow('403');
  }
});

test('a frame that is not JSON ends its own connection only', async () => {
  const server = await serve();
  const [good, bad] = [await connect(server), await connect(server)];
  bad.socket.send('{');
  expect((await once(bad.socket, 'close'))[0]).toBe(1007);
  expect(await good.host.output.channels()).toContain('Codalus');
});

test('a message beyond the usual limit of a WebSocket gets through', async () => {
  const { host } = await connect(await serve());
  expect(await host.output.read({ channel: 'x'.repeat(101 * 2 ** 20) })).toBe('');
});

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s ends it cleanly, and the text typed just before is kept',
  async (signal) => {
    const folder = scratchFolder({ 'a.txt': 'old' });
    const path = `${folder}/a.txt`;
    const args = ['--user-data-dir', scratchUserData(), folder];
    const server = await serve(args);
    const { documents } = (await connect(server)).host;
    const baseVersion = (await documents.open({ path })).state.version;
    await documents.edit({ path, baseVersion, edits: [{ from: 0, to: 3, insert: 'new' }], source: 'test' });
    expect(await server.stop(signal)).toMatchObject({ status: 0, stderr: '' });
    expect((await (await connect(await serve(args))).host.documents.open({ path })).text).toBe('new');
  },
);

test('a port that is taken is named', async () => {
  const { port } = (await serve()).address;
  expect(await runCodalus(['serve', '--port', port])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(`codalus: Port ${port} is in use.`),
  });
});
