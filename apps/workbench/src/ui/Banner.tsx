import { For, type JSX } from 'solid-js';
import { attempt } from '../core/commands.ts';
import type { NotificationAction } from '../core/notifications.ts';
import { Icon } from './Icon.tsx';

/** A small button for each action. `onChosen` comes before the action, to close what holds the buttons. */
export function ActionButtons(props: { actions?: readonly NotificationAction[]; onChosen?(): void }): JSX.Element {
  function choose({ run }: NotificationAction): void {
    props.onChosen?.();
    void attempt(run);
  }
  return (
    <For each={props.actions}>
      {(action) => (
        <button type="button" class="button small" onClick={() => choose(action)}>
          {action.label}
        </button>
      )}
    </For>
  );
}

/** A line across a pane that says what is the matter and offers the fixes. */
export function Banner(props: { icon: string; actions?: NotificationAction[]; children: JSX.Element }): JSX.Element {
  return (
    <div class="banner" role="status">
      <Icon name={props.icon} />
      <span class="banner-text">{props.children}</span>
      <ActionButtons actions={props.actions} />
    </div>
  );
}
