import { CodalusError, type GitOperation } from '@codalus/protocol';
import { log } from './history.ts';
import { requireIgnoredKept, writtenByMerge, writtenByPull } from './ignored-files.ts';
import { describeReference, references, remotes, stashes } from './references.ts';
import type { Repository } from './repository.ts';
import { interruptionOf, readStatus } from './status.ts';

/** One git command. `action` reads as in "Couldn't push". */
export interface Step {
  action: string;
  args: string[];
  input?: string;
  /** Throws if what the steps before it have brought makes it unsafe. */
  check?(): Promise<void>;
}

type Operation<Type> = Extract<GitOperation, { type: Type }>;

/** By default git silently replaces an ignored file, such as `.env`, when the other branch tracks one of that name. */
const KEEP_IGNORED = '--no-overwrite-ignore';

const step = (action: string, ...args: (string | false | undefined)[]): Step => ({
  action,
  args: args.filter((arg) => typeof arg === 'string'),
});

/** Splits `origin/feature/x`. A remote's name may have slashes too. */
export async function remoteBranch(repository: Repository, name: string): Promise<{ remote: string; branch: string }> {
  const remote = (await remotes(repository)).findLast((each) => name.startsWith(`${each}/`));
  if (!remote) throw new CodalusError('no-remote', `The remote of ${name} is no longer set up.`);
  return { remote, branch: name.slice(remote.length + 1) };
}

function commit({ message, amend }: Operation<'commit'>): Step {
  if (message.trim() !== '') return { ...step('commit', 'commit', amend && '--amend', '--file=-'), input: message };
  if (amend) return step('commit', 'commit', '--amend', '--no-edit');
  throw new CodalusError('no-message', 'Write a commit message first.');
}

async function undoCommit(repository: Repository, hash: string): Promise<Step> {
  const [last] = await log(repository, { limit: 1 });
  if (last?.hash !== hash) throw new CodalusError('stale', 'That is no longer the last commit.');
  const [parent] = last.parents;
  if (parent) return step('undo the commit', 'reset', '--soft', parent);
  throw new CodalusError('first-commit', "The first commit can't be undone. Amend it instead.");
}

async function switchTo(repository: Repository, reference: string): Promise<Step> {
  const { kind, name } = describeReference(reference);
  const switching = (...args: string[]): Step => step(`switch to ${name}`, 'switch', KEEP_IGNORED, ...args);
  if (kind === 'tag') return switching('--detach', reference);
  const branch = kind === 'remote' ? (await remoteBranch(repository, name)).branch : name;
  const isLocal = kind === 'branch' || (await references(repository)).some(({ id }) => id === `refs/heads/${branch}`);
  return isLocal ? switching('--no-guess', '--', branch) : switching('--track', `--create=${branch}`, reference);
}

async function deleteBranch(repository: Repository, { reference, force }: Operation<'deleteBranch'>): Promise<Step> {
  const { kind, name } = describeReference(reference);
  const action = `delete ${name}`;
  if (kind === 'tag') throw new CodalusError('invalid-input', `${name} is a tag, not a branch.`);
  if (kind === 'branch') return step(action, 'branch', '--delete', force && '--force', '--', name);
  const { remote, branch } = await remoteBranch(repository, name);
  return step(action, 'push', '--progress', '--delete', '--', remote, `refs/heads/${branch}`);
}

async function merge(repository: Repository, reference: string): Promise<Step> {
  const { name } = describeReference(reference);
  await requireIgnoredKept(repository, await writtenByMerge(repository, `HEAD...${reference}`));
  // The short name makes the better commit message, unless a tag or another branch shares it.
  const isShared = (await references(repository)).some((other) => other.name === name && other.id !== reference);
  return step(`merge ${name}`, 'merge', '--no-edit', KEEP_IGNORED, '--', isShared ? reference : name);
}

/** `git pull` has no pause between its fetch and its merge, so what it will bring is fetched and looked at before. */
function pull(repository: Repository, { strategy }: Operation<'pull'>): Step[] {
  const strategies = { merge: ['--no-rebase', '--ff'], rebase: ['--rebase'] };
  const pulling = step('pull', 'pull', '--progress', ...(strategy ? strategies[strategy] : []));
  return [
    step('pull', 'fetch', '--progress'),
    { ...pulling, check: async () => requireIgnoredKept(repository, await writtenByPull(repository, strategy)) },
  ];
}

async function finish(repository: Repository, how: 'continue' | 'abort'): Promise<Step> {
  const interrupted = await interruptionOf(repository);
  if (!interrupted) throw new CodalusError('stale', `There is no merge or rebase to ${how}.`);
  return step(`${how} the ${interrupted}`, interrupted, `--${how}`);
}

async function stash(repository: Repository, message: string | undefined): Promise<Step> {
  const { counts } = await readStatus(repository);
  if (!Object.values(counts).some(Boolean)) throw new CodalusError('no-changes', 'There are no changes to stash.');
  return step('stash', 'stash', 'push', '--include-untracked', message ? `--message=${message}` : undefined);
}

async function useStash(repository: Repository, { how, hash }: Operation<'useStash'>): Promise<Step> {
  // Stashes are numbered from the newest, so a number that was shown a while ago may be another's by now.
  const position = (await stashes(repository)).findIndex((each) => each.hash === hash);
  if (position < 0) throw new CodalusError('stale', 'That stash no longer exists.');
  if (how !== 'drop') await requireIgnoredKept(repository, await writtenByMerge(repository, `${hash}^..${hash}`));
  return step(`${how} the stash`, 'stash', how, `stash@{${position}}`);
}

/** The commands that carry out an operation in the repository as it is now. */
export async function stepsFor(repository: Repository, operation: GitOperation): Promise<Step[]> {
  switch (operation.type) {
    case 'commit':
      return [commit(operation)];
    case 'undoCommit':
      return [await undoCommit(repository, operation.hash)];
    case 'switch':
      return [await switchTo(repository, operation.reference)];
    case 'createBranch':
      return [
        step('create the branch', 'switch', KEEP_IGNORED, '--no-track', `--create=${operation.name}`, operation.from),
      ];
    case 'renameBranch':
      return [step('rename the branch', 'branch', '--move', '--', operation.from, operation.to)];
    case 'deleteBranch':
      return [await deleteBranch(repository, operation)];
    case 'merge':
      return [await merge(repository, operation.reference)];
    case 'continue':
    case 'abort':
      return [await finish(repository, operation.type)];
    case 'stash':
      return [await stash(repository, operation.message)];
    case 'useStash':
      return [await useStash(repository, operation)];
    case 'fetch':
      if ((await remotes(repository)).length > 0) return [step('fetch', 'fetch', '--all', '--progress')];
      throw new CodalusError('no-remote', 'This repository has no remote yet.');
    case 'pull':
      return pull(repository, operation);
    case 'push':
      // A forced push names its branch, whatever `push.default` says, and replaces only commits that the user has had.
      return operation.force
        ? [
            step(
              'push',
              '-c',
              'push.default=upstream',
              'push',
              '--progress',
              '--force-with-lease',
              '--force-if-includes',
            ),
          ]
        : [step('push', 'push', '--progress')];
    case 'publish':
      return [step('publish', 'push', '--progress', '--set-upstream', '--', operation.remote, 'HEAD')];
    case 'addRemote':
      return [step('add the remote', 'remote', 'add', '--', operation.name, operation.url)];
    case 'setIdentity':
      return [
        step('store your name', 'config', '--global', 'user.name', operation.name),
        step('store your address', 'config', '--global', 'user.email', operation.email),
      ];
  }
}
