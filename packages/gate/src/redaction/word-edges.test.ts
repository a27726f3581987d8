import { expect, test } from 'vitest';
import { indexKnownSecrets, redact } from './index.ts';

const SECRET = 'q7'.repeat(3).concat('Lm4x9Rt');
const options = { path: 'a.txt', known: indexKnownSecrets([SECRET]) };

test.each([
  ['a long§end b', 'a [redacted] b'],
  ['-p§ \\n§ %20§', '-p[redacted] \\n[redacted] %20[redacted]'],
  ['name_§_test name_x§', 'name_[redacted]_test name_[redacted]'],
  ['是§是', '是[redacted]是'],
  ['§and§ §_§', '[redacted] [redacted]_[redacted]'],
])('in a file, %s reads %s', (text, view) => {
  expect(redact(text.replaceAll('§', SECRET), options).text).toBe(view);
});

test('a word full of secrets is walked once', () => {
  expect(redact(`${SECRET}x`.repeat(30_000), options).text).toBe('[redacted]');
});
