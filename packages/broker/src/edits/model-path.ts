import { posix, win32 } from 'node:path';
import { CodalusError, isInside } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';

/** The absolute path, in the contract's one spelling, for one that a model wrote. It doesn't look at the disk. */
export function resolveModelPath(
  folder: string | undefined,
  given: string,
  system: NodeJS.Platform = process.platform,
): string {
  const isWindows = system === 'win32';
  const path = isWindows ? given.replaceAll('\\', '/') : given;
  // On Windows a colon names a file's hidden stream, which no rule or warning would recognise as that file.
  const isStream = isWindows && path.replace(/^[a-z]:\//i, '').includes(':');
  // Elsewhere a drive's path would pass for a whole one, and then be looked up from the process's own folder.
  const isForeign = !isWindows && /^[a-z]:\//i.test(path);
  if (isStream || isForeign || /^~|\p{Cc}|\p{Bidi_Control}|\/$/u.test(path)) {
    throw new CodalusError('bad-path', `${JSON.stringify(given)} is not the name of a file in the open folder.`);
  }
  const isAbsolute = /^(\/|[a-z]:\/)/i.test(path);
  if (folder === undefined && !isAbsolute) {
    throw new CodalusError('no-folder', `Open a folder first: ${given} has no place without one.`);
  }
  if (!isWindows) return isAbsolute ? posix.normalize(path) : posix.join(folder ?? '', path);

  const absolute = toContractPath(win32.resolve(folder ?? '', path), win32);
  // Merely looking at //server/share would sign in to that server, and //./ leads to devices.
  if (absolute.startsWith('//') && !(folder !== undefined && isInside(folder, absolute))) {
    throw new CodalusError('outside', `${given} is outside the open folder.`);
  }
  return absolute;
}
