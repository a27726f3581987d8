import { lstat, rmdir } from 'node:fs/promises';
import {
  baseName,
  CodalusError,
  codeOf,
  type GitChange,
  type GitSide,
  type GitStatus,
  isInside,
  parentPath,
} from '@codalus/protocol';
import { type Repository, requireRelative } from './repository.ts';
import { literal } from './runner.ts';
import { readStatus } from './status.ts';
import { PATHS_AT_ONCE } from './versions.ts';

/** Git takes no paths for all paths, so with none it is not run. They go through stdin, which has no length limit. */
async function forPaths(repository: Repository, action: string, args: string[], paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const input = paths.map((path) => `${literal(requireRelative(repository, path))}\0`).join('');
  await repository.change(action, [...args, '--pathspec-from-file=-', '--pathspec-file-nul'], { input });
}

/** What git says of a few files, which in a large repository is far quicker than a look at all. */
async function groupsFor(repository: Repository, paths: string[] = []): Promise<GitStatus['groups']> {
  const relatives = paths.flatMap((path) => repository.relative(path) ?? []);
  if (relatives.length > 0 && relatives.length <= PATHS_AT_ONCE) {
    const { groups } = await readStatus(repository, undefined, relatives.map(literal));
    // A file that came or went may be one half of a rename, which shows only beside its other half.
    if (
      Object.values(groups)
        .flat()
        .every(({ kind }) => kind === 'modified' || kind === 'untracked')
    )
      return groups;
  }
  return (await readStatus(repository)).groups;
}

function among(changes: GitChange[], paths: string[] | undefined): GitChange[] {
  const wanted = new Set(paths);
  return paths ? changes.filter(({ path }) => wanted.has(path)) : changes;
}

function bothPaths(changes: GitChange[]): string[] {
  return changes.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from]));
}

/** Without `paths`, everything but conflicts. */
export async function stage(repository: Repository, paths?: string[]): Promise<void> {
  const { changes, untracked, conflicts } = await groupsFor(repository, paths);
  if (!paths && conflicts.length === 0) return void (await repository.change('stage', ['add', '--all']));
  // Updating, unlike adding, also takes a tracked file in an ignored folder.
  const tracked = among([...changes, ...(paths ? conflicts : [])], paths);
  await forPaths(repository, 'stage', ['add', '--update'], bothPaths(tracked));
  await forPaths(repository, 'stage', ['add'], bothPaths(among(untracked, paths)));
}

export async function unstage(repository: Repository, paths?: string[]): Promise<void> {
  const { staged, conflicts } = await groupsFor(repository, paths);
  // With no pathspec at all, a reset would also end a merge.
  if (!paths && conflicts.length === 0) await repository.change('unstage', ['reset', '--quiet', '--', '.']);
  else await forPaths(repository, 'unstage', ['reset', '--quiet'], bothPaths(among(staged, paths)));
}

async function remove({ workspace, root }: Repository, path: string): Promise<void> {
  await workspace.files.delete(path).catch((error: unknown) => {
    if (codeOf(error) !== 'no-trash') throw error;
    return workspace.files.delete(path, { permanently: true });
  });
  // Git knows no empty folders, so those that held only this file go with it.
  const isKept = (folder: string): boolean => folder === root || isInside(folder, workspace.folder ?? root);
  try {
    for (let folder = parentPath(path); !isKept(folder); folder = parentPath(folder)) await rmdir(folder);
  } catch {
    // It holds something else.
  }
}

/** Git would delete whatever has taken the place of a deleted file or of its folder, which the user did not choose. */
async function requireRoom(path: string): Promise<void> {
  const blocked = await lstat(path).then(
    (stats) => stats.isDirectory(),
    (error: unknown) => codeOf(error) === 'ENOTDIR',
  );
  if (blocked)
    throw new CodalusError('exists', `Couldn't bring back ${baseName(path)}: something else is in its place.`);
}

/** Acts on what each file's state is now. Another repository inside this one is never touched. */
export async function discard(repository: Repository, paths: string[]): Promise<void> {
  const { changes, untracked } = await groupsFor(repository, paths);
  const chosen = among([...changes, ...untracked], paths);
  const files = chosen.filter((change) => !change.repository);
  const fresh = files.filter(({ kind }) => kind !== 'modified' && kind !== 'deleted');
  for (const { path } of fresh) await remove(repository, path);
  // These were only announced with `git add -N`: the index has them, empty.
  const announced = fresh.flatMap(({ kind, path }) => (kind === 'untracked' ? [] : path));
  await forPaths(repository, 'discard', ['rm', '--cached', '--quiet'], announced);

  const restored = files.flatMap(({ kind, path, from }) =>
    kind === 'modified' || kind === 'deleted' ? path : (from ?? []),
  );
  await Promise.all(restored.map(requireRoom));
  await forPaths(repository, 'discard', ['restore', '--worktree', '--no-recurse-submodules'], restored);

  const nested = chosen.find((change) => change.repository);
  if (nested) {
    throw new CodalusError('nested', `${baseName(nested.path)} is a repository of its own, so it was left as it is.`);
  }
}

export async function takeSide(repository: Repository, paths: string[], side: GitSide): Promise<void> {
  const conflicts = among((await readStatus(repository)).groups.conflicts, paths);
  if (conflicts.some((change) => change.repository)) {
    throw new CodalusError('nested', 'Check out the commit that you want in the submodule, then mark it as resolved.');
  }
  const gone = bothPaths(conflicts.filter(({ missingIn }) => missingIn?.includes(side)));
  const kept = bothPaths(conflicts.filter(({ missingIn }) => !missingIn?.includes(side)));
  await forPaths(repository, 'resolve', ['rm', '--quiet'], gone);
  await forPaths(repository, 'resolve', ['checkout', side === 'current' ? '--ours' : '--theirs'], kept);
  await forPaths(repository, 'resolve', ['add', '--update'], kept);
}
