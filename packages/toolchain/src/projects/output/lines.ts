import { stripVTControlCharacters } from 'node:util';

/** Output with no line breaks at all is still passed on, in pieces of this size. */
const LONGEST_LINE = 200_000;
const CONTROL = /\p{Cc}/u;

/** What a terminal would leave on the line: no colours, and of a progress bar only its last state. */
function plain(line: string): string {
  if (!CONTROL.test(line)) return line;
  const drawn = stripVTControlCharacters(line).split('\r').findLast(Boolean) ?? '';
  return drawn.replace(/(?!\t)\p{Cc}/gu, '');
}

/** Cuts one stream into lines of plain text. A line is joined first, since a chunk can end inside an escape sequence. */
export function createLineSplitter(onLines: (lines: string[]) => void): { push(text: string): void; end(): void } {
  let unfinished = '';
  return {
    push(text) {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = (lines.at(-1)?.length ?? 0) > LONGEST_LINE ? '' : (lines.pop() ?? '');
      if (lines.length > 0) onLines(lines.map(plain));
    },
    end() {
      if (unfinished) onLines([plain(unfinished)]);
      unfinished = '';
    },
  };
}
