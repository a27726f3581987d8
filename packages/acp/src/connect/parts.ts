import { stripVTControlCharacters } from 'node:util';
import { CodalusError, type ConnectProgress, type TerminalExit } from '@codalus/protocol';
import type { Command, Credentials, Network, Processes } from '@codalus/system';
import type { SettingsStore } from '@codalus/workspace';
import type { Terminals } from '@codalus/workspace/terminals';

/** What decides how programs are installed here. */
export interface Machine {
  system: NodeJS.Platform;
  architecture: string;
  isRoot: boolean;
  /** The `ID` and `ID_LIKE` of a Linux system. */
  distributions: string[];
}

export interface ConnectParts {
  settings: SettingsStore;
  processes: Processes;
  credentials: Credentials;
  network: Network;
  userDataDir: string;
  /** Codalus's own. */
  version: string;
  machine: Machine;
  terminals(): Promise<Terminals>;
}

/** One piece of work that the dialog shows, and that its Cancel stops. */
export interface Job {
  signal: AbortSignal;
  progress(progress: ConnectProgress): void;
}

/** What programs have printed during a job, without the keys that they were given. */
interface Transcript {
  append(text: string): void;
  text(): string;
  hide(secrets: readonly string[]): void;
  withoutSecrets(text: string): string;
}

const SHOWN_CHARACTERS = 4000;

export function createTranscript({ progress }: Job): Transcript {
  const hidden: string[] = [];
  let printed = '';
  const withoutSecrets = (text: string): string =>
    hidden.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  const text = (): string => stripVTControlCharacters(printed).slice(-SHOWN_CHARACTERS).trim();
  return {
    append(more) {
      printed = withoutSecrets(printed + more).slice(-10 * SHOWN_CHARACTERS);
      progress({ output: text() });
    },
    text,
    hide: (secrets) => void hidden.push(...secrets),
    withoutSecrets,
  };
}

export function throwIfCancelled({ signal }: Pick<Job, 'signal'>): void {
  if (signal.aborted) throw new CodalusError('cancelled', 'Cancelled.');
}

/** Runs a command in a Terminal tab, shown as `line`. The tab stays afterwards, unless the job was cancelled. */
export async function runInTerminal(
  run: { command: Command; name: string; line: string },
  parts: ConnectParts,
  job: Job,
): Promise<TerminalExit> {
  throwIfCancelled(job);
  const terminals = await parts.terminals();
  const { id, exited } = await terminals.openForAgent(run.command, run.name, run.line);
  const close = (): void => void terminals.close(id);
  if (job.signal.aborted) close();
  job.signal.addEventListener('abort', close);
  job.progress({ terminal: { id, command: run.line } });
  const exit = await exited;
  job.signal.removeEventListener('abort', close);
  job.progress({ terminal: null });
  throwIfCancelled(job);
  return exit;
}

/** The end of a sentence about a command that failed. Undefined when it succeeded. */
export function badEnding({ code, signal }: { code: number | null; signal?: string | null }): string | undefined {
  if (signal) return 'was stopped before it finished';
  return code === 0 ? undefined : `ended with exit code ${code}`;
}
