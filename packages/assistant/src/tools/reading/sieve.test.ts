import { indexKnownSecrets, redact } from '@codalus/gate';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EDGES, WORD_END, WORD_START } from './pattern-tree.ts';
import { sieveFor } from './sieve.ts';

test.each([
  ['return +"[a-z]{3}"', 'return (?: )*"[a-z][a-z][a-z]"'],
  ['alpha|\\bbeta\\b', `(?:alpha|${WORD_START}beta${WORD_END})`],
  [
    '\\b(?i:one_two|four)\\b',
    `${WORD_START}(?:${['one_two', 'four'].map((word) => word.replace(/./g, '(?i:$&)')).join('|')})${WORD_END}`,
  ],
  ['\\bfoo\\b', `${WORD_START}foo`],
  ['\\b_foo_\\b', '_foo_'],
  ['\\b?long\\b*', '(?:|)long(?:)*'],
  ['\\bredacted\\b\\];', ';'],
  ['(?i)x(?-i:y)|(?P<name>z)', '(?:(?i:x)y|(?i:z))'],
  ['buf\\[i\\]', 'buf\\[i\\]'],
  ['buf\\[\\w+\\] = 0', 'buf.* = 0'],
  ['key = \\[red', 'key = '],
  ['"[^"]*"', '".*"'],
  ['^};?$', `${EDGES['^']}}(?:;|)${EDGES.$}`],
  ['[^\\x00-\\x7f]', '[^\\x00-\\x7f]'],
  ['\\p{Greek}word[[:alpha:]]', 'word'],
  ['x{100}', `${'x'.repeat(64)}(?:x)*`],
  ['act', undefined],
  ['\\w{8}', undefined],
  ['\\w{9}', '\\w'.repeat(9)],
  ['alpha|\\[redacted\\]', undefined],
  ['alpha|', undefined],
  ['(?x) a # comment', undefined],
  ['one)|(two', undefined],
  ['[]x[y]]z', undefined],
  [`${'('.repeat(40)}x${')+'.repeat(40)}`, undefined],
])('the sieve for %s is %s', (pattern, sieve) => {
  expect(sieveFor(pattern)).toBe(sieve);
});

const inJavaScript = (sieve) =>
  new RegExp(
    sieve
      .replaceAll(EDGES['^'], '(?:^)')
      .replaceAll(EDGES.$, '(?:$)')
      .replaceAll(WORD_START, '(?<!\\w)')
      .replaceAll(WORD_END, '(?!\\w)'),
  );

test('a word that is whole in a view passes the sieve, whatever secret it touches', () => {
  const secrets = ['q7'.repeat(6), `_${'q'.repeat(12)}_`, `!${'q'.repeat(12)}!`];
  const options = { path: 'a.txt', known: indexKnownSecrets(secrets) };
  const words = ['x', 'xyz', 'wxyz', 'w_yz', 'xyz_', '_', ' '];
  const patterns = words.flatMap((word) => [`\\b${word}`, `${word}\\b`, `${word}\\b.`, `.\\b${word}`]);
  const sieves = patterns.map((source) => [new RegExp(source), inJavaScript(sieveFor(source) ?? '')]);
  const line = fc.array(fc.constantFrom(...words, ...secrets), { maxLength: 5 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(line, (real) => {
      const view = redact(real, options).text;
      return sieves.every(([search, passes]) => !(search.test(view) || passes.test(view)) || passes.test(real));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a line passes the sieve whenever the pattern or the sieve matches its view', () => {
  const characters = [
    'x',
    'x',
    ' ',
    'r',
    'e',
    'd',
    'red',
    'ted',
    '\\[',
    '\\]',
    '.',
    '\\w',
    '\\S',
    '\\W',
    '[^x]',
    '[a-x]',
  ];
  // Small, since JavaScript's engine backtracks.
  const character = fc.constantFrom(...characters);
  const joined = (pieces: string[]): string => pieces.join('');
  const piece = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.tuple(character, fc.constantFrom('', '', '', '?', '*', '+', '{8}', '{2,9}')).map(joined),
    },
    fc.constantFrom('^', '$', '\\b', '\\B', '|'),
    fc
      .tuple(character, character, character, fc.constantFrom('', '?', '{2}'))
      .map(([first, second, other, times]) => `(${first}${second}|${other})${times}`),
  );
  const pattern = fc.array(piece, { minLength: 1, maxLength: 4 }).map(joined);
  const sides = ['', 'x', ' ', 'x ', 'r', ']', '[', 'xx'];
  const lines = sides.flatMap((left) =>
    sides.flatMap((right) => [`${left}§${right}`, `${left}${right}`, `x§${left}§${right}`]),
  );
  let narrowed = 0;
  fc.assert(
    fc.property(pattern, (source) => {
      const sieve = sieveFor(source);
      if (sieve === undefined) return true;
      narrowed++;
      const [search, passes] = [new RegExp(source), inJavaScript(sieve)];
      return lines.every((line) => {
        const view = line.replaceAll('§', '[redacted]');
        return (
          !(search.test(view) || passes.test(view)) ||
          ['-7-', '-+-'].every((secret) => passes.test(line.replaceAll('§', secret)))
        );
      });
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(narrowed).toBeGreaterThan(500);
});
