import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { fileBehind, shownOrigin } from './subjects/frame-files.ts';
import { filesNamedIn } from './test-reports/named-files.ts';

test("any script's address is shown without its password and query, and stands for a file in the folder", () => {
  const path = runOf('a', '/', '../', './', '%2F', '%2e%2e', '%', '%E0', '\n', '@');
  const holds = fc.property(fc.constantFrom('http', 'webpack-internal'), path, path, (scheme, name, query) => {
    const origin = `${scheme}://me:SECRET@localhost/${name}?${query}SECRET`;
    expect(shownOrigin(origin)).toBe(`${scheme}://localhost/${name}`);
    expect(`${fileBehind(origin, '/app')}/`).toMatch(/^\/app(?!.*(\/\.\.\/|SECRET))\//s);
  });
  fc.assert(holds, seeded());
});

test('a file that a test names is found whatever else is in its source and its messages', async () => {
  const folder = scratchFolder({ 'data/keys.py': '' });
  const noise = textOf('import ', 'file://', '%', 'a.js');
  const naming = fc.constantFrom("join('data', 'keys.py')", 'from data import keys', 'open("./data/keys.py")');
  const holds = fc.asyncProperty(noise, naming, noise, async (before, line, messages) => {
    expect(await filesNamedIn(`${before}\n${line}\n`, messages, [folder])).toContain(`${folder}/data/keys.py`);
  });
  await fc.assert(holds, seeded(30));
});
