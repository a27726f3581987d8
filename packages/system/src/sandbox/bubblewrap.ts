import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, readlink, realpath, rm, writeFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { baseName, CodalusError, isInside, parentPath } from '@codalus/protocol';
import type { EnvironmentChanges } from '../processes/environment.ts';
import type { Processes } from '../processes/processes.ts';
import { unlessMissing } from '../storage/file-error.ts';
import { entryAt } from '../storage/lookups.ts';
import { INNER_FOLDER, INNER_PROXY_PORT, openBridges } from './bridges.ts';
import type { Confined, Confinement, Policy, Unavailable } from './confinement.ts';
import { systemMounts } from './layout.ts';
import { type Mount, mountAt } from './mounts.ts';
import { digest } from './private-folders.ts';
import { proxyVariables } from './proxy.ts';

/** Bubblewrap takes no more. */
const MOST_ARGUMENTS = 9000;
const MOST_OUTPUT_CHARACTERS = 200_000_000;
const KILL_MILLISECONDS = 5000;
const ISOLATION = ['--unshare-all', '--unshare-user', '--die-with-parent', '--cap-drop', 'ALL'];
const KERNEL_FOLDERS = ['--proc', '/proc', '--dev', '/dev'];

/** `info` is opened first, so whoever removes `arguments` can tell whether it was in time. */
const START = 'folder=$1; shift; exec "$@" 8>"$folder/info" 9<"$folder/arguments"';

function mountArguments(mounts: readonly Mount[], fileWith: (text: string) => string): string[] {
  const byPath = new Map(mounts.map((mount) => [mount.path, mount]));
  const outermostFirst = [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
  return outermostFirst.flatMap((mount) => {
    if (mount.kind === 'empty') return ['--tmpfs', mount.path];
    if (mount.kind === 'link') return ['--symlink', mount.target, mount.path];
    if (mount.kind === 'text') return ['--ro-bind', fileWith(mount.text), mount.path];
    return [mount.kind === 'read' ? '--ro-bind' : '--bind', mount.source ?? mount.path, mount.path];
  });
}

/** The writable folders on the way to a mount. Renaming one would take what is in it out from under its rule. */
function foldersToPin(mounts: readonly Mount[]): string[] {
  const writable = mounts.filter((mount) => mount.kind === 'write' && (mount.source ?? mount.path) === mount.path);
  const byPath = new Map(mounts.map((mount) => [mount.path, mount]));
  const pinned = new Set<string>();
  for (const { path } of mounts) {
    const between: string[] = [];
    let folder = parentPath(path);
    for (; folder !== '/' && !byPath.has(folder); folder = parentPath(folder)) between.push(folder);
    if (writable.includes(byPath.get(folder) as Mount)) for (const each of between) pinned.add(each);
  }
  return [...pinned];
}

/**
 * The system refuses to rename a folder that has a mount on it, even a mount that a later one has buried. Buried ones
 * leave the workspace one file system, so that files can still be moved and linked between its folders.
 */
function buriedPins(folders: readonly string[], root: string): string[] {
  const deepestFirst = [...folders].sort((a, b) => b.length - a.length);
  return folders.length === 0 ? [] : ['--bind', root, root, ...deepestFirst.flatMap((path) => ['--tmpfs', path])];
}

/** Mounts under /tmp get a folder of their own: in the scratch folder, an earlier command could have left a link. */
async function scratchMounts(mounts: readonly Mount[], scratch: string): Promise<Mount[]> {
  const names = new Set(mounts.flatMap(({ path }) => /^\/tmp\/([^/]+)/.exec(path)?.[1] ?? []));
  const stands: Mount[] = [];
  for (const name of names) {
    const path = `/tmp/${name}`;
    if ((await entryAt(`${scratch}/${name}`))?.isSymbolicLink()) await rm(`${scratch}/${name}`);
    if (!mountAt(mounts, path)) stands.push({ kind: 'empty', path });
  }
  return [{ kind: 'write', path: '/tmp', source: scratch }, ...stands];
}

/** Shows a program that lies outside these mounts, with the libraries beside its `bin` folder. */
function mountsToRun(program: string, mounts: readonly Mount[]): Mount[] {
  const isAbsent = (path: string): boolean => [undefined, 'empty'].includes(mountAt(mounts, path)?.kind);
  const folder = parentPath(program);
  const libraries = baseName(folder) === 'bin' ? ['lib', 'lib64'].map((name) => `${parentPath(folder)}/${name}`) : [];
  const needed = isAbsent(program) ? [program, ...libraries.filter((path) => isAbsent(path) && existsSync(path))] : [];
  return needed.map((path) => ({ kind: 'read', path }));
}

function variableArguments(changes: EnvironmentChanges): string[] {
  return Object.entries(changes).flatMap(([name, value]) =>
    typeof value === 'string' ? ['--setenv', name, value] : ['--unsetenv', name],
  );
}

/** The sandbox's first process, while it lives. Its end is the end of all the others. */
async function firstProcess(folder: string): Promise<number | 'starting' | undefined> {
  const info = await unlessMissing(readFile(`${folder}/info`, 'utf8'));
  if (info === undefined) return undefined;
  const [pid, namespace] = ['child-pid', 'pid-namespace'].map((key) => new RegExp(`"${key}": (\\d+)`).exec(info)?.[1]);
  if (!pid || !namespace) return 'starting';
  // Its number may be another process's by now.
  const actual = await readlink(`/proc/${pid}/ns/pid`).catch(() => undefined);
  const hasEnded = /\) Z /.test(await readFile(`/proc/${pid}/stat`, 'latin1').catch(() => ') Z '));
  return actual === `pid:[${namespace}]` && !hasEnded ? Number(pid) : undefined;
}

async function kill(folder: string): Promise<void> {
  await rm(`${folder}/arguments`, { force: true });
  for (const deadline = performance.now() + KILL_MILLISECONDS; performance.now() < deadline; await pause(2)) {
    const pid = await firstProcess(folder);
    if (pid === undefined) return;
    try {
      if (pid !== 'starting') process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}

async function writeCount(folder: string): Promise<number | undefined> {
  const pid = await firstProcess(folder);
  if (typeof pid !== 'number') return undefined;
  const inner = `/proc/${pid}/root/proc`;
  const names = await readdir(inner).catch(() => undefined);
  if (!names) return undefined;
  const reads = names
    .filter((name) => /^\d/.test(name))
    .map((name) => readFile(`${inner}/${name}/io`, 'latin1').catch(String));
  return (await Promise.all(reads)).reduce((sum, text) => sum + Number(/^syscw: (\d+)/m.exec(text)?.[1] ?? 0), 0);
}

function explain(output: string): Unavailable {
  const reason = `The sandbox couldn't start: ${output.trim().split('\n')[0] || 'bubblewrap gave no reason'}`;
  const fix = /uid map|RTM_NEWADDR/.test(output)
    ? 'Ubuntu 24.04 and later keep bubblewrap from working by default. Run: sudo apt install apparmor-profiles && sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict'
    : 'Let ordinary users create user namespaces (sysctl user.max_user_namespaces and kernel.unprivileged_userns_clone). A container must be started with that permission.';
  return { works: false, reason, fix };
}

/** Linux's sandbox. `search` has the `PATH` to find its programs on. */
export async function openBubblewrap(
  processes: Processes,
  search: EnvironmentChanges,
): Promise<Confinement | Unavailable> {
  const [bwrap, socat] = await Promise.all(['bwrap', 'socat'].map((name) => processes.find(name, search)));
  if (!bwrap || !socat) {
    const missing = [!bwrap && 'bubblewrap', !socat && 'socat'].filter(Boolean);
    return {
      works: false,
      reason: `The sandbox needs ${missing.join(' and ')}, which ${missing.length > 1 ? 'are' : 'is'} not installed.`,
      fix: `Install with your package manager, for example: sudo apt install ${missing.join(' ')}`,
    };
  }
  const [realSocat, help] = await Promise.all([
    realpath(socat),
    processes.run({ program: bwrap, args: ['--help'], cwd: '/' }),
  ]);
  let resetting: Promise<boolean> | undefined;

  function canResetSignals(): Promise<boolean> {
    const trial = { program: '/usr/bin/env', args: ['--default-signal=INT', 'true'], cwd: '/' };
    resetting ??= processes.run(trial).then(
      ({ code }) => code === 0,
      () => false,
    );
    return resetting;
  }

  async function confine({ command, root, folder, network, ...policy }: Policy): Promise<Confined> {
    const inner = `${folder}/inner`;
    await mkdir(inner);
    const bridges = network && (await openBridges({ ...network, folder: inner, socat: realSocat }));
    const shown = [...(network ? mountsToRun(realSocat, policy.mounts) : []), ...policy.mounts];
    // In a namespace of its own, a command could leave buried mounts behind.
    const buries = help.stdout.includes('--disable-userns');
    const pins = foldersToPin(policy.mounts);
    const buried = buries ? pins.filter((path) => isInside(root, path)) : [];
    const mounts: Mount[] = [
      ...(await scratchMounts(shown, policy.scratch)),
      ...pins.filter((path) => !buried.includes(path)).map((path): Mount => ({ kind: 'write', path })),
      ...shown,
      { kind: 'read', path: INNER_FOLDER, source: inner },
    ];
    const texts = new Map<string, string>();
    const fileWith = (text: string): string => {
      const path = `${folder}/${digest(text)}`;
      texts.set(path, text);
      return path;
    };
    const isAround = ({ path }: Mount): boolean => path !== root && isInside(path, root);
    const variables = { ...command.env, ...(network && proxyVariables(INNER_PROXY_PORT)), TMPDIR: '/tmp' };
    const words = [
      ...ISOLATION,
      ...(network ? [] : ['--share-net']),
      ...(buries ? ['--disable-userns'] : []),
      ...KERNEL_FOLDERS,
      ...mountArguments(mounts.filter(isAround), fileWith),
      ...buriedPins(buried, root),
      ...mountArguments(
        mounts.filter((mount) => !isAround(mount)),
        fileWith,
      ),
      ...mounts.flatMap((mount) => (mount.kind === 'empty' && mount.readOnly ? ['--remount-ro', mount.path] : [])),
      ...['--remount-ro', '/', '--chdir', command.cwd, '--info-fd', '8'],
      ...variableArguments(variables),
    ];
    const args = command.args ?? [];
    if (words.length + args.length + 20 > MOST_ARGUMENTS) {
      throw new CodalusError(
        'too-many-hidden',
        'This folder has too many separate never-sent files for the sandbox, which can hide about 2,500. Ignore whole folders, or name generated files in ai.sandbox.buildOutput.',
      );
    }
    if (words.some((word) => word.includes('\0'))) {
      throw new CodalusError('start-failed', "The command's folder or environment holds a null character.");
    }

    // Ctrl+C is for the command. It would otherwise end bubblewrap, and with it a shell or a debugger inside.
    const passesInterrupts = policy.terminal && (await canResetSignals());
    const script = [
      '(',
      'PATH=/usr/bin:/bin:$PATH',
      ...policy.prelude,
      ...(bridges?.script ?? []),
      ') </dev/null >/dev/null 2>&1',
      `exec ${passesInterrupts ? `/usr/bin/env --default-signal=INT,QUIT /bin/sh -c 'exec "$@"' sh ` : ''}"$@"`,
    ];
    texts.set(`${inner}/start`, script.join('\n')).set(`${folder}/arguments`, `${words.join('\0')}\0`);
    await Promise.all([...texts].map(([path, text]) => writeFile(path, text)));
    const start = passesInterrupts ? `trap '' INT QUIT; ${START}` : START;
    const inside = ['/bin/sh', `${INNER_FOLDER}/start`, command.program, ...args];
    return {
      command: {
        program: '/bin/sh',
        args: ['-c', start, 'sandbox', folder, bwrap as string, '--args', '9', '--', ...inside],
        cwd: command.cwd,
      },
      forward: bridges?.forward ?? (async (port) => port),
      kill: () => kill(folder),
      writeCount: () => writeCount(folder),
    };
  }

  return {
    confine,
    explain,
    async runConfined(script, { mounts, variables, input, timeoutMilliseconds }) {
      const args = [
        ...[...ISOLATION, ...KERNEL_FOLDERS, '--clearenv'],
        ...mountArguments([...(await systemMounts()), ...mounts], () => '/dev/null'),
        ...variableArguments({ ...search, ...variables }),
        ...['--', '/bin/sh', '-c', script],
      ];
      const options = { input, timeoutMilliseconds, limit: MOST_OUTPUT_CHARACTERS };
      const { code, truncated, stdout, stderr } = await processes.run({ program: bwrap, args, cwd: '/' }, options);
      if (code !== 0 || truncated) throw new CodalusError('failed', stderr);
      return stdout;
    },
  };
}
