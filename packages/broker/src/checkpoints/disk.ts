import { lstatSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMissing } from '@codalus/system';

const SLICE_MILLISECONDS = 8;

/** Synchronous, because that is several times faster over a large tree. */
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
