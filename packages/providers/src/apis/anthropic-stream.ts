import type Anthropic from '@anthropic-ai/sdk';
import { Stream } from '@anthropic-ai/sdk/core/streaming';
import { isJson } from '../exchange.ts';
import { cutOff, ServerFailure } from '../failures.ts';
import { parseObject } from '../json.ts';
import type { TokenUsage, ToolCall } from '../model.ts';
import type { BlockOrder } from './anthropic-request.ts';
import type { Ending, Piece } from './api.ts';

type StreamEvent = Anthropic.RawMessageStreamEvent;

/** A gateway that doesn't stream sends the whole message, which reads as a stream without deltas. */
function* eventsOfWhole(message: Anthropic.Message): Generator<StreamEvent> {
  yield { type: 'message_start', message };
  for (const [index, content_block] of message.content.entries()) {
    yield { type: 'content_block_start', index, content_block } as StreamEvent;
  }
  yield { type: 'message_stop' };
}

async function* eventsOf(response: Response): AsyncGenerator<StreamEvent> {
  if (isJson(response)) {
    const whole = (await response.json()) as Anthropic.Message;
    if (!Array.isArray(whole.content)) throw new ServerFailure(whole, response);
    yield* eventsOfWhole(whole);
    return;
  }
  for await (const { event, data } of Stream.rawEvents(response)) {
    const parsed = parseObject(data);
    if (event === 'error' || parsed?.error) throw new ServerFailure(data);
    if (parsed) yield parsed as unknown as StreamEvent;
    else if (data.trim() && data.trim() !== '[DONE]') throw cutOff();
  }
}

function usageOf(counts: Partial<Anthropic.MessageDeltaUsage>): TokenUsage | undefined {
  const read = counts.cache_read_input_tokens ?? 0;
  const written = counts.cache_creation_input_tokens ?? 0;
  if (counts.output_tokens === undefined) return undefined;
  return {
    inputTokens: (counts.input_tokens ?? 0) + read + written,
    outputTokens: counts.output_tokens,
    cacheReadTokens: read || undefined,
    cacheWriteTokens: written || undefined,
  };
}

function orderOf(blocks: Anthropic.ContentBlock[]): BlockOrder | undefined {
  const order = blocks.flatMap((block): BlockOrder => {
    if (block.type === 'text') return [{ type: 'text', length: block.text.length }];
    if (block.type === 'tool_use') return [{ type: 'tool_use' }];
    if (block.type === 'redacted_thinking') return [{ type: block.type, data: block.data }];
    if (block.type === 'server_tool_use' || block.type === 'web_search_tool_result') return [block];
    if (block.type !== 'thinking' || !block.signature) return [];
    return [{ type: block.type, thinking: block.thinking, signature: block.signature }];
  });
  return order.some((block) => block.type.endsWith('thinking')) ? order : undefined;
}

const REASONS = new Map<Anthropic.StopReason, Ending['reason']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  // The server's own searches have reached their limit.
  ['pause_turn', 'length'],
  ['refusal', 'filtered'],
]);

export async function* readMessageStream(response: Response): AsyncGenerator<Piece, Ending> {
  const blocks = new Map<number, Anthropic.ContentBlock>();
  const inputs = new Map<number, string>();
  const counts: Partial<Anthropic.MessageDeltaUsage> = {};
  let stop: Anthropic.StopReason | null | undefined;

  function count(usage: object | undefined): void {
    Object.assign(counts, Object.fromEntries(Object.entries(usage ?? {}).filter(([, value]) => value !== null)));
  }

  function extend({ index, delta }: Anthropic.RawContentBlockDeltaEvent): Piece | undefined {
    const block = blocks.get(index);
    if (delta.type === 'input_json_delta') inputs.set(index, (inputs.get(index) ?? '') + delta.partial_json);
    if (delta.type === 'citations_delta' && block?.type === 'text')
      block.citations = [...(block.citations ?? []), delta.citation];
    if (delta.type === 'text_delta') {
      if (block?.type === 'text') block.text += delta.text;
      return { type: 'text', text: delta.text };
    }
    if (block?.type !== 'thinking') return undefined;
    if (delta.type === 'signature_delta') block.signature = (block.signature ?? '') + delta.signature;
    if (delta.type !== 'thinking_delta') return undefined;
    block.thinking += delta.thinking;
    return { type: 'reasoning', text: delta.thinking };
  }

  for await (const event of eventsOf(response)) {
    if (event.type === 'message_start') {
      count(event.message.usage);
      stop = event.message.stop_reason;
    } else if (event.type === 'content_block_start') {
      const block = event.content_block;
      blocks.set(event.index, block);
      if (block.type === 'text' && block.text) yield { type: 'text', text: block.text };
      if (block.type === 'thinking' && block.thinking) yield { type: 'reasoning', text: block.thinking };
    } else if (event.type === 'content_block_delta') {
      const piece = extend(event);
      if (piece?.text) yield piece;
    } else if (event.type === 'message_delta') {
      count(event.usage);
      stop = event.delta.stop_reason ?? stop;
    } else if (event.type === 'message_stop') {
      stop ??= 'end_turn';
      break;
    }
  }
  if (!stop) throw cutOff();
  const calls = [...blocks].flatMap(([index, block]): ToolCall[] =>
    block.type === 'tool_use'
      ? [{ id: block.id, name: block.name, arguments: inputs.get(index) || JSON.stringify(block.input ?? {}) }]
      : [],
  );
  for (const [index, block] of blocks)
    if (block.type === 'server_tool_use') block.input = parseObject(inputs.get(index)) ?? block.input;
  const citations = [...blocks.values()].flatMap((block) => (block.type === 'text' && block.citations) || []);
  const sources = citations.filter((citation) => citation.type === 'web_search_result_location');
  return {
    reason: REASONS.get(stop) ?? 'complete',
    calls,
    sources,
    usage: usageOf(counts),
    replay: orderOf([...blocks.values()]),
  };
}
