import { randomUUID } from 'node:crypto';
import { type Broker, placeCodeBlock } from '@codalus/broker';
import {
  agentModeOf,
  type Caret,
  type ChosenModel,
  CodalusError,
  type CodeBlock,
  type ContextRequest,
  type ConversationOptions,
  count,
  isBusy,
  isComplete,
  isInHistory,
  nextQueued,
  type Question,
  runningTurn,
  type SentMessage,
  stepsOf,
} from '@codalus/protocol';
import type { CompactionRequest } from './agent.ts';
import { type Delivery, deliveryTo } from './inbox.ts';
import { createLog, type HostEvent, type HostState, type Log } from './log.ts';
import { createRunner, type Placing, type RunnerParts } from './runner.ts';
import { followMove, knownAfter, noteApplied, type Sighting, sightingOfSaved } from './sightings.ts';

interface ConversationParts extends RunnerParts {
  broker: Broker;
}

/** What becomes of a question that is sent while another is answered. */
export type Sending = 'queue' | 'steer';

/** About a million tokens, which is what the largest windows hold. */
const LONGEST_QUESTION = 4_000_000;

/** Turns are counted from 0. A promise for a turn settles when that has ended, and never rejects: failures are events. */
export interface Conversation extends Pick<Log, 'state' | 'onEvent'> {
  /** Without `whileBusy` it throws while a turn runs. With it, it settles as soon as the question has to wait. */
  send(
    question: string,
    context: readonly ContextRequest[],
    agentMode?: boolean,
    whileBusy?: Sending,
    keptIfQueued?: ChosenModel,
  ): Promise<void>;
  /** The model that the latest question was queued for, if it was. */
  keptModel(): ChosenModel | undefined;
  /** Takes a message from the conversation of that name. It never steers. */
  receive(from: string, text: string): Delivery;
  /** Adds to what one of its subagents is seen to do. */
  trace(event: Extract<HostEvent, { type: 'subagent' }>): void;
  sendQueued(id: string): void;
  unqueue(id: string): void;
  /** Asks in place of that turn and all after it. */
  resend(turn: number, changes: Partial<Question>): Promise<void>;
  /** Like `resend`, but steps that were cut short stay in the history. */
  retry(turn: number): Promise<void>;
  stop(): void;
  /** Rejects when it fails. */
  compact(how: Pick<CompactionRequest, 'by' | 'focus'>): Promise<void>;
  configure(options: ConversationOptions): void;
  rename(title: string): void;
  /** Asks the agent for a name, once, unless it has one. It never rejects: the first question then goes on serving. */
  findTitle(): Promise<void>;
  whatWasSent(turn: number): SentMessage[] | undefined;
  /** Resolves once the block is up for review. */
  proposeCode(turn: number, block: CodeBlock, caret?: Caret): Promise<void>;
  /** Unless it is busy, ends its agent and its background commands. It can still be asked again. */
  rest(): Promise<void>;
  /** Makes its agent again after a rest, ahead of a question. */
  wake(): void;
  /** Aborts on `dispose`. */
  ended: AbortSignal;
  /** Stops the answer and withdraws the reviews. */
  dispose(): Promise<void>;
}

export function createConversation(parts: ConversationParts, start: HostState): Conversation {
  const { workspace, broker } = parts;
  const log = createLog(start);
  const runner = createRunner(parts, log);
  const life = new AbortController();
  let askedForTitle = false;
  let keptModel: ChosenModel | undefined;
  runner.agent();

  const stopFollowing = workspace.documents.onEvent((event) => {
    if (event.type === 'moved')
      for (const { sighting } of runner.records.values()) followMove(sighting, event.from, event.document.path);
  });

  function turnAt(index: number): HostState['turns'][number] {
    const turn = log.state().turns[index];
    if (turn) return turn;
    throw new CodalusError('no-turn', 'That question is not in this conversation.');
  }

  const savedSightings = new Map<number, Sighting>();
  function sightingAt(index: number): Sighting {
    const known = runner.records.get(index)?.sighting ?? savedSightings.get(index);
    if (known) return known;
    const sighting = sightingOfSaved(turnAt(index).context?.attachments ?? []);
    savedSightings.set(index, sighting);
    return sighting;
  }

  function checkIdle(): void {
    if (life.signal.aborted) throw new CodalusError('no-conversation', 'That conversation has ended.');
    if (isBusy(log.state()))
      throw new CodalusError('busy', 'An answer is still being written. Stop it, or wait for its end.');
  }

  function checkText(text: string): void {
    if (text.trim() === '') throw new CodalusError('no-question', 'The question is empty.');
    if (text.length > LONGEST_QUESTION) {
      const limit = count(LONGEST_QUESTION, 'character');
      throw new CodalusError('too-large', `A question can have ${limit}. Attach a longer text as a file.`);
    }
  }

  function ask(question: Question, placing: Placing = {}): Promise<void> {
    checkIdle();
    checkText(question.text);
    keptModel = question.model;
    return runner.answer(question, placing).then((ending) => {
      log.append({ type: 'turn_ended', ending });
      const { stopReason } = ending;
      const next = nextQueued(log.state());
      if (stopReason === 'end_turn' || stopReason === 'steered' || (next?.steers && stopReason !== 'cancelled'))
        askNext(stopReason === 'steered');
    });
  }

  function askNext(steers: boolean, next = nextQueued(log.state())): void {
    if (!next || life.signal.aborted || isBusy(log.state())) return;
    log.append({ type: 'unqueued', id: next.id });
    // The user may have moved the switch while a message waited.
    const agentMode = next.from === undefined ? next.agentMode : agentModeOf(log.state());
    void ask({ ...next, agentMode }, { steers: (steers && next.steers && next.from === undefined) || undefined });
    // Several steering messages reach the model together.
    if (log.state().queue[0]?.steers && runner.agent().yields) runner.giveWay();
  }

  function enqueue(question: Question, id: string, steers: boolean, held?: true): void {
    log.append({ type: 'queued', question: { ...question, id, steers, held } });
    if (steers && runningTurn(log.state())) runner.giveWay();
  }

  function askAgain(index: number, changes: Partial<Question>, placing: Placing): Promise<void> {
    const turn = turnAt(index);
    const { text = turn.question, context = turn.asked ?? [], agentMode = turn.agentMode } = changes;
    return ask({ text, context, agentMode, from: turn.from }, placing);
  }

  return {
    state: log.state,
    onEvent: log.onEvent,
    keptModel: () => keptModel,
    send(text, context, agentMode, whileBusy, model) {
      const question = { text, context: [...context], agentMode };
      if (!whileBusy || !isBusy(log.state())) return ask(question);
      checkText(text);
      enqueue({ ...question, model }, randomUUID(), whileBusy === 'steer');
      return Promise.resolve();
    },
    receive(from, text) {
      const delivery = deliveryTo(log.state(), workspace.settings.get('ai.messages.maxInARow'));
      const question = { text, context: [], agentMode: agentModeOf(log.state()), from };
      if (delivery === 'answering') void ask(question);
      else enqueue(question, randomUUID(), false, delivery === 'held' || undefined);
      return delivery;
    },
    trace: log.append,
    sendQueued(id) {
      const question = log.state().queue.find((each) => each.id === id);
      if (!question) return;
      if (isBusy(log.state())) enqueue(question, id, true);
      else askNext(false, question);
    },
    unqueue: (id) => log.append({ type: 'unqueued', id }),
    resend: (index, changes) => askAgain(index, changes, { replaces: index }),
    retry(index) {
      const turn = turnAt(index);
      const goesOn = turn === log.state().turns.at(-1) && !isComplete(turn) && stepsOf(turn).length > 0;
      return askAgain(index, {}, goesOn ? {} : { replaces: index });
    },
    stop: runner.stop,
    async compact(how) {
      checkIdle();
      const waited = nextQueued(log.state());
      log.append({ type: 'compacting', active: true });
      const stopped = await runner.compact(how).finally(() => log.append({ type: 'compacting', active: false }));
      if (!waited && !stopped) askNext(false);
    },
    configure: (options) => log.append({ type: 'configured', options }),
    rename: (title) => log.append({ type: 'titled', title }),
    async findTitle() {
      const { id: conversation, title: given, turns } = log.state();
      const turn = turns.find((each) => isComplete(each) && isInHistory(each));
      if (askedForTitle || given !== undefined || !turn) return;
      askedForTitle = true;
      const asking = runner.agent().suggestTitle?.({ conversation, turn, model: keptModel, signal: life.signal });
      const title = await asking?.catch(() => undefined);
      if (title && log.state().title === undefined) log.append({ type: 'titled', title });
    },
    whatWasSent(index) {
      const record = runner.records.get(index);
      if (record || !log.state().turns[index]) return record?.request;
      throw new CodalusError('not-kept', 'Requests are not saved, and not copied to a fork, so this one is gone.');
    },
    async proposeCode(index, block, caret) {
      if (!isComplete(turnAt(index)))
        throw new CodalusError('incomplete', "This answer is incomplete, so its code can't be applied.");
      const sightings = log
        .state()
        .turns.slice(0, index + 1)
        .flatMap((each, at) => (at === index || isInHistory(each) ? sightingAt(at) : []));
      const origin = { ...knownAfter(sightings), folder: workspace.folder, caret };
      const placement = await placeCodeBlock(broker, block, origin);
      const { after, outcome } = await broker.propose(placement, runner.life());
      outcome.then(({ result }) => result === 'applied' && noteApplied(origin, placement, after));
    },
    rest: async () => (isBusy(log.state()) ? undefined : runner.rest()),
    wake: () => void runner.agent(),
    ended: life.signal,
    dispose() {
      life.abort();
      runner.stop();
      stopFollowing();
      return runner.rest();
    },
  };
}
