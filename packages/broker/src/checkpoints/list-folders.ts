import { readdirSync, type Stats } from 'node:fs';
import { joinPath } from '@codalus/protocol';
import { createSlices, isTemporaryFile, statsOf } from '@codalus/system';
import { type Failed, failed } from './read-files.ts';

/** What shows whether an entry has changed. */
export type Facts = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs' | 'mode'>;

/** A folder's entries, in a form that is cheap to pass between threads, to keep and to compare. */
export interface Listing {
  /** Each ends in a slash. */
  names: string;
  facts: Float64Array;
}

const FACTS_EACH = 5;

export const countOf = ({ facts }: Listing): number => facts.length / FACTS_EACH;

export function sameListing(a: Listing, b: Listing): boolean {
  return a.names === b.names && a.facts.every((fact, index) => fact === b.facts[index]);
}

export function unpackListing(folder: string, listing: Listing): [string, Facts][] {
  return listing.names.split('/', countOf(listing)).map((name, index) => {
    const at = (offset: number): number => listing.facts[index * FACTS_EACH + offset] ?? 0;
    return [joinPath(folder, name), { ino: at(0), size: at(1), mtimeMs: at(2), ctimeMs: at(3), mode: at(4) }];
  });
}

/** Every folder is read, whatever its own times say: not every file system keeps those. */
export async function listFolders(folders: readonly string[]): Promise<(Listing | Failed)[]> {
  const slices = createSlices();
  const listings: (Listing | Failed)[] = [];
  for (const folder of folders) {
    const [names, facts]: [string[], number[]] = [[], []];
    try {
      for (const name of readdirSync(folder)) {
        const isPassedOver = name[0] === '.' && (name.toLowerCase() === '.git' || isTemporaryFile(name));
        const stats = isPassedOver ? undefined : statsOf(joinPath(folder, name));
        if (!stats) continue;
        names.push(name);
        facts.push(stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs, stats.mode);
        if (slices.isDue()) await slices.rest();
      }
      listings.push({ names: [...names, ''].join('/'), facts: new Float64Array(facts) });
    } catch (error) {
      listings.push(failed(error));
    }
  }
  return listings;
}
