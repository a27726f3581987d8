import type { Reply } from '@codalus/system';
import type {
  Response as Answer,
  ResponseCreateParams,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
  Tool,
} from 'openai/resources/responses/responses';
import { cutOff, isRefusal, ServerFailure } from '../failures.ts';
import type { Prompt, Turn } from '../history.ts';
import { type Api, bearer, type Ending, type Piece } from './api.ts';
import { chunksOf } from './events.ts';
import { findWindow, listModels } from './openai-chat.ts';
import { learnQuirk } from './quirks.ts';

// OpenAI's Responses API. Nothing is stored at the provider, so each request holds the whole conversation.

const UNSUITED = /audio|realtime|instruct|search-(preview|api)|^(davinci|babbage)/;

const OPTIONAL_PARTS = {
  temperature: /temperature/,
  summary: /reasoning\.summary|"summary":"auto"|reasoning summaries/,
  effort: /reasoning\.effort|"effort"/,
  include: /["'`]include["'`]|encrypted content is not supported/i,
};

/** The reasoning of an answer, which only the provider can read. */
type Replay = ResponseInputItem[];

function itemsOf(turn: Turn, withReasoning: boolean): ResponseInputItem[] {
  if (turn.role === 'user') {
    const images = turn.pictures.map(
      ({ mediaType, data }) =>
        ({ type: 'input_image', detail: 'auto', image_url: `data:${mediaType};base64,${data}` }) as const,
    );
    const text = turn.text.trim() ? [{ type: 'input_text', text: turn.text } as const] : [];
    return [{ role: 'user', content: [...images, ...text] }];
  }
  return [
    ...(withReasoning ? ((turn.replay ?? []) as Replay) : []),
    ...(turn.text ? [{ role: 'assistant', content: turn.text } as const] : []),
    ...turn.calls.map(
      ({ id, name, input }) =>
        ({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) }) as const,
    ),
    ...turn.calls.map(({ id, result }) => ({ type: 'function_call_output', call_id: id, output: result }) as const),
  ];
}

function requestOf(model: string, prompt: Prompt, quirks: Set<string>, withReasoning: boolean): ResponseCreateParams {
  const { effort, temperature, search } = prompt;
  // Strict is the default here, and would make every optional argument a required one.
  const tools = (prompt.tools ?? []).map((tool): Tool => ({ type: 'function', ...tool, strict: false }));
  if (search) tools.push({ type: search.tool ?? 'web_search' } as Tool);
  const reasoning = {
    ...(effort && !quirks.has('effort') && { effort }),
    ...(!quirks.has('summary') && { summary: 'auto' as const }),
  };
  return {
    model,
    store: false,
    stream: prompt.streaming,
    instructions: prompt.system,
    input: prompt.turns.flatMap((turn) => itemsOf(turn, withReasoning)),
    // The API takes no limit under 16.
    max_output_tokens: prompt.maxOutputTokens && Math.max(16, prompt.maxOutputTokens),
    ...(tools.length > 0 && { tools }),
    ...(Object.keys(reasoning).length > 0 && { reasoning }),
    ...(!quirks.has('include') && { include: ['reasoning.encrypted_content'] }),
    ...(!quirks.has('temperature') && { temperature }),
  };
}

function piecesOf(item: ResponseOutputItem): Piece[] {
  if (item.type === 'reasoning')
    return [...(item.summary ?? []), ...(item.content ?? [])].map(({ text }) => ({ type: 'reasoning', text }));
  if (item.type !== 'message') return [];
  return item.content.map((part) => ({ type: 'text', text: part.type === 'refusal' ? part.refusal : part.text }));
}

function endingOf({ status, error, incomplete_details, usage }: Answer, items: ResponseOutputItem[]): Ending {
  if (status === 'failed') throw new ServerFailure({ error });
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
  const replay: Replay = items.flatMap((item) =>
    item.type === 'reasoning' && item.encrypted_content
      ? { type: item.type, id: item.id, summary: item.summary, encrypted_content: item.encrypted_content }
      : [],
  );
  return {
    reason:
      status !== 'incomplete' ? 'complete' : incomplete_details?.reason === 'content_filter' ? 'filtered' : 'length',
    calls: items.flatMap((item) =>
      item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
    ),
    sources: parts
      .flatMap((part) => ('annotations' in part && part.annotations) || [])
      .filter((note) => note.type === 'url_citation'),
    replay: replay.length > 0 ? replay : undefined,
    usage: usage
      ? {
          inputTokens: usage.input_tokens,
          outputTokens: usage.output_tokens,
          cacheReadTokens: usage.input_tokens_details?.cached_tokens || undefined,
        }
      : undefined,
  };
}

async function* read(response: Reply): AsyncGenerator<Piece, Ending> {
  const items: ResponseOutputItem[] = [];
  type Chunk = (ResponseStreamEvent & { error?: undefined }) | Answer;
  for await (const event of chunksOf<Chunk>(response, (whole) => 'output' in whole)) {
    if (event === 'done') break;
    if (!('type' in event)) {
      yield* event.output.flatMap(piecesOf);
      return endingOf(event, event.output);
    }
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        yield { type: 'text', text: event.delta };
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        yield { type: 'reasoning', text: event.delta };
        break;
      case 'response.reasoning_summary_part.added':
        if (event.summary_index > 0) yield { type: 'reasoning', text: '\n\n' };
        break;
      case 'response.output_item.done':
        items.push(event.item);
        break;
      case 'error':
        throw new ServerFailure(event);
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        return endingOf(event.response, items.length > 0 ? items : (event.response.output ?? []));
    }
  }
  throw cutOff();
}

export const responses: Api = {
  headers: bearer,
  listModels: (exchange) => listModels(exchange, UNSUITED),
  openModel: async (_opening, { model }) => ({
    findWindow: (exchange) => findWindow(exchange, model),
    prepare(prompt, quirks) {
      let withReasoning = prompt.turns.some((turn) => 'replay' in turn && turn.replay);
      let sent: unknown;
      return {
        async *attempt(exchange) {
          const body = requestOf(model, prompt, quirks, withReasoning);
          sent = body;
          return yield* read(await exchange.post(`${exchange.base}/responses`, body));
        },
        adjust(error) {
          // Reasoning that another account or region encrypted can't be read, and the answer can do without it.
          if (
            !withReasoning ||
            !isRefusal(error, /invalid_encrypted_content|could not be (verified|decrypted)|type 'reasoning'/)
          )
            return learnQuirk(quirks, OPTIONAL_PARTS, sent, error);
          withReasoning = false;
          return true;
        },
      };
    },
  }),
};
