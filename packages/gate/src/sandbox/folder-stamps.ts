import { statfsSync } from 'node:fs';
import { statsOf } from '@codalus/system';
import { stampOf } from '../small-files.ts';

/**
 * Linux's numbers for the file systems that are sure to change a folder's times with its entries: ext4, Btrfs, XFS,
 * F2FS, ZFS, tmpfs and overlays. FAT, network shares and a virtual machine's shared folders may not.
 */
const RELIABLE = new Set([0xef53, 0x9123683e, 0x58465342, 0xf2f52010, 0x2fc12fc1, 0x01021994, 0x794c7630]);

/** For one look. While a folder's stamp stays the same, so do its entries. Without a stamp, it must be listed. */
export function createFolderStamps(): (folder: string) => string | undefined {
  const isReliable = new Map<number, boolean>();
  return (folder) => {
    try {
      const stats = process.platform === 'linux' ? statsOf(folder) : undefined;
      const stamp = stats?.isDirectory() && stampOf(stats);
      if (!stats || !stamp) return undefined;
      if (!isReliable.has(stats.dev)) isReliable.set(stats.dev, RELIABLE.has(statfsSync(folder).type));
      return isReliable.get(stats.dev) ? `${stats.dev} ${stamp}` : undefined;
    } catch {
      return undefined;
    }
  };
}
