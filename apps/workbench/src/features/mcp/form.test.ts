import { splitWords } from '@codalus/protocol';
import { expect, test } from 'vitest';
import { entryOf, formOf } from './form.ts';

test('a typed command is split at spaces outside quotes, and keeps its backslashes', () => {
  expect(splitWords(String.raw` "C:\Program Files\node.exe"  --name='a b' it's`)).toEqual([
    String.raw`C:\Program Files\node.exe`,
    '--name=a b',
    "it's",
  ]);
});

test.each([
  { command: 'npx', args: ['/A B/c', '', `say "it's"`], env: { A: 'b' }, secretEnv: ['KEY'], template: 't' },
  { url: 'https://mcp.example/', headers: { A: 'b' }, secretHeaders: ['Authorization'] },
])('%j comes out of the form as it went in', (entry) => {
  expect(entryOf(formOf('name', entry)).entry).toStrictEqual(entry);
});
