import {
  type ConversationDelta,
  type ConversationEvent,
  type ConversationState,
  isBusy,
  reduceConversation,
  type Section,
} from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { host, onReconnect } from '../../core/host.ts';
import { showUnlessDisconnected } from '../../core/notifications.ts';

const [state, setState] = createSignal<ConversationState>();
let reading: Promise<ConversationState> | undefined;

/** Reactive: the host's conversation, once it has been read. */
export const conversation = state;

export function isAnswering(): boolean {
  const current = state();
  return current !== undefined && isBusy(current);
}

function read(): Promise<ConversationState> {
  reading ??= host.chat
    .current()
    .then((current) => setState(current))
    .finally(() => {
      reading = undefined;
    });
  return reading;
}

function catchUp(): void {
  read().catch(showUnlessDisconnected);
}

const TAIL_CHARACTERS = 4000;
const tails = new WeakMap<Section, string>();

/** The end of a section's text, if it has just arrived. Reading that from the text would copy all of it. */
export const tailOf = (section: Section): string | undefined => tails.get(section);

function reduce(current: ConversationState, event: ConversationEvent): ConversationState {
  const next = reduceConversation(current, event);
  if (event.type !== 'agent_message_chunk' && event.type !== 'agent_thought_chunk') return next;
  const [before, after] = [current, next].map(({ turns }) => turns.at(-1)?.sections.at(-1));
  if (after && after !== before) {
    const tail = ((before?.kind === after.kind && tails.get(before)) || '') + event.text;
    tails.set(after, tail.length > 2 * TAIL_CHARACTERS ? tail.slice(-TAIL_CHARACTERS) : tail);
  }
  return next;
}

function receive({ conversation: id, revision, events }: ConversationDelta): void {
  const current = state();
  if (current?.id === id && current.revision === revision) setState(events.reduce(reduce, current));
  else catchUp();
}

export async function currentConversation(): Promise<ConversationState> {
  followConversation();
  return state() ?? read();
}

export async function conversationId(): Promise<string> {
  return (await currentConversation()).id;
}

let following = false;

/** Mirrors the host's conversation from the first call on. */
export function followConversation(): void {
  if (following) return;
  following = true;
  host.chat.on('started', setState);
  host.chat.on('appended', receive);
  onReconnect(catchUp);
  catchUp();
}

/** Shows a new conversation with that external agent, or with the built-in assistant for null. By default the agent stays. */
export function startNewChat(agent?: string | null): Promise<void> {
  return agent === undefined ? host.chat.startOver() : host.chat.startWith({ agent });
}
