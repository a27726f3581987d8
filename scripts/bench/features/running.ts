import { setTimeout as pause } from 'node:timers/promises';
import type {
  Breakpoint,
  BuildState,
  DebugAction,
  DebugState,
  DebugVariable,
  HostClient,
  TestRunState,
} from '@codalus/protocol';
import { call, type Files, scratchFolder, writeFiles } from '@codalus/testkit';
import { type CommandLine, timeMcpCalls } from './commands.ts';
import { FLOOD } from './editing.ts';
import type { Subject } from './subject.ts';
import { startTable, type Time } from './table.ts';
import { toolTimer } from './turns.ts';
import { openWindow, until, userDataFor, type Window } from './window.ts';

const testsOf = (count: number): string =>
  `import { test } from 'node:test';\n${Array.from({ length: count }, (_, n) => `test('case ${n}', () => {});\n`).join('')}`;

/** What is built and run is always this project, and never the subject's own code. */
const PROJECT: Files = {
  'package.json': JSON.stringify({
    name: 'timing-project',
    scripts: { build: 'sh build.sh', small: 'true', flood: FLOOD, test: 'node --test' },
  }),
  '.npmrc': 'update-notifier=false\n',
  'build.sh': `seq -f 'main.js(%g,1): warning TS6133: Never read.' 5000`,
  'few.test.mjs': testsOf(1),
  'many.test.mjs': testsOf(2000),
  'main.js': `const list = Array.from({ length: 1e6 }, (_, id) => ({ id }));
const table = Object.fromEntries(list.slice(0, 1e5).map((each) => ['key' + each.id, each]));
let sum = list.length;
for (let n = 0; n < 100; n++) sum += n;
for (let n = 0; n < 1e5; n++) console.log(n, sum);
`,
};

function addProject(subject: Subject): string {
  const folder = subject.path('timing-project');
  writeFiles(folder, PROJECT);
  return folder;
}

async function succeed(host: HostClient, start: () => Promise<void>): Promise<void> {
  const state = await until<BuildState>(
    (on) => host.solution.on('stateChanged', on),
    ({ outcome }) => outcome !== 'running',
    start,
  );
  if (state.outcome !== 'succeeded') throw new Error(JSON.stringify(state));
}

export async function timeBuilds(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const folder = addProject(subject);
  const project = `${folder}/package.json`;
  const npm = (script: string) => (): string =>
    subject.run('npm', '--prefix', folder, '--no-update-notifier', 'run', script);
  const scripts = { 'script, first': 'small', script: 'small', 'script, 1,000,000 lines': 'flood' };
  while (!(await host.solution.projects()).some(({ file }) => file === project)) await pause(50);
  for (const [name, script] of Object.entries(scripts))
    await time(name, () => succeed(host, () => host.solution.runScript({ project, script })), npm(script));
  await time('build, 5,000 warnings', () => succeed(host, () => host.solution.build({ project })), npm('build'));
  await time('its Error List', () => host.diagnostics.all());
  const { items } = await host.tests.list();
  for (const [name, count] of [
    ['few', 1],
    ['many', 2000],
  ] as const) {
    const file = `${folder}/${name}.test.mjs`;
    const id = items.find(({ kind, path }) => kind === 'file' && path === file)?.id ?? '';
    async function runTests(): Promise<void> {
      const run = await until<TestRunState>(
        (on) => host.tests.on('runChanged', on),
        ({ outcome }) => outcome !== 'running',
        () => host.tests.run({ ids: [id] }),
      );
      if (run.passed !== count) throw new Error(JSON.stringify(run));
    }
    await time(`test run of ${count}`, runTests, () => subject.run(process.execPath, '--test', file));
  }
  await succeed(host, () => host.solution.runScript({ project, script: 'small' }));
  subject.reset();
}

export async function timeDebugger(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const file = `${addProject(subject)}/main.js`;
  let state: DebugState | undefined;
  async function toNextStop(start: () => Promise<void>): Promise<void> {
    const isNew = ({ status, stop }: DebugState): unknown =>
      status === 'ended' || (stop && stop.id !== state?.stop?.id);
    state = await until((on) => host.debug.on('stateChanged', on), isNew, start);
  }
  const frame = (): { frameId: number } => ({ frameId: state?.stop?.frames[0]?.id ?? -1 });
  async function expand({ children }: Partial<DebugVariable> = {}): Promise<DebugVariable[]> {
    if (!children) throw new Error('There is nothing to expand.');
    return host.debug.variables(children);
  }
  const locals = async (): Promise<unknown> => expand((await host.debug.scopes(frame()))[0]);
  const watch = async (expression: string): Promise<DebugVariable[]> =>
    expand(await host.debug.evaluate({ ...frame(), expression, context: 'watch' }));
  const at = (line: number): Breakpoint[] => [{ id: `${line}`, path: file, line }];
  const go = (action: DebugAction): Promise<void> => toNextStop(() => host.debug.control({ action }));

  await time(
    'start, to a breakpoint',
    () => toNextStop(() => host.debug.start({ target: { file }, breakpoints: at(1) })),
    () => subject.run(process.execPath, '-e', '0'),
  );
  await time('locals, small', locals);
  await host.debug.setBreakpoints({ breakpoints: at(3) });
  await go('continue');
  await time('20 steps', async () => {
    for (let step = 0; step < 20; step++) await go('next');
  });
  await time('a step, and locals that hold large objects', async () => {
    await go('next');
    for (const scope of await host.debug.scopes(frame())) if (!scope.expensive) await expand(scope);
  });
  await time('an array of 1,000,000, down to its elements', async () => {
    let level = await watch('list');
    while (level[0]?.name.startsWith('[')) level = await expand(level[0]);
  });
  await time('an object with 100,000 keys', () => watch('table'));
  await time(
    'run on, printing 100,000 lines',
    () => go('continue'),
    () => subject.run(process.execPath, file),
  );
  await host.debug.stop();
  subject.reset();
}

/** These build and test a whole folder, so they get a window on the project alone. */
export async function timeJobs(line: CommandLine): Promise<void> {
  const [folder, userDataDir] = [scratchFolder(PROJECT), userDataFor(line.model)];
  const { host, watchBlocks, stop } = await openWindow({ folder }, userDataDir, line.program);
  try {
    await host.window.start();
    const time = startTable('Building for an agent: 5,000 warnings, 2,001 tests', watchBlocks);
    const use = toolTimer(time, host, line.model);
    await use('build', call('build'));
    await use('run_tests', call('run_tests'));
    await timeMcpCalls(time, folder, { ...line, userDataDir }, [['build'], ['get_diagnostics'], ['get_build_output']]);
  } finally {
    await stop();
  }
}
