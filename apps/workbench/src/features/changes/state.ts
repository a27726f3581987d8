import { type ConversationChanges, codeOf, messageOf } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { host, onReconnect } from '../../core/host.ts';
import { notify, notifyWhenSlow, showError, showUnlessDisconnected } from '../../core/notifications.ts';
import { flushAll } from '../../editors/documents.ts';

export interface TurnProps {
  conversation: string;
  /** Counted from 0. */
  turn: number;
  /** An answer is being written, so files may still change. */
  busy: boolean;
}

const NONE: ConversationChanges = { turns: [] };
const [known, setKnown] = createSignal<{ conversation: string; changes: ConversationChanges }>();
let followed: string | undefined;
let [loading, outdated] = [false, false];

async function load(): Promise<void> {
  outdated = true;
  if (loading) return;
  loading = true;
  while (outdated && followed !== undefined) {
    outdated = false;
    const conversation = followed;
    await host.changes
      .list({ conversation })
      .then((changes) => setKnown({ conversation, changes }), showUnlessDisconnected);
  }
  loading = false;
}

/** Reactive. It follows one conversation at a time: the one last asked about. */
export function changesOf(conversation: string): ConversationChanges {
  if (followed === undefined) {
    host.changes.on('changed', (event) => event.conversation === followed && load());
    onReconnect(load);
  }
  if (followed !== conversation) {
    followed = conversation;
    void load();
  }
  const current = known();
  return current?.conversation === conversation ? current.changes : NONE;
}

/** Asks the host for a restore, which then comes up for review. */
export async function startRestore(request: () => Promise<void>): Promise<void> {
  const end = notifyWhenSlow(400, () =>
    notify({ severity: 'progress', message: 'Comparing the files with their checkpoint…' }),
  );
  try {
    await flushAll();
    await request();
  } catch (error) {
    if (codeOf(error) === 'nothing-to-restore') notify({ severity: 'info', message: messageOf(error) });
    else showError(error);
  } finally {
    end();
  }
}
