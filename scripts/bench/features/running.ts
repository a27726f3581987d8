import { existsSync, rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { BuildState, HostClient, TestRunState } from '@codalus/protocol';
import { call, type Files, scratchFolder, writeFiles } from '@codalus/testkit';
import { type CommandLine, type McpCall, timeMcpCalls } from './commands.ts';
import { FLOOD } from './editing.ts';
import { repeated } from './programs.ts';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import { inWindow, until, type Window } from './window.ts';

export const testsOf = (count: number, header = "import { test } from 'node:test';\n"): string =>
  header + repeated(count, (n) => `test('case ${n}', () => {});\n`);

/** What is built and run is always this project, and never the subject's own code. */
export const PROJECT: Files = {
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

export async function succeed(host: HostClient, start: () => Promise<void>): Promise<void> {
  const state = await until<BuildState>(
    (on) => host.solution.on('stateChanged', on),
    ({ outcome }) => outcome !== 'running',
    start,
  );
  if (state.outcome !== 'succeeded') throw new Error(JSON.stringify(state));
}

export async function pass(host: HostClient, count: number, ids?: string[]): Promise<void> {
  const run = await until<TestRunState>(
    (on) => host.tests.on('runChanged', on),
    ({ outcome }) => outcome !== 'running',
    () => host.tests.run({ ids }),
  );
  if (run.passed !== count) throw new Error(JSON.stringify(run));
}

/** Each is cancelled once its program has shown that it runs. */
async function timeCancelling(time: Time, { solution, tests }: HostClient, folder: string, test = ''): Promise<void> {
  const mark = `${folder}/started`;
  writeFiles(folder, {
    'build.sh': 'node few.test.mjs',
    'few.test.mjs': `import fs from 'node:fs';\nfs.writeFileSync(${JSON.stringify(mark)}, '');\nsetTimeout(() => {}, 60_000);\n${testsOf(1)}`,
  });
  for (const [name, start, cancel] of [
    ['a build', () => solution.build({ project: `${folder}/package.json` }), () => solution.cancel()],
    ['a test run', () => tests.run({ ids: [test] }), () => tests.cancel()],
  ] as const) {
    await start();
    for (let tries = 0; tries < 1000 && !existsSync(mark); tries++) await pause(20);
    rmSync(mark);
    await time(`cancel ${name}`, cancel);
  }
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
    await time(
      `test run of ${count}`,
      () => pass(host, count, [id]),
      () => subject.run(process.execPath, '--test', file),
    );
  }
  await timeCancelling(
    time,
    host,
    folder,
    items.find(({ kind, path }) => kind === 'file' && path === `${folder}/few.test.mjs`)?.id,
  );
  await succeed(host, () => host.solution.runScript({ project, script: 'small' }));
  subject.reset();
}

export async function timeProfiler(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const file = `${addProject(subject)}/main.js`;
  let path = '';
  await time(
    'record a program',
    async () => ({ path = '' } = await host.profiles.record({ target: { file } })),
    () => subject.run(process.execPath, '--cpu-prof', `--cpu-prof-dir=${scratchFolder()}`, file),
  );
  await time('read its profile', () => host.profiles.read({ path }));
  await time('summarize it', () => ask(host, [{ kind: 'subject', subject: 'profile', id: path }], false));
  subject.reset();
}

/** These build and test a whole folder, so they get a window on the project alone. */
export async function timeJobs(line: CommandLine): Promise<void> {
  const folder = scratchFolder(PROJECT);
  await inWindow('Building for an agent: 5,000 warnings, 2,001 tests', line, { folder }, async (time, window) => {
    const use = toolTimer(time, window.host, line.model);
    await use('build', call('build'));
    await use('run_tests', call('run_tests'));
    const calls: McpCall[] = [['build'], ['get_diagnostics'], ['get_build_output']];
    await timeMcpCalls(time, folder, { ...line, userDataDir: window.userDataDir }, calls);
  });
}
