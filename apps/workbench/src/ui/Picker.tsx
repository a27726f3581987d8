import type { JSX } from 'solid-js';
import { attempt } from '../core/commands.ts';
import { Icon } from './Icon.tsx';

/** A button that shows the current choice, and opens the list of the others. */
export function Picker(props: {
  label: string;
  title?: string;
  class?: string;
  pick(): unknown;
  children: JSX.Element;
}): JSX.Element {
  return (
    <button
      type="button"
      class={props.class}
      aria-label={props.label}
      aria-haspopup="listbox"
      title={props.title ?? props.label}
      onClick={() => attempt(props.pick)}
    >
      {props.children}
      <Icon name="chevron-down" />
    </button>
  );
}
