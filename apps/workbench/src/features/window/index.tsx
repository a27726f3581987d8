import { baseName, parentPath } from '@codalus/protocol';
import { createEffect, type JSX, Show } from 'solid-js';
import type { Command } from '../../core/commands.ts';
import type { Dock, Feature } from '../../core/feature.ts';
import { folderUrl, host } from '../../core/host.ts';
import { chord } from '../../core/keys.ts';
import { docks, toggleDock } from '../../core/layout.ts';
import { notify } from '../../core/notifications.ts';
import { pickPath } from '../../core/path-picker.ts';
import { quickPick } from '../../core/quick-pick.ts';
import { connected, hasFolder, session, settings, writeSetting } from '../../core/session.ts';
import { activeReplica } from '../../editors/active.ts';
import { flushAll } from '../../editors/documents.ts';
import { activeTab, titleOf } from '../../editors/tabs.ts';
import { Banner } from '../../ui/Banner.tsx';

async function switchTo(folder: string | undefined): Promise<void> {
  if (folder === undefined) return;
  await flushAll();
  location.assign(folderUrl(folder));
}

async function openRecent(): Promise<void> {
  const items = (await host.window.recentFolders())
    .filter((path) => path !== session.folder)
    .map((path) => ({ label: baseName(path) || path, description: parentPath(path), icon: 'folder', path }));
  await switchTo((await quickPick({ title: 'Open Recent', emptyText: 'No other recent folders.', items }))?.path);
}

function dockCommand(dock: Dock, id: string, name: string, keys: string, order: number): Command {
  return {
    id,
    title: `Toggle ${name}`,
    category: 'View',
    keys: [keys],
    keyHandling: dock === 'panel' ? 'everywhere' : undefined,
    menus: [{ menu: 'View/Appearance', order, label: name }],
    checked: () => docks[dock].open,
    run: () => toggleDock(dock),
  };
}

function themeCommand(theme: 'system' | 'light' | 'dark', name: string, order: number): Command {
  return {
    id: `view.theme.${theme}`,
    title: `${name} Theme`,
    category: 'View',
    menus: [{ menu: 'View/Appearance', order }],
    checked: () => settings['workbench.theme'] === theme,
    run: () => writeSetting('workbench.theme', theme),
  };
}

/** A browser has its own zoom, on the same keys. */
function zoomCommand(name: string, title: string, keys: string, step: number, order: number): Command {
  return {
    id: `view.zoom.${name}`,
    title,
    category: 'View',
    keys: [keys],
    menus: [{ menu: 'View/Appearance', order }],
    when: () => session.door === 'desktop',
    run: () => window.postMessage({ type: 'codalus:zoom', step }, '*'),
  };
}

function ConnectionBanner(): JSX.Element {
  return (
    <Show when={!connected()}>
      <Banner icon="debug-disconnect">Reconnecting… You can keep typing: your text is kept in this window.</Banner>
    </Show>
  );
}

function ChordStatus(): JSX.Element {
  return (
    <Show when={chord()}>
      <span class="status-item">{chord()} was pressed. Waiting for the second key…</span>
    </Show>
  );
}

export const windowFeature: Feature = {
  overlay: ConnectionBanner,
  statusItems: [{ side: 'left', order: 900, component: ChordStatus }],
  start() {
    createEffect(() => {
      const tab = activeTab();
      const parts = [tab && titleOf(tab), session.folder && baseName(session.folder), 'Codalus'];
      document.title = (activeReplica()?.dirty ? '● ' : '') + parts.filter(Boolean).join(' – ');
    });
    // A file dropped where nothing takes it would otherwise replace the page.
    for (const type of ['dragover', 'drop'] as const) {
      window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
    }
  },
  commands: [
    {
      id: 'window.new',
      title: 'New Window',
      keys: ['Mod+Shift+N'],
      browserKeys: ['Alt+Shift+N'],
      menus: [{ menu: 'File', order: 130 }],
      run: () => window.open(folderUrl(''), '_blank', 'noopener'),
    },
    {
      id: 'folder.open',
      title: 'Open Folder…',
      category: 'File',
      keys: ['Mod+K Mod+O'],
      menus: [{ menu: 'File', order: 220 }],
      run: async () => switchTo(await pickPath('folder')),
    },
    {
      id: 'folder.openRecent',
      title: 'Open Recent…',
      category: 'File',
      menus: [{ menu: 'File', order: 230 }],
      run: openRecent,
    },
    {
      id: 'folder.close',
      title: 'Close Folder',
      category: 'File',
      keys: ['Mod+K F'],
      menus: [{ menu: 'File', order: 630 }],
      enabled: hasFolder,
      run: () => switchTo(''),
    },
    {
      id: 'window.close',
      title: 'Close Window',
      keys: ['Mod+Shift+W'],
      menus: [{ menu: 'File', order: 640 }],
      when: () => session.door === 'desktop',
      run: () => flushAll().then(() => window.close()),
    },
    { id: 'window.reload', title: 'Reload Window', run: () => flushAll().then(() => location.reload()) },
    dockCommand('side', 'view.toggleSideBar', 'Side Bar', 'Mod+B', 610),
    dockCommand('panel', 'view.togglePanel', 'Panel', 'Mod+J', 620),
    dockCommand('right', 'view.toggleRightBar', 'Right Bar', 'Mod+Alt+B', 630),
    themeCommand('system', 'System', 710),
    themeCommand('light', 'Light', 720),
    themeCommand('dark', 'Dark', 730),
    zoomCommand('in', 'Zoom In', 'Mod+=', 1, 910),
    zoomCommand('out', 'Zoom Out', 'Mod+-', -1, 920),
    zoomCommand('reset', 'Actual Size', 'Mod+0', 0, 930),
    {
      id: 'help.about',
      title: 'About Codalus',
      menus: [{ menu: 'Help', order: 900 }],
      run: () => notify({ severity: 'info', message: `Codalus ${session.version}. It has no telemetry.` }),
    },
  ],
};
