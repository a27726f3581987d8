import { randomUUID } from 'node:crypto';
import type { ToolOutput } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import { attachmentName, CodalusError, codeOf, count, type Mark } from '@codalus/protocol';
import * as z from 'zod';
import { type SharedTool, sharedTool } from './for-any-agent.ts';
import { clearName, laidOut, locationsOf, nameOf, resolvePath, type Sources, shortened } from './reading/sources.ts';

const MOST_MARKS = 100;
const MOST_STOPS = 30;
const LONGEST_QUOTE = 120;

const lines = z.object({ path: z.string(), start_line: z.int().min(1), end_line: z.int().min(1).optional() });
const noted = lines.extend({ note: z.string().trim().min(1).max(2000).describe('Markdown') });
type Lines = z.infer<typeof lines> & { note?: string };

interface Found {
  mark: Mark;
  /** Its first line, which lets the model see that it counted right. Absent for a file that is never sent. */
  quote?: string;
}

/** Of a file that is never sent, the model learns neither its length nor whether it exists. */
async function find(sources: Sources, given: Lines, by: string): Promise<Found> {
  const { start_line: first, end_line: last = first, note } = given;
  const path = resolvePath(sources, given.path);
  if (last < first) throw new CodalusError('bad-arguments', 'end_line comes before start_line.');
  const mark = { id: randomUUID(), path, first, last, note, by };
  const view = await sources.broker.read(path, 'read').catch((error: unknown) => {
    if (codeOf(error) !== 'never-sent') throw error;
  });
  if (!view) return { mark };
  const name = nameOf(sources, path);
  if (!view.exists) throw new CodalusError('missing', `${name} doesn't exist.`);
  const all = view.text.replace(/\n$/, '').split('\n');
  const quote = all[first - 1];
  if (quote === undefined) throw new CodalusError('bad-arguments', `${name} has only ${count(all.length, 'line')}.`);
  return { mark: { ...mark, last: Math.min(last, all.length) }, quote: shortened(quote.trim(), LONGEST_QUOTE) };
}

function findAll(sources: Sources, places: readonly Lines[], by: string): Promise<Found[]> {
  if (!sources.stage.isWatched())
    throw new CodalusError('no-window', 'No Codalus window shows this folder. Give the user paths and lines instead.');
  return Promise.all(places.map((place) => find(sources, place, by)));
}

async function report(sources: Sources, heading: string, found: readonly Found[]): Promise<ToolOutput> {
  const [start] = found;
  // A private file comes onto the screen only when the user goes there.
  if (start?.quote !== undefined) sources.stage.reveal(start.mark.path, start.mark.first);
  const places = await Promise.all(
    found.map(async ({ mark, quote = '(never sent)' }) => {
      return `${attachmentName({ label: await clearName(sources, mark.path), lines: mark })}: ${quote}`;
    }),
  );
  return {
    text: await laidOut(sources, [heading, ...places].join('\n')),
    sources: [...new Set(found.flatMap(({ mark, quote }) => (quote === undefined ? [] : mark.path)))],
    // The notes stay readable in the chat after they have been cleared.
    details: found.flatMap(({ mark: { note } }, index) =>
      note ? { type: 'text', text: `${places[index]}\n${note}` } : [],
    ),
  };
}

const marking: Pick<SharedTool<typeof lines>, 'kind' | 'access' | 'describe' | 'run'> = {
  kind: 'other',
  access: 'interact',
  describe: (sources, { path, start_line }) => ({ locations: locationsOf(sources, path, start_line) }),
  async run(sources, place, { by, signal }) {
    const found = await findAll(sources, [place], by);
    signal.throwIfAborted();
    const { marks, tour } = sources.stage.current();
    if (marks.length >= MOST_MARKS)
      throw new CodalusError('too-many', `${MOST_MARKS} places are marked. Call clear_annotations first.`);
    sources.stage.show({ marks: [...marks, ...found.map(({ mark }) => mark)], tour });
    return report(sources, 'Marked for the user:', found);
  },
};

export const showingTools: readonly SharedTool[] = [
  sharedTool({
    ...marking,
    name: 'highlight_code',
    description: cleared`Highlight lines in the user's editor, and bring them into view.`,
    input: lines,
  }),
  sharedTool({
    ...marking,
    name: 'annotate_code',
    description: cleared`Show a note under lines in the user's editor. The file doesn't change.`,
    input: noted,
  }),
  sharedTool({
    name: 'code_tour',
    description: cleared`Start a tour in the user's editor: places with a note each, which the user steps through.`,
    kind: 'other',
    access: 'interact',
    input: z.object({ title: z.string().trim().min(1).max(100), stops: z.array(noted).min(1).max(MOST_STOPS) }),
    describe: (_sources, { title }) => ({ target: title }),
    async run(sources, { title, stops }, { by, signal }) {
      const found = await findAll(sources, stops, by);
      signal.throwIfAborted();
      sources.stage.show({ ...sources.stage.current(), tour: { title, stops: found.map(({ mark }) => mark) } });
      const output = await report(sources, 'The tour has started, and the user steps through it:', found);
      return { ...output, outcome: count(stops.length, 'stop') };
    },
  }),
  sharedTool({
    name: 'clear_annotations',
    description: cleared`Remove all highlights, notes and the tour from the user's editor.`,
    kind: 'other',
    access: 'interact',
    input: z.object({}),
    async run({ stage }) {
      stage.show({ marks: [] });
      return { text: cleared`Cleared.` };
    },
  }),
];
