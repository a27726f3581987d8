import { codeOf, type GitVersion } from '@codalus/protocol';
import { textOf } from '../documents/content.ts';
import { type DecodedFile, decodeFile } from '../documents/text-file.ts';
import { type Repository, requireRelative } from './repository.ts';
import { literal } from './runner.ts';

/** The largest version of a file that is compared. */
export const VERSION_SIZE_LIMIT = 10 * 2 ** 20;

export interface Entry {
  mode: string;
  id: string;
  conflicted: boolean;
  /** In bytes. The index doesn't say. */
  size?: number;
}

const SPECIAL_MODES: Record<string, 'link' | 'submodule' | 'missing'> = {
  '120000': 'link',
  '160000': 'submodule',
  '040000': 'missing',
};

const RECORD = /(\d+) (\w+) (\w+) *(\S*)\t([^\0]*)\0/g;
const LARGEST_READ_TOGETHER = 200_000;
/** How many paths one command names. Windows allows it 32,000 characters. */
export const PATHS_AT_ONCE = 50;
/** The attributes with which a checkout changes more than line endings. */
const CONVERSIONS = ['filter', 'ident', 'working-tree-encoding'];

/** By relative path. */
async function entriesOf(repository: Repository, relatives: string[], revision: string): Promise<Map<string, Entry>> {
  const inIndex = revision === 'index';
  const listing = inIndex
    ? ['ls-files', '--stage', '-z', '--']
    : ['ls-tree', '-z', '--long', '--end-of-options', revision];
  // Before the first commit there is no HEAD.
  const output = await repository.text([...listing, ...relatives.map(literal)], { mayFail: revision === 'HEAD' });
  const entries = new Map<string, Entry>();
  for (const [, mode = '', second = '', third = '', size, path = ''] of output.matchAll(RECORD)) {
    const entry = inIndex
      ? { mode, id: second, conflicted: third !== '0' }
      : { mode, id: third, conflicted: false, size: Number(size) || undefined };
    if (!entries.has(path)) entries.set(path, entry);
  }
  return entries;
}

/** `revision` is `index`, `HEAD` or a commit's hash. */
export async function entryOf(repository: Repository, path: string, revision: string): Promise<Entry | undefined> {
  const relative = repository.relative(path);
  return relative === undefined ? undefined : (await entriesOf(repository, [relative], revision)).get(relative);
}

async function convertedAmong(repository: Repository, relatives: string[]): Promise<Set<string>> {
  const output = await repository.text(['check-attr', '-z', ...CONVERSIONS, '--', ...relatives]);
  const records = [...output.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)];
  return new Set(records.flatMap(([, path = '', value]) => (value === 'unspecified' ? [] : path)));
}

/** The bytes of the small ones by id, from one run of git. Starting it costs far more than a blob does. */
async function smallBlobsOf(
  repository: Repository,
  entries: Entry[],
  signal?: AbortSignal,
): Promise<Map<string, Buffer>> {
  const sizes = new Map(entries.flatMap(({ id, size }) => (size && size <= LARGEST_READ_TOGETHER ? [[id, size]] : [])));
  if (sizes.size === 0) return new Map();
  const all = await repository.bytes(['show', '--no-textconv', ...sizes.keys()], { signal, mayFail: true });
  const blobs = new Map<string, Buffer>();
  let end = 0;
  for (const [id, size] of sizes) {
    blobs.set(id, all.subarray(end, end + size));
    end += size;
  }
  return end === all.length ? blobs : new Map();
}

/** A blob as git would check it out at this path: with the line endings, encoding and filters that apply there. */
export function checkedOut(repository: Repository, path: string, id: string, signal?: AbortSignal): Promise<Buffer> {
  const args = ['cat-file', '--filters', `--path=${requireRelative(repository, path)}`, id];
  return repository.bytes(args, { limit: VERSION_SIZE_LIMIT, signal });
}

/** Reads bytes as the editor would, which includes an encoding that the user chose for the open file. */
export function decodeVersion({ workspace }: Repository, path: string, bytes: Buffer): Promise<DecodedFile> {
  const encoding = workspace.documents.get(path)?.state().encoding ?? 'utf8';
  return decodeFile(path, bytes, { before: { encoding } });
}

async function versionOf(
  repository: Repository,
  path: string,
  entry: Entry | undefined,
  read: (id: string) => Promise<Buffer>,
): Promise<GitVersion> {
  if (!entry) return { kind: 'missing' };
  const special = entry.conflicted ? 'conflict' : SPECIAL_MODES[entry.mode];
  if (special) return { kind: special };
  try {
    const { content } = await decodeVersion(repository, path, await read(entry.id));
    return { kind: 'text', text: textOf(content), id: entry.id };
  } catch (error) {
    const kind = codeOf(error);
    if (kind === 'binary' || kind === 'too-large') return { kind };
    throw error;
  }
}

/** One version of a file, with LF line breaks. `revision` is `index`, `HEAD` or a commit's hash. */
export async function readVersion(
  repository: Repository,
  path: string,
  revision: string,
  signal?: AbortSignal,
): Promise<GitVersion> {
  const entry = await entryOf(repository, path, revision);
  return versionOf(repository, path, entry, (id) => checkedOut(repository, path, id, signal));
}

/**
 * `readVersion` for any of `paths`. It looks up and reads many files at once, and has git convert only those whose
 * text that changes, since each conversion makes git read its whole index.
 */
export function createVersionReader(
  repository: Repository,
  paths: readonly string[],
  revision: string,
  signal?: AbortSignal,
): (path: string) => Promise<GitVersion> {
  const relatives = paths.flatMap((path) => repository.relative(path) ?? []);
  const lookups = new Map<number, ReturnType<typeof lookUp>>();

  async function lookUp(group: string[]): Promise<[Map<string, Entry>, Set<string>, Map<string, Buffer>]> {
    const [entries, converted] = await Promise.all([
      entriesOf(repository, group, revision),
      convertedAmong(repository, group),
    ]);
    return [entries, converted, await smallBlobsOf(repository, [...entries.values()], signal)];
  }

  return async (path) => {
    const relative = repository.relative(path) ?? '';
    const place = relatives.indexOf(relative);
    if (place < 0) return readVersion(repository, path, revision, signal);
    const start = place - (place % PATHS_AT_ONCE);
    const lookup = lookups.get(start) ?? lookUp(relatives.slice(start, start + PATHS_AT_ONCE));
    lookups.set(start, lookup);
    const [entries, converted, blobs] = await lookup;
    return versionOf(repository, path, entries.get(relative), async (id) =>
      converted.has(relative)
        ? checkedOut(repository, path, id, signal)
        : (blobs.get(id) ?? repository.bytes(['cat-file', 'blob', id], { limit: VERSION_SIZE_LIMIT, signal })),
    );
  };
}
