import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import type { Tool, ToolOutput } from '@codalus/chat';
import type { Approval, McpServerEntry, McpServerSummary } from '@codalus/protocol';
import {
  cleanEnvironment,
  type Files,
  scratchFolder,
  scriptedMcpServer,
  startHost,
  type TestHost,
  type TestHostOptions,
  testPlatform,
  // biome-ignore lint/style/noRestrictedImports: only tests use this file
} from '@codalus/testkit';
import { onTestFinished, vi } from 'vitest';
import { approvalsPart } from '../parts/approvals.ts';
import { mcpPart } from '../parts/mcp.ts';

const REFERENCE = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');

export const referenceProgram: McpServerEntry = { command: process.execPath, args: [REFERENCE, 'stdio'] };

/** Left alone, the reference server listens on every interface, and has a tool that shows its environment. */
const ON_LOOPBACK = `
const { Server } = require('node:net');
const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => process.send(this.address()));
};`;

export async function referenceAddress(transport: 'sse' | 'streamableHttp'): Promise<{ url: string; end(): void }> {
  const preload = `${scratchFolder({ 'loopback.cjs': ON_LOOPBACK })}/loopback.cjs`;
  const child = spawn(process.execPath, ['-r', preload, REFERENCE, transport], {
    env: cleanEnvironment(),
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const end = (): void => void child.kill('SIGKILL');
  onTestFinished(end);
  const [{ address, port }] = (await once(child, 'message')) as [AddressInfo];
  return { url: `http://${address}:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`, end };
}

export const scripted = scriptedMcpServer;

export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

interface McpHost extends TestHost {
  asked: Approval[];
  notices: string[];
  /** What the user answers. With `wait` the request stays open. */
  user: { answer: 'allow' | 'reject' | 'wait' };
  tools(signal?: AbortSignal): Promise<Tool[]>;
  names(): Promise<string[]>;
  call(name: string, input?: Record<string, unknown>, signal?: AbortSignal): Promise<ToolOutput>;
  summary(name: string): Promise<McpServerSummary | undefined>;
}

export async function startMcp(
  servers: Record<string, unknown>,
  { home, env, ...options }: TestHostOptions & { home?: Files; env?: Record<string, string> } = {},
): Promise<McpHost> {
  // The credential store is reached through this process's own environment.
  vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', 'disabled:');
  const environment = cleanEnvironment({ HOME: scratchFolder(home), ...env });
  const started = await startHost({
    platform: { ...testPlatform, environment },
    ...options,
    settings: { 'ai.enabled': true, 'ai.mcp.servers': servers, ...options.settings },
  });
  onTestFinished(started.dispose);
  const [mcp, approvals] = await Promise.all([started.context.use(mcpPart), started.context.use(approvalsPart)]);
  const asked: Approval[] = [];
  const notices: string[] = [];
  const user: McpHost['user'] = { answer: 'allow' };
  const never = new AbortController().signal;
  const tools = (signal = never): Promise<Tool[]> => mcp.tools(signal, (notice) => notices.push(notice));
  approvals.onChanged((approval) => {
    if (!approval) return;
    asked.push(approval);
    if (user.answer !== 'wait') approvals.answer(approval.id, { choice: user.answer });
  });
  return {
    ...started,
    asked,
    notices,
    user,
    tools,
    names: async () => (await tools()).map(({ name }) => name),
    summary: async (name) => (await mcp.status()).servers.find((server) => server.name === name),
    async call(name, input = {}, signal = never) {
      const tool = (await tools()).find((each) => each.name === name);
      if (!tool) throw new Error(`${name} is not offered. ${notices.join(' ')}`);
      const idle = { update() {}, showPlan() {}, tools: [], addUsage() {} };
      return tool.run(input, { conversation: 'c', turn: 0, step: 's', signal, ended: never, seen: new Map(), ...idle });
    },
  };
}
