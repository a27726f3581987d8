import type { Comparison, Hunk } from '@codalus/protocol';
import { diffArrays } from 'diff';

/** Replaces the lines from `start` up to `end`, counted from 0. Every line has its line break, if it has one. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

/** Two versions of a text, and the steps from one to the other. */
export interface Difference {
  before: string;
  after: string;
  hunks: LineEdit[];
}

/** Past this many changed lines a comparison would hold up the host, and one large hunk does instead. */
const BOUNDS = { maxEditLength: 1000 };
const CONTEXT_LINES = 3;

function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function lineEdits(before: string, after: string): LineEdit[] {
  if (before === after) return [];
  const [old, next] = [splitLines(before), splitLines(after)];
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const [gone, come] = [old.slice(head, old.length - tail), next.slice(head, next.length - tail)];
  const parts = gone.length > 0 && come.length > 0 ? diffArrays(gone, come, BOUNDS) : undefined;
  if (!parts) return [{ start: head, end: head + gone.length, lines: come }];

  const edits: LineEdit[] = [];
  let line = head;
  for (const { value, added, removed } of parts) {
    if ((added || removed) && edits.at(-1)?.end !== line) edits.push({ start: line, end: line, lines: [] });
    if (!added) line += value.length;
    const edit = edits.at(-1);
    if (edit && added) edit.lines = edit.lines.concat(value);
    if (edit && removed) edit.end = line;
  }
  return edits;
}

/** The edits are sorted and disjoint. */
function applyLineEdits(text: string, edits: readonly LineEdit[]): string {
  const lines = splitLines(text);
  const pieces: string[] = [];
  let copied = 0;
  for (const edit of edits) {
    pieces.push(lines.slice(copied, edit.start).join(''), edit.lines.join(''));
    copied = edit.end;
  }
  pieces.push(lines.slice(copied).join(''));
  // A last line without a break may no longer be the last.
  const filled = pieces.filter(Boolean);
  return filled.map((piece, at) => (at < filled.length - 1 && !piece.endsWith('\n') ? `${piece}\n` : piece)).join('');
}

/** Edits with only a blank line or a bracket between them are one hunk: neither would make sense alone. */
export function differenceOf(before: string, after: string): Difference {
  const old = splitLines(before);
  const hunks: LineEdit[] = [];
  for (const edit of lineEdits(before, after)) {
    const last = hunks.at(-1);
    const between = last && edit.start - last.end <= 2 ? old.slice(last.end, edit.start) : undefined;
    if (last && between?.every((line) => !/[\p{L}\p{N}]/u.test(line))) {
      [last.end, last.lines] = [edit.end, last.lines.concat(between, edit.lines)];
    } else hunks.push(edit);
  }
  return { before, after, hunks };
}

export function withoutHunks({ before, after, hunks }: Difference, skipped: readonly number[] = []): string {
  if (skipped.length === 0) return after;
  return applyLineEdits(
    before,
    hunks.filter((_, index) => !skipped.includes(index)),
  );
}

export function countLines(before: string, after: string): { added: number; removed: number } {
  const edits = lineEdits(before, after);
  return {
    added: edits.reduce((sum, { lines }) => sum + lines.length, 0),
    removed: edits.reduce((sum, { start, end }) => sum + end - start, 0),
  };
}

export function describeHunks({ before, hunks }: Difference): Hunk[] {
  const old = splitLines(before);
  return hunks.map(({ start, end, lines }) => {
    const gone = old.slice(start, end);
    const excerpt = (lines.find((line) => line.trim()) ?? gone.find((line) => line.trim()) ?? '').trim().slice(0, 80);
    return { line: start + 1, ...countLines(gone.join(''), lines.join('')), excerpt };
  });
}

export function comparisonOf(difference: Difference, divisible: boolean, skipped?: readonly number[]): Comparison {
  const hunks = divisible ? describeHunks(difference) : [];
  return { before: difference.before, after: withoutHunks(difference, skipped), hunks };
}

/** The hunks in unified form, without a file header. */
export function unifiedDiff(before: string, after: string): string {
  const old = splitLines(before);
  const groups: LineEdit[][] = [];
  for (const edit of lineEdits(before, after)) {
    const group = groups.at(-1);
    if (group && edit.start - (group.at(-1)?.end ?? 0) <= 2 * CONTEXT_LINES) group.push(edit);
    else groups.push([edit]);
  }
  const marked = (mark: string, lines: string[]): string =>
    lines.map((line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
  const place = (start: number, count: number): string => `${count === 0 ? start : start + 1},${count}`;
  let [text, shift] = ['', 0];
  for (const group of groups) {
    const first = Math.max(0, (group[0]?.start ?? 0) - CONTEXT_LINES);
    let [body, at, growth] = ['', first, 0];
    for (const { start, end, lines } of group) {
      body += marked(' ', old.slice(at, start)) + marked('-', old.slice(start, end)) + marked('+', lines);
      [at, growth] = [end, growth + lines.length - (end - start)];
    }
    const closing = old.slice(at, at + CONTEXT_LINES);
    const count = at + closing.length - first;
    text += `@@ -${place(first, count)} +${place(first + shift, count + growth)} @@\n${body}${marked(' ', closing)}`;
    shift += growth;
  }
  return text;
}

function collide(a: LineEdit, b: LineEdit): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
}

/** Takes the change from `before` to `after` out of `current`. Where `current` has later edits, they stay. */
export function takeBack(before: string, after: string, current: string): { text: string; whole: boolean } {
  if (current === after || current === before) return { text: before, whole: true };
  const later = lineEdits(after, current);
  const free: LineEdit[] = [];
  let whole = true;
  for (const edit of lineEdits(after, before)) {
    const other = later.find((each) => collide(each, edit));
    if (!other) free.push(edit);
    else if (JSON.stringify(other) !== JSON.stringify(edit)) whole = false;
  }
  const edits = [...later, ...free].sort((a, b) => a.start - b.start || a.end - b.end);
  return { text: applyLineEdits(after, edits), whole };
}
