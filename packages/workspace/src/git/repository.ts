import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CodalusError, displayPath, foldersUpFrom, isInside, joinPath, messageOf, respelled } from '@codalus/protocol';
import { type Processes, resolveLinks, toContractPath } from '@codalus/system';
import { awaitsAcceptance } from '@codalus/system/sandbox';
import { type FolderTrust, openTrust } from '../state/trust.ts';
import type { Workspace } from '../workspace.ts';
import { createRunner, type Runner, type RunnerOptions } from './runner.ts';

/** A working tree that the user trusts, with the means to run git in it. */
export interface Repository extends Runner {
  workspace: Workspace;
  /** The top of the working tree. Like every path here, it is spelled through the open folder where it lies inside. */
  root: string;
  /** Holds HEAD and the index. A linked worktree has its own. */
  gitFolder: string;
  /** Holds the branches. */
  commonFolder: string;
  /** The path for one of git's, which are relative to the root. */
  absolute(relative: string): string;
  /** Undefined for a path outside the working tree, and for its top. */
  relative(path: string): string | undefined;
}

export interface FinderOptions {
  workspace: Workspace;
  processes: Processes;
  closed: AbortSignal;
  log(text: string): void;
  /** The user has decided anew about a repository above the open folder. */
  onTrustChange(): void;
}

export interface RepositoryFinder {
  /** Fails with the `kind` of a `GitUnavailable` as its code. */
  find(): Promise<Repository>;
  initialize(): Promise<void>;
  trustRoot(root: string): Promise<void>;
}

export class UntrustedRootError extends CodalusError {
  readonly root: string;

  constructor(root: string) {
    super(
      'untrusted-root',
      `This folder is part of the repository ${root}, which you have not trusted. Its settings can name programs that git runs.`,
    );
    this.root = root;
  }
}

function markerIn(folder: string): Promise<Stats | undefined> {
  return lstat(joinPath(folder, '.git')).catch(() => undefined);
}

export function requireRelative(repository: Repository, path: string): string {
  const relative = repository.relative(path);
  if (relative === undefined) throw new CodalusError('outside', `${path} is not in this repository.`);
  return relative;
}

/** Looks for the repository on the disk, so that git never starts anywhere but at the top of a trusted one. */
export function createRepositoryFinder(options: FinderOptions): RepositoryFinder {
  const { workspace, processes, log } = options;
  const rootTrusts = new Map<string, Promise<FolderTrust>>();
  const isPaused = (): boolean => workspace.projectCode.obstacle() === 'paused';
  let known: { key: string; repository: Repository } | undefined;

  async function prerequisites(): Promise<{ folder: string; realFolder: string; program: string }> {
    const { folder, settings, trust } = workspace;
    if (folder === undefined) throw new CodalusError('no-folder', 'Open a folder to see its changes.');
    if (!settings.current()['git.enabled'])
      throw new CodalusError('off', 'Git is turned off by the setting git.enabled.');
    if (!trust.isTrusted()) {
      const why = "A repository's settings can name programs that git runs";
      throw new CodalusError('untrusted', `${why}, so git stays off until you trust this folder.`);
    }
    const program = await processes.find('git');
    if (!program) throw new CodalusError('no-git', 'Git was not found on your PATH. Install it from git-scm.com.');
    return { folder, realFolder: await resolveLinks(folder), program };
  }

  function trustOf(root: string): Promise<FolderTrust> {
    const { userDataDir, watcher } = workspace;
    const opening =
      rootTrusts.get(root) ??
      openTrust({ userDataDir, realFolder: root, watcher, warn: (message) => log(`${message}\n`) }).then((trust) => {
        trust.onChange(options.onTrustChange);
        return trust;
      });
    rootTrusts.set(root, opening);
    return opening;
  }

  /** Git runs outside the sandbox, and so would whatever a repository that was made inside it names. */
  async function requireAccepted(root: string): Promise<void> {
    if (!(await awaitsAcceptance(workspace.userDataDir, joinPath(root, '.git')))) return;
    const cause = 'This repository appeared while a sandboxed command ran, and its settings can name programs';
    throw new CodalusError(
      'unaccepted',
      `${cause}. Git stays off until you accept it in Tools > AI > Review Changed Rules.`,
    );
  }

  /** Undefined when the `.git` in this folder turns out to be no repository. */
  async function describe(setup: RunnerOptions, folder: string, realFolder: string): Promise<Repository | undefined> {
    const { root } = setup;
    let said: string;
    try {
      said = await createRunner(setup).text(['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir']);
    } catch (error) {
      if (/not a git repository \(or any/.test(messageOf(error))) return undefined;
      throw error;
    }
    const [top, gitFolder, commonFolder] = said.split('\n').map((path) => toContractPath(resolve(root, path)));
    // Git took the folder's own files for a bare repository, whose `config` anything could have written.
    if (gitFolder === root) return undefined;
    if (!top || !gitFolder || !commonFolder || (await resolveLinks(top)) !== root) {
      throw new CodalusError('git-failed', `The repository in ${root} keeps its files in ${top}. Open that folder.`);
    }
    const spelled = (real: string): string => respelled(real, realFolder, folder);
    const repository: Repository = {
      ...createRunner({ ...setup, gitFolder }),
      workspace,
      root: spelled(root),
      gitFolder: spelled(gitFolder),
      commonFolder: spelled(commonFolder),
      absolute: (relative) => spelled(joinPath(root, relative.replace(/\/$/, ''))),
      relative(path) {
        const real = respelled(path, folder, realFolder);
        return real !== root && isInside(root, real) ? displayPath(root, real) : undefined;
      },
    };
    return repository;
  }

  async function find(): Promise<Repository> {
    const { folder, realFolder, program } = await prerequisites();
    for (const root of foldersUpFrom(realFolder)) {
      const marker = await markerIn(root);
      if (!marker) continue;
      const rootTrust = root === realFolder ? workspace.trust : await trustOf(root);
      if (!rootTrust.isTrusted()) throw new UntrustedRootError(root);
      await requireAccepted(root);
      const key = JSON.stringify([program, root, marker.ino, marker.isFile() && marker.mtimeMs]);
      if (known?.key === key) return known.repository;
      const isTrusted = (): boolean => workspace.trust.isTrusted() && rootTrust.isTrusted();
      const repository = await describe({ ...options, program, root, isTrusted, isPaused }, folder, realFolder);
      if (!repository) continue;
      known = { key, repository };
      return repository;
    }
    throw new CodalusError('no-repository', 'This folder is not in a git repository.');
  }

  return {
    find,
    async initialize() {
      const { realFolder: root, program } = await prerequisites();
      if (await markerIn(root)) await requireAccepted(root);
      const runner = createRunner({ ...options, program, root, isTrusted: workspace.trust.isTrusted, isPaused });
      await runner.change('create a repository', ['init']);
    },
    async trustRoot(root) {
      const trust = await rootTrusts.get(root);
      if (!trust) throw new CodalusError('outside', `${root} is not the repository of this folder.`);
      await trust.set(true);
    },
  };
}
