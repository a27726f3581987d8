import type { Tool } from '@codalus/chat';
import { cleared, type FileView } from '@codalus/gate';
import { count } from '@codalus/protocol';
import * as z from 'zod';
import { defineTool } from '../define.ts';
import { matchingLines, withoutFinalBreak } from './matching-lines.ts';
import { searchedViews } from './searched-views.ts';
import { sieveFor } from './sieve.ts';
import { clearName, laidOut, RESULT_CHARACTERS, type Sources } from './sources.ts';

const MOST_MATCHES = 200;
const LONGEST_LINE = 300;
const LONGEST_SECONDS = 30;

const input = z.object({
  pattern: z.string().min(1).max(2000),
  path: z.string().optional(),
  glob: z.string().max(500).optional().describe('Only files like this'),
  ignore_case: z.boolean().optional(),
  context: z.int().min(0).max(10).optional().describe('Lines around each match'),
});
type Input = z.infer<typeof input>;

function around(line: string, column = 0): string {
  if (line.length <= LONGEST_LINE) return line;
  const start = Math.max(0, Math.min(column, line.length) - LONGEST_LINE / 3);
  return `${start > 0 ? '…' : ''}${line.slice(start, start + LONGEST_LINE).toWellFormed()}…`;
}

/** `hits` are columns by line. */
function excerpt(lines: readonly string[], hits: Map<number, number>, context: number): string {
  const shown = new Set<number>();
  for (const hit of hits.keys())
    for (let line = Math.max(0, hit - context); line <= Math.min(lines.length - 1, hit + context); line++)
      shown.add(line);
  return [...shown]
    .map((line) => `${line + 1}${hits.has(line) ? ':' : '-'}${around(lines[line] ?? '', hits.get(line))}`)
    .join('\n');
}

interface Found {
  blocks: string[];
  paths: string[];
  matches: number;
  size: number;
}

/** Whether there is room for more. */
async function searchViews(
  sources: Sources,
  views: FileView[],
  given: Input,
  found: Found,
  signal: AbortSignal,
): Promise<boolean> {
  const query = { pattern: given.pattern, ignoreCase: given.ignore_case, most: MOST_MATCHES + 1 };
  const hits = await matchingLines(sources, views, query, signal);
  const names = await Promise.all(
    views.map(({ path }, index) => (hits[index]?.length ? clearName(sources, path) : '')),
  );
  for (const [index, { path, text }] of views.entries()) {
    const own = hits[index] ?? [];
    const kept = own.slice(0, MOST_MATCHES - found.matches);
    if (kept.length > 0) {
      const lines = withoutFinalBreak(text).split('\n');
      const columns = new Map(kept.map(({ line, column }) => [line, column]));
      const whole = `${names[index]}\n${excerpt(lines, columns, given.context ?? 0)}`;
      const room = RESULT_CHARACTERS - found.size;
      found.blocks.push(whole.length > room ? whole.slice(0, Math.max(0, whole.lastIndexOf('\n', room))) : whole);
      found.paths.push(path);
      found.matches += kept.length;
      found.size += whole.length;
    }
    if (kept.length < own.length || found.size > RESULT_CHARACTERS) return false;
  }
  return true;
}

/** Whether the search got to the end. */
async function search(sources: Sources, given: Input, found: Found, signal: AbortSignal): Promise<boolean> {
  const { pattern, ignore_case: ignoreCase, path, glob } = given;
  // Refuses a bad pattern before any file has a say.
  await matchingLines(sources, [], { pattern, ignoreCase }, signal);
  for await (const views of searchedViews(sources, { path, glob, sieve: sieveFor(pattern, ignoreCase) }, signal)) {
    if (!(await searchViews(sources, views, given, found, signal))) return false;
  }
  return true;
}

export function grepTool(sources: Sources): Tool {
  return defineTool({
    name: 'grep',
    description: cleared`Search the lines of files for a regular expression (ripgrep's syntax).`,
    kind: 'search',
    access: 'read',
    input,
    describe: ({ pattern, path, glob }) => ({
      target: [pattern, [path, glob].filter(Boolean).join(' ')].filter(Boolean).join(' in '),
    }),
    async run(given, { signal }) {
      const found: Found = { blocks: [], paths: [], matches: 0, size: 0 };
      const late = AbortSignal.timeout(LONGEST_SECONDS * 1000);
      const isWhole = await search(sources, given, found, AbortSignal.any([signal, late])).catch((error: unknown) => {
        if (late.aborted && !signal.aborted) return false;
        throw error;
      });
      const end = isWhole ? [] : ['(The search stopped here. Narrow it with path, glob or a longer pattern.)'];
      const text = await laidOut(sources, [...found.blocks, ...end].join('\n\n') || 'No matches.');
      return {
        text,
        outcome: `${isWhole ? '' : 'at least '}${count(found.matches, 'match', 'matches')}`,
        details: found.matches > 0 ? [{ type: 'text', text }] : [],
        sources: found.paths,
      };
    },
  });
}
