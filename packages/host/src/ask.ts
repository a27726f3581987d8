import { type ToolLimits, whyOff } from '@codalus/assistant';
import { eventForWindow, stateForWindow } from '@codalus/chat';
import { CodalusError, type ConversationEvent, displayPath, type Turn } from '@codalus/protocol';
import type { HostContext } from './context.ts';
import { brokerPart } from './parts/broker.ts';
import { chatPart } from './parts/chat.ts';
import { externalAgentsPart } from './parts/external-agent.ts';
import { gatePart } from './parts/gate.ts';
import { workspacePart } from './parts/workspace.ts';

interface Asking {
  question: string;
  /** Absolute paths. */
  files: string[];
  /** Agent mode, with these limits. The caller answers its approvals and reviews; what is applied is saved. */
  agent?: ToolLimits;
  /** The external agent that answers. It counts as agent mode. */
  external?: { name: string; outsideSandbox: boolean };
  /** Whether a command could be approved, so that it pays to try the sandbox while the model thinks. */
  mayRunCommands?: boolean;
  signal: AbortSignal;
  onEvent(event: ConversationEvent): void;
}

/** A conversation of one question, with no window. A failure to answer is in the turn's ending. */
export async function ask(context: HostContext, asking: Asking): Promise<Turn> {
  const { question, files, agent, external, signal, onEvent } = asking;
  const [workspace, chat] = await Promise.all([context.use(workspacePart), context.use(chatPart)]);
  // A mistyped name should cost no request.
  for (const path of files) {
    const kind = await workspace.files.kindOf(path);
    const name = displayPath(workspace.folder, path);
    if (kind === null) throw new CodalusError('missing', `There is no file ${name} in ${workspace.folder}.`);
    if (kind === 'folder')
      throw new CodalusError('not-a-file', `${name} is a folder. Name the files in it one by one.`);
  }
  if (agent && !workspace.trust.isTrusted()) {
    throw new CodalusError(
      'restricted',
      `${external ? 'An external agent' : 'Agent mode'} works only in a trusted folder. Add --trust to trust it for this run.`,
    );
  }
  if (agent) (await context.use(brokerPart)).saveEditsAtOnce();
  signal.throwIfAborted();
  // The first clearing searches for secret files, which can go on while the rest loads. Its failure comes up again.
  void (await context.use(gatePart)).clear('').catch(() => {});
  if (asking.mayRunCommands) void (await context.use((await import('./parts/sandbox.ts')).sandboxPart)).probe();

  context.use(externalAgentsPart).commandLine = external;
  const conversation = chat.startConversation(agent, { agent: external?.name });
  conversation.onEvent((event) => onEvent(eventForWindow(event)));
  signal.addEventListener('abort', conversation.stop);
  try {
    await conversation.send(
      question,
      [...new Set(files)].map((path) => ({ kind: 'file', path })),
      agent !== undefined,
    );
    return stateForWindow(conversation.state()).turns[0] as Turn;
  } finally {
    signal.removeEventListener('abort', conversation.stop);
    await conversation.dispose();
  }
}

/** The built-in tools. `off` says why one is switched off. */
export async function listTools(
  context: HostContext,
  limits?: ToolLimits,
): Promise<{ name: string; description: string; off?: string }[]> {
  const [{ settings }, { toolsPart }] = await Promise.all([context.use(workspacePart), import('./parts/tools.ts')]);
  const { builtIn } = await context.use(toolsPart);
  return builtIn.map((tool) => ({
    name: tool.name,
    description: tool.description,
    off: whyOff(tool, settings.current(), limits),
  }));
}
