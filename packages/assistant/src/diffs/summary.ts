import type { ClearedContext, Gate, LeftOutPart } from '@codalus/gate';
import { count, type GitChange } from '@codalus/protocol';
import type { Repository } from '@codalus/workspace/git';
import { createPatcher, PATCHES_AT_ONCE, type Sides } from './patch.ts';
import { shownChanges } from './renames.ts';

export interface DiffRequest extends Sides {
  label: string;
  /** In characters. */
  room: number;
  signal: AbortSignal;
}

/** One changed file. Without a patch, its heading is all that is said of it. */
interface Entry {
  heading: string;
  patch?: string;
  mentions: string[];
  leftOut?: LeftOutPart;
}

const MOST_COMPARED = 100;
const LONGEST_LINE = 160;
/** Of the room, what the files' names may take. */
const NAMES_SHARE = 0.4;
/** Programs write these, and their lines say nothing about why a change was made. */
const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.(lock|min\.js|min\.css|map|snap))$/;

const changedLines = (patch: string): string[] => patch.split('\n').filter((line) => /^[+-]/.test(line));

function sizeOf(patch: string): string {
  const lines = changedLines(patch);
  const added = lines.filter((line) => line.startsWith('+')).length;
  return `+${added} -${lines.length - added}`;
}

/** Changed lines from all over the patch, the least indented first, as those declare things. */
function sampleOf(patch: string, room: number): string {
  const lines = changedLines(patch)
    .filter((line) => /\w/.test(line))
    .map((line, place) => ({
      place,
      depth: line.slice(1).search(/\S/),
      text: line.slice(0, LONGEST_LINE).toWellFormed(),
    }));
  const order = lines.toSorted((one, other) => one.depth - other.depth);
  let left = room;
  const kept = order.filter(({ text }) => {
    left -= text.length + 1;
    return left >= 0;
  });
  return kept
    .sort((one, other) => one.place - other.place)
    .map(({ text }) => text)
    .join('\n');
}

/** Small patches go whole, and the large ones share evenly what is left. */
function layOut(entries: readonly Entry[], room: number): { text: string; cut: boolean } {
  const bySize = entries
    .filter(({ patch }) => patch)
    .sort((one, other) => (one.patch?.length ?? 0) - (other.patch?.length ?? 0));
  const bodies = new Map<Entry, string>();
  const summarised = ', too long to show. Some of its changed lines:\n';
  let left = room - entries.reduce((size, { heading }) => size + heading.length + 2, 0);
  let cut = false;
  for (const [index, entry] of bySize.entries()) {
    const share = Math.floor(left / (bySize.length - index));
    const { patch = '' } = entry;
    const sample = patch.length < share ? undefined : sampleOf(patch, share - summarised.length);
    const body = sample === undefined ? `\n${patch}` : sample && summarised + sample;
    cut ||= sample !== undefined;
    bodies.set(entry, body);
    left -= body.length;
  }
  return { text: entries.map((entry) => entry.heading + (bodies.get(entry) ?? '')).join('\n\n'), cut };
}

/** A diff for a model. Never-sent files are named and not shown, and a long diff is summarised file by file. */
export async function clearDiff(gate: Gate, repository: Repository, request: DiffRequest): Promise<ClearedContext> {
  const { changes, room, signal } = request;
  const nameOf = (path: string): string => repository.relative(path) ?? '';
  const lineOf = ({ kind, path, from }: GitChange): string =>
    `${kind}: ${from ? `${nameOf(from)} -> ` : ''}${nameOf(path)}`;
  let names = 0;
  const named = changes.filter((change) => {
    names += lineOf(change).length + 20;
    return names <= room * NAMES_SHARE;
  });
  const shown = await shownChanges(gate, repository, named, 'HEAD', signal);
  const patchOf = createPatcher(gate, repository, { ...request, changes: named }, signal);

  async function entryOf(change: GitChange, place: number): Promise<Entry> {
    const { path, from = path, kind } = change;
    const { text: line } = await gate.clear(lineOf(change));
    if (!shown.has(change)) {
      const leftOut = {
        kind: 'file',
        path,
        label: nameOf(path),
        reason: 'it is never sent, or was renamed from a file that is not',
      } as const;
      return { heading: `${line} (never sent)`, mentions: [], leftOut };
    }
    // A file that has gone may just have moved to where git, and a model, don't look.
    if (kind === 'deleted' || place >= MOST_COMPARED || GENERATED.test(path)) return { heading: line, mentions: [] };
    const patch = await patchOf(change).catch(() => undefined);
    if (patch === undefined) return { heading: `${line} (not text that can be compared)`, mentions: [] };
    return { heading: `${line} (${sizeOf(patch)})`, patch, mentions: [path, from] };
  }

  // The headings of the files that aren't compared start no program, so they go together.
  const entries: Entry[] = [];
  while (entries.length < named.length) {
    const start = entries.length;
    const group = named.slice(start, start < MOST_COMPARED ? start + PATCHES_AT_ONCE : undefined);
    entries.push(...(await Promise.all(group.map((each, at) => entryOf(each, start + at)))));
    signal.throwIfAborted();
  }
  const unnamed = changes.length - named.length;
  if (unnamed > 0) entries.push({ heading: `… and ${count(unnamed, 'more file')}.`, mentions: [] });
  const laidOut = layOut(entries, room);
  // Every piece of it is cleared already. Patterns meant for unknown text would hide ordinary code.
  const { text } = await gate.clearAnswer(laidOut.text);
  const { text: label } = await gate.clear(laidOut.cut ? `${request.label}, summarised` : request.label);
  const redactions = text.split('[redacted]').length - 1;
  const mentions = [...new Set(entries.flatMap((entry) => entry.mentions))];
  return {
    parts: [{ kind: 'items', label, text, mentions, fullLength: text.length, cut: false, redactions }],
    leftOut: entries.flatMap(({ leftOut }) => leftOut ?? []),
    redactions,
  };
}
