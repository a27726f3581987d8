import { delimiter, dirname, normalize } from 'node:path';
import {
  baseName,
  CodalusError,
  createEmitter,
  joinPath,
  type PythonEnvironment,
  type Subscribe,
} from '@codalus/protocol';
import type { Processes } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { exists } from '../lookup.ts';
import { environmentAt, findEnvironments } from './environments.ts';

type Variables = Record<string, string | undefined>;

/** The folder's Python environment, which serves the language server, terminals, builds, tests and the agent. */
export interface Python {
  /** The one picked, else the first found. None in a folder that isn't trusted. */
  current(): Promise<PythonEnvironment | undefined>;
  /** `variables` as the current environment's `activate` script would leave them; unchanged when there is none. */
  activate<Given extends Variables>(variables: Given): Promise<Given>;
  found(): Promise<PythonEnvironment[]>;
  /** Remembers the choice for this folder. Null chooses the system's own Python. */
  pick(folder: string | null): Promise<void>;
  onChange: Subscribe<void>;
}

const REMEMBERED_AS = 'pythonEnvironment';
/** An environment's interpreter appears a moment after its folder. */
const SETTLE_MILLISECONDS = 1000;

export function createPython(workspace: Workspace, processes: Processes): Python {
  const changes = createEmitter();
  const found = async (): Promise<PythonEnvironment[]> =>
    findEnvironments(workspace.folder, await processes.environment());
  let timer: NodeJS.Timeout | undefined;

  async function current(): Promise<PythonEnvironment | undefined> {
    if (!workspace.trust.isTrusted()) return undefined;
    const picked = (await workspace.remembered.read())[REMEMBERED_AS];
    if (picked === null) return undefined;
    return (typeof picked === 'string' && (await environmentAt(picked))) || (await found())[0];
  }

  async function activate<Given extends Variables>(variables: Given): Promise<Given> {
    const environment = await current();
    if (!environment) return variables;
    const { PYTHONHOME: _home, VIRTUAL_ENV: _active, ...kept } = variables;
    const isVirtual = await exists(joinPath(environment.folder, 'pyvenv.cfg'));
    const path = variables.PATH ?? (await processes.environment()).PATH;
    // On Windows, conda keeps its programs and their libraries apart from the interpreter.
    const others = process.platform === 'win32' && !isVirtual ? ['Library/bin', 'Scripts'] : [];
    const folders = [dirname(environment.interpreter), ...others.map((name) => joinPath(environment.folder, name))];
    return {
      ...(kept as Given),
      [isVirtual ? 'VIRTUAL_ENV' : 'CONDA_PREFIX']: normalize(environment.folder),
      PATH: [...folders.map(normalize), path].filter(Boolean).join(delimiter),
    };
  }

  workspace.trust.onChange(() => changes.emit());
  workspace.watcher.onChange((batch) => {
    if (!batch.overflow && !batch.changes.some(({ path }) => /\/(pyvenv\.cfg|conda-meta|\.?venv)$/.test(path))) return;
    clearTimeout(timer);
    timer = setTimeout(changes.emit, SETTLE_MILLISECONDS).unref();
  });

  return {
    current,
    activate,
    found,
    async pick(folder) {
      if (folder !== null && !(await environmentAt(folder))) {
        const advice = 'Choose the folder that holds pyvenv.cfg or conda-meta.';
        throw new CodalusError('not-an-environment', `${baseName(folder)} is not a Python environment. ${advice}`);
      }
      await workspace.remembered.set(REMEMBERED_AS, folder);
      changes.emit();
    },
    onChange: changes.on,
  };
}
