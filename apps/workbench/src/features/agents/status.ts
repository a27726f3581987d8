import type { AgentCommand, AgentStatus } from '@codalus/protocol';
import { createEffect, createMemo, createRoot, createSignal, on } from 'solid-js';
import { host } from '../../core/host.ts';
import { showUnlessDisconnected } from '../../core/notifications.ts';
import { connected, settings } from '../../core/session.ts';
import { conversation } from '../chat/conversation.ts';
import { setChosenAgent } from './chosen.ts';

/** The external agent that is chosen, for the chat around it. */
interface ExternalAgent {
  title: string;
  emptyText: string;
  commands: AgentCommand[];
}

const [latest, setLatest] = createSignal<AgentStatus>();

createRoot(() => {
  const shown = createMemo(() => (conversation()?.agent === undefined ? undefined : conversation()?.id));
  const adopt = (status: AgentStatus | null): unknown =>
    status?.conversation === shown() && setLatest(status ?? undefined);
  host.agents.on('changed', adopt);
  createEffect(() => setChosenAgent(externalAgent()?.title));
  createEffect(
    on([shown, connected], ([id, isConnected]) => {
      if (id !== undefined && isConnected) host.agents.status({ conversation: id }).then(adopt, showUnlessDisconnected);
    }),
  );
});

/** Reactive. Undefined for the built-in assistant, and for a moment after another conversation is shown. */
export function agentStatus(): AgentStatus | undefined {
  return latest()?.conversation === conversation()?.id ? latest() : undefined;
}

const UNASKED = 'What its own settings allow goes ahead unasked';

/** What holds for this agent, in this mode, behind these walls. */
function promiseOf({ walls, asks }: AgentStatus): string {
  if (walls === 'read-only') return "it can't change this folder by itself";
  const level = walls === 'outside' ? 'ask' : settings['ai.agent.permission'];
  if (asks && level === 'safe') return `its edits go ahead, and Codalus asks you before it runs a command. ${UNASKED}`;
  if (asks && level !== 'full') return `Codalus asks you before it changes a file or runs a command. ${UNASKED}`;
  return `it ${asks !== undefined ? 'changes files and runs commands' : 'may change files and run commands'} without asking, and you review its changes afterwards`;
}

/** Reactive. Undefined for the built-in assistant. */
export function externalAgent(): ExternalAgent | undefined {
  const [name, status] = [conversation()?.agent, agentStatus()];
  if (name === undefined) return undefined;
  const title = status?.title ?? name;
  const emptyText = `Ask ${title} about your solution. It answers with its own provider${status ? `; ${promiseOf(status)}` : ''}.`;
  return { title, emptyText, commands: status?.commands ?? [] };
}

let woken: string | undefined;

/** Starts the chosen agent while its first question is being typed, which also brings its modes and commands. */
export function wakeAgent(): void {
  const current = conversation();
  if (current?.agent === undefined || current.turns.length > 0 || woken === current.id) return;
  woken = current.id;
  host.agents.start({ conversation: current.id }).catch(showUnlessDisconnected);
}
