import type { FileView, TextRange } from '@codalus/gate';
import type { NextEdit } from '@codalus/protocol';
import { findLines, fitLines, normalised } from '../tools/edits/matching.ts';
import type { RecentEdit } from './edit-history.ts';
import { lineAt } from './request.ts';

interface Proposal {
  old: string[];
  lines: string[];
}

interface Asked {
  view: FileView;
  /** The whole lines of the view that the model was shown. */
  range: TextRange;
  caretLine: number;
  edits: readonly RecentEdit[];
}

/** More than this can't be taken in at a glance. */
const MOST_LINES = 12;

export function proposalIn(answer: string): Proposal | undefined {
  const whole = normalised(answer);
  // Cut to the outer tags first, or a model that repeats itself would have every pairing of them tried.
  const start = whole.indexOf('<old>');
  const tagged = start < 0 ? '' : whole.slice(start, whole.lastIndexOf('</new>') + '</new>'.length);
  const [, old, lines] = /^<old>(.*?)<\/old>\s*<new>(.*?)<\/new>/s.exec(tagged) ?? [];
  if (old === undefined || lines === undefined) return undefined;
  const split = (text: string): string[] => (text.trim() === '' ? [] : text.replace(/^\n|\n[ \t]*$/g, '').split('\n'));
  return { old: split(old), lines: split(lines) };
}

/** The lines that differ. Lines that are only added take a neighbour along, to be shown at. */
function changedLines(before: string, after: string): NextEdit {
  const [old, next] = [before.split('\n'), after.split('\n')];
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  if (head + tail === old.length) {
    if (head > 0) head--;
    else tail--;
  }
  return { first: head + 1, last: old.length - tail, lines: next.slice(head, next.length - tail) };
}

/** The proposal as an edit of the real text. Null unless it is small, is found, keeps every secret and undoes nothing. */
export function editOf({ old, lines }: Proposal, { view, range, caretLine, edits }: Asked): NextEdit | null {
  const shown = view.text.slice(range.start, range.end).split('\n');
  const caret = caretLine - lineAt(view.text, range.start);
  const matches = old.length > 0 ? findLines(shown, old) : [];
  // Of equal lines, the next one down from the caret, as one would go through a file.
  const match = matches.find(({ start }) => start >= caret) ?? matches.at(-1);
  if (!match) return null;
  const text = shown.toSpliced(match.start, old.length, ...fitLines(shown, match, old, lines)).join('\n');
  const restored = view.restore({ range, text });
  if (!restored.ok || restored.removedLines.length > 0 || restored.text === view.original) return null;
  if (edits.some(({ before }) => before === restored.text)) return null;
  const edit = changedLines(view.original, restored.text);
  return Math.max(edit.lines.length, edit.last - edit.first + 1) <= MOST_LINES ? edit : null;
}
