import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { cleanEnvironment, startAgent, writeFiles } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { diagnosticsPart } from '../parts/diagnostics.ts';
import { workspacePart } from '../parts/workspace.ts';

const PASSWORD = ['Vq7', 'zLm2', 'Rk9x'].join('!');
const numbered = (count) => `${Array.from({ length: count }, (_, line) => `line ${line + 1}`).join('\n')}\n`;

async function typeInto(agent, name, text) {
  const { documents } = await agent.context.use(workspacePart);
  const { document } = await documents.hold(`${agent.folder}/${name}`);
  document.edit({ baseVersion: document.state().version, edits: [{ from: 0, to: 0, insert: text }], source: 'test' });
}

function gitIn(folder) {
  const identity = ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: folder, env: cleanEnvironment(), encoding: 'utf8' });
  git('init', '--quiet', '--initial-branch=main');
  const commit = (message) => {
    git('add', '--all');
    git('commit', '--quiet', '--message', message);
    return git('rev-parse', 'HEAD').trim();
  };
  return { git, commit };
}

test('read_file numbers lines, and keeps to its limits', async () => {
  const files = {
    'long.txt': numbered(6000),
    'big.txt': 'x'.repeat(5 * 2 ** 20 + 1),
    'image.bin': Buffer.from([137, 80, 0, 0, 1]),
    'src/': '',
  };
  const { use } = await startAgent({ files });
  const read = async (input) => (await use('read_file', { path: 'long.txt', ...input })).text;
  expect(await read({ start_line: 5999 })).toBe(
    '5999\tline 5999\n6000\tline 6000\n(These are lines 5999-6000 of 6000.)',
  );
  expect(await read({})).toMatch(/\n2000\tline 2000\n.*start_line 2001\.\)$/);
  expect(await read({ end_line: 6000 })).toMatch(/\n5000\tline 5000\n.*start_line 5001\.\)$/);
  expect(await read({ start_line: 6001 })).toContain('only 6,000 lines');
  expect(await read({ path: 'big.txt' })).toContain('larger than 5 MB');
  expect(await read({ path: 'image.bin' })).toMatch(/binary|not .*text/);
  expect(await read({ path: 'src/' })).toContain('is a folder');
  expect(await read({ paths: Array(21).fill('long.txt') })).toContain('20');
});

test('read_file takes several files as people save them, and gives the reason for one that is never sent', async () => {
  const files = { 'crlf.txt': '\ufeffone\r\ntwo', 'wide.txt': Buffer.from('\ufeffthrée\n', 'utf16le'), '.env': 'A=1' };
  const { text, step } = await (await startAgent({ files })).use('read_file', { paths: Object.keys(files) });
  expect(text).toMatch(
    /^==> crlf\.txt\n1\tone\n2\ttwo\n\n==> wide\.txt\n1\tthrée\n\n==> \.env\n\.env is never sent: .*secret file/,
  );
  expect(step).toMatchObject({ status: 'completed', outcome: '2 of 3 files' });
});

test('list_files and glob leave out what is never sent, and fold a large tree', async () => {
  const many = Object.fromEntries(Array.from({ length: 320 }, (_, number) => [`data/${number}.csv`, '']));
  const files = {
    ...many,
    'src/a.ts': '',
    'src/deep/b.tsx': '',
    'src/hidden.ts': '',
    '.env': '',
    '.codalusignore': 'hidden.ts',
  };
  const { use } = await startAgent({ files });
  expect((await use('list_files', { path: '.' })).text).toBe('.codalusignore\ndata/ (320 files)\nsrc/ (2 files)');
  expect((await use('list_files', { path: 'src/' })).text).toBe('src/a.ts\nsrc/deep/b.tsx');
  expect((await use('glob', { pattern: '*.{ts,tsx}' })).text).toBe('src/a.ts\nsrc/deep/b.tsx');
  expect((await use('glob', { pattern: 'src/*' })).text).toBe('src/a.ts');
  expect((await use('glob', { pattern: '**/*.csv' })).text).toContain('20 more');
  expect((await use('list_files', { path: '..' })).text).toContain('outside the workspace');
});

test('an ignored folder that the user allows can be listed and searched by naming it', async () => {
  const files = { '.gitignore': 'node_modules/', 'node_modules/lib/index.js': 'needle\n' };
  const { use } = await startAgent({ files, settings: { 'ai.allow': ['node_modules/'] } });
  expect((await use('list_files', { path: 'node_modules' })).text).toBe('node_modules/lib/index.js');
  expect((await use('grep', { pattern: 'needle', path: 'node_modules/lib' })).text).toContain('1:needle');
});

test('grep sees unsaved text, takes a glob and context, and explains a bad pattern', async () => {
  const agent = await startAgent({
    files: { 'a.ts': 'one\r\nNeedle\r\nthree\r\n', 'b.md': 'needle', 'c.ts': 'hay\n', 'many.txt': numbered(300) },
  });
  await typeInto(agent, 'c.ts', 'needle ');
  const grep = async (input) => (await agent.use('grep', input)).text;
  expect(await grep({ pattern: 'needle' })).toBe('b.md\n1:needle\n\nc.ts\n1:needle hay');
  expect(await grep({ pattern: '^needle$', ignore_case: true, glob: '*.ts', context: 1 })).toBe(
    'a.ts\n1-one\n2:Needle\n3-three',
  );
  expect(await grep({ pattern: '\\d', path: 'many.txt' })).toMatch(/200:line 200\n\n\(The search stopped/);
  expect(await grep({ pattern: 'a(' })).toContain('unclosed group');
  expect(await grep({ pattern: '--files' })).toBe('No matches.');
});

test('what grep finds is the same whatever a secret is', async () => {
  const { use } = await startAgent({ files: { 'config.ts': `const password = "${PASSWORD}";\n` } });
  const grep = async (pattern) => (await use('grep', { pattern })).text;
  const line = 'config.ts\n1:const password = "[redacted]";';
  expect([await grep('"Vq7'), await grep('"Xq7')]).toEqual(['No matches.', 'No matches.']);
  expect([await grep('"Vq7|"\\['), await grep('"Xq7|"\\['), await grep('Xq7|redacted')]).toEqual([line, line, line]);
});

test('get_diagnostics lists the problems of files that may be sent', async () => {
  const { use, context, folder } = await startAgent({ files: { 'a.txt': '', '.env': '' } });
  const about = (name) => ({
    path: `${folder}/${name}`,
    line: 2,
    column: 3,
    severity: 'error',
    message: `wrong in ${name}`,
    source: 'cc',
  });
  context
    .use(diagnosticsPart)
    .reporter('build', 'test')
    .replace([about('a.txt'), about('.env')]);
  expect((await use('get_diagnostics')).text).toBe('a.txt:2:3: error: wrong in a.txt (cc)');
  expect((await use('get_build_output')).text).toBe('Nothing has been built yet.');
});

test('the git tools show the status, the changes since the last commit, and history', async () => {
  const agent = await startAgent({ files: { 'a.txt': 'one\ntwo\n', 'b.txt': 'kept\n', 'secrets.json': '{}' } });
  const { use, folder } = agent;
  expect((await use('git_status')).step.status).toBe('failed');
  const { git, commit } = gitIn(folder);
  expect((await use('git_diff')).text).toContain('+two');
  const first = commit('Begin');
  writeFiles(folder, { 'a.txt': 'one\n2\n', 'new.txt': 'fresh\n', 'secrets.json': '{ "private": 1 }' });
  git('add', 'new.txt');
  await typeInto(agent, 'b.txt', 'typed ');

  expect((await use('git_status')).text).toBe(
    'On branch main\nStaged:\n  added: new.txt\nNot staged:\n  modified: a.txt\n  modified: secrets.json (never sent)\nUnsaved in the editor: b.txt',
  );
  expect((await use('git_diff')).text).toMatch(
    /^modified: a\.txt\n@@.*-two\n\+2\n.*\+typed kept\n.*\+fresh\n\nmodified: secrets\.json \(never sent\)$/s,
  );
  expect((await use('git_diff', { staged: true })).text).toMatch(/^added: new\.txt\n@@.*\n\+fresh$/);
  expect((await use('git_diff', { commit: 'main', path: 'b.txt' })).text).toMatch(
    /Tester: Begin\n\nadded: b\.txt\n@@.*\n\+kept$/,
  );
  expect((await use('git_log')).text).toMatch(new RegExp(`^${first.slice(0, 10)} \\d{4}-\\d\\d-\\d\\d Tester: Begin$`));
  expect((await use('git_log', { path: 'new.txt' })).text).toBe('No commits.');
  expect((await use('git_diff', { commit: '--output=x' })).text).toContain('Name one commit');

  git('switch', '--create', 'work');
  commit('Work');
  writeFiles(folder, { 'a.txt': 'not committed\n' });
  expect((await use('git_diff', { branch: true })).text).toMatch(
    /^modified: a\.txt\n@@.*-two\n\+2\n.*\+fresh\n\nmodified: secrets\.json \(never sent\)$/s,
  );
});

test('a diff of many files compares each with its own old version, as a checkout would write it', async () => {
  const names = Array.from({ length: 52 }, (_, index) => `${index + 10}.txt`);
  const textsOf = (word) => Object.fromEntries(names.map((name) => [name, `${word} ${name}\r\n`]));
  const files = { ...textsOf('old'), '.gitattributes': '*.txt eol=crlf\n*.id ident\n', 'z.id': '$Id$\n' };
  const { use, folder } = await startAgent({ files });
  gitIn(folder).commit('Begin');
  writeFiles(folder, { ...textsOf('new'), 'z.id': 'none\n' });
  const { text } = await use('git_diff');
  for (const name of names) expect(text).toContain(`\n-old ${name}\n+new ${name}\n`);
  expect(text).toMatch(/-\$Id: .+ \$\n\+none$/);
});

test('a diff shows no file that had or has got a never-sent name, and no part of a key', async () => {
  const body = (seed) =>
    Array.from({ length: 12 }, (_, line) => Buffer.from(`${seed} ${line} `.repeat(12)).toString('base64').slice(0, 64));
  const key = (lines) =>
    [`-----BEGIN RSA PRIVATE${' '}KEY-----`, ...lines, '-----END RSA PRIVATE KEY-----\n'].join('\n');
  const files = {
    'notes.txt': `private one\n${numbered(9)}`,
    'old.key': `private two\n${'filler\n'.repeat(30)}`,
    'gone.txt': 'private three\n',
    'doc.md': key(body('first')),
  };
  const { use, folder } = await startAgent({ files });
  const { git, commit } = gitIn(folder);
  const first = commit('Begin');
  git('mv', 'notes.txt', 'notes.pem');
  git('mv', 'old.key', 'plain.txt');
  const second = commit('Rename');
  writeFiles(folder, { 'plain.txt': 'filler\n'.repeat(30), 'doc.md': key(body('first').with(6, body('second')[0])) });
  rmSync(`${folder}/gone.txt`);

  const shown = [
    await use('git_diff', { commit: second }),
    await use('git_diff'),
    await use('git_diff', { commit: first, path: 'notes.txt' }),
  ];
  expect(shown.map(({ text }) => text).join('\n')).not.toMatch(/private|Zmlyc3Q|c2Vjb25k/);
  expect(shown[0].text).toContain('renamed: old.key -> plain.txt (never sent)');
  expect(shown[1].text).toMatch(/deleted: gone\.txt\n\nmodified: plain\.txt \(never sent\)/);
  expect(shown[2].text).toContain('added: notes.txt (never sent)');
});

test('lookup_code answers from a real language server, with places alone for a file that is never sent', async () => {
  const files = {
    'tsconfig.json': '{}',
    '.codalusignore': 'hidden.ts',
    'hidden.ts': `import { total } from './sum';\n/** private words */\nexport const motto = 'private motto';\ntotal([987654]);\nexport interface Base {\n/** private comment */\nact(): void }\n`,
    'sum.ts': `/** Adds them up. */\nexport function total(all: number[]) {\n  return all.length;\n}\n`,
    'long.ts': '{ let each; }\n'.repeat(1500),
    'heir.ts': `import type { Base } from './hidden';\nexport class Heir implements Base {\n  act() {}\n}\n`,
    'main.ts': `import { motto } from './hidden';\nimport { total } from './sum';\nconst password = "${PASSWORD}"; const copy = motto;\nfunction main() { return total([1]); }\n`,
  };
  const { use } = await startAgent({ files });
  const look = async (ask, name, path = 'main.ts') => (await use('lookup_code', { ask, name, path })).text;
  expect(await look('definition', 'total')).toBe('sum.ts:2: export function total(all: number[]) {');
  expect(await look('references', 'total')).toMatch(/hidden\.ts:4: \(never sent\)/);
  expect(await look('callers', 'total', 'sum.ts')).toContain('main.ts:4: function main()');
  expect(await look('callees', 'main')).toContain('sum.ts:2:');
  expect(await look('hover', 'total')).toContain('Adds them up.');
  expect(await look('hover', 'motto')).toBe('It comes from a file that is never sent:\nhidden.ts:3: (never sent)');
  expect(await look('hover', 'act', 'heir.ts')).toMatch(/Heir\.act\(\): void\n```$/);
  expect(await look('hover', 'copy')).toContain('const copy: "…"');
  expect(await look('hover', 'password')).toContain('const password: "[redacted]"');
  expect(await look('symbols')).toContain('main.ts:3: const password = "[redacted]"');
  expect(await look('symbols', 'total')).toContain('sum.ts:2:');
  expect(await look('symbols', 'motto')).not.toContain('hidden.ts');
  expect(await look('hover', 'zLm2')).toContain('has no "zLm2"');
  const late = await use('lookup_code', { ask: 'definition', name: 'each', path: 'long.ts', line: 1200 });
  expect(late.text).toBe('long.ts:1200: { let each; }');
}, 60_000);
