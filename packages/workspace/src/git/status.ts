import { readFile } from 'node:fs/promises';
import {
  type GitChange,
  type GitChangeKind,
  type GitInterruption,
  type GitSide,
  type GitStatus,
  joinPath,
} from '@codalus/protocol';
import { targetAt, unlessMissing } from '@codalus/system';
import type { Repository } from './repository.ts';

const KINDS: Record<string, GitChangeKind> = { A: 'added', C: 'added', D: 'deleted', R: 'renamed' };

/** What git leaves in its folder while it waits. An earlier entry wins: a rebase may be in the middle of a merge. */
const INTERRUPTIONS: [file: string, interruption: GitInterruption][] = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

/** How many fields come before the path, for each kind of record of `--porcelain=v2`. */
const LEADING_FIELDS: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1, '!': 1, '#': 2 };
const ABSENT_MODE = '000000';

/** The change for one of git's status letters. `from` counts only for a rename or a copy. */
export function changeOf(letter: string, path: string, from?: string): GitChange {
  return { path, kind: KINDS[letter] ?? 'modified', ...((letter === 'R' || letter === 'C') && { from }) };
}

export async function interruptionOf({ gitFolder }: Repository): Promise<GitInterruption | undefined> {
  const found = await Promise.all(INTERRUPTIONS.map(([file]) => targetAt(joinPath(gitFolder, file))));
  return INTERRUPTIONS.find((_, index) => found[index])?.[1];
}

async function proposedMessageOf({ gitFolder }: Repository): Promise<string | undefined> {
  const message = await unlessMissing(readFile(joinPath(gitFolder, 'MERGE_MSG'), 'utf8'));
  return message?.replace(/^#.*\n?/gm, '').trim();
}

function parse(repository: Repository, output: string): Omit<GitStatus, 'indexStamp'> {
  const groups: GitStatus['groups'] = { conflicts: [], staged: [], changes: [], untracked: [] };
  const ignored: string[] = [];
  const headers: Record<string, string> = {};
  const records = output.split('\0').values();
  for (const record of records) {
    const fields = record.split(' ');
    const [type = '', letters = '', submodule = ''] = fields;
    const rest = fields.slice(LEADING_FIELDS[type]).join(' ');
    const path = repository.absolute(rest);
    const nested = (type === '?' ? rest.endsWith('/') : submodule.startsWith('S')) && { repository: true };
    if (type === '#') headers[letters] = rest;
    else if (type === '!') ignored.push(path);
    else if (type === '?') groups.untracked.push({ path, kind: 'untracked', ...nested });
    else if (type === 'u') {
      const sides: GitSide[] = ['current', 'incoming'];
      const missingIn = sides.filter((_, index) => fields[4 + index] === ABSENT_MODE);
      groups.conflicts.push({ path, kind: 'conflict', missingIn, ...nested });
    } else if (type === '1' || type === '2') {
      const from = type === '2' ? repository.absolute(records.next().value ?? '') : undefined;
      const [staged = '.', unstaged = '.'] = letters;
      if (staged !== '.') groups.staged.push({ ...changeOf(staged, path, from), ...nested });
      if (unstaged !== '.') groups.changes.push({ ...changeOf(unstaged, path, from), ...nested });
    }
  }
  const { 'branch.oid': head, 'branch.head': branch, 'branch.upstream': name } = headers;
  const [, ahead, behind] = /^\+(\d+) -(\d+)$/.exec(headers['branch.ab'] ?? '') ?? [];
  return {
    kind: 'ready',
    root: repository.root,
    head: head === '(initial)' ? undefined : head,
    branch: branch === '(detached)' ? undefined : branch,
    upstream: name && ahead ? { name, ahead: Number(ahead), behind: Number(behind) } : undefined,
    groups,
    counts: {
      conflicts: groups.conflicts.length,
      staged: groups.staged.length,
      changes: groups.changes.length,
      untracked: groups.untracked.length,
    },
    ignored,
  };
}

/** Every change in the repository, or in `pathspecs`. Renames are always looked for, whatever the configuration says. */
export async function readStatus(
  repository: Repository,
  signal?: AbortSignal,
  pathspecs: string[] = [],
): Promise<GitStatus> {
  // Taken first, so that a write during the look shows as a later change.
  const index = await targetAt(joinPath(repository.gitFolder, 'index'));
  const listing = ['--untracked-files=all', '--ignored=matching', '--find-renames'];
  // Looking inside a submodule would run git there, under settings of its own.
  const args = ['status', '--porcelain=v2', '-z', '--branch', '--ignore-submodules=dirty', ...listing];
  const output = await repository.text([...args, '--', ...pathspecs], { signal });
  const [interrupted, proposedMessage] = await Promise.all([interruptionOf(repository), proposedMessageOf(repository)]);
  const indexStamp = `${index?.ino} ${index?.size} ${index?.mtimeMs}`;
  return { ...parse(repository, output), interrupted, proposedMessage, indexStamp };
}
