import type { VsCodeProfile } from '@codalus/protocol';
import { count } from '@codalus/protocol';
import { findCommand } from '../../core/commands.ts';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { keysOf } from '../../core/keys.ts';
import { notify } from '../../core/notifications.ts';
import { quickPick } from '../../core/quick-pick.ts';
import { isMac, session, settings, writeSetting } from '../../core/session.ts';
import { monaco } from '../../editors/monaco.ts';
import { convertKeybindings } from './vs-code-keys.ts';

function editorActionsAmong(ids: string[]): Set<string> {
  const editor = monaco.editor.create(document.createElement('div'), { model: null });
  const actions = new Set(ids.filter((id) => editor.getAction(id)));
  editor.dispose();
  return actions;
}

async function chooseProfile(): Promise<VsCodeProfile | undefined> {
  const profiles = await host.options.vsCodeProfiles();
  if (profiles.length === 0) {
    const where = session.door === 'browser' ? 'the machine that runs "codalus serve"' : 'this computer';
    notify({ severity: 'info', message: `No settings of VS Code or VSCodium were found on ${where}.` });
  }
  const items = profiles.map((profile) => ({ label: profile.name, description: profile.folder, profile }));
  return profiles.length > 1 ? (await quickPick({ title: 'Import From', items }))?.profile : profiles[0];
}

export async function importFromVsCode(): Promise<void> {
  const profile = await chooseProfile();
  if (!profile) return;
  const actions = editorActionsAmong(profile.keybindings.map(({ command }) => command.replace(/^-/, '')));
  const currentKeys = (id: string): string[] | undefined => {
    const command = findCommand(id);
    return command ? keysOf(command) : actions.has(id) ? [...(settings['workbench.keys'][id] ?? [])] : undefined;
  };
  const { keys, taken, left } = convertKeybindings(profile.keybindings, currentKeys, isMac);
  const values = Object.entries(profile.settings);
  const amounts = `${count(values.length, 'setting')}, ${count(taken, 'key')} and ${count(profile.snippetFiles.length, 'snippet file')}`;
  const notTaken = [...profile.otherSettings, ...left.map(({ key, command }) => `${key} (${command})`)];
  const detail = [
    values.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join('\n'),
    profile.problems.map((problem) => `Couldn't read ${problem}`).join('\n'),
    notTaken.length > 0 && `Left out, since Codalus has nothing like them: ${notTaken.join(', ')}`,
  ];
  const question = {
    title: `Import ${amounts} from ${profile.name}?`,
    detail: detail.filter(Boolean).join('\n\n'),
    choices: ['Import'],
  };
  if (!(await ask(question))) return;

  if (taken > 0) values.push(['workbench.keys', { ...settings['workbench.keys'], ...keys }]);
  for (const [key, value] of values) await writeSetting(key, value);
  await host.options.importSnippets({ folder: profile.folder });
  notify({ severity: 'info', message: `Imported ${amounts}.` });
}
