import { execFile } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { cleanEnvironment } from '../scratch.ts';
import { findNode, install } from './install.ts';

/** The model server, Codalus and the agent all run in a network namespace that has only loopback. */
export const ISOLATED = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
const PATIENCE_MILLISECONDS = 200_000;

/** Installs the agent, runs a program of this folder in isolation, and gives the JSON that it prints last. */
export async function runIsolated<T>(
  agent: Parameters<typeof install>[0],
  skip: (reason: string) => never,
  file: string,
  ...args: string[]
): Promise<T> {
  if (process.platform !== 'linux') return skip('It needs Linux, for its network namespace.');
  const node = (await findNode()) ?? skip('It needs Node.js 24, or micromamba to install that.');
  const env = cleanEnvironment(await install(agent, node));
  const program = [process.execPath, '--import', 'tsx', fileURLToPath(new URL(file, import.meta.url))];
  const { stdout } = await promisify(execFile)('bwrap', [...ISOLATED, ...program, ...args], { env, timeout: 300_000 });
  return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
}

export function insistOnIsolation(): void {
  if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('There is a network besides loopback.');
}

export async function until<T>(look: () => Promise<T | undefined>): Promise<T> {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; Date.now() < end; await delay(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`It never came to: ${look}`);
}
