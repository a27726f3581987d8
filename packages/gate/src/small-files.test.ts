import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rereadOnChange } from './small-files.ts';

test('a file is read again while it is fresh, once it has changed, and after a failure', async () => {
  const path = `${scratchFolder({ rules: 'one' })}/rules`;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(statSync(path).ctimeMs);
  onTestFinished(() => clock.mockRestore());
  const reading = vi.fn(async () => readFileSync(path, 'utf8'));
  const read = rereadOnChange(reading, (text) => text !== 'bad');
  const twice = async () => {
    reading.mockClear();
    return [await read(path), await read(path), reading.mock.calls.length];
  };

  expect(await twice()).toEqual(['one', 'one', 2]);
  clock.mockReturnValue(Number.MAX_SAFE_INTEGER);
  expect(await twice()).toEqual(['one', 'one', 1]);
  for (const [seconds, text, reads] of [
    [1, 'two', 1],
    [2, 'bad', 2],
  ]) {
    writeFileSync(path, text);
    utimesSync(path, seconds, seconds);
    expect(await twice()).toEqual([text, text, reads]);
  }
  rmSync(path);
  await expect(read(path)).rejects.toThrow('ENOENT');
});
