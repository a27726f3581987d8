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

/** Git heeds `--no-overwrite-ignore` in a merge only if that is a fast-forward, and in a pull never. */
export async function requireIgnoredKept(repository: Repository, incoming: string): Promise<void> {
  const args = ['diff', '--name-only', '-z', '--no-renames', '--diff-filter=A', `HEAD...${incoming}`, '--'];
  const names = (await repository.text(args, { mayFail: true })).split('\0').filter(Boolean);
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
