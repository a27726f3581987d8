import { type Caret, CodalusError, type CodeBlock, labelOf, onOwnLines, parseFenceInfo } from '@codalus/protocol';
import type { Broker, Change } from '../broker.ts';
import type { FileVersion } from '../edits/admission.ts';
import { staleError } from '../edits/application.ts';
import { followRange, type Range, rangeOfLines } from '../ranges.ts';
import { contentLines } from '../warnings.ts';
import { fitInto } from './indentation.ts';
import { findConstruct, isFragment, linesOf, shareRepeated, startsLike } from './likeness.ts';

/** A file that a model was given. */
export interface SeenFile {
  path: string;
  /** How much of its redacted text was sent, if not all. */
  cutAt?: number;
  /** Its real text as it was sent, then each text that applying the model's own code made of it. */
  texts: string[];
}

export interface SeenSelection {
  path: string;
  cut: boolean;
  /** The file's real text and the selection in it, first as sent, then after each time it was replaced. */
  versions: { text: string; range: Range }[];
}

/** What a block's place is decided from. */
export interface BlockOrigin {
  folder?: string;
  /** What the question asked about. */
  selection?: SeenSelection;
  /** The latest sight of each file up to that question. */
  files: SeenFile[];
  caret?: Caret;
}

export interface Placement extends Change {
  place: 'file' | 'selection' | 'lines' | 'caret';
}

const INSTEAD = 'Ask for a smaller part, or use Insert at Cursor.';

function refuseCut(what: string): never {
  throw new CodalusError(
    'cut',
    `Only the start of ${what} was sent, so this block can't replace all of it. ${INSTEAD}`,
  );
}

/** A block ends at the first fence that is long enough, even if the model meant that one to close an inner block. */
function mayBeCutShort(block: CodeBlock): boolean {
  return !block.closed || (block.text.match(/^ {0,3}```/gm)?.length ?? 0) % 2 === 1;
}

function wholeFile(base: FileVersion, block: CodeBlock, origin: BlockOrigin): Placement {
  const name = labelOf(origin.folder, base.path);
  const seen = origin.files.find((file) => file.path === base.path);
  if (mayBeCutShort(block)) {
    throw new CodalusError('cut', `This block has no clear end, so it may not be all of ${name}. ${INSTEAD}`);
  }
  const { original, exists } = base;
  const warnings: string[] = [];
  if (original.trim() !== '') {
    if (seen?.cutAt !== undefined) refuseCut(name);
    if (seen && !seen.texts.includes(original)) throw staleError(name, 'it was sent');
    if (!seen) warnings.push(`The model was not given all of ${name}, so this block may leave out what it holds now.`);
    const [had, has] = [contentLines(original).length, contentLines(block.text).length];
    if (had - has >= Math.max(3, had / 4)) {
      warnings.push(`This block may be only a part of the file: it would replace ${had} lines of code with ${has}.`);
    }
  }
  const ending = original === '' ? '\n' : (/(?<!\n)\n*$/.exec(original)?.[0] ?? '');
  return {
    place: 'file',
    base,
    range: { from: 0, to: original.length },
    text: block.text.replace(/(?<!\n)\n*$/, ending),
    summary: exists ? 'Replaces the whole file' : 'Creates the file',
    warnings,
  };
}

/** A block that is one function or the like replaces the file's own version of it, when that is plain to find. */
function ownLines(base: FileVersion, block: CodeBlock, origin: BlockOrigin): Placement | undefined {
  const lines = mayBeCutShort(block) ? undefined : findConstruct(base.text, block.text);
  if (!lines) return undefined;
  const { range, text } = fitInto(base.original, rangeOfLines(base.original, lines), block.text);
  const shown = rangeOfLines(base.text, lines);
  const counterpart = base.text.slice(shown.from, shown.to).trim();
  // A block that is the same as its counterpart may well be meant as all that is to remain.
  if (counterpart === base.text.trim() || counterpart === text.trim()) return undefined;

  const name = labelOf(origin.folder, base.path);
  const seen = origin.files.find((file) => file.path === base.path);
  const current = base.original.slice(range.from, range.to);
  if (seen?.cutAt !== undefined && seen.cutAt < shown.to) refuseCut(name);
  if (seen && !seen.texts.some((known) => known.includes(current))) {
    throw staleError(`That part of ${name}`, 'it was sent');
  }
  const summary = `Replaces lines ${lines.first + 1} to ${lines.last + 1}, where the file has this code`;
  const warnings = seen ? [] : [`The model may not have seen these lines of ${name}.`];
  return { place: 'lines', base, range, text, summary, warnings };
}

function inSelection(base: FileVersion, block: CodeBlock, selection: SeenSelection, name: string): Placement {
  if (selection.cut) refuseCut('the selection');
  for (const { text, range } of selection.versions.toReversed()) {
    const followed = followRange(text, range, base.original);
    if (!followed) continue;
    return {
      place: 'selection',
      base,
      ...fitInto(base.original, followed, block.text),
      summary: 'Replaces the selection',
    };
  }
  throw staleError(`The selection in ${name}`, 'you asked about it');
}

/** With a selection to replace, a block is the whole file only if it has what lies outside the selection. */
function outgrowsSelection(base: FileVersion, block: string, { versions: [asked] }: SeenSelection): boolean {
  if (!asked) return false;
  const { first, last } = linesOf(asked.text, asked.range);
  const lines = asked.text.split('\n');
  const inside = new Set(lines.slice(first, last + 1).map((line) => line.trim()));
  const outside = lines.filter((line) => !inside.has(line.trim()));
  if (shareRepeated(outside, block) >= 0.5) return true;
  return (
    startsLike(base.text, block) && !inside.has(contentLines(asked.text)[0] ?? '') && !isFragment(base.text, block)
  );
}

async function atCaret(broker: Broker, block: CodeBlock, { caret }: BlockOrigin): Promise<Placement> {
  if (!caret)
    throw new CodalusError('no-editor', 'This block names no file. Open one, and put the caret where it belongs.');
  const base = await broker.read(caret.path);
  const at = Math.min(caret.offset, base.original.length);
  const text = onOwnLines(block.text, base.original[at - 1], base.original[at]);
  return { place: 'caret', base, range: { from: at, to: at }, text, summary: 'Inserts at the caret' };
}

/** Of the files that may still be read, the one that the block repeats most among those it starts like. */
async function fileItStartsLike(broker: Broker, block: string, paths: string[]): Promise<FileVersion | undefined> {
  const reads = await Promise.allSettled([...new Set(paths)].map((path) => broker.read(path)));
  const share = (file: FileVersion): number => shareRepeated(file.text.split('\n'), block);
  return reads
    .flatMap((read) => (read.status === 'fulfilled' && startsLike(read.value.text, block) ? read.value : []))
    .sort((a, b) => share(b) - share(a))[0];
}

async function namedFile(broker: Broker, name: string, block: string, origin: BlockOrigin): Promise<FileVersion> {
  const known = [origin.selection?.path ?? [], origin.files.map((file) => file.path)].flat();
  const base = await broker.read(known.find((path) => labelOf(origin.folder, path) === name) ?? broker.resolve(name));
  if (base.exists) return base;
  // Models shorten `src/App/Program.cs` to `Program.cs`.
  const longer = known.filter((path) => path.endsWith(`/${name}`));
  return (await fileItStartsLike(broker, block, longer)) ?? base;
}

async function place(broker: Broker, block: CodeBlock, origin: BlockOrigin): Promise<Placement> {
  const { selection, caret, folder } = origin;
  const name = parseFenceInfo(block.info).path;
  const named = name === undefined ? undefined : await namedFile(broker, name, block.text, origin);

  if (selection && (named === undefined || named.path === selection.path)) {
    const base = named ?? (await broker.read(selection.path));
    const isWhole = (named || startsLike(base.text, block.text)) && outgrowsSelection(base, block.text, selection);
    if (!isWhole) return inSelection(base, block, selection, labelOf(folder, base.path));
    return wholeFile(base, block, origin);
  }
  if (named) return ownLines(named, block, origin) ?? wholeFile(named, block, origin);

  const candidates = [caret?.path ?? [], origin.files.map((file) => file.path)].flat();
  const alike = await fileItStartsLike(broker, block.text, candidates);
  const own = alike && ownLines(alike, block, origin);
  if (own) return own;
  return alike && !isFragment(alike.text, block.text)
    ? wholeFile(alike, block, origin)
    : atCaret(broker, block, origin);
}

/**
 * Decides where Apply… puts a block: in place of the selection asked about, or of the whole file that the block
 * names or starts like, or else at the caret.
 */
export async function placeCodeBlock(broker: Broker, block: CodeBlock, origin: BlockOrigin): Promise<Placement> {
  const placement = await place(broker, { ...block, text: block.text.replace(/\r\n?/g, '\n') }, origin);
  if (block.closed) return placement;
  return { ...placement, warnings: ['This block has no closing fence, so its end may be missing.'] };
}
