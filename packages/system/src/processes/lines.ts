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
  let partial = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) onLine(line);
    if (partial.length <= longest) return;
    partial = '';
    onTooLong();
  });
  return () => onLine(partial);
}
