import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ownTextAt } from '../storage/lookups.ts';

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  session?: number;
  /** It has ended, and only waits for its parent to notice. */
  zombie: boolean;
}

export interface EndOptions {
  /** How long the processes get to end by themselves after the first signal. */
  graceMilliseconds?: number;
  /** The first signal. An interactive shell ignores `SIGTERM`, and ends on `SIGHUP`. */
  signal?: NodeJS.Signals;
  /** Called once the tree is known. Whatever makes its root exit before that would orphan a child that left the group. */
  onListed?(): void;
  /** How long the first signal waits, where `onListed` has asked them to end in another way. */
  patienceMilliseconds?: number;
}

const GRACE_MILLISECONDS = 2000;
const POLL_MILLISECONDS = 20;
const run = promisify(execFile);

async function linuxEntry(pid: number): Promise<ProcessEntry[]> {
  const line = await ownTextAt(`/proc/${pid}/stat`).catch(() => undefined);
  if (!line) return [];
  // The name before these fields is in brackets, and may hold anything.
  const [state, parent, group, session] = line.slice(line.lastIndexOf(')') + 2).split(' ');
  return [{ pid, parent: Number(parent), group: Number(group), session: Number(session), zombie: state === 'Z' }];
}

async function listProcesses(): Promise<ProcessEntry[]> {
  // A slim container has no `ps`.
  if (process.platform === 'linux') {
    const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
    return (await Promise.all(pids.map(linuxEntry))).flat();
  }
  const { stdout } = await run('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat='], { maxBuffer: 1 << 26 });
  return [...stdout.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S)/gm)].map(([, pid, parent, group, state]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    zombie: state === 'Z',
  }));
}

/** The living processes that are among `known`, in a group or session that one of them leads, or their descendants. */
async function membersOf(known: readonly number[]): Promise<number[]> {
  const all = await listProcesses();
  const members = new Set(known);
  for (let size = 0; size < members.size; ) {
    size = members.size;
    for (const { pid, parent, group, session = group } of all) {
      if (members.has(parent) || members.has(group) || members.has(session)) members.add(pid);
    }
  }
  return all.filter(({ pid, zombie }) => members.has(pid) && !zombie).map(({ pid }) => pid);
}

/** False when there is no such process, or it is not the user's. A negative `pid` names a group. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Whether anything remains of the process group that `leader` started. */
export function groupRemains(leader: number): boolean {
  return process.platform !== 'win32' && send(-leader, 0);
}

/** Resolves with those that are still there when the time is up. */
async function outlast(root: number, members: number[], milliseconds: number): Promise<number[]> {
  const deadline = performance.now() + milliseconds;
  let living = members;
  for (let pause = POLL_MILLISECONDS; living.length > 0 && performance.now() < deadline; pause *= 1.5) {
    await delay(Math.min(pause, Math.max(0, deadline - performance.now())));
    living = await membersOf([root, ...living]);
  }
  return living;
}

/**
 * Ends a process that leads its own group, and everything that it started: first with a signal that lets them clean
 * up, then by force. The tree is listed beforehand, since a child that left the group is an orphan afterwards.
 */
export async function endTree(root: number, options: EndOptions = {}): Promise<void> {
  const { graceMilliseconds = GRACE_MILLISECONDS, signal = 'SIGTERM', patienceMilliseconds = 0 } = options;
  if (process.platform === 'win32') {
    // Windows has no signal that asks a console program to end. It fails only when the process is gone already.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await run(taskkill, ['/pid', String(root), '/t', '/f'], { windowsHide: true }).catch(() => {});
    return;
  }
  try {
    const listed = await membersOf([root]);
    options.onListed?.();
    const members = await outlast(root, listed, patienceMilliseconds);
    // A stopped job acts on a signal only once it runs again.
    for (const pid of members) if (send(pid, signal)) send(pid, 'SIGCONT');
    const stubborn = await outlast(root, members, graceMilliseconds);
    for (const pid of stubborn) send(pid, 'SIGKILL');
    await outlast(root, stubborn, GRACE_MILLISECONDS);
  } catch {
    // Without a list of processes, the group is what can be reached.
  }
  send(-root, 'SIGKILL');
}
