import { baseName, CodalusError, type GitHunk } from '@codalus/protocol';
import { entryAt } from '@codalus/system';
import { rawTextOf, withLineFeeds } from '../documents/content.ts';
import { encode } from '../documents/encodings.ts';
import { undecodableError } from '../documents/text-file.ts';
import { readRegularFile } from '../files/read-file.ts';
import { type Repository, requireRelative } from './repository.ts';
import { checkedOut, decodeVersion, type Entry, entryOf, VERSION_SIZE_LIMIT } from './versions.ts';

// Lines move between versions with their own endings, and the rest of the index's version keeps its bytes.

export interface HunkRequest {
  path: string;
  indexId: string;
  hunks: GitHunk[];
}

interface Lines {
  /** Each with its real line ending. */
  lines: string[];
  encoding: string;
}

const BREAKS = { lf: '\n', mixed: '\n', crlf: '\r\n', cr: '\r' };

function split(raw: string): string[] {
  return raw.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

function stale(path: string): CodalusError {
  return new CodalusError('stale', `${baseName(path)} has changed meanwhile. Look at the change again.`);
}

async function linesOf(repository: Repository, path: string, bytes: Buffer): Promise<Lines> {
  const { content, encoding, undecodable } = await decodeVersion(repository, path, bytes);
  if (undecodable) throw undecodableError(path, encoding);
  return { lines: split(await rawTextOf(content)), encoding };
}

async function workingLines(repository: Repository, path: string): Promise<Lines> {
  const document = repository.workspace.documents.get(path);
  const state = document?.state();
  if (document && state?.dirty) {
    return { lines: split(document.text().replaceAll('\n', BREAKS[state.lineEndings])), encoding: state.encoding };
  }
  return linesOf(repository, path, (await readRegularFile(path, VERSION_SIZE_LIMIT)).bytes);
}

async function indexEntry(repository: Repository, { path, indexId }: HunkRequest): Promise<Entry> {
  const entry = await entryOf(repository, path, 'index');
  if (entry?.id !== indexId || entry.conflicted) throw stale(path);
  if (!entry.mode.startsWith('100') || (await entryAt(path))?.isSymbolicLink()) {
    throw new CodalusError('not-a-file', `${baseName(path)} is not a plain file, so it is staged as a whole.`);
  }
  return entry;
}

/** Replaces the hunks' old lines in the index with their new lines from `source`. */
async function splice(repository: Repository, request: HunkRequest, source: Lines): Promise<void> {
  const { path } = request;
  const relative = requireRelative(repository, path);
  const entry = await indexEntry(repository, request);
  const before = await checkedOut(repository, path, entry.id);
  // An empty file has no encoding of its own.
  const { lines, encoding } = before.length > 0 ? await linesOf(repository, path, before) : { ...source, lines: [] };
  let raw = '';
  let done = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of request.hunks) {
    if (oldStart < done || oldEnd < oldStart) throw stale(path);
    raw += lines.slice(done, oldStart).join('') + source.lines.slice(newStart, newEnd).join('');
    done = oldEnd;
  }
  const input = await encode(raw + lines.slice(done).join(''), encoding);

  // `git add` leaves CRLF alone in a file that was committed with it. `hash-object` doesn't know, and would convert all.
  const keepsReturns = before.includes('\r\n') && before.equals(await repository.bytes(['cat-file', 'blob', entry.id]));
  const conversion = keepsReturns ? '--no-filters' : `--path=${relative}`;
  const store = ['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin', conversion];
  const id = (await repository.change('stage the change', store, { input, quiet: true })).trim();
  await repository.change('stage the change', ['update-index', '--cacheinfo', `${entry.mode},${id},${relative}`]);
}

export async function stageHunks(repository: Repository, request: HunkRequest): Promise<void> {
  const source = await workingLines(repository, request.path);
  const isCurrent = ({ newStart, newEnd, text }: GitHunk): boolean =>
    withLineFeeds(source.lines.slice(newStart, newEnd).join('')) === text;
  if (!request.hunks.every(isCurrent)) throw stale(request.path);
  await splice(repository, request, source);
}

export async function unstageHunks(
  repository: Repository,
  { headId, ...request }: HunkRequest & { headId: string },
): Promise<void> {
  const { path } = request;
  const head = await checkedOut(repository, path, headId);
  const hunks = request.hunks.map(({ oldStart, oldEnd, newStart, newEnd, text }) => ({
    oldStart: newStart,
    oldEnd: newEnd,
    newStart: oldStart,
    newEnd: oldEnd,
    text,
  }));
  await splice(repository, { ...request, hunks }, await linesOf(repository, path, head));
}
