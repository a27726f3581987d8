import type { Gate } from '@codalus/gate';
import { type StepLocation, stepsOf } from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import type { HostEvent, Log } from '../log.ts';
import { eventsOf } from './events-of.ts';
import { eventLine, headerLine } from './format.ts';
import { createGrowingText, type GrowingText } from './growing-text.ts';
import { redactEvent } from './redaction.ts';
import type { Place, Store } from './store.ts';

interface RecorderParts {
  store: Store;
  gate: Gate;
  isOn(): boolean;
  onFailure(error: unknown): void;
}

/** Keeps one conversation's file up to date while saving is on. */
export interface Recorder {
  /** The id of its file, once it has one. That is the conversation's own, unless another window took that file over. */
  file(): string | undefined;
  /** Whether its own file holds all of it. */
  isUpToDate(): boolean;
  /** Resolves when all that has happened is written. It never rejects. */
  flush(): Promise<void>;
  /** Writes no more, after what it has begun. */
  stop(): Promise<void>;
}

type Chunk = Extract<HostEvent, { type: `${string}_chunk` }>;

interface Entry {
  event: HostEvent;
  locations?: readonly StepLocation[];
}

/** What a crash can lose of an answer. */
const PAUSE_MILLISECONDS = 20;
/** After this long with no more text, a word that was held back is written. */
const STALL_MILLISECONDS = 100;
/** A command's latest lines come again and again, and only the last matter. */
const PROGRESS_MILLISECONDS = 2000;

const isChunk = (event: HostEvent): event is Chunk => event.type.endsWith('_chunk');
const isProgress = (event: HostEvent): boolean => event.type === 'tool_call_update' && !event.change.status;

/** One event in place of two in a row, where the second adds to the first or makes it needless. */
function merged(first: HostEvent, second: HostEvent): HostEvent | undefined {
  if (isChunk(first) && second.type === first.type) return { ...first, text: first.text + second.text };
  if (first.type !== 'tool_call_update' || second.type !== first.type || first.id !== second.id) return undefined;
  return { ...first, change: { ...first.change, ...second.change } };
}

/** `from` is the file that the conversation was read from. */
export function createRecorder(
  { store, gate, isOn, onFailure }: RecorderParts,
  log: Pick<Log, 'state' | 'onEvent'>,
  from?: Place,
): Recorder {
  const inTurn = createQueue();
  let place = from;
  /** The file lacks something that is not in `waiting`, so it has to be written whole. */
  let isBehind = !from;
  let waiting: Entry[] = [];
  let growing: { type: Chunk['type']; text: GrowingText } | undefined;
  let timer: { handle: NodeJS.Timeout; delay: number } | undefined;
  let hasFailed = false;
  let hasStopped = false;

  async function takeText(all: boolean): Promise<HostEvent[]> {
    const current = growing;
    const text = await current?.text.take(all);
    return current && text ? [{ type: current.type, text }] : [];
  }

  /** Only the last chunk can be unfinished, and only the first go on from an earlier one. */
  async function linesOf(entries: readonly Entry[], all: boolean): Promise<string> {
    const events: (HostEvent | Promise<HostEvent>)[] = [];
    for (const [index, { event, locations }] of entries.entries()) {
      if (growing && growing.type !== event.type) {
        events.push(...(await takeText(true)));
        growing = undefined;
      }
      if (isChunk(event) && (growing || index === entries.length - 1)) {
        growing ??= { type: event.type, text: createGrowingText(gate) };
        growing.text.add(event.text);
      } else {
        const redacting = redactEvent(gate, event, locations);
        // It is awaited below.
        redacting.catch(() => {});
        events.push(redacting);
      }
    }
    events.push(...(await takeText(all)));
    return (await Promise.all(events)).map(eventLine).join('');
  }

  async function writeWhole(all: boolean): Promise<void> {
    const state = log.state();
    [waiting, growing, isBehind] = [[], undefined, false];
    const entries = eventsOf(state).map((event) => ({ event }));
    place = await store.write(state.id, headerLine(state.agent) + (await linesOf(entries, all)), place);
  }

  async function write(all: boolean): Promise<void> {
    if (hasStopped || !isOn() || log.state().turns.length === 0) return;
    if (isBehind || !place) return writeWhole(all);
    const lines = await linesOf(waiting.splice(0), all);
    const after = lines === '' ? place : await store.append(place, lines);
    if (after) place = after;
    else await writeWhole(all);
  }

  function writeNow(all: boolean): Promise<void> {
    clearTimeout(timer?.handle);
    timer = undefined;
    return inTurn(async () => {
      try {
        await write(all);
        hasFailed = false;
      } catch (error) {
        isBehind = true;
        if (!hasFailed) onFailure(error);
        hasFailed = true;
      }
      // An external agent may be quoting a real secret. The built-in one has seen none.
      const mayRelease = !hasFailed && isOn() && log.state().agent === undefined;
      if (mayRelease && growing?.text.holdsBack()) writeIn(STALL_MILLISECONDS, true);
    });
  }

  function writeIn(delay: number, all = false): void {
    if (hasStopped || (timer && timer.delay <= delay)) return;
    clearTimeout(timer?.handle);
    timer = { delay, handle: setTimeout(() => writeNow(all && waiting.length === 0), delay) };
  }

  function entryOf(event: HostEvent): Entry {
    const turn = log.state().turns.at(-1);
    if (event.type !== 'tool_call_update' || !turn) return { event };
    return { event, locations: stepsOf(turn).findLast(({ id }) => id === event.id)?.locations };
  }

  const unsubscribe = log.onEvent((event) => {
    if (event.type === 'compacting') return;
    if (!isOn()) isBehind = true;
    if (!isBehind) {
      const last = waiting.at(-1);
      const both = last && merged(last.event, event);
      if (both) waiting.pop();
      waiting.push(entryOf(both ?? event));
    }
    // After a failure, it tries again as each turn ends.
    if (isOn() && (!hasFailed || event.type === 'turn_ended'))
      writeIn(isProgress(event) ? PROGRESS_MILLISECONDS : PAUSE_MILLISECONDS);
  });

  return {
    file: () => place?.id,
    isUpToDate: () => place?.id === log.state().id && !isBehind && !timer && waiting.length === 0,
    flush: () => writeNow(log.state().turns.at(-1)?.ending !== undefined || log.state().agent === undefined),
    async stop() {
      hasStopped = true;
      unsubscribe();
      clearTimeout(timer?.handle);
      await inTurn(() => {});
    },
  };
}
