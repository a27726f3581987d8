import { messageOf, type Settings } from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import type { HostContext } from '../context.ts';
import { outputPart } from '../parts/output.ts';
import { workspacePart } from '../parts/workspace.ts';
import type { Topics } from './registry.ts';

interface Listening {
  folder: string;
  /** Names it in a message about its failure. */
  what: string;
  isEnabled(settings: Settings): boolean;
  topics: Topics;
  /** Nothing happens before this settles. */
  ready?: Promise<void>;
}

/** Keeps a window's host in the registry for as long as the settings say. Until then it loads nothing. */
export function listenWhileEnabled(
  context: HostContext,
  { folder, what, isEnabled, topics, ready }: Listening,
): () => Promise<void> {
  const queue = createQueue();
  let isClosed = false;
  let unregister: (() => Promise<void>) | undefined;

  function follow(isWanted: boolean): Promise<void> {
    return queue(async () => {
      if (isWanted && !isClosed) {
        unregister ??= await (await import('./registry.ts')).registerHost(context.userDataDir, folder, topics);
      } else {
        await unregister?.();
        unregister = undefined;
      }
    }).catch((error) => context.use(outputPart).append('AI', `${what} failed: ${messageOf(error)}\n`));
  }

  async function start(): Promise<void> {
    await ready;
    if (isClosed) return;
    const { settings } = await context.use(workspacePart);
    settings.onChange((now) => follow(isEnabled(now)));
    await follow(isEnabled(settings.current()));
  }
  // A folder that can't be opened is reported to its window.
  start().catch(() => {});

  return () => {
    isClosed = true;
    return follow(false);
  };
}

export function listenForMcp(context: HostContext, folder: string, ready?: Promise<void>): () => Promise<void> {
  const topics: Topics = {
    mcp: async (message, signal) =>
      (await import('../mcp-server/outside-call.ts')).answerOutsideCall(context, message, signal),
  };
  const isEnabled = (settings: Settings): boolean => settings['ai.mcpServer.enabled'];
  return listenWhileEnabled(context, { folder, what: 'The MCP server', isEnabled, topics, ready });
}
