// What an agent does between its words. Kinds, states and plans have the Agent Client Protocol's names.

export type ToolKind = 'read' | 'edit' | 'delete' | 'move' | 'search' | 'execute' | 'think' | 'fetch' | 'other';

/** `pending` waits for its turn or for the user. `rejected` and `cancelled` are the failures that the user chose. */
export type StepStatus = 'pending' | 'in_progress' | 'completed' | 'failed' | 'rejected' | 'cancelled';

export interface StepLocation {
  /** Absolute. */
  path: string;
  /** Counted from 1. */
  line?: number;
}

export interface StepDiff {
  type: 'diff';
  path: string;
  /** Given where the file is known to be new, or gone. */
  action?: 'create' | 'delete';
  added: number;
  removed: number;
  /** The file's hunks in unified form. */
  patch: string;
}

/** What a step shows when it is opened, cut to a size that suits a chat. */
export type StepDetail =
  | { type: 'text'; text: string }
  | StepDiff
  /** What a sub-agent did. */
  | { type: 'steps'; steps: Step[] };

/** What a step shows. It is for the user alone, so it need not have passed the gate. */
export interface StepFace {
  /** What it searches for or runs. Files go in `locations`. */
  target?: string;
  /** The files that it reads or changes. */
  locations?: StepLocation[];
  /** How it ended, or what it waits for, in a few words: `3 matches`, `+4 −1`, `exit code 1`. */
  outcome?: string;
  details?: StepDetail[];
}

/** One tool call. */
export interface Step extends StepFace {
  /** Unique in its conversation. */
  id: string;
  /** A built-in tool's name, or the title that an external agent gives the call. */
  tool: string;
  kind: ToolKind;
  status: StepStatus;
}

/** Each field that is given replaces the step's. */
export type StepChange = StepFace & Partial<Pick<Step, 'status' | 'tool' | 'kind'>>;

export interface PlanEntry {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

/** A tool call and its result, as the model's history needs them. */
export interface RecordedCall {
  /** The model's own id for the call. */
  id: string;
  name: string;
  arguments: string;
  result: string;
  failed: boolean;
  /** The files that the call or its result quotes. */
  sources: string[];
}

/** One reply of a model, and what came of its calls. It stays on the host. */
export interface Round {
  text: string;
  replay?: string;
  calls: RecordedCall[];
  /** What the model was told afterwards, besides the results. */
  note?: string;
  /** Files that had been taken out of the history before this reply, which therefore doesn't quote them. */
  without: string[];
}

/** What changes while an agent runs between this answer and the next is kept under this number, apart from both. */
export const afterTurn = (turn: number): number => turn + 0.5;
export const isAfterTurn = (turn: number): boolean => !Number.isInteger(turn);
