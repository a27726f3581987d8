import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { call, calls } from '@codalus/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { brokerPart } from '../parts/broker.ts';
import { reviewsPart } from '../parts/reviews.ts';
import { toolsPart } from '../parts/tools.ts';
import { startEditor } from './edits.fixture.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const LIST = 'one\ntwo\nthree\nfour\nfive\n';
const ASK = { 'ai.agent.permission': 'ask' };
const envelope = (...lines) => ({ patch: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });

/** Every named file has been read by the model. */
async function having(files, settings?, read = Object.keys(files)) {
  const editor = await startEditor(files, settings);
  if (read.length > 0) await editor.ask('Read.', calls(...read.map((path) => call('read_file', { path }))), 'Done.');
  const edit = (path, from, to) => editor.use('edit_file', { path, old_text: from, new_text: to });
  return { ...editor, edit };
}

describe('edit tools', () => {
  test('their definitions take at most 2,500 bytes', async () => {
    const { context } = await startEditor({});
    const tools = (await context.use(toolsPart)).builtIn.filter(({ access }) => access === 'edit');
    expect(tools.map(({ name }) => name)).toEqual([
      'edit_file',
      'write_file',
      'apply_patch',
      'delete_file',
      'move_file',
    ]);
    const definitions = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    expect(Buffer.byteLength(JSON.stringify(definitions))).toBeLessThanOrEqual(2500);
  });

  test('edits in one reply build on each other, and stay unsaved', async () => {
    const { ask, text, disk, context, path, results } = await having({ 'a.txt': LIST });
    const edit = (from, to) => call('edit_file', { path: 'a.txt', old_text: from, new_text: to });
    await ask('Edit.', calls(edit('one', '$&1'), edit('$&1\ntwo', '1\n2')), 'Done.');
    expect(results().at(-1)).toBe('Changed a.txt (+2 -2).');
    expect([await text('a.txt'), disk('a.txt')]).toEqual([LIST.replace('one\ntwo', '1\n2'), LIST]);
    expect((await context.use(brokerPart)).unsaved()).toEqual([path('a.txt')]);
  });

  test('a file that was never read, or has changed since, is left alone', async () => {
    const { edit, use, type, text } = await having({ 'a.txt': LIST, 'b.txt': LIST }, {}, ['a.txt']);
    expect((await edit('b.txt', 'one', '1')).text).toContain('Read b.txt');
    expect((await use('write_file', { path: 'b.txt', content: '' })).text).toContain('Read b.txt');
    expect((await use('write_file', { path: 'a.txt' })).text).toContain('Wrong arguments');
    expect((await use('write_file', '{"path":"a.txt","content":"on')).step.status).toBe('failed');
    await type('a.txt', 'five', 'mine');
    expect((await edit('a.txt', 'one', '1')).text).toContain('changed since you read it');
    expect((await use('delete_file', { path: 'a.txt' })).text).toContain('changed since you read it');
    expect([await text('a.txt'), await text('b.txt')]).toEqual([LIST.replace('five', 'mine'), LIST]);
  });

  test('a file is replaced whole only once all of it has been shown', async () => {
    const { use, text } = await having({ 'a.txt': LIST, 'wide.txt': 'x'.repeat(3000) }, undefined, ['wide.txt']);
    const replace = async (path) => (await use('write_file', { path, content: 'new\n' })).text;
    expect(await replace('wide.txt')).toContain('only a part');
    for (const [start_line, end_line] of [
      [1, 2],
      [4, 5],
    ])
      await use('read_file', { path: 'a.txt', start_line, end_line });
    expect(await replace('a.txt')).toContain('only a part');
    expect(await text('a.txt')).toBe(LIST);
    await use('read_file', { path: 'a.txt', start_line: 3 });
    await replace('a.txt');
    expect(await text('a.txt')).toBe('new\n');
  });

  test('a file longer than one read is not replaced whole, and a comment in place of code is pointed out', async () => {
    const { use, text, answer } = await having({ 'long.txt': LIST.repeat(500), 'a.txt': LIST });
    expect((await use('write_file', { path: 'long.txt', content: LIST })).text).toContain('only a part');
    expect(await text('long.txt')).toBe(LIST.repeat(500));
    const [{ text: told }, review] = await Promise.all([
      use('write_file', { path: 'a.txt', content: '1\n# ... unchanged\n' }),
      answer(),
    ]);
    expect([review.flagged, told]).toEqual([true, expect.stringContaining('stand for code')]);
  });

  test('a comment in place of code is reviewed also when the file moves with it', async () => {
    const { use, answer, text } = await having({ 'a.txt': 'one\ntwo\nthree\n' });
    const patch = envelope(
      '*** Update File: a.txt',
      '*** Move to: b.txt',
      '-one',
      '-two',
      '-three',
      '+# ... unchanged',
    );
    const [, review] = await Promise.all([use('apply_patch', patch), answer({ apply: false })]);
    expect([review.flagged, await text('a.txt')]).toEqual([true, 'one\ntwo\nthree\n']);
  });

  test('a never-sent file answers the same whatever it holds, and nothing leaves the folder', async () => {
    const { edit, use, path, folder } = await having({ '.env': 'KEY=right\n' }, {}, []);
    expect((await edit('.env', 'right', 'x')).text).toBe((await edit('.env', 'wrong', 'x')).text);
    symlinkSync('..', path('up'));
    for (const name of ['../out.txt', 'up/out.txt']) {
      expect((await use('write_file', { path: name, content: 'x' })).text).toContain('outside the open folder');
    }
    expect((await use('delete_file', { path: '.' })).step.status).toBe('failed');
    expect([existsSync(`${folder}/../out.txt`), readFileSync(path('.env'), 'utf8')]).toEqual([false, 'KEY=right\n']);
  });

  test('a secret survives an edit, cannot be guessed at, and stays in its file', async () => {
    const source = `const token = "${TOKEN}";\nconst port = 80;\n`;
    const { edit, use, text, path, server } = await having({ 'a.ts': source });
    expect((await edit('a.ts', TOKEN.slice(0, 8), 'x')).text).toContain('was not found');
    await edit('a.ts', 'token = "[redacted]";\nconst port = 80', 'token = "[redacted]";\nconst port = 81');
    expect(await text('a.ts')).toBe(source.replace('= 80', '= 81'));
    const moved = envelope(
      '*** Update File: a.ts',
      '-const token = "[redacted]";',
      '*** Add File: b.ts',
      '+const token = "[redacted]";',
    );
    expect((await use('apply_patch', moved)).step.status).toBe('failed');
    expect([await text('a.ts'), existsSync(path('b.ts'))]).toEqual([source.replace('= 80', '= 81'), false]);
    expect(server.chats.at(-1).raw).not.toContain(TOKEN);
  });

  test('a move brings nothing into view', async () => {
    const files = {
      '.codalusignore': '/docs/plan.md\n',
      'docs/plan.md': 'private',
      'docs/open.md': 'open',
      'lib/.gitignore': 'local.txt\n',
      'lib/local.txt': 'private',
      'app.yml': 'password: correct-horse-battery\n',
      '.env': 'A=b',
    };
    const { use, folder } = await having(files, {}, []);
    const before = readdirSync(folder, { recursive: true });
    for (const [path, to] of [
      ['.env', 'env.txt'],
      ['docs/plan.md', 'plan.md'],
      ['docs', 'papers'],
      ['lib/.gitignore', 'lib/rules.txt'],
      ['docs/open.md', 'app.yml'],
      ['app.yml', 'app.ts'],
    ]) {
      expect((await use('move_file', { path, new_path: to })).step.status, path).toBe('failed');
    }
    expect((await use('delete_file', { path: 'lib/' })).text).toContain('never sent');
    expect(readdirSync(folder, { recursive: true })).toEqual(before);
  });

  test('a patch adds, updates, moves and deletes, or does none of it', async () => {
    const { use, text, folder, disk } = await having({ 'a.txt': LIST, 'b.txt': 'b\n', 'c.txt': 'c\n' });
    const good = [
      ...['*** Update File: a.txt', '-two', '+2', '*** Delete File: b.txt', '*** Add File: new/deep/d.txt', '+d'],
      ...['*** Update File: c.txt', '*** Move to: lib/e.txt', '-c', '+e'],
    ];
    // The last can only fail on the disk, once the rest is there.
    for (const bad of [
      ['*** Update File: a.txt', '-nine'],
      [`*** Add File: x/${'n'.repeat(300)}`, '+x'],
      ['*** Add File: y/ /z', '+x'],
    ]) {
      expect((await use('apply_patch', envelope(...good, ...bad))).text).toContain('No file of the patch was changed');
      expect([readdirSync(folder), await text('a.txt')]).toEqual([['a.txt', 'b.txt', 'c.txt'], LIST]);
    }
    const { text: told, step } = await use('apply_patch', envelope(...good));
    expect(told.split('\n')).toEqual([
      'Changed a.txt (+1 -1).',
      'Deleted b.txt (+0 -1).',
      'Created new/deep/d.txt (+1 -0).',
      'Moved c.txt to lib/e.txt (+1 -1).',
    ]);
    expect(step.outcome).toBe('+3 −3');
    expect([readdirSync(folder), disk('new/deep/d.txt'), await text('lib/e.txt')]).toEqual([
      ['a.txt', 'lib', 'new'],
      'd\n',
      'e\n',
    ]);
  });

  test('the model hears of the errors that its edit brought, and not of older ones', async () => {
    const { edit, host, path, use } = await having({
      'a.ts': "export const old: number = 'x';\nexport const n: number = 1;\n",
      'tsconfig.json': '{}',
    });
    await use('get_diagnostics', { path: 'a.ts' });
    const { text } = await edit('a.ts', '= 1', '= missing');
    expect(text).toMatch(/New errors in a\.ts:\na\.ts:2.*Cannot find name 'missing'/);
    expect(text).not.toContain('a.ts:1');
    expect(await host.diagnostics.all()).toMatchObject([{ path: path('a.ts') }]);
  });

  test('bytes outside an edit never change, whatever the encoding, mark and line endings', async () => {
    const { context, path, documents } = await startEditor({});
    (await context.use(brokerPart)).saveEditsAtOnce();
    const tools = (await context.use(toolsPart)).builtIn;
    const { signal } = new AbortController();
    const turn = {
      conversation: 'c',
      turn: 0,
      step: 's',
      signal,
      ended: signal,
      seen: new Map(),
      update() {},
      showPlan() {},
    };
    const run = (name, input) => tools.find((tool) => tool.name === name).run(input, turn);
    const encoders = {
      utf8: (text) => Buffer.from(text),
      marked: (text) => Buffer.from(`\ufeff${text}`),
      utf16le: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
      windows1252: (text) => Buffer.from(text.replaceAll('😀', 'ß'), 'latin1'),
    };
    const line = fc.tuple(fc.constantFrom('', 'é', '\tx ', '😀', '}'), fc.constantFrom('\n', '\r\n'));
    const lines = fc.array(line, { maxLength: 5 }).map((all) => all.flat().join(''));
    const ending = fc.constantFrom('', '\n', '\r\n');
    const tool = fc.constantFrom('edit_file', 'write_file', 'apply_patch');
    let count = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.keys(encoders)),
        lines,
        ending,
        lines,
        tool,
        async (kind, head, end, rest, name) => {
          const file = `${count++}.txt`;
          const bytes = (word) => encoders[kind](`${head}é ${word}${end}${end && `${rest}z`}`);
          writeFileSync(path(file), bytes('old'));
          const hold = await documents.hold(path(file), kind === 'windows1252' ? { encoding: kind } : {});
          await run('read_file', { path: file });
          const content = hold.document.text().replace('old', 'newer');
          await run(name, {
            path: file,
            old_text: 'old',
            new_text: 'newer',
            content,
            ...envelope(`*** Update File: ${file}`, '-é old', '+é newer'),
          });
          expect(readFileSync(path(file))).toEqual(bytes('newer'));
          await hold.release();
        },
      ),
      { seed: 4, numRuns: 90 },
    );

    writeFileSync(path('latin.txt'), Buffer.from('caf\xe9 old', 'latin1'));
    await expect(run('write_file', { path: 'latin.txt', content: 'new' })).rejects.toMatchObject({
      code: 'undecodable',
    });
  });
});

describe("the review of an agent's change", () => {
  const ENDS = { path: 'a.txt', content: '1\ntwo\nthree\nfour\n5\n' };

  test('takes single hunks, and the model is told which', async () => {
    const { use, edit, nextReview, answer, host, text, context } = await having({ 'a.txt': LIST }, ASK);
    const using = use('write_file', ENDS);
    const { id } = await nextReview();
    expect(await (await context.use(reviewsPart)).asText(id)).toContain('+++ a.txt\n@@ -1,5 +1,5 @@\n-one\n+1\n two\n');
    const { after, hunks } = await host.review.compare({ id, file: 0, hunks: [0] });
    expect([after, hunks.map(({ line }) => line)]).toEqual([LIST.replace('five', '5'), [1, 5]]);
    await answer({ skipped: [{ file: 0, hunks: [0] }], note: 'Leave the first.' });
    expect((await using).text).toMatch(/applied: at line 5 .*rejected: at line 1 .*\n.*note: Leave the first\./);
    expect(await text('a.txt')).toBe(after);
    expect((await edit('a.txt', 'two', '2')).text).toContain('Read it again');
  });

  test('Reject passes its note on without secrets, and Stop withdraws it; neither changes a thing', async () => {
    const { use, send, stop, until, nextReview, answer, host, documents, folder } = await having(
      { 'a.txt': LIST },
      ASK,
    );
    const change = envelope('*** Update File: a.txt', '-one', '+1', '*** Add File: lib/b.txt', '+b');
    const [{ text, step }] = await Promise.all([
      use('apply_patch', change),
      answer({ apply: false, note: `Use ${TOKEN}` }),
    ]);
    expect([step.status, text]).toEqual(['rejected', expect.stringContaining('note: Use [redacted]')]);

    await send('Again.', calls(call('apply_patch', change)));
    await nextReview();
    await stop();
    await until(({ ending }) => ending);
    expect([await host.review.current(), documents.unsaved(), readdirSync(folder)]).toEqual([null, [], ['a.txt']]);
  });

  test('applies nothing once any of its files has changed', async () => {
    const { use, nextReview, answer, type, folder, text } = await having({ 'a.txt': LIST, 'b.txt': 'b' }, ASK);
    const using = use('apply_patch', envelope('*** Delete File: b.txt', '*** Update File: a.txt', '-one', '+1'));
    await nextReview();
    await type('a.txt', 'five', 'mine');
    await expect(answer()).rejects.toMatchObject({ code: 'stale' });
    expect((await using).step.status).toBe('failed');
    expect([readdirSync(folder), await text('a.txt')]).toEqual([['a.txt', 'b.txt'], LIST.replace('five', 'mine')]);
  });

  test('is asked for at every level when the change could widen what AI may do', async () => {
    const { use, answer, path } = await having(
      { '.gitignore': 'x\n', 'rules.txt': 'y\n', 'conf/settings.json': '{}' },
      { 'ai.agent.permission': 'full' },
    );
    symlinkSync('rules.txt', path('.codalusignore'));
    for (const [tool, input] of [
      ['write_file', { path: '.gitignore', content: '' }],
      ['write_file', { path: 'rules.txt', content: '' }],
      ['write_file', { path: '.agents/mcp.json', content: '{}' }],
      ['delete_file', { path: '.gitignore' }],
      ['move_file', { path: 'conf', new_path: '.codalus' }],
    ]) {
      const [{ step }, review] = await Promise.all([use(tool, input), answer({ apply: false })]);
      expect([step.status, review.flagged, review.warnings.length > 0]).toEqual(['rejected', true, true]);
    }
  });

  test('is never reached at the level deny, nor by a deletion in the profile Edit Only', async () => {
    const denied = await having({ 'a.txt': LIST }, { 'ai.agent.permission': 'deny' });
    expect((await denied.use('write_file', ENDS)).step.status).not.toBe('completed');
    const limited = await having({ 'a.txt': LIST }, { 'ai.agent.profile': 'edit-only' });
    expect((await limited.use('apply_patch', envelope('*** Delete File: a.txt'))).text).toContain('profile');
    expect([await denied.text('a.txt'), await limited.text('a.txt')]).toEqual([LIST, LIST]);
  });
});
