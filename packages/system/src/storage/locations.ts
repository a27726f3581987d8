import { readlink, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import nativePath, { type PlatformPath, posix, win32 } from 'node:path';
import { baseName, joinPath, parentPath } from '@codalus/protocol';
import { unlessMissing } from './file-error.ts';
import { entryAt, realPathOf } from './lookups.ts';

/** A native path, absolute or relative to the current folder, as the contract spells it: `/a/b`, `C:/a/b`. */
export function toContractPath(path: string, style: PlatformPath = nativePath): string {
  const absolute = style.resolve(path);
  if (style.sep === '/') return absolute;
  return absolute.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** Where `path` leads once links are followed. It need not exist, and neither does a link's target. */
export async function resolveLinks(path: string, linksLeft = 40): Promise<string> {
  if (linksLeft < 0) throw Object.assign(new Error(`Too many links in ${path}`), { code: 'ELOOP' });
  const real = parentPath(path) === path ? await realpath(path) : await realPathOf(path);
  if (real !== undefined) return toContractPath(real);
  const parent = await resolveLinks(parentPath(path), linksLeft);
  const target = (await entryAt(path))?.isSymbolicLink() ? await unlessMissing(readlink(path)) : undefined;
  if (target === undefined) return joinPath(parent, baseName(path));
  return resolveLinks(toContractPath(nativePath.resolve(parent, target)), linksLeft - 1);
}

export function defaultUserDataDir(
  system: NodeJS.Platform = process.platform,
  environment: NodeJS.ProcessEnv = process.env,
  home: string = homedir(),
): string {
  if (system === 'win32') {
    return toContractPath(win32.join(environment.APPDATA || win32.join(home, 'AppData', 'Roaming'), 'Codalus'), win32);
  }
  if (system === 'darwin') return posix.join(home, 'Library/Application Support/Codalus');
  const configured = environment.XDG_CONFIG_HOME;
  return posix.join(configured?.startsWith('/') ? configured : posix.join(home, '.config'), 'codalus');
}

/** Where a piece of state lives. Only `settings.json`, which people edit, sits at the top of the user data folder. */
export function statePath(userDataDir: string, name: string): string {
  return joinPath(toContractPath(userDataDir), `state/${name}`);
}
