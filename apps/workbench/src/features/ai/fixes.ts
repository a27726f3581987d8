import type { ProviderErrorCode } from '@codalus/protocol';
import { commandAction } from '../../core/commands.ts';
import type { NotificationAction } from '../../core/notifications.ts';

const provider = commandAction('Choose AI Provider…', 'ai.chooseProvider');
const model = commandAction('Choose Model…', 'ai.chooseModel');
const address = commandAction('Change Address…', 'ai.changeAddress');
const key = commandAction('Enter Key…', 'ai.configureProvider');

const FIXES: Partial<Record<ProviderErrorCode, NotificationAction[]>> = {
  'ai-off': [commandAction('Turn On AI Assistance', 'ai.turnOn')],
  'no-provider': [provider],
  'no-key': [key],
  'bad-key': [key],
  'not-allowed': [
    { label: 'Review and Allow…', run: async () => (await import('./consent.ts')).ensureAllowed('provider') },
    model,
  ],
  'plugin-not-allowed': [
    { label: 'Review and Allow…', run: async () => (await import('./setup.ts')).allowChosenPlugin() },
    model,
  ],
  'plugin-failed': [commandAction('Show Plugins', 'plugins.show')],
  unreachable: [address, provider],
  'bad-address': [address],
  'no-model': [model],
  'no-tools': [model],
  'no-pictures': [model],
  'too-long': [model],
  'empty-answer': [model],
  'no-credit': [provider],
};

/** The buttons to show with a provider's error. Where there are none, trying again is the fix. */
export function fixesFor(code: string | undefined): NotificationAction[] {
  return FIXES[code as ProviderErrorCode] ?? [];
}
