import type { DocumentChange, DocumentState, Subscribe, TextEdit } from '@codalus/protocol';

export interface EditRequest {
  baseVersion: number;
  /** Sorted, disjoint, with LF line breaks, and in offsets of the text at `baseVersion`. */
  edits: TextEdit[];
  /** Who edits: a replica's id, or a name such as `broker`. */
  source: string;
}

export interface SaveOptions {
  /** Writes even though the disk has changed since it was last loaded or saved. */
  overwrite?: boolean;
  encoding?: string;
}

/** A text file or an untitled text, as the host has it. The object outlives a rename and Save As. */
export interface TextDocument {
  readonly path: string;
  state(): DocumentState;
  /** With LF line breaks. */
  text(): string;
  /** Announced as one change. False, with nothing changed, unless `baseVersion` is the current version. */
  edit(request: EditRequest): boolean;
  /** Null when they are no longer kept. */
  changesSince(version: number): DocumentChange[] | null;
  /** Takes over unsaved text that was based on the bytes with this `stamp`. */
  restore(text: string, stamp: string, source: string): Promise<void>;
  /** Fails with `disk-changed`, `unencodable`, `read-only`, `disk-full` and the like, and then keeps the text. */
  save(options?: SaveOptions): Promise<void>;
  /** Drops unsaved text and reads the disk again. */
  revert(encoding?: string): Promise<void>;
  setLineEndings(lineEndings: 'lf' | 'crlf'): void;
  /** Looks at the disk now, without waiting for the watcher: reloads a clean document, and flags a dirty one. */
  checkDisk(): Promise<void>;
}

/** Keeps a document loaded, so that its id and versions stay valid. */
export interface Hold {
  document: TextDocument;
  /** Unsaved text stays loaded. `discard` drops it, unless another editor still shows it. */
  release(options?: { discard?: boolean }): Promise<void>;
}

export interface HoldOptions {
  /** The holder shows the document to the user, so its unsaved text needs no other editor. */
  editor?: boolean;
  /** Reads the file in this encoding, unless it is loaded and readable already. */
  encoding?: string;
  /** A file that is not there gives an empty document, which `save` creates. */
  allowMissing?: boolean;
}

export type DocumentEvent = { document: TextDocument } & (
  | { type: 'opened' | 'saved' | 'stateChanged' | 'needsEditor' }
  /** Holds don't prevent this when another document is moved or saved onto its path. */
  | { type: 'closed' }
  | { type: 'changed'; change: DocumentChange }
  | { type: 'moved'; from: string }
);

/** Every loaded document: those that someone holds, and those with unsaved text. */
export interface Documents {
  /**
   * The unsaved text if there is any, else the disk's, decoded and with LF line breaks.
   * Fails with `missing`, `not-a-file`, `binary`, `too-large`, `undecodable` or `permission`.
   */
  read(path: string): Promise<string>;
  /** Like `read`, but always the disk's text. */
  readDisk(path: string): Promise<string>;
  /** Loads the document if need be, and checks the disk. Fails like `read`, but an undecodable file loads for viewing. */
  hold(path: string, options?: HoldOptions): Promise<Hold>;
  /** Writes a new UTF-8 file, and any missing parents. Fails with `exists` rather than overwrite. */
  create(path: string, text: string): Promise<void>;
  /** The path of a new, empty document, to `hold` next. */
  createUntitled(): string;
  /** Writes the document to `to`, replacing any file there. It then goes by that path. */
  saveAs(document: TextDocument, to: string): Promise<void>;
  get(path: string): TextDocument | undefined;
  all(): TextDocument[];
  /** The paths of documents with unsaved text, those recovered after a crash included. */
  unsaved(): string[];
  /** The paths of files that may be read in an encoding that the user chose, and that another program wouldn't guess. */
  inChosenEncodings(): Promise<string[]>;
  onEvent: Subscribe<DocumentEvent>;
}
