// A page with AI Chat open and a scripted model of its own, for the benchmarks of streaming.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createHold,
  type Hold,
  scratchFolder,
  scratchUserData,
  serveCodalus,
  startModelServer,
} from '@codalus/testkit';
import type { Browser, CDPSession, Page } from '@playwright/test';

export const CHUNKS_PER_SECOND = 1000;

/** Runs in the page. */
const RECORDER = `
  window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: 'longtask' });`;

export const section = (at: number): string => `## Part ${at}

The **parser** in \`src/parse.ts:${at}\` reads each token once, and hands what it finds to the *checker*, which is slower.

- It keeps a stable offset, so nothing is read twice.
- It stops at the first error, and says where that is.

\`\`\`ts
function step${at}(tokens: Token[]): number {
  return tokens.filter((token) => token.kind === 'word').length;
}
\`\`\`

`;

export const repeated = (piece: (at: number) => string, size: number): string =>
  Array.from({ length: Math.ceil(size / piece(100).length) }, (_, at) => piece(at + 1)).join('');

export const chunksOf = (text: string, size: number): string[] => text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];

export const longTasksIn = (tasks: number[]): string =>
  tasks.length === 0
    ? 'no task over 50 ms'
    : `${tasks.length} tasks over 50 ms, worst ${Math.max(...tasks).toFixed(0)}`;

interface TraceEvent {
  pid: number;
  tid: number;
  /** Processor time, in microseconds. */
  tdur?: number;
  args?: { name?: string };
}

/** The most processor time that one task of a page took meanwhile. Unlike a long task, it counts no waiting for a core. */
export async function costliestTaskDuring(browser: Browser, work: () => Promise<void>): Promise<number> {
  await browser.startTracing(undefined, { categories: ['toplevel'] });
  await work();
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const pages = events.filter(({ args }) => args?.name === 'CrRendererMain');
  const own = events.filter(({ pid, tid }) => pages.some((page) => page.pid === pid && page.tid === tid));
  return own.reduce((most, { tdur = 0 }) => Math.max(most, tdur / 1000), 0);
}

/** An answer of which the model sends only as much as it is told to. */
export interface Answer {
  /** Sends that many more chunks at once. */
  send(chunks: number): void;
  /** Sends that many more at the full rate. */
  stream(chunks: number): Promise<void>;
  end(): Promise<void>;
}

export interface Chat {
  page: Page;
  tools: CDPSession;
  userData: string;
  ask(chunks: string[]): Promise<Answer>;
  /** The processor time of the page's thread so far, in milliseconds: script, style, layout, paint and garbage. */
  spent(): Promise<number>;
  /** How long each task of over 50 ms took, since the last call. */
  takeLongTasks(): Promise<number[]>;
  startOver(): Promise<void>;
  /** Starts Codalus again, on the same user data. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

export async function openChat(browser: Browser): Promise<Chat> {
  const model = await startModelServer();
  const userData = scratchUserData({
    ...model.settings('openai'),
    'ai.localServers': [],
    'ai.chat.saveConversations': true,
    'ai.chat.autoTitles': false,
  });
  const args = [`--user-data-dir=${userData}`, '--trust', scratchFolder({ 'src/parse.ts': '' })];
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const tools = await page.context().newCDPSession(page);

  async function start(): ReturnType<typeof serveCodalus> {
    const started = await serveCodalus(args);
    await page.goto(started.url);
    await page.getByRole('button', { name: /^AI: / }).waitFor();
    await page.keyboard.press('Control+Alt+I');
    await page.locator('.chat-model').waitFor();
    await page.evaluate(RECORDER);
    await tools.send('Performance.disable');
    await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
    return started;
  }

  /** Not a locator, whose search of a long answer would be a long task itself. */
  async function until(condition: string): Promise<void> {
    while (!(await page.evaluate(condition))) await sleep(100);
  }

  async function ask(chunks: string[]): Promise<Answer> {
    const holds: Hold[] = [...chunks, ''].map(() => createHold());
    model.reply({ steps: holds.flatMap((hold, index) => [hold, ...chunks.slice(index, index + 1)]) });
    await page.locator('.chat-composer textarea').fill('Go on.');
    await page.keyboard.press('Enter');
    await holds[0]?.reached;
    await sleep(200);
    function send(count: number): void {
      for (const hold of holds.splice(0, count)) hold.release();
    }
    return {
      send,
      async stream(count) {
        const from = performance.now();
        for (let sent = 0; sent < count; sent++) {
          const early = from + (sent * 1000) / CHUNKS_PER_SECOND - performance.now();
          if (early > 0) await sleep(early);
          send(1);
        }
      },
      async end() {
        send(holds.length);
        await until("document.querySelector('article[aria-busy=true]') === null");
        await sleep(300);
      },
    };
  }

  let server = await start();
  return {
    page,
    tools,
    userData,
    ask,
    async spent() {
      const { metrics } = await tools.send('Performance.getMetrics');
      return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
    },
    takeLongTasks: () => page.evaluate<number[]>('longTasks.splice(0)'),
    async startOver() {
      await page.getByLabel('New Chat', { exact: true }).click();
      await until("document.querySelector('.chat-answer') === null");
    },
    async restart() {
      await page.goto('about:blank');
      await server.stop();
      server = await start();
    },
    async close() {
      await page.close();
      await server.stop();
      await model.close();
    },
  };
}
