import { codeOf, type LaunchTarget } from '@codalus/protocol';
import { commandAction, runCommand } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { type NotificationAction, showError } from '../../core/notifications.ts';
import { quickPick } from '../../core/quick-pick.ts';
import { session } from '../../core/session.ts';
import { activeSelection } from '../../editors/active.ts';
import { chosenConfiguration, currentFile } from './state.ts';

/** A configuration by its name, or for an empty name the current file. */
export function targetNamed(name: string): LaunchTarget {
  return { name: name || undefined, file: currentFile(), line: activeSelection()?.positionLineNumber };
}

/** What F5 starts: the last choice while it exists, else the first configuration, else the current file. */
export function chosenAmong(configurations: readonly { name: string }[]): string {
  const chosen = chosenConfiguration();
  if (chosen === '') return '';
  return (configurations.find(({ name }) => name === chosen) ?? configurations[0])?.name ?? '';
}

export async function pickConfiguration(title: string): Promise<string | undefined> {
  const configurations = (await host.debug.configurations()).map(({ name, type }) => ({
    label: name,
    description: type,
    name,
  }));
  const edit = { label: 'Open launch.json', icon: 'gear', name: undefined, run: () => runCommand('debug.launchFile') };
  const items = [
    ...[...configurations, { label: 'Current File', name: '' }].map((item) => ({ ...item, icon: 'play' })),
    ...(session.folder ? [edit] : []),
  ];
  return (await quickPick({ title, placeholder: 'What to run', items }))?.name;
}

/** Shows why a program didn't start, with the way out. */
export function showLaunchError(error: unknown, more: Record<string, NotificationAction> = {}): void {
  const launchFile = session.folder && commandAction('Open launch.json', 'debug.launchFile');
  const fixes: Record<string, NotificationAction | '' | undefined> = {
    'bad-launch-file': launchFile,
    'no-configuration': launchFile && { ...launchFile, label: 'Add a Configuration' },
    'no-program': launchFile,
    'no-debugger': commandAction('Open Settings', 'settings.openUserFile'),
    'debugger-missing': commandAction('Open a Terminal', 'terminal.new'),
    ...more,
  };
  const fix = fixes[codeOf(error) ?? ''];
  showError(error, fix ? [fix] : undefined);
}
