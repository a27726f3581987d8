import { lstat, readFile, realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isInside, joinPath, parentPath } from '@codalus/protocol';
import { gitConfigEntries } from '../storage/git-config.ts';

/** Where a repository keeps its data. All paths are real. */
export interface Repository {
  top: string;
  /** Holds `HEAD` and the index. */
  own: string;
  /** Holds the objects, the refs and the configuration. It is `own`, except for a linked worktree. */
  common: string;
}

/** Undefined for a link too: sandboxed code may have made it, to have something outside read on its behalf. */
export async function readPlainFile(path: string): Promise<string | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  return stats?.isFile() ? readFile(path, 'utf8') : undefined;
}

async function follow(folder: string, pointer: string | undefined): Promise<string | undefined> {
  return pointer === undefined ? undefined : realpath(resolve(folder, pointer.trim())).catch(() => undefined);
}

/** A `.git` file counts only when the folder that it names points back, as a worktree's and a submodule's do. */
export async function repositoryAt(top: string): Promise<Repository | undefined> {
  const entry = joinPath(top, '.git');
  if ((await lstat(entry).catch(() => undefined))?.isDirectory()) return { top, own: entry, common: entry };
  const own = await follow(top, /^gitdir: *(.+)/.exec((await readPlainFile(entry)) ?? '')?.[1]);
  if (own === undefined) return undefined;
  if ((await follow(own, await readPlainFile(`${own}/gitdir`))) === entry) {
    const common = await follow(own, await readPlainFile(`${own}/commondir`));
    return common === parentPath(parentPath(own)) && !isInside(top, own) ? { top, own, common } : undefined;
  }
  const worktree = new Map(gitConfigEntries((await readPlainFile(`${own}/config`)) ?? '')).get('core.worktree');
  return (await follow(own, worktree)) === top && !isInside(own, top) ? { top, own, common: own } : undefined;
}

/** The repository that the workspace is a part of. One that holds the whole home folder doesn't count. */
export async function repositoryAbove(root: string, home: string): Promise<Repository | undefined> {
  const top = parentPath(root);
  if (isInside(top, home)) return undefined;
  return (await repositoryAt(top)) ?? repositoryAbove(top, home);
}
