import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { afterKey, drawKeysFirst } from './after-key.ts';

let frames: (() => void)[];
let done: string[];

const press = (key: string, held = {}): boolean =>
  window.dispatchEvent(Object.assign(new Event('keydown'), { key, ...held }));
const later = (name: string): void => afterKey(() => done.push(name));

beforeEach(() => {
  [frames, done] = [[], []];
  vi.useFakeTimers();
  vi.stubGlobal('window', new EventTarget());
  vi.stubGlobal('requestAnimationFrame', (callback: () => void) => frames.push(callback));
  drawKeysFirst();
});

afterEach(() => {
  vi.runAllTimers();
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('work waits for the frame of a typed key, and keeps its order', () => {
  press('a');
  later('first');
  later('second');
  expect(done).toEqual([]);
  frames.shift()?.();
  vi.advanceTimersByTime(1);
  later('third');
  expect(done).toEqual(['first', 'second', 'third']);
});

test('the next key or click meets no waiting work, and a command key holds none back', () => {
  press('a');
  later('a');
  press('Enter');
  later('Enter');
  press('Backspace');
  later('Backspace');
  expect(done).toEqual(['a', 'Enter']);
  window.dispatchEvent(new Event('pointerdown'));
  press('s', { ctrlKey: true });
  later('save');
  expect(done).toEqual(['a', 'Enter', 'Backspace', 'save']);
});

test('work is done though no frame comes and earlier work fails', () => {
  const reportError = vi.fn();
  vi.stubGlobal('reportError', reportError);
  press('a');
  afterKey(() => JSON.parse('{'));
  later('send');
  vi.runAllTimers();
  expect(done).toEqual(['send']);
  expect(reportError).toHaveBeenCalledWith(expect.any(SyntaxError));
});
