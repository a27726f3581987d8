import { existsSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { type AgentEntry, CodalusError } from '@codalus/protocol';
import { type Command, type Invocation, type Processes, stateFile, statePath } from '@codalus/system';
import semver from 'semver';
import * as z from 'zod';

/** `npx -y NAME@VERSION ARGS…` */
interface NpxCall {
  spec: string;
  name: string;
  version?: string;
  args: string[];
}

/** A package that npx has downloaded. */
interface Download {
  /** The `node_modules` that holds it and its dependencies. */
  modules: string;
  /** The package's command. */
  invocation: Invocation;
}

export interface DownloadOptions {
  processes: Processes;
  userDataDir: string;
  signal?: AbortSignal;
  /** Gets npm's own progress. */
  onOutput?(text: string): void;
}

const manifest = z.object({ version: z.string(), bin: z.union([z.string(), z.record(z.string(), z.string())]) });

export function npxCallOf({ command, args: [yes, spec = '', ...args] = [] }: AgentEntry): NpxCall | undefined {
  const [, name, version] = /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:@([^:/\s]+))?$/.exec(spec) ?? [];
  const isNpx = /(^|[\\/])npx(\.cmd)?$/i.test(command) && (yes === '-y' || yes === '--yes');
  return isNpx && name ? { spec, name, version, args } : undefined;
}

/** On Windows, npm and npx are batch files. Their scripts are run instead, so that cmd.exe reads no argument. */
export async function withoutBatchFile<Run extends Invocation>(run: Run, processes: Processes): Promise<Run> {
  const path = await processes.find(run.program, run.env);
  const tool = path && /[\\/](npm|npx)\.cmd$/i.exec(path)?.[1]?.toLowerCase();
  const script = tool && join(dirname(path), `node_modules/npm/bin/${tool}-cli.js`);
  return script && existsSync(script) ? { ...run, program: 'node', args: [script, ...(run.args ?? [])] } : run;
}

async function isNodeScript(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(80), 0, 80, 0).finally(() => file.close());
  return /^#!.*\bnode\b/.test(buffer.toString());
}

async function readDownload(modules: string, { name, version, args }: NpxCall): Promise<Download | undefined> {
  try {
    const found = manifest.parse(JSON.parse(await readFile(join(modules, name, 'package.json'), 'utf8')));
    if (semver.valid(version) && found.version !== version) return undefined;
    const { bin } = found;
    const chosen = typeof bin === 'string' ? bin : (bin[name.replace(/^.*\//, '')] ?? Object.values(bin)[0] ?? '');
    const path = join(modules, name, chosen);
    const invocation = (await isNodeScript(path))
      ? { program: 'node', args: [path, ...args] }
      : { program: path, args };
    return { modules, invocation };
  } catch {
    return undefined;
  }
}

/**
 * Has npx download the package, and finds the copy. Starting that copy directly needs no network, lets the sandbox
 * keep it read-only, and keeps npm's variables, which describe the empty folder, out of the agent's own commands.
 */
export async function download(call: NpxCall, npx: Command, options: DownloadOptions): Promise<Download> {
  const { processes, userDataDir, signal, onOutput } = options;
  const places = stateFile(statePath(userDataDir, 'external-agents/downloads.json'), {
    version: 1,
    schema: z.record(z.string(), z.string()),
    empty: {},
  });
  const place = semver.valid(call.version) && (await places.read())[call.spec];
  const kept = place && (await readDownload(place, call));
  if (kept) return kept;

  const args = ['-y', '--loglevel=http', `--package=${call.spec}`, '--', 'node', '-p', 'process.env.PATH'];
  const result = await processes.run(await withoutBatchFile({ ...npx, args }, processes), {
    signal,
    onOutput: (text, stream) => stream === 'stderr' && onOutput?.(text),
  });
  if (result.stopped) throw new CodalusError('cancelled', 'Cancelled.');
  const folders = result.code === 0 ? (result.stdout.trim().split('\n').at(-1) ?? '').split(delimiter) : [];
  for (const folder of folders.filter((each) => /node_modules[\\/]\.bin$/.test(each))) {
    const found = await readDownload(dirname(folder), call);
    if (!found) continue;
    await places.update((others) => ({ ...others, [call.spec]: found.modules }));
    return found;
  }
  throw downloadFailure(call.spec, result.stderr);
}

const CAUSES: [pattern: RegExp, code: string, cause: string][] = [
  [/CERT|SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/, 'npm-network', "npm doesn't trust the registry's certificate."],
  [/ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|UNREACH|E407/, 'npm-network', "npm couldn't reach its registry."],
  [/ETARGET|E404/, 'npm-network', "The registry that npm uses doesn't have that version."],
  [/E401|E403/, 'npm-network', "npm's registry refused the request."],
  [/ENOSPC/, 'download-failed', 'The disk is full.'],
  [/ENOTEMPTY/, 'download-failed', "An interrupted download is in the way. Delete the _npx folder in npm's cache."],
  [/EACCES|EPERM/, 'download-failed', 'npm may not write to its cache. Make that folder yours again.'],
];

function downloadFailure(spec: string, output: string): CodalusError {
  const npmCode = /^npm (?:error|ERR!) code (\S+)/m.exec(output)?.[1] ?? '';
  const [, code = 'download-failed', cause = npmCode && `npm says ${npmCode}.`] =
    CAUSES.find(([pattern]) => pattern.test(npmCode)) ?? [];
  return new CodalusError(code, `Couldn't download ${spec}. ${cause}`.trim());
}
