// biome-ignore-all lint/suspicious/noTemplateCurlyInString: launch.json has variables of this form
import { homedir } from 'node:os';
import { extname, relative, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import {
  baseName,
  CodalusError,
  codeOf,
  type DebugConfiguration,
  debugConfiguration,
  joinPath,
  type LaunchTarget,
  messageOf,
  parentPath,
} from '@codalus/protocol';
import { type Environment, powerShellArguments, toContractPath, variableIn } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { readJsonc } from '@codalus/workspace/preferences';
import { PYTHON } from '../projects/detect/python.ts';
import { configurationFor } from './catalogue.ts';

/** What the variables of `launch.json` and `tasks.json` stand for. */
export interface Surroundings extends Pick<LaunchTarget, 'file' | 'line'> {
  folder: string;
  environment: Environment;
  python?: string;
}

type Fields = Record<string, unknown>;

const SYSTEM = { win32: 'windows', darwin: 'osx' }[process.platform as string] ?? 'linux';

export const launchFileOf = (folder: string): string => joinPath(folder, '.vscode/launch.json');

export function badLaunchFile(message: string): CodalusError {
  return new CodalusError('bad-launch-file', message);
}

/** The list under `key` in a file of `.vscode`, each entry with its fields for this system. */
export async function entriesIn(path: string, key: string): Promise<Fields[]> {
  const read = await readJsonc(path).catch((error) => Promise.reject(badLaunchFile(messageOf(error))));
  const entries: unknown = Object(read?.value)[key] ?? [];
  if (!Array.isArray(entries)) throw badLaunchFile(`${baseName(path)}: "${key}" has to be a list.`);
  return entries.map((entry) => ({ ...entry, ...entry?.[SYSTEM] }));
}

export async function readConfigurations(folder: string): Promise<DebugConfiguration[]> {
  return (await entriesIn(launchFileOf(folder), 'configurations')).map((entry, index) => {
    const { data, error } = debugConfiguration.safeParse({ request: 'launch', ...asNodeLaunch(entry) });
    if (data) return data;
    throw badLaunchFile(`launch.json: configuration ${index + 1} has no valid "${String(error.issues[0]?.path[0])}".`);
  });
}

/** VS Code's `node-terminal`, which the guides of many frameworks use, debugs whatever Node a command line starts. */
function asNodeLaunch({ command, ...entry }: Fields): Fields {
  if (entry.type !== 'node-terminal' || typeof command !== 'string') return { command, ...entry };
  const [runtimeExecutable, ...runtimeArgs] =
    SYSTEM === 'windows' ? ['powershell', ...powerShellArguments(command)] : ['/bin/sh', '-c', command];
  return { ...entry, type: 'node', runtimeExecutable, runtimeArgs, console: 'integratedTerminal' };
}

function variableValue(name: string, { folder, file, line, environment, python }: Surroundings): string {
  if (name.startsWith('env:')) return variableIn(environment, name.slice(4)) ?? '';
  const current = file ?? folder;
  const ofFile: Record<string, string> = {
    file: current,
    fileDirname: parentPath(current),
    fileDirnameBasename: baseName(parentPath(current)),
    fileBasename: baseName(current),
    fileBasenameNoExtension: baseName(current).slice(0, -extname(current).length || undefined),
    fileExtname: extname(current),
    relativeFile: relative(folder, current),
    relativeFileDirname: relative(folder, parentPath(current)) || '.',
    lineNumber: String(line ?? 1),
  };
  const all: Record<string, string> = {
    ...ofFile,
    workspaceFolder: folder,
    workspaceRoot: folder,
    fileWorkspaceFolder: folder,
    cwd: folder,
    [`workspaceFolder:${baseName(folder)}`]: folder,
    workspaceFolderBasename: baseName(folder),
    userHome: environment.HOME ?? homedir(),
    pathSeparator: sep,
    '/': sep,
    'command:python.interpreterPath': python ?? PYTHON,
  };
  if (!Object.hasOwn(all, name)) throw badLaunchFile(`Codalus can't fill in \${${name}}. Write its value instead.`);
  if (!file && Object.hasOwn(ofFile, name))
    throw new CodalusError('no-file', `This configuration uses \${${name}}, so open a file first.`);
  return all[name] as string;
}

/** Fills in the variables of every string in `value`. */
export function fillIn<Value>(value: Value, surroundings: Surroundings): Value {
  return JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === 'string' ? each.replace(/\$\{([^}]+)\}/g, (_, name) => variableValue(name, surroundings)) : each,
  );
}

async function withEnvFile(
  workspace: Workspace,
  folder: string,
  entry: DebugConfiguration,
): Promise<DebugConfiguration> {
  const { envFile, ...rest } = entry;
  const env: Fields = {};
  for (const name of [envFile ?? []].flat()) {
    const text = await workspace.documents.read(toContractPath(resolve(folder, String(name)))).catch((error) => {
      // A shared configuration often names a file that only some people have.
      if (codeOf(error) === 'missing') return '';
      throw error;
    });
    Object.assign(env, parseEnv(text));
  }
  return envFile ? { ...rest, env: { ...env, ...Object(entry.env) } } : entry;
}

export async function resolveTarget(
  workspace: Workspace,
  { configuration, name, file }: LaunchTarget,
  surroundings: Surroundings,
): Promise<DebugConfiguration> {
  const { folder } = surroundings;
  if (configuration) return configuration;
  if (name !== undefined) {
    const entry = (await readConfigurations(folder)).find((each) => each.name === name);
    if (!entry) throw badLaunchFile(`launch.json has no configuration named "${name}".`);
    // It names another program's output, and is of no use here.
    const { serverReadyAction: _action, preLaunchTask, ...used } = entry;
    return withEnvFile(workspace, folder, { ...fillIn(used, surroundings), preLaunchTask });
  }
  const own = file && configurationFor(file, workspace.settings.get('debug.adapters'));
  if (own) return own;
  const problem = file ? `${baseName(file)} can't be run by itself.` : 'There is nothing to run.';
  throw new CodalusError(
    'no-configuration',
    `${problem} Open a JavaScript, TypeScript, Python or Go file, or add a launch configuration.`,
  );
}

/** Makes `launch.json` unless it is there. */
export async function ensureLaunchFile(workspace: Workspace, folder: string, file?: string): Promise<string> {
  const own = file ? configurationFor(file, workspace.settings.get('debug.adapters')) : undefined;
  const dotnet = /\.(cs|fs|vb)$/.test(file ?? '') && {
    type: 'coreclr',
    program: '${workspaceFolder}/bin/Debug/FRAMEWORK/PROJECT.dll',
  };
  const entry = {
    name: 'Launch Program',
    type: own?.type ?? 'node',
    request: 'launch',
    mode: own?.mode,
    program: own && file ? `\${workspaceFolder}/${relative(folder, file).replaceAll(sep, '/')}` : '${file}',
    args: [],
    ...dotnet,
  };
  const text = `${JSON.stringify({ version: '0.2.0', configurations: [entry] }, null, 2)}\n`;
  await workspace.documents.create(launchFileOf(folder), text).catch((error) => {
    if (codeOf(error) !== 'exists') throw error;
  });
  return launchFileOf(folder);
}
