import type { Delivery, Tool } from '@codalus/chat';
import { type Cleared, cleared, type Gate } from '@codalus/gate';
import { CodalusError, conversationsNamedIn, type Turn } from '@codalus/protocol';
import * as z from 'zod';
import { defineTool } from './define.ts';
import { onRequest, type ToolGroup } from './on-request.ts';

interface Messaging {
  gate: Gate;
  turnsOf(conversation: string): readonly Turn[];
  /** Rejects when it can't be delivered. */
  deliver(conversation: string, to: string, text: Cleared, signal: AbortSignal): Promise<Delivery>;
}

const LONGEST_MESSAGE = 20_000;

const DELIVERIES: Record<Delivery, { outcome: string; words: string }> = {
  answering: { outcome: 'delivered', words: 'Its agent is answering now.' },
  queued: { outcome: 'delivered, queued', words: 'Its agent is busy, and gets it afterwards.' },
  held: { outcome: 'waits for you there', words: "It waits there for the user to pass it on. Don't send it again." },
};

/** Those that the user has pointed at, and those that have written. */
function correspondents(turns: readonly Turn[]): string[] {
  const questions = turns.filter(({ replaced }) => !replaced);
  return [...new Set(questions.flatMap(({ question, from }) => from ?? conversationsNamedIn(question)))];
}

function sendMessageTool({ gate, turnsOf, deliver }: Messaging): Tool {
  return defineTool({
    name: 'send_message',
    description: cleared`Send text to another conversation that the user named with @, or that wrote to this one. It sees nothing else of this one. A reply comes later as a message of its own, so end your turn instead of waiting.`,
    kind: 'other',
    access: 'interact',
    input: z.object({ to: z.string().trim().min(1), message: z.string().trim().min(1).max(LONGEST_MESSAGE) }),
    describe: ({ to }) => ({ target: to.replace(/^@?/, '@') }),
    async run({ to, message }, { conversation, signal, update }) {
      const name = to.replace(/^@/, '');
      const known = correspondents(turnsOf(conversation));
      if (!known.includes(name))
        throw new CodalusError('not-named', `Not sent: this conversation may write only to @${known.join(', @')}.`);
      const { text } = await gate.clear(message);
      update({ details: [{ type: 'text', text }] });
      const { outcome, words } = DELIVERIES[await deliver(conversation, name, text, signal)];
      return { text: (await gate.clear(`Delivered to @${name}. ${words}`)).text, outcome };
    },
  });
}

export function messageTools(parts: Messaging): Tool[] {
  const group: ToolGroup = {
    name: cleared`messages`,
    isWanted: (conversation) => correspondents(parts.turnsOf(conversation)).length > 0,
    whyOff: (settings) => (settings['ai.messages.enabled'] ? undefined : 'ai.messages.enabled is off'),
  };
  return onRequest(group, [sendMessageTool(parts)]);
}
