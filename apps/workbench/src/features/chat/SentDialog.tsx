import { figure, messageOf, type SentMessage } from '@codalus/protocol';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { host } from '../../core/host.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { conversationId } from './conversation.ts';

const ROLES = {
  system: 'Instructions',
  tools: 'Tools',
  user: 'Earlier question',
  assistant: 'Answer',
  tool: 'Tool result',
};

function Message(props: { message: SentMessage; isLast: boolean }): JSX.Element {
  const [open, setOpen] = createSignal(props.isLast);
  const pieces = (): string[] => props.message.text.split(/(\[redacted\])/);
  return (
    <details open={props.isLast} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {props.isLast ? 'This question' : ROLES[props.message.role]}{' '}
        <span class="description">{figure(props.message.text.length)} characters</span>
      </summary>
      <Show when={open()}>
        <pre>{pieces().map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}</pre>
      </Show>
    </details>
  );
}

export function SentDialog(props: { turn: number; onClose(): void }): JSX.Element {
  const [messages, setMessages] = createSignal<SentMessage[]>([]);
  const [note, setNote] = createSignal('The whole last request, as the model got it. Codalus keeps it in memory only.');
  conversationId()
    .then((conversation) => host.chat.whatWasSent({ conversation, turn: props.turn }))
    .then(
      (sent) => (sent ? setMessages(sent) : setNote('Nothing was sent for this question.')),
      (error: unknown) => setNote(messageOf(error)),
    );

  return (
    <Dialog label="What Was Sent" class="chat-sent" onCancel={props.onClose}>
      <h2>What Was Sent</h2>
      <p class="dialog-detail">{note()}</p>
      <div class="chat-sent-messages">
        <For each={messages()}>
          {(message, index) => (
            <Message message={message} isLast={index() === messages().findLastIndex(({ role }) => role === 'user')} />
          )}
        </For>
      </div>
      <div class="dialog-buttons">
        <button type="button" class="button" autofocus onClick={props.onClose}>
          Close
        </button>
      </div>
    </Dialog>
  );
}
