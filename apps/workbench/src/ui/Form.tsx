import { type JSX, Show, splitProps } from 'solid-js';
import './form.css';

type TextFieldProps = { label: string; onText?(text: string): void } & JSX.InputHTMLAttributes<HTMLInputElement>;

/** An input under its label. */
export function TextField(props: TextFieldProps): JSX.Element {
  const [own, rest] = splitProps(props, ['label', 'class', 'onText']);
  return (
    <label class="form-field">
      {own.label}
      <input
        class={`field ${own.class ?? ''}`}
        spellcheck={false}
        onInput={(event) => own.onText?.(event.target.value)}
        {...rest}
      />
    </label>
  );
}

export function Checkbox(props: {
  label: string;
  title?: string;
  on: boolean;
  onChange(on: boolean): unknown;
}): JSX.Element {
  return (
    <label class="form-check" title={props.title}>
      <input type="checkbox" checked={props.on} onChange={(event) => props.onChange(event.target.checked)} />
      {props.label}
    </label>
  );
}

/** What went wrong, if anything did. A screen reader says it at once. */
export function Problem(props: { text?: string }): JSX.Element {
  return (
    <Show when={props.text}>
      <p class="form-problem" role="alert">
        {props.text}
      </p>
    </Show>
  );
}

interface FormButtonsProps {
  /** The main button's label. It submits the form, unless it has `onAccept`. */
  accept: string;
  disabled?: boolean;
  onAccept?(): unknown;
  onCancel(): void;
  /** Goes before Cancel. */
  children?: JSX.Element;
}

/** A dialog's last row, which always ends with Cancel and the main button. */
export function FormButtons(props: FormButtonsProps): JSX.Element {
  return (
    <div class="dialog-buttons">
      {props.children}
      <button type="button" class="button" onClick={() => props.onCancel()}>
        Cancel
      </button>
      <button
        type={props.onAccept ? 'button' : 'submit'}
        class="button primary"
        disabled={props.disabled}
        onClick={() => props.onAccept?.()}
      >
        {props.accept}
      </button>
    </div>
  );
}
