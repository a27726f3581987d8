import type { Gate } from '@codalus/gate';
import type { ConversationSummary } from '@codalus/protocol';
import type { Workspace } from '@codalus/workspace';
import type { Conversation } from '../conversation.ts';
import type { HostState } from '../log.ts';
import type { OpenConversations } from '../open-conversations.ts';
import { createCatalogue, listingOf, matchOf } from './catalogue.ts';
import { eventLine, parseConversation } from './format.ts';
import { createRecorder, type Recorder } from './recorder.ts';
import { redactEvent } from './redaction.ts';
import { createStore, type Place } from './store.ts';

export interface HistoryParts {
  workspace: Workspace;
  gate: Gate;
  open: OpenConversations;
  /** Whether the conversation has a change card. */
  hasChanges(id: string): Promise<boolean>;
  onFailure(error: unknown): void;
}

/** A conversation as its file holds it. */
export interface Saved {
  state: HostState;
  place: Place;
}

/** The folder's saved conversations. While `ai.chat.saveConversations` is off they can be read and deleted, and no more. */
export interface History {
  isOn(): boolean;
  /** Saves the conversation from now on, whenever saving is on. `from` is the file that it was read from. */
  record(conversation: Conversation, from?: Place): void;
  read(id: string): Promise<Saved>;
  /** The one that was last written or shown, if it can be read. */
  readLast(): Promise<Saved | undefined>;
  /** The open conversations and the saved ones together. */
  list(query: string, signal: AbortSignal): Promise<ConversationSummary[]>;
  /** For one that isn't open. */
  rename(id: string, title: string): Promise<void>;
  remove(id: string): Promise<void>;
  /** Writes what is waiting. */
  flush(): Promise<void>;
  dispose(): Promise<void>;
}

/** Older ones are read from their files again when they are opened. */
const KEPT_IN_MEMORY = 20;
/** A file doesn't hold what Rewind needs, so those that changed something stay longer. */
const KEPT_FOR_REWIND = 100;

export function createHistory({ workspace, gate, open, hasChanges, onFailure }: HistoryParts): History {
  const store = createStore(workspace);
  const catalogue = createCatalogue(store);
  const recorders = new Map<string, Recorder>();
  const isOn = (): boolean => workspace.settings.get('ai.chat.saveConversations');
  const flush = async (): Promise<void> =>
    void (await Promise.all([...recorders.values()].map((each) => each.flush())));

  let wasOn = isOn();
  const stopFollowing = workspace.settings.onChange(() => {
    if (isOn() && !wasOn) void flush();
    wasOn = isOn();
  });
  open.onShown((conversation) => {
    const file = recorders.get(conversation.state().id)?.file();
    if (file && isOn()) void store.touch(file);
    // A new conversation has just put the idle ones to rest, so closing them ends nothing.
    if (conversation.state().turns.length === 0) void closeOldest();
  });

  async function closeOldest(): Promise<void> {
    if (!isOn()) return;
    const timeOf = (each: Conversation): number => each.state().turns.at(-1)?.time ?? Number.MAX_SAFE_INTEGER;
    const newestFirst = open.all().sort((one, other) => timeOf(other) - timeOf(one));
    for (const [index, each] of [...newestFirst.entries()].slice(KEPT_IN_MEMORY)) {
      if (index < KEPT_FOR_REWIND && (await hasChanges(each.state().id))) continue;
      const recorder = recorders.get(each.state().id);
      await recorder?.flush();
      const { status, unread } = open.standing(each);
      const isInUse = each === open.shown() || status !== 'idle' || unread || each.state().queue.length > 0;
      if (isOn() && !isInUse && !each.ended.aborted && recorder?.isUpToDate()) await open.close(each);
    }
  }

  async function read(id: string): Promise<Saved> {
    const { content, size } = await store.read(id);
    return { state: parseConversation(id, content), place: { id, size } };
  }

  return {
    isOn,
    read,
    flush,
    record(conversation, from) {
      const { id } = conversation.state();
      const recorder = createRecorder({ store, gate, isOn, onFailure }, conversation, from);
      recorders.set(id, recorder);
      conversation.ended.addEventListener('abort', () => {
        recorders.delete(id);
        void recorder.stop();
      });
      if (!from) void recorder.flush();
    },
    async readLast() {
      const [last] = await store.files().catch(() => []);
      return last && read(last.id).catch(() => undefined);
    },
    async list(query, signal) {
      const words = query.split(/\s+/).filter(Boolean);
      const files = await store.files();
      const inUse = new Set([...recorders].flatMap(([id, recorder]) => [id, recorder.file()]));
      const closed = await catalogue(
        files.filter(({ id }) => !inUse.has(id)),
        words.length > 0,
        signal,
      );
      const all = [
        ...closed.map((listing) => ({ listing, status: 'idle' as const, unread: false, saved: true })),
        ...open
          .all()
          .filter((each) => each.state().turns.length > 0)
          .map((each) => ({
            listing: listingOf(each.state(), words.length > 0),
            ...open.standing(each),
            saved: recorders.get(each.state().id)?.file() !== undefined,
          })),
      ];
      const found = all.flatMap(({ listing, ...standing }) => {
        const match = matchOf(listing, words);
        return match ? { ...listing.summary, ...standing, ...match } : [];
      });
      return found.sort((one, other) => other.time - one.time);
    },
    async rename(id, title) {
      const line = eventLine(await redactEvent(gate, { type: 'titled', title }));
      // Another window may add to the file between the two steps.
      while (!(await store.append((await read(id)).place, line)));
    },
    async remove(id) {
      const recorder = recorders.get(id);
      await recorder?.stop();
      await store.remove(recorder?.file() ?? id);
    },
    async dispose() {
      stopFollowing();
      await flush();
    },
  };
}
