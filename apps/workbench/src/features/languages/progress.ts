import { notify, notifyWhenSlow } from '../../core/notifications.ts';

const PATIENCE_MILLISECONDS = 600;

/** Shows the work, with a way to cancel it, once it turns out to be slow. */
export function withProgress<Result>(message: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const actions = [{ label: 'Cancel', run: () => controller.abort() }];
  const end = notifyWhenSlow(PATIENCE_MILLISECONDS, () => notify({ severity: 'progress', message, actions }));
  return work(controller.signal).finally(end);
}
