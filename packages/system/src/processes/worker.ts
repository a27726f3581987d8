import { fileURLToPath } from 'node:url';
import type { Worker, WorkerOptions } from 'node:worker_threads';
import { type Invocation, nodeScript } from './command.ts';

/** What is run as a program lies beside the desktop app's archive, not in it. */
export function unpacked(path: string): string {
  return path.replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked');
}

/** Nothing while Codalus runs from its sources. */
function bundleOf(entry: URL): URL | undefined {
  if (import.meta.url.endsWith('.ts')) return undefined;
  const name = entry.pathname.slice(entry.pathname.lastIndexOf('/') + 1).replace(/\.ts$/, '.mjs');
  return new URL(unpacked(new URL(name, import.meta.url).href));
}

/**
 * Starts a worker thread: `startWorker(new URL('./NAME.worker.ts', import.meta.url))`.
 * The build turns every `*.worker.ts` into one self-contained file beside the bundle, so names must be unique.
 */
export function startWorker(entry: URL, options: WorkerOptions = {}): Worker {
  // Most commands start none, and needn't load the module.
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const bundled = bundleOf(entry);
  if (bundled) return new Worker(bundled, options);
  // Tests and benchmarks run the sources, and a thread doesn't inherit their way of loading TypeScript.
  const loader = import.meta.resolve('tsx/esm/api');
  const start = `import(${JSON.stringify(loader)}).then((tsx) => (tsx.register(), import(${JSON.stringify(entry)})))`;
  return new Worker(start, { ...options, eval: true, execArgv: [] });
}

/** Runs such a file as a process of its own instead. */
export function workerProgram(entry: URL, args: readonly string[] = []): Invocation {
  const bundled = bundleOf(entry);
  if (bundled) return nodeScript(fileURLToPath(bundled), args);
  return nodeScript(`--import=${import.meta.resolve('tsx')}`, [fileURLToPath(entry), ...args]);
}
