export const PLACEHOLDER = '[redacted]';

export type SecretKind = 'private key' | 'token' | 'setting' | 'credentials' | 'known' | 'remembered' | 'encoded';

/** Offsets in UTF-16 code units; `end` is exclusive. */
export interface TextRange {
  readonly start: number;
  readonly end: number;
}

/** Where a secret lies in the real text. It never holds the secret itself. */
export interface Span extends TextRange {
  readonly kind: SecretKind;
}

/** Sorts spans and joins those that overlap or touch, so that each secret is hidden whole. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || span.start > last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = { ...last, end: span.end };
  }
  return merged;
}

/** How many leading items pass `test`, in a list where all that pass come first. */
export function countLeading<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each line of each span, without the blank space around the breaks. */
export function hiddenLines(text: string, spans: readonly TextRange[]): string[] {
  return spans.flatMap(({ start, end }) => text.slice(start, end).split(/(?<!\s)[^\S\n]*\n\s*/));
}
