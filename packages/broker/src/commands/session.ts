import { setTimeout as delay } from 'node:timers/promises';
import { withoutUnfinishedEncoding } from '@codalus/gate';
import { messageOf } from '@codalus/protocol';
import type { Denial } from '@codalus/system/sandbox';
import { inShell, prepare } from './launch.ts';
import { localAddressesIn } from './local-urls.ts';
import { clearOutput } from './output.ts';
import { isPromptAgain } from './prompts.ts';
import type { Attempt, CommandSources } from './types.ts';

export type TerminalName = 'main' | 'background';

/** A command in a terminal that the user can see and type in. It has no time limit. */
export interface Session {
  command: string;
  sandboxed: boolean;
  isRunning(): boolean;
  write(text: string): void;
  /** Waits until it ends, or has printed something and then paused, or the time is up, or `signal` aborts. */
  settle(limits: { milliseconds: number; pauseMilliseconds: number }, signal: AbortSignal): Promise<void>;
  /** Settles when the command has ended and its sandbox is gone. */
  finished: Promise<void>;
  /** Its state, with the output and the denials that are new since the last report. */
  report(): Promise<Attempt>;
  /** Ends the command and all that it started. Its tab stays. */
  stop(): Promise<void>;
  /** Like `stop`, but Ctrl+C comes first. */
  interrupt(): Promise<void>;
  close(): Promise<void>;
}

const POLL_MILLISECONDS = 50;
const MOST_PORTS = 5;
const LONGEST_LINE = 2000;
/** A running program may have printed only the first half of a secret. A prompt ends in a space or a sign. */
const UNFINISHED_WORD = /(?<![\w+/=.~-])[\w+/=.~-]{6,}$/;

function lineStartOfDifference(before: string, after: string): number {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  return same === after.length ? same : after.slice(0, same).lastIndexOf('\n') + 1;
}

export async function startSession(
  sources: CommandSources,
  { command, name, sandboxed }: { command: string; name: TerminalName; sandboxed: boolean },
): Promise<Session> {
  const { gate, processes, terminals, workspace } = sources;
  const inWorkspace = await inShell(processes, command, workspace.folder);
  const pagers = { PAGER: 'cat', GIT_PAGER: 'cat' };
  const box = await prepare(sources, { ...inWorkspace, env: pagers }, { sandboxed, terminal: true });
  const terminal = await terminals.openForAgent(box.command, `Agent (${name})`, command).catch(async (error) => {
    await box.dispose();
    throw error;
  });
  const urls = new Map<number, Promise<string | undefined>>();
  const reportedDenials = new Set<string>();
  let reported = '';
  let unfinished = '';
  let printedAt: number | undefined;
  let stopped = false;
  /** What stood on the last line whenever keys were sent. */
  const prompts = new Set<string>();
  let lastDenials: Denial[] | undefined;

  function follow(text: string): void {
    printedAt = performance.now();
    const end = text.lastIndexOf('\n') + 1;
    const lines = end > 0 ? unfinished + text.slice(0, end) : '';
    unfinished = (end > 0 ? text.slice(end) : unfinished + text).slice(-LONGEST_LINE);
    for (const { scheme, port } of urls.size < MOST_PORTS ? localAddressesIn(lines).slice(0, MOST_PORTS) : []) {
      if (urls.has(port)) continue;
      const url = box.forward(port).then((outside) => `${scheme}://localhost:${outside}/`);
      urls.set(
        port,
        url.catch(() => undefined),
      );
    }
  }

  if (terminal.recent()) follow(terminal.recent());
  terminal.onOutput(follow);
  box.stopped.addEventListener('abort', () => void terminal.end());
  const isRunning = (): boolean => terminal.info().exit === undefined;
  const finished = terminal.exited
    .then(async () => {
      lastDenials = await box.denials(terminal.recent()).finally(() => box.dispose());
    })
    .catch(() => {});
  sources.onTerminalOpened(terminal.id);

  /** A shell or a REPL answers Ctrl+C with its prompt. It isn't tidying up then, so there is nothing to wait for. */
  async function interrupt(): Promise<void> {
    prompts.add(unfinished);
    let answer = '';
    const unfollow = terminal.onOutput((text) => {
      answer = (answer + text).slice(-LONGEST_LINE);
      if (isPromptAgain(answer, prompts)) void terminal.end();
    });
    await terminal.interrupt().finally(unfollow);
  }

  async function stop(end = terminal.end): Promise<void> {
    stopped ||= isRunning();
    await end();
    await finished;
  }

  return {
    command,
    sandboxed,
    isRunning,
    stop,
    interrupt: () => stop(interrupt),
    async close() {
      await stop();
      await terminals.close(terminal.id);
    },
    write(text) {
      printedAt = undefined;
      prompts.add(unfinished);
      terminal.write(text);
    },
    async settle({ milliseconds, pauseMilliseconds }, signal) {
      const deadline = performance.now() + milliseconds;
      const hasPaused = (): boolean => performance.now() - (printedAt ?? Number.POSITIVE_INFINITY) > pauseMilliseconds;
      while (isRunning() && !signal.aborted && !hasPaused() && performance.now() < deadline) {
        await delay(POLL_MILLISECONDS);
      }
    },
    finished,
    async report() {
      const { exit } = terminal.info();
      if (exit) await finished;
      printedAt = undefined;
      // All that is kept is redacted, so that a secret which began before the last report is still recognised.
      const output = await clearOutput(gate, terminal.recent());
      const text = exit ? output.text : withoutUnfinishedEncoding(output.text).replace(UNFINISHED_WORD, '');
      const news = text.slice(lineStartOfDifference(reported, text));
      reported = text;
      const all = exit ? (lastDenials ?? []) : await box.denials(terminal.recent());
      const denials = all.filter(({ message }) => !reportedDenials.has(message));
      for (const { message } of denials) reportedDenials.add(message);
      const interrupted = stopped || box.stopped.aborted || !terminals.get(terminal.id);
      return {
        status: exit ? (interrupted ? 'stopped' : 'exited') : 'running',
        exit,
        output: { ...output, text: news },
        denials,
        notes: [...box.notes, ...(box.stopped.aborted ? [messageOf(box.stopped.reason)] : [])],
        urls: (await Promise.all(urls.values())).filter((url) => url !== undefined),
      };
    },
  };
}
