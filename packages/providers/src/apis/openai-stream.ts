import type { Reply } from '@codalus/system';
import type { CompletionUsage } from 'openai/resources/completions';
import { cutOff } from '../failures.ts';
import { parseObject } from '../json.ts';
import type { TokenUsage, ToolCall } from '../model.ts';
import { asWords } from '../well-formed.ts';
import type { Ending, Piece, Source } from './api.ts';
import { chunksOf } from './events.ts';
import type { ChatReplay } from './openai-request.ts';

// Servers follow the API loosely, so every field is optional here.

interface CallDelta {
  index?: number;
  id?: string | null;
  type?: string;
  function?: { name?: string | null; arguments?: string | object | null };
}

interface Delta {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  tool_calls?: CallDelta[] | null;
  annotations?: { url_citation?: Source }[] | null;
}

interface Chunk {
  error?: unknown;
  /** Has `text` in place of a message at `/completions`. */
  choices?: { delta?: Delta; message?: Delta; text?: string; finish_reason?: string | null }[];
  usage?: Partial<CompletionUsage> | null;
}

interface GrowingCall extends ToolCall {
  index?: number;
  extras: Record<string, unknown>;
}

function continuedCall(calls: GrowingCall[], { index, id, function: part }: CallDelta): GrowingCall | undefined {
  const call = calls.findLast((call) => (index ?? call.index) === call.index && (!id || !call.id || id === call.id));
  // Where ids are missing or repeated, only a second name after whole arguments shows that a new call begins.
  const startsAnother =
    part?.name && call?.name && parseObject(call.arguments) && (part.arguments || (!id && index === undefined));
  return startsAnother ? undefined : call;
}

function addToCalls(calls: GrowingCall[], delta: CallDelta): void {
  const { index, id, type: _type, function: part, ...extras } = delta;
  const call = continuedCall(calls, delta) ?? { index, id: '', name: '', arguments: '', extras: {} };
  if (!calls.includes(call)) calls.push(call);
  call.id ||= id ?? '';
  call.name ||= part?.name ?? '';
  const more = part?.arguments ?? '';
  call.arguments += typeof more === 'string' ? more : JSON.stringify(more);
  Object.assign(call.extras, extras);
}

function usageOf({ prompt_tokens, completion_tokens, prompt_tokens_details }: Partial<CompletionUsage>): TokenUsage {
  return {
    inputTokens: prompt_tokens ?? 0,
    outputTokens: completion_tokens ?? 0,
    cacheReadTokens: prompt_tokens_details?.cached_tokens || undefined,
    cacheWriteTokens: prompt_tokens_details?.cache_write_tokens || undefined,
  };
}

const REASONS = new Map<string, Ending['reason']>([
  ['length', 'length'],
  ['content_filter', 'filtered'],
]);

export async function* readChatStream(response: Reply): AsyncGenerator<Piece, Ending> {
  const calls: GrowingCall[] = [];
  const sources: Source[] = [];
  let reasoning: ChatReplay['reasoning'];
  let usage: TokenUsage | undefined;
  let finish: string | undefined;
  for await (const chunk of chunksOf<Chunk>(response, ({ choices }) => choices)) {
    if (chunk === 'done') {
      finish ??= 'stop';
      continue;
    }
    if (chunk.usage?.prompt_tokens || chunk.usage?.completion_tokens) usage = usageOf(chunk.usage);
    const choice = chunk.choices?.[0];
    const delta = choice?.delta ?? choice?.message ?? { content: choice?.text };
    finish = choice?.finish_reason || finish;
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    const thought = delta[field];
    if (typeof thought === 'string' && thought) {
      reasoning = { field, text: (reasoning?.text ?? '') + thought };
      yield { type: 'reasoning', text: thought };
    }
    const content = asWords(delta.content) || delta.content || delta.refusal || '';
    const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
    if (text) yield { type: 'text', text };
    sources.push(...(delta.annotations ?? []).flatMap(({ url_citation }) => url_citation ?? []));
    for (const call of delta.tool_calls ?? []) addToCalls(calls, call);
  }
  if (!finish || finish === 'error' || finish === 'abort') throw cutOff();
  const replay: ChatReplay = { reasoning, extras: calls.map((call) => call.extras) };
  return {
    reason: REASONS.get(finish) ?? 'complete',
    calls,
    usage,
    sources,
    replay: calls.length ? replay : undefined,
  };
}
