import { lstatSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMissing } from './file-error.ts';

// For walking a large tree, where a synchronous call is several times faster than one in the thread pool.

const SLICE_MILLISECONDS = 8;

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** For a long synchronous loop, which rests whenever it `isDue`, so that the host goes on answering. */
export function createSlices(): { isDue(): boolean; rest(): Promise<void> } {
  let end = performance.now() + SLICE_MILLISECONDS;
  return {
    isDue: () => performance.now() > end,
    async rest() {
      await nextTurn();
      end = performance.now() + SLICE_MILLISECONDS;
    },
  };
}
