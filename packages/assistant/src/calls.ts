import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentTurn, Tool, ToolContext, ToolOutput } from '@codalus/chat';
import { cleared, type Gate } from '@codalus/gate';
import { CodalusError, messageOf, type RecordedCall, type Step, type StepChange, stepName } from '@codalus/protocol';
import { parseObject, type ToolCall } from '@codalus/providers';
import { cutTo } from './compaction/cuts.ts';
import { forgetShown } from './compaction/fitting.ts';

interface Calling extends Pick<ToolContext, 'addUsage'> {
  gate: Gate;
  folder: string | undefined;
  turn: AgentTurn;
  /** Those that the model was offered. No other runs. */
  tools: readonly Tool[];
  signal: AbortSignal;
  /** Aborts `signal` if agent mode may no longer go on. */
  checkAllowed(): Promise<void>;
  /** How many calls this turn has made before, and may make in all. */
  made: number;
  limit: number;
  /** The most characters for all the results together. */
  room: number;
}

interface Planned {
  call: ToolCall;
  step: Step;
  tool?: Tool;
  input?: Record<string, unknown>;
  overLimit: boolean;
}

type Ending = Omit<ToolOutput, 'status'> & { status: Step['status'] };

/** How long a stopped call may take to end its processes and hand over what it has. */
const GRACE_MILLISECONDS = 6000;
const LONGEST_LOGGED = 200;

const NOT_RUN: Ending = {
  status: 'cancelled',
  outcome: 'not run',
  text: cleared`Not run: the user stopped the agent first.`,
};
const GAVE_WAY: Ending = {
  status: 'cancelled',
  outcome: 'not run',
  text: cleared`Not run: the user sent a message first.`,
};
const OVER_LIMIT: Ending = {
  status: 'cancelled',
  outcome: 'over the step limit',
  text: cleared`Not run: the limit of steps for one question was reached. Call it again if the user says to continue.`,
};

function plan(calling: Calling, call: ToolCall, index: number): Planned {
  const tool = calling.tools.find(({ name }) => name === call.name);
  const input = parseObject(call.arguments);
  const number = calling.made + index;
  const step: Step = {
    id: `${calling.turn.turn}.${number}`,
    tool: call.name,
    kind: tool?.kind ?? 'other',
    status: 'pending',
  };
  try {
    Object.assign(step, input && tool?.describe?.(input));
  } catch {
    // Running the call reports what is wrong with its arguments.
  }
  return { call, step, tool, input, overLimit: number >= calling.limit };
}

function start({ call, tool, input }: Planned, context: ToolContext): Promise<ToolOutput> {
  if (!tool) throw new CodalusError('no-tool', `There is no tool named ${call.name} here.`);
  if (input) return tool.run(input, context);
  throw new CodalusError(
    'bad-arguments',
    'The arguments are not a whole JSON object, so nothing was done. If they were cut off, send less at a time.',
  );
}

/** Settles like `work`, or rejects once it has outlasted the signal by `grace` milliseconds. */
async function unlessAbandoned<T>(work: Promise<T>, signal: AbortSignal, grace: number): Promise<T> {
  const done = new AbortController();
  const abandoned = new Promise<never>((_resolve, reject) => {
    const giveUp = (): void =>
      void delay(grace, 0, done).then(
        () => reject(signal.reason),
        () => {},
      );
    if (signal.aborted) giveUp();
    else signal.addEventListener('abort', giveUp, { signal: done.signal });
  });
  return Promise.race([work, abandoned]).finally(() => done.abort());
}

async function attempt(calling: Calling, planned: Planned, update: (change: StepChange) => void): Promise<Ending> {
  const { gate, turn, signal } = calling;
  if (turn.yielding.aborted) return GAVE_WAY;
  if (planned.overLimit) return OVER_LIMIT;
  await calling.checkAllowed();
  if (signal.aborted) return NOT_RUN;
  const { text: name } = await gate.clear(stepName(calling.folder, planned.step));
  gate.log(`tool: ${name.slice(0, LONGEST_LOGGED)}`);
  update({ status: 'in_progress' });
  const context: ToolContext = {
    conversation: turn.conversation,
    turn: turn.turn,
    step: planned.step.id,
    signal,
    yielding: turn.yielding,
    ended: turn.ended,
    seen: turn.seen,
    tools: calling.tools,
    addUsage: calling.addUsage,
    update,
    showPlan: (entries) => turn.update({ type: 'plan', entries }),
  };
  const reads = planned.tool?.access === 'read';
  try {
    const output = await unlessAbandoned(start(planned, context), signal, reads ? 0 : GRACE_MILLISECONDS);
    const status = output.status ?? 'completed';
    return { ...output, status: signal.aborted && status !== 'completed' ? 'cancelled' : status };
  } catch (error) {
    if (!signal.aborted)
      return { status: 'failed', outcome: messageOf(error), ...(await gate.clear(messageOf(error))) };
    const text = reads
      ? cleared`Stopped by the user.`
      : cleared`Stopped by the user while it ran. It may have had effects.`;
    return { status: 'cancelled', outcome: 'stopped', text };
  }
}

async function run(calling: Calling, planned: Planned, room: number): Promise<RecordedCall> {
  const { call, step } = planned;
  let isOpen = true;
  let waitsForUser = false;
  // Steering lets a running call end by itself, and withdraws one that waits for the user.
  const withdrawn = new AbortController();
  const giveWay = (): void => void (waitsForUser && calling.turn.yielding.aborted && withdrawn.abort());
  calling.turn.yielding.addEventListener('abort', giveWay);
  const signal = AbortSignal.any([calling.signal, withdrawn.signal]);
  const update = (change: StepChange): void => {
    if (change.status) waitsForUser = change.status === 'pending';
    giveWay();
    const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
    if (isOpen) calling.turn.update({ type: 'tool_call_update', id: step.id, change: given });
  };
  // If the gate itself fails, the call still gets a result, and one that holds nothing.
  const ending = await attempt({ ...calling, signal }, planned, update).catch(
    (error: unknown): Ending => ({ status: 'failed', outcome: messageOf(error), text: cleared`The call failed.` }),
  );
  const { text, status, target, locations, outcome = '', details, sources = [] } = ending;
  update({ status, target, locations, outcome, details });
  isOpen = false;
  calling.turn.yielding.removeEventListener('abort', giveWay);
  // The arguments of an edit quote its file, whether or not it was applied.
  const edited = planned.tool?.access === 'edit' ? (locations ?? step.locations ?? []).map(({ path }) => path) : [];
  const verdicts = await calling.gate.judgeAll(edited);
  const quoted = [...new Set([...sources, ...edited.filter((_, index) => verdicts[index]?.sent)])];
  const result = cutTo(text, room);
  if (result !== text && planned.tool?.access === 'read') forgetShown(calling.turn, sources);
  return { ...call, result, failed: status !== 'completed', sources: quoted };
}

/** Gives every call a result. Neighbouring reads run side by side; any other call waits for all before it. */
export async function runCalls(calling: Calling, calls: readonly ToolCall[]): Promise<RecordedCall[]> {
  // Any number of reads may listen to it at once.
  setMaxListeners(0, calling.turn.yielding);
  const planned = calls.map((call, index) => plan(calling, call, index));
  for (const { step } of planned) calling.turn.update({ type: 'tool_call', step });
  const results: Promise<RecordedCall>[] = [];
  for (const each of planned) {
    const isAlone = each.tool?.access !== 'read';
    if (isAlone) await Promise.all(results);
    results.push(run(calling, each, calling.room / calls.length));
    if (isAlone) await results.at(-1);
  }
  return Promise.all(results);
}

/** A call that the turn can't end without. */
export function owedCall(conversation: string, tools: readonly Tool[], id: string): ToolCall | undefined {
  for (const tool of tools) {
    const input = tool.owed?.(conversation);
    if (input) return { id, name: tool.name, arguments: JSON.stringify(input) };
  }
  return undefined;
}

/** Some small models print a call as their answer. It is taken as one if it is nothing else, and names a tool. */
export function printedCall(text: string, tools: readonly Tool[], id: string): ToolCall | undefined {
  const body = /^(?:```(?:json)?|<tool_call>)(.*)(?:```|<\/tool_call>)$/s.exec(text.trim())?.[1] ?? text;
  const { name, arguments: named, parameters, ...rest } = parseObject(body) ?? {};
  const input = JSON.stringify(named ?? parameters);
  const tool = tools.find((each) => each.name === name);
  if (!tool || !parseObject(input) || Object.keys(rest).length > 0) return undefined;
  return { id, name: tool.name, arguments: input };
}
