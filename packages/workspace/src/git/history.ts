import { CodalusError, type GitChange, type GitCommit } from '@codalus/protocol';
import { type Repository, requireRelative } from './repository.ts';
import { literal } from './runner.ts';
import { changeOf, readStatus } from './status.ts';
import { entryOf, VERSION_SIZE_LIMIT } from './versions.ts';

/** The index against HEAD, the working tree against the index, or a commit against another or against `index`. */
export type Comparison = 'staged' | 'unstaged' | { from: string; to: string };

export interface LogOptions {
  limit: number;
  /** Where to start, or a range such as `main..HEAD`. The default is HEAD. */
  revision?: string;
  /** Only this file's commits, across renames. */
  path?: string;
  signal?: AbortSignal;
}

const COMMIT_FIELDS = ['%H', '%P', '%aN', '%at', '%s', '%b'];
const STATUS_LETTER = /^\n?([A-Z])\d*$/;

/** The configuration may add colours, other programs, or the contents of submodules. */
const PLAIN_DIFF = ['--no-color', '--no-ext-diff', '--no-textconv', '--submodule=short', '--ignore-submodules=dirty'];

/** Takes the records of `--name-status -z` off the end of `reversed`. */
function takeChanges(repository: Repository, reversed: string[]): GitChange[] {
  const changes: GitChange[] = [];
  const takePath = (): string => repository.absolute(reversed.pop() ?? '');
  for (;;) {
    const letter = STATUS_LETTER.exec(reversed.at(-1) ?? '')?.[1];
    if (!letter) return changes;
    reversed.pop();
    const from = letter === 'R' || letter === 'C' ? takePath() : undefined;
    changes.push(changeOf(letter, takePath(), from));
  }
}

/** Where HEAD has the file: a rename that is only staged has left it at its old path. */
export async function pathAtHead(repository: Repository, path: string): Promise<string> {
  // A file that HEAD has is never a rename's target, so the whole index needn't be compared.
  if ((await entryOf(repository, path, 'HEAD'))?.mode.startsWith('100')) return path;
  return (await changesIn(repository, 'staged')).find((change) => change.path === path)?.from ?? path;
}

/** Newest first, and empty before the first commit. */
export async function log(repository: Repository, options: LogOptions): Promise<GitCommit[]> {
  const { limit, revision = 'HEAD', path, signal } = options;
  const file = path && literal(requireRelative(repository, await pathAtHead(repository, path)));
  const output = await repository.text(
    [
      ...['log', '-z', '--no-show-signature', '--no-color', '--encoding=UTF-8', `--max-count=${limit}`],
      `--format=${COMMIT_FIELDS.join('%x00')}`,
      ...(revision === 'HEAD' ? ['--ignore-missing'] : []),
      ...(file ? ['--follow', '--name-status'] : []),
      ...['--end-of-options', revision, '--', ...(file ? [file] : [])],
    ],
    { signal },
  );
  const reversed = output.split('\0').reverse();
  const commits: GitCommit[] = [];
  while (reversed.length > COMMIT_FIELDS.length) {
    const [hash = '', parents = '', author = '', seconds, subject = '', body = ''] = COMMIT_FIELDS.map(() =>
      reversed.pop(),
    );
    const [change] = takeChanges(repository, reversed);
    const time = 1000 * Number(seconds);
    commits.push({
      hash,
      parents: parents.split(' ').filter(Boolean),
      author,
      time,
      subject,
      body: body.trim(),
      change,
    });
  }
  return commits;
}

function sidesOf(comparison: Comparison): string[] {
  if (comparison === 'staged') return ['--cached'];
  if (comparison === 'unstaged') return [];
  const { from, to } = comparison;
  return to === 'index' ? ['--cached', '--end-of-options', from] : ['--end-of-options', from, to];
}

async function listChanges(
  repository: Repository,
  command: string[],
  sides: string[],
  signal?: AbortSignal,
): Promise<GitChange[]> {
  const args = [...command, '-z', '--name-status', '--find-renames', ...PLAIN_DIFF, ...sides, '--'];
  return takeChanges(repository, (await repository.text(args, { signal })).split('\0').reverse());
}

/** Covers the whole repository, because a rename is seen only when both of its paths are looked at. */
export async function changesIn(
  repository: Repository,
  comparison: Comparison,
  signal?: AbortSignal,
): Promise<GitChange[]> {
  if (comparison === 'unstaged') return (await readStatus(repository, signal)).groups.changes;
  return listChanges(repository, ['diff'], sidesOf(comparison), signal);
}

/** A commit, and what it changed against its first parent. */
export async function readCommit(
  repository: Repository,
  revision: string,
  signal?: AbortSignal,
): Promise<{ commit: GitCommit; changes: GitChange[] }> {
  const [commit] = await log(repository, { revision, limit: 1, signal });
  if (!commit) throw new CodalusError('missing', `There is no commit ${revision}.`);
  const command = ['diff-tree', '-r', '--root', '--no-commit-id'];
  return {
    commit,
    changes: await listChanges(repository, command, [...commit.parents.slice(0, 1), commit.hash], signal),
  };
}

/** The unified diff of exactly one change, and of no path but its `path` and `from`. Fails with `too-large`. */
export function patchOf(
  repository: Repository,
  comparison: Comparison,
  { path, from = path }: Pick<GitChange, 'path' | 'from'>,
  signal?: AbortSignal,
): Promise<string> {
  // Even a literal pathspec takes in the contents of a folder that has replaced the file.
  const pathspecs = [...new Set([from, path])]
    .map((each) => requireRelative(repository, each))
    .flatMap((relative) => [literal(relative), `:(exclude)${relative.replace(/[\\*?[]/g, '\\$&')}/?*`]);
  // Left to itself, `git diff` refreshes the index, and takes its lock to do so.
  const settings = ['-c', 'diff.autoRefreshIndex=false', '-c', 'core.quotePath=false'];
  const shape = ['--find-renames', '--src-prefix=a/', '--dst-prefix=b/', ...PLAIN_DIFF];
  const args = [...settings, 'diff', ...shape, ...sidesOf(comparison), '--', ...pathspecs];
  return repository.text(args, { signal, limit: VERSION_SIZE_LIMIT });
}
