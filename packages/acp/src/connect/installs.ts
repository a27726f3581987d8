import { existsSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CodalusError, type InstallOption } from '@codalus/protocol';
import { describeCommand, type EnvironmentChanges, type Invocation } from '@codalus/system';
import semver from 'semver';
import type { AgentDefinition } from '../catalogue/entries.ts';
import type { AgentCli } from '../catalogue/known-agent.ts';
import { emptyFolder } from '../catalogue/launch.ts';
import { withoutBatchFile } from '../catalogue/npx.ts';
import { hasOwnNode, OWN_NODE_VERSION } from '../catalogue/own-node.ts';
import { downloadNode, type NodeRelease, nodeRelease } from './node-download.ts';
import { badEnding, type ConnectParts, createTranscript, type Job, runInTerminal, throwIfCancelled } from './parts.ts';
import { answerOf, type Survey } from './requirements.ts';

interface Install extends InstallOption {
  invocation?: Invocation;
  release?: NodeRelease;
  /** Where it puts its programs. */
  folder?: string;
}

const NODE_PAGE = 'https://nodejs.org/en/download';
const READ_WINDOWS_PATH =
  "[Console]::OutputEncoding = [Text.Encoding]::UTF8; ('Machine', 'User' | ForEach-Object { [Environment]::GetEnvironmentVariable('Path', $_) }) -join ';'";

function command(label: string, [program = '', ...args]: string[], more: Partial<Install> = {}): Install {
  const invocation = { program, args };
  return { id: label, kind: 'terminal', label, target: describeCommand(invocation), invocation, ...more };
}

function page(url: string): Install {
  return { id: 'page', kind: 'page', label: new URL(url).host, target: url };
}

async function isMine(path: string): Promise<boolean> {
  if (!existsSync(path)) return isMine(dirname(path));
  return access(path, constants.W_OK).then(
    () => true,
    () => false,
  );
}

/** `present` is the Node.js on the `PATH`. A package manager helps only when its own would take that one's place. */
async function nodeFromLinux(least: string, present: string | undefined, parts: ConnectParts): Promise<Install[]> {
  const { machine, processes } = parts;
  if (present && !/^(\/usr)?\/bin\/node$/.test(present)) return [];
  const sudo = machine.isRoot ? [] : ['sudo'];
  const env = { LC_ALL: 'C' };
  const query = ['--quiet', '--cacheonly', 'repoquery', '--latest-limit=1', '--queryformat=%{version}\\n', 'nodejs'];
  const [snap, policy = '', inDnf] = await Promise.all([
    !present && machine.distributions.includes('ubuntu') && processes.find('snap'),
    answerOf({ program: 'apt-cache', args: ['policy', 'nodejs'], env }, parts),
    answerOf({ program: 'dnf', args: query, env }, parts),
  ]);
  const inApt = /Candidate: (?:\d+:)?(.*)/.exec(policy)?.[1];
  const isNewEnough = (version?: string): boolean => semver.gte(semver.coerce(version) ?? '0.0.0', least);
  // NodeSource's package holds npm, and conflicts with the system's.
  const npm = inApt?.includes('nodesource') ? [] : ['npm'];
  const channel = `--channel=${semver.major(OWN_NODE_VERSION)}`;
  return [
    ...(snap
      ? [command('snap', [...sudo, 'snap', 'install', 'node', '--classic', channel], { folder: '/snap/bin' })]
      : []),
    ...(isNewEnough(inApt) ? [command('apt', [...sudo, 'apt-get', 'install', 'nodejs', ...npm])] : []),
    ...(isNewEnough(inDnf) ? [command('dnf', [...sudo, 'dnf', 'install', 'nodejs', 'npm'])] : []),
  ];
}

async function nodeFromManagers(least: string, present: string | undefined, parts: ConnectParts): Promise<Install[]> {
  const { machine, processes } = parts;
  if (machine.system === 'linux') return nodeFromLinux(least, present, parts);
  if (machine.system === 'win32') {
    const words = ['winget', 'install', '--id', 'OpenJS.NodeJS.LTS', '--exact', '--source', 'winget'];
    const winget = command('winget', [...words, '--accept-source-agreements'], { kind: 'command' });
    return (await processes.find('winget')) ? [winget] : [];
  }
  const brew = await processes.find('brew');
  return brew && dirname(present ?? brew) === dirname(brew) ? [command('Homebrew', ['brew', 'install', 'node'])] : [];
}

async function nodeInstalls(
  { entry, known }: AgentDefinition,
  { findings }: Survey,
  parts: ConnectParts,
): Promise<Install[]> {
  const present = findings.find(({ name }) => name === 'Node.js')?.path;
  const wantsOwn = entry.node === 'builtIn';
  const managed = wantsOwn ? [] : await nodeFromManagers(known?.node ?? '18.0.0', present, parts);
  const release = nodeRelease(parts.machine, await parts.processes.environment());
  const isHere = hasOwnNode(parts.userDataDir);
  const own: Install[] =
    release && (managed.length === 0 || isHere)
      ? [
          {
            id: 'own-node',
            kind: 'own-node',
            label: `Codalus's Node.js ${OWN_NODE_VERSION}`,
            target: isHere ? '' : release.url.href,
            release,
          },
        ]
      : [];
  return [...managed, ...own, page(NODE_PAGE)];
}

async function cliFromNpm(spec: string, env: EnvironmentChanges, parts: ConnectParts): Promise<Install[]> {
  const prefix = await answerOf({ program: 'npm', args: ['prefix', '-g'], env }, parts);
  if (!prefix) return [];
  const words = ['npm', 'install', '-g', spec];
  if (parts.machine.system === 'win32') return [command('npm', words, { kind: 'command', folder: prefix })];
  const isWritable = await isMine(join(prefix, 'lib/node_modules'));
  return [command('npm', isWritable ? words : ['sudo', ...words])];
}

async function cliInstalls(cli: AgentCli, env: EnvironmentChanges, parts: ConnectParts): Promise<Install[]> {
  const hasBrew = cli.homebrew && parts.machine.system === 'darwin' && (await parts.processes.find('brew'));
  return [
    ...(cli.npm ? await cliFromNpm(cli.npm, env, parts) : []),
    ...(hasBrew && cli.homebrew ? [command('Homebrew', ['brew', 'install', cli.homebrew])] : []),
    page(cli.page),
  ];
}

/** The ways to get the first program that is missing or too old. */
export async function installsFor(definition: AgentDefinition, found: Survey, parts: ConnectParts): Promise<Install[]> {
  const from = found.findings.find(({ met }) => !met)?.from;
  const cli = definition.known?.cli;
  if (from === 'node') return nodeInstalls(definition, found, parts);
  return from === 'cli' && cli ? cliInstalls(cli, found.env, parts) : [];
}

export async function runInstall(
  install: Install,
  env: EnvironmentChanges,
  parts: ConnectParts,
  job: Job,
): Promise<void> {
  const { invocation, release, target: line, label, folder } = install;
  const { processes } = parts;
  if (release) return downloadNode(release, parts, job);
  if (!invocation) return undefined;
  const cwd = await emptyFolder(parts.userDataDir, 'start');
  const run = await withoutBatchFile({ ...invocation, env, cwd }, processes);
  const exit =
    install.kind === 'terminal'
      ? await runInTerminal({ command: run, name: `Install with ${label}`, line }, parts, job)
      : await processes.run(run, { signal: job.signal, onOutput: createTranscript(job).append });
  throwIfCancelled(job);
  if (folder) processes.extendPath([folder]);
  if (parts.machine.system === 'win32') {
    const path = await answerOf({ program: 'powershell', args: ['-NoProfile', '-Command', READ_WINDOWS_PATH] }, parts);
    processes.extendPath(path?.split(';').filter(Boolean) ?? []);
  }
  const ending = badEnding(exit);
  if (ending) throw new CodalusError('install-failed', `${line} ${ending}.`);
  return undefined;
}
