import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, type MediaKind } from '@codalus/protocol';
import type { Exchange } from '../exchange.ts';
import { providerError } from '../failures.ts';
import type { MediaRequest, TokenUsage } from '../model.ts';

export interface Order extends Pick<MediaRequest, 'prompt' | 'pictures' | 'onProgress'> {
  kind: MediaKind;
  model: string;
}

export interface Made {
  /** Each is an address to fetch, a `data:` address, or bare base64. */
  files: string[];
  /** What the model said along with them, or in their place. */
  text?: string;
  usage?: TokenUsage;
}

/** One try at an order, in one API. */
export type Maker = (exchange: Exchange, order: Order) => Promise<Made>;

const PAUSE_MILLISECONDS = { first: 100, longest: 10_000 };
const LONGEST_JOB_MINUTES = 60;
const MOST_MISSES = 5;
const PASSING = ['unreachable', 'cut-off', 'rate-limited', 'overloaded', 'refused'];

export async function postJson<Reply>(exchange: Exchange, address: string, body: object): Promise<Reply> {
  return (await (await exchange.post(address, body)).json()) as Reply;
}

/** Asks after a job, ever less often, until it has ended. The job is paid for, so a hiccup doesn't give it up. */
export async function awaitJob<Job>(
  exchange: Exchange,
  address: string,
  first: Job,
  hasEnded: (job: Job) => boolean,
): Promise<Job> {
  const deadline = Date.now() + LONGEST_JOB_MINUTES * 60_000;
  let [job, misses, pause] = [first, 0, PAUSE_MILLISECONDS.first];
  while (!hasEnded(job)) {
    if (Date.now() > deadline)
      throw providerError('timed-out', `The video was not ready after ${LONGEST_JOB_MINUTES} minutes.`);
    await delay(pause, undefined, { signal: exchange.signal });
    pause = Math.min(pause * 2, PAUSE_MILLISECONDS.longest);
    try {
      job = (await (await exchange.fetch(address)).json()) as Job;
      misses = 0;
    } catch (cause) {
      // Explained here, it no longer counts as a busy server, for which the whole order would be placed again.
      const error = exchange.explain(cause);
      if (++misses > MOST_MISSES || !PASSING.includes(codeOf(error) ?? '')) throw error;
    }
  }
  return job;
}
