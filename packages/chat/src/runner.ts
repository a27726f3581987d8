import {
  CodalusError,
  codeOf,
  count,
  type Ending,
  isInHistory,
  labelOf,
  messageOf,
  type Question,
  stepsOf,
} from '@codalus/protocol';
import type { Agent, AgentTurn, CompactionRequest } from './agent.ts';
import type { ContextSources } from './context.ts';
import { earlierUpload } from './earlier-uploads.ts';
import type { HostState, Log } from './log.ts';
import { followSelections } from './selections.ts';
import type { SeenText } from './tool.ts';
import { createAgentTurn, type TurnRecord, type TurnSetting } from './turn.ts';

export interface RunnerParts extends ContextSources, Pick<TurnSetting, 'describeConversation'> {
  createAgent(): Agent;
  /** What the model has yet to hear of in this conversation, such as a change that the user took back. Told once. */
  takeNews(conversation: string): string[];
  /** The conversation that this one serves, as a subagent or a side question. Approvals and usage go to that. */
  owner?: string;
}

export interface Placing {
  replaces?: number;
  steers?: boolean;
}

/** Gives a conversation's agent one piece of work at a time. */
interface Runner {
  /** By turn. A turn from the saved history has none. */
  records: ReadonlyMap<number, TurnRecord>;
  /** Resolves with the turn's ending, and never rejects. */
  answer(question: Question, placing: Placing): Promise<Ending>;
  /** Resolves with whether it was stopped. */
  compact(how: Pick<CompactionRequest, 'by' | 'focus'>): Promise<boolean>;
  stop(): void;
  /** Makes the running turn give way to another question. */
  giveWay(): void;
  /** Aborts at the next `rest`. */
  life(): AbortSignal;
  /** It is made if there is none. */
  agent(): Agent;
  /** Ends the agent, and what it left running. It never rejects. */
  rest(): Promise<void>;
}

interface Running {
  stop: AbortController;
  steer: AbortController;
  /** Characters of answer and reasoning so far. */
  said: number;
}

/** Several times what the longest reply of any model holds. One that has got into a loop may never end. */
const LONGEST_ANSWER = 2_000_000;

/** Replacing a turn takes nothing back, so the model hears of what is left of it. */
function leftovers(folder: string | undefined, turns: HostState['turns']): string[] {
  const steps = turns.filter(isInHistory).flatMap(stepsOf);
  const done = steps.filter(({ kind, status }) => status === 'completed' && /^(edit|delete|move|execute)$/.test(kind));
  if (done.length === 0) return [];
  const files = new Set(done.flatMap(({ locations = [] }) => locations.map(({ path }) => labelOf(folder, path))));
  const names = files.size > 0 ? `, among them ${[...files].slice(0, 20).join(', ')}` : '';
  return [`An earlier attempt, which you no longer see, may have changed files${names}. Read before you edit.`];
}

export function createRunner(parts: RunnerParts, log: Log): Runner {
  const { workspace, gate, ide, owner = log.state().id } = parts;
  const upload: typeof ide.upload = (id) => ide.upload(id) ?? earlierUpload(log.state().turns, id);
  const sources = { workspace, gate, ide: { ...ide, upload }, findSelection: followSelections(workspace, log) };
  const records = new Map<number, TurnRecord>();
  const seen = new Map<string, SeenText>();
  let life = new AbortController();
  let agent: Agent | undefined;
  let running: Running | undefined;

  function currentAgent(): Agent {
    agent ??= parts.createAgent();
    return agent;
  }

  function begin(): Running {
    running = { stop: new AbortController(), steer: new AbortController(), said: 0 };
    return running;
  }

  function turnFor(run: Running, question: Question, turn: number, record: TurnRecord, steers = false): AgentTurn {
    return createAgentTurn({
      sources,
      describeConversation: parts.describeConversation,
      conversation: owner,
      turn,
      question,
      steers,
      state: log.state(),
      record,
      seen,
      ended: life.signal,
      signal: run.stop.signal,
      yielding: run.steer.signal,
      lastRequest: () => record.request ?? records.get(turn - 1)?.request,
      append(event) {
        if (running !== run) return;
        const isSaid = event.type === 'agent_message_chunk' || event.type === 'agent_thought_chunk';
        if (isSaid) run.said += event.text.length;
        if (isSaid && run.said > LONGEST_ANSWER) run.stop.abort();
        else log.append(event);
      },
    });
  }

  function newsFor(replaces: number | undefined): string[] {
    const { id, turns } = log.state();
    const lost = turns.flatMap((turn, index) => {
      const isLost = index >= (replaces ?? turns.length) || (index === turns.length - 1 && !isInHistory(turn));
      return (isLost && records.get(index)?.news) || [];
    });
    const left = leftovers(workspace.folder, turns.slice(replaces ?? turns.length));
    return [...new Set([...lost, ...left, ...parts.takeNews(id)])];
  }

  async function endingOf(work: () => Promise<Ending>, run: Running): Promise<Ending> {
    const { stop, steer } = run;
    const failed = (error: unknown): Ending =>
      stop.signal.aborted
        ? { stopReason: 'cancelled' }
        : { stopReason: 'error', code: codeOf(error) ?? 'failed', message: messageOf(error) };
    const ending = await work().catch(failed);
    if (run.said > LONGEST_ANSWER) {
      const message = `The answer went on for over ${count(LONGEST_ANSWER, 'character')}, so it was stopped.`;
      return { stopReason: 'error', code: 'endless', message };
    }
    const wasStopped = stop.signal.aborted && stop.signal.reason !== steer.signal.reason;
    return ending.stopReason === 'cancelled' && steer.signal.aborted && !wasStopped
      ? { stopReason: 'steered' }
      : ending;
  }

  return {
    records,
    async answer(question, { replaces, steers }) {
      const index = log.state().turns.length;
      const record: TurnRecord = { news: newsFor(replaces), sighting: { files: [] } };
      records.set(index, record);
      if (replaces !== undefined) seen.clear();
      const run = begin();
      const { text, context: asked, agentMode, from } = question;
      log.append({ type: 'user_message', text, time: Date.now(), agentMode, from, asked, replaces, steers });
      const ending = await endingOf(
        async () => currentAgent().answer(turnFor(run, question, index, record, steers)),
        run,
      );
      running = undefined;
      return ending;
    },
    async compact(how) {
      const { turns } = log.state();
      const answering = currentAgent();
      if (!answering.compact)
        throw new CodalusError('cannot-compact', 'This agent makes room in its window by itself.');
      const last = turns.findLast(isInHistory);
      if (!last) throw new CodalusError('nothing-to-compact', 'There is nothing to compact yet.');
      const run = begin();
      const question = { text: '', context: [], agentMode: last.agentMode };
      try {
        await answering.compact({
          ...turnFor(run, question, turns.length, { news: [], sighting: { files: [] } }),
          ...how,
        });
      } catch (error) {
        if (!run.stop.signal.aborted) throw error;
      } finally {
        running = undefined;
      }
      return run.stop.signal.aborted;
    },
    stop: () => running?.stop.abort(),
    giveWay() {
      running?.steer.abort();
      if (!agent?.yields) running?.stop.abort(running.steer.signal.reason);
    },
    life: () => life.signal,
    agent: currentAgent,
    async rest() {
      const leaving = agent;
      agent = undefined;
      life.abort();
      life = new AbortController();
      await leaving?.dispose?.().catch(() => {});
    },
  };
}
