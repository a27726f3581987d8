import { delimiter } from 'node:path';
import { CodalusError, messageOf } from '@codalus/protocol';
import { createBoundedText } from './bounded-text.ts';
import { type Child, spawnChild } from './child.ts';
import type { Command } from './command.ts';
import {
  type Environment,
  type EnvironmentChanges,
  pathFolders,
  withChanges,
  withoutInternals,
} from './environment.ts';
import { findProgram } from './find-program.ts';
import { needsLoginShell, readLoginEnvironment } from './login-shell.ts';
import { groupRemains } from './process-tree.ts';
import { type RunOptions, type RunResult, runToEnd } from './run.ts';

export interface StartOptions {
  /** Stops the program and all that it started. */
  signal?: AbortSignal;
  onStderr?(text: string): void;
}

/** A long-lived program that speaks over stdin and stdout. What it started ends when it does. */
export interface RunningProcess extends Omit<Child, 'stderr' | 'isRunning'> {
  /** The start and the end of what it wrote to stderr, which is always read so that it never blocks. */
  stderrText(): string;
}

/**
 * The one way that Codalus runs other programs.
 * `start` and `run` fail only when nothing started: `program-not-found`, `no-folder`, `start-failed` or `cancelled`.
 */
export interface Processes {
  /** What the user's own terminal has, without Codalus's variables. On Windows, names are in upper case. */
  environment(): Promise<Environment>;
  /** Appends folders to that `PATH`, such as those that an installer has added since Codalus started. */
  extendPath(folders: readonly string[]): void;
  /** The absolute, native path of a program on that `PATH`, or on the one in `env`. Never in the current folder. */
  find(program: string, env?: EnvironmentChanges): Promise<string | undefined>;
  start(command: Command, options?: StartOptions): Promise<RunningProcess>;
  /**
   * Runs a command to its end, whatever its exit status. Unless `env` says otherwise, pagers, editors and git's prompts
   * are off. What it leaves in the background, such as a compiler server, lives until `dispose`.
   */
  run(command: Command, options?: RunOptions): Promise<RunResult>;
  /** Ends every process tree, and refuses new ones. */
  dispose(): Promise<void>;
}

export interface ProcessesOptions {
  /** The default is this process's environment. */
  inherited?: EnvironmentChanges;
  loginTimeoutMilliseconds?: number;
  warn?(message: string): void;
}

/** Nobody is there to quit a pager, close an editor or type a password. */
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
};
const STDERR_LIMIT = 32_000;
const LEFTOVER_POLL_MILLISECONDS = 2000;

export function createProcesses(options: ProcessesOptions = {}): Processes {
  const { inherited = process.env, loginTimeoutMilliseconds = 10_000, warn } = options;
  const children = new Set<Child>();
  const starting = new Set<Promise<unknown>>();
  let resolved: Promise<Environment> | undefined;
  let disposed = false;

  /** Keeps a child on the list for as long as its group has members. After that its number may be another's. */
  function forgetWhenGone(child: Child): void {
    if (groupRemains(child.pid)) setTimeout(forgetWhenGone, LEFTOVER_POLL_MILLISECONDS, child).unref();
    else children.delete(child);
  }

  async function launch(command: Command, base: Environment, signal?: AbortSignal): Promise<Child> {
    if (disposed || signal?.aborted) throw new CodalusError('cancelled', 'Cancelled.');
    const spawning = spawnChild(command, withChanges(base, command.env)).then((child) => {
      children.add(child);
      void child.exited.then(() => forgetWhenGone(child));
      return child;
    });
    starting.add(spawning);
    return spawning.finally(() => starting.delete(spawning));
  }

  async function resolveEnvironment(): Promise<Environment> {
    const own = withoutInternals(inherited);
    if (!needsLoginShell(own)) return own;
    try {
      return await readLoginEnvironment(own, async (command) =>
        runToEnd(await launch(command, own), { timeoutMilliseconds: loginTimeoutMilliseconds }),
      );
    } catch (error) {
      warn?.(`Couldn't read the environment of ${own.SHELL}, so some programs may not be found. ${messageOf(error)}`);
      return own;
    }
  }

  function environment(): Promise<Environment> {
    resolved ??= resolveEnvironment();
    return resolved;
  }

  async function start(command: Command, { signal, onStderr }: StartOptions = {}): Promise<RunningProcess> {
    const child = await launch(command, await environment(), signal);
    const stderr = createBoundedText(STDERR_LIMIT);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr.append(text);
      onStderr?.(text);
    });
    if (signal?.aborted) void child.stop();
    signal?.addEventListener('abort', child.stop);
    void child.exited.then(() => {
      signal?.removeEventListener('abort', child.stop);
      return child.stop();
    });
    const { pid, stdin, stdout, exited, stop } = child;
    return { pid, stdin, stdout, exited, stop, stderrText: stderr.text };
  }

  return {
    environment,
    extendPath(folders) {
      resolved = environment().then((before) =>
        withChanges(before, { PATH: [...new Set([...pathFolders(before), ...folders])].join(delimiter) }),
      );
    },
    find: async (program, env) => findProgram(program, withChanges(await environment(), env)),
    start,
    async run(command, runOptions = {}) {
      const base = withChanges(await environment(), UNATTENDED);
      return runToEnd(await launch(command, base, runOptions.signal), runOptions);
    },
    async dispose() {
      disposed = true;
      await Promise.allSettled(starting);
      const remaining = [...children].filter((child) => child.isRunning() || groupRemains(child.pid));
      await Promise.all(remaining.map((child) => child.stop()));
    },
  };
}
