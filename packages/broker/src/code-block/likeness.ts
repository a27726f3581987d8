import type { Range } from '../ranges.ts';
import { contentLines } from '../warnings.ts';
import { indentOf } from './indentation.ts';

const HAS_WORD = /[\p{L}\p{N}]/u;

/** The share of these lines that the block repeats, from 0 to 1. Lines of brackets alone don't count. */
export function shareRepeated(lines: string[], block: string): number {
  const worded = lines.map((line) => line.trim()).filter((line) => HAS_WORD.test(line));
  const repeated = new Set(contentLines(block));
  return worded.length === 0 ? 0 : worded.filter((line) => repeated.has(line)).length / worded.length;
}

/** The first lines are the same. Where that is only a bracket, as in any JSON, much of the rest must be too. */
export function startsLike(file: string, block: string): boolean {
  const lines = contentLines(file);
  const [first] = contentLines(block);
  return first !== undefined && first === lines[0] && (HAS_WORD.test(first) || shareRepeated(lines, block) >= 0.5);
}

const SHORTEST_FILE_WITH_FRAGMENTS = 5;

/** Far too short to be the file. */
export function isFragment(file: string, block: string): boolean {
  const size = contentLines(file).length;
  return size >= SHORTEST_FILE_WITH_FRAGMENTS && contentLines(block).length < size / 2;
}

/** The line that ends the construct starting at `first`: its closing bracket, or else its last indented line. */
function endOfConstruct(lines: string[], first: number): number {
  const depth = indentOf(lines[first] ?? '').length;
  let last = first;
  for (let index = first + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (line.trim() === '') continue;
    const own = indentOf(line).length;
    if (own < depth || (own === depth && !/^\s*([{)\]}]|<\/|end\b)/.test(line))) break;
    last = index;
  }
  return last;
}

/**
 * When the block is one construct, such as a function, whose first line occurs once in the file: the lines of the
 * file's own version of it, counted from 0.
 */
export function findConstruct(file: string, block: string): { first: number; last: number } | undefined {
  const blockLines = block
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const heading = blockLines[0]?.trim() ?? '';
  if (!HAS_WORD.test(heading) || endOfConstruct(blockLines, 0) !== blockLines.length - 1) return undefined;
  const lines = file.split('\n');
  const isHeading = (line: string): boolean => line.trim() === heading;
  const first = lines.findIndex(isHeading);
  if (first < 0 || first !== lines.findLastIndex(isHeading)) return undefined;
  return { first, last: endOfConstruct(lines, first) };
}

/** The lines that a range touches, counted from 0. */
export function linesOf(text: string, { from, to }: Range): { first: number; last: number } {
  const first = text.slice(0, from).split('\n').length - 1;
  return { first, last: first + text.slice(from, to).trimEnd().split('\n').length - 1 };
}
