import type { GitOperation } from '@codalus/protocol';
import { scratchFolder } from '@codalus/testkit';
import type { CommandLine } from './commands.ts';
import { type Subject, subjectOf } from './subject.ts';
import { startTable, type Time } from './table.ts';
import { openWindow, userDataFor } from './window.ts';

async function timeBranches(
  time: Time,
  { run, change }: Subject,
  perform: (operation: GitOperation) => () => Promise<void>,
): Promise<void> {
  const git = (...args: string[]): string => run('git', ...args);
  await time('create a branch', perform({ type: 'createBranch', name: 'side' }), () => git('switch', '-c', 'aside'));
  change(500);
  await time('stash 500', perform({ type: 'stash' }));
  await time('pop them', perform({ type: 'useStash', how: 'pop', hash: git('rev-parse', 'stash').trim() }));
  git('commit', '--all', '--message=Change');
  await time('switch, 500 files', perform({ type: 'switch', reference: 'refs/heads/side' }));
  await time('merge them', perform({ type: 'merge', reference: 'refs/heads/aside' }), () => git('switch', 'timing'));
}

/** Works in a new clone, whose only remote is a folder, so that the subject's own remotes are never reached. */
export async function timeRemotes({ model, program }: CommandLine, { run }: Subject): Promise<void> {
  const [remote, folder] = [scratchFolder(), scratchFolder()];
  run('git', 'clone', '--bare', '--shared', '.', remote);
  run('git', 'clone', '--shared', remote, folder);
  const clone = subjectOf(folder, true);
  const git =
    (...args: string[]) =>
    (): string =>
      clone.run('git', ...args);
  git('switch', '--create', 'timing')();
  const { host, watchBlocks, stop } = await openWindow(clone, userDataFor(model), program, { trust: [] });
  const time = startTable("The window's socket: trust and remotes", watchBlocks);
  const perform = (operation: GitOperation) => (): Promise<void> => host.git.perform(operation);
  try {
    await host.window.start();
    await time(
      'trust, to the first status',
      () => host.window.setTrust({ trusted: true }).then(() => host.git.state()),
      git('status'),
    );
    await host.git.perform({ type: 'setIdentity', name: 'Bench', email: 'bench@example.com' });
    await time('publish a branch', perform({ type: 'publish', remote: 'origin' }), git('push', 'origin', 'HEAD:other'));
    await time('fetch', perform({ type: 'fetch' }), git('fetch'));
    for (const count of [1, 500]) {
      clone.change(count);
      await host.git.stage({});
      await time(`commit ${count}`, perform({ type: 'commit', message: 'Change' }));
      await time(`push ${count}`, perform({ type: 'push' }));
      const back = git('reset', '--hard', 'HEAD~');
      back();
      await time(`pull ${count}`, perform({ type: 'pull' }));
      back();
      await time('  git pull itself', async () => git('pull')());
    }
    await timeBranches(time, clone, perform);
    await time('draft a pull request', () => host.git.draftPullRequest({}));
    await time('withdraw trust', () => host.window.setTrust({ trusted: false }));
  } finally {
    await stop();
  }
}
