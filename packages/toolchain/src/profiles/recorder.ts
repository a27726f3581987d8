import { mkdir, rm } from 'node:fs/promises';
import {
  CodalusError,
  createEmitter,
  joinPath,
  type LaunchTarget,
  messageOf,
  type Recording,
  type Subscribe,
} from '@codalus/protocol';
import { describeCommand, namesIn, statePath, writeAtomically } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import type { LaunchTools } from '../debug/adapter.ts';
import { typeOf } from '../debug/catalogue.ts';
import { nodeCommand, nodeOptionsOf } from '../debug/node/command.ts';
import { inspectProgram } from '../debug/node/launch.ts';
import { type LaunchPlan, planLaunch } from '../debug/plan.ts';
import { createSampling } from './sampling.ts';

export interface Recorder {
  record(target: LaunchTarget): Promise<Recording>;
  stop(): Promise<void>;
  /** Ends the program without waiting for its profile. */
  discard(): Promise<void>;
  state(): Recording | undefined;
  onStateChange: Subscribe<Recording>;
}

export interface RecorderOptions {
  workspace: Workspace;
  tools(): Promise<LaunchTools>;
  output: { clear(): void; append(text: string): void };
}

const KEPT_RECORDINGS = 10;
const DISCARD = 'discard';

/** Where recordings go. They are Codalus's own files, and the oldest make way. */
export const recordingsFolder = ({ userDataDir }: Workspace): string => statePath(userDataDir, 'profiles');

async function save(folder: string, name: string, profile: object): Promise<string> {
  const all = (await namesIn(folder)).sort();
  for (const old of all.slice(0, 1 - KEPT_RECORDINGS))
    await rm(joinPath(folder, old), { recursive: true, force: true });
  const own = joinPath(folder, new Date().toISOString().replaceAll(':', '-'));
  await mkdir(own, { recursive: true, mode: 0o700 });
  const path = joinPath(own, `${name.replace(/[^\p{L}\p{N}._]+/gu, '-').slice(0, 60)}.cpuprofile`);
  await writeAtomically(path, JSON.stringify(profile));
  return path;
}

export function createRecorder({ workspace, tools: toolsFor, output }: RecorderOptions): Recorder {
  const changes = createEmitter<Recording>();
  let state: Recording | undefined;
  let current: { abort: AbortController; done: Promise<Recording> } | undefined;

  function publish(next: Recording): Recording {
    state = next;
    changes.emit(next);
    return next;
  }

  async function sample(plan: LaunchPlan, tools: LaunchTools, signal: AbortSignal): Promise<Recording> {
    const { name } = plan.configuration;
    const stopped = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)));
    await plan.prepare({ signal, print: output.append });
    const command = await nodeCommand(nodeOptionsOf(plan.configuration), plan.folder, tools);
    if (signal.aborted) throw new CodalusError('cancelled', 'Cancelled.');
    output.append(`> ${describeCommand(command)}\n`);
    const sampling = createSampling();
    const launch = { command, tools, inTerminal: false, print: (text: string) => output.append(text) };
    const program = await inspectProgram(launch, 'profile', sampling.prepare);
    const code = await Promise.race([program.exited, stopped]);
    if (signal.reason !== DISCARD) await sampling.collect();
    await program.stop();
    if (signal.reason === DISCARD) throw new CodalusError('cancelled', 'Cancelled.');
    const profile = sampling.merged();
    if (!profile) throw new CodalusError('no-profile', `${name} ended before it could give a profile.`);
    const path = await save(recordingsFolder(workspace), name, profile);
    return { name, status: 'finished', path, problem: code ? `${name} ended with code ${code}.` : undefined };
  }

  async function run(target: LaunchTarget, signal: AbortSignal): Promise<Recording> {
    const tools = await toolsFor();
    const plan = await planLaunch(workspace, target, tools);
    const { name, request } = plan.configuration;
    if (typeOf(plan.configuration) !== 'node' || request !== 'launch')
      throw new CodalusError(
        'not-node',
        `Only a Node.js program that Codalus launches can be profiled, and ${name} is none.`,
      );
    output.clear();
    publish({ name, status: 'running' });
    try {
      return publish(await sample(plan, tools, signal));
    } catch (error) {
      publish({ name, status: 'failed', problem: messageOf(error) });
      throw error;
    }
  }

  async function end(reason?: typeof DISCARD): Promise<void> {
    current?.abort.abort(reason);
    await current?.done.catch(() => {});
  }

  workspace.projectCode.onBlocked(() => end(DISCARD));

  return {
    record(target) {
      if (current) return Promise.reject(new CodalusError('busy', 'Another program is being profiled.'));
      const abort = new AbortController();
      const done = run(target, abort.signal).finally(() => {
        current = undefined;
      });
      current = { abort, done };
      return done;
    },
    stop: () => end(),
    discard: () => end(DISCARD),
    state: () => state,
    onStateChange: changes.on,
  };
}
