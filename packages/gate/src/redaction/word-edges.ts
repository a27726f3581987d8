import { mergeSpans, type Span } from './spans.ts';

/** A secret may begin this far into a word, as it does after `-p`, `\n` or `%20`. */
export const LONGEST_PREFIX = 3;

// With these flags the classes also hold the two other letters that a search takes for k and s.
const LETTER_OR_DIGIT = /[a-z\d]/iu;
const WORD = /\w/iu;
const LONG_PREFIX = new RegExp(`^\\w{${LONGEST_PREFIX + 1}}$`, 'iu');

/**
 * Hides the letters and digits that a secret runs into. A word then begins or ends at a placeholder only where it does
 * in the real text, so a search for a whole word can pass over files without redacting them.
 */
export function toWordEdges(text: string, spans: readonly Span[]): Span[] {
  let reached = 0;
  const widened = spans.map(({ start, end, kind }) => {
    const prefix = text.slice(Math.max(0, start - LONGEST_PREFIX - 1), start);
    if (WORD.test(text.charAt(start)) && LONG_PREFIX.test(prefix)) {
      while (start > reached && LETTER_OR_DIGIT.test(text.charAt(start - 1))) start--;
    }
    end = Math.max(end, reached);
    if (WORD.test(text.charAt(end - 1))) while (LETTER_OR_DIGIT.test(text.charAt(end))) end++;
    reached = end;
    return { start, end, kind };
  });
  return mergeSpans(widened);
}
