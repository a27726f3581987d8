import { codeOf, type Dispose, messageOf } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { onReconnect } from './host.ts';

export interface NotificationAction {
  label: string;
  run(): unknown;
}

interface Notification {
  /** `progress` shows a spinner, and stays until its caller dismisses it. */
  severity: 'info' | 'warning' | 'error' | 'progress';
  message: string;
  actions?: NotificationAction[];
}

const INFO_MILLISECONDS = 6000;
const MOST_SHOWN = 4;

const [shown, setShown] = createSignal<Notification[]>([]);
export const notifications = shown;

export function dismiss(notification: Notification): void {
  setShown((all) => all.filter((other) => other !== notification));
}

export function notify(notification: Notification): Dispose {
  setShown((all) => {
    const next = [...all.filter(({ message }) => message !== notification.message), notification];
    // Work that is running may have its only Cancel button here, so it never makes room.
    const dropped = next.filter(({ severity }) => severity !== 'progress').slice(0, -MOST_SHOWN);
    return next.filter((each) => !dropped.includes(each));
  });
  if (notification.severity === 'info' && !notification.actions?.length) {
    setTimeout(() => dismiss(notification), INFO_MILLISECONDS);
  }
  return () => dismiss(notification);
}

/** Announces work only if it is still going on after a while. Call the result when it ends. */
export function notifyWhenSlow(milliseconds: number, announce: () => Dispose | undefined): Dispose {
  let remove: Dispose | undefined;
  const timer = setTimeout(() => {
    remove = announce();
  }, milliseconds);
  return () => {
    clearTimeout(timer);
    remove?.();
  };
}

const fixes = new Map<string | undefined, NotificationAction[]>();

/** Gives every error with this code a button, whichever feature shows it. */
export function offerFix(code: string, fix: NotificationAction): void {
  fixes.set(code, [fix]);
}

export function showError(error: unknown, actions?: NotificationAction[]): void {
  if (codeOf(error) === 'cancelled') return;
  const remove = notify({ severity: 'error', message: messageOf(error), actions: fixes.get(codeOf(error)) ?? actions });
  if (codeOf(error) === 'disconnected') onReconnect(remove);
}

/** For background work, which is done again on reconnect. The status bar already says that the connection is lost. */
export function showUnlessDisconnected(error: unknown): void {
  if (codeOf(error) !== 'disconnected') showError(error);
}
