import type { ChangedFile } from '@codalus/protocol';
import { decodeValidText } from '@codalus/workspace';
import { countLines, type Difference, differenceOf } from '../lines.ts';
import { isFolder } from './baseline.ts';
import type { Store } from './store.ts';
import type { Entry, Step } from './types.ts';

/** A path at one moment. `text`, where given, takes the place of the entry's own. Neither means that nothing is there. */
export interface Version {
  entry?: Entry;
  text?: string;
}

/** Undefined where the version is no text. */
export type ReadText = (version: Version) => Promise<string | undefined>;

/** Counting lines means reading both versions, so a long list has counts for this many files only. */
export const MOST_COUNTED_FILES = 300;

export function exists({ entry, text }: Version): boolean {
  return entry !== undefined || text !== undefined;
}

export function sideOf(step: Step, side: 'before' | 'after'): Version {
  return step.layer === 'text' ? { text: step[side] } : { entry: step[side] };
}

export function textReader(store: Store): ReadText {
  return async ({ entry, text }) => {
    if (text !== undefined || entry?.kind !== 'file') return text;
    return store
      .get(entry.hash)
      .then((bytes) => decodeValidText(entry.hash, bytes))
      .catch(() => undefined);
  };
}

async function textsOf(read: ReadText, before: Version, after: Version): Promise<[string, string] | undefined> {
  const [old, next] = await Promise.all([before, after].map((version) => (exists(version) ? read(version) : '')));
  return old === undefined || next === undefined ? undefined : [old, next];
}

export async function differenceBetween(
  read: ReadText,
  before: Version,
  after: Version,
): Promise<Difference | undefined> {
  const texts = await textsOf(read, before, after);
  return texts && differenceOf(...texts);
}

function remarkOn(before: Entry | undefined, after: Entry | undefined): string | undefined {
  const shown = after ?? before;
  if (shown?.kind === 'link') return `link to ${shown.target}`;
  if (before && after && 'mode' in before && 'mode' in after && before.kind === after.kind) {
    if (before.mode !== after.mode) return `mode ${before.mode.toString(8)} to ${after.mode.toString(8)}`;
  }
  return isFolder(shown) ? 'folder' : undefined;
}

/** Without `read`, lines are not counted. */
export async function describeChange(
  path: string,
  before: Version,
  after: Version,
  read?: ReadText,
): Promise<ChangedFile> {
  const action = exists(before) ? (exists(after) ? 'edit' : 'delete') : 'create';
  const remark = remarkOn(before.entry, after.entry);
  if (!read || [before, after].some(({ entry }) => entry?.kind === 'uncopied')) return { path, action, remark };
  const texts = await textsOf(read, before, after);
  if (!texts) return { path, action, remark: remark ?? 'not a text file' };
  const inBytesOnly =
    action === 'edit' && texts[0] === texts[1] && before.text === undefined && after.text === undefined;
  return {
    path,
    action,
    lines: countLines(...texts),
    remark: remark ?? (inBytesOnly && before.entry !== after.entry ? 'line endings or encoding' : undefined),
  };
}

/** The steps of each path, in order. */
export function byPath(steps: readonly Step[]): Map<string, Step[]> {
  const groups = new Map<string, Step[]>();
  for (const step of steps) groups.set(step.path, [...(groups.get(step.path) ?? []), step]);
  return new Map([...groups].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Every folder above any of the paths. A list names a folder only when it names nothing inside. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1))
      folders.add(path.slice(0, end));
  }
  return folders;
}

export function isOnlyFolder(before: Version, after: Version): boolean {
  return [before, after].every((version) => !exists(version) || version.entry?.kind === 'folder');
}
