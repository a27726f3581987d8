import { count } from '@codalus/protocol';
import { type JSX, onMount } from 'solid-js';
import { isComposing } from './keys.ts';

interface QuestionEditorProps {
  text: string;
  /** How many questions come after this one. */
  later: number;
  busy: boolean;
  onInput(text: string): void;
  onSend(): void;
  onCancel(): void;
}

export function QuestionEditor(props: QuestionEditorProps): JSX.Element {
  const canSend = (): boolean => !props.busy && props.text.trim() !== '';
  let box!: HTMLTextAreaElement;
  // Also drawn when its row scrolls back in, and then the user may be typing elsewhere.
  onMount(() => document.activeElement?.matches('textarea, input') || box.focus({ preventScroll: true }));

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey))) return;
    event.preventDefault();
    if (event.key === 'Escape') props.onCancel();
    else if (canSend()) props.onSend();
  }

  return (
    <div class="field chat-box chat-edit">
      <textarea
        ref={box}
        aria-label="Edited text"
        dir="auto"
        spellcheck={false}
        value={props.text}
        onInput={(event) => props.onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="chat-box-footer">
        <span
          class="description"
          title="The model no longer sees what is replaced. Changes to files stay: Rewind takes them back."
        >
          {props.later > 0 && `Replaces ${count(props.later, 'later question')} too`}
        </span>
        <button type="button" class="button small" onClick={props.onCancel}>
          Cancel
        </button>
        <button type="button" class="button small primary" disabled={!canSend()} onClick={props.onSend}>
          Resend
        </button>
      </div>
    </div>
  );
}
