import { For, type JSX, Show } from 'solid-js';
import { docks, shownView } from '../core/layout.ts';
import { dismiss, notifications } from '../core/notifications.ts';
import { ActionButtons } from '../ui/Banner.tsx';
import { Icon, IconButton } from '../ui/Icon.tsx';

const ICONS = {
  info: { name: 'info', class: 'tone-muted' },
  warning: { name: 'warning', class: 'tone-warning' },
  error: { name: 'error', class: 'tone-danger' },
  progress: { name: 'loading', class: 'tone-muted' },
};

export function Notifications(): JSX.Element {
  return (
    // Beside the right bar, whose lower end is where the user types.
    <section
      class="notifications"
      aria-label="Notifications"
      style={{ 'margin-right': `min(${shownView('right') ? docks.right.size : 0}px, 100vw - 424px)` }}
    >
      <For each={notifications()}>
        {(notification) => (
          <div class="notification" role={notification.severity === 'error' ? 'alert' : 'status'}>
            <Icon {...ICONS[notification.severity]} />
            <p>{notification.message}</p>
            <IconButton icon="close" label="Dismiss" onClick={() => dismiss(notification)} />
            <Show when={notification.actions?.length}>
              <div class="notification-actions">
                <ActionButtons actions={notification.actions} onChosen={() => dismiss(notification)} />
              </div>
            </Show>
          </div>
        )}
      </For>
    </section>
  );
}
