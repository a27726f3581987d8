import { CodalusError, codeOf, messageOf } from '@codalus/protocol';
import { runRipgrep } from '@codalus/workspace/search';
import type { Sources } from './sources.ts';

export interface Hit {
  /** Counted from 0. */
  line: number;
  /** Roughly where in the line, for a long one. */
  column: number;
}

export interface LineQuery {
  pattern: string;
  ignoreCase?: boolean;
  /** Stops after this many lines, in all the texts together. */
  most?: number;
}

function lineCount(text: string): number {
  let lines = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

export const withoutFinalBreak = (text: string): string => (text.endsWith('\n') ? text.slice(0, -1) : text);

/** The lines that match, for each of the texts. Ripgrep's default engine takes linear time, whatever the pattern. */
export async function matchingLines(
  sources: Sources,
  views: readonly { text: string }[],
  { pattern, ignoreCase, most }: LineQuery,
  signal: AbortSignal,
): Promise<Hit[][]> {
  // A file may have more than one byte order mark. How many ripgrep drops from it depends on its encoding.
  const texts = views.map(({ text }) => withoutFinalBreak(text).replace(/^\ufeff+/, ''));
  const hits = texts.map((): Hit[] => []);
  // The text that the output has reached, and its lines among those of all.
  let [index, start, end] = [-1, 0, 0];
  await runRipgrep(sources.processes, {
    folder: sources.workspace.folder ?? '.',
    args: [
      ignoreCase ? '--ignore-case' : '--case-sensitive',
      '--text',
      '--encoding=none',
      '--line-number',
      '--column',
      '--max-columns=1',
      ...(most === undefined ? [] : [`--max-count=${most}`]),
      `--regexp=${pattern}`,
    ],
    input: `${texts.join('\n')}\n`,
    signal,
    separator: '\n',
    onRecords(records) {
      for (const record of records) {
        const [line, column] = record.split(':', 2).map(Number);
        if (!line || !column) continue;
        while (line > end) [start, end] = [end, end + lineCount(texts[++index] ?? '')];
        hits[index]?.push({ line: line - 1 - start, column: column - 1 });
      }
    },
  }).catch((error: unknown) => {
    if (codeOf(error) !== 'search-failed') throw error;
    const reason = /error: (.+)/.exec(messageOf(error))?.[1] ?? messageOf(error).split('\n')[0];
    throw new CodalusError('bad-pattern', `That is not a regular expression that grep takes: ${reason}.`);
  });
  signal.throwIfAborted();
  return hits;
}
