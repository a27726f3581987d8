import type { ModelChoices } from '@codalus/protocol';
import type { ApiModel, Ending, Piece } from '../apis/api.ts';
import type { Exchange } from '../exchange.ts';
import { picturesIn, promptOf } from '../history.ts';
import type { ModelEvent, ModelRequest } from '../model.ts';
import { wellFormedAnswer } from '../well-formed.ts';
import { closingEvents } from './ending.ts';
import { waitToRetry } from './retry.ts';
import { createThinkTagSplitter, type TextEvent } from './think-tags.ts';

export interface Answerer {
  model: string;
  author: string;
  choices: ModelChoices;
  apiModel: ApiModel;
  /** Gains a quirk only once leaving that part out has led to an answer. */
  quirks: Set<string>;
  openExchange(signal: AbortSignal, notBefore?: number): Exchange;
}

interface Progress {
  text: string;
  /** Whether the caller has seen anything, after which the request is never repeated. */
  shown: boolean;
}

async function* relay(
  pieces: AsyncGenerator<Piece, Ending>,
  progress: Progress,
  signal: AbortSignal,
): AsyncGenerator<TextEvent, Ending> {
  const splitter = createThinkTagSplitter();

  function* show(events: TextEvent[]): Generator<TextEvent> {
    for (const event of events) {
      progress.shown = true;
      if (event.type === 'text') progress.text += event.text;
      else if (event.type === 'text-was-reasoning') progress.text = '';
      yield event;
    }
  }

  for (;;) {
    const next = await pieces.next().catch((error: unknown) => ({ error }));
    signal.throwIfAborted();
    if ('error' in next || next.done) {
      yield* show(splitter.end());
      if ('error' in next) throw next.error;
      return next.value;
    }
    if (next.value.type === 'reasoning') splitter.reasoningIsSeparate();
    yield* show(next.value.type === 'text' ? splitter.push(next.value.text) : [next.value]);
  }
}

/** Everything about an answer that is the same for every API. See `Model.stream`. */
export async function* streamAnswer(
  { model, author, choices, apiModel, quirks, openExchange }: Answerer,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  const prompt = promptOf(request, author, choices);
  const suspected = new Set(quirks);
  const attempts = apiModel.prepare(prompt, suspected);
  const progress: Progress = { text: '', shown: false };
  let retries = 0;
  while (!signal.aborted) {
    const closer = new AbortController();
    const close = (): void => closer.abort();
    signal.addEventListener('abort', close);
    const exchange = openExchange(closer.signal, request.notBefore);
    try {
      const ending = yield* relay(wellFormedAnswer(attempts.attempt(exchange)), progress, signal);
      for (const quirk of suspected) quirks.add(quirk);
      yield* closingEvents(ending, { model, author, prompt, text: progress.text });
      return;
    } catch (cause) {
      if (signal.aborted) break;
      if (!progress.shown && attempts.adjust(cause)) continue;
      const sentPictures = prompt.turns.some((turn) => picturesIn(turn).length > 0);
      const error = exchange.explain(cause, { model, offeredTools: prompt.tools !== undefined, sentPictures });
      if (!(yield* waitToRetry(progress.shown ? undefined : cause, error, retries++, signal))) return;
    } finally {
      signal.removeEventListener('abort', close);
      close();
    }
  }
  yield { type: 'finish', reason: 'stopped' };
}
