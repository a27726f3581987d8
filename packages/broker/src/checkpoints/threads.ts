import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { startWorker } from '@codalus/system';
import { listFolders } from './list-folders.ts';
import { type ReadOrder, readFiles } from './read-files.ts';

/** Takes one order at a time. */
export interface Hand {
  list: typeof listFolders;
  read(order: ReadOrder): Promise<ReturnType<typeof readFiles>>;
}

/** The threads that list and read a large folder. None starts before it gets an order. */
export interface Threads {
  /** Runs `work` once for each thread, side by side, or once in place if it `isLittle`. Call it once at a time. */
  share(isLittle: boolean, work: (hand: Hand) => Promise<void>): Promise<void>;
  dispose(): void;
}

const MOST_THREADS = 4;
/** They hold memory, so they outlast the pause between two commands and not much more. */
const IDLE_MILLISECONDS = 30_000;
const IN_PLACE: Hand = { list: listFolders, read: async (order) => readFiles(order) };

export function createThreads(): Threads {
  const workers = new Map<number, Worker>();
  let idle: NodeJS.Timeout | undefined;

  function dispose(): void {
    clearTimeout(idle);
    for (const worker of workers.values()) void worker.terminate();
    workers.clear();
  }

  function handOf(place: number): Hand {
    async function ask<T>(order: unknown): Promise<T> {
      const worker = workers.get(place) ?? startWorker(new URL('./checkpoint.worker.ts', import.meta.url));
      workers.set(place, worker);
      worker.ref();
      worker.postMessage(order);
      const [answer] = await once(worker, 'message');
      worker.unref();
      return answer;
    }
    return { list: ask, read: ask };
  }

  return {
    async share(isLittle, work) {
      if (isLittle) return work(IN_PLACE);
      clearTimeout(idle);
      const length = Math.min(availableParallelism(), MOST_THREADS);
      const outcomes = await Promise.allSettled(Array.from({ length }, (_, place) => work(handOf(place))));
      idle = setTimeout(dispose, IDLE_MILLISECONDS).unref();
      const failure = outcomes.find((outcome) => outcome.status === 'rejected');
      if (!failure) return;
      dispose();
      throw failure.reason;
    },
    dispose,
  };
}
