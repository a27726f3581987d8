import { baseName, type Dispose, type SettingsProblem, type SettingsTarget } from '@codalus/protocol';
import type { Feature } from '../../core/feature.ts';
import { host } from '../../core/host.ts';
import { notify, showUnlessDisconnected } from '../../core/notifications.ts';
import { hasFolder } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';

async function openSettingsFile(target: SettingsTarget): Promise<void> {
  openFile(await host.settings.ensureFile({ target }));
}

function reportProblems(): void {
  let dismiss: Dispose | undefined;
  function report([first, ...others]: SettingsProblem[]): void {
    dismiss?.();
    if (!first) return;
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    dismiss = notify({
      severity: 'warning',
      message: `${baseName(first.path)}, line ${first.line}: ${first.message}${more}`,
      actions: [{ label: 'Open Settings File', run: () => openFile(first.path, { line: first.line }) }],
    });
  }
  host.settings.on('problemsChanged', report);
  host.settings.problems().then(report, showUnlessDisconnected);
}

export const settingsFilesFeature: Feature = {
  start: reportProblems,
  commands: [
    {
      id: 'settings.openUserFile',
      title: 'Open User Settings (JSON)',
      menus: [{ menu: 'Tools', order: 920 }],
      run: () => openSettingsFile('user'),
    },
    {
      id: 'settings.openWorkspaceFile',
      title: 'Open Workspace Settings (JSON)',
      menus: [{ menu: 'Tools', order: 930 }],
      enabled: hasFolder,
      run: () => openSettingsFile('workspace'),
    },
  ],
};
