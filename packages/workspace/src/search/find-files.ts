import { isAbsolute } from 'node:path';
import { displayPath, type FoundFile, isUntitled, joinPath } from '@codalus/protocol';
import { spelledAsOnDisk, toContractPath } from '@codalus/system';
import type { Workspace } from '../workspace.ts';
import type { FileListing } from './file-listing.ts';
import { addPaths, type PathList, type RankedPath, rankPaths, unranked } from './file-ranking.ts';

const MOST_FOUND = 50;
const RECENT_HANDICAP = 0.8;

export interface FileQuery {
  query: string;
  recent: readonly string[];
  onEarlyAnswer(found: FoundFile[]): void;
}

export async function findFiles(
  workspace: Workspace,
  listing: FileListing | undefined,
  { query: typed, recent, onEarlyAnswer }: FileQuery,
): Promise<FoundFile[]> {
  const { folder, documents, files } = workspace;
  const query = typed.replaceAll('\\', '/').replace(/^\.\//, '');
  const exists = async (path: string): Promise<boolean> =>
    documents.get(path) !== undefined || (!isUntitled(path) && (await files.kindOf(path).catch(() => null)) === 'file');
  const absolute = (path: string): string =>
    isAbsolute(path) || isUntitled(path) ? path : joinPath(folder ?? '', path);

  // A path that is typed out in full opens, even if it is ignored or outside the folder.
  const spelledOut = isAbsolute(absolute(query)) && toContractPath(absolute(query));
  const named =
    spelledOut && (folder || isAbsolute(query)) && (await exists(spelledOut)) ? [spelledAsOnDisk(spelledOut)] : [];

  const ownList = addPaths([...new Set([...recent, ...documents.unsaved()])].map((path) => displayPath(folder, path)));
  const ownMatches = query === '' ? ownList.paths.map(unranked) : rankPaths(ownList, query, MOST_FOUND);
  const stillThere = await Promise.all(ownMatches.map(({ path }) => exists(absolute(path))));
  const own = ownMatches.filter((_, index) => stillThere[index]);

  function answer(list: PathList): FoundFile[] {
    const listed = rankPaths(list, query, MOST_FOUND);
    // A recent file whose letters merely happen to fit must not push aside the file that was plainly meant.
    const leads = ({ score }: RankedPath): boolean => score >= RECENT_HANDICAP * (listed[0]?.score ?? 0);
    const ordered = [...named.map(unranked), ...own.filter(leads), ...listed, ...own];
    const found = new Map<string, FoundFile>();
    for (const { path: shown, matches } of ordered) {
      const path = absolute(shown);
      if (!found.has(path)) found.set(path, { path, matches, recent: recent.includes(path) });
    }
    return [...found.values()].slice(0, MOST_FOUND);
  }

  if (query === '' && own.length > 0) {
    // The letters are about to come. A failure shows then.
    listing?.current().catch(() => {});
    return answer(addPaths([]));
  }
  const outdated = listing?.outdated();
  if (outdated) onEarlyAnswer(answer(outdated));
  return answer((await listing?.current()) ?? addPaths([]));
}
