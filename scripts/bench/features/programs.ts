import { execFileSync, spawnSync } from 'node:child_process';
import { realpathSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { checkout, cleanEnvironment, type Files, scratchFolder } from '@codalus/testkit';

export const repeated = (count: number, text: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => text(n)).join('');

/** What toolchains need besides a clean environment, to find their parts and to stay offline. */
export const TOOLCHAINS = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
  PYENV_ROOT: process.env.PYENV_ROOT ?? `${homedir()}/.pyenv`,
  // A new cache would have the standard library compiled.
  GOCACHE: spawnSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).stdout?.trim() ?? '',
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CARGO_NET_OFFLINE: 'true',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: 'true',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  MSBUILDDISABLENODEREUSE: '1',
};

/** Runs shell commands in a folder. */
export function shellIn(cwd: string, HOME = scratchFolder()): (command: string) => string {
  const env = cleanEnvironment({ ...TOOLCHAINS, HOME, PATH: `${process.env.PATH}:${checkout}node_modules/.bin` });
  return (command) =>
    execFileSync('sh', ['-c', command], { cwd, env, maxBuffer: 2 ** 30, encoding: 'utf8', stdio: 'pipe' });
}

/** Whether `probe` succeeds. If not, it says that the part is skipped. */
export function isInstalled(name: string, probe: string): boolean {
  try {
    shellIn(scratchFolder())(probe);
    return true;
  } catch {
    console.log(`\n${name} is skipped, since \`${probe}\` fails.`);
    return false;
  }
}

/** A new project, whose `node_modules` is the one that this program is installed in. */
export function projectWith(program: string, files: Files): string {
  const folder = scratchFolder(files);
  const installed = realpathSync(shellIn(folder)(`command -v ${program}`).trim());
  const [packages] = /^.*\/node_modules(?=\/)/.exec(installed) ?? [];
  if (packages) symlinkSync(packages, `${folder}/node_modules`);
  return folder;
}
