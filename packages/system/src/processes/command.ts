import type { EnvironmentChanges } from './environment.ts';

/** A program and its arguments. No shell reads them, so they need no quoting. */
export interface Invocation {
  /** A name to look up on `PATH`, or a path, which may be relative to `cwd`. */
  program: string;
  args?: readonly string[];
  /** Changes to the user's environment. A changed `PATH` is also the one that `program` is looked up on. */
  env?: EnvironmentChanges;
}

export interface Command extends Invocation {
  cwd: string;
}

/** Runs a script with the Node that Codalus runs on. Under Electron that is the app itself, told to act as Node. */
export function nodeScript(script: string, args: readonly string[] = [], env: EnvironmentChanges = {}): Invocation {
  return {
    program: process.execPath,
    args: [script, ...args],
    env: process.versions.electron ? { ...env, ELECTRON_RUN_AS_NODE: '1' } : env,
  };
}

/** Has PowerShell run a line whose output is read from a pipe. */
export function powerShellArguments(line: string): string[] {
  // Left to itself it writes in a legacy code page, and Windows PowerShell refuses every script, `npm.ps1` included.
  const inUtf8 = 'try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}';
  return ['-NoLogo', '-NoProfile', '-ExecutionPolicy', 'RemoteSigned', '-Command', `${inUtf8}; ${line}`];
}

/** The command as a person would type it, for showing only. */
export function describeCommand({ program, args = [] }: Invocation): string {
  return [program, ...args].map((word) => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}
