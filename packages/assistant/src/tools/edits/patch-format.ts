import { CodalusError } from '@codalus/protocol';
import { normalised } from './matching.ts';

export interface PatchHunk {
  oldLines: string[];
  newLines: string[];
  /** Where a unified diff says that the old lines start, counted from 0. */
  line?: number;
  /** Lines that come somewhere before the hunk, in order, such as its class and its function. */
  anchors: string[];
  atEnd?: boolean;
  /** Set when the hunk says whether the file ends in a line break. */
  finalBreak?: boolean;
}

export interface FilePatch {
  action: 'add' | 'update' | 'delete';
  path: string;
  moveTo?: string;
  hunks: PatchHunk[];
}

const SECTION = /^\*\*\* (Add|Update|Delete) File:\s*(\S.*)/;
const ESCAPES: Record<string, string> = { t: '\t', n: '\n' };

function invalid(why: string): CodalusError {
  return new CodalusError('bad-patch', `The patch can't be read: ${why}. Nothing was changed.`);
}

function cutOff(why: string): CodalusError {
  return new CodalusError('cut-off', `The patch seems cut off: ${why}. Nothing was changed. Send smaller patches.`);
}

const emptyHunk = (): PatchHunk => ({ oldLines: [], newLines: [], anchors: [] });
const isEmpty = (hunk: PatchHunk): boolean => hunk.oldLines.length + hunk.newLines.length === 0;

/** Models drop the space that starts a blank line of context, and put blank lines between sections. */
function fillHunk(hunk: PatchHunk, lines: readonly string[], firstNumber: number): PatchHunk {
  const body = lines.slice(0, lines.findLastIndex((line) => line !== '') + 1);
  for (const [index, line] of body.entries()) {
    const mark = line[0] ?? ' ';
    if (mark === '\\') hunk.finalBreak = body[index - 1]?.[0] === '-' && hunk.finalBreak !== false;
    else if (!' +-'.includes(mark))
      throw invalid(`line ${firstNumber + index} starts with none of "+", "-" and a space`);
    if (mark === ' ' || mark === '-') hunk.oldLines.push(line.slice(1));
    if (mark === ' ' || mark === '+') hunk.newLines.push(line.slice(1));
  }
  return hunk;
}

/** The index of the first line from `from` on at which `stops` holds, or the number of lines. */
function until(lines: readonly string[], from: number, stops: (index: number) => boolean): number {
  let index = from;
  while (index < lines.length && !stops(index)) index++;
  return index;
}

function parseEnvelope(lines: readonly string[], begin: number): FilePatch[] {
  const end = lines.findLastIndex((line) => line.trimEnd() === '*** End Patch');
  if (end < begin) throw cutOff('"*** End Patch" is missing');
  const files: FilePatch[] = [];
  let hunk = emptyHunk();
  for (let at = begin + 1; at < end; at++) {
    const [line, file] = [lines[at] ?? '', files.at(-1)];
    const [, action, path] = SECTION.exec(line) ?? [];
    if (action && path) {
      files.push({ action: action.toLowerCase() as FilePatch['action'], path: path.trimEnd(), hunks: [] });
      hunk = emptyHunk();
    } else if (
      /^\*\*\* (Begin|End) Patch\s*$/.test(line) ||
      (line === '' && file?.action !== 'add' && hunk.anchors.length === 0)
    )
      continue;
    else if (!file)
      throw invalid(`line ${at + 1} comes before any "*** Add File:", "*** Update File:" or "*** Delete File:"`);
    else if (line.startsWith('*** Move to:')) file.moveTo = line.slice('*** Move to:'.length).trim();
    else if (line.trimEnd() === '*** End of File') Object.assign(file.hunks.at(-1) ?? {}, { atEnd: true });
    else if (line.startsWith('@@')) {
      const [, numbered, anchor = ''] = /^@@(?: -(\d+)(?!\d)[\d, +]*@@.*|(.*?)(?:@@)?)$/.exec(line) ?? [];
      if (numbered) hunk.line = Number(numbered) - 1;
      if (anchor.trim()) hunk.anchors.push(anchor.trim());
    } else {
      const next = until(lines, at + 1, (index) => /^(@@|\*\*\* )/.test(lines[index] ?? ''));
      if (!isEmpty(fillHunk(hunk, lines.slice(at, next), at + 1))) file.hunks.push(hunk);
      [hunk, at] = [emptyHunk(), next - 1];
    }
  }
  return files;
}

/** Git quotes a name with unusual characters, and writes its bytes in octal. */
function pathIn(header: string): string {
  const [, quoted] = /^"(.*)"/.exec(header) ?? [];
  if (quoted === undefined) return header.replace(/\t.*/, '').trimEnd();
  const bytes = Buffer.from(quoted)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

function fileFor(oldHeader: string, newHeader: string): FilePatch {
  let [from, to] = [pathIn(oldHeader), pathIn(newHeader)];
  if (/^(a\/|\/dev\/null$)/.test(from) && /^(b\/|\/dev\/null$)/.test(to)) {
    [from, to] = [from.replace(/^a\//, ''), to.replace(/^b\//, '')];
  }
  if (from === '/dev/null') return { action: 'add', path: to, hunks: [] };
  if (to === '/dev/null') return { action: 'delete', path: from, hunks: [] };
  // `diff -u` names the old side after its copy.
  if (from === to || from === `${to}.orig`) return { action: 'update', path: to, hunks: [] };
  return { action: 'update', path: from, moveTo: to, hunks: [] };
}

/** What a git header says by itself, as it does for a rename or an empty file. */
function fileInGitHeader(header: readonly string[]): FilePatch | undefined {
  const field = (name: string): string | undefined => header.find((line) => line.startsWith(name))?.slice(name.length);
  if (header.some((line) => /^(old mode|copy from|Binary files|GIT binary)|file mode 1[26]0000/.test(line))) {
    throw invalid('modes, links, copies and binary files are not supported');
  }
  const [from, to] = [field('rename from '), field('rename to ')];
  if (from && to) return { action: 'update', path: pathIn(from), moveTo: pathIn(to), hunks: [] };
  const [, name] = / ("?b\/.*)/.exec(header[0] ?? '') ?? [];
  const action = field('new file') ? 'add' : field('deleted file') ? 'delete' : undefined;
  return action && name ? { action, path: pathIn(name).slice(2), hunks: [] } : undefined;
}

function parseUnified(lines: readonly string[]): FilePatch[] {
  const starts = (index: number, text: string): boolean => lines[index]?.startsWith(text) ?? false;
  const length = lines.findLastIndex((line) => line !== '') + 1;
  const isHeader = (index: number): boolean =>
    starts(index, '--- ') && starts(index + 1, '+++ ') && (starts(index + 2, '@@') || index + 2 >= length);
  const isBoundary = (index: number): boolean => isHeader(index) || /^(@@|diff |```|Index: )/.test(lines[index] ?? '');
  const files: FilePatch[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [line, file] = [lines[at] ?? '', files.at(-1)];
    if (line.startsWith('diff --git ')) {
      const next = until(lines, at + 1, isBoundary);
      const whole = fileInGitHeader(lines.slice(at, next));
      if (!isHeader(next)) files.push(whole ?? missingHunks());
      at = next - 1;
    } else if (isHeader(at)) files.push(fileFor(line.slice(4), lines[++at]?.slice(4) ?? ''));
    else if (line.startsWith('@@')) {
      if (!file) throw invalid(`the hunk on line ${at + 1} has no "--- " and "+++ " lines before it`);
      const [, start, oldCount = '1', newCount = '1'] = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line) ?? [];
      const next = until(lines, at + 1, isBoundary);
      const body = lines.slice(at + 1, next);
      const hunk = fillHunk(emptyHunk(), body, at + 2);
      if (start) hunk.line = Number(start) - (hunk.oldLines.length === 0 && oldCount === '0' ? 0 : 1);
      // Models miscount, so counts alone prove nothing. A last hunk that is short and ends in a change is unfinished.
      const isShort = start && (hunk.oldLines.length < Number(oldCount) || hunk.newLines.length < Number(newCount));
      const endsInChange = /^[+-]/.test(body.filter(Boolean).at(-1) ?? '+');
      if (next === lines.length && isShort && endsInChange)
        throw cutOff('its last hunk has fewer lines than its header says');
      if (isEmpty(hunk)) missingHunks();
      file.hunks.push(hunk);
      at = next - 1;
    }
  }
  if (isHeader(length - 2)) missingHunks();
  return files;
}

function missingHunks(): never {
  throw cutOff('a header is followed by no lines');
}

/** Reads a unified diff, or the form that starts with `*** Begin Patch`. */
export function parsePatch(patch: string): FilePatch[] {
  const lines = normalised(patch).split('\n');
  const begin = lines.findIndex((line) => line.trimEnd() === '*** Begin Patch');
  const files = begin >= 0 ? parseEnvelope(lines, begin) : parseUnified(lines);
  if (files.length === 0) throw invalid('it names no file. Send a unified diff, or start with "*** Begin Patch"');
  for (const { action, path, moveTo, hunks } of files) {
    if (action === 'update' && moveTo === undefined && hunks.length === 0) throw invalid(`it has no hunk for ${path}`);
    if (action === 'add' && hunks.some(({ oldLines }) => oldLines.some(Boolean))) {
      throw invalid(`each line of the new file ${path} must start with "+"`);
    }
  }
  return files;
}
