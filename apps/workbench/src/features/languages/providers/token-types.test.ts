import { expect, test } from 'vitest';
import { knownTokens, TOKEN_TYPES } from './token-types.ts';

test('dropping tokens of unknown types leaves the others where they were', () => {
  const [keyword, method] = [0, 1];
  const data = [
    [0, 0, 2, keyword, 0],
    [0, 3, 4, method, 7],
    [0, 5, 1, keyword, 0],
    [2, 4, 6, keyword, 0],
    [0, 7, 3, method, 0],
  ].flat();
  const known = TOKEN_TYPES.indexOf('method');
  expect([...knownTokens(data, ['keyword', 'method'], () => 80)]).toEqual([0, 3, 4, known, 0, 2, 11, 3, known, 0]);
});

test('a very long line stays plain, and the lines around it keep their colours', () => {
  const data = [
    [0, 1, 2, 0, 0],
    [1, 3, 4, 0, 0],
    [0, 5, 1, 0, 0],
    [1, 4, 6, 0, 0],
  ].flat();
  const kept = knownTokens(data, ['namespace'], (line) => (line === 1 ? 200_000 : 80));
  expect([...kept]).toEqual([0, 1, 2, 0, 0, 2, 4, 6, 0, 0]);
});
