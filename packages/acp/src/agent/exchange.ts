import type * as acp from '@agentclientprotocol/sdk';
import type { AgentTurn } from '@codalus/chat';
import { type AgentUpdate, displayPath, type Usage } from '@codalus/protocol';
import * as z from 'zod';
import { type Call, commandOf, locationsOf } from './calls.ts';
import { createSteps, type Steps } from './steps.ts';

/** One `session/prompt`, from the question to the agent's answer. A turn has several when the agent is restarted. */
export interface Exchange {
  turn: AgentTurn;
  /** Aborts on Stop, and when the exchange is over. Whatever the agent has asked for ends with it. */
  signal: AbortSignal;
  steps: Steps;
  /** By path, the changes that the user has seen whole and allowed. */
  agreed: Map<string, { before: string; after: string }>;
  follow(update: acp.SessionUpdate): void;
  close(): void;
}

/** What a turn has taken so far. */
export interface Tally {
  usage: Usage;
  steps: number;
  /** The last thing shown is answer text. */
  endsInMessage?: boolean;
}

interface ExchangeOptions {
  turn: AgentTurn;
  folder: string;
  tally: Tally;
  /** Takes the session's total so far, and gives what is new in it. */
  newCost(total: number): number;
  log(line: string): void;
}

const count = z.number().nonnegative().nullish().catch(undefined);
const reportedUsage = z.object({
  usage: z.object({
    totalTokens: count,
    inputTokens: z.number(),
    outputTokens: z.number(),
    cachedReadTokens: count,
    cachedWriteTokens: count,
  }),
});

/** The tokens that some agents report with their answer, though the protocol has yet to settle the field. */
export function tokensIn(response: unknown): Usage | undefined {
  const usage = reportedUsage.safeParse(response).data?.usage;
  if (!usage) return undefined;
  const { inputTokens: input, outputTokens: output, totalTokens } = usage;
  const [cacheRead, cacheWrite] = [usage.cachedReadTokens ?? 0, usage.cachedWriteTokens ?? 0];
  // Here the input includes what was cached. Whether the agent's does shows in its total.
  const isApart = (totalTokens ?? Number.POSITIVE_INFINITY) >= input + output + cacheRead + cacheWrite;
  return { input: isApart ? input + cacheRead + cacheWrite : input, output, cacheRead, cacheWrite };
}

function textOf(block: acp.ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return ` ${block.name} `;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `\n\n(The agent sent ${block.type === 'image' ? 'a picture' : 'data'} that can't be shown here.)\n\n`;
}

/** For the request log: the kind, and the command or the paths. A title may quote content. */
export function callName(call: Call, folder: string): string {
  const paths = locationsOf(call, folder).map(({ path }) => displayPath(folder, path));
  return `${call.kind} ${commandOf(call) ?? paths.join(', ')}`.trim();
}

export function createExchange({ turn, folder, tally, newCost, log }: ExchangeOptions): Exchange {
  const over = new AbortController();
  const stop = (): void => over.abort();
  let lastMessage: string | null | undefined;
  let hasSpoken = false;

  function emit(update: AgentUpdate): void {
    if (update.type === 'tool_call' || update.type === 'agent_thought_chunk') tally.endsInMessage = false;
    turn.update(update);
  }

  const steps = createSteps({
    folder,
    emit,
    newId: () => `${turn.turn}-${tally.steps++}`,
    onFinished: (call) => log(`tool call, ${call.status}: ${callName(call, folder)}`),
  });

  function say({ content, messageId }: acp.ContentChunk): void {
    const isNew = !hasSpoken || (messageId && lastMessage && messageId !== lastMessage);
    const gap = tally.endsInMessage && isNew ? '\n\n' : '';
    lastMessage = messageId;
    hasSpoken = true;
    tally.endsInMessage = true;
    emit({ type: 'agent_message_chunk', text: gap + textOf(content) });
  }

  function spend({ used, size, cost }: acp.UsageUpdate): void {
    emit({ type: 'context_update', use: { used, size: size || undefined } });
    if (!cost) return;
    const amount = (tally.usage.cost?.amount ?? 0) + newCost(cost.amount);
    tally.usage = { ...tally.usage, cost: { amount, currency: cost.currency } };
    emit({ type: 'usage_update', usage: tally.usage });
  }

  turn.signal.addEventListener('abort', stop);
  return {
    turn,
    steps,
    signal: over.signal,
    agreed: new Map(),
    follow(update) {
      switch (update.sessionUpdate) {
        case 'agent_message_chunk':
          return say(update);
        case 'agent_thought_chunk':
          return emit({ type: 'agent_thought_chunk', text: textOf(update.content) });
        case 'tool_call':
        case 'tool_call_update':
          return void steps.merge(update);
        case 'plan':
          return emit({ type: 'plan', entries: update.entries.map(({ content, status }) => ({ content, status })) });
        case 'usage_update':
          return spend(update);
        case 'notice':
          return emit({ type: 'notice', text: [update.title, update.description].filter(Boolean).join(': ') });
      }
    },
    close() {
      turn.signal.removeEventListener('abort', stop);
      stop();
      steps.close();
    },
  };
}
