import { CodalusError, type DebugConfiguration, type LaunchTarget, parentPath, respelled } from '@codalus/protocol';
import { resolveLinks, withChanges } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import type { LaunchTools } from './adapter.ts';
import { resolveTarget, type Surroundings } from './launch-file.ts';
import { runTask, type TaskRun } from './tasks.ts';

/** What the debugger and the profiler are to run. */
export interface LaunchPlan {
  configuration: DebugConfiguration;
  folder: string;
  /** Runs what has to come first, such as a build. */
  prepare(run: Pick<TaskRun, 'signal' | 'print'>): Promise<void>;
}

/** A window with no folder is trusted, and runs only what the user opened by name. */
export function requireTrust({ trust }: Workspace): void {
  if (!trust.isTrusted()) throw new CodalusError('restricted', 'Debugging and profiling work in trusted folders only.');
}

export async function planLaunch(workspace: Workspace, target: LaunchTarget, tools: LaunchTools): Promise<LaunchPlan> {
  requireTrust(workspace);
  const folder = workspace.folder ?? (target.file && parentPath(target.file));
  if (!folder) throw new CodalusError('no-folder', 'Open a file or a folder first.');
  const environment = withChanges(await tools.processes.environment(), tools.variables);
  const surroundings: Surroundings = {
    folder,
    file: target.file,
    line: target.line,
    environment,
    python: tools.python,
  };
  const { preLaunchTask, ...configuration } = await resolveTarget(workspace, target, surroundings);
  return {
    configuration,
    folder,
    prepare: async (run) =>
      preLaunchTask ? runTask(String(preLaunchTask), { ...run, surroundings, tools }) : undefined,
  };
}

/** Runtimes name files with links followed. This gives them back under the folder as the user opened it. */
export async function pathSpeller(folder: string | undefined): Promise<(path: string) => string> {
  const real = folder && (await resolveLinks(folder));
  return (path) => (folder && real ? respelled(path, real, folder) : path);
}
