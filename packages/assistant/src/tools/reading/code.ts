import type { ToolOutput } from '@codalus/chat';
import { cleared, type FileView } from '@codalus/gate';
import { CodalusError, count, type Place, type SymbolPlace } from '@codalus/protocol';
import type { Languages } from '@codalus/toolchain/languages';
import * as z from 'zod';
import { sharedTool } from '../for-any-agent.ts';
import { screenHover } from './hover.ts';
import { clearName, laidOut, locationsOf, nameOf, resolvePath, type Sources, shortened, viewsOf } from './sources.ts';

// A language server reads the real text of every file. Of its answers only the places are used, and what is shown at
// them comes from the redacted views. A hover has no such source, so it is checked against them.

const MOST_PLACES = 200;
const LONGEST_LINE = 200;
const LONGEST_HOVER = 4000;

const input = z.object({
  ask: z.enum(['definition', 'references', 'hover', 'callers', 'callees', 'symbols']),
  path: z.string(),
  name: z.string().min(1).optional().describe('A name as written in that file; for symbols, one to find in all files'),
  line: z.int().min(1).optional(),
});
type Input = z.infer<typeof input>;
type At = Parameters<Languages['hover']>[0];

/** The name is looked for in the view, so that no call can tell whether a secret contains it. */
export function find(sources: Sources, view: FileView, { name, line }: Pick<Input, 'name' | 'line'>): At {
  if (!name) throw new CodalusError('bad-arguments', 'Give the name to look up.');
  const last = name.split(/\.|::/).at(-1) || name;
  const word = new RegExp(
    `(?<![\\w$])${last.replace(/[^\w]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`)}(?![\\w$])`,
    'g',
  );
  const { spans } = view.redacted;
  const { original } = view;
  const comment = /[^\S\n]*(\/\/|\/?\*|# )/y;
  let best: { position: At['position']; distance: number } | undefined;
  // One pass, which keeps its place among the spans and the lines.
  let [passed, row, rowStart, rowEnd] = [0, 0, 0, original.indexOf('\n')];
  for (const { index } of view.text.matchAll(word)) {
    while ((spans[passed]?.redactedEnd ?? Infinity) <= index) passed++;
    if ((spans[passed]?.redactedStart ?? Infinity) <= index) continue;
    const before = spans[passed - 1];
    const offset = index + (before ? before.end - before.redactedEnd : 0);
    for (; rowEnd >= 0 && rowEnd < offset; row++) [rowStart, rowEnd] = [rowEnd + 1, original.indexOf('\n', rowEnd + 1)];
    comment.lastIndex = rowStart;
    const distance = line ? Math.abs(row + 1 - line) : Number(comment.test(original));
    if (distance < (best?.distance ?? Infinity))
      best = { position: { line: row, character: offset - rowStart }, distance };
    if (distance === 0) break;
  }
  if (!best) throw new CodalusError('no-symbol', `${nameOf(sources, view.path)} has no "${last}".`);
  return { path: view.path, position: best.position };
}

export async function showPlaces(sources: Sources, places: readonly Place[]): Promise<ToolOutput> {
  const lines = [
    ...new Map(
      places.map(({ path, range }) => [`${path}:${range.start.line}`, { path, line: range.start.line }]),
    ).values(),
  ];
  const kept = lines.slice(0, MOST_PLACES);
  const views = await viewsOf(
    sources,
    kept.map(({ path }) => path),
  );
  const texts = new Map([...views].map(([path, { text }]) => [path, text.split('\n')]));
  const shown = await Promise.all(
    kept.map(async ({ path, line }) => {
      const text = texts.get(path)?.[line]?.trim();
      return `${await clearName(sources, path)}:${line + 1}: ${text === undefined ? '(never sent)' : shortened(text, LONGEST_LINE)}`;
    }),
  );
  const more = lines.length > kept.length ? [`… and ${lines.length - kept.length} more.`] : [];
  const text = await laidOut(sources, [...shown, ...more].join('\n') || 'Nothing was found.');
  return {
    text,
    outcome: count(lines.length, 'place'),
    sources: [...views.keys()],
    details: [{ type: 'text', text }],
  };
}

async function showHover(sources: Sources, languages: Languages, at: At, signal: AbortSignal): Promise<ToolOutput> {
  const [hover, definitions, types] = await Promise.all([
    languages.hover(at, signal),
    languages.places({ ...at, kind: 'definition' }, signal),
    languages.places({ ...at, kind: 'typeDefinition' }, signal).catch(() => []),
  ]);
  const views = await viewsOf(sources, [at.path, ...[...definitions, ...types].map(({ path }) => path)]);
  // The language's own types lie outside the workspace, and say nothing about it.
  const own = types.filter(({ path }) => nameOf(sources, path) !== path && !path.includes('/node_modules/'));
  const hidden = [...definitions, ...own].filter(({ path }) => !views.has(path));
  if (hidden.length > 0) {
    const places = await showPlaces(sources, hidden);
    return {
      ...places,
      text: cleared`It comes from a file that is never sent:\n${places.text}`,
      outcome: 'location only',
    };
  }
  const safe = screenHover(hover, [...views.values()]);
  const text = await laidOut(
    sources,
    shortened((await sources.gate.clear(safe)).text, LONGEST_HOVER) || 'Nothing is known about it.',
  );
  return { text, sources: [...views.keys()], details: [{ type: 'text', text }] };
}

/** What is declared in functions is left out of an outline. */
const FUNCTION_KINDS = [6, 9, 12];

function outlineOf(symbols: readonly SymbolPlace[]): SymbolPlace[] {
  return symbols.flatMap((symbol) => [
    symbol,
    ...(FUNCTION_KINDS.includes(symbol.kind) ? [] : outlineOf(symbol.children ?? [])),
  ]);
}

async function findSymbols(
  sources: Sources,
  languages: Languages,
  near: string,
  query: string,
  signal: AbortSignal,
): Promise<Place[]> {
  const found = await languages.workspaceSymbols({ query, near }, signal);
  const views = await viewsOf(
    sources,
    found.slice(0, 1000).map(({ path }) => path),
  );
  // Whether a guess finds something must not depend on hidden text.
  return found.filter(({ path, name }) => views.get(path)?.text.includes(name.replace(/\(.*/s, '')));
}

export const lookupCode = sharedTool({
  name: 'lookup_code',
  description: cleared`Ask the language server about a name in a file, or for the file's symbols.`,
  kind: 'search',
  access: 'read',
  input,
  describe: (sources, { ask, name, path, line }) => ({
    target: name ? `${ask} of ${name}` : ask,
    locations: locationsOf(sources, path, line),
  }),
  async run(sources, given, { signal }) {
    const view = await sources.gate.view(resolvePath(sources, given.path));
    const languages = await sources.languages();
    const { ask, name } = given;
    if (ask === 'symbols') {
      const found = name
        ? await findSymbols(sources, languages, view.path, name, signal)
        : outlineOf(await languages.symbols({ path: view.path }, signal));
      return showPlaces(sources, found);
    }
    const at = find(sources, view, given);
    if (ask === 'hover') return showHover(sources, languages, at, signal);
    if (ask === 'definition' || ask === 'references')
      return showPlaces(sources, await languages.places({ ...at, kind: ask }, signal));
    return showPlaces(
      sources,
      await languages.calls({ ...at, direction: ask === 'callers' ? 'incoming' : 'outgoing' }, signal),
    );
  },
});
