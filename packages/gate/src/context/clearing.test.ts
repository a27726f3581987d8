import { createHash } from 'node:crypto';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { openTestGate } from '../test-gate.ts';
import { keptRange, shareBudget } from './budget.ts';
import { formatPart } from './parts.ts';

/** A value that no pattern knows: only its file makes it a secret. */
const value = (seed) => `v7${createHash('sha256').update(seed).digest('base64').replace(/\W/g, '').slice(0, 22)}`;
const token = ['ghp', `${value('head')}${value('tail')}`.slice(0, 36)].join('_');
const keyLines = Array.from({ length: 12 }, (_, line) =>
  `${value(`${line}`)}${value(`${line}.`)}${value(`${line}:`)}`.slice(0, 64),
);
const marker = (word) => `-----${word} RSA PRIVATE KEY-----`;
const key = [marker('BEGIN'), ...keyLines, marker('END')].join('\n');

describe('a view', () => {
  test('is the unsaved text, redacted, and takes an edit back with the secret in place', async () => {
    const { gate, path, type } = await openTestGate({ files: { 'a.ts': 'old\r\n' } });
    await type(path('a.ts'), `const t = '${token}';\nlet a = 1;\n`);
    const view = await gate.view(path('a.ts'));
    expect(view).toMatchObject({ text: "const t = '[redacted]';\nlet a = 1;\n", redactions: 1 });
    expect(view.restore({ text: view.text.replace('1', '2') })).toMatchObject({
      ok: true,
      text: `const t = '${token}';\nlet a = 2;\n`,
    });
  });

  test('is refused for a never-sent file before anything is read, also when the text is supplied', async () => {
    const { gate, path } = await openTestGate();
    const refusal = { code: 'never-sent', message: '.env is never sent: its name marks it as a secret file (.env).' };
    await expect(gate.view(path('.env'))).rejects.toMatchObject(refusal);
    await expect(gate.view(path('.env'), 'A=1')).rejects.toMatchObject(refusal);
    await expect(gate.preview(path('.env'))).rejects.toMatchObject(refusal);
    expect((await gate.view(path('new/file.ts'), '')).text).toBe('');
  });

  test('of a long file is made without holding up the event loop', async () => {
    const filler = 'const line = 1;\n'.repeat(100_000);
    const { gate, path } = await openTestGate({
      files: { '.env': `A=${value('long')}\n`, 'a.ts': `${filler}${token} ${value('long')}\n` },
    });
    const started = vi.fn();
    process.once('worker', started);
    expect((await gate.view(path('a.ts'))).text.slice(filler.length)).toBe('[redacted] [redacted]\n');
    expect(started).toHaveBeenCalled();
  });
});

describe('known secrets', () => {
  test('come from secret files anywhere in the workspace, but not from examples or dependencies', async () => {
    const files = ['.env', 'ignored/deep/.ENV.local', '.env.example', 'node_modules/a/.env'];
    const { gate } = await openTestGate({
      files: { '.gitignore': 'ignored/\n', ...Object.fromEntries(files.map((name) => [name, `A=${value(name)}\n`])) },
    });
    const { text, redactions } = await gate.clear(files.map(value).join(' '));
    expect(text).toBe(`[redacted] [redacted] ${value(files[2])} ${value(files[3])}`);
    expect(redactions).toBe(2);
  });

  test("come from the folders around the workspace, up to its repository's top", async () => {
    const files = {
      '.env': `A=${value('beyond')}`,
      'top/.git/': '',
      'top/prod.env': `A=${value('top')}`,
      'top/app/': '',
    };
    const { gate } = await openTestGate({ folder: `${scratchFolder(files)}/top/app` });
    expect((await gate.clear(`${value('top')} ${value('beyond')}`)).text).toBe(`[redacted] ${value('beyond')}`);
  });

  test('follow a new file, a changed one, unsaved text and a link at once', async () => {
    const { gate, write, type, path } = await openTestGate({ files: { 'app/.env': 'A=1\n' } });
    const hidden = async (seed) => (await gate.clear(`see ${value(seed)}`)).text === 'see [redacted]';
    expect(await hidden('new')).toBe(false);
    write({ '.env': `A=${value('new')}\n`, 'app/.env': Buffer.from(`\uFEFFA=${value('changed')}\r\n`, 'utf16le') });
    expect([await hidden('new'), await hidden('changed')]).toEqual([true, true]);
    await type(path('.env'), `A=${value('typed')}\n`);
    symlinkSync(`${scratchFolder({ shared: `A=${value('linked')}\n` })}/shared`, path('.env.local'));
    expect([await hidden('typed'), await hidden('linked')]).toEqual([true, true]);
  });

  test('are found in a folder that is moved in', async () => {
    const { gate, path, workspace } = await openTestGate({ watch: true });
    await workspace.watcher.ready();
    await gate.clear('');
    renameSync(scratchFolder({ 'api/.env': `A=${value('moved')}\n` }), path('moved'));
    await vi.waitFor(async () => expect((await gate.clear(value('moved'))).text).toBe('[redacted]'), 15_000);
  });

  test('stay secret when their file is renamed', async () => {
    const { gate, path } = await openTestGate({ files: { '.env': `A=${value('a')}\n` } });
    await gate.clear('');
    renameSync(path('.env'), path('notes.txt'));
    expect((await gate.view(path('notes.txt'))).text).toBe('A=[redacted]\n');
  });

  test("include stored keys, in a file's name too", async () => {
    const name = `${value('key')}.txt`;
    const { gate, path } = await openTestGate({ files: { [name]: value('key') } });
    gate.addSecrets(async () => [value('key')]);
    const { parts } = await gate.clearContext([{ kind: 'file', path: path(name) }]);
    expect(formatPart(parts[0])).toBe('File [redacted].txt:\n```\n[redacted]\n```');
  });

  test("are the only thing that changes a model's own answer", async () => {
    const { gate } = await openTestGate({ files: { '.env': `A=${value('a')}\n` } });
    expect(await gate.clearAnswer(`Try ${token}`)).toEqual({ text: `Try ${token}`, redactions: 0 });
    expect(await gate.clearAnswer(`Try ${value('a')}`)).toEqual({ text: 'Try [redacted]', redactions: 1 });
  });

  test("when they can't be had, nothing is cleared", async () => {
    const { gate, path } = await openTestGate({ files: { 'a.ts': 'a' } });
    gate.addSecrets(() => Promise.reject(new Error('The store is locked.')));
    await expect(gate.clear('a')).rejects.toThrow('locked');
    expect(await gate.clearContext([{ kind: 'file', path: path('a.ts') }])).toMatchObject({
      parts: [],
      leftOut: [{ label: 'a.ts', reason: 'The store is locked.' }],
    });
  });
});

describe('context', () => {
  test('leaves out and names what is excluded or fails, and sends the rest', async () => {
    const { gate, path } = await openTestGate({ files: { 'a.ts': 'a\n', '.env': 'A=1', 'a.bin': Buffer.alloc(99) } });
    const context = await gate.clearContext([
      { kind: 'selection', path: path('.env'), from: 0, to: 1 },
      { kind: 'selection', path: path('a.ts'), from: 0, to: 99 },
      ...['gone.ts', 'a.bin', 'a.ts'].map((name) => ({ kind: 'file', path: path(name) })),
    ]);
    expect(context.parts).toMatchObject([{ label: 'a.ts', text: 'a\n', cut: false }]);
    expect(context.leftOut.map(({ label }) => label)).toEqual(['.env', 'a.ts', 'gone.ts', 'a.bin']);
  });

  test('shows no part of a private key, wherever a selection or the budget cuts it', async () => {
    const text = `before\n${key}\nafter\n`;
    const { gate, path } = await openTestGate({ files: { 'a.txt': text } });
    const cuts = Array.from({ length: 30 }, (_, step) => 7 + step * 29);
    const contexts = await Promise.all(
      cuts.flatMap((at) => [
        gate.clearContext([{ kind: 'selection', path: path('a.txt'), from: at, to: Math.min(at + 70, text.length) }]),
        gate.clearContext([{ kind: 'file', path: path('a.txt') }], at),
        gate.clearContext([{ kind: 'output', label: 'Build output', text }], at),
      ]),
    );
    for (const { parts } of contexts) {
      expect(parts[0].text.replace(/\[redacted\]|before|after|BEGIN|END|RSA PRIVATE KEY/g, '')).toMatch(/^[\s-]*$/);
    }
  });

  test('serves the selection first, then shares the setting fairly, and keeps the end of output', async () => {
    const { gate, path } = await openTestGate({
      settings: { 'ai.chat.maxContextCharacters': 1000 },
      files: { long: 'l'.repeat(5000), short: 's'.repeat(100) },
    });
    const { parts } = await gate.clearContext([
      { kind: 'file', path: path('long') },
      { kind: 'file', path: path('short') },
      { kind: 'output', label: 'Build output', text: `${'o'.repeat(5000)}end` },
      { kind: 'selection', path: path('long'), from: 100, to: 600 },
    ]);
    expect(parts.map(({ text, cut }) => [text.length, cut])).toEqual([
      [200, true],
      [100, false],
      [200, true],
      [500, false],
    ]);
    expect(formatPart(parts[0])).toContain('File long (cut: the first 200 of 5000 characters):');
    expect(parts[2].text).toMatch(/end$/);
    const none = await gate.clearContext([{ kind: 'file', path: path('short') }], 0);
    expect(none).toMatchObject({ parts: [], leftOut: [{ reason: expect.stringContaining('no room') }] });
  });

  test('a budget is used up and never exceeded, and a cut never splits a character', () => {
    const part = fc.record({ length: fc.nat(500), first: fc.boolean() });
    const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
    fc.assert(
      fc.property(fc.array(part), fc.nat(2000), (parts, budget) => {
        expect(sum(shareBudget(parts, budget))).toBe(Math.min(budget, sum(parts.map(({ length }) => length))));
      }),
      { seed: 1 },
    );
    const text = fc.string({ unit: fc.constantFrom('a', '\n', '𝄞'), maxLength: 40 });
    fc.assert(
      fc.property(text, fc.nat(20), fc.constantFrom('start', 'end'), (whole, limit, keep) => {
        const { start, end } = keptRange(whole, limit, keep, []);
        expect(end - start).toBeLessThanOrEqual(limit);
        expect(whole.slice(start, end).isWellFormed()).toBe(true);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('names the lines of a selection, in a fence longer than any inside it', async () => {
    const { gate, path } = await openTestGate({ files: { 'a.md': 'one\n````js\ncode\n````\nlast\n' } });
    const { parts } = await gate.clearContext([{ kind: 'selection', path: path('a.md'), from: 4, to: 21 }]);
    expect(formatPart(parts[0])).toBe('Selection in a.md, lines 2 to 4:\n`````\n````js\ncode\n````\n`````');
  });

  test("in restricted mode holds typed text and the IDE's messages, but no file", async () => {
    const { gate, path, workspace, type } = await openTestGate({ trusted: false, files: { 'a.ts': 'a' } });
    const untitled = workspace.documents.createUntitled();
    await type(untitled, `typed ${token}`);
    const items = [
      { path: path('a.ts'), text: 'a.ts:1: unused' },
      { path: path('secrets.json'), text: 'secrets.json:1: quoted' },
    ];
    const { parts, leftOut } = await gate.clearContext([
      { kind: 'file', path: path('a.ts') },
      { kind: 'file', path: untitled },
      { kind: 'items', label: 'Errors', items },
    ]);
    expect(parts.map(({ text }) => text)).toEqual(['typed [redacted]', 'a.ts:1: unused']);
    expect(leftOut).toMatchObject([{ reason: expect.stringContaining('restricted') }, { label: 'Errors: 1 item' }]);
  });
});

describe('program output', () => {
  test("shows no encoded secret as an exception's or a build's message either", async () => {
    const { gate } = await openTestGate();
    const { parts } = await gate.clearContext([
      { kind: 'items', label: 'Errors', items: [{ text: `Bad: ${btoa(token)}` }] },
    ]);
    expect(parts[0].text).toBe('Bad: [redacted]');
  });

  test('loses its escapes first, so that none hides a secret', async () => {
    const { gate } = await openTestGate();
    const output = `\x1b]0;title\x07\x1b[31m${token.slice(0, 9)}\x1b[0m${token.slice(9)}\r\n50%\r100%\x07\r\n`;
    expect((await gate.clearOutput(output)).text).toBe('[redacted]\n50%\n100%\n');
  });

  test.each([
    ['tsc', 'FILE(1,7): error TS2322: Type \'"QUOTED"\' is wrong.\n  Type QUOTED is not a number.'],
    ['tsc --pretty', 'FILE:1:7 - error TS2322: wrong\n\n1 const a: number = "QUOTED";\n        ~\n'],
    ['gcc', 'FILE:3:5: error: wrong\n    3 | int a = "QUOTED";\n      |     ^'],
    ['javac', 'FILE:3: error: wrong\nint a = "QUOTED";\n    ^'],
    ['node', 'ROOT/FILE:1\nthrow new Error(QUOTED);\n^\n'],
    ['rustc', 'error[E0425]: cannot find `QUOTED`\n --> FILE:2:5\n  |\n2 |     QUOTED\n  |     ^^^^^^'],
    ['python', '  File "ROOT/FILE", line 2, in <module>\n    connect("QUOTED")'],
    ['grep', 'FILE:12:QUOTED'],
    ['eslint', 'ROOT/FILE\n  1:7  error  QUOTED is never used  no-unused-vars\n'],
  ])("drops %s's message about a never-sent file, and keeps the same about another", async (_, message) => {
    const { gate, folder } = await openTestGate({
      files: { '.codalusignore': 'my private*\n', 'my private (1)/a.x': '', 'src/a.x': '' },
    });
    const about = (file, quoted) => message.replace('ROOT', folder).replace('FILE', file).replaceAll('QUOTED', quoted);
    const kept = `${about('src/a.x', 'ordinary')}\nListening on localhost:3000 at 12:30:01`;
    const { text } = await gate.clearOutput(`${about('my private (1)/a.x', 'confidential')}\n${kept}`);
    expect(text).toBe(`[left out: about a file that is never sent]\n${kept}`);
  });
});

describe('history', () => {
  async function sendOnce() {
    const opened = await openTestGate({ files: { 'a.ts': `f('${token}', '${value('later')}');\n`, 'b.ts': 'b' } });
    const { gate, path } = opened;
    const first = await gate.clearContext([
      { kind: 'file', path: path('a.ts') },
      { kind: 'file', path: path('b.ts') },
      { kind: 'output', label: 'Build output', text: 'b.ts:1: unused' },
    ]);
    return { ...opened, first, stored: JSON.parse(JSON.stringify(first.parts)) };
  }

  test('is the same at every send, even after its files change', async () => {
    const { gate, path, write, first, stored } = await sendOnce();
    write({ 'a.ts': 'other' });
    rmSync(path('b.ts'));
    expect(await gate.recheck(stored)).toEqual(first);
  });

  test('loses a file that was excluded since, and the messages about it', async () => {
    const { gate, write, stored } = await sendOnce();
    write({ '.codalusignore': 'b.ts\n' });
    const { parts, leftOut } = await gate.recheck(stored);
    expect(parts.map(({ label }) => label)).toEqual(['a.ts']);
    expect(leftOut.map(({ label }) => label)).toEqual(['b.ts', 'Build output']);
  });

  test('loses a secret that became known since', async () => {
    const { gate, write, stored } = await sendOnce();
    write({ '.env': `A=${value('later')}\n` });
    expect((await gate.recheck(stored)).parts[0]).toMatchObject({
      text: "f('[redacted]', '[redacted]');\n",
      redactions: 2,
    });
  });

  test('is checked turn by turn with one look at the secrets', async () => {
    const { gate, stored } = await sendOnce();
    const source = vi.fn(() => []);
    gate.addSecrets(source);
    const turns = await Promise.all(Array.from({ length: 90 }, (_, turn) => gate.recheck([stored[turn % 2]])));
    expect(turns.map(({ parts }) => parts[0].label)).toEqual(turns.map((_, turn) => (turn % 2 ? 'b.ts' : 'a.ts')));
    expect(source).toHaveBeenCalledTimes(1);
  });
});
