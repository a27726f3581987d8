import { mkdir, realpath } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { CodalusError } from '@codalus/protocol';
import {
  type Command,
  type Credentials,
  type EnvironmentChanges,
  statePath,
  toContractPath,
  variableIn,
  withChanges,
} from '@codalus/system';
import type { SandboxOptions } from '@codalus/system/sandbox';
import { type AgentDefinition, accountOf } from './entries.ts';
import { openOwnFolders } from './folders.ts';
import { type DownloadOptions, download, npxCallOf, withoutBatchFile } from './npx.ts';
import { ownNodeFolder, pathWithOwnNode } from './own-node.ts';

export interface LaunchOptions extends DownloadOptions {
  credentials: Credentials;
}

interface AgentProgram {
  /** It starts in an empty folder of Codalus's, where no repository's `.npmrc` or `node_modules` decides what runs. */
  command: Command;
  /** The values of the entry's `secretEnv`. */
  secrets: string[];
  /** Where its code is, when that may not be on the `PATH`. */
  code: string[];
}

export interface AgentLaunch extends Omit<AgentProgram, 'code'> {
  /** What it needs in the sandbox. */
  access: Pick<SandboxOptions, 'writable' | 'readOnly' | 'keepVariables'>;
}

export async function emptyFolder(userDataDir: string, name: 'start' | 'connect-test'): Promise<string> {
  const path = statePath(userDataDir, `external-agents/${name}`);
  await mkdir(path, { recursive: true, mode: 0o700 });
  return path;
}

/** The entry's changes to the user's environment, without its keys. */
export async function plainVariables(
  { entry, known }: AgentDefinition,
  { processes, userDataDir }: DownloadOptions,
): Promise<EnvironmentChanges> {
  const inherited = await processes.environment();
  const usual = Object.entries(known?.env ?? {}).filter(([name]) => inherited[name] === undefined);
  const unset = (entry.unsetEnv ?? []).map((name) => [name, null]);
  const changes = { ...Object.fromEntries([...usual, ...unset]), ...entry.env };
  if (entry.node !== 'builtIn') return changes;
  return { ...changes, PATH: pathWithOwnNode(withChanges(inherited, changes), userDataDir) };
}

/** A key that is nowhere to be found is left out. The agent then asks for a sign-in, which offers to enter it. */
async function secretVariables(
  { name, entry }: AgentDefinition,
  { credentials, processes }: LaunchOptions,
  keys: Record<string, string>,
): Promise<Record<string, string>> {
  const inherited = await processes.environment();
  const values: Record<string, string> = {};
  for (const variable of entry.secretEnv ?? []) {
    const value =
      (Object.hasOwn(keys, variable) ? keys[variable] : undefined) ??
      (await credentials.get(accountOf(name, variable)))?.secret ??
      variableIn(inherited, variable);
    if (value) values[variable] = value;
  }
  return values;
}

/** The files that a hand-written command names, and the packages that they are part of. */
async function codeNamedBy({ program, args = [] }: Command): Promise<string[]> {
  const paths = [program, ...args].filter((word) => isAbsolute(word));
  const real = await Promise.all(paths.map((path) => realpath(path).then(toContractPath, () => undefined)));
  return real.flatMap((path, index) => {
    const packages = path && /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
    const isCode = packages || paths[index] === program || /\.([cm]?[jt]s|py|rb|sh|jar|dll)$/.test(path ?? '');
    return path && isCode ? [packages || path, toContractPath(paths[index] ?? path)] : [];
  });
}

/** Turns an entry into what is started, downloading its package if need be. `keys` stand in for stored ones. */
export async function resolveProgram(
  definition: AgentDefinition,
  options: LaunchOptions,
  keys: Record<string, string> = {},
): Promise<AgentProgram> {
  const { name, entry, fault } = definition;
  if (fault) throw new CodalusError('bad-entry', `The entry "${name}" in ai.agents is skipped. ${fault}`);
  const [cwd, plain, secret] = await Promise.all([
    emptyFolder(options.userDataDir, 'start'),
    plainVariables(definition, options),
    secretVariables(definition, options, keys),
  ]);
  const written: Command = { program: entry.command, args: entry.args, cwd, env: plain };
  const call = npxCallOf(entry);
  // The packages' install scripts get no key.
  const copy = call && (await download(call, written, options));
  const command = copy ? { ...written, ...copy.invocation } : await withoutBatchFile(written, options.processes);
  const code = copy ? [toContractPath(copy.modules)] : await codeNamedBy(written);
  return {
    command: { ...command, env: { ...plain, ...secret } },
    secrets: Object.values(secret),
    code: entry.node === 'builtIn' ? [...code, ownNodeFolder(options.userDataDir)] : code,
  };
}

/** Readies an agent for a chat. Fails with `bad-entry`, `no-own-node`, `npm-network`, `download-failed` or `cancelled`. */
export async function prepareLaunch(definition: AgentDefinition, options: LaunchOptions): Promise<AgentLaunch> {
  const { entry, known } = definition;
  const { code, ...program } = await resolveProgram(definition, options);
  if (entry.sandbox === false) return { ...program, access: {} };
  const environment = withChanges(await options.processes.environment(), program.command.env);
  const { writable, readOnly } = await openOwnFolders(definition, environment, options.userDataDir);
  const given = [...Object.keys(entry.env ?? {}), ...(entry.secretEnv ?? [])];
  const keepVariables = Object.keys(environment).filter((name) => given.includes(name) || known?.variables.test(name));
  return {
    ...program,
    access: { writable, readOnly: [program.command.cwd, ...code, ...readOnly], keepVariables },
  };
}
