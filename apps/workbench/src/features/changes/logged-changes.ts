import { type ChangedFile, type ConversationState, type Step, type StepDiff, stepsOf } from '@codalus/protocol';

export interface LoggedFile extends ChangedFile {
  /** One for each edit, in order. */
  diffs: StepDiff[];
}

export interface LoggedChanges {
  files: LoggedFile[];
  /** A log doesn't say what a command changed. */
  ranCommands: boolean;
}

function withNested(step: Step): Step[] {
  const nested = (step.details ?? []).flatMap((detail) => (detail.type === 'steps' ? detail.steps : []));
  return [step, ...nested.flatMap(withNested)];
}

/** The turn's own steps, and those of the subagents that it set to work. Only their own traces hold their diffs. */
function stepsDuring({ turns, subagents = [] }: ConversationState, index: number): Step[] {
  const [turn, next] = turns.slice(index, index + 2);
  if (!turn) return [];
  const theirs = subagents
    .flatMap((subagent) => subagent.turns)
    .filter(({ time }) => time >= turn.time && (!next || time < next.time));
  return [turn, ...theirs].flatMap(stepsOf).flatMap(withNested);
}

/** What a turn changed, as far as its steps tell. */
export function loggedChanges(state: ConversationState, turn: number): LoggedChanges {
  const steps = stepsDuring(state, turn);
  const files = new Map<string, LoggedFile>();
  for (const { kind, status, locations = [], details = [] } of steps) {
    if (status !== 'completed' || (kind !== 'edit' && kind !== 'delete' && kind !== 'move')) continue;
    for (const { path } of locations) {
      const before = files.get(path);
      const own = details.filter((detail): detail is StepDiff => detail.type === 'diff' && detail.path === path);
      const diffs = [...(before?.diffs ?? []), ...own];
      const sum = (side: 'added' | 'removed'): number => diffs.reduce((all, diff) => all + diff[side], 0);
      const isGone = kind === 'delete' || own.at(-1)?.action === 'delete';
      const kept = diffs[0]?.action === 'create' ? 'create' : 'edit';
      files.set(path, {
        path,
        action: isGone ? 'delete' : kept,
        remark: kind === 'move' ? 'moved' : before?.remark,
        lines: diffs.length > 0 ? { added: sum('added'), removed: sum('removed') } : undefined,
        diffs,
      });
    }
  }
  const ranCommands = steps.some(({ kind, status }) => kind === 'execute' && status !== 'rejected');
  return { files: [...files.values()], ranCommands };
}
