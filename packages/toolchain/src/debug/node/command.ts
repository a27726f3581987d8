import { createRequire } from 'node:module';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CodalusError, type DebugConfiguration, splitWords } from '@codalus/protocol';
import { type Command, nodeScript, toContractPath, unpacked } from '@codalus/system';
import * as z from 'zod';
import { exists, foldersAbove, holding } from '../../languages/lookup.ts';
import type { LaunchTools } from '../adapter.ts';
import { badLaunchFile } from '../launch-file.ts';

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const words = z.union([z.array(word), z.string().transform(splitWords)]).default([]);

const options = z.object({
  program: z.string().optional(),
  args: words,
  cwd: z.string().default('.'),
  env: z.record(z.string(), word.nullable()).default({}),
  runtimeExecutable: z.string().nullish(),
  runtimeArgs: words,
  console: z.string().optional(),
  skipFiles: z.array(z.string()).optional(),
  stopOnEntry: z.boolean().default(false),
  noDebug: z.boolean().default(false),
  address: z.string().default('127.0.0.1'),
  port: z.coerce.number().int().min(1).max(65_535).default(9229),
});

export type NodeOptions = z.infer<typeof options>;

export function nodeOptionsOf(configuration: DebugConfiguration): NodeOptions {
  const { data, error } = options.safeParse(configuration);
  if (data) return data;
  throw badLaunchFile(`"${String(error.issues[0]?.path[0])}" is not valid in "${configuration.name}".`);
}

/** The project's own tsx, or else the one that comes with Codalus. */
function typeScriptLoader(program: string): string {
  try {
    return createRequire(program).resolve('tsx');
  } catch {
    return unpacked(createRequire(import.meta.url).resolve('tsx'));
  }
}

/** What runs the program: the `node` on `PATH`, or without one the Node that Codalus runs on. */
export async function nodeCommand(given: NodeOptions, folder: string, tools: LaunchTools): Promise<Command> {
  const { runtimeExecutable, args } = given;
  const cwd = resolve(folder, given.cwd);
  const program = given.program && resolve(cwd, given.program);
  if (program && !(await exists(program)) && !(await exists(`${program}.js`)))
    throw new CodalusError('no-program', `There is no ${program} to run.`);
  if (!program && !runtimeExecutable && given.runtimeArgs.length + args.length === 0)
    throw badLaunchFile('The configuration needs a "program" to run.');

  // Each process gets a port of its own, on loopback.
  const runtimeArgs = given.runtimeArgs.filter((each) => !/^--inspect(-brk|-wait)?(=|$)/.test(each));
  const env: Record<string, string | null | undefined> = { ...tools.variables, ...given.env };
  const isNode = /(^|[\\/])node(\.exe)?$/.test(runtimeExecutable ?? 'node');
  const hasLoader = [...runtimeArgs, env.NODE_OPTIONS].some((each) => /tsx|ts-node|register|-types\b/.test(each ?? ''));
  if (program && /\.([cm]?ts|[jt]sx)$/.test(program) && isNode && !hasLoader) {
    runtimeArgs.unshift('--import', pathToFileURL(typeScriptLoader(program)).href);
    const [project] = await holding(foldersAbove(toContractPath(program)), ['tsconfig.json']);
    env.TSX_TSCONFIG_PATH ??= project && join(project, 'tsconfig.json');
  }
  const [first = '', ...rest] = [...runtimeArgs, ...(program ? [program] : []), ...args];
  const all = first ? [first, ...rest] : rest;

  const path = env.PATH ?? (await tools.processes.environment()).PATH;
  const PATH = [join(cwd, 'node_modules/.bin'), join(folder, 'node_modules/.bin'), path].join(delimiter);
  const found = await tools.processes.find(runtimeExecutable ?? 'node', { PATH: runtimeExecutable ? PATH : path });
  if (found || (runtimeExecutable ?? 'node') !== 'node')
    return { program: found ?? (runtimeExecutable as string), args: all, cwd, env };
  return { ...nodeScript(first, rest, env), cwd };
}
