import { lstat } from 'node:fs/promises';
import { CodalusError, codeOf, count, foldersUpFrom } from '@codalus/protocol';
import type { Repository } from './repository.ts';
import { readStatus } from './status.ts';

function isTaken(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    (error: unknown) => codeOf(error) === 'ENOTDIR',
  );
}

const NAMES = ['--name-only', '-z', '--no-renames'];

async function listed(repository: Repository, ...args: string[]): Promise<string[]> {
  return (await repository.text([...args, '--'], { mayFail: true })).split('\0').filter(Boolean);
}

/** The files that merging a range's changes writes. One that is no longer tracked here comes back as a conflict. */
export function writtenByMerge(repository: Repository, range: string): Promise<string[]> {
  return listed(repository, 'diff', ...NAMES, '--diff-filter=d', range);
}

async function pullRebases(repository: Repository): Promise<boolean> {
  const read = async (...args: string[]): Promise<string> => (await repository.text(args, { mayFail: true })).trim();
  const branch = await read('branch', '--show-current');
  const setting = (await read('config', `branch.${branch}.rebase`)) || (await read('config', 'pull.rebase'));
  return !/^(false|no|off|0|)$/i.test(setting);
}

/** A rebase passes through each local commit, so it also writes and removes a file that one of them stopped tracking. */
export async function writtenByPull(repository: Repository, strategy?: 'merge' | 'rebase'): Promise<string[]> {
  const incoming = await writtenByMerge(repository, 'HEAD...@{upstream}');
  if (!(strategy ? strategy === 'rebase' : await pullRebases(repository))) return incoming;
  if ((await listed(repository, 'rev-list', '-1', 'HEAD..@{upstream}')).length === 0) return incoming;
  return [...incoming, ...(await listed(repository, 'log', '--format=', ...NAMES, '@{upstream}..HEAD'))];
}

/** Git heeds `--no-overwrite-ignore` in a merge only if that is a fast-forward, and in a pull never. */
export async function requireIgnoredKept(repository: Repository, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  const added = new Set(names.map(repository.absolute));
  const ignored = new Set((await readStatus(repository)).ignored);
  const within = (paths: Set<string>, others: Set<string>): string[] =>
    [...paths].filter((path) => foldersUpFrom(path).some((each) => others.has(each)));
  const lost = new Set(within(ignored, added));
  for (const path of within(added, ignored)) if (await isTaken(path)) lost.add(path);
  const [first, ...others] = lost;
  if (first === undefined) return;
  const more = others.length > 0 ? ` and ${count(others.length, 'other file')}` : '';
  throw new CodalusError(
    'files-in-the-way',
    `That would overwrite ${repository.relative(first)}${more}, which git ignores and has no copy of. Move ${more ? 'them' : 'it'} away first.`,
  );
}
