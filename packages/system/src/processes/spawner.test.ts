import { spawn } from 'node:child_process';
import { expect, test } from 'vitest';
import { spawnerFor } from './spawner.ts';

test('on Windows only a batch file goes through cmd.exe, and never with a line break', async () => {
  expect(await spawnerFor('C:\\WindowsApps\\pwsh.EXE', ['a\nb'], 'win32')).toBe(spawn);
  expect(await spawnerFor('C:\\node\\npx.cmd', ['a b'], 'win32')).not.toBe(spawn);
  await expect(spawnerFor('C:\\node\\npx.cmd', ['a\nb'], 'win32')).rejects.toThrow('line break');
});
