import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { Readable, Writable } from 'node:stream';
import { CodalusError, messageOf } from '@codalus/protocol';
import type { Command } from './command.ts';
import type { Environment } from './environment.ts';
import { findProgram } from './find-program.ts';
import { endTree } from './process-tree.ts';
import { spawnerFor } from './spawner.ts';

export interface Exit {
  /** Null when a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** A program on pipes, in a session of its own and so without a terminal to prompt on. */
export interface Child {
  pid: number;
  /** Writing after the program has ended is harmless. */
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Never rejects. It settles once the output has been read, without waiting for a daemon that holds a pipe open. */
  exited: Promise<Exit>;
  /** False from the moment that it ends, which is before `exited` settles. */
  isRunning(): boolean;
  /** Closes stdin, then terminates and if need be kills the program and all that it started. */
  stop(): Promise<void>;
}

const DRAIN_MILLISECONDS = 200;

/** The program's path. Fails with `program-not-found` or `no-folder`, which `spawn` reports as one and the same. */
export async function locateProgram({ program, cwd }: Command, environment: Environment): Promise<string> {
  const [path, folder] = await Promise.all([findProgram(program, environment, cwd), stat(cwd).catch(() => undefined)]);
  if (!folder?.isDirectory())
    throw new CodalusError('no-folder', `Couldn't start ${program}: there is no folder ${cwd}.`);
  if (path) return path;
  const problem = /[\\/]/.test(program) ? 'is not a program that can be run' : 'was not found on your PATH';
  throw new CodalusError('program-not-found', `${program} ${problem}.`);
}

function exitOf(child: ChildProcessWithoutNullStreams): Promise<Exit> {
  return new Promise((resolve) => {
    child.once('exit', (code, signal) => {
      const done = (): void => resolve({ code, signal });
      // Timers run before pending reads, so on a busy event loop the pipes get one more turn.
      const timer = setTimeout(() => setImmediate(done), DRAIN_MILLISECONDS);
      child.once('close', () => {
        clearTimeout(timer);
        done();
      });
    });
  });
}

/** Starts the program with exactly this environment. The caller must read both of its output streams. */
export async function spawnChild(command: Command, environment: Environment): Promise<Child> {
  const path = await locateProgram(command, environment);
  const { args = [] } = command;
  let child: ChildProcessWithoutNullStreams;
  try {
    child = (await spawnerFor(path, args))(path, args, {
      cwd: command.cwd,
      env: { ...environment, PWD: command.cwd },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    await once(child, 'spawn');
  } catch (error) {
    throw new CodalusError('start-failed', `Couldn't start ${command.program}: ${messageOf(error)}`, { cause: error });
  }
  const { stdin, stdout, stderr } = child;
  const pid = child.pid as number;
  for (const source of [child, stdin, stdout, stderr]) source.on('error', () => {});
  const exited = exitOf(child);
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  let stopping: Promise<void> | undefined;

  async function stop(): Promise<void> {
    // Windows hands the number of an ended process to the next one at once.
    if (process.platform !== 'win32' || isRunning()) await endTree(pid, { onListed: () => stdin.end() });
    stdin.end();
  }

  return { pid, stdin, stdout, stderr, exited, isRunning, stop: () => (stopping ??= stop()) };
}
