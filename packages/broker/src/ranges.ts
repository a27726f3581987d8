import { editsBetween } from '@codalus/workspace';

export interface Range {
  from: number;
  to: number;
}

export function onlyPlaceOf(part: string, text: string): number | undefined {
  const at = text.indexOf(part);
  return at >= 0 && at === text.lastIndexOf(part) ? at : undefined;
}

/** Where a range of `before` is in `after`. Undefined when its own text has changed. */
export function followRange(before: string, range: Range, after: string): Range | undefined {
  const part = before.slice(range.from, range.to);
  const earlier = editsBetween(before, after).filter((edit) => edit.to <= range.from);
  const shifted = earlier.reduce((at, edit) => at + edit.insert.length - (edit.to - edit.from), range.from);
  if (after.startsWith(part, shifted)) return { from: shifted, to: shifted + part.length };
  // It may have been moved, or the comparison may have matched other lines that look the same.
  const moved = onlyPlaceOf(part, before) === undefined ? undefined : onlyPlaceOf(part, after);
  return moved === undefined ? undefined : { from: moved, to: moved + part.length };
}

/** These lines, counted from 0, without the last one's line break. */
export function rangeOfLines(text: string, { first, last }: { first: number; last: number }): Range {
  const lines = text.split('\n', last + 1);
  const to = lines.join('\n').length;
  return { from: to - lines.slice(first).join('\n').length, to };
}
