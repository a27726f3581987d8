import { messageOf } from '@codalus/protocol';

/** Times one action and prints its row. `floor` does the same work with no Codalus, or says how long that took. */
export type Time = (name: string, action: () => Promise<unknown>, floor?: (() => unknown) | number) => Promise<void>;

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
      const least = typeof floor === 'function' ? await timed(floor) : floor;
      console.log(`${name.padEnd(52)}${cell(elapsed)}${cell(least)}${cell(seen.blocked)}${cell(seen.cpu)}`);
    } catch (error) {
      console.log(`${name.padEnd(52)}  FAILED: ${messageOf(error).slice(0, 300)}`);
      process.exitCode = 1;
    }
  };
}

/** Runs steps with no Codalus. The result gives each of their times as the floor of the row with the same name. */
export async function floorsOf(steps: (time: Time) => Promise<void>): Promise<(time: Time) => Time> {
  const floors = new Map<string, number>();
  await steps((name, action) =>
    timed(action).then(
      (elapsed) => void floors.set(name, elapsed),
      (error) => console.log(`No floor for "${name}": ${messageOf(error).slice(0, 300)}`),
    ),
  );
  return (time) => (name, action) => time(name, action, floors.get(name));
}
