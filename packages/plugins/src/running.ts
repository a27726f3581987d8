import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CodalusError, codeOf, messageOf, type PluginSummary, type Settings } from '@codalus/protocol';
import type { Processes } from '@codalus/system';
import { unlessAborted } from '@codalus/system';
import type { Manifest } from './manifest.ts';
import type { Limits, PluginProcess } from './process.ts';
import type { Task } from './runner/messages.ts';

export interface RunningOptions {
  settings(): Settings;
  processes(): Promise<Processes>;
  log(plugin: string, text: string): void;
  onChanged(): void;
}

/** A plugin that may be used. Its process starts with its first task, and again with the next after a failure. */
export interface Usable {
  name: string;
  manifest: Manifest;
  status(): Pick<PluginSummary, 'state' | 'problem'>;
  /** Fails with `plugin-failed` or `cancelled`. */
  perform(task: Task, signal: AbortSignal, limits?: Omit<Limits, 'signal'>): AsyncGenerator<unknown>;
  /** For a task with one value. */
  ask(task: Task, signal: AbortSignal): Promise<unknown>;
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export function pluginFailed(name: string, problem: string): CodalusError {
  return new CodalusError('plugin-failed', `The plugin ${name} failed. ${problem}`);
}

async function lastOf(values: AsyncIterable<unknown>): Promise<unknown> {
  let last: unknown;
  for await (const value of values) last = value;
  return last;
}

export function createUsable(name: string, folder: string, manifest: Manifest, options: RunningOptions): Usable {
  let run: { process: Promise<PluginProcess>; loaded: Promise<PluginProcess> } | undefined;
  let problem: string | undefined;

  const usualLimits = (): Limits => ({
    seconds: options.settings()['ai.plugins.timeoutSeconds'],
    setting: 'ai.plugins.timeoutSeconds',
  });

  function start(): NonNullable<typeof run> {
    function onEnded(why: string | undefined): void {
      if (run !== mine) return;
      [run, problem] = [undefined, why];
      options.onChanged();
    }
    const log = (text: string): void => options.log(name, text);
    const process = Promise.all([import('./process.ts'), options.processes()]).then(([{ startProcess }, processes]) =>
      startProcess({ processes, folder, log, onEnded }),
    );
    const { providers, tools, commands, main } = manifest;
    const declared = { providers: Object.keys(providers), tools: Object.keys(tools), commands: Object.keys(commands) };
    const load: Task = { kind: 'load', address: pathToFileURL(resolve(folder, main)).href, declared };
    const loaded = process.then((started) => lastOf(started.perform(load, usualLimits())).then(() => started));
    loaded
      .catch(async (error) => {
        onEnded(messageOf(error));
        await (await process).stop();
      })
      .catch(() => {});
    const mine = { process, loaded };
    problem = undefined;
    options.onChanged();
    return mine;
  }

  /** Stop ends the waiting only: others may be waiting for the same start. */
  function ready(signal?: AbortSignal): Promise<PluginProcess> {
    run ??= start();
    return unlessAborted(run.loaded, signal);
  }

  async function stop(): Promise<void> {
    const leaving = run;
    if (!leaving) return;
    run = undefined;
    options.onChanged();
    await leaving.process.then((started) => started.stop()).catch(() => {});
  }

  async function* perform(task: Task, signal: AbortSignal, limits = usualLimits()): AsyncGenerator<unknown> {
    try {
      yield* (await ready(signal)).perform(task, { ...limits, signal });
    } catch (error) {
      throw codeOf(error) === 'cancelled' ? error : pluginFailed(name, messageOf(error));
    }
  }

  return {
    name,
    manifest,
    perform,
    stop,
    status: () => ({ state: run ? 'running' : problem ? 'failed' : 'stopped', problem }),
    ask: (task, signal) => lastOf(perform(task, signal)),
    async restart() {
      await stop();
      await ready().catch(() => {});
    },
  };
}
