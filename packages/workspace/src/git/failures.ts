import { CodalusError } from '@codalus/protocol';

const MOST_QUOTED_LINES = 6;
const MOST_QUOTED_CHARACTERS = 600;

/** What git says, the code that lets a window offer the fix, and the same in plain words. The first match wins. */
const CAUSES: [says: RegExp, code: string, words: string][] = [
  [
    /^CONFLICT \(/m,
    'conflicts',
    'Some changes conflict. Resolve the files under Conflicts, and mark each as resolved.',
  ],
  [
    /unmerged files|resolve your current index|unresolved conflict|needs merge/,
    'conflicts',
    'Resolve the files under Conflicts first, and mark each as resolved.',
  ],
  [
    /Please tell me who you are|empty ident name/,
    'no-identity',
    'Git needs your name and email address, which it records in each commit.',
  ],
  [
    /index\.lock': File exists/,
    'locked',
    'Another git program is working in this repository. Try again when it has ended; if it crashed, delete index.lock in the .git folder.',
  ],
  [
    /dubious ownership/,
    'other-owner',
    'This repository belongs to another user, so git refuses it. If you trust it, add it to safe.directory in your git configuration.',
  ],
  [
    /untracked working tree files? .*would be (overwritten|removed)/,
    'files-in-the-way',
    'That would overwrite files that git does not track. Move them away first: Output names them.',
  ],
  [
    /would be overwritten by|You have unstaged changes|index contains uncommitted changes/,
    'local-changes',
    'That would overwrite changes that you have not committed. Commit or stash them first.',
  ],
  [/is not fully merged/, 'not-merged', 'That branch has commits that are not merged.'],
  [
    /how to reconcile divergent|Not possible to fast-forward/,
    'diverged',
    'Both this branch and the remote have new commits. Merge them, or rebase yours on top.',
  ],
  [
    /\[rejected\].*\((fetch first|non-fast-forward|stale info|remote ref updated since checkout)\)/,
    'behind',
    'The remote has commits that this branch lacks. Pull them first, then push.',
  ],
  [
    /no upstream branch|no tracking information|but no such ref was fetched/,
    'no-upstream',
    'This branch is not on a remote. Publish it first.',
  ],
  [/No configured push destination|No remote repository specified/, 'no-remote', 'This repository has no remote yet.'],
  [/not currently on a branch/, 'detached', 'No branch is checked out. Create one here, or switch to one.'],
  [
    /Authentication failed|Permission denied \(|returned error: 40[13]/,
    'authentication',
    'The remote refused your sign-in. Check your name and password, token or key, and that it has access.',
  ],
  [
    /Host key verification failed/,
    'host-key',
    "The server's SSH key is unknown or has changed. Output has the details.",
  ],
  [
    /Could not resolve host|Failed to connect|Couldn't connect|Connection (refused|timed out)|Network is unreachable/,
    'unreachable',
    "The remote can't be reached. Check its address and your connection.",
  ],
  [/^(nothing( added)?|no changes added) to commit/m, 'nothing-to-commit', 'Nothing is staged to commit.'],
];

/** An address may carry a password, and its user name may be a token. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^\s/]+@/gi, '$1');
}

/** The error for a git command that failed, from all that it printed. `action` reads as in "Couldn't push". */
export function failure(action: string, output: string): CodalusError {
  const cause = CAUSES.find(([says]) => says.test(output));
  if (cause) return new CodalusError(cause[1], cause[2]);
  const said = withoutCredentials(output)
    .split('\n')
    .filter((line) => line.trim() !== '' && !line.startsWith('hint:'))
    .slice(-MOST_QUOTED_LINES)
    .map((line) => line.replace(/^(fatal|error): /, '').trimEnd())
    .join('\n')
    .slice(-MOST_QUOTED_CHARACTERS);
  return new CodalusError('git-failed', `Couldn't ${action}. ${said || 'Git, or a hook, stopped without a reason.'}`);
}
