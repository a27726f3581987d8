import { type AppliedFile, unifiedDiff } from '@codalus/broker';
import type { Hunk, StepDetail, StepFace } from '@codalus/protocol';

const MOST_DIFF_CHARACTERS = 12_000;
const VERBS = { create: 'Created', edit: 'Changed', delete: 'Deleted', move: 'Moved' };

function placeOf({ line, added, removed }: Hunk): string {
  return `at line ${line} (+${added} -${removed})`;
}

/** For the model: names, lines and counts, and nothing of the text. */
export function describeForModel(file: AppliedFile, nameOf: (path: string) => string): string {
  const { path, from, action, lines, hunks } = file;
  const what = from === undefined ? nameOf(path) : `${nameOf(from)} to ${nameOf(path)}`;
  if (!file.applied) return `The user rejected this, so it was not done: ${action} ${what}.`;
  const done = `${VERBS[action]} ${what}${lines ? ` (+${lines.added} -${lines.removed})` : ''}.`;
  if (file.elides)
    return `${done} A comment in it seems to stand for code, which is now gone. If so, put that code back.`;
  if (!hunks) return done;
  const list = (applied: boolean): string =>
    hunks.flatMap((hunk) => (hunk.applied === applied ? placeOf(hunk) : [])).join(', ') || 'none';
  return `${done} The user applied only a part. By the old line numbers, applied: ${list(true)}; rejected: ${list(false)}. Read the file before you change it again.`;
}

function detailOf({ path, action, lines, texts }: AppliedFile): StepDetail[] {
  if (!lines || !texts) return [];
  const whole = unifiedDiff(texts.before, texts.after);
  const cut = whole.length > MOST_DIFF_CHARACTERS;
  const patch = cut ? `${whole.slice(0, MOST_DIFF_CHARACTERS)}\n…\n` : whole;
  return [{ type: 'diff', path, ...((action === 'create' || action === 'delete') && { action }), ...lines, patch }];
}

/** For the user. */
export function faceOf(files: readonly AppliedFile[]): StepFace {
  const applied = files.filter((file) => file.applied);
  const sum = (side: 'added' | 'removed'): number => applied.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  const counts = applied.some(({ lines }) => lines) ? `+${sum('added')} −${sum('removed')}` : 'done';
  const inPart = files.some((file) => !file.applied || file.hunks);
  return {
    locations: applied.map(({ path }) => ({ path })),
    outcome: inPart ? `${counts}, applied in part` : counts,
    details: applied.flatMap(detailOf),
  };
}
