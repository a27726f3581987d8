import type { Span } from './spans.ts';

const WORD = /\w/;

/** The places where one of these values stands by itself, and not within a longer word. */
export function findRemembered(text: string, values: readonly string[]): Span[] {
  const found: Span[] = [];
  for (const value of values) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
      const end = start + value.length;
      if (!WORD.test(text.charAt(start - 1) + text.charAt(end))) found.push({ start, end, kind: 'remembered' });
    }
  }
  return found;
}
