import { readFileSync } from 'node:fs';
import { scratchFolder, startHost } from '@codalus/testkit';
import { importSnippets } from '@codalus/workspace/preferences';
import { expect, onTestFinished, test } from 'vitest';
import { workspacePart } from '../parts/workspace.ts';

const OWN = '"Mine": { "prefix": "mine", "body": "1" }';

test.each([
  ['plain', `{ ${OWN} /* kept */ }`],
  ['with a BOM, CRLF, tabs and a trailing comma', `\uFEFF{\r\n\t// kept\r\n\t${OWN},\r\n}\r\n`],
  ['with a comment at its end', `{\n  ${OWN} // kept\n}`],
])('importing adds the snippets that a file lacks, to one %s', async (_, own) => {
  const userDataDir = scratchFolder({ 'snippets/go.json': own });
  const { host, context, dispose } = await startHost({ userDataDir });
  onTestFinished(dispose);
  const incoming = {
    One: { prefix: 'one', body: "$& $' $1" },
    Mine: { prefix: 'theirs', body: '2' },
    Two: { prefix: 'two', body: ['a', 'b'] },
  };
  await importSnippets(await context.use(workspacePart), scratchFolder({ 'go.json': JSON.stringify(incoming) }), [
    'go.json',
  ]);
  expect((await host.options.snippets({ language: 'go' })).map(({ body }) => body)).toEqual(['1', "$& $' $1", 'a\nb']);
  expect(readFileSync(`${userDataDir}/snippets/go.json`, 'utf8')).toContain('kept');
});
