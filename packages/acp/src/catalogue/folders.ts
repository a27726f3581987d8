import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { CodalusError, isInside } from '@codalus/protocol';
import { type Environment, resolveLinks, toContractPath } from '@codalus/system';
import type { AgentDefinition } from './entries.ts';
import type { AgentFolder } from './known-agent.ts';

interface OwnFolders {
  writable: string[];
  readOnly: string[];
}

function placeOf({ path, movedBy }: AgentFolder, environment: Environment, home: string): string {
  const moved = movedBy && environment[movedBy.variable];
  return toContractPath(moved && isAbsolute(moved) ? join(moved, movedBy.below ?? '') : join(home, path));
}

/** The sandbox can protect only what exists, so what is missing is made, empty. */
async function ensure(path: string, blank: string | null = path.endsWith('.json') ? '{}\n' : ''): Promise<void> {
  if (blank === null || existsSync(path)) return;
  if (path.endsWith('/')) await mkdir(path, { recursive: true, mode: 0o700 });
  else await writeFile(path, blank, { flag: 'a', mode: 0o600 });
}

/** Readies the folders outside the workspace that the agent needs in the sandbox. */
export async function openOwnFolders(
  { known, entry }: AgentDefinition,
  environment: Environment,
  userDataDir: string,
): Promise<OwnFolders> {
  const home = environment.HOME ?? homedir();
  const named = (entry.stateFolders ?? []).map((path) => toContractPath(path.replace(/^~/, () => home)));
  const own: OwnFolders = {
    writable: [],
    readOnly: (known?.files ?? []).map((name) => toContractPath(join(home, name))),
  };
  const folders: AgentFolder[] = [
    ...named.map((path) => ({ path, readOnly: [] })),
    ...(known?.folders ?? []).map((folder) => ({ ...folder, path: placeOf(folder, environment, home) })),
  ];
  const kept = await Promise.all([home, userDataDir].map((path) => resolveLinks(path)));
  for (const { path, readOnly, blanks } of folders) {
    const real = await resolveLinks(path);
    if (kept.some((each) => isInside(real, each))) {
      throw new CodalusError(
        'bad-entry',
        `An agent can't be given ${path}: it holds your home folder or Codalus's settings.`,
      );
    }
    await ensure(`${path}/`);
    if (readOnly === 'all') {
      own.readOnly.push(path);
      continue;
    }
    await Promise.all(readOnly.map((name) => ensure(`${path}/${name}`, blanks?.[name])));
    own.writable.push(path);
    own.readOnly.push(...readOnly.map((name) => toContractPath(`${path}/${name}`)));
  }
  return own;
}
