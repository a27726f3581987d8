import { basename } from 'node:path';
import { type Command, type Processes, powerShellArguments } from '@codalus/system';
import type { Sandboxed, SandboxOptions } from '@codalus/system/sandbox';
import type { CommandSources } from './types.ts';

/** Not the user's own shell: models write for bash, which fish or tcsh would misread. */
export async function inShell(processes: Processes, line: string, cwd: string): Promise<Command> {
  if (process.platform !== 'win32') {
    const program = (await processes.find('bash')) ?? '/bin/sh';
    // The last argument is the name that the shell's errors start with.
    return { program, args: ['-c', line, basename(program)], cwd };
  }
  const program = (await processes.find('pwsh')) ?? 'powershell';
  return { program, args: powerShellArguments(line), cwd };
}

/** Readies a command in the project's environment. If its sandbox can't be made, it fails and doesn't run outside. */
export async function prepare(
  sources: CommandSources,
  given: Command,
  { sandboxed, ...options }: SandboxOptions & { sandboxed: boolean },
): Promise<Sandboxed> {
  const command = { ...given, env: { ...(await sources.projectVariables()), ...given.env } };
  if (sandboxed) return sources.sandbox.wrap(command, options);
  return {
    command,
    notes: [],
    stopped: new AbortController().signal,
    denials: async () => [],
    forward: async (port) => port,
    check: async () => {},
    dispose: async () => {},
  };
}
