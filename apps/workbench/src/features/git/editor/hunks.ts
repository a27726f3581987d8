import type { GitHunk } from '@codalus/protocol';
import { diffArrays } from 'diff';

type LineRanges = Omit<GitHunk, 'text'>;

/** Past this many differing lines a search would hold up typing, and all between the first and the last is one hunk. */
const BOUNDS = { maxEditLength: 800 };

/** Each line with its line break, so that a missing last one is a difference like any other. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function hunkOf(ranges: LineRanges, newLines: string[]): GitHunk {
  return { ...ranges, text: newLines.slice(ranges.newStart, ranges.newEnd).join('') };
}

export function hunksBetween(oldLines: string[], newLines: string[]): GitHunk[] {
  let [start, oldEnd, newEnd] = [0, oldLines.length, newLines.length];
  while (start < oldEnd && start < newEnd && oldLines[start] === newLines[start]) start++;
  while (start < oldEnd && start < newEnd && oldLines[oldEnd - 1] === newLines[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  const parts = diffArrays(oldLines.slice(start, oldEnd), newLines.slice(start, newEnd), BOUNDS);
  if (!parts) return [hunkOf({ oldStart: start, oldEnd, newStart: start, newEnd }, newLines)];
  const found: LineRanges[] = [];
  let [oldAt, newAt] = [start, start];
  let open: LineRanges | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { oldStart: oldAt, oldEnd: oldAt, newStart: newAt, newEnd: newAt };
      found.push(open);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    if (open) Object.assign(open, { oldEnd: oldAt, newEnd: newAt });
  }
  return found.map((ranges) => hunkOf(ranges, newLines));
}

/** Where a new line is in the old text, both counted from 0. Undefined for a line that was changed. */
export function oldLineOf(hunks: LineRanges[], line: number): number | undefined {
  const before = hunks.findLast(({ newStart }) => newStart <= line);
  if (!before) return line;
  return line < before.newEnd ? undefined : line - before.newEnd + before.oldEnd;
}

/** The editor's lines that stand for a hunk, counted from 1. For a deletion, that is the line before it. */
export function shownLines({ newStart, newEnd }: LineRanges): { first: number; last: number } {
  const last = Math.max(1, newEnd);
  return { first: Math.min(newStart + 1, last), last };
}

/**
 * The ranges of a change between two texts that were split at their line breaks, as an editor splits them. There,
 * adding lines at the very end leaves the line before alone; here, that line gains its break.
 */
export function withLineBreaks(ranges: LineRanges, oldLineCount: number): LineRanges {
  const { oldStart, oldEnd, newStart, newEnd } = ranges;
  const movesBreak =
    oldEnd === oldLineCount && (oldStart === oldEnd || newStart === newEnd) && oldStart > 0 && newStart > 0;
  return movesBreak ? { ...ranges, oldStart: oldStart - 1, newStart: newStart - 1 } : ranges;
}
