import type { ModelSummary } from '@codalus/protocol';
import type { Reply } from '@codalus/system';
import type { Exchange } from '../exchange.ts';
import { cutOff, ServerFailure } from '../failures.ts';
import type { TokenUsage } from '../model.ts';
import type { Api, Ending, Piece, Source } from './api.ts';
import { chunksOf } from './events.ts';
import { type GeminiPart, type GeminiReplay, geminiRequest, OPTIONAL_PARTS } from './gemini-request.ts';
import { learnQuirk } from './quirks.ts';

// Over plain HTTP: Google's SDK has no way to send these requests through the exchange's `fetch`.

interface ListedModel {
  name: string;
  displayName?: string;
  inputTokenLimit?: number;
  thinking?: boolean;
  supportedGenerationMethods?: string[];
}

export interface Chunk {
  error?: unknown;
  promptFeedback?: { blockReason?: string };
  usageMetadata?: Partial<Record<`${'prompt' | 'candidates' | 'thoughts' | 'cachedContent'}TokenCount`, number>>;
  candidates?: {
    content?: { parts?: GeminiPart[] };
    finishReason?: string;
    finishMessage?: string;
    groundingMetadata?: { groundingChunks?: { web?: { uri: string; title?: string } }[] };
  }[];
}

const CANNOT_CHAT = /embed|\b(tts|aqa|live)\b|native-audio/;
const FILTERED = /SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII/;

export const rootOf = ({ base }: Exchange): string => (/\/v1(alpha|beta)?$/.test(base) ? base : `${base}/v1beta`);
export const addressOf = (exchange: Exchange, model: string): string =>
  `${rootOf(exchange)}/models/${encodeURIComponent(model.replace(/^models\//, ''))}`;

async function listModels(exchange: Exchange): Promise<ModelSummary[]> {
  const response = await exchange.fetch(`${rootOf(exchange)}/models?pageSize=1000`);
  const body = (await response.json()) as { models?: ListedModel[] };
  if (!body.models) throw new ServerFailure(body, response);
  return body.models
    .filter(
      ({ name, supportedGenerationMethods: methods }) =>
        methods?.some((method) => /^(generateContent|predict)/.test(method)) !== false && !CANNOT_CHAT.test(name),
    )
    .map(({ name, displayName, inputTokenLimit, thinking }) => ({
      id: name.replace(/^models\//, ''),
      detail: displayName,
      reasons: thinking,
      contextTokens: inputTokenLimit,
    }));
}

export function usageOf(counts: NonNullable<Chunk['usageMetadata']>): TokenUsage {
  return {
    inputTokens: counts.promptTokenCount ?? 0,
    outputTokens: (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0),
    cacheReadTokens: counts.cachedContentTokenCount || undefined,
  };
}

async function* read(response: Reply): AsyncGenerator<Piece, Ending> {
  const calls: Ending['calls'] = [];
  const replay: GeminiReplay = [];
  const sources: Source[] = [];
  let usage: TokenUsage | undefined;
  let reason: Ending['reason'] | undefined;
  for await (const chunk of chunksOf<Chunk>(response, (whole) => whole.candidates ?? whole.promptFeedback)) {
    if (chunk === 'done') break;
    if (chunk.usageMetadata) usage = usageOf(chunk.usageMetadata);
    if (chunk.promptFeedback?.blockReason) reason = 'filtered';
    const { content, finishReason, finishMessage, groundingMetadata } = chunk.candidates?.[0] ?? {};
    for (const { text, thought, functionCall: call, thoughtSignature } of content?.parts ?? []) {
      if (text) yield { type: thought ? 'reasoning' : 'text', text };
      if (!call) continue;
      calls.push({ id: call.id ?? '', name: call.name ?? '', arguments: JSON.stringify(call.args ?? {}) });
      replay.push({ signature: thoughtSignature, hadId: Boolean(call.id) });
    }
    for (const { web } of groundingMetadata?.groundingChunks ?? [])
      if (web) sources.push({ url: web.uri, title: web.title });
    if (finishReason === 'STOP') reason = 'complete';
    else if (finishReason === 'MAX_TOKENS') reason = 'length';
    else if (finishReason && FILTERED.test(finishReason)) reason = 'filtered';
    else if (finishReason) throw new ServerFailure(finishMessage ?? finishReason);
  }
  if (!reason) throw cutOff();
  return { reason, calls, usage, sources, replay: calls.length > 0 ? replay : undefined };
}

export const gemini: Api = {
  headers: (key): Record<string, string> => (key ? { 'x-goog-api-key': key } : {}),
  listModels,
  openModel: async (_opening, { model }) => ({
    findWindow: async (exchange) =>
      ((await (await exchange.fetch(addressOf(exchange, model))).json()) as ListedModel).inputTokenLimit,
    prepare(prompt, quirks) {
      const method = prompt.streaming ? 'streamGenerateContent?alt=sse' : 'generateContent';
      let sent: unknown;
      return {
        async *attempt(exchange) {
          sent = geminiRequest(model, prompt, quirks);
          return yield* read(await exchange.post(`${addressOf(exchange, model)}:${method}`, sent));
        },
        adjust: (error) => learnQuirk(quirks, OPTIONAL_PARTS, sent, error),
      };
    },
  }),
};
