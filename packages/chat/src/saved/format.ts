import { CodalusError, emptyConversation, MEDIA_TYPES, reduceConversation } from '@codalus/protocol';
import { parseObject } from '@codalus/providers';
import * as z from 'zod';
import type { HostEvent, HostState } from '../log.ts';

// A saved conversation is JSON Lines: a header, then one event to a line.

const FORMAT = 'codalus-conversation';
const VERSION = 1;

const header = z.object({ format: z.literal(FORMAT), version: z.number(), agent: z.string().optional() });

const { string, number, array, looseObject: shape } = z;
const text = shape({ text: string() });
const mark = shape({ turn: number(), round: number() });
const call = shape({ id: string(), name: string(), arguments: string(), result: string(), sources: array(string()) });
const requests = array(shape({ kind: string() }));

/** What must hold for an event to be drawn and sent again. A line that doesn't fit is passed over. */
const EVENTS = {
  user_message: text.extend({ time: z.int().min(0).max(8e15), asked: requests.optional(), from: string().optional() }),
  prompt_cleared: shape({
    context: shape({ attachments: array(text.extend({ kind: string(), label: string() })), leftOut: array(shape({})) }),
  }),
  author: shape({ name: string() }),
  agent_message_chunk: text,
  agent_thought_chunk: text,
  making: shape({ making: shape({ kind: z.enum(['image', 'video']) }) }),
  media: shape({ media: shape({ mediaType: z.enum(Object.keys(MEDIA_TYPES)), size: number(), data: string() }) }),
  preset: text,
  message_was_thought: shape({}),
  tool_call: shape({ step: shape({ id: string(), tool: string(), kind: string(), status: string() }) }),
  tool_call_update: shape({ id: string(), change: shape({}) }),
  plan: shape({ entries: array(shape({ content: string() })) }),
  notice: text,
  guidance: shape({ guidance: shape({ sent: array(shape({})), leftOut: array(shape({})) }) }),
  usage_update: shape({ usage: shape({}) }),
  context_update: shape({ use: shape({ used: number() }) }),
  compacted: shape({ compaction: shape({ before: number(), after: number(), shrunk: mark, folded: mark }) }),
  agent_session: shape({ id: string() }),
  round_ended: shape({ round: text.extend({ calls: array(call), without: array(string()) }) }),
  turn_ended: shape({ ending: shape({ stopReason: string() }) }),
  queued: shape({
    question: text.extend({
      id: string(),
      context: requests,
      from: string().optional(),
      model: shape({ provider: string(), endpoint: string(), model: string() }).optional(),
    }),
  }),
  unqueued: shape({ id: string() }),
  subagent: shape({ name: string(), writes: z.boolean(), event: z.custom((event) => isEvent(event)) }),
  titled: shape({ title: string() }),
  configured: shape({ options: shape({}) }),
  compacting: z.never(),
} satisfies Record<HostEvent['type'], z.ZodType>;

const INTERRUPTED: HostEvent = { type: 'turn_ended', ending: { stopReason: 'interrupted' } };

export function headerLine(agent: string | undefined): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, agent })}\n`;
}

/** The type comes first, so that a reader can pass over a line without parsing it. */
export function eventLine({ type, ...rest }: HostEvent): string {
  return `${JSON.stringify({ type, ...rest })}\n`;
}

function isEvent(value: unknown): boolean {
  const event = value as HostEvent | undefined;
  const isKnown = typeof event?.type === 'string' && Object.hasOwn(EVENTS, event.type);
  return isKnown && EVENTS[event.type].safeParse(event).success;
}

function eventIn(line: string): HostEvent | undefined {
  const event = parseObject(line);
  return isEvent(event) ? (event as HostEvent) : undefined;
}

/** No subagent outlives Codalus. */
function withSubagentsEnded(state: HostState): HostState {
  const ends = (state.subagents ?? []).map(
    ({ name, writes }): HostEvent => ({ type: 'subagent', name, writes, event: INTERRUPTED }),
  );
  return ends.reduce(reduceConversation, state);
}

/**
 * A line that is torn or damaged loses only itself, and a turn without an end was interrupted.
 * `only` picks the types of event to read.
 */
export function parseConversation(id: string, content: string, only?: readonly HostEvent['type'][]): HostState {
  const [first = '', ...lines] = content.replace(/^\uFEFF/, '').split('\n');
  const { data } = header.safeParse(parseObject(first));
  if (!data) throw new CodalusError('damaged', "This conversation's file is damaged, so it can't be opened.");
  if (data.version > VERSION)
    throw new CodalusError('newer-version', 'A newer Codalus saved this conversation. Update Codalus to open it.');

  const starts = only?.map((type) => `{"type":"${type}"`);
  let state: HostState = emptyConversation(id, data.agent);
  for (const line of lines) {
    const event = (starts?.some((start) => line.startsWith(start)) ?? true) ? eventIn(line) : undefined;
    if (event?.type === 'user_message') state = reduceConversation(state, INTERRUPTED);
    if (event) state = reduceConversation(state, event);
  }
  return withSubagentsEnded(reduceConversation(state, INTERRUPTED));
}
