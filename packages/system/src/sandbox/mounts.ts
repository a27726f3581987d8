import { isInside } from '@codalus/protocol';
import { entryAt } from '../storage/lookups.ts';

/** What a command finds at a path. A deeper mount outranks one around it, and where there is none, there is nothing. */
export type Mount =
  /** What is at `source` outside, or else at the same path. */
  | { kind: 'read' | 'write'; path: string; source?: string }
  /** A folder that starts empty. What is written there is dropped, or with `readOnly` refused. */
  | { kind: 'empty'; path: string; readOnly?: boolean }
  /** A read-only file with this text. */
  | { kind: 'text'; path: string; text: string }
  | { kind: 'link'; path: string; target: string };

export function cover(path: string, isFolder: boolean, text = ''): Mount {
  return isFolder ? { kind: 'empty', path } : { kind: 'text', path, text };
}

/** The mount that decides what is at `path`. Of two at one path, it is the later. */
export function mountAt(mounts: readonly Mount[], path: string): Mount | undefined {
  let found: Mount | undefined;
  for (const mount of mounts) {
    if (isInside(mount.path, path) && mount.path.length >= (found?.path.length ?? 0)) found = mount;
  }
  return found;
}

/** Tells a file from one that has replaced it. A mount covers the file, not its name. */
export async function identityOf(path: string): Promise<string | undefined> {
  const stats = await entryAt(path);
  // Where the system keeps no time of birth, Node gives that of the last change.
  return stats && `${stats.dev} ${stats.ino} ${stats.isDirectory() ? '' : stats.birthtimeMs}`;
}
