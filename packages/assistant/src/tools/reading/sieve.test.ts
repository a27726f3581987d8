import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sieveFor } from './sieve.ts';

test.each([
  ['return +"[a-z]{3}"', 'return (?: )*"[a-z][a-z][a-z]"'],
  ['alpha|\\bbeta\\b', '(?:alpha|beta)'],
  ['(?i)x(?-i:y)|(?P<name>z)', '(?:(?i:x)y|(?i:z))'],
  ['buf\\[i\\]', 'buf\\[i\\]'],
  ['buf\\[\\w+\\] = 0', 'buf.* = 0'],
  ['key = \\[red', 'key = '],
  ['"[^"]*"', '".*"'],
  ['^};?$', '(?mR:^)}(?:;|)(?mR:$)'],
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
      const [search, passes] = [new RegExp(source), new RegExp(sieve.replaceAll('(?mR:', '(?:'))];
      return lines.every((line) => {
        const view = line.replaceAll('§', '[redacted]');
        return (
          !(search.test(view) || passes.test(view)) ||
          ['7', '-+-'].every((secret) => passes.test(line.replaceAll('§', secret)))
        );
      });
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(narrowed).toBeGreaterThan(500);
});
