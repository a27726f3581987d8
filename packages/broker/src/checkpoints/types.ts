import type { Comparison, ConversationChanges, Dispose, Subscribe } from '@codalus/protocol';

/** The question that a change was made for. */
export interface TurnKey {
  conversation: string;
  /** Counted from 0. */
  turn: number;
  /** The subagent that acts. Given to a restore, it limits that to what this one did. */
  subagent?: string;
}

/** What is at a path on disk. `stamp` differs once it has been written to. */
export type Entry =
  | { kind: 'file'; hash: string; mode: number; stamp: string }
  | { kind: 'link'; target: string }
  | { kind: 'folder'; mode: number }
  /** A file of which there is no copy, or a folder that was not looked into. */
  | { kind: 'uncopied'; reason: string; stamp: string; isFolder: boolean; ignored?: boolean };

interface StepBase {
  /** Spelled from the open folder, with no link on the way. */
  path: string;
  reverted?: 'wholly' | 'partly';
  /** Who made it. Where several ran programs at once, it may have been any of them, and it is in each one's turn. */
  makers?: TurnKey[];
}

/** A change on disk. An absent entry means that nothing was there. */
export interface DiskStep extends StepBase {
  layer: 'disk';
  before?: Entry;
  after?: Entry;
  /** False when an editor had unsaved text, and so didn't follow. */
  reachedEditor: boolean;
  movedFrom?: string;
}

/** A change to a document, which reaches the disk when that is saved. */
export interface TextStep extends StepBase {
  layer: 'text';
  /** The document's own path, which may lead through a link. */
  document: string;
  before: string;
  after: string;
  saved: boolean;
}

export type Step = DiskStep | TextStep;

/** What a change is about to touch. */
export interface Touched {
  /** Everything that is created, removed or replaced on disk. */
  paths: readonly string[];
  /** The files among them that may go only once there is a copy. */
  deleted: readonly string[];
  moves: readonly { from: string; to: string }[];
  edits: readonly { path: string; before: string; after: string; saved: boolean }[];
}

/** What anything needs that runs a program for a model. */
export interface Checkpoints {
  /**
   * Brings the baseline up to date, runs `work`, and records what changed on disk under the turn, also when `work`
   * fails or is stopped. Trouble with the checkpoint never fails `work`: the change card tells of it.
   */
  around<T>(turn: TurnKey, work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** Says that `around` may follow, unless `signal` aborts. A long wait for the user is used to make the first copies. */
  prepare(signal: AbortSignal): void;
}

/** What agents have changed in each conversation, and the ways to take it back. */
export interface ChangeHistory extends Checkpoints {
  /** Like `around`, for a change whose files are known. */
  track(turn: TurnKey, touched: Touched, work: () => Promise<void>): Promise<void>;

  /**
   * For a program that outlives its question. Until the result is called, what changes while no turn runs a program is
   * recorded under `turn()`, apart from what the user writes in Codalus.
   */
  linger(turn: () => TurnKey, signal: AbortSignal): Promise<Dispose>;
  /** Records what the programs that run or linger have changed so far. */
  catchUp(): Promise<void>;

  list(conversation: string): Promise<ConversationChanges>;
  compare(turn: TurnKey, path: string): Promise<Comparison | null>;
  /** Each restore resolves once it is up for review. */
  revert(turn: TurnKey, path?: string): Promise<void>;
  rewind(turn: TurnKey): Promise<void>;
  undo(conversation: string): Promise<void>;
  /** Sentences for the model about the restores since the last call. They have not passed the gate. */
  takeNotices(conversation: string): string[];
  forget(conversation: string): void;
  /** Gives the conversation whose changes are different now. */
  onChanged: Subscribe<string>;
  dispose(): Promise<void>;
}
