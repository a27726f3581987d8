import { type Gate, toRedactedRange } from '@codalus/gate';
import { isUntitled, type Review } from '@codalus/protocol';
import type { TextDocument, Workspace } from '@codalus/workspace';
import type { ChangeHistory, TurnKey } from './checkpoints/types.ts';
import { createAdmission, type FileVersion, type Purpose } from './edits/admission.ts';
import { type AppliedFile, applyChange } from './edits/application.ts';
import { createHolds, type HeldFile } from './edits/holds.ts';
import { resolveModelPath } from './edits/model-path.ts';
import { type Operation, type Prepared, prepare } from './edits/preparation.ts';
import type { Approvals } from './permissions/index.ts';
import { UNBIDDEN } from './permissions/permissions.ts';
import type { Range } from './ranges.ts';
import type { Outcome, Reviewable, Reviews, Selection } from './reviews.ts';

export interface Change {
  base: FileVersion;
  /** In the base's real text. */
  range: Range;
  /** As the model wrote it: a placeholder in it stands for a secret in that range. */
  text: string;
  /** For the review, such as `Replaces the selection`. */
  summary: string;
  warnings?: string[];
}

export interface Proposal {
  /** The file's whole real text if the change is applied. */
  after: string;
  outcome: Promise<Outcome>;
}

/** A change that has passed every check, for a caller that shows it to the user by itself. */
export interface Preview {
  after: string;
  warnings: string[];
  /** Only on the user's say. Fails unless the file is still at the change's base. */
  apply(): Promise<void>;
}

export interface AgentChange {
  turn: TurnKey;
  operations: readonly Operation[];
  summary: string;
  /** Applying also saves, for an agent that reads the disk. */
  save?: boolean;
  /** The user has just seen this very change and allowed it. Only a warning has it shown again. */
  agreed?: boolean;
  /** Until then, no other agent may change the files that this does. */
  holdUntil?: AbortSignal;
  /** Called if the change has to wait for the user. */
  onReview?(): void;
  /** Awaited once the change has been agreed to, while the files are still as they were. */
  beforeApplying?(): Promise<void>;
}

/** `refused` is the permission level's doing, `rejected` the user's, and `cancelled` that of Stop. */
export type ChangeResult =
  | { result: 'applied'; files: AppliedFile[]; note?: string }
  | { result: 'rejected'; note?: string }
  | { result: 'refused' }
  | { result: 'cancelled' };

/** The only way from a model to the user's files. Each refusal is a `CodalusError` that a model may be told. */
export interface Broker {
  /** The absolute path for one that a model wrote. Whether it may be used is decided where it is used. */
  resolve(path: string): string;
  /** Refuses paths that leave the workspace, and files that are never sent. */
  read(path: string, purpose?: Purpose): Promise<FileVersion>;
  /**
   * Puts the change up for review, with its secrets back in place. Nothing changes until the user applies it, and
   * then only if the file is still at `base`. An existing file is left unsaved; a new one is written at once.
   */
  propose(change: Change, signal: AbortSignal): Promise<Proposal>;
  /** Like `propose`, with the review left to the caller. */
  preview(change: Change): Promise<Preview>;
  /**
   * Like `propose`, for an agent: it follows the permission level, waits for the outcome, and is recorded for the
   * change card. When it rejects, no file has changed.
   */
  change(change: AgentChange, signal: AbortSignal): Promise<ChangeResult>;
  /** The files that hold a model's change and have not been saved since. A command would not see those changes. */
  unsaved(): string[];
  /** Saves those of the files that are still unsaved. Fails, naming the file, if one can't be saved. */
  save(paths: readonly string[]): Promise<void>;
  /** The files that this agent has to leave alone, because a subagent is changing them. */
  closedTo(turn: TurnKey): HeldFile[];
  /** For a host without editors: from now on, applying a change also saves it. */
  saveEditsAtOnce(): void;
}

interface BrokerParts {
  workspace: Workspace;
  gate: Gate;
  reviews: Reviews;
  checkpoints: ChangeHistory;
  verdict: Approvals['verdict'];
  isUnbidden: Approvals['isUnbidden'];
}

function reviewable(
  prepared: readonly Prepared[],
  { origin, subagent, summary, warnings }: Pick<Review, 'origin' | 'subagent' | 'summary' | 'warnings'>,
  apply: (selection: Selection) => Promise<unknown>,
): Reviewable {
  return {
    origin,
    subagent,
    summary,
    warnings: [...new Set([...warnings, ...prepared.flatMap((each) => each.warnings)])],
    flagged: prepared.some((each) => each.flagged),
    files: prepared.map((each) => each.file),
    difference: async (file) => prepared[file]?.difference,
    apply: async (selection) => void (await apply(selection)),
  };
}

export function createBroker({ workspace, gate, reviews, checkpoints, verdict, isUnbidden }: BrokerParts): Broker {
  const { folder, documents } = workspace;
  const edited = new Set<TextDocument>();
  const how = {
    workspace,
    gate,
    admission: createAdmission(workspace, gate),
    save: false,
    onEdited: (document: TextDocument): void => void (document.state().dirty && edited.add(document)),
  };
  const holds = createHolds(how.admission.nameOf);
  documents.onEvent(({ type, document }) => {
    if (type === 'closed' || !document.state().dirty) edited.delete(document);
  });

  async function prepareChange(given: Change): Promise<{ after: string; change: Reviewable }> {
    const { base, range, text, summary, warnings = [] } = given;
    const edit = { text, range: toRedactedRange(base.redacted, { start: range.from, end: range.to }) };
    const prepared = await prepare(how, [{ action: 'write', base, edit }]);
    const change = reviewable(prepared, { origin: 'code-block', summary, warnings }, (selection) =>
      applyChange(how, prepared, selection),
    );
    return { after: prepared[0]?.difference?.after ?? '', change };
  }

  async function decide(given: AgentChange, prepared: readonly Prepared[], signal: AbortSignal): Promise<ChangeResult> {
    const { turn, summary, save = how.save, agreed, onReview, beforeApplying } = given;
    const warnings = !agreed && isUnbidden(turn.conversation) ? [UNBIDDEN] : [];
    let files: AppliedFile[] = [];
    const change = reviewable(
      prepared,
      { origin: 'agent', subagent: turn.subagent, summary, warnings },
      async (selection) => {
        await beforeApplying?.();
        signal.throwIfAborted();
        files = await applyChange({ ...how, save, record: { checkpoints, turn } }, prepared, selection);
      },
    );
    if (signal.aborted) return { result: 'cancelled' };
    const decision = verdict({ kind: 'edit', flagged: change.flagged }, turn.conversation);
    if (decision === 'refuse') return { result: 'refused' };
    if (decision === 'go' || (agreed && change.warnings.length === 0)) {
      await change.apply(prepared.map(() => []));
      return { result: 'applied', files };
    }
    onReview?.();
    const outcome = await reviews.add(change, signal, turn.conversation);
    if (outcome.result === 'failed') throw outcome.error;
    if (outcome.result === 'cancelled') return outcome;
    return outcome.result === 'applied' ? { ...outcome, result: 'applied', files } : { ...outcome, result: 'rejected' };
  }

  return {
    read: how.admission.read,
    closedTo: holds.closedTo,
    unsaved: () => [...edited].map(({ path }) => path).filter((path) => !isUntitled(path)),

    async save(paths) {
      for (const document of [...edited]) if (paths.includes(document.path)) await document.save();
    },

    saveEditsAtOnce() {
      how.save = true;
    },

    resolve: (path) => resolveModelPath(folder, path),

    async propose(given, signal) {
      const { after, change } = await prepareChange(given);
      return { after, outcome: reviews.add(change, signal) };
    },

    async preview(given) {
      const { after, change } = await prepareChange(given);
      return { after, warnings: change.warnings, apply: () => change.apply([[]]) };
    },

    async change(given, signal) {
      const prepared = await prepare(how, given.operations);
      const paths = prepared.flatMap(({ file }) => [file.path, file.from ?? []].flat());
      const release = await holds.take(given.turn, paths, given.holdUntil);
      let outcome: ChangeResult | undefined;
      try {
        outcome = await decide(given, prepared, signal);
        return outcome;
      } finally {
        if (outcome?.result !== 'applied') release();
      }
    },
  };
}
