import type { Readable } from 'node:stream';

interface LineReader {
  /** In characters. A longer line is dropped. */
  longest: number;
  onLine(line: string): void;
  onTooLong(): void;
}

/**
 * Only a line feed ends a line: JSON may hold U+2028 as it is.
 * Gives a function that hands over a last line without one.
 */
export function readLines(stream: Readable, { longest, onLine, onTooLong }: LineReader): () => void {
  /** Undefined for the rest of a line that is too long. */
  let partial: string | undefined = '';

  function endLine(): void {
    const line = partial;
    partial = '';
    if (line !== undefined) onLine(line);
  }

  stream.setEncoding('utf8').on('data', (text: string) => {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) endLine();
      if (partial === undefined) continue;
      partial += piece;
      if (partial.length <= longest) continue;
      partial = undefined;
      onTooLong();
    }
  });
  return endLine;
}
