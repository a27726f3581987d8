import {
  baseName,
  CodalusError,
  createEmitter,
  type Dispose,
  isInside,
  isUntitled,
  UNTITLED_PREFIX,
} from '@codalus/protocol';
import { createQueue, isMissing, toContractPath } from '@codalus/system';
import { createFile } from '../files/create-file.ts';
import type { OwnedWatcher } from '../files/watcher.ts';
import type { Backups } from './backups.ts';
import type { ChosenEncodings } from './chosen-encodings.ts';
import { textOf } from './content.ts';
import { createDocument, type DocumentSeed, type OwnedDocument } from './document.ts';
import { isSelfEvident } from './encodings.ts';
import { loadTextFile, undecodableError } from './text-file.ts';
import type { DocumentEvent, Documents, Hold, HoldOptions, TextDocument } from './types.ts';

export interface OwnedDocuments extends Documents {
  /** Runs `move` while the documents at or under `from` keep off the disk, then gives them their new paths. */
  followMove(from: string, to: string, move: () => Promise<void>): Promise<void>;
  dispose(): Promise<void>;
}

export interface DocumentsOptions {
  watcher: OwnedWatcher;
  backups?: Backups;
  encodings: ChosenEncodings;
  warn(message: string): void;
}

interface Entry {
  document: OwnedDocument;
  holds: number;
  editors: number;
  /** `needsEditor` has been announced for the present unsaved text. */
  askedForEditor: boolean;
  unfollow?: Dispose;
  /** The path and encoding that were last noted as chosen. */
  noted?: string;
}

function spelled(path: string): string {
  return isUntitled(path) ? path : toContractPath(path);
}

export async function openDocuments({ watcher, backups, encodings, warn }: DocumentsOptions): Promise<OwnedDocuments> {
  const entries = new Map<string, Entry>();
  const events = createEmitter<DocumentEvent>();
  /** A move waits on several documents' queues, so two at once could wait on each other. */
  const moves = createQueue();

  function entryOf(document: TextDocument): Entry | undefined {
    const entry = entries.get(document.path);
    return entry?.document === document ? entry : undefined;
  }

  function follow(entry: Entry, path: string): void {
    entry.unfollow?.();
    entries.set(path, entry);
    if (!isUntitled(path)) entry.unfollow = watcher.followFile(path, entry.document.checkDisk);
  }

  async function unload({ document, unfollow }: Entry): Promise<void> {
    entries.delete(document.path);
    unfollow?.();
    events.emit({ type: 'closed', document });
    await backups?.remove(document);
  }

  function noteEncoding(entry: Entry): void {
    const { path, encoding } = entry.document.state();
    const choice = `${encoding} ${path}`;
    if (isSelfEvident(encoding) || entry.noted === choice) return;
    entry.noted = choice;
    encodings.note(path, encoding);
  }

  function announce(event: DocumentEvent): void {
    const entry = entryOf(event.document);
    if (!entry) return;
    const { document } = entry;
    const { dirty } = document.state();
    const needsEditor = dirty && entry.editors === 0;
    const isNews = needsEditor && !entry.askedForEditor;
    entry.askedForEditor = needsEditor;
    backups?.updateSoon(document);
    noteEncoding(entry);
    events.emit(event);
    if (event.type === 'saved') watcher.report({ path: document.path, type: 'update' });
    if (isNews) events.emit({ type: 'needsEditor', document });
    // A turn later, so that the step which made it clean has finished announcing.
    if (!dirty && entry.holds === 0) queueMicrotask(() => void unloadIfUnused(entry));
  }

  async function unloadIfUnused(entry: Entry): Promise<void> {
    if (entryOf(entry.document) && entry.holds === 0 && !entry.document.state().dirty) await unload(entry);
  }

  async function backUp(document: OwnedDocument): Promise<void> {
    if (entryOf(document)) await backups?.update(document);
  }

  function load(seed: DocumentSeed): Entry {
    const document = createDocument(seed, { announce, backUp, write: watcher.write });
    const entry = { document, holds: 0, editors: 0, askedForEditor: false };
    follow(entry, seed.path);
    noteEncoding(entry);
    events.emit({ type: 'opened', document });
    return entry;
  }

  async function release(entry: Entry, isEditor: boolean, discard: boolean): Promise<void> {
    entry.holds--;
    if (isEditor) entry.editors--;
    if (!entryOf(entry.document)) return;
    if (!discard || entry.editors > 0) return unloadIfUnused(entry);
    await (entry.holds === 0 ? unload(entry) : entry.document.discard());
  }

  async function seedFor(path: string, { encoding, allowMissing }: HoldOptions): Promise<DocumentSeed> {
    if (isUntitled(path)) return { path };
    try {
      return { path, ...(await (encoding ? loadTextFile(path, { encoding }) : encodings.load(path))) };
    } catch (error) {
      if (allowMissing && isMissing(error)) return { path };
      throw error;
    }
  }

  async function hold(given: string, options: HoldOptions = {}): Promise<Hold> {
    const path = spelled(given);
    const seed = entries.has(path) ? { path } : await seedFor(path, options);
    // Another call may have loaded it during the read.
    const entry = entries.get(path) ?? load(seed);
    const { document } = entry;
    const isEditor = options.editor ?? false;
    entry.holds++;
    if (isEditor) [entry.editors, entry.askedForEditor] = [entry.editors + 1, false];
    let released: Promise<void> | undefined;
    const held: Hold = { document, release: (how) => (released ??= release(entry, isEditor, how?.discard ?? false)) };
    try {
      await document.checkDisk();
      if (options.encoding && document.state().undecodable) await document.revert(options.encoding);
      return held;
    } catch (error) {
      await held.release();
      throw error;
    }
  }

  async function readDisk(given: string): Promise<string> {
    const path = spelled(given);
    const encoding = entries.get(path)?.document.state().encoding;
    const file = await (encoding ? loadTextFile(path, { before: { encoding } }) : encodings.load(path));
    if (file.undecodable) throw undecodableError(path, file.encoding);
    return textOf(file.content);
  }

  async function read(given: string): Promise<string> {
    const document = entries.get(spelled(given))?.document;
    if (!document) return readDisk(given);
    await document.checkDisk();
    const { dirty, disk, undecodable } = document.state();
    return dirty || (disk === 'same' && !undecodable) ? document.text() : readDisk(given);
  }

  function freeUntitledPath(): string {
    let number = 1;
    while (entries.has(`${UNTITLED_PREFIX}Untitled-${number}`)) number++;
    return `${UNTITLED_PREFIX}Untitled-${number}`;
  }

  function requireNoUnsavedText(path: string): void {
    if (!entries.get(path)?.document.state().dirty) return;
    throw new CodalusError('unsaved-target', `${baseName(path)} is open with unsaved changes. Save or close it first.`);
  }

  function rename(entry: Entry, to: string): void {
    if (!entryOf(entry.document)) return;
    const displaced = entries.get(to);
    // It was clean when the move began, but may have been typed into since.
    if (displaced?.document.state().dirty) rename(displaced, freeUntitledPath());
    else if (displaced) void unload(displaced);
    entries.delete(entry.document.path);
    follow(entry, to);
    entry.document.rename(to);
  }

  async function saveAs(document: TextDocument, given: string): Promise<void> {
    const to = toContractPath(given);
    if (to === document.path) return document.save({ overwrite: true });
    const entry = entryOf(document);
    if (!entry) throw new CodalusError('not-open', `${baseName(document.path)} is not open.`);
    requireNoUnsavedText(to);
    await entry.document.exclusively(() => entry.document.writeTo(to, () => rename(entry, to)));
    watcher.report({ path: to, type: 'create' });
  }

  function followMove(from: string, to: string, move: () => Promise<void>): Promise<void> {
    const moving = (): Entry[] => [...entries.values()].filter(({ document }) => isInside(from, document.path));
    const targetOf = ({ document }: Entry): string => to + document.path.slice(from.length);
    async function moveAndRename(): Promise<void> {
      for (const entry of moving()) requireNoUnsavedText(targetOf(entry));
      await move();
      for (const entry of moving()) rename(entry, targetOf(entry));
    }
    return moves(() =>
      moving().reduce(
        (inner, { document }) =>
          () =>
            document.exclusively(inner),
        moveAndRename,
      )(),
    );
  }

  for (const backup of (await backups?.recover()) ?? []) {
    const path = entries.has(backup.path) ? freeUntitledPath() : backup.path;
    if (path !== backup.path && !isUntitled(backup.path)) {
      warn(`Two windows left unsaved text for ${backup.path}. The older text is in ${baseName(path)}.`);
    }
    const entry = load({ ...backup, path, unsaved: true });
    await entry.document.checkDisk();
    await unloadIfUnused(entry);
  }

  const all = (): OwnedDocument[] => [...entries.values()].map((entry) => entry.document);
  return {
    read,
    readDisk,
    hold,
    async create(path, text) {
      requireNoUnsavedText(spelled(path));
      const topmost = await watcher.write({ path: spelled(path) }, () => createFile(spelled(path), text));
      watcher.report({ path: topmost, type: 'create' });
    },
    createUntitled: () => load({ path: freeUntitledPath() }).document.path,
    saveAs,
    get: (path) => entries.get(spelled(path))?.document,
    all,
    unsaved: () => all().flatMap((document) => (document.state().dirty ? document.path : [])),
    async inChosenEncodings() {
      const open = all().filter((document) => !isSelfEvident(document.state().encoding));
      return [...open.map(({ path }) => path), ...(await encodings.paths())];
    },
    onEvent: events.on,
    followMove,
    async dispose() {
      await Promise.all(all().map((document) => document.exclusively(() => {})));
      await Promise.all([backups?.dispose(), encodings.flush()]);
    },
  };
}
