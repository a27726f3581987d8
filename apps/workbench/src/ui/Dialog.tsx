import { type JSX, onCleanup, onMount } from 'solid-js';

interface DialogProps {
  label: string;
  role?: 'dialog' | 'alertdialog';
  class?: string;
  /** Escape was pressed. The dialog closes when its owner stops drawing it. */
  onCancel(): void;
  children: JSX.Element;
}

/** A modal dialog. Its element with `autofocus` takes the focus, which goes back when it closes. */
export function Dialog(props: DialogProps): JSX.Element {
  let element!: HTMLDialogElement;
  const opener = document.activeElement;
  onMount(() => element.showModal());
  onCleanup(() => {
    element.close();
    if (opener instanceof HTMLElement) opener.focus();
  });
  return (
    <dialog
      ref={element}
      class={`dialog ${props.class ?? ''}`}
      role={props.role}
      aria-label={props.label}
      onCancel={(event) => {
        event.preventDefault();
        props.onCancel();
      }}
      // The browser closes it at a second Escape, whatever `cancel` says. Its owner may still be waiting for an answer.
      onClose={() => element.isConnected && element.showModal()}
    >
      {props.children}
    </dialog>
  );
}
