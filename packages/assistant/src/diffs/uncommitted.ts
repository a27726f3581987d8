import type { GitChange } from '@codalus/protocol';
import { type Repository, readStatus } from '@codalus/workspace/git';
import type { Sides } from './patch.ts';

/** One change for each file that differs from the last commit, on disk or, for those in `unsaved`, in an editor. */
export async function uncommitted(
  repository: Repository,
  unsaved: readonly string[],
  signal: AbortSignal,
): Promise<Sides> {
  const { groups, head } = await readStatus(repository, signal);
  // Git's own entry for a file wins, and of those a staged rename, which knows the file's name at HEAD.
  const all = [
    ...unsaved.map((path): GitChange => ({ path, kind: 'modified' })),
    ...groups.untracked,
    ...groups.staged,
    ...groups.changes,
    ...groups.conflicts,
    ...groups.staged.filter(({ from }) => from),
  ];
  const changes = [...new Map(all.map((change) => [change.path, change])).values()];
  return { changes: changes.sort((one, other) => (one.path < other.path ? -1 : 1)), before: head && 'HEAD' };
}
