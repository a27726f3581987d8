import { type Attachment, attachmentName, baseName, figure, redactionsNote, type Turn } from '@codalus/protocol';
import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { showView } from '../../core/layout.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { GuidanceChips } from '../guidance/GuidanceChips.tsx';
import { resend } from './asking.ts';
import { CopyButton } from './CopyButton.tsx';
import { QuestionEditor } from './QuestionEditor.tsx';
import { SentPicture } from './SentPicture.tsx';

/** A folder in full is a chip for each of its files. */
const MOST_CHIPS = 6;

const ICONS: Record<Attachment['kind'], string> = {
  file: 'file',
  selection: 'selection',
  items: 'list-flat',
  output: 'output',
  outline: 'list-tree',
  upload: 'attach',
  picture: 'file-media',
};

function Chip(props: { icon: string; tooltip: string; warns?: boolean; children: JSX.Element }): JSX.Element {
  return (
    <span class="chip" classList={{ warns: props.warns }} title={props.tooltip}>
      <Icon name={props.icon} />
      <span class="label">{props.children}</span>
    </span>
  );
}

function SentChip(props: { part: Attachment }): JSX.Element {
  const { part } = props;
  const size = `${figure(part.fullLength)} characters`;
  const name = attachmentName(part);
  return (
    <Chip
      icon={ICONS[part.kind]}
      warns={part.cut}
      tooltip={part.cut ? `${name} was cut: its ${size} didn't all fit.` : `Sent: ${name}, ${size}`}
    >
      {part.path ? baseName(name) : name}
      {part.kind === 'outline' && ' (outline)'}
      {part.cut && ' (cut)'}
    </Chip>
  );
}

interface QuestionProps {
  turn: Turn;
  index: number;
  /** How many questions come after it. */
  later: number;
  busy: boolean;
  /** The text in its editor, while that is open. */
  edited: string | undefined;
  onEdit(text: string | undefined): void;
  onShowSent(): void;
  children?: JSX.Element;
}

export function Question(props: QuestionProps): JSX.Element {
  const context = createMemo(() => props.turn.context);
  const guidance = createMemo(() => props.turn.guidance);
  const parts = createMemo(() => context()?.attachments.filter(({ kind }) => kind !== 'picture') ?? []);
  const from = (): string | undefined => props.turn.from;
  const [showsAll, setShowsAll] = createSignal(false);
  const folded = (): number => (showsAll() || parts().length <= MOST_CHIPS + 1 ? 0 : parts().length - MOST_CHIPS);

  function closeEditor(): void {
    props.onEdit(undefined);
    showView('chat');
  }

  async function sendEdited(): Promise<void> {
    await resend(props.index, props.edited?.trimEnd() ?? '');
    closeEditor();
  }

  return (
    <article
      class="chat-question"
      classList={{ received: from() !== undefined }}
      aria-label={from() ? `Message from @${from()}` : 'Your question'}
    >
      <Show when={from()}>
        <span
          class="chat-sender"
          title="Another conversation's agent wrote this. Its edits and commands all ask first."
        >
          <Icon name="mail" />
          from @{from()}
        </span>
      </Show>
      <div class="chat-pictures">
        <For each={context()?.attachments}>
          {({ kind, label }, at) => kind === 'picture' && <SentPicture turn={props.index} index={at()} label={label} />}
        </For>
      </div>
      <Show
        when={props.edited === undefined}
        fallback={
          <QuestionEditor
            text={props.edited ?? ''}
            later={props.later}
            busy={props.busy}
            onInput={props.onEdit}
            onSend={() => attempt(sendEdited)}
            onCancel={closeEditor}
          />
        }
      >
        <div class="chat-question-line">
          <span class="chat-actions">
            <CopyButton label="Copy Question" text={() => props.turn.question} />
            <Show when={!props.turn.replaced && !from()}>
              <IconButton
                icon="edit"
                label="Edit and Resend"
                disabled={props.busy}
                onClick={() => props.onEdit(props.turn.question)}
              />
            </Show>
            <Show when={context()}>
              <IconButton icon="eye" label="Show What Was Sent" onClick={props.onShowSent} />
            </Show>
          </span>
          <p class="chat-question-text" dir="auto" data-section="0">
            {props.turn.question}
          </p>
        </div>
      </Show>
      <div class="chips">
        <For each={parts().slice(0, parts().length - folded())}>{(part) => <SentChip part={part} />}</For>
        <Show when={folded() > 0}>
          <button type="button" class="chip more" onClick={() => setShowsAll(true)}>
            {folded()} more
          </button>
        </Show>
        <GuidanceChips guidance={guidance()} />
        <For each={context()?.leftOut}>
          {({ label, reason }) => (
            <Chip icon="eye-closed" warns tooltip={reason}>
              Not sent: {label}
            </Chip>
          )}
        </For>
        <Show when={context()?.redactions}>
          {(count) => (
            <Chip icon="shield" tooltip="The model got [redacted] in place of each.">
              {redactionsNote(count())}
            </Chip>
          )}
        </Show>
        {props.children}
      </div>
    </article>
  );
}
