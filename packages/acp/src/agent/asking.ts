import type { AgentTurn, Prompt } from '@codalus/chat';
import { picturesOf } from '@codalus/gate';
import { CodalusError, codeOf, type StopReason, type Usage } from '@codalus/protocol';
import { createExchange, type Tally, tokensIn } from './exchange.ts';
import type { AgentParts } from './parts.ts';
import { blocksOf, isCommand, recapOf, textsOf } from './prompt.ts';
import type { Run } from './run.ts';

interface Asking {
  run: Run;
  turn: AgentTurn;
  prompt: Prompt;
  tally: Tally;
  restarted: boolean;
}

/** How long an agent gets to confirm Stop. Some never do. */
const GRACE_MILLISECONDS = 3000;
const STOP_REASONS: readonly unknown[] = ['end_turn', 'max_tokens', 'max_turn_requests', 'refusal', 'cancelled'];

function newTokens(run: Run, reported: Usage | undefined): Usage | undefined {
  const before = run.tokens;
  run.tokens = reported ?? before;
  if (!reported || !before || !run.plan.definition.known?.behaviour?.sumsTokens) return reported;
  const kinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
  return Object.fromEntries(kinds.map((kind) => [kind, Math.max(0, (reported[kind] ?? 0) - (before[kind] ?? 0))]));
}

/** One `session/prompt`, with all that the agent does until it answers. */
async function exchange({ run, turn, tally }: Asking, prompt: ReturnType<typeof blocksOf>): Promise<StopReason> {
  const { process, sessionId, plan } = run;
  const newCost = (total: number): number => (total >= run.cost ? total - run.cost : total);
  const current = createExchange({ turn, tally, newCost, folder: plan.folder, log: plan.log });
  let grace: NodeJS.Timeout | undefined;
  function cancel(): void {
    process.notify('session/cancel', { sessionId });
    grace = setTimeout(run.stop, GRACE_MILLISECONDS);
  }
  turn.signal.throwIfAborted();
  turn.signal.addEventListener('abort', cancel);
  run.exchange = current;
  try {
    const response = await process.request('session/prompt', { sessionId, prompt });
    const tokens = newTokens(run, tokensIn(response));
    tally.usage = { ...tally.usage, ...tokens };
    if (tokens) turn.update({ type: 'usage_update', usage: tally.usage });
    if (turn.signal.aborted) return 'cancelled';
    return STOP_REASONS.includes(response.stopReason) ? response.stopReason : 'end_turn';
  } finally {
    run.exchange = undefined;
    turn.signal.removeEventListener('abort', cancel);
    clearTimeout(grace);
    current.close();
    await run.terminals.idle();
  }
}

/** Puts the question to a running agent, in the request log. */
export async function askAgent({ gate }: AgentParts, asking: Asking): Promise<StopReason> {
  const { run, turn, prompt, tally, restarted } = asking;
  const { title, name } = run.plan.definition;
  const pictures = picturesOf(prompt.context.parts);
  if (pictures.length > 0 && !run.process.info.agentCapabilities?.promptCapabilities?.image) {
    throw new CodalusError('no-pictures', `${title} takes no pictures. Ask again without them.`);
  }
  const recap = run.hasHistory ? undefined : await recapOf(gate, turn);
  const isAlone = isCommand(run, turn);
  const texts = isAlone ? [prompt.question] : textsOf({ prompt, recap, restarted });
  const request = await gate.openRequest({
    feature: 'external agent',
    provider: 'agent',
    model: name,
    conversation: turn.conversation,
    characters: texts.join('').length,
    context: prompt.context,
    redactions: prompt.redactions,
  });
  // AI was turned off or trust withdrawn, which allows no grace.
  request.signal.addEventListener('abort', run.stop);
  if (recap) {
    const told = isAlone ? '' : ' It was told the latest questions and answers again.';
    const text = `${title} started a new session, so the earlier conversation is gone from it.${told}`;
    turn.update({ type: 'notice', text });
  }
  turn.update({ type: 'agent_session', id: run.sessionId });
  turn.recordRequest(texts.map((text) => ({ role: 'user', text })));
  // A resumed session's total includes what it cost in earlier processes.
  if (run.hasHistory) run.cost ||= turn.earlier.reduce((sum, { usage }) => sum + (usage?.cost?.amount ?? 0), 0);
  run.hasHistory = true;
  const costBefore = tally.usage.cost?.amount ?? 0;

  function close(outcome: 'done' | 'stopped' | 'failed', code?: string): void {
    const { cost, ...tokens } = tally.usage;
    request.close({ outcome, code, tokens, cost: cost?.currency === 'USD' ? cost.amount - costBefore : undefined });
  }

  try {
    const stopReason = await exchange(asking, blocksOf(texts, pictures));
    close(stopReason === 'cancelled' ? 'stopped' : 'done');
    return stopReason;
  } catch (error) {
    // A process that Codalus ended is no crash.
    const { reason } = run.plan.signal;
    const cause: unknown =
      request.signal.reason ?? run.interruption() ?? (codeOf(reason) === 'cancelled' ? error : (reason ?? error));
    close(turn.signal.aborted ? 'stopped' : 'failed', codeOf(cause));
    throw cause;
  }
}
