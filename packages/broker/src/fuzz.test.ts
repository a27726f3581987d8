import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, runOf, seeded, textOf, unlessRefused } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { fitInto } from './code-block/indentation.ts';
import { findConstruct } from './code-block/likeness.ts';
import { holdsMet, protectedWrite } from './commands/denials.ts';
import { localAddressesIn } from './commands/local-urls.ts';
import { neverSentIn } from './commands/named-files.ts';
import { createTranscript } from './commands/output.ts';
import { resolveModelPath } from './edits/model-path.ts';
import { contentLines, elisionWarning } from './warnings.ts';

const code = runOf('f() {\n', 'g() {\n', '}\n', 'a;\n', 'b', '\n', '\t', '  ', '// ...\n');

test('fitting any block into any range changes nothing but blank space', () => {
  const dense = (text) => text.replace(/\s/g, '');
  const holds = fc.property(code, code, code, code, (before, selected, after, block) => {
    const file = before + selected + after;
    const { range, text } = fitInto(file, { from: before.length, to: before.length + selected.length }, block);
    expect(dense(file.slice(0, range.from) + text + file.slice(range.to))).toBe(dense(before + block + after));
  });
  fc.assert(holds, seeded());
});

test("a block's counterpart starts with its first line, and only a new comment is called an omission", () => {
  const holds = fc.property(code, code, (file, block) => {
    const lines = file.split('\n');
    const found = findConstruct(file, block);
    if (found) expect(lines[found.first].trim()).toBe(contentLines(block)[0]);
    if (found) expect(found.first <= found.last && found.last < lines.length).toBe(true);
    if (elisionWarning(file, block))
      expect([block, file].map((text) => contentLines(text).includes('// ...'))).toEqual([true, false]);
  });
  fc.assert(holds, seeded());
});

test.each([
  ['linux', '/app'],
  ['win32', 'C:/app'],
])("on %s, any path of a model's is refused, or whole and in one spelling", async (system, folder) => {
  const holds = fc.asyncProperty(
    runOf('a', '..', '.', '/', '/', '\\', 'C:', 'C:/', ':', '~', '\0', '\u202E', ' '),
    async (given) => {
      const path = await unlessRefused(() => resolveModelPath(folder, given, system), 'bad-path', 'outside');
      if (path === undefined) return;
      expect(path).toMatch(system === 'win32' ? /^[AC]:\/[^:\\]*$/ : /^\//);
      expect(path).not.toMatch(/\/\/|\/\.\.?(\/|$)|[\0\u202E]/);
      expect(posix.normalize(path)).toBe(path);
    },
  );
  await fc.assert(holds, seeded(1000));
});

test('a never-sent file is noticed in any command that spells it out as a word', async () => {
  const folder = scratchFolder({ '.env': '' });
  const gate = { checkRules: async (paths) => paths.map((path) => ({ sent: !path.endsWith('/.env') })) };
  const noise = runOf('cat', ...' "\'|;&<>()`$=\\\n', '*b', '\0');
  const word = fc.constantFrom(' .env ', '<.env;', ' "./.env" ', ' --file=.env ', '$(cat .env)', ' @.env ', ' .e* ');
  const holds = fc.asyncProperty(noise, word, noise, async (before, name, after) => {
    expect(await neverSentIn(before + name + after, folder, gate)).toEqual([`${folder}/.env`]);
  });
  await fc.assert(holds, seeded(60));
});

test("a command's two streams are joined by whole lines, wherever they are cut", () => {
  const holds = fc.property(runOf('a', 'aaa', '\n'), runOf('b', 'bbb', '\n'), chunkSizes, (out, error, sizes) => {
    const transcript = createTranscript();
    const small = sizes.map((size) => 1 + (size % 4));
    const [outs, errors] = [cut(out, small), cut(error, small)];
    while (outs.length + errors.length > 0) {
      transcript.append(outs.shift() ?? '', 'stdout');
      transcript.append(errors.shift() ?? '', 'stderr');
    }
    const linesOf = (text) => text.split('\n').filter(Boolean).sort();
    expect(linesOf(transcript.whole())).toEqual(linesOf(`${out}\n${error}`));
  });
  fc.assert(holds, seeded());
});

test('any output announces only ports that it names, and a plain announcement is found among it', () => {
  const output = textOf('http://', 'localhost:', '[::1]:', '80', '99999', 'listening on port ', '\x1b[1m ', ' error ');
  const holds = fc.property(output, (text) => {
    const found = localAddressesIn(`Ready at https://localhost:3000/\n${text}`);
    expect(found[0]).toEqual({ scheme: 'https', port: 3000 });
    for (const { port } of found.slice(1)) expect(port < 65_536 && text.includes(String(port))).toBe(true);
  });
  fc.assert(holds, seeded());
});

test('a refused write is noticed among any output, and blamed on a held file only on its own line', () => {
  const held = ['a+(b).ts', 'other.ts'].map((name) => ({ path: `/app/${name}`, subagent: 'One' }));
  const noise = textOf('other.ts', 'EROF', 'busy', 'read-only', '\x1b[31m');
  const refusal = fc.constantFrom("touch: 'a+(b).ts': Read-only file system", "EROFS: open '/app/a+(b).ts'");
  const holds = fc.property(noise, refusal, fc.constantFrom('\n', '\r\n', '\r'), (other, line, end) => {
    const text = [other, line, other].join(end);
    expect(holdsMet(held, '/app', text)).toEqual([expect.stringContaining('changing a+(b).ts,')]);
    const attempt = (output) => ({ status: 'exited', exit: { code: 1 }, denials: [], output: { text: output } });
    expect([text, other].map((each) => !!protectedWrite(attempt(each), { sandboxed: true }))).toEqual([true, false]);
  });
  fc.assert(holds, seeded(100));
});
