import { resolve } from 'node:path';
import { codeOf, joinPath, parentPath } from '@codalus/protocol';
import { gitConfigEntries, resolveLinks, targetAt, toContractPath } from '@codalus/system';
import type { ReadSmallFile } from '../small-files.ts';

/** Where git looks for the user's own configuration. */
export interface UserEnvironment {
  home: string;
  variables: Record<string, string | undefined>;
}

/** What git's configuration says about ignoring. Git isn't run: it may be missing, or the folder untrusted. */
export interface GitConfiguration {
  /** The user's ignore files for all repositories. Conditional includes can name more than one. */
  excludesFiles: string[];
  ignoreCase: boolean;
}

/** Git's own limit. */
const INCLUDE_DEPTH = 10;

function pathFrom(folder: string, path: string): string {
  return toContractPath(resolve(folder, path));
}

/** The folder with the `config` and `info/exclude` of the repository whose top is `folder`, if it is one. */
export async function findGitFolder(folder: string, read: ReadSmallFile): Promise<string | undefined> {
  const entry = joinPath(folder, '.git');
  const stats = await targetAt(entry);
  if (!stats) return undefined;
  if (stats.isDirectory()) return resolveLinks(entry);
  // A submodule or a linked worktree has a file that points to its git folder. Worktrees share a common one.
  const pointer = /^gitdir: *(.+)/.exec((await read(entry))?.text ?? '')?.[1];
  if (pointer === undefined) return undefined;
  const own = await resolveLinks(pathFrom(await resolveLinks(folder), pointer.trim()));
  const common = await read(joinPath(own, 'commondir'));
  return common ? pathFrom(own, common.text.trim()) : own;
}

/** Git skips configuration in a home folder that it may not enter, as after `sudo -u`. */
async function isReachable(path: string): Promise<boolean> {
  return targetAt(path).then(
    () => true,
    (error) => codeOf(error) !== 'EACCES',
  );
}

/** Reads the system's, the user's and the repository's configuration, in git's order. */
export async function readGitConfiguration(
  top: string,
  gitFolder: string | undefined,
  { home, variables }: UserEnvironment,
  read: ReadSmallFile,
): Promise<GitConfiguration> {
  const userFolder = joinPath(variables.XDG_CONFIG_HOME || joinPath(home, '.config'), 'git');
  const expand = (folder: string, path: string): string =>
    pathFrom(
      folder,
      path.replace(/^~(?=\/)/, () => home),
    );
  const defaultFile = pathFrom(userFolder, 'ignore');
  const found: GitConfiguration = {
    excludesFiles: (await isReachable(defaultFile)) ? [defaultFile] : [],
    ignoreCase: false,
  };

  async function apply(path: string, conditional: boolean, depth: number): Promise<void> {
    if (depth > INCLUDE_DEPTH || !(await isReachable(path))) return;
    for (const [name, value] of gitConfigEntries((await read(path))?.text ?? '')) {
      if (name === 'core.ignorecase') found.ignoreCase = /^(true|yes|on|1)$/i.test(value);
      // An include's condition isn't evaluated. What it names is added, and so can only exclude more.
      if (name === 'core.excludesfile' && !conditional) found.excludesFiles = [];
      if (name === 'core.excludesfile' && value) found.excludesFiles.unshift(expand(top, value));
      if (/^include(if)?\.path$/.test(name) && value) {
        await apply(expand(parentPath(path), value), conditional || name === 'includeif.path', depth + 1);
      }
    }
  }

  const userFiles = variables.GIT_CONFIG_GLOBAL
    ? [variables.GIT_CONFIG_GLOBAL]
    : [joinPath(userFolder, 'config'), joinPath(home, '.gitconfig')];
  const files = [
    ...(variables.GIT_CONFIG_NOSYSTEM ? [] : [variables.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig']),
    ...userFiles,
    ...(gitFolder ? [joinPath(gitFolder, 'config')] : []),
  ];
  for (const file of files) await apply(toContractPath(file), false, 0);
  return found;
}
