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
