import { homedir } from 'node:os';
import { CodalusError, createEmitter, type Subscribe, type TerminalRequest } from '@codalus/protocol';
import { type Command, type Environment, type Processes, withChanges } from '@codalus/system';
import { currentFolder, findNamedFile } from './named-files.ts';
import type { PtyLaunch } from './pty.ts';
import { planLaunch, type ShellSources } from './shell.ts';
import { startTerminal, type Terminal } from './terminal.ts';

export interface TerminalsOptions {
  folder?: string;
  processes: Processes;
  settings(): ShellSources['settings'];
  /** What a new terminal starts from. */
  environment(): Promise<Environment>;
}

/** The tabs of the Terminal view. */
export interface Terminals {
  /** Fails with `program-not-found`, `no-folder`, `start-failed` or `too-many`. */
  open(request?: TerminalRequest): Promise<Terminal>;
  /**
   * Starts a command that the broker has readied, and shows it as `line`. The user's `terminal.environment` is left
   * out, since the sandbox has not screened it for secrets.
   */
  openForAgent(command: Command, name: string, line: string): Promise<Terminal>;
  /** Oldest first. */
  all(): Terminal[];
  get(id: string): Terminal | undefined;
  /** Takes the terminal off the list at once, and resolves when its processes have ended. */
  close(id: string): Promise<void>;
  /** For each name in a terminal's output, the file that it means. */
  findFiles(id: string, names: readonly string[]): Promise<(string | null)[]>;
  /** A terminal has opened, closed or ended, or has a new title. */
  onChange: Subscribe<void>;
  dispose(): Promise<void>;
}

const MOST_TERMINALS = 50;

export function createTerminals({ folder, processes, settings, environment }: TerminalsOptions): Terminals {
  const terminals = new Map<string, Terminal>();
  const changes = createEmitter();
  /** Openings and endings that are under way. */
  const pending = new Set<Promise<unknown>>();
  let disposed = false;

  function tracked<T>(work: Promise<T>): Promise<T> {
    pending.add(work);
    return work.finally(() => pending.delete(work));
  }

  async function close(id: string): Promise<void> {
    const terminal = terminals.get(id);
    if (!terminal) return;
    terminals.delete(id);
    changes.emit();
    await tracked(terminal.end());
  }

  async function open(request: TerminalRequest): Promise<Terminal> {
    const sources = { settings: settings(), environment: await environment(), find: processes.find };
    return start(await planLaunch({ ...request, cwd: request.cwd ?? folder ?? homedir() }, sources), request);
  }

  async function openForAgent(
    { program, args = [], cwd, env }: Command,
    name: string,
    line: string,
  ): Promise<Terminal> {
    const sources = {
      settings: { ...settings(), 'terminal.environment': {} },
      environment: await processes.environment(),
      find: processes.find,
    };
    const launch = await planLaunch({ command: { program, args: [...args] }, cwd }, sources);
    return start(
      { ...launch, environment: withChanges(launch.environment, env) },
      { name, command: line, columns: 120 },
    );
  }

  async function start(launch: PtyLaunch, request: TerminalRequest): Promise<Terminal> {
    if (disposed) throw new CodalusError('cancelled', 'Cancelled.');
    if (terminals.size >= MOST_TERMINALS) {
      throw new CodalusError('too-many', `${MOST_TERMINALS} terminals are open. Close one first.`);
    }
    const terminal = await startTerminal(launch, request, changes.emit);
    terminals.set(terminal.id, terminal);
    void terminal.exited.then(({ code, signal }) => {
      // Only a shell that the user has left has nothing more to show.
      return request.command === undefined && code === 0 && !signal ? close(terminal.id) : changes.emit();
    });
    changes.emit();
    return terminal;
  }

  return {
    open: (request = {}) => tracked(open(request)),
    openForAgent: (command, name, line) => tracked(openForAgent(command, name, line)),
    all: () => [...terminals.values()],
    get: (id) => terminals.get(id),
    close,
    async findFiles(id, names) {
      const terminal = terminals.get(id);
      const current = terminal && !terminal.info().exit ? await currentFolder(terminal.pid(), processes) : undefined;
      const folders = [...new Set([current, terminal?.cwd, folder])].filter((each) => each !== undefined);
      return Promise.all(names.map((name) => findNamedFile(name, folders)));
    },
    onChange: changes.on,
    async dispose() {
      disposed = true;
      await Promise.allSettled(pending);
      await Promise.all([...terminals.keys()].map(close));
    },
  };
}
