import { CodalusError, emptyConversation, reduceConversation, type Turn } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { host } from '../../core/host.ts';
import { showError } from '../../core/notifications.ts';
import { conversationId } from '../chat/conversation.ts';

interface Aside {
  conversation: string;
  turn: Turn | undefined;
}

const [shown, setShown] = createSignal<Aside>();
let asking: AbortController | undefined;

export const aside = shown;

export function dismissAside(): void {
  asking?.abort();
  setShown(undefined);
}

/** Asks about the conversation without adding to it. Returns once the question is on its way. */
export async function askAside(text: string): Promise<void> {
  if (text.trim() === '') throw new CodalusError('no-question', 'Type your question after /btw.');
  const conversation = await conversationId();
  dismissAside();
  asking = new AbortController();
  const { signal } = asking;
  let state = emptyConversation(conversation);
  host.chat
    .askAside(
      { conversation, text },
      {
        signal,
        onProgress(event) {
          state = reduceConversation(state, event);
          setShown({ conversation, turn: state.turns[0] });
        },
      },
    )
    .catch((error: unknown) => {
      if (!signal.aborted) dismissAside();
      showError(error);
    });
}
