import type { Tool } from '@codalus/chat';
import { cleared, type FileView } from '@codalus/gate';
import { CodalusError, codeOf, count, isInside, messageOf } from '@codalus/protocol';
import { runRipgrep } from '@codalus/workspace/search';
import * as z from 'zod';
import { defineTool } from '../define.ts';
import { filesUnder, globFilter, placeOf } from './listing.ts';
import { requiredWords } from './required-words.ts';
import { clearName, laidOut, RESULT_CHARACTERS, type Sources, viewsOf } from './sources.ts';

const MOST_MATCHES = 200;
const BATCH_FILES = 100;
const LONGEST_LINE = 300;
const LONGEST_MILLISECONDS = 30_000;

const input = z.object({
  pattern: z.string().min(1).max(2000),
  path: z.string().optional(),
  glob: z.string().max(500).optional().describe('Only files like this'),
  ignore_case: z.boolean().optional(),
  context: z.int().min(0).max(10).optional().describe('Lines around each match'),
});
type Input = z.infer<typeof input>;

/** The files in which the pattern may match, those with text that the disk doesn't have included. */
async function candidatesOf(
  sources: Sources,
  { pattern, glob, ...given }: Input,
  signal: AbortSignal,
): Promise<string[]> {
  const { path, isFolder } = await placeOf(sources, given.path);
  if (!isFolder) return [path];
  const words = requiredWords(pattern);
  const holding = words && ['--files-with-matches', '--ignore-case', ...words.map((word) => `--regexp=${word}`)];
  const onDisk = await filesUnder(sources, path, signal, [...(holding ?? ['--files']), '--max-filesize=5M']);
  const unsaved = sources.workspace.documents.unsaved().filter((each) => isInside(path, each));
  const all = [...new Set([...onDisk, ...unsaved])].sort();
  return glob ? all.filter(globFilter(sources, path, glob)) : all;
}

interface Hit {
  /** Counted from 0 in the joined texts. */
  line: number;
  /** Roughly where in the line, for a long one. */
  column: number;
}

/** Ripgrep's default engine takes linear time, whatever the pattern. */
async function hitsIn(
  sources: Sources,
  text: string,
  { pattern, ignore_case }: Input,
  signal: AbortSignal,
): Promise<Hit[]> {
  const hits: Hit[] = [];
  const how = [ignore_case ? '--ignore-case' : '--case-sensitive', '--text', '--encoding=none'];
  await runRipgrep(sources.processes, {
    folder: sources.workspace.folder ?? '.',
    args: [
      ...how,
      '--line-number',
      '--column',
      '--max-columns=1',
      `--max-count=${MOST_MATCHES + 1}`,
      `--regexp=${pattern}`,
    ],
    input: text,
    signal,
    separator: '\n',
    onRecords(records) {
      for (const record of records) {
        const [line, column] = record.split(':', 2).map(Number);
        if (line && column) hits.push({ line: line - 1, column: column - 1 });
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
  const texts = views.map(({ text }) => text.replace(/\n$/, ''));
  const hits = await hitsIn(sources, `${texts.join('\n')}\n`, given, signal);
  if (hits.length === 0) return true;
  let start = 0;
  for (const [index, { path }] of views.entries()) {
    const lines = texts[index]?.split('\n') ?? [];
    const own = hits.filter(({ line }) => line >= start && line < start + lines.length);
    const kept = own.slice(0, MOST_MATCHES - found.matches);
    if (kept.length > 0) {
      const columns = new Map(kept.map(({ line, column }) => [line - start, column]));
      const whole = `${await clearName(sources, path)}\n${excerpt(lines, columns, given.context ?? 0)}`;
      const room = RESULT_CHARACTERS - found.size;
      found.blocks.push(whole.length > room ? whole.slice(0, Math.max(0, whole.lastIndexOf('\n', room))) : whole);
      found.paths.push(path);
      found.matches += kept.length;
      found.size += whole.length;
    }
    if (kept.length < own.length || found.size > RESULT_CHARACTERS) return false;
    start += lines.length;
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
      await hitsIn(sources, '\n', given, signal);
      const candidates = await candidatesOf(sources, given, signal);
      const found: Found = { blocks: [], paths: [], matches: 0, size: 0 };
      const deadline = performance.now() + LONGEST_MILLISECONDS;
      let isWhole = true;
      for (let at = 0; at < candidates.length && isWhole; at += BATCH_FILES) {
        const views = await viewsOf(sources, candidates.slice(at, at + BATCH_FILES));
        isWhole =
          performance.now() < deadline && (await searchViews(sources, [...views.values()], given, found, signal));
      }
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
