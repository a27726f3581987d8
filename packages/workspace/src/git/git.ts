import type { GitOperation } from '@codalus/protocol';
import { createQueue, type Processes } from '@codalus/system';
import type { Workspace } from '../workspace.ts';
import { type Ask, withAskpass } from './askpass.ts';
import { createMonitor, type Monitor } from './monitor.ts';
import { stepsFor } from './operations.ts';
import { createRepositoryFinder, type Repository } from './repository.ts';

export interface GitOptions {
  workspace: Workspace;
  processes: Processes;
  /** Gets each command that changes something, and what it and its hooks print. */
  log(text: string): void;
}

export interface PerformOptions {
  signal: AbortSignal;
  onStep(line: string): void;
  /** Declining cancels the operation. */
  ask: Ask;
}

/** Git for the open folder. No git is started until that folder, and the repository that holds it, are trusted. */
export interface Git extends Pick<Monitor, 'refresh' | 'onChange' | 'dispose'> {
  /** For queries. Fails with `untrusted`, `untrusted-root`, `unaccepted`, `no-git`, `no-repository`, `no-folder` or `off`. */
  repository(): Promise<Repository>;
  /** Runs a change to the index or the working tree after those before it, and announces the new state before it ends. */
  change(task: (repository: Repository) => Promise<void>): Promise<void>;
  perform(operation: GitOperation, options: PerformOptions): Promise<void>;
  initialize(): Promise<void>;
  trustRoot(root: string): Promise<void>;
}

/** These leave the index alone, so a slow remote doesn't hold up staging and committing. */
const TRANSFERS: GitOperation['type'][] = ['fetch', 'push', 'publish'];

export function createGit(options: GitOptions): Git {
  const { workspace } = options;
  const closing = new AbortController();
  const finder = createRepositoryFinder({
    ...options,
    closed: closing.signal,
    onTrustChange: () => monitor.refreshSoon(),
  });
  const monitor = createMonitor(workspace, finder.find);
  const queues = { local: createQueue(), transfers: createQueue() };

  /** A command that fails may have changed much, as a merge with conflicts has. */
  const announced = (work: Promise<void>): Promise<void> => work.finally(monitor.refresh);

  async function carryOut(operation: GitOperation, { signal, onStep, ask }: PerformOptions): Promise<void> {
    const repository = await finder.find();
    const steps = await stepsFor(repository, operation);
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const unfollowTrust = workspace.trust.onChange(stop);
    // An answer that got one step through serves the next, once: to be asked again means that it was refused.
    const given = new Map<string, string | undefined>();
    let proven = new Map(given);
    const askOrStop: Ask = async (prompt, withdrawn) => {
      const answer = proven.get(prompt.text) ?? (await ask(prompt, withdrawn));
      proven.delete(prompt.text);
      if (prompt.kind === 'plain' || prompt.kind === 'secret') given.set(prompt.text, answer);
      if (answer === undefined && !withdrawn.aborted) stop();
      return answer;
    };
    try {
      await withAskpass(workspace.userDataDir, askOrStop, async (env) => {
        for (const { action, args, input, check } of steps) {
          await check?.();
          await repository.change(action, args, { input, env, onStep, signal: stopping.signal });
          proven = new Map(given);
        }
      });
    } finally {
      signal.removeEventListener('abort', stop);
      unfollowTrust();
    }
  }

  return {
    refresh: monitor.refresh,
    onChange: monitor.onChange,
    repository: finder.find,
    change: (task) => announced(queues.local(async () => task(await finder.find()))),
    perform(operation, performOptions) {
      const queue = TRANSFERS.includes(operation.type) ? queues.transfers : queues.local;
      return announced(queue(() => carryOut(operation, performOptions)));
    },
    initialize: () => announced(finder.initialize()),
    trustRoot: (root) => announced(finder.trustRoot(root)),
    dispose() {
      monitor.dispose();
      closing.abort();
    },
  };
}
