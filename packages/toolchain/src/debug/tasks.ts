// biome-ignore-all lint/suspicious/noTemplateCurlyInString: tasks.json has variables of this form
import { resolve } from 'node:path';
import { CodalusError, joinPath } from '@codalus/protocol';
import { type Command, describeCommand, powerShellArguments } from '@codalus/system';
import * as z from 'zod';
import type { LaunchTools } from './adapter.ts';
import { badLaunchFile, entriesIn, fillIn, type Surroundings } from './launch-file.ts';

const word = z.union([z.string(), z.number(), z.object({ value: z.string() }).transform(({ value }) => value)]);
const taskShape = z
  .object({
    type: z.string(),
    command: word.transform(String),
    args: z.array(word.transform(String)),
    script: z.string(),
    path: z.string(),
    tsconfig: z.string(),
    dependsOn: z.union([z.string(), z.array(z.string())]),
    isBackground: z.boolean(),
    options: z.object({ cwd: z.string(), env: z.record(z.string(), z.coerce.string()) }).partial(),
  })
  .partial();

type Task = z.infer<typeof taskShape>;

const DEFAULT_BUILD_TASK = '${defaultBuildTask}';

function isCalled(label: string, { label: own, group }: Record<string, unknown>): boolean {
  const { kind, isDefault } = Object(group);
  return label === DEFAULT_BUILD_TASK ? kind === 'build' && isDefault === true : own === label;
}

/** The tasks that VS Code finds by itself, so that no file lists them. */
function impliedTask(label: string): Task | undefined {
  const [, script, path] = /^npm: (\S+)(?: - (.+))?$/.exec(label) ?? [];
  const [, tsconfig] = /^tsc: build - (.+)$/.exec(label) ?? [];
  return script ? { type: 'npm', script, path } : tsconfig ? { type: 'typescript', tsconfig } : undefined;
}

function commandOf(task: Task, folder: string): Command | undefined {
  const place = { cwd: resolve(folder, task.options?.cwd ?? task.path ?? '.'), env: task.options?.env };
  const args = task.args ?? [];
  if (task.type === 'npm') return { ...place, program: 'npm', args: ['run', String(task.script)] };
  if (task.type === 'typescript')
    return { ...place, program: 'npm', args: ['exec', '--no', '--', 'tsc', '-p', String(task.tsconfig)] };
  if (typeof task.command !== 'string') return undefined;
  if (task.type !== 'shell') return { ...place, program: task.command, args };
  // As in VS Code, the shell reads the arguments too, and only those with a space are quoted.
  const line = [task.command, ...args.map((each) => (/\s/.test(each) ? JSON.stringify(each) : each))].join(' ');
  return process.platform === 'win32'
    ? { ...place, program: 'powershell', args: powerShellArguments(line) }
    : { ...place, program: '/bin/sh', args: ['-c', line] };
}

export interface TaskRun {
  surroundings: Surroundings;
  tools: LaunchTools;
  signal: AbortSignal;
  print(text: string): void;
}

/** Runs a configuration's `preLaunchTask` to its end, after the tasks that it depends on. */
export async function runTask(label: string, run: TaskRun, waiting: readonly string[] = []): Promise<void> {
  const { surroundings, tools, signal, print } = run;
  if (waiting.includes(label)) throw badLaunchFile(`The task "${label}" depends on itself.`);
  const listed = await entriesIn(joinPath(surroundings.folder, '.vscode/tasks.json'), 'tasks');
  const entry = listed.find((each) => isCalled(label, each)) ?? impliedTask(label);
  if (!entry) throw badLaunchFile(`tasks.json has no task "${label}".`);
  const { data: found, error } = taskShape.safeParse(entry);
  if (!found) throw badLaunchFile(`"${String(error.issues[0]?.path[0])}" is not valid in the task "${label}".`);
  if (found.isBackground)
    throw badLaunchFile(`The task "${label}" never ends. Run it in a terminal, and take it out of preLaunchTask.`);
  const { type, command: program, args, script, path, tsconfig, options, dependsOn = [] } = found;
  const task = fillIn({ type, command: program, args, script, path, tsconfig, options }, surroundings);
  for (const other of [dependsOn].flat()) await runTask(other, run, [...waiting, label]);

  const command = commandOf(task, surroundings.folder);
  if (!command && dependsOn.length > 0) return;
  if (!command) throw badLaunchFile(`Codalus can't run the task "${label}". Give it a "command".`);
  print(`> ${describeCommand(command)}\n`);
  const env = { ...tools.variables, ...command.env };
  const { code, stopped } = await tools.processes.run({ ...command, env }, { signal, onOutput: print, limit: 1000 });
  if (stopped) throw new CodalusError('cancelled', 'Cancelled.');
  if (code !== 0) throw new CodalusError('task-failed', `The task "${label}" failed, so the program was not started.`);
}
