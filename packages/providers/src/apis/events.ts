import type { Reply } from '@codalus/system';
import { _iterSSEMessages } from 'openai/core/streaming';
import { isJson } from '../exchange.ts';
import { cutOff, ServerFailure } from '../failures.ts';
import { parseObject } from '../json.ts';

/**
 * The JSON in a stream of server-sent events, or the whole answer when it isn't streamed. It reads the SDK's raw
 * events, since its parsed stream hides both `[DONE]` and llama.cpp's bare `error:` lines.
 */
export async function* chunksOf<Chunk extends { error?: unknown }>(
  response: Reply,
  isAnswer: (whole: Chunk) => unknown,
): AsyncGenerator<Chunk | 'done'> {
  if (isJson(response)) {
    const whole = (await response.json()) as Chunk;
    if (!isAnswer(whole)) throw new ServerFailure(whole, response);
    yield* [whole, 'done' as const];
    return;
  }
  // Of a `Response`, the SDK reads only the body, and takes any that can be iterated.
  for await (const { event, data, raw } of _iterSSEMessages(response as unknown as Response, new AbortController())) {
    const bareError = raw.find((line) => line.startsWith('error:'))?.slice('error:'.length);
    if (bareError || event === 'error') throw new ServerFailure(bareError ?? data);
    if (data.trim() === '[DONE]') {
      yield 'done';
      return;
    }
    if (!data.trim()) continue;
    const chunk = parseObject(data) as Chunk | undefined;
    if (!chunk) throw cutOff();
    if (chunk.error) throw new ServerFailure(chunk);
    yield chunk;
  }
}
