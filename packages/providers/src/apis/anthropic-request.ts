import type Anthropic from '@anthropic-ai/sdk';
import type { AssistantTurn, Prompt } from '../history.ts';

type SearchBlock = Anthropic.ServerToolUseBlockParam | Anthropic.WebSearchToolResultBlockParam;

/** An answer's blocks in their order: thinking and searches exactly as they were signed, and the places of the rest. */
export type BlockOrder = (
  | Anthropic.ThinkingBlockParam
  | Anthropic.RedactedThinkingBlockParam
  | SearchBlock
  | { type: 'text'; length: number }
  | { type: 'tool_use' }
)[];

type Block =
  | SearchBlock
  | Anthropic.TextBlockParam
  | Anthropic.ImageBlockParam
  | Anthropic.ThinkingBlockParam
  | Anthropic.RedactedThinkingBlockParam
  | Anthropic.ToolUseBlockParam
  | Anthropic.ToolResultBlockParam;

interface Message {
  role: 'user' | 'assistant';
  content: Block[];
}

/** The parts of a request that older models and some gateways refuse. */
export const OPTIONAL_PARTS = {
  temperature: /temperature/,
  thinking: /adaptive|thinking\.(type|display)|["'`]thinking["'`]|thinking:/,
  cache: /cache_control/,
  effort: /output_config|\beffort\b/,
};

const CACHE = { cache_control: { type: 'ephemeral' } } as const;

function textBlocks(text: string): Block[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

function answerBlocks({ text, calls, replay }: AssistantTurn, withThinking: boolean): Block[] {
  const order = withThinking ? ((replay ?? []) as BlockOrder) : [];
  const uses = calls.map(({ id, name, input }): Block => ({ type: 'tool_use', id, name, input }));
  const lastText = order.findLast((block) => block.type === 'text');
  let rest = text;
  const blocks = order.flatMap((block) => {
    if (block.type === 'tool_use') return uses.splice(0, 1);
    if (block.type !== 'text') return [block];
    // Redaction may have changed the text's length since, so the last place takes all that is left.
    const part = block === lastText ? rest : rest.slice(0, block.length);
    rest = rest.slice(part.length);
    return textBlocks(part);
  });
  return [...blocks, ...textBlocks(rest), ...uses];
}

function messagesOf({ turns }: Prompt, withThinking: boolean): Message[] {
  const messages: Message[] = [];
  const fromUser = (...blocks: Block[]): void => {
    const last = messages.at(-1);
    if (last?.role === 'user') last.content.push(...blocks);
    else if (blocks.length) messages.push({ role: 'user', content: blocks });
  };
  for (const turn of turns) {
    if (turn.role === 'user') {
      for (const { mediaType, data } of turn.pictures)
        fromUser({ type: 'image', source: { type: 'base64', media_type: mediaType, data } });
      fromUser(...textBlocks(turn.text));
      continue;
    }
    messages.push({ role: 'assistant', content: answerBlocks(turn, withThinking) });
    for (const { id, result, failed } of turn.calls) {
      fromUser({ type: 'tool_result', tool_use_id: id, content: result, ...(failed && { is_error: true }) });
    }
  }
  return messages;
}

interface RequestChoices {
  model: string;
  maxOutputTokens: number;
  quirks: Set<string>;
  replayThinking: boolean;
}

export function messagesRequest(prompt: Prompt, choices: RequestChoices): Anthropic.MessageCreateParams {
  const { system, tools, effort, temperature, search } = prompt;
  const cache = choices.quirks.has('cache') ? {} : CACHE;
  const messages = messagesOf(prompt, choices.replayThinking);
  // The last mark writes the cache. The one before it is where the previous request ended, which the cache's own
  // search misses after a step with many calls.
  for (const { content } of messages.filter((message) => message.role === 'user').slice(-2)) {
    Object.assign(content.at(-1) ?? {}, cache);
  }
  // Thinking counts towards the limit, so a caller that wants a short answer leaves it to the model's default.
  const thinks = !choices.quirks.has('thinking') && prompt.maxOutputTokens === undefined && effort !== 'none';
  const offered = (tools ?? []).map(
    ({ name, description, parameters }): Anthropic.ToolUnion => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' },
    }),
  );
  if (search) offered.push({ type: search.tool ?? 'web_search_20250305', name: 'web_search' } as Anthropic.ToolUnion);
  return {
    model: choices.model,
    stream: prompt.streaming,
    // Its scale ends at 1.
    ...(temperature !== undefined && !choices.quirks.has('temperature') && { temperature: Math.min(1, temperature) }),
    max_tokens: Math.min(choices.maxOutputTokens, prompt.maxOutputTokens ?? Number.POSITIVE_INFINITY),
    ...(thinks && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(effort && effort !== 'none' && !choices.quirks.has('effort') && { output_config: { effort } }),
    ...(offered.length > 0 && { tools: offered }),
    ...(system && { system: [{ type: 'text', text: system, ...cache }] }),
    messages,
  };
}
