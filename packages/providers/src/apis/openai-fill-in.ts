import type { Exchange } from '../exchange.ts';
import { cutOff, ServerFailure } from '../failures.ts';
import type { Filler } from './api.ts';
import { chunksOf } from './events.ts';
import { readChatStream } from './openai-stream.ts';

// The chat API has no fill-in-the-middle, so each server that speaks it has its own way.

/** One event of llama.cpp's `/infill`. */
interface InfillChunk {
  error?: unknown;
  content?: string;
  stop?: boolean;
  stop_type?: string;
  tokens_evaluated?: number;
  tokens_predicted?: number;
}

function completionsAt(address: string, model: string): Filler {
  return async function* (exchange, { prefix, suffix, maxOutputTokens }) {
    const body = { model, prompt: prefix, suffix, max_tokens: maxOutputTokens, temperature: 0, stream: true };
    return yield* readChatStream(await exchange.post(address, body));
  };
}

function infillAt(address: string, model: string): Filler {
  return async function* (exchange, { prefix, suffix, maxOutputTokens }) {
    const sides = { input_prefix: prefix, input_suffix: suffix };
    const body = { model, ...sides, n_predict: maxOutputTokens, temperature: 0, stream: true };
    for await (const chunk of chunksOf<InfillChunk>(await exchange.post(address, body), ({ stop }) => stop)) {
      if (chunk === 'done') break;
      const { content, stop, stop_type, tokens_evaluated = 0, tokens_predicted = 0 } = chunk;
      if (content) yield { type: 'text', text: content };
      if (!stop) continue;
      const usage = { inputTokens: tokens_evaluated, outputTokens: tokens_predicted };
      return { reason: stop_type === 'limit' ? 'length' : 'complete', calls: [], usage };
    }
    throw cutOff();
  };
}

/** The hosted APIs whose documents promise that a suffix is heeded. */
function documentedAddress(base: string, model: string): string | undefined {
  const { origin, hostname } = new URL(base);
  if (hostname === 'api.deepseek.com') return `${origin}/beta/completions`;
  if (hostname.endsWith('.mistral.ai') && model.includes('codestral')) return `${origin}/v1/fim/completions`;
  return undefined;
}

export const isLlamaCpp = (listed: readonly { owned_by?: string }[]): boolean =>
  listed.some(({ owned_by }) => owned_by === 'llamacpp');

/** Where llama.cpp has its own paths. */
export const rootOf = ({ base }: Exchange): string => base.replace(/\/v1$/, '');

async function findInfill(exchange: Exchange, model: string): Promise<Filler | undefined> {
  const listed = (await (await exchange.fetch(`${exchange.base}/models`)).json()) as { data?: { owned_by?: string }[] };
  if (!isLlamaCpp(listed.data ?? [])) return undefined;
  const address = `${rootOf(exchange)}/infill`;
  // It refuses with status 501 when the model has no tokens to mark a gap with.
  await (await exchange.post(address, { model, input_prefix: '', input_suffix: '', n_predict: 1 })).text();
  return infillAt(address, model);
}

export async function findFiller(
  exchange: Exchange,
  model: string,
  viaCompletions: boolean,
): Promise<Filler | undefined> {
  const address = documentedAddress(exchange.base, model) ?? (viaCompletions && `${exchange.base}/completions`);
  if (address) return completionsAt(address, model);
  return findInfill(exchange, model).catch((error) => {
    // A server that is still loading its model must be asked again later.
    if (error instanceof ServerFailure && error.status !== 503) return undefined;
    throw error;
  });
}
