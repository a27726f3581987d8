import type { Approvals, Checkpoints } from '@codalus/broker';
import { type Tool, withoutSecretsIn } from '@codalus/chat';
import {
  CodalusError,
  codeOf,
  count,
  type McpPrompt,
  type McpResource,
  type McpStatus,
  messageOf,
} from '@codalus/protocol';
import { unlessAborted } from '@codalus/system';
import { prepareLaunch } from './config/launch.ts';
import { createEditing, type Editing, type Warned } from './editing.ts';
import { createStarter } from './first-need.ts';
import { listResources } from './listing.ts';
import type { Server, ServerOptions } from './server.ts';
import { createServers } from './servers.ts';
import { readStatus } from './status.ts';
import { hiddenResources } from './tools/call.ts';
import { textOf } from './tools/content.ts';
import { namedFiles } from './tools/named-files.ts';
import { type Candidate, candidatesOf, offerTools } from './tools/offer.ts';

export interface McpOptions extends Omit<ServerOptions, 'onSecrets'> {
  approvals: Approvals;
  checkpoints: Checkpoints;
}

/** The user's MCP servers. Only `tools`, `prompts`, `prompt`, `resources`, `resource`, `test`, `restart` and `signIn` start one. */
export interface Mcp extends Editing {
  /**
   * The tools to offer a model now. Ask before each step: servers change their lists, and slow ones join late.
   * `tell` hears of a missing server each time, and once of what is left out for good.
   */
  tools(signal: AbortSignal, tell: (notice: string) => void): Promise<Tool[]>;
  prompts(signal: AbortSignal): Promise<McpPrompt[]>;
  /** For the question box. It passes the gate when the user sends it. */
  prompt(server: string, name: string, values: Record<string, string>, signal: AbortSignal): Promise<string>;
  /** Those with a fixed address, less the files that are never sent. */
  resources(signal: AbortSignal): Promise<McpResource[]>;
  /** To attach to a question, with the workspace's files that it stands for. It has yet to pass the gate. */
  resource(server: string, uri: string, signal: AbortSignal): Promise<{ text: string; paths: string[] }>;
  status(): Promise<McpStatus>;
  log(server: string): Promise<string>;
  test(server: string, signal: AbortSignal): Promise<string>;
  restart(server: string, signal: AbortSignal): Promise<void>;
  stop(server: string): Promise<void>;
  signIn(server: string, signal: AbortSignal, open: (address: string) => void): Promise<Warned>;
  signOut(server: string): Promise<Warned>;
  dispose(): Promise<void>;
}

function noticesAbout(candidates: Candidate[]): string[] {
  const groups = new Map<string, string[]>();
  for (const { server, tool, leftOut } of candidates.filter((each) => each.leftOut)) {
    const ending = `of the MCP server ${server.definition.name}: ${leftOut}.`;
    groups.set(ending, [...(groups.get(ending) ?? []), tool.name]);
  }
  return [...groups].map(
    ([ending, names]) => `Left out ${names.length > 3 ? count(names.length, 'tool') : names.join(', ')} ${ending}`,
  );
}

export function createMcp(options: McpOptions): Mcp {
  const { workspace, gate, credentials, network } = options;
  const secrets = new Set<string>();
  // They stay known for as long as the gate lives, which outlasts the servers.
  gate.addSecrets(() => [...secrets]);
  function onSecrets(found: string[]): void {
    for (const secret of found) secrets.add(secret);
  }

  const servers = createServers({ ...options, onSecrets });
  const editing = createEditing(servers, workspace, credentials);
  const startAll = createStarter({ ...options, servers, editing });
  const callOptions = { ...options, servers, folder: workspace.folder };
  const told = new Set<string>();

  /** Fails with what the server's state says, which is redacted. */
  async function waitFor(server: Server, signal: AbortSignal): Promise<void> {
    await unlessAborted(server.ready({ relist: true }), signal).catch(async (error) => {
      if (codeOf(error) === 'cancelled' || codeOf(error) === 'stopped')
        throw new CodalusError('cancelled', 'Cancelled.');
      throw new CodalusError(codeOf(error) ?? 'server-error', (await server.problem()) ?? 'It was stopped.');
    });
  }

  async function restart(name: string, signal: AbortSignal): Promise<void> {
    await (await servers.usable(name)).stop();
    await waitFor(await servers.usable(name), signal);
  }

  return {
    ...editing,
    restart,
    dispose: servers.dispose,
    status: () => readStatus(servers),
    log: async (name) => (await servers.named(name)).log(),
    async tools(signal, tell) {
      const started = await startAll(signal);
      if (signal.aborted) return [];
      const candidates = candidatesOf(started.running, servers);
      const news = [...started.skipped, ...noticesAbout(candidates)].filter((notice) => !told.has(notice));
      for (const notice of news) told.add(notice);
      for (const notice of [...started.missing, ...news]) tell(notice);
      return offerTools(candidates, callOptions);
    },
    async prompts(signal) {
      const { running } = await startAll(signal);
      return running.flatMap((server) =>
        server.listing().prompts.map((prompt) => ({ ...prompt, server: server.definition.name })),
      );
    },
    async prompt(serverName, name, values, signal) {
      const server = await servers.usable(serverName);
      const { messages } = await server.request('prompts/get', { name, arguments: values }, { signal });
      const parts = Array.isArray(messages) ? messages.flatMap((message) => message?.content) : [];
      return textOf(parts, hiddenResources(server, callOptions));
    },
    async resources(signal) {
      const { running } = await startAll(signal);
      const found: McpResource[] = [];
      for (const server of running.filter((each) => each.listing().tools.some((tool) => tool.resources))) {
        const isHidden = hiddenResources(server, callOptions);
        for (const { name, uri, description } of await listResources(server, signal).catch(() => [])) {
          if (uri && !(await isHidden(uri))) found.push({ server: server.definition.name, name, uri, description });
        }
      }
      return found;
    },
    async resource(serverName, uri, signal) {
      const server = await servers.usable(serverName);
      const files = /^file:/i.test(uri) ? await namedFiles({ uri }, { ...callOptions, program: undefined }) : undefined;
      const [hidden] = files?.neverSent ?? [];
      if (hidden) throw new CodalusError('never-sent', hidden.reason);
      const { contents } = await unlessAborted(server.request('resources/read', { uri }, { signal }), signal);
      const [text, paths] = [await textOf(contents, hiddenResources(server, callOptions)), files?.sent ?? []];
      return { text: await withoutSecretsIn(gate, paths, text), paths };
    },
    async test(name, signal) {
      const server = await servers.usable(name);
      await (['ready', 'starting'].includes(server.state()) ? waitFor(server, signal) : restart(name, signal));
      const { tools, prompts } = server.listing();
      return `It answers, with ${count(tools.length, 'tool')} and ${count(prompts.length, 'prompt')}.`;
    },
    async stop(name) {
      const server = await servers.named(name);
      await server.stop(server.state() === 'starting' ? 'You cancelled its start.' : undefined);
    },
    async signIn(name, signal, open) {
      const { definition, tokens: store } = await servers.usable(name);
      const [launch, { signIn }] = await Promise.all([
        prepareLaunch(definition, options),
        import('./transports/sign-in.ts'),
      ]);
      if (!('address' in launch)) throw new CodalusError('no-sign-in', 'Only a server with a "url" has a sign-in.');
      const warning = await signIn({
        entry: definition.entry,
        address: launch.address,
        network,
        store,
        signal,
        open,
      }).catch((error) => {
        if (signal.aborted) throw new CodalusError('cancelled', 'Cancelled.');
        const advice = /dynamic client registration/.test(messageOf(error))
          ? '. Register Codalus there, and put its id in the entry\'s "oauth.clientId".'
          : '';
        throw new CodalusError('sign-in-failed', `Couldn't sign in to ${name}. ${messageOf(error)}${advice}`);
      });
      await restart(name, signal);
      return { warning };
    },
    async signOut(name) {
      const server = await servers.named(name);
      await server.stop();
      return { warning: await server.tokens.forget() };
    },
  };
}
