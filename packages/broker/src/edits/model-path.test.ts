import { expect, test } from 'vitest';
import { resolveModelPath } from './model-path.ts';

const SHARE = '//wsl.localhost/Ubuntu/home/app';

test.each([
  ['C:/app', '.codalus\\settings.json', 'C:/app/.codalus/settings.json'],
  ['C:/app', 'c:\\app\\src\\a.ts', 'C:/app/src/a.ts'],
  ['C:/app', 'src\\..\\..\\other.ts', 'C:/other.ts'],
  ['D:/app', '/app/a.ts', 'D:/app/a.ts'],
  ['C:/app', '.', 'C:/app'],
  [SHARE, 'src/a.ts', `${SHARE}/src/a.ts`],
  [SHARE, '\\\\wsl.localhost\\Ubuntu\\home\\app\\a.ts', `${SHARE}/a.ts`],
])('on Windows, in %s, %s has one spelling', (folder, given, expected) => {
  expect(resolveModelPath(folder, given, 'win32')).toBe(expected);
});

test.each([
  ['\\\\server\\share\\a.ts', 'outside'],
  ['//./pipe/a', 'outside'],
  ['.gitignore::$DATA', 'bad-path'],
  ['C:a.ts', 'bad-path'],
  ['src\\', 'bad-path'],
])('on Windows, %s is refused', (given, code) => {
  expect(() => resolveModelPath('C:/app', given, 'win32')).toThrow(expect.objectContaining({ code }));
});

test('elsewhere, a backslash and a colon are parts of a name', () => {
  expect(resolveModelPath('/app', 'a\\b:c', 'darwin')).toBe('/app/a\\b:c');
});
