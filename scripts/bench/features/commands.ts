import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import * as acp from '@agentclientprotocol/sdk';
import {
  call,
  calls,
  cleanEnvironment,
  type ModelServer,
  runCodalus,
  scriptedAgent,
  writeFiles,
} from '@codalus/testkit';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';

export interface CommandLine {
  program: string[];
  userDataDir: string;
  model: ModelServer;
}

export async function timeCommands(time: Time, subject: Subject, line: CommandLine): Promise<void> {
  const { folder: cwd, small, large, run } = subject;
  const { program, userDataDir, model } = line;
  const codalus =
    (...args: string[]) =>
    async (): Promise<void> => {
      const { status, stderr } = await runCodalus([...args, '--trust', '--user-data-dir', userDataDir], {
        cwd,
        program,
      });
      if (status !== 0) throw new Error(stderr);
    };
  const node = (): string => run(process.execPath, '-e', '0');
  await time('gate check, one file', codalus('gate', 'check', small), node);
  await time('gate check, every file', codalus('gate', 'check'), () => run('git', 'ls-files', '--cached', '--others'));
  await time('gate show, small', codalus('gate', 'show', small), node);
  await time('gate show, large', codalus('gate', 'show', large), node);
  await time('tools', codalus('tools'), node);
  await time('ask, small', codalus('ask', '--file', small, 'Why?'), node);
  await time('ask, large', codalus('ask', '--file', large, 'Why?'), node);
  model.reply(calls(call('read_file', { path: small })), calls(call('run_command', { command: 'true' })));
  await time('ask --agent: a read and a command', codalus('ask', '--agent', '--approve', 'commands', 'Go on.'), node);
  const settings = { 'ai.agents': { scripted: scriptedAgent({}).entry } };
  writeFiles(userDataDir, {
    'settings.json': JSON.stringify({ ...model.settings('openai'), 'ai.localServers': [], ...settings }),
  });
  await time('ask --with, a scripted agent', codalus('ask', '--with', 'scripted', 'Go on.'), node);
}

export type McpCall = [tool: string, input?: Record<string, unknown>];

/** Needs a window on the folder. */
export async function timeMcpCalls(
  time: Time,
  cwd: string,
  { program, userDataDir }: CommandLine,
  rows: McpCall[],
): Promise<void> {
  const [command = '', ...args] = [...program, 'mcp', '--user-data-dir', userDataDir];
  const client = new Client({ name: 'bench', version: '1' });
  await time('mcp: start, and list the tools', async () => {
    await client.connect(new StdioClientTransport({ command, args, cwd, env: cleanEnvironment() }));
    await client.listTools();
  });
  for (const [name, input = {}] of rows) {
    await time(`mcp: ${name} ${String(input.path ?? input.title ?? '').replace(/.*\//, '')}`, async () => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(JSON.stringify(content));
    });
  }
  await client.close();
}

export function timeMcp(time: Time, { folder, small, large, typescript }: Subject, line: CommandLine): Promise<void> {
  const noted = (path: string): Record<string, unknown> => ({ path, start_line: 1, note: 'It starts *here*.' });
  const stops = Array.from({ length: 20 }, (_, index) => noted(index % 2 ? small : large));
  const lookups: McpCall[] = typescript ? [['lookup_code', { ask: 'symbols', path: typescript }]] : [];
  return timeMcpCalls(time, folder, line, [
    ['get_solution'],
    ['get_open_files'],
    ['get_diagnostics'],
    ['get_build_output'],
    ...lookups,
    ['highlight_code', { path: small, start_line: 1 }],
    ['highlight_code', { path: large, start_line: 1 }],
    ['annotate_code', noted(small)],
    ['code_tour', { title: 'of 20 stops', stops }],
    ['clear_annotations'],
  ]);
}

export async function timeAcp(
  time: Time,
  subject: Subject,
  { program, userDataDir, model }: CommandLine,
): Promise<void> {
  const [command = '', ...args] = [...program, 'acp', '--trust', '--user-data-dir', userDataDir];
  const child = spawn(command, args, { cwd: subject.folder, env: cleanEnvironment() });
  const { agent: toAgent, client: toClient } = acp.methods;
  let failure: unknown;
  const { agent } = acp
    .client({ name: 'bench' })
    .onNotification(toClient.session.update, ({ params: { update } }) => {
      if ('status' in update && update.status === 'failed') failure = update;
    })
    .onRequest(toClient.session.requestPermission, ({ params }) => {
      const optionId = params.options.find(({ kind }) => kind === 'allow_once')?.optionId ?? '';
      return { outcome: { outcome: 'selected', optionId } };
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  let sessionId = '';
  await time('acp: start, and a new session', async () => {
    await agent.request(toAgent.initialize, { protocolVersion: 1 });
    ({ sessionId } = await agent.request(toAgent.session.new, { cwd: subject.folder, mcpServers: [] }));
  });
  const prompt =
    (...names: string[]) =>
    async (): Promise<void> => {
      const links = names.map(
        (name) => ({ type: 'resource_link', name, uri: pathToFileURL(subject.path(name)).href }) as const,
      );
      await agent.request(toAgent.session.prompt, { sessionId, prompt: [{ type: 'text', text: 'Go on.' }, ...links] });
      if (failure) throw new Error(JSON.stringify(failure));
    };
  await time('acp: first prompt', prompt(subject.small));
  await time('acp: prompt, large', prompt(subject.large));
  model.reply(calls(call('write_file', { path: 'new-file.txt', content: 'one\n' })));
  await time('acp: an edit', prompt());
  for (const name of ['a first command', 'a later command']) {
    model.reply(calls(call('run_command', { command: 'true' })));
    await time(`acp: ${name}`, prompt());
  }
  child.stdin.end();
  await once(child, 'close');
  subject.reset();
}
