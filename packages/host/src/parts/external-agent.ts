import type { Supervisor } from '@codalus/acp/agent';
import type { Agent } from '@codalus/chat';
import type { HostContext } from '../context.ts';

interface ExternalAgents {
  /** By conversation. Each loads on its first use. */
  open: Map<string, () => Promise<Supervisor>>;
  /** Set by `codalus ask`, before it starts an agent. */
  commandLine?: { outsideSandbox: boolean };
}

/** Apart from the agents' code, which a window that only uses the built-in assistant never loads. */
export function externalAgentsPart(): ExternalAgents {
  return { open: new Map() };
}

export function externalAgent(context: HostContext, name: string, conversation: string): Agent {
  const { open } = context.use(externalAgentsPart);
  let loading: Promise<Supervisor> | undefined;

  async function load(): Promise<Supervisor> {
    const { agentPartsPart, createSupervisor } = await import('./agents.ts');
    const parts = await context.use(agentPartsPart);
    return createSupervisor(parts, name, conversation, (status) => context.emit('agents', 'changed', status));
  }
  const supervisor = (): Promise<Supervisor> => (loading ??= load());

  open.set(conversation, supervisor);
  return {
    answer: async (turn) => (await supervisor()).answer(turn),
    async dispose() {
      if (open.get(conversation) === supervisor) open.delete(conversation);
      await (await loading?.catch(() => undefined))?.dispose();
    },
  };
}
