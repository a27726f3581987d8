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
}

const SPECIAL_MODES: Record<string, 'link' | 'submodule' | 'missing'> = {
  '120000': 'link',
  '160000': 'submodule',
  '040000': 'missing',
};

/** How many paths one command names. Windows allows it 32,000 characters. */
const PATHS_AT_ONCE = 50;
/** The attributes with which a checkout changes more than line endings. */
const CONVERSIONS = ['filter', 'ident', 'working-tree-encoding'];

/** By relative path. */
async function entriesOf(repository: Repository, relatives: string[], revision: string): Promise<Map<string, Entry>> {
  const inIndex = revision === 'index';
  const listing = inIndex ? ['ls-files', '--stage', '-z', '--'] : ['ls-tree', '-z', '--end-of-options', revision];
  // Before the first commit there is no HEAD.
  const output = await repository.text([...listing, ...relatives.map(literal)], { mayFail: revision === 'HEAD' });
  const entries = new Map<string, Entry>();
  for (const [, mode = '', second = '', third = '', path = ''] of output.matchAll(/(\d+) (\w+) (\w+)\t([^\0]*)\0/g)) {
    if (!entries.has(path))
      entries.set(path, { mode, id: inIndex ? second : third, conflicted: inIndex && third !== '0' });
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
 * `readVersion` for any of `paths`. Looking a file up and converting it each make git read its whole index, so the
 * first is done for many files at once, and the second only where it changes the text.
 */
export function createVersionReader(
  repository: Repository,
  paths: readonly string[],
  revision: string,
  signal?: AbortSignal,
): (path: string) => Promise<GitVersion> {
  const relatives = paths.flatMap((path) => repository.relative(path) ?? []);
  const lookups = new Map<number, Promise<[Map<string, Entry>, Set<string>]>>();

  return async (path) => {
    const relative = repository.relative(path) ?? '';
    const place = relatives.indexOf(relative);
    if (place < 0) return readVersion(repository, path, revision, signal);
    const start = place - (place % PATHS_AT_ONCE);
    const group = relatives.slice(start, start + PATHS_AT_ONCE);
    const lookup =
      lookups.get(start) ?? Promise.all([entriesOf(repository, group, revision), convertedAmong(repository, group)]);
    lookups.set(start, lookup);
    const [entries, converted] = await lookup;
    return versionOf(repository, path, entries.get(relative), (id) =>
      converted.has(relative)
        ? checkedOut(repository, path, id, signal)
        : repository.bytes(['cat-file', 'blob', id], { limit: VERSION_SIZE_LIMIT, signal }),
    );
  };
}
