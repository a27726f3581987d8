import {
  CodalusError,
  codeOf,
  displayPath,
  type FileMatches,
  isUntitled,
  joinPath,
  messageOf,
  type TextQuery,
} from '@codalus/protocol';
import type { Processes } from '@codalus/system';
import { globMatcher } from '../globs/index.ts';
import type { Workspace } from '../workspace.ts';
import type { FileListing } from './file-listing.ts';
import { projectFileArguments, relativePathIn, runRipgrep } from './ripgrep.ts';
import { matchArguments, matchesIn, type RipgrepMatch, textOf } from './text-matches.ts';

export const MOST_MATCHES = 20_000;
const BATCH_MILLISECONDS = 60;

export interface TextSearch {
  workspace: Workspace;
  folder: string;
  processes: Processes;
  listing: FileListing;
  signal: AbortSignal;
  onMatches(files: FileMatches[]): void;
}

/** Ripgrep's own include globs would override `.gitignore`, so they are applied to its results instead. */
function pathFilter({ include = [], exclude = [] }: TextQuery): (relative: string) => boolean {
  const [included, excluded] = [globMatcher(include), globMatcher(exclude)];
  return (relative) => (include.length === 0 || included(relative)) && !excluded(relative);
}

/** The documents whose text is not on the disk, among those that a search of the disk would cover. */
async function unsavedTexts(
  { workspace, folder, listing }: TextSearch,
  query: TextQuery,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const document of workspace.documents.all()) {
    const { path, dirty, disk, encoding, undecodable } = document.state();
    const relative = displayPath(folder, path);
    // Ripgrep reads UTF-8, and UTF-16 with a BOM. Of any other encoding, only an open document can be searched.
    const differs = dirty || (encoding !== 'utf8' && !undecodable);
    if (!differs || (relative === path && !isUntitled(path))) continue;
    const isListed = async (): Promise<boolean> => (await listing.current()).paths.includes(relative);
    if (isUntitled(path) || disk === 'deleted' || query.includeIgnored || (await isListed()))
      texts.set(path, document.text());
  }
  return texts;
}

function explain(error: unknown, { regex }: TextQuery): unknown {
  const glob = /error parsing glob '!(.*)': (.+)/.exec(messageOf(error));
  if (glob) return new CodalusError('bad-pattern', `"${glob[1]}" is not a valid file pattern: ${glob[2]}.`);
  const reason = /error: (.+)/.exec(messageOf(error))?.[1];
  if (codeOf(error) !== 'search-failed' || !regex || !reason) return error;
  return new CodalusError('bad-pattern', `That is not a valid regular expression: ${reason}.`);
}

export async function searchText(search: TextSearch, query: TextQuery): Promise<{ limitReached: boolean }> {
  const { workspace, folder, processes, onMatches } = search;
  const full = new AbortController();
  const signal = AbortSignal.any([search.signal, full.signal]);
  const isWanted = pathFilter(query);
  let room = MOST_MATCHES;
  let waiting: FileMatches[] = [];
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = waiting.length > 0 ? setTimeout(flush, BATCH_MILLISECONDS) : undefined;
    if (waiting.length > 0) onMatches(waiting);
    waiting = [];
  }

  /** `pathOf` gives the path to report for ripgrep's name of a file, or nothing to pass the file over. */
  async function run(args: string[], pathOf: (name: string) => string | undefined, input?: string): Promise<void> {
    let file: FileMatches | undefined;
    function endFile(): void {
      if (file?.matches.length) waiting.push(file);
      file = undefined;
      if (!timer) flush();
    }
    function onRecord(record: string): void {
      if (!file && !record.startsWith('{"type":"begin"')) return;
      const { type, data } = JSON.parse(record) as { type: string; data: RipgrepMatch };
      const path = type === 'begin' && pathOf(textOf(data.path));
      if (path && isWanted(displayPath(folder, path))) file = { path, matches: [] };
      else if (type === 'end') endFile();
      else if (type === 'match') {
        file?.matches.push(...matchesIn(data, query, Math.max(0, room)));
        room -= data.submatches.length;
        if (room < 0) full.abort();
      }
    }
    if (signal.aborted) return;
    const onRecords = (records: string[]): void => records.forEach(onRecord);
    await runRipgrep(processes, {
      folder,
      args: [...matchArguments(query), ...args],
      input,
      signal,
      separator: '\n',
      onRecords,
    });
    endFile();
  }

  try {
    const unsaved = await unsavedTexts(search, query);
    for (const [path, text] of unsaved) await run([], () => path, text);
    const excluded = [
      ...(query.includeIgnored ? [] : workspace.settings.current()['search.exclude']),
      ...(query.exclude ?? []),
    ];
    await run(projectFileArguments(folder, excluded, query.includeIgnored), (name) => {
      const path = joinPath(folder, relativePathIn(name));
      return unsaved.has(path) ? undefined : path;
    });
    flush();
    return { limitReached: full.signal.aborted };
  } catch (error) {
    throw explain(error, query);
  } finally {
    clearTimeout(timer);
  }
}
