import { messageOf } from '@codalus/protocol';

/** Times one action and prints its row. `floor` does the same work with no Codalus. */
export type Time = (name: string, action: () => Promise<unknown>, floor?: () => unknown) => Promise<void>;

/** Starts watching something that can be blocked. The result ends that, and gives the longest block and the CPU time. */
export type WatchBlocks = () => Promise<() => Promise<{ blocked: number; cpu?: number }>>;

const cell = (value: number | undefined): string => (value?.toFixed(0) ?? '').padStart(8);

async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export function startTable(title: string, watchBlocks?: WatchBlocks): Time {
  console.log(`\n${title.padEnd(52)}      ms   floor${watchBlocks ? ' blocked     CPU' : ''}`);
  return async (name, action, floor) => {
    try {
      const longestBlock = await watchBlocks?.();
      let seen: { blocked?: number; cpu?: number } = {};
      const elapsed = await timed(action).finally(async () => {
        seen = { ...(await longestBlock?.()) };
      });
      console.log(
        `${name.padEnd(52)}${cell(elapsed)}${cell(floor && (await timed(floor)))}${cell(seen.blocked)}${cell(seen.cpu)}`,
      );
    } catch (error) {
      console.log(`${name.padEnd(52)}  FAILED: ${messageOf(error).slice(0, 300)}`);
      process.exitCode = 1;
    }
  };
}
