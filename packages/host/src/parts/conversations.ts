import { randomUUID } from 'node:crypto';
import {
  type Conversation,
  createOpenConversations,
  type HostState,
  type OpenConversations,
  stateForFork,
} from '@codalus/chat';
import { createHistory, type History, type Saved } from '@codalus/chat/saved';
import { messageOf } from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import type { HostContext } from '../context.ts';
import { messageTopics } from '../messages/receiving.ts';
import { listenWhileEnabled } from '../sockets/listening.ts';
import { announceShown } from './announcements.ts';
import { approvalsPart } from './approvals.ts';
import { type ConversationStart, chatPart } from './chat.ts';
import { checkpointsPart } from './checkpoints.ts';
import { gatePart } from './gate.ts';
import { mayFetchMedia } from './media-hosts.ts';
import { reviewsPart } from './reviews.ts';
import { workspacePart } from './workspace.ts';

export interface Conversations {
  open: OpenConversations;
  history: History;
  /** Announces the events that wait, so that a state read next is not followed by events that it already has. */
  flush(): void;
  /** Shows a new conversation. The idle ones end their agents and background commands. */
  startOver(agent?: string): Promise<void>;
  /** Each of these takes an open conversation or a saved one. */
  stateOf(id: string): Promise<HostState>;
  show(id: string): Promise<void>;
  fork(id: string, lastTurn?: number): Promise<void>;
  rename(id: string, title: string): Promise<void>;
  remove(id: string): Promise<void>;
}

/** The window's conversations. While they are saved, the folder's last one is shown first. */
export async function conversationsPart(context: HostContext): Promise<Conversations> {
  const [chat, approvals, workspace, gate, checkpoints] = await Promise.all([
    context.use(chatPart),
    context.use(approvalsPart),
    context.use(workspacePart),
    context.use(gatePart),
    context.use(checkpointsPart),
  ]);
  const start = (given?: ConversationStart): Conversation =>
    chat.startConversation(undefined, {
      ...given,
      assistant: { mayFetchMedia: (...asked) => mayFetchMedia(context, ...asked) },
    });
  const open = createOpenConversations(start());
  const onFailure = (error: unknown): void =>
    context.emit('conversations', 'saveFailed', { message: messageOf(error) });
  const hasChanges = (id: string): Promise<boolean> =>
    checkpoints.list(id).then(
      ({ turns }) => turns.length > 0,
      () => true,
    );
  const history = createHistory({ workspace, gate, open, hasChanges, onFailure });
  context.onDispose(() => history.dispose().finally(open.dispose));
  // What reads a file and then acts must not meet its like half way, or a conversation could be open twice.
  const inTurn = createQueue();
  const changed = (): void => context.emit('conversations', 'changed', open.background());
  const settings = workspace.settings;

  function keep(conversation: Conversation, from?: Saved['place']): Conversation {
    history.record(conversation, from);
    conversation.onEvent((event) => {
      const isWanted = history.isOn() && settings.get('ai.chat.autoTitles');
      if (isWanted && event.type === 'turn_ended' && event.ending.stopReason === 'end_turn')
        void conversation.findTitle();
    });
    return conversation;
  }

  const begin = (state: HostState, from?: Saved['place']): Conversation =>
    keep(start({ state: { ...state, inherited: state.turns.length } }), from);
  const stateOf = async (id: string): Promise<HostState> => open.get(id)?.state() ?? (await history.read(id)).state;

  keep(open.shown());
  const last = history.isOn() && settings.get('ai.chat.reopenLast') ? await history.readLast() : undefined;
  if (last) open.show(begin(last.state, last.place));

  const flush = announceShown(context, open);
  open.onChanged(changed);
  open.onNews((news) => context.emit('conversations', 'news', news));
  const lines = [approvals, context.use(reviewsPart)];
  for (const line of lines) {
    open.onShown((shown) => line.holdBack(open.all().flatMap((each) => (each === shown ? [] : each.state().id))));
    line.onWaitingChanged(() => open.setWaiting(lines.flatMap((each) => each.waitingIn())));
  }

  const { folder } = context;
  if (context.watch && folder) {
    context.onDispose(
      listenWhileEnabled(context, {
        folder,
        what: 'Listening for messages from other conversations',
        isEnabled: (now) => now['ai.enabled'] && now['ai.messages.enabled'],
        topics: messageTopics(folder, gate, open),
      }),
    );
  }

  const showNew = (agent?: string): void => open.show(keep(start({ agent })));

  return {
    open,
    history,
    flush,
    stateOf,
    async startOver(agent) {
      const resting = open.all().map((each) => each.rest());
      showNew(agent);
      await Promise.all(resting);
    },
    show: (id) =>
      inTurn(async () => {
        const known = open.get(id);
        if (known) return open.show(known);
        const { state, place } = await history.read(id);
        open.show(begin(state, place));
      }),
    fork: (id, lastTurn) =>
      inTurn(async () => open.show(begin(stateForFork(await stateOf(id), randomUUID(), lastTurn)))),
    rename: (id, title) =>
      inTurn(async () => {
        const known = open.get(id);
        if (known) return known.rename(title);
        await history.rename(id, title);
        changed();
      }),
    remove: (id) =>
      inTurn(async () => {
        await history.remove(id);
        const known = open.get(id);
        if (known === open.shown()) showNew(known.state().agent);
        if (known) await open.close(known);
        changed();
      }),
  };
}
