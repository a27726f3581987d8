import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import type { GitOperation, GitProgress } from '@codalus/protocol';
import { cleanEnvironment, isRunning, scratchFolder } from '@codalus/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchRemote, scratchRepository } from '../../../testkit/src/git.ts';
import { EVENTUALLY, type GitHost, startGitHost } from '../../../testkit/src/git-host.ts';
import { startGitServer } from '../../../testkit/src/git-server.ts';

const failsWith = (ide: GitHost, operation: GitOperation, code: string) =>
  expect(ide.git.perform(operation)).rejects.toMatchObject({ code });

/** Gives the answers in order, and returns the prompts. */
async function performAnswering(ide: GitHost, operation: GitOperation, answers: (string | null)[]) {
  const prompts: GitProgress[] = [];
  await ide.git.perform(operation, {
    onProgress(progress) {
      if (progress.type !== 'prompt') return;
      void ide.git.answer({ id: progress.id, text: answers[prompts.push(progress) - 1] ?? null });
    },
  });
  return prompts;
}

describe('commits', () => {
  test('are made, amended and undone with the message as typed', async () => {
    const repository = scratchRepository({ 'a.txt': '1\n' });
    const ide = await startGitHost(repository);
    await failsWith(ide, { type: 'commit', message: 'Empty' }, 'nothing-to-commit');
    ide.write({ 'a.txt': '2\n' });
    await ide.git.stage({});
    await failsWith(ide, { type: 'commit', message: ' \n' }, 'no-message');
    const message = '--fix "$(quotes)" é\n\n#12 stays';
    await ide.git.perform({ type: 'commit', message });
    ide.write({ 'b.txt': '' });
    await ide.git.stage({});
    await ide.git.perform({ type: 'commit', message: '', amend: true });
    expect(repository.git('log', '--format=%B')).toBe(`${message}\n\nStart\n`);
    await ide.git.perform({ type: 'undoCommit', hash: repository.git('rev-parse', 'HEAD') });
    expect(await ide.summary()).toEqual(['staged modified a.txt', 'staged added b.txt']);
  });

  test("a hook's refusal is quoted, and cancelling ends what a hook started", async () => {
    const repository = scratchRepository({ 'a.txt': '' });
    const ide = await startGitHost(repository);
    const amend = { type: 'commit', message: 'x', amend: true } as const;
    repository.hook('pre-commit', String.raw`printf '\033[31mlint: no good\033[0m\n'; exit 1`);
    await expect(ide.git.perform(amend)).rejects.toThrow("Couldn't commit. lint: no good");
    expect(await ide.output()).toContain('> git commit --amend --file=-\nlint: no good\n');

    repository.hook('pre-commit', 'sleep 600 & echo "$!"; wait');
    const cancel = new AbortController();
    let pid = 0;
    const onProgress = (progress: GitProgress) => {
      if (progress.type === 'step') pid = Number(progress.text);
      cancel.abort();
    };
    await expect(ide.git.perform(amend, { signal: cancel.signal, onProgress })).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect(pid).toBeGreaterThan(0);
    await ide.git.stage({});
    if (process.platform !== 'win32') await expect.poll(() => isRunning(pid), EVENTUALLY).toBe(false);
    expect(repository.git('log', '--format=%s')).toBe('Start');
  });

  test('a missing identity is named, and can be set', async () => {
    const repository = scratchRepository({ 'a.txt': '' });
    repository.git('config', '--remove-section', 'user');
    repository.git('config', 'user.useConfigOnly', 'true');
    const ide = await startGitHost(repository);
    await failsWith(ide, { type: 'commit', message: 'x', amend: true }, 'no-identity');
    await ide.git.perform({ type: 'setIdentity', name: 'New Name', email: 'new@example.com' });
    await ide.git.perform({ type: 'commit', message: 'x', amend: true });
    expect(repository.git('log', '--format=%cn')).toBe('New Name');
  });
});

describe('branches', () => {
  test('are created, renamed, switched and deleted, and lose nothing unasked', async () => {
    const repository = scratchRepository({ 'a.txt': '1\n', '.gitignore': 'local.txt\n' });
    const ide = await startGitHost(repository);
    await expect(ide.git.perform({ type: 'createBranch', name: 'a..b' })).rejects.toThrow('not a valid branch name');
    await ide.git.perform({ type: 'createBranch', name: 'draft' });
    await ide.git.perform({ type: 'renameBranch', from: 'draft', to: 'feature/x' });
    repository.commit('Feature', { 'a.txt': '2\n', '.gitignore': '', 'local.txt': 'tracked' });
    const [main, feature] = ['refs/heads/main', 'refs/heads/feature/x'];
    ide.write({ 'a.txt': 'unsaid\n' });
    await failsWith(ide, { type: 'switch', reference: main }, 'local-changes');
    await ide.git.discard({ paths: [ide.path('a.txt')] });
    await ide.git.perform({ type: 'switch', reference: main });
    ide.write({ 'local.txt': 'mine' });
    await failsWith(ide, { type: 'switch', reference: feature }, 'files-in-the-way');
    await failsWith(ide, { type: 'deleteBranch', reference: feature }, 'not-merged');
    await ide.git.perform({ type: 'deleteBranch', reference: feature, force: true });
    expect(await ide.git.references()).toMatchObject([{ kind: 'branch', name: 'main', subject: 'Start' }]);
  });

  test('a merge with conflicts can be aborted, or resolved and continued with no editor', async () => {
    const repository = scratchRepository({ 'a.txt': '0\n', 'b.txt': '0\n', 'c.txt': '0\n' });
    repository.git('switch', '--create', 'side');
    rmSync(`${repository.folder}/b.txt`);
    repository.commit('Side', { 'a.txt': 'side\n', 'c.txt': 'side\n' });
    repository.git('switch', 'main');
    repository.commit('Main', { 'a.txt': 'main\n', 'b.txt': 'main\n' });
    repository.git('config', 'core.editor', 'false');
    const ide = await startGitHost(repository);
    const merge = { type: 'merge', reference: 'refs/heads/side' } as const;
    await failsWith(ide, merge, 'conflicts');
    await ide.git.perform({ type: 'abort' });
    expect(await ide.summary()).toEqual([]);

    await failsWith(ide, merge, 'conflicts');
    await ide.git.unstage({});
    await ide.git.stage({});
    expect(await ide.status()).toMatchObject({
      interrupted: 'merge',
      proposedMessage: "Merge branch 'side'",
      groups: { conflicts: [{ missingIn: [] }, { missingIn: ['incoming'] }] },
    });
    expect(await ide.git.read({ path: ide.path('a.txt'), revision: 'index' })).toEqual({ kind: 'conflict' });
    await failsWith(ide, { type: 'continue' }, 'conflicts');
    await ide.git.takeSide({ paths: [ide.path('a.txt'), ide.path('b.txt')], side: 'incoming' });
    await ide.git.perform({ type: 'continue' });
    expect([ide.read('a.txt'), ide.read('c.txt'), existsSync(ide.path('b.txt'))]).toEqual(['side\n', 'side\n', false]);
    expect((await ide.git.log({ limit: 1 }))[0]?.parents).toHaveLength(2);
  });

  test('a pull and a merge overwrite no ignored file', async () => {
    const repository = scratchRepository({ '.gitignore': '.env\nout/\n' });
    const { colleague } = scratchRemote(repository);
    colleague.commit('Theirs', { '.gitignore': '', '.env': 'theirs', 'out/a': 'theirs', 'out/b': 'theirs' });
    colleague.git('push', 'origin', 'main');
    repository.commit('Mine', { 'a.txt': '', '.env': 'mine', 'out/a': 'mine', 'out/c': 'mine' });
    const ide = await startGitHost(repository);
    await expect(ide.git.perform({ type: 'pull', strategy: 'merge' })).rejects.toThrow('overwrite .env and 1 other');
    const merge = { type: 'merge', reference: 'refs/remotes/origin/main' } as const;
    await expect(ide.git.perform(merge)).rejects.toThrow('overwrite .env and 1 other file,');
    rmSync(ide.path('.env'));
    await expect(ide.git.perform({ type: 'pull', strategy: 'rebase' })).rejects.toThrow('overwrite out/a,');
    rmSync(ide.path('out/a'));
    await ide.git.perform(merge);
    expect(['.env', 'out/c'].map(ide.read)).toEqual(['theirs', 'mine']);
  });

  test('a file that is no longer tracked survives a rebase, and changes to it from elsewhere', async () => {
    const repository = scratchRepository({ '.env': 'old' });
    const { colleague } = scratchRemote(repository);
    const ide = await startGitHost(repository);
    ide.write({ '.env': 'stashed' });
    repository.git('stash');
    repository.git('rm', '--cached', '.env');
    repository.commit('Ignore it', { '.gitignore': '.env\n', '.env': 'mine' });
    const refuses = (operation) => expect(ide.git.perform(operation)).rejects.toThrow('overwrite .env,');
    const push = (files) => [colleague.commit('Theirs', files), colleague.git('push', 'origin', 'main')];

    await refuses({ type: 'useStash', how: 'apply', hash: repository.git('rev-parse', 'stash') });
    await ide.git.perform({ type: 'pull', strategy: 'rebase' });
    push({ 'a.txt': '' });
    await refuses({ type: 'pull', strategy: 'rebase' });
    repository.git('config', 'pull.rebase', 'true');
    await refuses({ type: 'pull' });
    await ide.git.perform({ type: 'pull', strategy: 'merge' });
    push({ '.env': 'theirs' });
    await refuses({ type: 'pull', strategy: 'merge' });
    expect(ide.read('.env')).toBe('mine');
  });

  test('a stash overwrites no file that has been ignored since', async () => {
    const repository = scratchRepository({ 'a.txt': '' });
    const ide = await startGitHost(repository);
    ide.write({ '.env': 'old' });
    repository.git('add', '.env');
    await ide.git.perform({ type: 'stash' });
    repository.commit('Ignore it', { '.gitignore': '.env\n', '.env': 'new' });
    const [{ hash = '' } = {}] = await ide.git.stashes();
    await expect(ide.git.perform({ type: 'useStash', how: 'pop', hash })).rejects.toThrow('overwrite .env,');
    expect(ide.read('.env')).toBe('new');
  });

  test('a stash is found by what it is, not by its number', async () => {
    const ide = await startGitHost(scratchRepository({ 'a.txt': '0\n' }));
    await failsWith(ide, { type: 'stash' }, 'no-changes');
    ide.write({ 'a.txt': 'first\n', 'new.txt': 'new' });
    await ide.git.perform({ type: 'stash', message: 'First' });
    const [{ hash = '' } = {}] = await ide.git.stashes();
    ide.write({ 'a.txt': 'second\n' });
    await ide.git.perform({ type: 'stash' });
    await ide.git.perform({ type: 'useStash', how: 'pop', hash });
    expect([ide.read('a.txt'), ide.read('new.txt')]).toEqual(['first\n', 'new']);
    await failsWith(ide, { type: 'useStash', how: 'drop', hash }, 'stale');
    expect(await ide.git.stashes()).toMatchObject([{ subject: expect.stringContaining('WIP on main') }]);
  });
});

describe('remotes', () => {
  test('fetch, pull, push and publish, with a plain word for each obstacle', async () => {
    const repository = scratchRepository({ 'a.txt': '0\n' });
    const ide = await startGitHost(repository);
    await failsWith(ide, { type: 'push' }, 'no-remote');
    const { remote, colleague } = scratchRemote(repository);
    colleague.commit('Theirs', { 'a.txt': 'theirs\n' });
    colleague.git('push', 'origin', 'main', 'main:topic/x');
    repository.commit('Mine', { 'a.txt': 'mine\n' });
    await failsWith(ide, { type: 'push' }, 'behind');
    await ide.git.perform({ type: 'fetch' });
    expect((await ide.status()).upstream).toEqual({ name: 'origin/main', ahead: 1, behind: 1 });
    await failsWith(ide, { type: 'push', force: true }, 'behind');
    await failsWith(ide, { type: 'pull' }, 'diverged');
    await failsWith(ide, { type: 'pull', strategy: 'rebase' }, 'conflicts');
    expect(await ide.status()).toMatchObject({ interrupted: 'rebase' });
    ide.write({ 'a.txt': 'ours\n' });
    await ide.git.stage({ paths: [ide.path('a.txt')] });
    await ide.git.perform({ type: 'continue' });
    await ide.git.perform({ type: 'push' });
    await ide.git.perform({ type: 'commit', message: 'Reworded', amend: true });
    await ide.git.perform({ type: 'push', force: true });
    expect(remote.git('log', '--format=%s', 'main')).toBe('Reworded\nTheirs\nStart');

    await ide.git.perform({ type: 'switch', reference: 'refs/remotes/origin/topic/x' });
    expect(await ide.status()).toMatchObject({ branch: 'topic/x', upstream: { name: 'origin/topic/x' } });
    await ide.git.perform({ type: 'createBranch', name: 'fresh', from: 'refs/remotes/origin/main' });
    await failsWith(ide, { type: 'push' }, 'no-upstream');
    await ide.git.perform({ type: 'publish', remote: 'origin' });
    await ide.git.perform({ type: 'deleteBranch', reference: 'refs/remotes/origin/topic/x' });
    expect(remote.git('branch', '--format=%(refname:short)')).toBe('fresh\nmain');
  });

  test('asks for a name and password, and neither logs nor stores them', async () => {
    const repository = scratchRepository({ 'a.txt': '' });
    const { remote } = scratchRemote(repository);
    const [user, password] = [randomUUID(), `${randomUUID()} "$é'`];
    const server = await startGitServer(remote.folder, user, password);
    onTestFinished(server.close);
    repository.git('remote', 'set-url', 'origin', server.url);
    repository.commit('Second', { 'a.txt': 'x' });
    const ide = await startGitHost(repository);
    const push = (...answers: (string | null)[]) => performAnswering(ide, { type: 'push' }, answers);
    await expect(push(user, null)).rejects.toMatchObject({ code: 'cancelled' });
    await expect(push(user, 'wrong')).rejects.toMatchObject({ code: 'authentication' });
    expect(await push(user, password)).toMatchObject([{ kind: 'plain' }, { kind: 'secret' }]);
    expect(remote.git('log', '-1', '--format=%s')).toBe('Second');
    expect(await performAnswering(ide, { type: 'pull' }, [user, password])).toHaveLength(2);
    const kept = (await ide.output()) + ide.read('.git/config');
    expect([kept.includes(user), kept.includes(password)]).toEqual([false, false]);
    expect(readdirSync(`${ide.userDataDir}/state/askpass`)).toEqual([]);
  });

  test("asks for an SSH key's passphrase", async ({ skip }) => {
    const [key, passphrase] = [`${scratchFolder()}/key`, randomUUID()];
    const made = spawnSync('ssh-keygen', ['-t', 'ed25519', '-a', '1', '-N', passphrase, '-f', key], {
      env: cleanEnvironment(),
    });
    skip(made.error !== undefined, 'OpenSSH is not installed.');
    const repository = scratchRepository({ 'a.txt': '' });
    const signing = { 'gpg.format': 'ssh', 'commit.gpgSign': 'true', 'user.signingKey': key };
    for (const entry of Object.entries(signing)) repository.git('config', ...entry);
    const ide = await startGitHost(repository);
    const prompts = await performAnswering(ide, { type: 'commit', message: 'Signed', amend: true }, [passphrase]);
    expect(prompts).toMatchObject([{ kind: 'secret', text: expect.stringContaining('passphrase') }]);
    expect(repository.git('cat-file', 'commit', 'HEAD')).toContain('BEGIN SSH SIGNATURE');
  });
});
