import { MEDIA_NOUNS, type MediaKind } from '@codalus/protocol';
import { waitToRetry } from '../answer/retry.ts';
import type { Answerer } from '../answer/stream.ts';
import { providerError } from '../failures.ts';
import type { MediaRequest, ModelEvent } from '../model.ts';
import { wellFormedUsage } from '../well-formed.ts';
import { fetchFile } from './files.ts';
import * as gemini from './gemini.ts';
import * as openAi from './openai.ts';

interface MediaSource extends Pick<Answerer, 'model' | 'openExchange'> {
  api: string;
  kind: MediaKind;
}

/** See `MediaModel.generate`. */
export async function* generate(
  { api, kind, model, openExchange }: MediaSource,
  request: MediaRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  const { make } = api === 'gemini' ? gemini : openAi;
  for (let retries = 0; !signal.aborted; retries++) {
    const closer = new AbortController();
    const exchange = openExchange(AbortSignal.any([signal, closer.signal]));
    try {
      const { files, text, usage } = await make(exchange, { ...request, kind, model });
      if (usage) yield { type: 'usage', usage: wellFormedUsage(usage) };
      if (text?.trim()) yield { type: 'text', text };
      if (files.length === 0)
        throw providerError(
          'refused',
          `${model} made no ${MEDIA_NOUNS[kind]}. Its filters may have declined these words.`,
        );
      for (const file of files) request.onFile(await fetchFile(exchange, file, request.mayFetch));
      yield { type: 'finish', reason: 'complete' };
      return;
    } catch (cause) {
      if (signal.aborted) break;
      const error = exchange.explain(cause, { model, sentPictures: request.pictures.length > 0 });
      if (!(yield* waitToRetry(cause, error, retries, signal))) return;
    } finally {
      closer.abort();
    }
  }
  yield { type: 'finish', reason: 'stopped' };
}
