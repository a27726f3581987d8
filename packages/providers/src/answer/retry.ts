import { setTimeout as delay } from 'node:timers/promises';
import type { CodalusError } from '@codalus/protocol';
import { ServerFailure } from '../failures.ts';
import type { ModelEvent } from '../model.ts';

const MOST_RETRIES = 2;
const LONGEST_WAIT_MILLISECONDS = 60_000;

/** `Retry-After` holds seconds or a date. `Date.parse` would make a date of much else, such as a repeated `5, 5`. */
function requestedWait(retryAfter: string): number {
  return /\d:\d\d/.test(retryAfter) ? Date.parse(retryAfter) - Date.now() : Number.parseFloat(retryAfter) * 1000;
}

/**
 * How long to wait before trying again, or undefined to give up. Only a busy server is tried again: after a broken
 * connection a slow model would start all over, and the user would pay twice.
 */
function retryDelay(error: unknown, explained: CodalusError, retries: number): number | undefined {
  if (retries >= MOST_RETRIES || !(error instanceof ServerFailure) || error.status === 504) return undefined;
  if (explained.code !== 'rate-limited' && explained.code !== 'overloaded') return undefined;
  const requested = error.retryAfter ? requestedWait(error.retryAfter) : Number.NaN;
  const wait = Number.isNaN(requested) ? 1000 * 3 ** retries : Math.max(0, requested);
  return wait > LONGEST_WAIT_MILLISECONDS ? undefined : wait;
}

/** Waits and says yes if the request is worth another try. Otherwise it finishes the stream as failed. */
export async function* waitToRetry(
  cause: unknown,
  error: CodalusError,
  retries: number,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent, boolean> {
  const wait = retryDelay(cause, error, retries);
  if (wait === undefined) {
    yield { type: 'finish', reason: 'failed', error };
    return false;
  }
  yield { type: 'notice', message: `The server is busy. Trying again in ${Math.ceil(wait / 1000)} s.` };
  await delay(wait, undefined, { signal }).catch(() => {});
  return true;
}
