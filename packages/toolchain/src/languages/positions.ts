import { CodalusError, type TextEdit } from '@codalus/protocol';
import type * as lsp from 'vscode-languageserver-protocol';

/** Converts between offsets and the protocol's positions. A position past the end of a line or text means that end. */
export interface Lines {
  positionAt(offset: number): lsp.Position;
  offsetAt(position: lsp.Position): number;
  rangeOf(from: number, to: number): lsp.Range;
}

export function linesOf(text: string): Lines {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);

  function positionAt(offset: number): lsp.Position {
    let [line, beyond] = [0, starts.length];
    while (beyond - line > 1) {
      const middle = (line + beyond) >> 1;
      if ((starts[middle] as number) <= offset) line = middle;
      else beyond = middle;
    }
    return { line, character: offset - (starts[line] as number) };
  }

  return {
    positionAt,
    offsetAt: ({ line, character }) =>
      Math.min((starts[line] ?? text.length) + character, (starts[line + 1] ?? text.length + 1) - 1),
    rangeOf: (from, to) => ({ start: positionAt(from), end: positionAt(to) }),
  };
}

/** A server's edits as a document takes them: sorted, and without the CRs that belong to the file's line endings. */
export function toTextEdits(text: string, edits: readonly lsp.TextEdit[]): TextEdit[] {
  const { offsetAt } = linesOf(text);
  const sorted = edits
    .map(({ range, newText }) => ({
      from: offsetAt(range.start),
      to: offsetAt(range.end),
      insert: newText.replaceAll('\r', ''),
    }))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  if (sorted.some(({ from, to }, index) => to < from || from < (sorted[index - 1]?.to ?? 0))) {
    throw new CodalusError('invalid-edit', 'The language server sent edits that overlap, so nothing was changed.');
  }
  return sorted;
}

export function withEdits(text: string, edits: readonly TextEdit[]): string {
  const pieces = edits.map(({ from, insert }, index) => text.slice(edits[index - 1]?.to ?? 0, from) + insert);
  return pieces.join('') + text.slice(edits.at(-1)?.to ?? 0);
}

const isBefore = (a: lsp.Position, b: lsp.Position): boolean => (a.line - b.line || a.character - b.character) < 0;

/** Ranges that only touch count too. */
export function overlap(a: lsp.Range, b: lsp.Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

const WORD = /[\p{L}\p{N}_$]+/gu;

export function wordAt(text: string, position: lsp.Position): string | undefined {
  const offset = linesOf(text).offsetAt(position);
  for (const { 0: word, index } of text.matchAll(WORD))
    if (index + word.length >= offset) return index <= offset ? word : undefined;
  return undefined;
}

/** Whether the edits replace each occurrence of this word, and nothing else. */
export function replacesEvery(word: string | undefined, text: string, edits: readonly lsp.TextEdit[]): boolean {
  const { rangeOf } = linesOf(text);
  const keyOf = ({ start, end }: lsp.Range): string => [start.line, start.character, end.line, end.character].join();
  const found: string[] = [];
  for (const { 0: each, index } of text.matchAll(WORD))
    if (each === word) found.push(keyOf(rangeOf(index, index + each.length)));
  const replaced = new Set(edits.map(({ range }) => keyOf(range)));
  return found.length === edits.length && found.every((key) => replaced.has(key));
}
