import { CodalusError } from '@codalus/protocol';

/** Stops waiting, with `cancelled` or `timed-out`. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal, milliseconds?: number): Promise<T> {
  return new Promise((resolve, reject) => {
    function end(settle: () => void): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      settle();
    }
    const cancel = (): void => end(() => reject(new CodalusError('cancelled', 'Cancelled.')));
    const giveUp = (): void => end(() => reject(new CodalusError('timed-out', "It didn't answer in time.")));
    const timer = milliseconds === undefined ? undefined : setTimeout(giveUp, milliseconds);
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    work.then(
      (value) => end(() => resolve(value)),
      (error) => end(() => reject(error)),
    );
  });
}

/** Works on a round of the items at a time. It fails as the first in their order does, once nothing is running. */
export async function inRounds<Item, Result>(
  items: readonly Item[],
  size: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += size) {
    for (const outcome of await Promise.allSettled(items.slice(start, start + size).map((item) => work(item)))) {
      if (outcome.status === 'rejected') throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}
