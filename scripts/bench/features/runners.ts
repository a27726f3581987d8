import type { HostClient, TestItem } from '@codalus/protocol';
import { call, type Files } from '@codalus/testkit';
import { DOTNET_PROJECT } from '../../../packages/host/src/services/tests-dotnet.fixture.ts';
import type { CommandLine } from './commands.ts';
import { throughCodalus } from './debuggers.ts';
import { isInstalled, projectWith, repeated, shellIn, TOOLCHAINS } from './programs.ts';
import { pass, succeed, testsOf } from './running.ts';
import type { Time } from './table.ts';
import { toolTimer } from './turns.ts';
import { inWindow } from './window.ts';

interface Runner {
  test: string;
  build?: string;
  /** Succeeds where its tests can be debugged. */
  debugs?: string;
  files(tests: number): Files;
}

const RUNNERS: Record<string, Runner> = {
  node: {
    test: 'node --test',
    debugs: 'true',
    files: (tests) => ({ 'package.json': '{}', 'a.test.mjs': testsOf(tests) }),
  },
  vitest: {
    debugs: 'true',
    test: 'vitest run',
    files: (tests) => ({ 'package.json': '{}', 'a.test.js': testsOf(tests, "import { test } from 'vitest';\n") }),
  },
  jest: {
    test: 'jest',
    debugs: 'true',
    files: (tests) => ({ 'package.json': '{"scripts": {"test": "jest"}}', 'a.test.js': testsOf(tests, '') }),
  },
  pytest: {
    test: 'python3 -m pytest',
    build: 'python3 -m compileall -f .',
    debugs: 'python3 -c "import debugpy"',
    files: (tests) => ({
      'pyproject.toml': '[project]\nname = "timing"\n',
      'test_a.py': repeated(tests, (n) => `def test_${n}():\n    pass\n`),
    }),
  },
  go: {
    test: 'go test -count=1 -v ./...',
    build: 'go build ./...',
    debugs: 'dlv version',
    files: (tests) => ({
      'go.mod': 'module timing\ngo 1.21\n',
      'a.go': 'package timing\n',
      'a_test.go': `package timing\nimport "testing"\n${repeated(tests, (n) => `func TestCase${n}(t *testing.T) {}\n`)}`,
    }),
  },
  cargo: {
    test: 'cargo test',
    build: 'cargo build',
    files: (tests) => ({
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "timing"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': repeated(tests, (n) => `#[test]\nfn case_${n}() {}\n`),
    }),
  },
  dotnet: {
    test: 'dotnet test Shop',
    build: 'dotnet build Shop',
    files: (tests) => ({
      ...DOTNET_PROJECT,
      'Shop/CartTests.cs': `public class CartTests {\n${repeated(tests, (n) => `[Fact] public void Case${n}() {}\n`)}}`,
    }),
  },
};

const lastTest = async (host: HostClient): Promise<Partial<TestItem>> =>
  (await host.tests.list()).items.findLast(({ kind }) => kind === 'test') ?? {};

async function timeProfileTest(time: Time, host: HostClient, floor: () => unknown): Promise<void> {
  const { id = '' } = await lastTest(host);
  async function toReport(): Promise<unknown> {
    const { path, problem } = await host.profiles.record({
      target: { configuration: await host.tests.launch({ id }) },
    });
    if (!path) throw new Error(problem);
    return host.profiles.read({ path });
  }
  await time('Profile Test, to its report', toReport, floor);
}

/** The floor runs every test, with no debugger. */
async function timeDebugTest(time: Time, host: HostClient, floor: () => unknown): Promise<void> {
  const { id = '', path = '', line = 0 } = await lastTest(host);
  const program = throughCodalus(host, path, { configuration: await host.tests.launch({ id }) });
  async function toBreakpoint(): Promise<void> {
    if ((await program.start(line)) === undefined) throw new Error('The test ended.');
  }
  await time('Debug Test, to a breakpoint', toBreakpoint, floor);
  await program.breakAt();
  await time('  from there to its end', () => program.go('continue'));
  await program.stop();
}

/** Each command has run once before it is timed, so that neither side pays for compiling. */
export async function timeRunners(line: CommandLine): Promise<void> {
  for (const [name, { test, build, debugs, files }] of Object.entries(RUNNERS)) {
    if (!isInstalled(name, `${name} ${name === 'go' ? '' : '--'}version`)) continue;
    for (const count of [1, 2000]) {
      const folder = projectWith(name, files(count));
      await inWindow(`${name}, ${count} tests`, line, { folder, env: TOOLCHAINS }, async (time, { host, home }) => {
        const run = shellIn(folder, home);
        await time('list them', () => host.tests.list());
        run(test);
        await pass(host, count);
        await time(
          'run them',
          () => pass(host, count),
          () => run(test),
        );
        if (debugs && isInstalled('Debug Test', debugs)) await timeDebugTest(time, host, () => run(test));
        if (name === 'node') await timeProfileTest(time, host, () => run(test));
        if (!build || count === 1) return;
        const builds = (): Promise<void> => succeed(host, () => host.solution.build({}));
        await builds();
        await time('build', builds, () => run(build));
        const use = toolTimer(time, host, line.model);
        await use("run_tests, with the sandbox's empty caches", call('run_tests'));
        await use('run_tests, again', call('run_tests'));
      });
    }
  }
}
