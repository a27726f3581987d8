import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requiredWords } from './required-words.ts';

test.each([
  ['function\\s+parseConfig', ['parseConfig']],
  ['alpha|\\bbeta\\b', ['alpha', 'beta']],
  ['(?i)(?:first|second)\\.x', ['first', 'second']],
  ['(?P<name>inner)+', ['inner']],
  ['def get\\(self, \\w+', ['def get\\(self, ']],
  ['key = \\[red', ['key = ']],
  ['ted\\], \\<', [', ']],
  ['colou?r', ['colo']],
  ['(optional)?ab', ['ab']],
  ['\\x41\\p{Greek}[abc]{12}', undefined],
  ['alpha|.', undefined],
  ['alpha|\\[redacted\\]', undefined],
  ['[[:alpha:]]word', undefined],
  ['(?x) a # comment', undefined],
])('a match of %s contains one of %j', (pattern, words) => {
  expect(requiredWords(pattern)).toEqual(words);
});

test('whatever a pattern matches holds one of its words', () => {
  const pieces = ['ab', 'ba', 'a', 'b', '(', '(?:', ')', '|', '?', '*', '+', '{0,2}', '[ab]', '\\w', '.'];
  const patterns = fc.array(fc.constantFrom(...pieces), { maxLength: 8, size: 'max' }).map((each) => each.join(''));
  const texts = Array.from({ length: 127 }, (_, number) =>
    (number + 1).toString(2).slice(1).replaceAll('0', 'a').replaceAll('1', 'b'),
  );
  const compile = (pattern) => {
    try {
      return new RegExp(pattern);
    } catch {
      return undefined;
    }
  };
  fc.assert(
    fc.property(patterns, (pattern) => {
      const [expression, words] = [compile(pattern), requiredWords(pattern)];
      return (
        !expression ||
        !words ||
        texts.every((text) => !expression.test(text) || words.some((word) => text.includes(word)))
      );
    }),
    { seed: 1, numRuns: 10_000 },
  );
});
