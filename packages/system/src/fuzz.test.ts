import { writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded, textOf, unlessRefused } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { readLines } from './processes/lines.ts';
import { readLoginEnvironment } from './processes/login-shell.ts';
import { acceptedRulesFile } from './sandbox/accepted-rules.ts';

test('lines come out whole wherever the bytes are cut, and nothing of one that is too long', async () => {
  const lines = fc.array(runOf('a', 'bbb', '😀', '\r', '\u2028'), { minLength: 1 });
  const holds = fc.asyncProperty(lines, chunkSizes, async (written, sizes) => {
    const [stream, heard] = [new PassThrough(), []];
    const takeRest = readLines(stream, {
      longest: 12,
      onLine: (line) => heard.push(line),
      onTooLong: () => heard.push(null),
    });
    for (const chunk of cut(Buffer.from(written.join('\n')), sizes)) stream.write(chunk);
    await finished(stream.end());
    takeRest();
    expect(heard).toEqual(written.map((line) => (line.length > 12 ? null : line)));
  });
  await fc.assert(holds, seeded(100));
});

test("any variable comes back from a login shell's listing, whatever the shell prints around it", async () => {
  const noise = textOf('MINE=wrong\0');
  const holds = fc.asyncProperty(noise, textOf('MINE='), noise, async (before, text, after) => {
    const value = text.replaceAll('\0', '');
    const found = await readLoginEnvironment({ SHELL: '/bin/sh' }, async ({ args }) => {
      const marker = args.at(-1).split(' ').at(-1);
      return { stdout: `${before}${marker}\nMINE=${value}\0OTHER=\0${marker}\n${after}` };
    });
    expect(found).toEqual({ MINE: value, OTHER: '', PATH: '' });
  });
  await fc.assert(holds, seeded(100));
});

test("a damaged record of a folder's rules is read in its proper form or refused, and never taken for empty", async () => {
  const file = acceptedRulesFile(scratchFolder());
  const stored = await file.update(() => ({ '/a': { texts: { '/a/.gitignore': 'b' }, runs: ['1-c'] } }));
  const holds = fc.asyncProperty(mutated({ version: 1, data: stored }), async (damaged) => {
    writeFileSync(file.path, JSON.stringify(damaged));
    const read = await unlessRefused(file.read, 'damaged', 'newer-version');
    if (read === undefined) return;
    expect(read).toEqual(damaged.data);
    const kindOf = (value) => Object.prototype.toString.call(value);
    expect(kindOf(read)).toBe(kindOf({}));
    for (const { texts, runs } of Object.values(read)) expect([texts, runs].map(kindOf)).toEqual([{}, []].map(kindOf));
  });
  await fc.assert(holds, seeded(100));
});
