import type { Cleared } from '@codalus/gate';
import { withoutUnfinishedEncoding } from '@codalus/gate';
import { CodalusError, displayPath, isInside } from '@codalus/protocol';
import { type Command, describeCommand, resolveLinks, secretEnvFault } from '@codalus/system';
import type { Wish } from './authorize.ts';
import { runJob } from './job.ts';
import { inShell } from './launch.ts';
import { clearOutput, createTranscript } from './output.ts';
import type { Attempt, CommandCall, CommandResult, CommandSources, Job } from './types.ts';

/** A command as an external agent gives it. */
export interface Delegation {
  /** A program, or without arguments a whole line for the shell. */
  command: string;
  args: readonly string[];
  cwd: string;
  env: Readonly<Record<string, string>>;
}

/** It runs. Aborting its call's signal ends it. */
export interface Delegated {
  /** All of it so far. At the end it also says what the sandbox blocked, and whether the time ran out. */
  output(): Promise<Cleared>;
  /** Never rejects. Without a code, it was ended from outside or never started. */
  ended: Promise<{ code: number | null; signal?: string | null }>;
}

type Perform = (
  wish: Wish,
  call: CommandCall,
  attempt: (sandboxed: boolean) => Promise<Attempt>,
) => Promise<CommandResult>;

/** Besides the variables that steer any program. */
const STEERS_A_TOOL =
  /^((GIT|DOTNET|CORECLR|CARGO|YARN|PNPM|PIP|UV|XDG|SSH|BASH)_.*|MSBUILD.*|RUSTC.*|GOFLAGS|MAKEFLAGS|CC|CXX|IFS|SHELLOPTS|PS4|CDPATH|PROMPT_COMMAND|ZDOTDIR)$/i;

/** The command as it is shown and judged: each variable before it, with its secrets redacted. */
async function lineOf({ gate }: CommandSources, { command, args, env }: Delegation): Promise<string> {
  const settings = Object.entries(env).map(async ([name, value]) => {
    if (secretEnvFault([name]) || STEERS_A_TOOL.test(name)) {
      throw new CodalusError('bad-command', `An agent can't set ${name}, which could change what the command runs.`);
    }
    return (await gate.clear(`${name}=${describeCommand({ program: value })}`)).text;
  });
  const line = args.length > 0 ? describeCommand({ program: command, args }) : command;
  return [...(await Promise.all(settings)), line].join(' ');
}

async function commandFor({ processes, workspace }: CommandSources, request: Delegation): Promise<Command> {
  const { command, args, cwd, env } = request;
  const [root, real] = await Promise.all([resolveLinks(workspace.folder), resolveLinks(cwd)]);
  if (!isInside(root, real)) {
    throw new CodalusError('outside', `${displayPath(workspace.folder, cwd)} is outside the open folder.`);
  }
  return { ...(args.length > 0 ? { program: command, args, cwd } : await inShell(processes, command, cwd)), env };
}

export async function startDelegated(
  sources: CommandSources,
  request: Delegation,
  call: CommandCall,
  perform: Perform,
): Promise<Delegated> {
  const { gate } = sources;
  const [line, command] = await Promise.all([lineOf(sources, request), commandFor(sources, request)]);
  let transcript = createTranscript();
  let last: Attempt | undefined;
  let closing: string | undefined;
  let onStarted = (): void => {};
  const started = new Promise<undefined>((resolve) => {
    onStarted = () => resolve(undefined);
  });

  const job: Job = {
    commands: [command],
    async work(run) {
      transcript = createTranscript();
      onStarted();
      return void (await run(command, { limit: 1000, onOutput: transcript.append }));
    },
  };
  const result = perform(
    { kind: 'command', command: line, mode: 'once', folder: request.cwd },
    call,
    async (sandboxed) => {
      last = await runJob(sources, job, sandboxed, call);
      return last;
    },
  );
  const refusal = await Promise.race([started, result]);
  if (refusal) throw new CodalusError(refusal.status, refusal.text);

  const ended = result.then(
    ({ status, summary }) => {
      const remarks = (last?.denials ?? []).map(({ message }) => message);
      if (status === 'timeout') remarks.push(`The command ${summary}.`);
      closing = remarks.join('\n');
      return last?.exit ?? { code: null };
    },
    (error: Error) => {
      closing = error.message;
      return { code: null };
    },
  );
  return {
    ended,
    async output() {
      const remarks = closing;
      const { text } = await clearOutput(gate, remarks === undefined ? transcript.lines() : transcript.whole());
      const settled = remarks === undefined ? withoutUnfinishedEncoding(text) : text;
      return (await gate.clear([settled, remarks].filter(Boolean).join('\n'))).text;
    },
  };
}
