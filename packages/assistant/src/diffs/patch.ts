import { unifiedDiff } from '@codalus/broker';
import type { Gate } from '@codalus/gate';
import { CodalusError, type GitChange } from '@codalus/protocol';
import { createVersionReader, type Repository } from '@codalus/workspace/git';

/** What is compared. `after` is absent for the files as they are now. */
export interface Sides {
  changes: GitChange[];
  before?: string;
  after?: string;
}

/** How many files are compared side by side. */
export const PATCHES_AT_ONCE = 8;

/** Gives the patch of any of the changes. Each side is redacted whole, since a hunk can begin inside a secret. */
export function createPatcher(
  gate: Gate,
  repository: Repository,
  { changes, before, after }: Sides,
  signal: AbortSignal,
): (change: GitChange) => Promise<string> {
  const oldPath = ({ path, from = path }: GitChange): string => from;

  function viewsAt(revision: string, paths: string[]): (path: string) => Promise<string> {
    const read = createVersionReader(repository, paths, revision, signal);
    return async (path) => {
      const version = await read(path);
      if (version.kind === 'missing') return '';
      if (version.kind !== 'text') throw new CodalusError(version.kind, version.kind);
      return (await gate.view(path, version.text)).text;
    };
  }

  const paths = changes.map(({ path }) => path);
  const old = before === undefined ? () => '' : viewsAt(before, changes.map(oldPath));
  const now = after ? viewsAt(after, paths) : async (path: string) => (await gate.view(path)).text;
  return async (change) => {
    const [from, to] = await Promise.all([old(oldPath(change)), now(change.path)]);
    return unifiedDiff(from, to).trimEnd() || '(no change that can be shown)';
  };
}
