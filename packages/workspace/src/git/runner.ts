import { setMaxListeners } from 'node:events';
import { CodalusError, parentPath } from '@codalus/protocol';
import {
  createBoundedText,
  describeCommand,
  type EnvironmentChanges,
  type Processes,
  withChanges,
} from '@codalus/system';
import { failure, withoutCredentials } from './failures.ts';
import { createTranscript } from './transcript.ts';

export interface ReadOptions {
  signal?: AbortSignal;
  /** Past this many bytes the command is stopped, and fails with `too-large`. */
  limit?: number;
  /** A failure gives no output instead of an error. */
  mayFail?: boolean;
}

export interface ChangeOptions {
  signal?: AbortSignal;
  input?: string | Uint8Array;
  env?: EnvironmentChanges;
  /** Gets each line as it is printed. */
  onStep?(line: string): void;
  /** Keeps plumbing out of the log. */
  quiet?: boolean;
}

/** Runs git at the top of one working tree. */
export interface Runner {
  /** A query. It takes no lock and writes nothing. */
  bytes(args: string[], options?: ReadOptions): Promise<Buffer>;
  text(args: string[], options?: ReadOptions): Promise<string>;
  /** May run hooks and helpers, which cancelling ends too. Gives stdout. `action` reads as in "Couldn't push". */
  change(action: string, args: string[], options?: ChangeOptions): Promise<string>;
}

export interface RunnerOptions {
  program: string;
  root: string;
  /** Once it is known, queries name it, and git looks for no other. Hooks would inherit that, so changes don't. */
  gitFolder?: string;
  processes: Processes;
  /** Asked before each command, since trust can be withdrawn between two of them. */
  isTrusted(): boolean;
  /** Whether the folder's code waits for a review. */
  isPaused(): boolean;
  /** Ends the queries that are running. */
  closed: AbortSignal;
  log(text: string): void;
}

const DEFAULT_LIMIT = 200 * 2 ** 20;
const KEPT_OUTPUT = 64_000;

/** Inherited from a hook or a script, these would aim git at another repository, or change what a pathspec means. */
const MISLEADING = [
  ...['DIR', 'WORK_TREE', 'COMMON_DIR', 'INDEX_FILE', 'OBJECT_DIRECTORY', 'PREFIX'],
  ...['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((kind) => `${kind}_PATHSPECS`),
].map((name) => [`GIT_${name}`, null]);

/** Staging and discarding go on during a pause, but would run `post-index-change` and `post-checkout`. */
const STAGING = new Set(['add', 'checkout', 'reset', 'restore', 'rm', 'update-index']);

/** Names exactly this path. The global switch for that would be inherited by hooks, and break their patterns. */
export function literal(relative: string): string {
  return `:(literal)${relative}`;
}

export function createRunner(setup: RunnerOptions): Runner {
  const { program, root, gitFolder, processes, isTrusted, isPaused, closed, log } = setup;
  const always: EnvironmentChanges = {
    ...Object.fromEntries(MISLEADING),
    // Should this repository vanish, git must not go on to one above it, which nobody has vouched for.
    GIT_CEILING_DIRECTORIES: parentPath(root),
    GIT_TERMINAL_PROMPT: '0',
    GIT_SEQUENCE_EDITOR: 'true',
    // Failures are recognised by their English wording.
    LANGUAGE: 'en',
  };

  const pinned = gitFolder === undefined ? {} : { GIT_DIR: gitFolder, GIT_WORK_TREE: root };

  function requireTrust(): void {
    if (!isTrusted()) throw new CodalusError('untrusted', 'Git runs only in a trusted folder.');
  }

  // Each running query listens, and there may be many.
  setMaxListeners(0, closed);

  async function bytes(args: string[], { signal, limit = DEFAULT_LIMIT, mayFail }: ReadOptions = {}): Promise<Buffer> {
    const { simpleGit } = await import('simple-git');
    const env = withChanges(await processes.environment(), { ...always, ...pinned, GIT_OPTIONAL_LOCKS: '0' });
    requireTrust();
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    const signals = signal ? [signal, closed] : [closed];
    if (signals.some(({ aborted }) => aborted)) stop();
    const chunks: Buffer[] = [];
    let size = 0;
    const git = simpleGit({
      baseDir: root,
      binary: program,
      abort: stopping.signal,
      // On a busy machine, output can still be on its way well after the exit.
      completion: { onClose: true, onExit: false },
      // The environment and the place of git are the user's own, and git must behave as it does in their terminal.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
      errors: (error, { exitCode, stdErr }) => (exitCode === 0 ? error : Buffer.concat(stdErr)),
    }).outputHandler((_, stdout) =>
      stdout.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > limit) stop();
      }),
    );
    for (const each of signals) each.addEventListener('abort', stop);
    const error = await git
      .env(env)
      .raw(args)
      .then(
        () => undefined,
        (thrown: Error) => thrown,
      );
    for (const each of signals) each.removeEventListener('abort', stop);
    if (size > limit) throw new CodalusError('too-large', `Git's answer is larger than ${limit / 2 ** 20} MB.`);
    if (stopping.signal.aborted) throw new CodalusError('cancelled', 'Cancelled.');
    if (error && !mayFail) throw failure('read the repository', error.message);
    return Buffer.concat(error ? [] : chunks);
  }

  async function change(action: string, args: string[], options: ChangeOptions = {}): Promise<string> {
    const { signal, input, onStep, quiet } = options;
    requireTrust();
    if (!quiet) log(`> ${withoutCredentials(describeCommand({ program: 'git', args }))}\n`);
    const said = createBoundedText(KEPT_OUTPUT);
    const listeners = {
      onCounter: (line: string) => onStep?.(line),
      onLine(line: string) {
        said.append(`${line}\n`);
        onStep?.(line);
        if (!quiet) log(`${line}\n`);
      },
    };
    const streams = { stdout: createTranscript(listeners), stderr: createTranscript(listeners) };
    const withoutHooks = isPaused() && STAGING.has(args[0] ?? '') ? ['-c', 'core.hooksPath=/dev/null'] : [];
    const result = await processes.run(
      { program, args: [...withoutHooks, ...args], cwd: root, env: { ...always, ...options.env } },
      { signal, input, onOutput: (text, stream) => streams[stream].write(text) },
    );
    streams.stdout.end();
    streams.stderr.end();
    if (result.code === 0) return result.stdout;
    if (!result.stopped) throw failure(action, said.text());
    log('Cancelled.\n');
    throw new CodalusError('cancelled', 'Cancelled.');
  }

  return { bytes, text: async (args, options) => (await bytes(args, options)).toString(), change };
}
