import { expect, test } from 'vitest';
import { normaliseKeys, strokeOf } from './key-names.ts';

const press = (event) => strokeOf({ getModifierState: () => false, ...event });

test('keys have one spelling, however they were written', () => {
  expect(normaliseKeys('shift+mod+p', false)).toBe('Ctrl+Shift+P');
  expect(normaliseKeys('shift+mod+p', true)).toBe('Shift+Cmd+P');
  expect(normaliseKeys(' control+k   ctrl+pagedown ', false)).toBe('Ctrl+K Ctrl+PageDown');
  expect(normaliseKeys('alt+ArrowLeft', false)).toBe('Alt+Left');
});

test('shortcuts work in other keyboard layouts', () => {
  expect(press({ key: 'ы', code: 'KeyS', ctrlKey: true })).toBe('Ctrl+S');
  expect(press({ key: ',', code: 'KeyW', ctrlKey: true })).toBe('Ctrl+,');
  expect(press({ key: 'z', code: 'KeyY', ctrlKey: true })).toBe('Ctrl+Z');
  expect(press({ key: '|', code: 'Backslash', ctrlKey: true, shiftKey: true })).toBe('Ctrl+Shift+\\');
});

test("the keypad's plus can be bound", () => {
  const recorded = press({ key: '+', code: 'NumpadAdd', ctrlKey: true });
  expect(normaliseKeys(recorded, false)).toBe(recorded);
});

test('a character typed with AltGr is no shortcut', () => {
  const altGr = { ctrlKey: true, altKey: true, getModifierState: (name) => name === 'AltGraph' };
  expect(press({ key: '{', code: 'KeyB', ...altGr })).toBeUndefined();
});

test('keys are understood as people write them, and a misspelt modifier never leaves the bare key', () => {
  const written = ['Command+e', 'ctrl + k  ctrl + return', 'Crtl+E'];
  expect(written.map((keys) => normaliseKeys(keys, false))).toEqual(['Cmd+E', 'Ctrl+K Ctrl+Enter', 'Crtl+E']);
});
