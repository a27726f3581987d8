import { type ModelSummary, mediaKindOf } from '@codalus/protocol';
import { OPENAI_ORIGIN } from '../catalogue.ts';
import type { Exchange } from '../exchange.ts';
import { ServerFailure } from '../failures.ts';
import { type Api, bearer } from './api.ts';
import { findFiller, isLlamaCpp, rootOf } from './openai-fill-in.ts';
import { chatRequest, OPTIONAL_PARTS } from './openai-request.ts';
import { readChatStream } from './openai-stream.ts';
import { learnQuirk } from './quirks.ts';

interface ListedModel {
  id: string;
  name?: string;
  type?: string;
  created?: number;
  owned_by?: string;
  /** The window, as vLLM, OpenRouter and Groq name it. */
  max_model_len?: number;
  context_length?: number;
  context_window?: number;
  /** OpenRouter tells what a model takes. */
  architecture?: { input_modalities?: string[] };
  supported_parameters?: string[];
}

// The list doesn't say what a model is for, so its name has to.
const CANNOT_CHAT = /embed|rerank|moderation|whisper|transcribe|minilm|\b(tts|bge|e5|gte)\b/i;
const NOT_CHAT_AT_OPENAI = /audio|realtime|instruct|codex|deep-research|computer-use|-pro\b|^(davinci|babbage)/;

function isOpenAi(exchange: Exchange): boolean {
  return new URL(exchange.base).origin === OPENAI_ORIGIN;
}

async function listAll(exchange: Exchange): Promise<ListedModel[]> {
  const response = await exchange.fetch(`${exchange.base}/models`);
  const body = (await response.json()) as ListedModel[] | { data?: ListedModel[] };
  const listed = Array.isArray(body) ? body : body.data;
  if (!listed) throw new ServerFailure(body, response);
  return listed;
}

const windowOf = (model?: ListedModel): number | undefined =>
  model?.max_model_len ?? model?.context_length ?? model?.context_window;

export async function findWindow(exchange: Exchange, model: string): Promise<number | undefined> {
  if (isOpenAi(exchange)) return undefined;
  const listed = await listAll(exchange);
  if (!isLlamaCpp(listed)) return windowOf(listed.find(({ id }) => id === model));
  // Its list has the window that the model was trained with, not the one that it runs with.
  const props = await exchange.fetch(`${rootOf(exchange)}/props?${new URLSearchParams({ model })}`);
  return ((await props.json()) as { default_generation_settings?: { n_ctx?: number } }).default_generation_settings
    ?.n_ctx;
}

/** `unsuited` names the models that OpenAI serves through other APIs than the caller's. */
export async function listModels(exchange: Exchange, unsuited: RegExp): Promise<ModelSummary[]> {
  let models = (await listAll(exchange)).filter(({ id, type }) => id && !CANNOT_CHAT.test(`${id} ${type}`));
  if (isOpenAi(exchange)) {
    models = models.filter(({ id }) => mediaKindOf('openai-chat', id) || !unsuited.test(id));
    models.sort((first, second) => (second.created ?? 0) - (first.created ?? 0));
  }
  return models.map((model) => ({
    id: model.id,
    detail: model.name === model.id ? undefined : model.name,
    tools: model.supported_parameters?.includes('tools'),
    pictures: model.architecture?.input_modalities?.includes('image'),
    reasons: model.supported_parameters?.includes('reasoning'),
    contextTokens: windowOf(model),
  }));
}

export const openAiChat: Api = {
  headers: bearer,
  listModels: (exchange) => listModels(exchange, NOT_CHAT_AT_OPENAI),
  openModel: async (opening, { model }) => ({
    findWindow: (exchange) => findWindow(exchange, model),
    findFiller: (exchange, viaCompletions) => findFiller(exchange, model, viaCompletions),
    prepare(prompt, quirks) {
      let sent: unknown;
      return {
        async *attempt(exchange) {
          // Not through the SDK's client, which is 800 KB to load and would add nothing to the request.
          const body = chatRequest(model, prompt, quirks, isOpenAi(opening));
          sent = body;
          return yield* readChatStream(await exchange.post(`${exchange.base}/chat/completions`, body));
        },
        adjust: (error) => learnQuirk(quirks, OPTIONAL_PARTS, sent, error),
      };
    },
  }),
};
