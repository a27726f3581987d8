import { type JSX, Show } from 'solid-js';
import { runCommand } from '../core/commands.ts';
import { Icon } from './Icon.tsx';

interface StatusButtonProps {
  command: string;
  icon?: string;
  tooltip?: string;
  tone?: 'warning' | 'danger';
  children: JSX.Element;
}

export function StatusButton(props: StatusButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={`status-item tone-${props.tone ?? 'none'}`}
      title={props.tooltip}
      onClick={() => runCommand(props.command)}
    >
      <Show when={props.icon}>{(icon) => <Icon name={icon()} />}</Show>
      {props.children}
    </button>
  );
}
