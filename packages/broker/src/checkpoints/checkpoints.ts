import {
  CodalusError,
  createEmitter,
  displayPath,
  isAfterTurn,
  type TurnChanges,
  type TurnFile,
} from '@codalus/protocol';
import { comparisonOf } from '../lines.ts';
import type { Reviews } from '../reviews.ts';
import { describeTurn, type NetChange, netChanges } from './card.ts';
import { isBy } from './makers.ts';
import { createRecording, type RecordingOptions } from './recording.ts';
import { listNames, type Restored, reviewOfRestore } from './restore.ts';
import type { ChangeHistory, Step, TurnKey } from './types.ts';
import { differenceBetween, foldersAbove, type ReadText } from './versions.ts';

interface TurnRecord {
  steps: Step[];
  problems: Set<string>;
  /** Kept until the steps change. */
  described?: Promise<TurnFile[]>;
}

interface PastRestore {
  turn: number;
  kind: 'revert' | 'rewind';
  steps: Step[];
  /** How far each step was reverted before this. */
  marks: Map<Step, Step['reverted']>;
}

/** It holds real text, so it stays in the host's memory, and ends with its conversation. */
interface History {
  turns: Map<number, TurnRecord>;
  restores: PastRestore[];
  notices: string[];
  ended: AbortController;
}

const MOST_NAMED_TO_MODEL = 20;
const BETWEEN = {
  summary: 'Takes back what changed between questions, whoever changed it',
  deed: 'reverted changes that were made between questions',
};

const named = ({ subagent }: TurnKey, otherwise: string): string => (subagent ? `the subagent ${subagent}` : otherwise);

export function createCheckpoints(options: RecordingOptions & { reviews: Reviews }): ChangeHistory {
  const { workspace, reviews } = options;
  const histories = new Map<string, History>();
  const changed = createEmitter<string>();

  function historyOf(conversation: string): History {
    const empty = (): History => ({ turns: new Map(), restores: [], notices: [], ended: new AbortController() });
    const history = histories.get(conversation) ?? empty();
    histories.set(conversation, history);
    return history;
  }

  const stepsOf = ({ turns }: History): Step[] => [...turns.values()].flatMap(({ steps }) => steps);
  const stepsIn = ({ conversation, turn }: TurnKey): Step[] => historyOf(conversation).turns.get(turn)?.steps ?? [];

  const recording = createRecording(options, {
    add(makers, steps, problem) {
      if (steps.length === 0 && !problem) return;
      for (const step of steps) step.makers = makers;
      for (const [conversation, turn] of new Map(makers.map((each) => [each.conversation, each.turn]))) {
        const { turns } = historyOf(conversation);
        const { steps: earlier = [], problems = new Set<string>() } = turns.get(turn) ?? {};
        turns.set(turn, { steps: earlier.concat(steps), problems: problem ? problems.add(problem) : problems });
        changed.emit(conversation);
      }
    },
    steps: () =>
      [...histories.values()].flatMap((each) => [...stepsOf(each), ...each.restores.flatMap(({ steps }) => steps)]),
  });

  const read: ReadText = async (version) => version.text ?? (await recording.parts()).read(version);

  const stopFollowing = workspace.documents.onEvent(({ type, document }) => {
    if (type !== 'saved') return;
    for (const step of [...histories.values()].flatMap(stepsOf)) {
      if (step.layer === 'text' && step.document === document.path) step.saved = true;
    }
  });

  function changeTo(turn: TurnKey, path: string): NetChange {
    const change = netChanges(stepsIn(turn)).find((each) => each.path === path);
    if (change) return change;
    throw new CodalusError('no-change', `That answer didn't change ${displayPath(workspace.folder, path)}.`);
  }

  /** `deed` completes "The user", for the model. */
  async function offer(
    conversation: string,
    steps: readonly Step[],
    { summary, deed }: { summary: string; deed: string },
    keep: (history: History, restored: Restored) => void,
  ): Promise<void> {
    const history = historyOf(conversation);
    const parts = await recording.parts();
    const review = await reviewOfRestore(parts, steps, { summary, conversation }, (restored) => {
      keep(history, restored);
      const isPartial = [...restored.reverted.values()].includes('partly');
      const names = listNames(parts.folder, restored.paths, MOST_NAMED_TO_MODEL);
      const extent = isPartial ? ' (some only in part)' : '';
      if (names) history.notices.push(`The user ${deed}. Files changed by that${extent}: ${names}. Read them again.`);
      // A shared step is on the cards of other conversations too.
      for (const [id, { turns }] of histories) {
        for (const record of turns.values()) record.described = undefined;
        changed.emit(id);
      }
    });
    void reviews.add(review, history.ended.signal);
  }

  function remember(turn: number, kind: PastRestore['kind']): (history: History, restored: Restored) => void {
    return (history, { steps, reverted }) => {
      const marks = new Map(Array.from(reverted.keys(), (step) => [step, step.reverted]));
      for (const [step, extent] of reverted) step.reverted = extent;
      history.restores.push({ turn, kind, steps, marks });
    };
  }

  return {
    around: recording.around,
    prepare: recording.prepare,
    track: recording.track,
    linger: recording.linger,
    catchUp: recording.catchUp,
    onChanged: changed.on,

    async list(conversation) {
      const history = histories.get(conversation);
      const turns: TurnChanges[] = [];
      for (const [turn, record] of history?.turns ?? []) {
        record.described ??= describeTurn(record.steps, read, conversation);
        const files = await record.described;
        if (files.length + record.problems.size > 0) turns.push({ turn, files, problems: [...record.problems] });
      }
      const last = history?.restores.at(-1);
      return { turns, undoable: last && { turn: last.turn, kind: last.kind } };
    },

    async compare(turn, path) {
      const { before, after } = changeTo(turn, path);
      const difference = await differenceBetween(read, before, after);
      return difference ? comparisonOf(difference, true) : null;
    },

    async revert(key, path) {
      await recording.catchUp();
      let steps = stepsIn(key).filter((step) => isBy(step, key));
      if (path !== undefined) {
        const own = changeTo(key, path).steps;
        const folders = foldersAbove(own.map((step) => step.path));
        steps = steps.filter((step) => own.includes(step) || folders.has(step.path));
      }
      const deed = `reverted changes that ${named(key, 'you')} made for question ${key.turn + 1}`;
      const summary = `Takes back what ${named(key, 'this answer')} did${path === undefined ? '' : ' to the file'}`;
      return offer(
        key.conversation,
        steps,
        isAfterTurn(key.turn) ? BETWEEN : { summary, deed },
        remember(key.turn, 'revert'),
      );
    },

    async rewind(key) {
      const { conversation, turn, subagent } = key;
      await recording.catchUp();
      const isMeant = (step: Step): boolean => isBy(step, key);
      const later = [...historyOf(conversation).turns].filter(
        ([each, { steps }]) => each >= turn && !isAfterTurn(each) && steps.some(isMeant),
      );
      const steps = later.flatMap(([, record]) => record.steps.filter(isMeant));
      const summary = `Takes back what ${named(key, 'the agent')} did${subagent ? '' : ' from this question on'}`;
      const deed = subagent
        ? `took back the changes of the subagent ${subagent}`
        : `rewound the files to before question ${turn + 1}, taking back your changes since`;
      // It can be undone from the first card that it touches.
      return offer(conversation, steps, { summary, deed }, remember(later[0]?.[0] ?? turn, 'rewind'));
    },

    async undo(conversation) {
      const last = historyOf(conversation).restores.at(-1);
      if (!last) throw new CodalusError('nothing-to-restore', 'There is no revert or rewind to undo.');
      const words = { summary: `Undoes the last ${last.kind}`, deed: `undid a ${last.kind}, so your changes are back` };
      return offer(conversation, last.steps, words, (history, { reverted, steps }) => {
        history.restores = history.restores.filter((each) => each !== last);
        const paths = new Set([...reverted.keys(), ...steps].map(({ path }) => path));
        for (const [step, mark] of last.marks) if (paths.has(step.path)) step.reverted = mark;
      });
    },

    takeNotices: (conversation) => histories.get(conversation)?.notices.splice(0) ?? [],

    forget(conversation) {
      histories.get(conversation)?.ended.abort();
      histories.delete(conversation);
    },

    dispose() {
      stopFollowing();
      return recording.dispose();
    },
  };
}
