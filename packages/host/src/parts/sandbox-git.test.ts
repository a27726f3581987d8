import { scratchFolder } from '@codalus/testkit';
import { describe, expect, test, vi } from 'vitest';
import { openTestSandbox } from './sandbox.fixture.ts';

const PRIVATE = 'private-words';
const COMMIT = 'git add -Af && git commit -qm change';
const START = `git init -qb main && ${COMMIT}`;
const EVERY_OBJECT = 'git cat-file --batch-all-objects --batch';

describe.runIf(process.platform === 'linux')('git in the sandbox', () => {
  test('shows the whole history, read-only, while no hidden file was committed', async () => {
    const { run, outside } = await openTestSandbox({
      files: { 'a.txt': 'one\n', '.env.example': 'PORT=1\n', '.gitignore': '.env\n' },
    });
    const login = ['user', 'aB3dE6gH9jK2mN5p'].join(':');
    await outside(
      `${START}; echo two >a.txt; ${COMMIT}; echo A >.env; git remote add origin https://${login}@a.test/a.git`,
    );
    expect((await run('git status --short; git show HEAD~:a.txt')).stdout).toBe('one\n');
    expect((await run('cat .git/config')).stdout).not.toContain(login);
    for (const script of ['git commit --allow-empty -m no', 'touch .git/hooks/pre-commit', 'mv .git other']) {
      expect((await run(script)).code).not.toBe(0);
    }
  });

  test('with tracked hidden files, status and diff are true, and no object holds one', async () => {
    const files = { 'a.txt': 'one\n', '.env': PRIVATE, 'keys/a.txt': `${PRIVATE}!`, '.codalusignore': 'keys/\n' };
    const { run, outside } = await openTestSandbox({ files });
    await outside(`${START}; git tag -am first v1; git gc -q`);
    expect((await run('git status --short; git diff; git log --format=%s; git describe')).stdout).toBe('change\nv1\n');
    await outside(`echo two >a.txt; echo more >>.env; ${COMMIT}`);
    const { stdout, notes } = await run(
      `echo three >a.txt; git status --short; git diff; git show HEAD:.env; ${EVERY_OBJECT}`,
    );
    expect(stdout).toMatch(/^ M a.txt\ndiff .*-two\n\+three\nfatal/s);
    expect(stdout).not.toContain(PRIVATE);
    expect(notes.join()).toContain('git_*');
  });

  test('in a large repository, a command gets the changed files at once, and the others as they arrive', async () => {
    const { run, outside } = await openTestSandbox({ files: { 'a.txt': 'one\n', '.env': PRIVATE } });
    const blob = 'M 644 inline many/&\\ndata <<.\\nnumber &\\n.';
    const head = 'commit refs/heads/main\\ncommitter a <a@example.com> 1 +0000\\ndata 0\\nfrom main^0\\n';
    await outside(`${START}; (printf '${head}'; seq 3001 | sed 's|.*|${blob}|') | git fast-import --quiet`);
    await outside('git reset -q --hard; echo two >a.txt');
    const first = await run(`git status --short; git diff; ${EVERY_OBJECT}`);
    expect(first.stdout).toMatch(/^ M a.txt\ndiff .*-one\n\+two\n/s);
    expect(first.notes.join()).toContain('still being copied');
    await vi.waitFor(async () => expect((await run('true')).notes.join()).not.toContain('still'), 60_000);
    const { stdout } = await run(EVERY_OBJECT);
    expect(stdout.match(/^number /gm)).toHaveLength(3001);
    expect(first.stdout + stdout).not.toContain(PRIVATE);
  });

  test.each([
    ['was committed and then removed', `echo ${PRIVATE} >.env; ${COMMIT}; git rm -q .env; ${COMMIT}`],
    ['is only staged', `echo ${PRIVATE} >.env; git add .env`],
    ['has a staged rename', `echo ${PRIVATE} >.env; ${COMMIT}; git mv .env c.txt; echo >c.txt`],
    ['is in a stash', `echo ${PRIVATE} >.env; git stash -qu; echo b >b.txt; git stash -qu`],
    ['was excluded later', `echo b.txt >.codalusignore`],
  ])('hides a file that %s', async (name, script) => {
    const { run, outside } = await openTestSandbox({
      files: { 'a.txt': 'shown', ...(name.includes('later') && { 'b.txt': PRIVATE }) },
    });
    await outside(START);
    await run('true');
    await outside(script);
    const { stdout } = await run(EVERY_OBJECT);
    expect(stdout).toContain('shown');
    expect(stdout).not.toContain(PRIVATE);
  });

  test('a folder inside a repository sees its own changes, and nothing of the rest', async () => {
    const top = scratchFolder({ '.gitignore': 'dist/\n', 'app/a.txt': 'one', 'other/b.txt': PRIVATE });
    const { run, outside } = await openTestSandbox({ folder: `${top}/app` });
    await outside(`cd ..; ${START}`);
    const { stdout } = await run(
      `echo two >a.txt; mkdir dist; touch dist/a; git status --short; echo end; ${EVERY_OBJECT}`,
    );
    expect(stdout).toMatch(/^ M a.txt\nend\n/);
    expect(stdout).not.toContain(PRIVATE);
  });

  test('a linked worktree and a submodule are treated alike', async () => {
    const [main, library] = [
      scratchFolder({ '.env': PRIVATE }),
      scratchFolder({ 'a.key': `${PRIVATE}!`, 'a.txt': 'shown' }),
    ];
    const { run, outside, folder } = await openTestSandbox();
    await outside(`cd ${library}; ${START}; cd ${main}; ${START}; git worktree add -q ${folder}`);
    await outside(`git -c protocol.file.allow=always submodule add -q ${library} library; ${COMMIT}`);
    const { stdout } = await run(`git status --short; echo end; ${EVERY_OBJECT}; cd library; ${EVERY_OBJECT}`);
    expect(stdout).toMatch(/^end\n.*shown/s);
    expect(stdout).not.toContain(PRIVATE);
  });

  test("a .git that a command made can't bring another repository in", async () => {
    const other = scratchFolder({ 'a.txt': PRIVATE });
    const { run, outside } = await openTestSandbox();
    await outside(`cd ${other}; ${START}`);
    await run(`mkdir a b; echo 'gitdir: ${other}/.git' >a/.git; ln -s ${other}/.git b/.git`);
    expect((await run(`for each in a b; do git -C $each show HEAD:a.txt; done`)).stdout).not.toContain(PRIVATE);
  });
});
