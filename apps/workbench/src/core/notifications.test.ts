import { expect, test } from 'vitest';
import { notifications, notify } from './notifications.ts';

test('a burst of errors pushes out the oldest, but never work that is running', () => {
  notify({ severity: 'progress', message: 'Pushing…' });
  for (const message of '12345') notify({ severity: 'error', message });
  expect(notifications().map(({ message }) => message)).toEqual(['Pushing…', ...'2345']);
});
