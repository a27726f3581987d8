import { obstacleToAgents } from '@codalus/broker';
import type { Agent, AgentResult, AgentTurn } from '@codalus/chat';
import type { Round, Usage } from '@codalus/protocol';
import type { AssistantParts } from './assistant-parts.ts';
import { owedCall, printedCall, runCalls } from './calls.ts';
import { compactOnRequest } from './compaction/on-request.ts';
import type { Learned } from './compaction/window.ts';
import { keyOf } from './history.ts';
import { nextReply } from './next-reply.ts';
import { addUsage } from './request.ts';
import { offerOf, type Work } from './work.ts';

/** Of a small model's window, what one question with its context may take. The rest is for the follow-ups. */
const PROMPT_SHARE = 0.7;
/** Likewise for the results of one reply's calls. */
const RESULTS_SHARE = 0.5;
const MOST_CUT_OFF_REPLIES = 2;
const CUT_OFF =
  'Your reply reached the length limit in the middle of a tool call, so none of its calls ran. Go on with smaller ones.';

const STOP_REASONS = { complete: 'end_turn', length: 'max_tokens', filtered: 'refusal', stopped: 'cancelled' } as const;

/** Runs `steps` with a signal that also aborts when AI is turned off or the folder loses its trust. */
async function whileAllowed<T>(
  { gate, workspace, turn }: Work,
  steps: (signal: AbortSignal, check: () => Promise<void>) => Promise<T>,
): Promise<{ result: T; forbidden?: unknown }> {
  const forbid = new AbortController();
  async function check(): Promise<void> {
    const obstacle = await obstacleToAgents({ gate, workspace }, 'The folder is no longer trusted.');
    if (obstacle) forbid.abort(obstacle);
  }
  const unsubscribe = gate.onChanged(check);
  const result = await steps(AbortSignal.any([turn.signal, forbid.signal]), check).finally(unsubscribe);
  return { result, forbidden: forbid.signal.reason };
}

async function answer(work: Work): Promise<AgentResult> {
  const { gate, workspace, turn, model, rounds, tell } = work;
  turn.update({ type: 'author', name: model.id });
  const record = (round: Round): void => {
    rounds.push(round);
    turn.recordRound(round);
  };
  let offer = await offerOf(work);
  const prompt = await turn.clearPrompt(Math.floor(offer.room * PROMPT_SHARE));
  let usage: Usage | undefined;
  const countUsage = (more: Usage): void => {
    usage = addUsage(usage, more);
    turn.update({ type: 'usage_update', usage });
  };

  for (; ; offer = await offerOf(work)) {
    if (turn.yielding.aborted || (await work.mayGoOn?.(turn)) === false) return { stopReason: 'cancelled' };
    const reply = await nextReply(work, prompt, offer);
    const { finish, hidden } = reply;
    const { runnable, room } = reply.offer;
    if (reply.usage) countUsage(reply.usage);

    const round: Round = { text: reply.text, replay: finish.replay, calls: [], without: hidden.map(keyOf) };
    const made = rounds.reduce((count, { calls }) => count + calls.length, 0);
    const wouldEnd = finish.reason === 'complete' && reply.calls.length === 0;
    const printed = wouldEnd && printedCall(reply.text, runnable, `printed_${made}`);
    const added = printed || (wouldEnd && owedCall(turn.conversation, runnable, `owed_${turn.turn}_${made}`));
    const calls = added ? [added] : reply.calls;
    if (
      finish.reason === 'length' &&
      finish.droppedCalls &&
      rounds.filter(({ note }) => note).length < MOST_CUT_OFF_REPLIES
    ) {
      tell('A reply reached the length limit in the middle of a tool call. It was not run, and the model was told.');
      record({ ...round, note: CUT_OFF });
      continue;
    }
    if (calls.length === 0 || runnable.length === 0) {
      // Without tools, the reply's calls are dropped, and what would replay them too.
      record(calls.length === 0 ? round : { ...round, replay: undefined });
      if (finish.reason === 'failed') throw finish.error;
      if (calls.length > 0) tell(`${model.id} tried to call a tool, but has none here.`);
      return { stopReason: STOP_REASONS[finish.reason] };
    }

    if (printed) turn.update({ type: 'message_was_thought' });
    const limit = work.maxSteps?.() || workspace.settings.get('ai.agent.maxSteps');
    const calling = { gate, folder: workspace.folder, turn, tools: runnable, made, limit, room: room * RESULTS_SHARE };
    const { result, forbidden } = await whileAllowed(work, (signal, checkAllowed) =>
      runCalls({ ...calling, signal, checkAllowed, addUsage: countUsage }, calls),
    );
    record({ ...round, ...(printed && { text: '' }), ...(added && { replay: undefined }), calls: result });
    turn.signal.throwIfAborted();
    if (forbidden) throw forbidden;
    if (made + calls.length > limit) return { stopReason: 'max_turn_requests' };
  }
}

/** The built-in agent. In agent mode it asks the model again after each round of tool calls. */
export function createAssistant(parts: AssistantParts): Agent {
  const learnedByModel = new Map<string, Learned>();

  async function workFor(turn: AgentTurn): Promise<Work> {
    const model = await parts.providers.model(turn.signal, undefined, turn.model);
    const key = `${model.provider} ${model.id}`;
    const learned = learnedByModel.get(key) ?? {};
    learnedByModel.set(key, learned);
    const told = new Set<string>();
    const tell = (text: string): void => {
      if (!told.has(text)) turn.update({ type: 'notice', text });
      told.add(text);
    };
    return { ...parts, turn, model, rounds: [], learned, tell };
  }

  return {
    yields: true,
    suggestTitle: async (request) => (await import('./title.ts')).titleFor(parts, request),
    async answer(turn) {
      const { gate, providers, mayFetchMedia } = parts;
      // Another conversation's message must not order something that costs money.
      const model = mayFetchMedia && !turn.from && (await providers.mediaModel(turn.signal, turn.model));
      if (!model) return answer(await workFor(turn));
      if ((await parts.mayGoOn?.(turn)) === false) return { stopReason: 'cancelled' };
      const { answerWithMedia } = await import('./media.ts');
      return answerWithMedia(gate, model, turn, (address, signal) => mayFetchMedia(address, signal, turn.conversation));
    },
    compact: async (request) => compactOnRequest(await workFor(request), request),
  };
}
