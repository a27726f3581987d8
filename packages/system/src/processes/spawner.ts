import { spawn } from 'node:child_process';
import { CodalusError } from '@codalus/protocol';

/** On Windows, cross-spawn runs a batch file such as `npx.cmd` through cmd.exe, with its arguments escaped. */
export async function spawnerFor(
  path: string,
  args: readonly string[],
  system: NodeJS.Platform = process.platform,
): Promise<typeof spawn> {
  // It would do the same to a program from the Microsoft Store, which it can't look at.
  if (system !== 'win32' || /\.(exe|com)$/i.test(path)) return spawn;
  if (args.some((each) => /[\r\n]/.test(each))) {
    throw new CodalusError('start-failed', 'Windows would cut its arguments short at their first line break.');
  }
  return (await import('cross-spawn')).default as typeof spawn;
}
