import type { Filler } from '../apis/api.ts';
import type { FillInRequest, ModelEvent } from '../model.ts';
import { wellFormedAnswer } from '../well-formed.ts';
import type { Answerer } from './stream.ts';

/** See `FillIn`. Unlike an answer, it is never tried again: by then the user has typed on. */
export async function* streamFillIn(
  { model, openExchange }: Pick<Answerer, 'model' | 'openExchange'>,
  filler: Filler,
  request: FillInRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  const closer = new AbortController();
  const exchange = openExchange(AbortSignal.any([signal, closer.signal]), request.notBefore);
  try {
    const { reason, usage } = yield* wellFormedAnswer(filler(exchange, request));
    signal.throwIfAborted();
    if (usage) yield { type: 'usage', usage };
    yield { type: 'finish', reason };
  } catch (cause) {
    yield signal.aborted
      ? { type: 'finish', reason: 'stopped' }
      : { type: 'finish', reason: 'failed', error: exchange.explain(cause, { model }) };
  } finally {
    closer.abort();
  }
}
