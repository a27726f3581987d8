import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { createCheckpoints, createReviews } from '@codalus/broker';
import { call, calls, createHold, scratchFolder, startHost } from '@codalus/testkit';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { brokerPart } from '../parts/broker.ts';
import { checkpointsPart } from '../parts/checkpoints.ts';
import { workspacePart } from '../parts/workspace.ts';
import { startEditor } from './edits.fixture.ts';

const LIST = 'one\ntwo\nthree\nfour\nfive\n';

function snapshot(folder, found = {}) {
  for (const name of readdirSync(folder)) {
    const [path, stats] = [`${folder}/${name}`, lstatSync(`${folder}/${name}`)];
    found[path] = stats.isSymbolicLink()
      ? readlinkSync(path)
      : `${stats.mode} ${stats.isFile() && readFileSync(path, 'hex')}`;
    if (stats.isDirectory()) snapshot(path, found);
  }
  return found;
}

async function start(files) {
  const editor = await startEditor(files);
  const { host, conversation, context, folder, answer, ask } = editor;
  const [checkpoints, broker] = await Promise.all([context.use(checkpointsPart), context.use(brokerPart)]);
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const shell = (script) => execFileSync('sh', ['-ec', script], { cwd: folder, env, encoding: 'utf8' });
  return {
    ...editor,
    shell,
    broker,
    /** As an approved command runs. */
    async command(turn, script, meanwhile = () => {}) {
      await broker.save(broker.unsaved());
      await checkpoints.around({ conversation, turn }, async () => {
        shell(script);
        await meanwhile();
      });
    },
    edit: (path, from, to) =>
      ask(
        'Edit.',
        calls(call('read_file', { path })),
        calls(call('edit_file', { path, old_text: from, new_text: to })),
        'Done.',
      ),
    async card(turn) {
      const { files = [] } = (await host.changes.list({ conversation })).turns.find((each) => each.turn === turn) ?? {};
      return Object.fromEntries(files.map((file) => [file.path.slice(folder.length + 1), file]));
    },
    rewind: (turn, choice?) => host.changes.rewind({ conversation, turn }).then(() => answer(choice)),
    revert: (turn, name, choice?) =>
      host.changes.revert({ conversation, turn, path: editor.path(name) }).then(() => answer(choice)),
    undo: () => host.changes.undo({ conversation }).then(() => answer()),
  };
}

describe.skipIf(process.platform === 'win32')('checkpoints', () => {
  test.each([
    ['outside a repository', 'true'],
    [
      'on dirty and untracked files',
      'git init -q; git add src/a.txt b.txt; git -c user.name=n -c user.email=n@example.com commit -qm m',
    ],
  ])('Rewind undoes rm -r and sed -i %s, with modes and links, and can be undone', async (_, setUp) => {
    const files = { 'src/a.txt': LIST, 'src/deep/run.sh': 'true\n', 'b.txt': '\ufeffone\r\n', 'c.txt': 'one' };
    const { shell, command, card, rewind, undo, folder } = await start(files);
    shell(`${setUp}; echo six >> src/a.txt; echo dirty >> b.txt; printf '\\0\\377' > src/image.bin`);
    shell('chmod 750 src/deep/run.sh src/deep; ln -s ../b.txt src/link; ln -s /nowhere src/broken; mkdir src/empty');
    const before = snapshot(folder);
    await command(0, 'rm -r src; sed -i.bak s/one/1/ b.txt c.txt; chmod +x c.txt; mkdir -p out/x; echo a > out/x/a');
    const after = snapshot(folder);

    const changed = await card(0);
    expect(Object.keys(changed).join(' ')).toBe(
      'b.txt b.txt.bak c.txt c.txt.bak out/x/a src/a.txt src/broken src/deep/run.sh src/empty src/image.bin src/link',
    );
    expect(changed['b.txt']).toMatchObject({ action: 'edit', lines: { added: 1, removed: 1 } });
    expect(changed['src/a.txt']).toMatchObject({ action: 'delete', lines: { added: 0, removed: 6 } });
    await rewind(0);
    expect(snapshot(folder)).toEqual(before);
    expect((await card(0))['b.txt'].reverted).toBe('wholly');
    await undo();
    expect(snapshot(folder)).toEqual(after);
    expect((await card(0))['b.txt'].reverted).toBeUndefined();
  });

  test('Rewind goes back to before any question, through saved and unsaved edits, and the model is told', async () => {
    const { edit, command, rewind, undo, text, disk, documents, ask, server } = await start({
      'a.txt': LIST.replaceAll('\n', '\r\n'),
    });
    await edit('a.txt', 'one', '1');
    await edit('a.txt', 'two', '2');
    await command(1, 'sed -i.bak s/three/3/ a.txt; rm a.txt.bak');
    await edit('a.txt', '3', 'III');
    await rewind(2);
    expect([await text('a.txt'), documents.unsaved()]).toEqual(['1\n2\n3\nfour\nfive\n', []]);
    await undo();
    expect([await text('a.txt'), disk('a.txt')]).toEqual([
      '1\n2\nIII\nfour\nfive\n',
      '1\r\n2\r\n3\r\nfour\r\nfive\r\n',
    ]);
    await rewind(1);
    expect([disk('a.txt'), documents.unsaved()]).toEqual(['1\r\ntwo\r\nthree\r\nfour\r\nfive\r\n', []]);
    expect((await rewind(0)).warnings).toEqual([]);
    expect([disk('a.txt'), documents.unsaved()]).toEqual([LIST.replaceAll('\n', '\r\n'), []]);
    await ask('Next.', 'Fine.');
    expect(server.chats.at(-1).raw).toMatch(/rewound the files to before question 1[^"]*a\.txt/);
  });

  test("the user's own edits stay: before, meanwhile and after, saved or not", async () => {
    const files = { 'a.txt': LIST, 'b.txt': LIST, 'c.txt': LIST, 'd.txt': LIST };
    const { edit, command, type, save, rewind, text, disk, path, documents } = await start(files);
    await type('a.txt', 'five', 'before');
    await edit('a.txt', 'one', '1');
    await command(0, 'sed -i.bak "s/one/1/; s/five/5/" b.txt c.txt; rm *.bak; echo new > new.txt', async () => {
      await type('d.txt', 'one', 'meanwhile');
      await save('d.txt');
    });
    await type('a.txt', 'three', 'unsaved');
    writeFileSync(path('b.txt'), '1\ntwo\nsaved\nfour\n5\n');
    writeFileSync(path('c.txt'), 'mine\ntwo\nthree\nfour\n5\n');
    await type('new.txt', 'new', 'adopted');

    const { warnings } = await rewind(0);
    expect(warnings).toEqual([expect.stringMatching(/c\.txt, new\.txt: it has been changed since/)]);
    expect([await text('a.txt'), disk('a.txt')]).toEqual([
      'one\ntwo\nunsaved\nfour\nbefore\n',
      LIST.replace('five', 'before'),
    ]);
    expect(documents.get(path('a.txt')).state().disk).toBe('same');
    expect(['b.txt', 'c.txt', 'd.txt'].map(disk)).toEqual([
      LIST.replace('three', 'saved'),
      LIST.replace('one', 'mine'),
      LIST.replace('one', 'meanwhile'),
    ]);
    expect([await text('new.txt'), disk('new.txt')]).toEqual(['adopted\n', 'new\n']);
  });

  test('one file or one hunk is reverted, and only on Apply of a preview that still holds', async () => {
    const { command, revert, rewind, card, disk, host, conversation, path, answer } = await start({
      'a.txt': LIST,
      'b.txt': LIST,
    });
    await command(0, 'sed -i.bak "s/one/1/; s/five/5/" a.txt b.txt; rm *.bak');
    const changed = disk('a.txt');
    await rewind(0, { apply: false });
    await revert(0, 'a.txt', { skipped: [{ file: 0, hunks: [0] }] });
    expect([disk('a.txt'), disk('b.txt')]).toEqual([LIST.replace('one', '1'), changed]);
    expect((await card(0))['a.txt'].reverted).toBe('partly');
    expect((await revert(0, 'a.txt')).warnings).toEqual([]);
    await expect(revert(0, 'a.txt')).rejects.toMatchObject({ code: 'nothing-to-restore' });

    await host.changes.rewind({ conversation, turn: 0 });
    writeFileSync(path('b.txt'), 'mine');
    await expect(answer()).rejects.toMatchObject({ code: 'stale' });
    expect([disk('a.txt'), disk('b.txt')]).toEqual([LIST, 'mine']);
  });

  test('what the tools created, moved and deleted comes back, with unsaved text', async () => {
    const { ask, type, card, rewind, undo, folder, path, text, documents } = await start({
      'lib/a.txt': LIST,
      'b.txt': LIST,
    });
    const before = snapshot(folder);
    await type('b.txt', 'one', 'mine');
    const steps = [
      call('write_file', { path: 'new/c.txt', content: 'c\n' }),
      call('edit_file', { path: 'new/c.txt', old_text: 'c', new_text: 'd' }),
      call('move_file', { path: 'lib', new_path: 'src' }),
      call('delete_file', { path: 'b.txt' }),
    ];
    await ask('Tidy up.', calls(...steps), 'Done.');
    expect(await card(0)).toMatchObject({
      'new/c.txt': { action: 'create', lines: { added: 1 } },
      'src/a.txt': { action: 'move', from: path('lib/a.txt') },
      'b.txt': { action: 'delete' },
    });
    await rewind(0);
    expect(snapshot(folder)).toEqual({ ...before, [path('b.txt')]: expect.any(String) });
    expect([await text('b.txt'), documents.unsaved()]).toEqual([LIST.replace('one', 'mine'), []]);
    await undo();
    expect([readdirSync(folder), await text('new/c.txt')]).toEqual([['new', 'src'], 'd\n']);
  });

  test('after any mix of edits, commands and reverts, Rewind gives the start, and Undo the end', async () => {
    const { broker, context, host, shell, path, folder, documents, answer } = await start({});
    const checkpoints = await context.use(checkpointsPart);
    const { signal } = new AbortController();
    const name = fc.constantFrom('a', 'b', 'sub/c');
    const kind = fc.constantFrom('edit', 'edit', 'edit', 'save', 'move', 'delete', 'append', 'remove', 'revert');
    let runs = 0;
    const property = fc.asyncProperty(
      fc.array(fc.tuple(kind, name, name, fc.nat(4)), { minLength: 4, maxLength: 9 }),
      async (acts) => {
        const conversation = `run${runs++}`;
        const at = (file) => path(`${conversation}/${file}`);
        shell(`mkdir -p ${conversation}/sub; cd ${conversation}; printf '${LIST}' | tee a sub/c`);
        const texts = () => Promise.all(['a', 'b', 'sub/c'].map((file) => documents.read(at(file)).catch(() => null)));
        const state = async () => [snapshot(`${folder}/${conversation}`), await texts()];
        const restore = (request) => request.then(answer, ({ code }) => void expect(code).toBe('nothing-to-restore'));
        const first = await state();

        for (const [index, [act, file, other, line]] of acts.entries()) {
          const turn = { conversation, turn: index >> 1 };
          const change = (operation) =>
            broker.change({ turn, operations: [operation], summary: '' }, signal).catch(({ code }) => {
              expect(['missing', 'exists', 'into-itself']).toContain(code);
            });
          if (act === 'edit') {
            const base = await broker.read(at(file));
            const text = base.text.split('\n').toSpliced(line, 1, `edit ${index}`).join('\n');
            await change({ action: 'write', base, edit: { text } });
          } else if (act === 'move') await change({ action: 'move', path: at(file), to: at(other) });
          else if (act === 'delete') await change({ action: 'delete', path: at(file) });
          else if (act === 'revert') await restore(host.changes.revert(turn));
          else await broker.save(broker.unsaved());
          const script = { append: `echo ${index} >> ${at(file)} || true`, remove: `rm -rf ${at(file.split('/')[0])}` }[
            act
          ];
          if (script) await checkpoints.around(turn, async () => shell(`(${script}) 2>/dev/null`));
        }
        const last = await state();
        const review = await restore(host.changes.rewind({ conversation, turn: 0 }));
        expect([await state(), review?.warnings ?? []]).toEqual([first, []]);
        if (review) await restore(host.changes.undo({ conversation }));
        expect(await state()).toEqual(review ? last : first);
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 12 });
  });

  test('never-sent and very large files are not copied, and the card says so', async () => {
    const files = {
      '.env': 'KEY=marker-value',
      '.gitignore': 'dist/\n*.log\n',
      'dist/a.js': 'marker-value',
      'a.txt': LIST,
    };
    const { command, card, rewind, path, userDataDir, disk } = await start(files);
    writeFileSync(path('big.bin'), Buffer.alloc(9 * 2 ** 20));
    await command(0, 'rm -r .env dist big.bin a.txt; echo x > run.log');
    const changed = await card(0);
    expect(Object.entries(changed).map(([name, file]) => `${name}: ${file.unrestorable}`)).toEqual([
      expect.stringMatching(/^\.env: .*never sent/),
      'a.txt: undefined',
      'big.bin: it is larger than 8 MB',
      expect.stringMatching(/^dist: .*ignored by/),
    ]);
    expect((await rewind(0)).warnings).toHaveLength(3);
    expect(disk('a.txt')).toBe(LIST);
    for (const [name, content] of Object.entries(snapshot(`${userDataDir}/state/checkpoints`))) {
      expect(lstatSync(name).mode & 0o077, name).toBe(0);
      expect(content).not.toContain(Buffer.from('marker-value').toString('hex'));
    }
  });

  test('a folder that only came into view, or went out of it, has not changed', async () => {
    const { command, card, rewind, folder } = await start({
      '.gitignore': 'old/\n',
      'old/a.txt': 'a',
      'src/b.txt': 'b',
    });
    const before = snapshot(folder);
    await command(0, 'echo src/ > .gitignore');
    expect(Object.keys(await card(0))).toEqual(['.gitignore']);
    await rewind(0);
    expect(snapshot(folder)).toEqual(before);
  });

  test('nothing is restored through a link that took the place of a folder', async () => {
    const elsewhere = scratchFolder({ 'a.txt': 'theirs' });
    const { command, rewind, revert, folder } = await start({ 'src/a.txt': LIST });
    const before = snapshot(folder);
    await command(0, `rm -r src; ln -s ${elsewhere} src`);
    await expect(revert(0, 'src/a.txt', { skipped: [{ file: 0 }] })).rejects.toMatchObject({ code: 'not-restored' });
    await rewind(0);
    expect([snapshot(folder), readFileSync(`${elsewhere}/a.txt`, 'utf8')]).toEqual([before, 'theirs']);
  });

  test('a command runs even when no checkpoint can be kept, and the card tells of it', async () => {
    const { command, host, conversation, userDataDir, shell, path } = await start({});
    shell(`mkdir -p ${userDataDir}/state; touch ${userDataDir}/state/checkpoints`);
    await command(0, 'touch a.txt');
    expect(existsSync(path('a.txt'))).toBe(true);
    expect((await host.changes.list({ conversation })).turns[0].problems).toEqual([
      expect.stringContaining('not recorded'),
    ]);
  });
});

test.each([
  ['waits', true],
  ['refuses', false],
  ['closes the window', false],
])('copies are made ahead of a command, or not, when the user %s', async (deed, isCopied) => {
  const { context, folder, userDataDir, dispose } = await startHost({ files: { 'a.txt': 'a' } });
  onTestFinished(dispose);
  const [judging, refused] = [createHold(), new AbortController()];
  const gate = {
    checkRules: (paths) => judging.wait().then(() => paths.map(() => ({ sent: true }))),
    onChanged: () => () => {},
  };
  const workspace = await context.use(workspacePart);
  const checkpoints = createCheckpoints({ workspace, gate, reviews: createReviews(folder) });
  checkpoints.prepare(refused.signal);
  await judging.reached;
  if (deed === 'refuses') refused.abort();
  const ended = deed === 'closes the window' ? checkpoints.dispose() : checkpoints.catchUp().then(checkpoints.dispose);
  judging.release();
  await ended;
  expect(readdirSync(userDataDir, { recursive: true }).some((name) => name.endsWith('.pack'))).toBe(isCopied);
});
