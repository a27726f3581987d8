import { watch } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Command, createQueue, endTree, namesIn } from '@codalus/system';
import type { LaunchTools, Program } from '../adapter.ts';
import { connectInspector, type Inspector } from './inspector.ts';
import { PRELOAD_NAME, preloadScript } from './preload.ts';
import { followProcess, type PrepareThread } from './threads.ts';

export interface NodeLaunch {
  command: Command;
  tools: LaunchTools;
  inTerminal: boolean;
  print(text: string, stream: 'stdout' | 'stderr'): void;
}

/** What Node prints about its inspector. The address in it is all that guards the port. */
const CHATTER =
  /(Debugger (listening|ending) on ws:\S+|For help, see: https:\/\/nodejs\.org\S+|Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\r?\n/g;
const OWN_FRAME = new RegExp(`^ +at .{0,1000}${PRELOAD_NAME}.*\\n`, 'gm');
const withoutOurs = (text: string): string => text.replace(CHATTER, '').replace(OWN_FRAME, '');
/** Only for a system that has run out of watches. */
const POLL_MILLISECONDS = 250;

export async function runProgram({ command, tools, inTerminal, print }: NodeLaunch): Promise<Program> {
  if (inTerminal && tools.runInTerminal) return tools.runInTerminal(command);
  const child = await tools.processes.start(command, {
    onStderr: (text) => print(withoutOurs(text), 'stderr'),
  });
  child.stdin.end();
  child.stdout.setEncoding('utf8').on('data', (text: string) => print(withoutOurs(text), 'stdout'));
  return { pid: child.pid, exited: child.exited.then(({ code }) => code), stop: child.stop };
}

function onChangeIn(folder: string, listener: () => void): () => void {
  const timer = setInterval(listener, POLL_MILLISECONDS);
  try {
    const watcher = watch(folder, listener).on('error', () => {});
    return () => {
      clearInterval(timer);
      watcher.close();
    };
  } catch {
    return () => clearInterval(timer);
  }
}

/** Runs a program, and has `prepare` ready every thread of every Node process in it before that thread's code runs. */
export async function inspectProgram(
  launch: NodeLaunch,
  purpose: 'debug' | 'profile',
  prepare: PrepareThread,
): Promise<Program> {
  const { command, tools } = launch;
  const folder = await mkdtemp(join(tmpdir(), 'codalus-inspect-'));
  const preload = join(folder, `${PRELOAD_NAME}.cjs`);
  const connected = new Map<Inspector, number>();
  const queue = createQueue();

  async function greet(file: string): Promise<void> {
    const { url, pid, script } = JSON.parse(await readFile(file, 'utf8').finally(() => rm(file)));
    // A process that had its own inspector may listen on every address.
    const { port, pathname } = new URL(url);
    const inspector = await connectInspector(`ws://127.0.0.1:${port}${pathname}`);
    connected.set(inspector, pid);
    inspector.onClose(() => connected.delete(inspector));
    followProcess({ inspector, pid, script, name: basename(script ?? 'node') }, prepare).catch(inspector.close);
  }

  const stopWatching = onChangeIn(folder, () => {
    void queue(async () => {
      const names = (await namesIn(folder)).filter((name) => name.endsWith('.json'));
      await Promise.allSettled(names.map((name) => greet(join(folder, name))));
    });
  });

  async function cleanUp(program?: Program): Promise<void> {
    stopWatching();
    await queue(async () => {});
    // A process that left the tree would keep its port open.
    const remaining = [...connected];
    const ending = [program?.stop(), ...remaining.map(([, pid]) => endTree(pid))];
    await Promise.all(ending);
    for (const [inspector] of remaining) inspector.close();
    await rm(folder, { recursive: true, force: true });
  }

  try {
    await writeFile(preload, preloadScript(purpose));
    const inherited = command.env?.NODE_OPTIONS ?? (await tools.processes.environment()).NODE_OPTIONS ?? '';
    // Otherwise the port would tell its secret address to any local user who asks.
    const flags = ['--inspect-publish-uid=stderr', '--require', JSON.stringify(preload)];
    // V8 can't pass over Node's own code when that comes from the start-up snapshot.
    const NODE_OPTIONS = [...flags, ...(purpose === 'debug' ? ['--no-node-snapshot'] : []), inherited].join(' ');
    const program = await runProgram({ ...launch, command: { ...command, env: { ...command.env, NODE_OPTIONS } } });
    let stopping: Promise<void> | undefined;
    return { ...program, stop: () => (stopping ??= cleanUp(program)) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

/** Connects to a Node that was started with `--inspect`. */
export async function attachTo(address: string, port: number): Promise<Inspector> {
  const host = `${address.includes(':') ? `[${address}]` : address}:${port}`;
  try {
    const response = await fetch(`http://${host}/json/list`, { redirect: 'error', signal: AbortSignal.timeout(5000) });
    const [{ webSocketDebuggerUrl }] = (await response.json()) as [{ webSocketDebuggerUrl: string }];
    return await connectInspector(`ws://${host}${new URL(webSocketDebuggerUrl).pathname}`);
  } catch (cause) {
    throw new Error(`No Node.js inspector answers at ${host}. Start the program with --inspect=${port}.`, { cause });
  }
}
