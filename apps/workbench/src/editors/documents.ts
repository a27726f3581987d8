import { CodalusError, codeOf, messageOf, type OpenedDocument } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { touches } from '../core/file-changes.ts';
import { host, onReconnect } from '../core/host.ts';
import { showError, showUnlessDisconnected } from '../core/notifications.ts';
import { Replica } from './replica.ts';

export type Content =
  | { kind: 'text'; replica: Replica }
  | Exclude<OpenedDocument, { kind: 'text' }>
  | { kind: 'failed'; code: string | undefined; message: string };

/** A claim on a document. While there is one, its model lives and follows the host. */
export interface HeldDocument {
  path(): string;
  /** Reactive; undefined while it loads. */
  content(): Content | undefined;
  loaded(): Promise<Content>;
  /** Tries again to open what did not open as text, in a given encoding if the bytes looked binary. */
  retry(encoding?: string): void;
  /** Unsaved text stays with the host. */
  release(): void;
}

interface Entry extends Omit<HeldDocument, 'path' | 'release'> {
  path: string;
  holders: number;
}

const entries = new Map<string, Entry>();
const [replicas, setReplicas] = createSignal<readonly Replica[]>([]);

/** Reactive: every document that has a model. */
export const openReplicas = replicas;

export function replicaAt(path: string): Replica | undefined {
  return replicas().find((replica) => replica.path === path);
}

/** Resolves once the host has the text of every editor. */
export async function flushAll(): Promise<void> {
  await Promise.all(replicas().map((replica) => replica.flush()));
}

function createEntry(path: string): Entry {
  const [content, setContent] = createSignal<Content>();
  async function load(encoding?: string): Promise<Content> {
    try {
      const opened = await host.documents.open({ path: entry.path, encoding });
      if (opened.kind !== 'text') return setContent(opened);
      const replica = new Replica(opened.text, opened.state);
      setReplicas((all) => [...all, replica]);
      return setContent({ kind: 'text', replica });
    } catch (error) {
      return setContent({ kind: 'failed', code: codeOf(error), message: messageOf(error) });
    }
  }
  const entry: Entry = {
    path,
    holders: 0,
    content,
    loaded: () => loading,
    retry(encoding) {
      loading = loading.then((last) => (last.kind === 'text' ? last : load(encoding)));
    },
  };
  let loading = load();
  return entry;
}

async function closeEntry(entry: Entry): Promise<void> {
  const content = await entry.loaded();
  const replica = content.kind === 'text' ? content.replica : undefined;
  await replica?.flush();
  // It may have been claimed again meanwhile.
  if (entry.holders > 0) return;
  setReplicas((all) => all.filter((other) => other !== replica));
  replica?.model.dispose();
  if (entries.get(entry.path) !== entry) return;
  entries.delete(entry.path);
  if (replica) await host.documents.close({ path: entry.path });
}

export function holdDocument(path: string): HeldDocument {
  const entry = entries.get(path) ?? createEntry(path);
  entries.set(path, entry);
  entry.holders++;
  return {
    ...entry,
    path: () => entry.path,
    release() {
      if (--entry.holders === 0) closeEntry(entry).catch(showUnlessDisconnected);
    },
  };
}

/** Works on a document's model whether or not it has a tab. Unsaved edits made here need one: see `openFile`. */
export async function withDocument<T>(path: string, use: (replica: Replica) => T | Promise<T>): Promise<T> {
  const held = holdDocument(path);
  try {
    const content = await held.loaded();
    if (content.kind === 'text') return await use(content.replica);
    throw new CodalusError(
      'not-text',
      content.kind === 'failed' ? content.message : `${path} can't be opened as text.`,
    );
  } finally {
    held.release();
  }
}

export function moveDocument(from: string, to: string): void {
  const entry = entries.get(from);
  if (!entry) return;
  const replaced = replicaAt(to);
  setReplicas((all) => all.filter((replica) => replica !== replaced));
  entries.delete(from);
  entries.set(to, Object.assign(entry, { path: to }));
  replicaAt(from)?.moveTo(to);
}

export function followDocuments(): void {
  host.documents.on('changed', (change) => replicaAt(change.path)?.receive(change));
  host.documents.on('stateChanged', (state) => replicaAt(state.path)?.receiveState(state));
  host.documents.on('replaced', ({ path }) => replicaAt(path)?.catchUp().catch(showUnlessDisconnected));
  host.files.on('changed', (files) => {
    for (const entry of entries.values()) if (touches(files, entry.path)) entry.retry();
  });
  onReconnect(() => {
    for (const entry of entries.values()) entry.retry();
    for (const replica of replicas()) replica.catchUp().then(() => replica.sendInBackground(), showError);
  });
  // The host recovers unsaved text, so leaving loses only what has not reached it.
  window.addEventListener('beforeunload', (event) => {
    if (replicas().some((replica) => replica.ahead)) event.preventDefault();
  });
}
