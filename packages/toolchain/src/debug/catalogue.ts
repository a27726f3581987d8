import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { baseName, CodalusError, type DebugConfiguration, parentPath, type Settings } from '@codalus/protocol';
import type { Command, Invocation } from '@codalus/system';
import { PYTHON } from '../projects/detect/python.ts';
import type { Adapter, LaunchTools } from './adapter.ts';
import { PORT, startExternalAdapter } from './external-adapter.ts';
import { createNodeAdapter } from './node/adapter.ts';

export type CustomAdapters = Settings['debug.adapters'];

/** A running debugger, and what to launch with it. */
export interface Prepared {
  adapter: Adapter;
  configuration: DebugConfiguration;
}

export interface Preparation {
  configuration: DebugConfiguration;
  folder: string;
  custom: CustomAdapters;
  tools: LaunchTools;
  signal: AbortSignal;
}

const OLDER_NAMES: Record<string, string> = { 'pwa-node': 'node', python: 'debugpy', netcoredbg: 'coreclr' };

export function typeOf({ type }: DebugConfiguration, custom: CustomAdapters = {}): string {
  return (!Object.hasOwn(custom, type) && Object.hasOwn(OLDER_NAMES, type) && OLDER_NAMES[type]) || type;
}

/** How a file runs by itself, if it can. */
export function configurationFor(file: string, custom: CustomAdapters): DebugConfiguration | undefined {
  const launch = { name: baseName(file), request: 'launch', program: file } as const;
  const type = Object.keys(custom).find((each) => custom[each]?.extensions?.some((ending) => file.endsWith(ending)));
  if (type) return { ...launch, type };
  if (/\.[cm]?[jt]sx?$/.test(file)) return { ...launch, type: 'node' };
  if (file.endsWith('.py')) return { ...launch, type: 'debugpy' };
  if (file.endsWith('.go')) return { ...launch, type: 'go', mode: 'auto' };
  return undefined;
}

function missing(name: string, fix: string): never {
  throw new CodalusError('debugger-missing', `${name} was not found. ${fix}`);
}

async function startDebugpy({ configuration, folder, tools, signal }: Preparation): Promise<Prepared> {
  const { processes, variables } = tools;
  const named = typeof configuration.python === 'string' ? configuration.python : tools.python;
  const onPath = await Promise.all([PYTHON, 'python'].map((name) => processes.find(name)));
  const pythons = [...new Set([named, ...onPath].filter((each) => each !== undefined))];
  async function find(): Promise<Invocation> {
    for (const program of pythons) {
      const probe = { program, args: ['-c', 'import debugpy'], cwd: folder, env: variables };
      const result = await processes.run(probe, { signal }).catch(() => undefined);
      if (result?.code === 0) return { program, args: ['-m', 'debugpy.adapter'] };
    }
    const program = await processes.find('debugpy-adapter', variables);
    return program ? { program } : missing('debugpy', 'Install it with: python -m pip install debugpy');
  }
  const adapter = await startExternalAdapter({ ...(await find()), cwd: folder }, tools, signal);
  // A child process would wait for a session of its own.
  const launch = { python: pythons[0], console: 'internalConsole', ...configuration, subProcess: false };
  return { adapter, configuration: configuration.request === 'launch' ? launch : configuration };
}

async function startDelve({ configuration, folder, tools, signal }: Preparation): Promise<Prepared> {
  const { processes } = tools;
  const { GOBIN, GOPATH, HOME, USERPROFILE } = await processes.environment();
  const installed = GOBIN ?? join(GOPATH ?? join(HOME ?? USERPROFILE ?? '/', 'go'), 'bin');
  const program =
    (await processes.find('dlv')) ??
    (await processes.find(join(installed, 'dlv'))) ??
    missing('Delve', 'Install it with: go install github.com/go-delve/delve/cmd/dlv@latest');

  const target = String(configuration.program ?? folder);
  const builds =
    configuration.request === 'launch' && [undefined, 'auto', 'debug', 'test'].includes(configuration.mode as string);
  const guessed = target.endsWith('_test.go') ? 'test' : 'debug';
  const mode = configuration.mode === 'auto' || (builds && !configuration.mode) ? guessed : configuration.mode;
  // A file needs the rest of its package, and Go finds the module from the folder that it builds in.
  const directory = builds && target.endsWith('.go') ? parentPath(target) : target;
  const command: Command = { program, args: ['dap', `--listen=127.0.0.1:${PORT}`], cwd: builds ? directory : folder };
  const adapter = await startExternalAdapter(command, tools, signal);
  if (!builds) return { adapter, configuration };

  const scratch = await mkdtemp(join(tmpdir(), 'codalus-go-'));
  const close = (): Promise<void> =>
    adapter.close().finally(() => rm(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const output = join(scratch, process.platform === 'win32' ? 'program.exe' : 'program');
  return {
    adapter: { ...adapter, close },
    configuration: { output, hideSystemGoroutines: true, ...configuration, mode, program: directory },
  };
}

async function startNetcoredbg({ configuration, folder, tools, signal }: Preparation): Promise<Prepared> {
  const program =
    (await tools.processes.find('netcoredbg')) ??
    missing('netcoredbg', 'Get it from github.com/Samsung/netcoredbg, and put it on your PATH.');
  const adapter = await startExternalAdapter({ program, args: ['--interpreter=vscode'], cwd: folder }, tools, signal);
  return { adapter, configuration };
}

/** Finds and starts the debugger for a configuration. */
export async function prepareAdapter(preparation: Preparation): Promise<Prepared> {
  const { folder, custom, tools, signal } = preparation;
  const type = typeOf(preparation.configuration, custom);
  const own = Object.hasOwn(custom, type) ? custom[type] : undefined;
  // Go programs and their tests run in their package's folder.
  const cwd = preparation.configuration.request === 'launch' && type !== 'go' ? folder : undefined;
  const configuration = { cwd, ...own?.defaults, ...preparation.configuration };
  if (own) {
    const [program = '', ...args] = own.command;
    const adapter = await startExternalAdapter({ program, args, env: own.env, cwd: folder }, tools, signal);
    return { adapter, configuration };
  }
  if (type === 'node') return { adapter: createNodeAdapter(tools, folder), configuration };
  if (type === 'debugpy') return startDebugpy({ ...preparation, configuration });
  if (type === 'go') return startDelve({ ...preparation, configuration });
  if (type === 'coreclr') return startNetcoredbg({ ...preparation, configuration });
  throw new CodalusError('no-debugger', `There is no debugger of the type "${type}". Add one under debug.adapters.`);
}
