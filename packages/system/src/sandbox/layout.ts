import { readFile, readlink, realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isInside, joinPath, parentPath } from '@codalus/protocol';
import { entryAt, realPathOf } from '../storage/lookups.ts';
import type { Guard, WorkspaceListing } from './guard.ts';
import { cover, type Mount, mountAt } from './mounts.ts';
import { credentialPaths } from './secrets.ts';
import { HOME_SETTINGS } from './toolchains.ts';

export interface LayoutOptions {
  /** The workspace's real path. */
  root: string;
  /** The workspace as the user named it. */
  folder: string;
  home: string;
  userDataDir: string;
  listing: WorkspaceListing;
  redact: Guard['redact'];
  /** Paths outside the workspace. Credentials and Codalus's data inside them stay hidden. */
  readable: readonly string[];
  writable: readonly string[];
  readOnlyFolder?: boolean;
  /** What the caller vouches for, which may be a sign-in. */
  granted: readonly Mount[];
}

const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/etc', '/opt', '/sys'],
  ...['/nix', '/gnu', '/snap', '/home/linuxbrew', '/run/current-system', '/var/lib/dpkg', '/var/cache/fontconfig'],
];

async function present<T>(paths: readonly string[], make: (path: string) => Promise<T[]>): Promise<T[]> {
  return (await Promise.all([...new Set(paths)].map((path) => make(path).catch(() => [])))).flat();
}

/** The system's programs and settings. Its sockets, other people's homes and other disks are simply not there. */
export async function systemMounts(): Promise<Mount[]> {
  const mounts = await present(SYSTEM_FOLDERS, async (path): Promise<Mount[]> => {
    const entry = await entryAt(path);
    if (!entry) return [];
    const isLink = entry.isSymbolicLink() && parentPath(path) === '/';
    return [isLink ? { kind: 'link', path, target: await readlink(path) } : { kind: 'read', path }];
  });
  const resolver = await realpath('/etc/resolv.conf').catch(() => '/etc');
  return mountAt(mounts, resolver) ? mounts : [...mounts, { kind: 'read', path: resolver }];
}

/** Each path under its own name and its real one, outermost first. */
async function spellings(paths: readonly string[]): Promise<{ path: string; source: string }[]> {
  const found = await present(paths, async (given) => {
    const source = await realPathOf(given);
    if (source === undefined) return [];
    return [...new Set([source, resolve(given)])].map((path) => ({ path, source }));
  });
  return found.sort((a, b) => a.path.length - b.path.length);
}

/** Covers for the secrets that `mounts` would show, under whichever name they would. */
async function coversFor(secrets: readonly string[], mounts: readonly Mount[]): Promise<Mount[]> {
  return present(secrets, async (secret) => {
    const real = await realPathOf(secret);
    if (real === undefined) return [];
    const isFolder = (await stat(real)).isDirectory();
    return mounts.flatMap((mount) => {
      if (mount.kind !== 'read' && mount.kind !== 'write') return [];
      const source = mount.source ?? mount.path;
      const path = mount.path + real.slice(source.length);
      return isInside(source, real) && mountAt(mounts, path) === mount ? [cover(path, isFolder)] : [];
    });
  });
}

/** All that a command sees of the disk, apart from git's data. */
export async function layOut(options: LayoutOptions): Promise<Mount[]> {
  const { root, folder, home, listing } = options;
  const [system, readable, writable, data, settings] = await Promise.all([
    systemMounts(),
    spellings(options.readable),
    spellings(options.writable),
    realpath(options.userDataDir),
    present(HOME_SETTINGS, async (name): Promise<Mount[]> => {
      const path = joinPath(home, name);
      return [{ kind: 'text', path, text: await options.redact(await readFile(path, 'utf8'), name) }];
    }),
  ]);
  const mounts: Mount[] = [...system, { kind: 'empty', path: home }];
  const kindAt = (path: string): Mount['kind'] | undefined => mountAt(mounts, path)?.kind;
  const isAbsent = (path: string): boolean => [undefined, 'empty'].includes(kindAt(path));

  for (const [kind, paths] of [['write', writable] as const, ['read', readable] as const]) {
    for (const { path, source } of paths) {
      // The workspace is shown only with its covers on, and so never under a second name.
      if (isInside(root, source) || isInside(data, source) || (path !== source && isInside(source, root))) continue;
      const isNeeded = isAbsent(path) || (kind === 'write' && path === source && kindAt(path) !== 'write');
      if (isNeeded && !isInside(source, home)) mounts.push({ kind, path, source });
    }
  }
  mounts.push({ kind: options.readOnlyFolder ? 'read' : 'write', path: root });
  if (isAbsent(folder)) mounts.push({ kind: 'link', path: folder, target: root });

  const covers = await coversFor([...credentialPaths(home), data], mounts);
  const copies = settings.filter(({ path }) => isAbsent(path) || mountAt(mounts, path)?.path !== root);
  return [
    ...mounts,
    ...covers,
    ...copies,
    ...listing.guarded.map((path): Mount => ({ kind: 'read', path })),
    ...options.granted,
    // A file moved into a hidden folder would be gone, so that has to fail.
    ...listing.hidden.map(
      ({ path, isFolder, copy }): Mount =>
        isFolder ? { kind: 'empty', path, readOnly: true } : cover(path, false, copy),
    ),
  ];
}
