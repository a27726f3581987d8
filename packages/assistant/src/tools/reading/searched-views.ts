import type { FileView } from '@codalus/gate';
import { isInside } from '@codalus/protocol';
import { filesUnder, globFilter, nameArguments, placeOf } from './listing.ts';
import { matchingLines } from './matching-lines.ts';
import { type Sources, viewsOf } from './sources.ts';

export interface Scope {
  path?: string;
  glob?: string;
  /** From `sieveFor`. */
  sieve?: string;
}

/** A page of results often needs only a few files, so the rounds start small. */
const FIRST_ROUND = 16;
const LARGEST_ROUND = 128;

/** The files whose real text passes the sieve, and those whose text ripgrep can't read from the disk. */
async function candidatesOf(
  sources: Sources,
  { path: given, glob, sieve }: Scope,
  signal: AbortSignal,
): Promise<string[]> {
  const { path, isFolder } = await placeOf(sources, given);
  if (!isFolder) return [path];
  const { documents } = sources.workspace;
  // Without --text ripgrep gives up at a NUL, however late, and would miss the lines after it.
  const how = sieve === undefined ? ['--files'] : ['--files-with-matches', '--text', `--regexp=${sieve}`];
  const [onDisk, encoded] = await Promise.all([
    filesUnder(sources, path, signal, [...how, ...(glob ? nameArguments(glob) : []), '--max-filesize=5M']),
    documents.inChosenEncodings(),
  ]);
  const others = [...documents.unsaved(), ...encoded].filter((each) => isInside(path, each));
  const all = [...new Set([...onDisk, ...others])].sort();
  return glob ? all.filter(globFilter(sources, path, glob)) : all;
}

/** A file may have passed the sieve by a secret alone. It is dropped here, as if it never had. */
async function passingAsRedacted(
  sources: Sources,
  views: FileView[],
  sieve: string,
  signal: AbortSignal,
): Promise<FileView[]> {
  const doubtful = views.filter(({ redactions }) => redactions > 0);
  if (doubtful.length === 0) return views;
  const hits = await matchingLines(sources, doubtful, { pattern: sieve }, signal);
  return views.filter((view) => hits[doubtful.indexOf(view)]?.length !== 0);
}

/**
 * The views in which a search may match, by path and in batches. Neither they nor where a batch ends depend on a
 * secret or on a file that is never sent, so nothing that is done with them can.
 */
export async function* searchedViews(sources: Sources, scope: Scope, signal: AbortSignal): AsyncGenerator<FileView[]> {
  const candidates = await candidatesOf(sources, scope, signal);
  const ready: FileView[] = [];
  let size = FIRST_ROUND;
  while (candidates.length > 0) {
    signal.throwIfAborted();
    const views = [...(await viewsOf(sources, candidates.splice(0, size))).values()];
    ready.push(...(scope.sieve === undefined ? views : await passingAsRedacted(sources, views, scope.sieve, signal)));
    if (ready.length < size) continue;
    yield ready.splice(0, size);
    size = Math.min(2 * size, LARGEST_ROUND);
  }
  if (ready.length > 0) yield ready;
}
