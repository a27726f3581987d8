import type { Cleared, Gate } from '@codalus/gate';
import type { Command, EnvironmentChanges, Processes, RunOptions, RunResult } from '@codalus/system';
import type { Denial, Sandbox } from '@codalus/system/sandbox';
import type { Workspace } from '@codalus/workspace';
import type { Terminals } from '@codalus/workspace/terminals';
import type { Broker } from '../broker.ts';
import type { Checkpoints, TurnKey } from '../checkpoints/types.ts';
import type { Approvals } from '../permissions/index.ts';

/** Asks a second model about a command. Resolves with its doubt as a sentence, or with nothing when it has none. */
export type Judge = (command: string, signal: AbortSignal) => Promise<string | undefined>;

export interface CommandSources {
  workspace: Workspace & { folder: string };
  gate: Gate;
  approvals: Approvals;
  edits: Pick<Broker, 'unsaved' | 'save' | 'closedTo'>;
  checkpoints: Checkpoints;
  sandbox: Sandbox;
  processes: Processes;
  terminals: Terminals;
  /** What the project adds to the user's environment, such as its Python environment. */
  projectVariables(): Promise<EnvironmentChanges>;
  judge: Judge;
  judgeMilliseconds: number;
  onTerminalOpened(id: string): void;
}

/** Who asks, and how they follow along. */
export interface CommandCall {
  turn: TurnKey;
  /** Stop: withdraws the approval, or ends the command and all that it started. */
  signal: AbortSignal;
  /** The conversation's end, and so that of its terminals. */
  ended: AbortSignal;
  /** Names a caller other than the conversation's agent. The user is then asked at every level. */
  askedBy?: string;
  onPhase?(phase: 'judging' | 'asking' | 'running'): void;
  /** The latest lines of the output, already redacted. */
  onOutput?(text: string): void;
}

/**
 * `refused` (by the permission level), `rejected` (by the user) and `withdrawn` (by Stop) mean that nothing ran.
 * After `stopped` and `timeout`, the command may have had effects.
 */
export type CommandStatus =
  'refused' | 'rejected' | 'withdrawn' | 'succeeded' | 'failed' | 'stopped' | 'timeout' | 'running' | 'idle';

export interface CommandResult {
  status: CommandStatus;
  /** For the model: how it ended, its output, and what the sandbox blocked. */
  text: Cleared;
  /** For the step, in a few words. */
  summary: string;
  /** The files that the output quotes. */
  mentions: string[];
}

/** What came of running something once. */
export interface Attempt {
  status: 'exited' | 'stopped' | 'timeout' | 'running';
  exit?: { code: number | null; signal?: string | null };
  output: CommandOutput;
  denials: Denial[];
  /** Sentences for the model. */
  notes: string[];
  /** It ran into a file that a subagent holds, which is no fault of the sandbox's. */
  metHold?: boolean;
  /** Where a server that it started can be opened. */
  urls?: string[];
}

export interface CommandOutput {
  /** Without escapes, and redacted. */
  text: string;
  mentions: string[];
  /** How many characters were dropped from its middle while it was read. */
  dropped: number;
}

/** Several programs under one approval and one time limit, such as a build. */
export interface Job {
  /** All that it may start. */
  commands: readonly Command[];
  /** Folders of the job's own, outside the workspace, that its programs may write to, such as for a report. */
  writable?: readonly string[];
  /** May resolve with its own verdict and output, in place of the programs'. It must end soon after `signal` aborts. */
  work(
    run: (command: Command, options: RunOptions) => Promise<RunResult>,
    signal: AbortSignal,
  ): Promise<{ succeeded: boolean; text: string } | undefined>;
}
