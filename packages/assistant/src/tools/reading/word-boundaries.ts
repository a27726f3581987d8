// A placeholder's brackets make a boundary, whatever they stand for. But the gate lets a file's secret touch a letter or
// a digit only where the real text has a boundary too, or after a word's first few characters.
import { LONGEST_PREFIX } from '@codalus/gate';
import type { PatternTree } from './pattern-tree.ts';

const LETTER_OR_DIGIT = /^[a-zA-Z\d]$/;
const WORD = /^\w$/;
const WORD_END = [LETTER_OR_DIGIT, ...Array.from({ length: LONGEST_PREFIX }, () => WORD)];

/** Whether every match of the parts, read in this direction, begins with such characters. Where in doubt, it doesn't. */
function beginsWith(parts: readonly PatternTree[], wanted: readonly RegExp[], backwards: boolean): boolean {
  if (!wanted[0]) return true;
  const [first, ...rest] = parts.slice(0, 2 * WORD_END.length);
  switch (first?.kind) {
    case 'character':
      return wanted[0].test(first.source) && beginsWith(rest, wanted.slice(1), backwards);
    case 'sequence':
      return beginsWith([...(backwards ? first.parts.toReversed() : first.parts), ...rest], wanted, backwards);
    case 'choice':
      // Following each branch into the rest could take exponential time.
      return first.parts.every((part) =>
        beginsWith([part, ...(first.parts.length > 1 ? [] : rest)], wanted, backwards),
      );
    default:
      return false;
  }
}

/** The sequence without the boundaries that a view may have where its real text has none. */
export function withRealBoundaries(parts: readonly PatternTree[]): PatternTree[] {
  return parts.flatMap((part, index): PatternTree[] => {
    if (part.kind !== 'boundary') return [part];
    const starts = part.starts && beginsWith(parts.slice(index + 1), [LETTER_OR_DIGIT], false);
    const ends = part.ends && beginsWith(parts.slice(0, index).reverse(), WORD_END, true);
    return starts || ends ? [{ kind: 'boundary', starts, ends }] : [];
  });
}
