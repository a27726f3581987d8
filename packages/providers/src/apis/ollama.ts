import { codeOf, type ModelSummary, messageOf } from '@codalus/protocol';
import {
  type ChatRequest,
  type ChatResponse,
  type GenerateResponse,
  type Message,
  type ModelResponse,
  Ollama,
  type ShowResponse,
  type Tool,
} from 'ollama/browser';
import type { Exchange } from '../exchange.ts';
import { cutOff, isRefusal, noPictures, providerError, ServerFailure } from '../failures.ts';
import { type Prompt, picturesIn, textOf } from '../history.ts';
import type { FillInRequest, ToolCall } from '../model.ts';
import {
  type Api,
  type ApiModel,
  type Attempts,
  apis,
  bearer,
  type Ending,
  type Filler,
  type ModelOptions,
  type Piece,
} from './api.ts';
import { functionTools } from './openai-request.ts';
import { windowFor } from './window.ts';

// Ollama's own API, because its OpenAI-compatible one can't set the context window.

/** Fields that Ollama sends and its client's types leave out. */
type Listed = ModelResponse & { remote_host?: string; context_length?: number };

function clientFor({ base, sdkFetch: fetch }: Exchange): Ollama {
  return new Ollama({ host: base.replace(/\/(v1|api)$/, ''), fetch });
}

function canChat(capabilities: string[] | undefined, name: string): boolean {
  return capabilities ? capabilities.includes('completion') : !name.includes('embed');
}

function trainedWindow({ model_info = new Map() }: ShowResponse): number | undefined {
  const facts = model_info as unknown as Record<string, unknown>;
  return Number(facts[`${facts['general.architecture']}.context_length`]) || undefined;
}

async function listModels(exchange: Exchange): Promise<ModelSummary[]> {
  const client = clientFor(exchange);
  const listed: Listed[] = (await client.list()).models;
  const shown = await Promise.all(listed.map(({ name }) => client.show({ model: name }).catch(() => undefined)));
  return listed
    .map((model, position) => ({ ...model, shown: shown[position] }))
    .filter(({ name, shown }) => canChat(shown?.capabilities, name))
    .sort((first, second) => Number(Boolean(first.remote_host)) - Number(Boolean(second.remote_host)))
    .map(({ name, details, remote_host, shown }) => ({
      id: name,
      ...(remote_host
        ? { detail: `Not on this machine: runs at ${remote_host}`, forwarded: true }
        : { detail: [details?.parameter_size, details?.quantization_level].join(' ').trim() || undefined }),
      tools: shown?.capabilities?.includes('tools'),
      pictures: shown?.capabilities?.includes('vision'),
      reasons: shown?.capabilities?.includes('thinking'),
      contextTokens: shown && trainedWindow(shown),
    }));
}

function messagesOf({ system, turns }: Prompt): Message[] {
  const messages: Message[] = system ? [{ role: 'system', content: system }] : [];
  for (const turn of turns) {
    const calls = turn.role === 'assistant' ? turn.calls : [];
    messages.push({
      role: turn.role,
      content: turn.text,
      ...(picturesIn(turn).length > 0 && { images: picturesIn(turn).map(({ data }) => data) }),
      ...('replay' in turn && typeof turn.replay === 'string' && { thinking: turn.replay }),
      ...(calls.length > 0 && {
        tool_calls: calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } })),
      }),
    });
    messages.push(
      ...calls.map(({ id, name, result }) => ({ role: 'tool', content: result, tool_name: name, tool_call_id: id })),
    );
  }
  return messages;
}

/** The client throws plain errors both for an error line and for a stream that just ends. */
function streamFailure(error: unknown): unknown {
  if (error instanceof TypeError || codeOf(error)) return error;
  return messageOf(error).startsWith('Did not receive done') ? cutOff() : new ServerFailure(messageOf(error));
}

function endingOf({ done_reason, prompt_eval_count = 0, eval_count = 0 }: ChatResponse | GenerateResponse): Ending {
  const usage = { inputTokens: prompt_eval_count, outputTokens: eval_count };
  return { reason: done_reason === 'length' ? 'length' : 'complete', calls: [], usage };
}

/** Most models only think or don't. GPT-OSS always does, and takes a level instead. */
function thinkingOf(model: string, { effort }: Prompt): ChatRequest['think'] {
  if (effort && model.includes('gpt-oss')) return effort === 'none' ? 'low' : effort;
  return effort && effort !== 'none';
}

async function* fill(
  exchange: Exchange,
  model: string,
  { prefix, suffix, maxOutputTokens }: FillInRequest,
  window: number,
): AsyncGenerator<Piece, Ending> {
  const options = { num_ctx: window, num_predict: maxOutputTokens, temperature: 0 };
  // With no suffix, Ollama takes the prompt for a question.
  const request = { model, stream: true, prompt: prefix, suffix: suffix || '\n', options } as const;
  const parts = await clientFor(exchange).generate(request);
  try {
    for await (const part of parts) {
      if (part.response) yield { type: 'text', text: part.response };
      if (part.done) return endingOf(part);
    }
  } catch (error) {
    throw streamFailure(error);
  }
  throw cutOff();
}

async function* chat(exchange: Exchange, model: string, prompt: Prompt, window: number): AsyncGenerator<Piece, Ending> {
  const request: ChatRequest & { truncate: boolean; shift: boolean } = {
    model,
    // Refuse a prompt that doesn't fit, and end an answer that fills the window, rather than forget the start.
    truncate: false,
    shift: false,
    options: { num_ctx: window, num_predict: prompt.maxOutputTokens, temperature: prompt.temperature },
    tools: prompt.tools && (functionTools(prompt.tools, false) as Tool[]),
    think: thinkingOf(model, prompt),
    messages: messagesOf(prompt),
  };
  const client = clientFor(exchange);
  const parts = prompt.streaming
    ? await client.chat({ ...request, stream: true })
    : [await client.chat({ ...request, stream: false })];
  const calls: ToolCall[] = [];
  let thinking = '';
  try {
    for await (const part of parts) {
      const { message } = part;
      thinking += message?.thinking ?? '';
      if (message?.thinking) yield { type: 'reasoning', text: message.thinking };
      if (message?.content) yield { type: 'text', text: message.content };
      for (const call of message?.tool_calls ?? []) {
        const { name, arguments: input } = call.function;
        calls.push({ id: (call as { id?: string }).id ?? '', name, arguments: JSON.stringify(input ?? {}) });
      }
      if (!part.done) continue;
      return {
        ...endingOf(part),
        calls,
        replay: (calls.length > 0 && thinking) || undefined,
        // An older Ollama ignores `truncate`, and cuts the prompt to exactly the window.
        promptWasCut: part.prompt_eval_count === window,
      };
    }
  } catch (error) {
    throw streamFailure(error);
  }
  throw cutOff();
}

async function openModel(opening: Exchange, { model, settings }: ModelOptions): Promise<ApiModel> {
  const client = clientFor(opening);
  const shown = await client.show({ model });
  if (!shown.model_info && !shown.details) throw new SyntaxError("Not Ollama's answer.");
  if (!canChat(shown.capabilities, model))
    throw providerError('no-model', `${model} can't chat. Choose another model.`);
  const limit = Math.min(trainedWindow(shown) ?? Number.POSITIVE_INFINITY, settings['ai.ollama.maxContextTokens']);

  async function loadedWindow(exchange: Exchange): Promise<number | undefined> {
    const running: Listed[] | undefined = (
      await clientFor(exchange)
        .ps()
        .catch(() => undefined)
    )?.models;
    return running?.find(({ name }) => name === model || name === `${model}:latest`)?.context_length;
  }

  const lacks = (capability: string): boolean => shown.capabilities?.includes(capability) === false;

  function prepare(asked: Prompt): Attempts {
    const prompt = lacks('thinking') ? { ...asked, effort: undefined } : asked;
    let window = 0;
    return {
      async *attempt(exchange) {
        // Ollama would drop them and answer all the same.
        if (lacks('vision') && prompt.turns.some((turn) => picturesIn(turn).length > 0)) throw noPictures(model);
        window ||= windowFor(textOf(prompt).length, limit, await loadedWindow(exchange));
        return yield* chat(exchange, model, prompt, window);
      },
      adjust(error) {
        if (window >= limit || !isRefusal(error, /context length/)) return false;
        window = Math.min(limit, window * 2);
        return true;
      },
    };
  }

  const filler: Filler = async function* (exchange, request) {
    // Another window than the loaded one would reload the model.
    const window = windowFor(request.prefix.length + request.suffix.length, limit, await loadedWindow(exchange));
    return yield* fill(exchange, model, request, window);
  };

  return {
    contextTokens: limit,
    prepare,
    findFiller: async () => (shown.capabilities?.includes('insert') ? filler : undefined),
  };
}

/** A gateway in front of Ollama may pass on only the OpenAI-compatible paths. */
async function orCompatible<T>(
  exchange: Exchange,
  own: Promise<T>,
  model: string | undefined,
  compatible: (api: Api) => Promise<T>,
): Promise<T> {
  try {
    return await exchange.call(() => own);
  } catch (error) {
    if (codeOf(exchange.explain(error, { model })) !== 'bad-address') throw error;
    return compatible(await apis['openai-chat']());
  }
}

export const ollama: Api = {
  headers: bearer,
  listModels: (exchange) => orCompatible(exchange, listModels(exchange), undefined, (api) => api.listModels(exchange)),
  openModel: (exchange, options) =>
    orCompatible(exchange, openModel(exchange, options), options.model, (api) => api.openModel(exchange, options)),
};
