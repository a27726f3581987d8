import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { knownSecretsIn } from '@codalus/gate';
import { CodalusError } from '@codalus/protocol';
import {
  type Command,
  type Credentials,
  type Environment,
  type Processes,
  statePath,
  variableIn,
} from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { accountOf, type Definition, secretNames } from './entries.ts';

export interface Address {
  url: URL;
  headers: Record<string, string>;
}

export interface Program {
  command: Command;
  /** Its own folder in Codalus's data. */
  serverFolder: string;
}

/** An entry with its variables and secrets filled in. */
export type Launch = { secrets: string[] } & (Program | { address: Address });

export interface LaunchOptions {
  workspace: Workspace;
  processes: Processes;
  credentials: Credentials;
  home: string;
}

const SECRET_NAME = /TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(^|_)(API|ACCESS|PRIVATE)?_?KEYS?($|_)|_PAT$/i;

/** Of these variables or headers, the values to hide wherever they turn up. Words, paths and plain URLs stay. */
export function secretsAmong(values: Record<string, string> = {}): string[] {
  const bare = Object.entries(values)
    .filter(([, value]) => !value.includes('${'))
    .map(([name, value]) => [name, value.replace(/^(Bearer|Basic|Token) +/i, '')]);
  return knownSecretsIn('secrets.json', JSON.stringify(Object.fromEntries(bare)));
}

function needFolder({ folder }: Workspace): string {
  if (folder === undefined) throw new CodalusError('no-folder', 'It works on the open folder, and none is open.');
  return folder;
}

async function readSecrets(
  definition: Definition,
  credentials: Credentials,
  inherited: Environment,
): Promise<Record<string, string>> {
  const values: Record<string, string> = {};
  for (const name of secretNames(definition.entry)) {
    const value = (await credentials.get(accountOf(definition, name)))?.secret ?? variableIn(inherited, name);
    if (!value) throw new CodalusError('needs-secret', `It needs a value for ${name}.`);
    values[name] = value;
  }
  return values;
}

export async function prepareLaunch(definition: Definition, options: LaunchOptions): Promise<Launch> {
  const { workspace, processes, credentials, home } = options;
  const { entry, source, id } = definition;
  const inherited = await processes.environment();
  const serverFolder = statePath(workspace.userDataDir, `mcp/${encodeURIComponent(id)}`);
  const stored = await readSecrets(definition, credentials, entry.url ? {} : inherited);
  const borrowed: Record<string, string> = {};

  function expand(text: string): string {
    return text.replace(/\$\{(env:)?(\w+)\}/g, (whole, explicit: string | undefined, name: string) => {
      if (!explicit && name === 'workspaceFolder') return needFolder(workspace);
      if (!explicit && name === 'userHome') return home;
      if (!explicit && name === 'serverFolder') return serverFolder;
      const value = variableIn(inherited, name);
      if (value === undefined && explicit) throw new CodalusError('no-variable', `The variable ${name} is not set.`);
      if (value !== undefined) borrowed[name] = value;
      return value ?? whole;
    });
  }

  const plain = Object.fromEntries(
    Object.entries((entry.url ? entry.headers : entry.env) ?? {}).map(([name, value]) => [name, expand(value)]),
  );
  const secrets = (): string[] => [...Object.values(stored), ...[plain, stored, borrowed].flatMap(secretsAmong)];

  if (entry.url) {
    // People paste a bare token.
    const withScheme = Object.entries(stored).map(([name, value]) => [
      name,
      /^authorization$/i.test(name) && !value.includes(' ') ? `Bearer ${value}` : value,
    ]);
    const address = { url: new URL(entry.url), headers: { ...plain, ...Object.fromEntries(withScheme) } };
    return { address, secrets: secrets() };
  }

  // In the open folder, `npx` would obey its `.npmrc` and run its `node_modules`, which a sandboxed command can write.
  const usualFolder = source === 'workspace' ? needFolder(workspace) : serverFolder;
  const withheld = [...Object.keys(inherited).filter((name) => SECRET_NAME.test(name)), ...(entry.unsetEnv ?? [])];
  const command = {
    program: expand(entry.command ?? ''),
    args: entry.args?.map(expand),
    cwd: entry.cwd === undefined ? usualFolder : resolve(workspace.folder ?? home, expand(entry.cwd)),
    env: { ...Object.fromEntries(withheld.map((name) => [name, null])), ...plain, ...stored },
  };
  if (source !== 'workspace') await mkdir(serverFolder, { recursive: true, mode: 0o700 });
  return { command, serverFolder, secrets: secrets() };
}
