import { chmodSync } from 'node:fs';
import type { GitOperation, HostClient } from '@codalus/protocol';
import { scratchFolder, writeFiles } from '@codalus/testkit';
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
  git('branch', 'other');
  change(500);
  await time('stash 500', perform({ type: 'stash' }));
  await time('pop them', perform({ type: 'useStash', how: 'pop', hash: git('rev-parse', 'stash').trim() }));
  git('commit', '--all', '--message=Change');
  await time('switch, 500 files', perform({ type: 'switch', reference: 'refs/heads/side' }));
  await time('merge them', perform({ type: 'merge', reference: 'refs/heads/aside' }), () => git('switch', 'timing'));
  await time('rename a branch', perform({ type: 'renameBranch', from: 'side', to: 'done' }), () =>
    git('branch', '--move', 'other', 'old'),
  );
  await time('delete it', perform({ type: 'deleteBranch', reference: 'refs/heads/done', force: true }), () =>
    git('branch', '-D', 'old'),
  );
}

async function timeConflicts(time: Time, { run, folder, path }: Subject, { git }: HostClient): Promise<void> {
  const names = Array.from({ length: 200 }, (_, n) => `both/${n}.txt`);
  for (const branch of ['aside', 'timing']) {
    run('git', 'switch', branch);
    writeFiles(folder, Object.fromEntries(names.map((name) => [name, branch])));
    run('sh', '-c', 'git add both && git commit --message=Both');
  }
  const merge = async (): Promise<void> => {
    await git.perform({ type: 'merge', reference: 'refs/heads/aside' }).catch(() => {});
    const state = await git.state();
    if (state.kind !== 'ready' || state.groups.conflicts.length !== names.length) throw new Error('No conflicts.');
  };
  await time('merge, to a list of 200 conflicts', merge);
  await time(
    'abort it',
    () => git.perform({ type: 'abort' }),
    () => run('sh', '-c', 'git merge aside; git merge --abort'),
  );
  await merge();
  await time('take one side of them', () => git.takeSide({ paths: names.map(path), side: 'incoming' }));
  await time('finish the merge', () => git.perform({ type: 'continue' }));
  await time('undo that commit', () =>
    git.perform({ type: 'undoCommit', hash: run('git', 'rev-parse', 'HEAD').trim() }),
  );
}

/** `gh` is a script that only prints an address. */
async function timePullRequests(time: Time, { run }: Subject, host: HostClient, gh: string): Promise<void> {
  let base = '';
  await time('draft a pull request', async () => ({ base } = await host.git.draftPullRequest({})));
  await time('its text, by the model', () => host.actions.pullRequestText({ base }));
  run('git', 'remote', 'set-url', 'origin', 'git@github.example:team/app.git');
  for (const through of ['gh', 'browser'] as const)
    for (const length of [20, 60_000]) {
      const request = { base, title: 'Change', description: ''.padEnd(length, 'Some words. '), draft: false };
      await time(
        `submit it through ${through}, ${length} characters`,
        () => host.git.submitPullRequest({ ...request, hosting: 'github', through }),
        () => run('git', 'status') + run(gh),
      );
    }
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
  const bin = scratchFolder({ gh: '#!/bin/sh\ncat > /dev/null\necho https://github.example/team/app/pull/7\n' });
  chmodSync(`${bin}/gh`, 0o755);
  const env = { PATH: `${bin}:${process.env.PATH}`, GIT_ALLOW_PROTOCOL: 'file' };
  const { host, watchBlocks, stop } = await openWindow(clone, userDataFor(model), program, { trust: [], env });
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
    const diverge = (): string =>
      clone.run(
        'sh',
        '-c',
        'git reset --hard @{upstream}~ && echo 1 > own.txt && git add own.txt && git commit --message=Own',
      );
    diverge();
    await time('pull 500, with rebase', perform({ type: 'pull', strategy: 'rebase' }));
    diverge();
    await time('  git pull itself', async () => git('pull', '--rebase')());
    await timeBranches(time, clone, perform);
    await timeConflicts(time, clone, host);
    await timePullRequests(time, clone, host, `${bin}/gh`);
    await time('withdraw trust', () => host.window.setTrust({ trusted: false }));
  } finally {
    await stop();
  }
}
