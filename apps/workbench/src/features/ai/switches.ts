import type { AiStatus } from '@codalus/protocol';
import { commandAction } from '../../core/commands.ts';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { session, writeSetting } from '../../core/session.ts';
import { refreshAiStatus } from './status.ts';

async function isOffInWorkspaceFile(): Promise<boolean> {
  return (
    session.folder !== undefined && (await host.settings.valuesIn({ target: 'workspace' }))['ai.enabled'] === false
  );
}

async function explainOff({ state, reason = '' }: AiStatus): Promise<void> {
  const here = { label: 'Turn On for This Workspace', run: toggleForWorkspace };
  const everywhere = commandAction('Turn On AI Assistance', 'ai.turnOn');
  const actions = state === 'off' ? [everywhere] : (await isOffInWorkspaceFile()) ? [here] : [];
  notify({ severity: 'warning', message: reason, actions });
}

/** Sets the user's switch. If the folder keeps AI off all the same, says why. */
export async function turnOn(): Promise<AiStatus> {
  await writeSetting('ai.enabled', true);
  const status = await refreshAiStatus();
  if (status.state !== 'on') await explainOff(status);
  return status;
}

/** For a command that needs AI on. It asks before turning it on. */
export async function ensureOn(): Promise<boolean> {
  const status = await refreshAiStatus();
  if (status.state === 'off-for-workspace') await explainOff(status);
  if (status.state !== 'off') return status.state === 'on';
  const agreed = await ask({
    title: 'Turn on AI assistance?',
    detail: 'It is off, so Codalus contacts no provider, even to list its models.',
    choices: ['Turn On AI Assistance'],
  });
  return agreed !== undefined && (await turnOn()).state === 'on';
}

export async function turnOff(): Promise<void> {
  await writeSetting('ai.enabled', false);
  notify({ severity: 'info', message: 'AI assistance is off everywhere. Nothing is sent.' });
}

export async function toggleForWorkspace(): Promise<void> {
  const wasOff = await isOffInWorkspaceFile();
  const before = await refreshAiStatus();
  // A folder further up has turned it off, and this workspace's file can't undo that.
  if (!wasOff && before.state === 'off-for-workspace') return explainOff(before);
  await host.settings.write({ target: 'workspace', key: 'ai.enabled', value: wasOff ? undefined : false });
  const status = await refreshAiStatus();
  if (wasOff && status.state !== 'on') return explainOff(status);
  const message = wasOff
    ? 'AI is on again for this workspace.'
    : 'AI is off for this workspace. Commit .codalus/settings.json to keep it off for everyone.';
  notify({ severity: 'info', message });
}
