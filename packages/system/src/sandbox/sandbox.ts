import type { Subscribe } from '@codalus/protocol';
import type { Command } from '../processes/command.ts';

/** `reason` and `fix` are sentences for the user. */
export type SandboxStatus = { works: true } | { works: false; reason: string; fix: string };

/** Something that a sandboxed command was refused, and that the user can allow. */
export interface Denial {
  kind: 'host' | 'port' | 'folder' | 'ignored';
  /** The host's name, the port's number, the folder's path, or a `.gitignore` pattern for the one ignored path. */
  target: string;
  /** The user setting that allows it: a list, to which `Sandbox.allow` adds the target. */
  setting:
    | 'ai.sandbox.allowedHosts'
    | 'ai.sandbox.allowedPorts'
    | 'ai.sandbox.readableFolders'
    | 'ai.sandbox.writableFolders'
    | 'ai.sandbox.buildOutput';
  /** A sentence that names the cause and the setting. */
  message: string;
}

export interface SandboxOptions {
  /** The command will be started on a PTY of its own, which it keeps as its terminal. */
  terminal?: boolean;
  /** `host` shares this computer's network, as an external agent must. By default only allowed hosts are reached. */
  network?: 'allowlist' | 'host';
  /** It may read the open folder, and change nothing in it. */
  readOnlyFolder?: boolean;
  /** Further paths that it may read and write, such as an agent's own sign-in and state. */
  writable?: readonly string[];
  /** Further paths that it may read but not change, also inside `writable` ones. */
  readOnly?: readonly string[];
  /** Files of the open folder, by their real paths, that it sees as they are now and can't change. On Linux only. */
  frozen?: readonly string[];
  /** Variables that it keeps although they hold secrets, such as an agent's own key. */
  keepVariables?: readonly string[];
}

/** One command in its own sandbox. Start `command` once, and call `dispose` when it has ended. */
export interface Sandboxed {
  /** For `Processes.run`, `Processes.start` or a PTY. Its `env` must be applied: it removes the secrets. */
  command: Command;
  /** What has been refused so far. A refused folder or port shows only in the command's output, so pass that. */
  denials(output?: string): Promise<Denial[]>;
  /** Opens a port that the command listens on to this computer. Gives the port outside: the same one, if it is free. */
  forward(port: number): Promise<number>;
  /** Aborts when the sandbox has killed the command because a hidden file changed. Its reason is a `CodalusError`, whose `cause` names the file. */
  stopped: AbortSignal;
  /** Looks at the folder now, in place of waiting for the watcher. Afterwards `stopped` is up to date. */
  check(): Promise<void>;
  /** Sentences for the model on what differs in this sandbox, such as which files are hidden. */
  notes: readonly string[];
  /** Kills what still runs inside, closes forwarded ports and removes the sandbox's own files. */
  dispose(): Promise<void>;
}

export interface Sandbox {
  /** Finds out by running a command in it. A failure is tried again at the next call, so that a fix counts at once. */
  probe(options?: Pick<SandboxOptions, 'network'>): Promise<SandboxStatus>;
  /** Says that `wrap` may follow, unless `signal` aborts. A long wait is used for the first look at the folder. */
  prepare(signal: AbortSignal): void;
  /** Rejects with `no-sandbox` when the probe fails, or with what kept the hidden files from being listed. */
  wrap(command: Command, options?: SandboxOptions): Promise<Sandboxed>;
  /** Remembers the user's decision to allow what was refused. It holds from the next command on. */
  allow(denial: Denial): Promise<void>;
  /** Rule files that appeared or changed while sandboxed code ran. What they would uncover stays hidden. */
  waitingRules(): Promise<string[]>;
  /** Lets those files count in full. Only the user may decide this. */
  acceptRules(): Promise<void>;
  onWaitingRulesChanged: Subscribe<void>;
}
