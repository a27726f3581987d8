import { EventEmitter, on } from 'node:events';
import { CodalusError, count } from '@codalus/protocol';
import { parseObject } from '@codalus/providers';
import { type Processes, readLines, workerProgram } from '@codalus/system';
import { type FromPlugin, MARK, type Task, type ToPlugin } from './runner/messages.ts';

interface ProcessOptions {
  processes: Processes;
  folder: string;
  log(text: string): void;
  /** Called once. `problem` is absent when Codalus was asked to stop it. */
  onEnded(problem: string | undefined): void;
}

export interface Limits {
  signal?: AbortSignal;
  /** How long it may be silent, and the setting that says so. */
  seconds: number;
  setting: string;
}

/** One run of one plugin. */
export interface PluginProcess {
  /** The task's values. It throws what the plugin threw, or why the process ended. Leaving early cancels the task. */
  perform(task: Task, limits: Limits): AsyncGenerator<unknown>;
  stop(problem?: string): Promise<void>;
}

const GRACE_MILLISECONDS = 2000;
const LONGEST_MESSAGE = 16_000_000;

export async function startProcess({ processes, folder, log, onEnded }: ProcessOptions): Promise<PluginProcess> {
  const program = workerProgram(new URL('./runner/plugin.worker.ts', import.meta.url));
  const child = await processes.start({ ...program, cwd: folder }, { onStderr: log });
  const inbox = new EventEmitter().setMaxListeners(0);
  const ended = new AbortController();
  const send = (message: ToPlugin): unknown => child.stdin.write(`${JSON.stringify(message)}\n`);
  let lastId = 0;

  function stop(problem?: string): Promise<void> {
    if (!ended.signal.aborted) {
      ended.abort(new Error(problem ?? 'It was stopped.'));
      onEnded(problem);
    }
    return child.stop();
  }

  function read(line: string): void {
    const [printed = '', json] = line.split(MARK);
    if (json === undefined || printed) log(`${printed}\n`);
    const message = parseObject(json);
    if (typeof message?.id === 'number') inbox.emit(String(message.id), message);
  }

  const onTooLong = (): void => void stop('It sent more than 16 MB at once, and was ended.');
  readLines(child.stdout, { longest: LONGEST_MESSAGE, onLine: read, onTooLong });
  void child.exited.then(({ code, signal }) => {
    const thrown =
      child
        .stderrText()
        .match(/^\w*Error\b.*$/gm)
        ?.at(-1) ?? '';
    // The last messages get their turn first.
    setImmediate(stop, `It ended by itself (${signal ?? `status ${code}`}). ${thrown.slice(0, 400)}`.trim());
  });

  /** A plugin that is stuck in a loop never hears of it. */
  function cancel(id: number): void {
    const timer = setTimeout(stop, GRACE_MILLISECONDS, 'It did not respond to Stop, and was ended.').unref();
    inbox.on(String(id), function heard(message: FromPlugin) {
      if (!('end' in message)) return;
      clearTimeout(timer);
      inbox.off(String(id), heard);
    });
    send({ id, task: null });
  }

  async function* perform(task: Task, { signal, seconds, setting }: Limits): AsyncGenerator<unknown> {
    const id = ++lastId;
    const silent = `It was silent for ${count(seconds, 'second')} (${setting}), and was ended.`;
    const timer = setTimeout(stop, seconds * 1000, silent);
    let isOpen = false;
    try {
      const messages = on(inbox, String(id), { signal: AbortSignal.any([ended.signal, signal ?? []].flat()) });
      send({ id, task });
      isOpen = true;
      for await (const [message] of messages as AsyncIterable<[FromPlugin]>) {
        timer.refresh();
        if ('end' in message) {
          isOpen = false;
          if (message.error === undefined) return;
          throw new Error(String(message.error).slice(0, 2000));
        }
        yield message.value;
      }
    } catch (error) {
      if (signal?.aborted) throw new CodalusError('cancelled', 'Cancelled.');
      throw ended.signal.reason ?? error;
    } finally {
      clearTimeout(timer);
      if (isOpen && !ended.signal.aborted) cancel(id);
    }
  }

  return { perform, stop };
}
