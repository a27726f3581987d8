import type { RunResult } from '@codalus/system';
import type { Denial, Sandbox, Sandboxed, SandboxOptions } from '@codalus/system/sandbox';
import {
  cleanEnvironment,
  type Files,
  scratchFolder,
  startHost,
  type TestHostOptions,
  testPlatform,
  // biome-ignore lint/style/noRestrictedImports: only tests import this file.
} from '@codalus/testkit';
import { onTestFinished } from 'vitest';
import type { HostContext } from '../context.ts';
import { processesPart } from './processes.ts';
import { sandboxPart } from './sandbox.ts';

interface TestSandboxOptions extends TestHostOptions {
  home?: Files;
  variables?: Record<string, string>;
}

interface Started {
  box: Sandboxed;
  ended: Promise<RunResult>;
}

interface TestSandbox {
  sandbox: Sandbox;
  context: HostContext;
  folder: string;
  home: string;
  userDataDir: string;
  /** Runs a shell script in the sandbox, to its end. `stdout` has both streams. */
  run(script: string, options?: SandboxOptions): Promise<RunResult & { denials: Denial[]; notes: readonly string[] }>;
  /** Resolves once the script has printed something. */
  start(script: string): Promise<Started>;
  /** Runs a script outside the sandbox, which must succeed. */
  outside(script: string): Promise<string>;
}

/** For tests: the real sandbox of a real host, with a scratch home. */
export async function openTestSandbox(options: TestSandboxOptions = {}): Promise<TestSandbox> {
  const home = scratchFolder({ '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n', ...options.home });
  const platform = { ...testPlatform, environment: cleanEnvironment({ HOME: home, ...options.variables }) };
  const started = await startHost({ ...options, platform, settings: { 'ai.enabled': true, ...options.settings } });
  onTestFinished(started.dispose);
  const { context, folder, userDataDir } = started;
  const sandbox = await context.use(sandboxPart);
  const processes = context.use(processesPart);
  const shell = (script: string): Parameters<Sandbox['wrap']>[0] => ({
    program: 'sh',
    args: ['-c', script],
    cwd: folder,
  });

  return {
    sandbox,
    context,
    folder,
    home,
    userDataDir,
    async run(script, sandboxOptions) {
      const box = await sandbox.wrap(shell(script), sandboxOptions);
      const result = await processes.run(box.command, { merge: true });
      const denials = await box.denials(result.stdout);
      await box.dispose();
      return { ...result, denials, notes: box.notes };
    },
    async start(script) {
      const box = await sandbox.wrap(shell(script));
      return new Promise((resolve) => {
        const ended = processes.run(box.command, { merge: true, onOutput: () => resolve({ box, ended }) });
      });
    },
    async outside(script) {
      const { code, stdout } = await processes.run(shell(script), { merge: true });
      if (code !== 0) throw new Error(stdout);
      return stdout;
    },
  };
}
