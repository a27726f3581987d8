import type { ModelSummary } from '@codalus/protocol';
import type { Ending, Piece } from './apis/api.ts';
import type { TokenUsage, ToolCall } from './model.ts';

// Each API's reader takes a server's JSON at its word. Nothing of the wrong type may get from there into a
// conversation, whose saved form would then not open whole.

const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const asFlag = (value: unknown): boolean | undefined => (typeof value === 'boolean' ? value : undefined);
/** Some gateways write an id, or a token that is all digits, as a number. */
export const asWords = (value: unknown): string | undefined =>
  typeof value === 'number' ? String(value) : asText(value);

/** An estimate may have a fraction, and a gateway may quote it. */
function asCount(value: unknown): number | undefined {
  const count = Math.round(Number(asWords(value)));
  return Number.isSafeInteger(count) && count > 0 ? count : undefined;
}

export function wellFormedUsage(usage: TokenUsage): TokenUsage {
  return {
    inputTokens: asCount(usage.inputTokens) ?? 0,
    outputTokens: asCount(usage.outputTokens) ?? 0,
    cacheReadTokens: asCount(usage.cacheReadTokens),
    cacheWriteTokens: asCount(usage.cacheWriteTokens),
  };
}

function wellFormedCall({ id, name, arguments: input }: ToolCall): ToolCall {
  return { id: asWords(id) ?? '', name: asText(name) ?? '', arguments: asText(input) ?? JSON.stringify(input ?? {}) };
}

/** Fails at a piece that is no text, since going on would leave a hole in the answer. */
export async function* wellFormedAnswer(pieces: AsyncGenerator<Piece, Ending>): AsyncGenerator<Piece, Ending> {
  for (;;) {
    const { done, value } = await pieces.next();
    if (done)
      return { ...value, calls: value.calls.map(wellFormedCall), usage: value.usage && wellFormedUsage(value.usage) };
    const text = asWords(value.text ?? '');
    if (text === undefined) throw new TypeError('A piece of the answer is no text.');
    if (text) yield { ...value, text };
  }
}

export function wellFormedModels(models: ModelSummary[]): ModelSummary[] {
  return models
    .map((model) => ({
      ...model,
      id: asWords(model.id) ?? '',
      detail: asText(model.detail),
      tools: asFlag(model.tools),
      pictures: asFlag(model.pictures),
      reasons: asFlag(model.reasons),
      contextTokens: asCount(model.contextTokens),
    }))
    .filter(({ id }) => id);
}
