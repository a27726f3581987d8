import type { Span } from './spans.ts';

const WORD = /\w/;
/** So much of a secret doesn't turn up by chance. */
const TELLING_PART = 12;

function* placesOf(text: string, sought: string): Generator<number> {
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) yield at;
}

/** The places where the value stands by itself, and not within a longer word. */
export function findWhole(text: string, value: string): Span[] {
  return [...placesOf(text, value)]
    .map((start): Span => ({ start, end: start + value.length, kind: 'remembered' }))
    .filter(({ start, end }) => !WORD.test(text.charAt(start - 1) + text.charAt(end)));
}

/** What is left of a long value while it is edited, such as a token without its prefix. */
function findParts(text: string, value: string): Span[] {
  const found: Span[] = [];
  if (value.length < TELLING_PART) return found;
  for (let step = 0; step < value.length; step += TELLING_PART) {
    const offset = Math.min(step, value.length - TELLING_PART);
    for (const at of placesOf(text, value.slice(offset, offset + TELLING_PART))) {
      // The probes on either side find the rest.
      const agrees = (index: number): boolean =>
        Math.abs(index) < 2 * TELLING_PART && text.charCodeAt(at + index) === value.charCodeAt(offset + index);
      let [before, length] = [0, TELLING_PART];
      while (agrees(-before - 1)) before++;
      while (agrees(length)) length++;
      found.push({ start: at - before, end: at + length, kind: 'remembered' });
    }
  }
  return found;
}

export function findRemembered(text: string, values: readonly string[]): Span[] {
  return values.flatMap((value) => [...findWhole(text, value), ...findParts(text, value)]);
}
