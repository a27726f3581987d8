import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer, get } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { type ConnectParts, downloadNode } from '@codalus/acp/connect';
import type { ConnectAttempt } from '@codalus/protocol';
import { createNetwork, createProcesses } from '@codalus/system';
import { call, cleanEnvironment, scratchFolder, startProxy } from '@codalus/testkit';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { DemoInMemoryAuthProvider } from '@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { pretendMachine } from '../../../packages/host/src/services/connect.fixture.ts';
import type { CommandLine } from './commands.ts';
import { isInstalled, shellIn } from './programs.ts';
import type { Subject } from './subject.ts';
import { startTable } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import { inWindow } from './window.ts';

async function listening(server: Server, work: (port: number) => Promise<void>): Promise<void> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await work((server.address() as AddressInfo).port).finally(() => server.close().closeAllConnections());
}

const filled = (sample: string, length: number): string => ''.padEnd(length, sample);

/** The tool refuses local addresses. So its page is behind a proxy, as at a company, and that leads to loopback. */
export async function timeWeb(line: CommandLine, { path, large }: Subject): Promise<void> {
  if (!isInstalled('fetch_web', 'openssl version')) return;
  const keys = scratchFolder();
  const names = '-subj /CN=docs.example -addext subjectAltName=DNS:docs.example,IP:127.0.0.1';
  shellIn(keys)(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out root ${names}`);
  const [key, cert] = [readFileSync(`${keys}/key`), readFileSync(`${keys}/root`)];
  const source = readFileSync(path(large), 'utf8');
  const lines = source.replaceAll('<', '&lt;').split('\n');
  const html = lines.map((each, index) => `<p><a href="/${index}">${index}</a> ${each}</p>`).join('');
  const server = createSecureServer({ key, cert }, ({ url = '' }, response) => {
    const [, type, length] = url.split('/');
    response.setHeader('content-type', `text/${type}`).end(filled(type === 'html' ? html : source, Number(length)));
  });
  await listening(server, async (port) => {
    const proxy = await startProxy(port);
    // With no attempts, glibc asks no name server about the made-up name.
    const env = { ...proxy.env, SSL_CERT_FILE: `${keys}/root`, RES_OPTIONS: 'attempts:0' };
    await inWindow('fetch_web, over TLS', line, { folder: scratchFolder(), env }, async (time, { host }) => {
      const use = toolTimer(time, host, line.model);
      await use('a turn with another tool', call('list_files'));
      for (const page of ['html/20000', 'html/20001', 'html/2000000', 'html/20000000', 'plain/2000000']) {
        const straight = async (): Promise<string> =>
          text((await once(get(`https://127.0.0.1:${port}/${page}`, { ca: cert }), 'response'))[0]);
        await use(`${page} characters`, call('fetch_web', { url: `https://docs.example/${page}` }), straight);
      }
    }).finally(proxy.close);
  });
}

/** Speaks Streamable HTTP at `/http`, and the older SSE at `/sse`. */
function mcpServer(sample: string): RequestListener {
  const properties = { length: { type: 'number', description: 'How many characters to read.' } };
  const tools = Array.from({ length: 500 }, (_, n) => ({
    name: `read${n}`,
    description: `${'Reads a file, and returns it. '.repeat(8)}${n}`,
    inputSchema: { type: 'object', properties },
  }));
  type Params = { protocolVersion: string; uri: string; arguments: { length: number } };
  const answers: Record<string, (params: Params) => object> = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {}, resources: {}, prompts: {} },
      serverInfo: { name: 'timing', version: '1' },
    }),
    'tools/list': () => ({ tools }),
    'tools/call': (params) => ({ content: [{ type: 'text', text: filled(sample, params.arguments.length) }] }),
    'resources/list': () => ({ resources: tools.map(({ name }) => ({ name, uri: `note:${name}` })) }),
    'resources/templates/list': () => ({ resourceTemplates: [] }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, text: filled(sample, 2e6) }] }),
    'prompts/list': () => ({ prompts: tools.map(({ name }) => ({ name })) }),
    'prompts/get': () => ({ messages: [{ role: 'user', content: { type: 'text', text: filled(sample, 2e4) } }] }),
  };
  const streams: NodeJS.WritableStream[] = [];
  return async (request, response) => {
    const [, transport, session] = request.url?.split('/') ?? [];
    response.setHeader('content-type', 'text/event-stream');
    if (request.method === 'GET' && transport === 'sse')
      return response.write(`event: endpoint\ndata: /sse/${streams.push(response) - 1}\n\n`);
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = (await json(request)) as { id?: number; method: string; params: Params };
    if (id === undefined) return response.writeHead(202).end();
    const event = `data: ${JSON.stringify({ jsonrpc: '2.0', id, result: answers[method]?.(params) })}\n\n`;
    if (transport === 'http') return response.end(event);
    streams[Number(session)]?.write(event);
    return response.writeHead(202).end();
  };
}

/** The floor is the protocol's own client. */
export async function timeRemoteServers(line: CommandLine, { path, large }: Subject): Promise<void> {
  const transports = { http: StreamableHTTPClientTransport, sse: SSEClientTransport };
  await listening(createServer(mcpServer(readFileSync(path(large), 'utf8'))), async (port) => {
    for (const type of ['http', 'sse'] as const) {
      const url = `http://127.0.0.1:${port}/${type}`;
      const client = new Client({ name: 'bench', version: '1' });
      const settings = { 'ai.mcp.servers': { far: { type, url } } };
      await inWindow(
        `An MCP server over ${type}`,
        line,
        { folder: scratchFolder(), settings },
        async (time, { host }) => {
          await time(
            'connect, and list 500 tools',
            () => host.mcp.test({ server: 'far' }),
            () => client.connect(new transports[type](new URL(url))).then(() => client.listTools()),
          );
          for (const length of [10, 11, 2e6, 8e6]) {
            const straight = (): Promise<unknown> => client.callTool({ name: 'read0', arguments: { length } });
            await toolTimer(time, host, line.model)(
              `a turn with ${length} characters`,
              call('far__read0', { length }),
              straight,
            );
          }
          await time(
            'list 500 resources',
            () => host.attachments.resources(),
            () => client.listResources(),
          );
          const resource = { server: 'far', uri: 'note:read0' };
          await time(
            'a question with one of 2,000,000 characters',
            () => ask(host, [{ kind: 'resource', ...resource }], false),
            () => client.readResource(resource),
          );
          await time(
            'list 500 prompts',
            () => host.mcp.prompts(),
            () => client.listPrompts(),
          );
          await time('get one', () => host.mcp.prompt({ server: 'far', name: 'read0', arguments: {} }));
        },
      ).finally(() => client.close());
    }
  });
}

/** The sign-in server is the SDK's example, which agrees at once. The floor connects with a token in hand. */
export async function timeSignIn(line: CommandLine): Promise<void> {
  const [provider, app, serve] = [new DemoInMemoryAuthProvider(), createMcpExpressApp(), mcpServer('Some words. ')];
  let authorization = '';
  const server = createServer(async (request, response) => {
    if (request.url !== '/http') return app(request, response);
    ({ authorization = '' } = request.headers);
    const isKnown = await provider.verifyAccessToken(authorization.replace('Bearer ', '')).catch(() => false);
    return isKnown ? serve(request, response) : response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  });
  await listening(server, async (port) => {
    const url = new URL(`http://127.0.0.1:${port}/http`);
    app.use(mcpAuthRouter({ provider, issuerUrl: new URL(url.origin), resourceServerUrl: url }));
    const settings = { 'ai.mcp.servers': { far: { url } } };
    await inWindow(
      'An MCP server behind OAuth',
      line,
      { folder: scratchFolder(), settings },
      async (time, { host }) => {
        const far = { server: 'far' };
        async function straight(): Promise<void> {
          const client = new Client({ name: 'bench', version: '1' });
          await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers: { authorization } } }));
          await client.listTools().finally(() => client.close());
        }
        const onProgress = (page: string): void => void fetch(page).catch(() => {});
        for (const name of ['sign in, to its 500 tools', 'sign in again']) {
          await time(name, () => host.mcp.signIn(far, { onProgress }), straight);
          await toolTimer(time, host, line.model)('a turn with a call', call('far__read0', { length: 10 }));
          await time('sign out', () => host.mcp.signOut(far));
        }
      },
    );
  });
}

/** `npx` is a script that downloads nothing, and the agent is scripted. The floor starts Node.js once. */
export async function timeConnect(line: CommandLine): Promise<void> {
  const { bin } = pretendMachine({ signIn: { reports: true, keyVariable: 'ANTHROPIC_API_KEY', signsOut: true } });
  const folder = scratchFolder();
  await inWindow('Connecting an agent', line, { folder, env: { PATH: bin } }, async (time, { host: { connect } }) => {
    const node = (): string => shellIn(folder)('node -e 0');
    const connects = (way: string, more: Partial<ConnectAttempt>) => async (): Promise<void> => {
      const outcome = await connect.test({ agent: 'claude', way, ...more });
      if (outcome.result !== 'passed') throw new Error(JSON.stringify(outcome));
    };
    await time('the list of agents', () => connect.catalogue());
    await time('requirements', () => connect.plan({ agent: 'claude' }));
    await time('connect with a key', connects('key', { key: 'sk-ant-timing' }), node);
    await time('connect with a sign-in in the Terminal', connects('console', {}), node);
    await time('Manage Agents', () => connect.agents());
    await time('Check Connection', connects('existing', { stored: true }), node);
    await time('disconnect, and sign out', () => connect.disconnect({ name: 'claude', signOut: true }), node);
  });
}

/** A window accepts only the real release's checksum. So this calls the download itself, for the running Node.js. */
export async function timeOwnNode(): Promise<void> {
  const folder = scratchFolder({ 'node/bin/': '', 'floor/': '' });
  copyFileSync(process.execPath, `${folder}/node/bin/node`);
  shellIn(folder)('tar -c node | gzip -1 > node.tar.gz');
  const archive = readFileSync(`${folder}/node.tar.gz`);
  const sha256 = createHash('sha256').update(archive).digest('hex');
  const processes = createProcesses({ inherited: cleanEnvironment() });
  const parts = { processes, network: createNetwork(fetch), userDataDir: scratchFolder() } as ConnectParts;
  const job = { signal: AbortSignal.any([]), progress(): void {} };
  await listening(
    createServer((_, response) => response.end(archive)),
    (port) =>
      startTable("Codalus's own Node.js")(
        'fetch, check and unpack it',
        () => downloadNode({ url: new URL(`http://127.0.0.1:${port}`), sha256 }, parts, job),
        () => shellIn(folder)('tar -xzf node.tar.gz -C floor'),
      ),
  );
}
