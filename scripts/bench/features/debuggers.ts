import type { DebugAction, DebugState, DebugVariable, HostClient, LaunchTarget } from '@codalus/protocol';
import { createProcesses } from '@codalus/system';
import { cleanEnvironment, type Files, scratchFolder } from '@codalus/testkit';
import { PORT, startExternalAdapter } from '../../../packages/toolchain/src/debug/external-adapter.ts';
import { createInspection, type Inspection } from '../../../packages/toolchain/src/debug/inspection.ts';
import type { CommandLine } from './commands.ts';
import { isInstalled, shellIn, TOOLCHAINS } from './programs.ts';
import { PROJECT } from './running.ts';
import { floorsOf, type Time } from './table.ts';
import { inWindow, until } from './window.ts';

/** Each program fills `list` and `table`, loops, and prints 100,000 lines. */
interface Debugger {
  probe: string;
  files: Files;
  file: string;
  /** Its first statement, and the one after the large objects. */
  lines: [number, number];
  /** Absent for Node.js, whose adapter is a part of Codalus. */
  adapter?: { program: string; args: string[]; launch(folder: string): object };
  settings?: object;
}

const PYTHON = `def main():
    list = [{'id': n} for n in range(1000000)]
    table = {f'key{n}': list[n] for n in range(100000)}
    total = len(list)
    for n in range(100):
        total += n
    for n in range(100000):
        print(n, total)
main()
`;

const GO = `package main
import "fmt"
func main() {
	list, table := make([]struct{ id int }, 1e6), map[string]int{}
	for n := range list[:1e5] { table[fmt.Sprint("key", n)] = n }
	sum := len(list) + len(table)
	for n := 0; n < 100; n++ {
		sum += n
	}
	for n := 0; n < 1e5; n++ { fmt.Println(n, sum, list[n].id, len(table)) }
}
`;

const DEBUGPY: Debugger = {
  probe: 'python3 -c "import debugpy"',
  files: { 'main.py': PYTHON },
  file: 'main.py',
  lines: [2, 4],
  adapter: {
    program: 'python3',
    args: ['-m', 'debugpy.adapter'],
    launch: (folder) => ({ program: `${folder}/main.py`, console: 'internalConsole' }),
  },
};

const DEBUGGERS: Record<string, Debugger> = {
  'Node.js': { probe: 'node --version', files: PROJECT, file: 'main.js', lines: [1, 3] },
  debugpy: DEBUGPY,
  'a custom adapter, on a port': {
    ...DEBUGPY,
    settings: {
      'debug.adapters': {
        custom: {
          command: ['python3', '-m', 'debugpy.adapter', '--host', '127.0.0.1', '--port', PORT],
          extensions: ['.py'],
          defaults: { console: 'internalConsole' },
        },
      },
    },
  },
  Delve: {
    probe: 'dlv version && go version',
    files: { 'go.mod': 'module timing\ngo 1.21\n', 'main.go': GO },
    file: 'main.go',
    lines: [4, 6],
    adapter: {
      program: 'dlv',
      args: ['dap', `--listen=127.0.0.1:${PORT}`],
      launch: (folder) => ({ mode: 'debug', program: folder, output: `${scratchFolder()}/program` }),
    },
  },
};

/** `start` and `go` give the top frame of the next stop, or nothing at the program's end. */
interface Debuggee extends Pick<Inspection, 'scopes' | 'variables' | 'evaluate'> {
  start(line: number): Promise<number | undefined>;
  go(action: DebugAction): Promise<number | undefined>;
  /** With no line, it clears the breakpoint. */
  breakAt(line?: number): Promise<unknown>;
  stop(): Promise<unknown>;
}

export function throughCodalus({ debug }: HostClient, path: string, target: LaunchTarget = { file: path }): Debuggee {
  let state: DebugState | undefined;
  async function toNextStop(start: () => Promise<void>): Promise<number | undefined> {
    const isNew = ({ status, stop }: DebugState): unknown =>
      status === 'ended' || (stop && stop.id !== state?.stop?.id);
    state = await until((on) => debug.on('stateChanged', on), isNew, start);
    return state.stop?.frames[0]?.id;
  }
  const at = (line?: number) => ({ breakpoints: line ? [{ id: `${line}`, path, line }] : [] });
  return {
    start: (line) => toNextStop(() => debug.start({ target, ...at(line) })),
    go: (action) => toNextStop(() => debug.control({ action })),
    breakAt: (line) => debug.setBreakpoints(at(line)),
    scopes: (frameId) => debug.scopes({ frameId }),
    variables: (children) => debug.variables(children),
    evaluate: (expression, frameId) => debug.evaluate({ expression, frameId, context: 'watch' }),
    stop: () => debug.stop(),
  };
}

/** Sends the adapter the fewest requests that do the job. */
function straight({ launch, ...command }: NonNullable<Debugger['adapter']>, cwd: string, path: string): Debuggee {
  const processes = createProcesses({ inherited: cleanEnvironment(TOOLCHAINS) });
  let adapter: Awaited<ReturnType<typeof startExternalAdapter>>;
  let threadId = 0;
  const inspection = (): Inspection => createInspection(adapter, String);
  const breakAt = (line: number): Promise<unknown> =>
    adapter.request('setBreakpoints', { source: { path }, breakpoints: [{ line }] });
  async function toNextStop(command: string): Promise<number | undefined> {
    const { event, body } = await until(
      adapter.onEvent,
      (each) => ['stopped', 'terminated'].includes(each.event),
      () => adapter.request(command, { threadId }),
    );
    if (event === 'terminated') return undefined;
    ({ threadId } = body);
    return (await inspection().stack(threadId))[0]?.id;
  }
  return {
    async start(line) {
      adapter = await startExternalAdapter({ ...command, cwd }, { processes, variables: {} }, AbortSignal.any([]));
      const client = { pathFormat: 'path', linesStartAt1: true, columnsStartAt1: true, supportsVariablePaging: true };
      await adapter.request('initialize', { adapterID: 'timing', supportsVariableType: true, ...client });
      const launching = async (): Promise<void> => void adapter.request('launch', launch(cwd));
      await until(adapter.onEvent, ({ event }) => event === 'initialized', launching);
      await breakAt(line);
      return toNextStop('configurationDone');
    },
    go: toNextStop,
    breakAt,
    scopes: (frameId) => inspection().scopes(frameId),
    variables: (children) => inspection().variables(children),
    evaluate: (expression, frameId) => inspection().evaluate(expression, frameId, 'watch'),
    stop: () => adapter.request('disconnect', {}).finally(adapter.close),
  };
}

async function timeSteps(time: Time, program: Debuggee, [first, second]: Debugger['lines']): Promise<void> {
  let frame = -1;
  async function stopAfter(next: Promise<number | undefined>): Promise<void> {
    frame = (await next) ?? Number.NaN;
    if (Number.isNaN(frame)) throw new Error('The program ended.');
  }
  async function expand({ children }: Partial<DebugVariable> = {}): Promise<DebugVariable[]> {
    if (!children) throw new Error('There is nothing to expand.');
    return program.variables(children);
  }
  const watch = async (name: string): Promise<DebugVariable[]> => expand(await program.evaluate(name, frame, 'watch'));

  await time('start, to a breakpoint', () => stopAfter(program.start(first)));
  await time('locals, small', async () => expand((await program.scopes(frame))[0]));
  await program.breakAt(second);
  await stopAfter(program.go('continue'));
  await time('20 steps', async () => {
    for (let step = 0; step < 20; step++) await stopAfter(program.go('next'));
  });
  await time('a step, and locals that hold large objects', async () => {
    await stopAfter(program.go('next'));
    for (const scope of await program.scopes(frame)) if (!scope.expensive) await expand(scope);
  });
  await time('an array of 1,000,000, down to its elements', async () => {
    let level = await watch('list');
    while (level[0]?.name.includes('…')) level = await expand(level[0]);
  });
  await time('an object with 100,000 keys', () => watch('table'));
  await time('run on, printing 100,000 lines', () => program.go('continue'));
  await program.stop();
}

export async function timeDebuggers(line: CommandLine): Promise<void> {
  for (const [name, { probe, files, file, lines, adapter, settings }] of Object.entries(DEBUGGERS)) {
    if (!isInstalled(name, probe)) continue;
    const folder = scratchFolder(files);
    const path = `${folder}/${file}`;
    if (file.endsWith('.go')) shellIn(folder)('go build -gcflags="all=-N -l" -o /dev/null');
    const withFloors = await floorsOf(
      async (time) => adapter && timeSteps(time, straight(adapter, folder, path), lines),
    );
    await inWindow(`Debugging with ${name}`, line, { folder, settings, env: TOOLCHAINS }, (time, { host }) =>
      timeSteps(withFloors(time), throughCodalus(host, path), lines),
    );
  }
}
