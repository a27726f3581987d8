import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { cleanEnvironment, scratchFolder, writeFiles } from '@codalus/testkit';
import { describe, expect, test, vi } from 'vitest';
import { openTestGate } from '../test-gate.ts';

function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  execFileSync('git', [...identity, ...args], { cwd, env: cleanEnvironment(), stdio: 'pipe' });
}

const settings = (values) => JSON.stringify(values, null, 2);

describe('secret names', () => {
  test('are never sent, in any folder, case or Windows spelling', async () => {
    const { sent } = await openTestGate();
    const names = `.env .env.local .envrc a.pfx a.p12 a.key a.pem a.crt a.cert id_rsa id_ed25519 id_ecdsa_sk id_dsa
      secrets.json secrets.yml secrets.yaml a.snk a.PublishSettings .npmrc .netrc _netrc .git-credentials a.keystore a.jks
      .ENV Secrets.JSON .env. .env::$DATA server.pem:stream .env~ secrets.json.bak .SSH/config .env/production`;
    const all = names.split(/\s+/).flatMap((name) => [name, `deep/er/${name}`, `${name} `]);
    expect(await sent(all)).toEqual([]);
  });

  test('leave their look-alikes alone', async () => {
    const { sent } = await openTestGate();
    const names = ['env.ts', '.environment', 'keys.ts', 'monkey', 'a.key.ts', 'secrets.ts', 'com.app.key/Main.java'];
    expect(await sent([...names, '.github/ci.yml', '.gitignore'])).toHaveLength(names.length + 2);
  });
});

test('nothing is sent while the record of accepted rules is damaged', async () => {
  const { verdict, workspace } = await openTestGate({ files: { 'a.txt': '' } });
  writeFiles(workspace.userDataDir, { 'state/accepted-rules.json': '{ "version": 1, "da' });
  expect(await verdict('a.txt')).toContain('accepted-rules.json is damaged. Remove that file');
  rmSync(`${workspace.userDataDir}/state/accepted-rules.json`);
  expect(await verdict('a.txt')).toBe('sent');
});

describe('git', () => {
  test("finds the global ignore file where only the shell's profile says that it is", async () => {
    const { sent } = await openTestGate({
      home: { '.profile': 'export XDG_CONFIG_HOME=$HOME/elsewhere\n', 'elsewhere/git/ignore': '*.private\n' },
      variables: { SHELL: '/bin/sh', TERM: 'dumb' },
    });
    expect(await sent(['a.private', 'a.txt'])).toEqual(['a.txt']);
  });

  test('names the pattern, its file and its line', async () => {
    const { verdict } = await openTestGate({
      files: { '.gitignore': '# built\ndist/\n', 'app/.gitignore': '*.log\n' },
    });
    expect(await verdict('dist/a.js')).toBe('ignored by "dist/" in .gitignore, line 2');
    expect(await verdict('app/x/a.log')).toBe('ignored by "*.log" in app/.gitignore, line 1');
    expect(await verdict('a.log')).toBe('sent');
  });

  test("keeps git's own data back, wherever the repository stores it", async () => {
    const { folder, sent } = await openTestGate({ files: { 'a.txt': '' } });
    git(folder, 'init', '--separate-git-dir', `${folder}/store`);
    const names = ['.git', '.git/config', 'x/.GIT/config', 'GIT~1/config', 'store/config', 'a.txt'];
    expect(await sent(names)).toEqual(['a.txt']);
  });

  test("uses the repository's rules when a subfolder is opened", async () => {
    const top = scratchFolder({ '.gitignore': '/app/private/\n*.log\n', 'app/': '' });
    git(top, 'init');
    writeFiles(top, { '.git/info/exclude': 'notes.md\n' });
    const { sent } = await openTestGate({ folder: `${top}/app` });
    expect(await sent(['private/a.ts', 'a.log', 'notes.md', 'a.ts'])).toEqual(['a.ts']);
  });

  test('uses the common info/exclude in a linked worktree, even one that its repository ignores', async () => {
    const top = scratchFolder({ '.gitignore': 'trees/\n' });
    git(top, 'init');
    git(top, 'commit', '--allow-empty', '-m', 'first');
    git(top, 'worktree', 'add', 'trees/second');
    writeFiles(top, { '.git/info/exclude': 'notes.md\n' });
    const { sent } = await openTestGate({ folder: `${top}/trees/second` });
    expect(await sent(['notes.md', 'a.ts'])).toEqual(['a.ts']);
  });

  test('holds a nested repository to its own rules and to those around it', async () => {
    const { folder, write, sent } = await openTestGate({ files: { '.gitignore': 'kept/\n*.log\n' } });
    write({ 'inner/': '', 'kept/': '' });
    for (const each of ['', '/inner', '/kept']) git(folder + each, 'init');
    write({ 'inner/.git/info/exclude': '/own.md\n' });
    const names = ['inner/own.md', 'inner/a.log', 'kept/a.ts', 'inner/a.ts', 'own.md'];
    expect(await sent(names)).toEqual(['inner/a.ts', 'own.md']);
  });

  test("uses the user's global ignore file, at its default place or where the configuration says", async () => {
    const names = ['a.default', 'a.named', 'a.work'];
    const home = { '.config/git/ignore': '*.default\n', 'my ignore': '*.named\n', work: '*.work\n' };
    expect(await (await openTestGate({ home })).sent(names)).toEqual(['a.named', 'a.work']);
    const configured = await openTestGate({
      home: {
        ...home,
        '.gitconfig': '[include]\n\tpath = more\n[includeIf "gitdir:~/job/"]\n\tpath = ~/job.inc\n',
        more: '[user]\n\tname = x\n[Core]\n\tExcludesFile = "~/my ignore" ; mine\n',
        'job.inc': '[core] excludesfile = ~/work\n',
      },
    });
    expect(await configured.sent(names)).toEqual(['a.default']);
  });

  test('ignores case in every source where the repository says that its disk does', async () => {
    const { folder, sent } = await openTestGate({
      files: { '.gitignore': 'Build/\n', '.codalusignore': 'Notes.md\n' },
    });
    git(folder, 'init');
    git(folder, 'config', 'core.ignorecase', 'true');
    expect(await sent(['BUILD/a.js', 'notes.MD', 'a.js'])).toEqual(['a.js']);
  });

  test('takes an escaped slash for a slash, beside ** too', async () => {
    const { sent } = await openTestGate({ files: { '.gitignore': '**\\/b\nx\\/**/c\n**\\/\n' } });
    expect(await sent(['p/q/b', 'x/y/z/c', 'p/c'])).toEqual(['p/c']);
  });

  test('matches a name outside ASCII by bytes as git does, by characters, and in both Unicode forms', async () => {
    const { sent } = await openTestGate({ files: { '.gitignore': 'a??\nb?\ncafé.txt\n' } });
    expect(await sent(['aé', 'bé', 'café.txt'.normalize('NFD'), 'cé'])).toEqual(['cé']);
  });
});

describe('sources', () => {
  test('each one excludes by itself', async () => {
    const { verdict } = await openTestGate({
      settings: { 'ai.exclude': ['**/*.local.json'] },
      files: {
        'a/.codalusignore': 'one\n',
        '.cursorignore': 'two\n',
        'a/.codalus/settings.json': settings({ 'ai.exclude': ['/three'] }),
      },
    });
    expect(await verdict('a/b/one')).toBe('excluded by "one" in a/.codalusignore, line 1');
    expect(await verdict('a/two')).toBe('excluded by "two" in .cursorignore, line 1');
    expect(await verdict('a/three')).toBe('excluded by "/three" in ai.exclude in a/.codalus/settings.json');
    expect(await verdict('a/x.local.json')).toBe('excluded by "**/*.local.json" in ai.exclude in your settings');
    expect(await verdict('three')).toBe('sent');
  });

  test("a negation undoes its own source's rule, and no other's", async () => {
    const undo = ['!.env', '!git.txt', '!mine.txt', '!own.txt', '!cursor.txt'];
    const { sent } = await openTestGate({
      settings: { 'ai.exclude': ['mine.txt'] },
      files: {
        '.gitignore': 'git.txt\n!mine.txt\n',
        '.cursorignore': 'cursor.txt\n',
        '.codalusignore': ['own.txt', ...undo].join('\n'),
        '.codalus/settings.json': settings({ 'ai.exclude': undo }),
      },
    });
    expect(await sent(['.env', 'git.txt', 'mine.txt', 'cursor.txt', 'own.txt'])).toEqual(['own.txt']);
  });

  test("a cloned repository can't undo the ignore file of a folder above it", async () => {
    const top = scratchFolder({ '.codalusignore': '*.sql\n', 'clone/.codalusignore': '!*.sql\n' });
    git(`${top}/clone`, 'init');
    const { sent } = await openTestGate({ folder: `${top}/clone` });
    expect(await sent(['dump.sql', 'a.ts'])).toEqual(['a.ts']);
  });

  test('folders above the opened one count, and one below it can turn AI off for itself', async () => {
    const top = scratchFolder({
      '.codalus/settings.json': settings({ 'ai.exclude': ['app/customers/'] }),
      'app/legal/.codalus/settings.json': settings({ 'ai.enabled': false }),
      'app/legal/deeper/.codalus/settings.json': settings({ 'ai.enabled': true }),
    });
    const { sent, verdict } = await openTestGate({ folder: `${top}/app` });
    expect(await sent(['customers/a.csv', 'legal', 'legal/deeper/a.md', 'a.ts'])).toEqual(['a.ts']);
    expect(await verdict('legal/a.md')).toContain('"ai.enabled": false in legal/.codalus/settings.json');
  });

  test('ai.allow lets git-ignored and example files through, and nothing else', async () => {
    const names = ['node_modules/a/a.js', '.env.example', '.env', 'node_modules/a/a.pem', 'own.txt', '.git/config'];
    const files = { '.gitignore': 'node_modules/\n.env*\n', '.codalusignore': 'own.txt\n' };
    const user = await openTestGate({ files, settings: { 'ai.allow': ['*'] } });
    expect(await user.sent(names)).toEqual(['node_modules/a/a.js', '.env.example']);
    const folder = await openTestGate({
      files: { ...files, '.codalus/settings.json': settings({ 'ai.allow': ['*'] }) },
    });
    expect(await folder.sent(names)).toEqual([]);
  });
});

describe('paths', () => {
  test('outside the workspace is decided by whole segments', async () => {
    const top = scratchFolder({ 'app/a.ts': '', 'app-old/a.ts': '' });
    const { verdict, gate } = await openTestGate({ folder: `${top}/app` });
    expect(await verdict(`${top}/app-old/a.ts`)).toBe('it is outside the workspace');
    expect(await verdict('../app-old/a.ts')).toBe('it is outside the workspace');
    expect(await verdict('x/../a.ts')).toBe('sent');
    for (const odd of ['', 'a.ts', 'D:/a.ts', `${top}/app/a\0b`, `${top}/app/${'n'.repeat(5000)}`]) {
      expect((await gate.judge(odd)).sent).toBe(false);
    }
  });

  test('a link is judged by its own name and by where it leads', async () => {
    const outside = scratchFolder({ 'a.txt': '', 'deep/': '' });
    const { path, sent, verdict } = await openTestGate({
      files: { '.env': '', 'a.txt': '', 'private/a.txt': '', '.codalusignore': 'private/\n' },
    });
    const links = { notes: '.env', '.env.local': 'a.txt', open: 'private', out: `${outside}/deep`, later: 'new.pem' };
    for (const [name, target] of Object.entries({ ...links, loop: 'loop', fine: 'a.txt' }))
      symlinkSync(target, path(name));
    const names = [
      ...Object.keys(links),
      'open/a.txt',
      'open/new/b.txt',
      'out/new.txt',
      'out/../a.txt',
      'loop',
      'fine',
    ];
    expect(await sent(names)).toEqual(['fine']);
    expect(await verdict('notes')).toBe('it leads to .env: its name marks it as a secret file (.env)');
  });

  test('a workspace opened through a link answers to both of its names, and to the rules above both', async () => {
    const real = scratchFolder({ '.codalusignore': 'one\n', 'app/a.ts': '' });
    const other = scratchFolder({ '.codalusignore': 'two\n' });
    symlinkSync(`${real}/app`, `${other}/link`);
    const { sent } = await openTestGate({ folder: `${other}/link` });
    expect(await sent(['a.ts', `${real}/app/a.ts`, 'one', 'two'])).toEqual(['a.ts', `${real}/app/a.ts`]);
  });

  test("Codalus's own data stays back when it lies inside the workspace", async () => {
    const folder = scratchFolder({ 'data/settings.json': settings({ 'ai.enabled': true }) });
    const { sent } = await openTestGate({ folder, userDataDir: `${folder}/data` });
    expect(await sent(['data/settings.json', 'data/state/a', 'database.ts'])).toEqual(['database.ts']);
  });

  test('with no folder open, only an untitled document can be sent', async () => {
    const { gate, workspace, verdict } = await openTestGate({ folder: false });
    expect(await verdict('a.ts')).toBe('no folder is open');
    expect(await gate.judge(workspace.documents.createUntitled())).toEqual({ sent: true });
  });

  test('the file rules can be asked while AI is off and the folder is not trusted', async () => {
    for (const [options, rule] of [
      [{ settings: { 'ai.enabled': false } }, 'ai-off'],
      [{ trusted: false }, 'restricted'],
    ]) {
      const { gate, path } = await openTestGate(options);
      expect(await gate.judge(path('a.ts'))).toMatchObject({ sent: false, rule });
      expect(await gate.checkRules([path('a.ts'), path('.env')])).toMatchObject([{ sent: true }, { sent: false }]);
    }
  });
});

describe('rule files', () => {
  const text = 'first.txt\r\n# é\r\nnaïve/\r\nlast.txt';
  test.each([
    ['CRLF', text],
    ['CR', text.replaceAll('\n', '')],
    ['a BOM', `\uFEFF${text}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ])('work with %s', async (_, content) => {
    const { sent } = await openTestGate({ files: { '.codalusignore': content } });
    expect(await sent(['first.txt', 'naïve/a', 'last.txt', 'other.txt'])).toEqual(['other.txt']);
  });

  test('a comment in a legacy code page does no harm', async () => {
    const { sent } = await openTestGate({ files: { '.gitignore': Buffer.from('# é\na.txt\n', 'latin1') } });
    expect(await sent(['a.txt', 'b.txt'])).toEqual(['b.txt']);
  });

  test.each([
    [
      'a pattern in a legacy code page',
      { 'a/.gitignore': Buffer.from('ok\ngehört.txt\n', 'latin1') },
      /Line 2 of a\/\.gitignore/,
    ],
    ['UTF-16 appended to UTF-8', { 'a/.gitignore': `ok\n${Buffer.from('x\r\n', 'utf16le')}` }, /another encoding/],
    ['a folder in place of the file', { 'a/.codalusignore/': '' }, /a\/\.codalusignore/],
    ['broken JSON', { 'a/.codalus/settings.json': '{ "ai.exclude": ["x" ' }, /a\/\.codalus\/settings\.json/],
    ['a wrong type', { 'a/.codalus/settings.json': settings({ 'ai.exclude': 'x' }) }, /settings\.json, line 2/],
    ['a quoted false', { 'a/.codalus/settings.json': settings({ 'ai.enabled': 'false' }) }, /settings\.json, line 2/],
  ])('fail closed on %s, for their own folder only', async (_, files, cause) => {
    const { verdict } = await openTestGate({ files });
    expect(await verdict('a/b/c.ts')).toMatch(cause);
    expect(await verdict('c.ts')).toBe('sent');
  });

  test('a dangling link fails closed', async () => {
    const { path, verdict } = await openTestGate();
    symlinkSync('gone', path('.codalusignore'));
    expect(await verdict('a.ts')).toContain('.codalusignore');
  });

  test('a change counts at once, with no watcher, even at the same size and moment', async () => {
    const { write, path, sent, workspace } = await openTestGate();
    for (let round = 0; round < 10; round++) {
      write({ '.gitignore': round % 2 ? 'a' : 'b' });
      expect(await sent(['a', 'b'])).toEqual([round % 2 ? 'b' : 'a']);
    }
    rmSync(path('.gitignore'));
    writeFiles(workspace.userDataDir, { 'settings.json': settings({ 'ai.enabled': true, 'ai.exclude': ['b'] }) });
    expect(await sent(['a', 'b'])).toEqual(['a']);
  });

  test('an unsaved rule counts, and an unsaved removal does not', async () => {
    const { type, path, sent } = await openTestGate({
      files: { '.codalusignore': 'old\n', '.codalus/settings.json': '{}' },
    });
    await type(path('.codalusignore'), 'new\n');
    await type(path('.codalus/settings.json'), '{ "ai.exclude": ["typed", ');
    expect(await sent(['old', 'new', 'typed', 'other'])).toEqual(['other']);
  });

  test('a change is announced, also when the file lies above the workspace', async () => {
    const top = scratchFolder({ '.codalusignore': 'a\n', 'app/': '' });
    const { gate, workspace, write, sent } = await openTestGate({ folder: `${top}/app`, watch: true });
    await workspace.watcher.ready();
    let shown = await sent(['a', 'b', 'c']);
    gate.onChanged(async () => {
      shown = await sent(['a', 'b', 'c']);
    });
    write({ '.gitignore': 'b\n' });
    await vi.waitFor(() => expect(shown).toEqual(['c']), 10_000);
    writeFiles(top, { '.codalusignore': 'c\n' });
    await vi.waitFor(() => expect(shown).toEqual(['a']), 10_000);
  });
});
