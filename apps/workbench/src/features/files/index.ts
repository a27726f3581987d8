import { isUntitled } from '@codalus/protocol';
import type { Command, CommandTarget } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { host } from '../../core/host.ts';
import { pickPath } from '../../core/path-picker.ts';
import { session, settings, shortPath, writeSetting } from '../../core/session.ts';
import { activeReplica } from '../../editors/active.ts';
import { openReplicas } from '../../editors/documents.ts';
import type { Replica } from '../../editors/replica.ts';
import { compareWithDisk, revert, save, saveAll, saveAs } from '../../editors/saving.ts';
import { activeTab, openFile } from '../../editors/tabs.ts';
import { saveOnBlur, startAutoSave } from './auto-save.ts';

const hasDocument = (): boolean => activeReplica() !== undefined;
const differsFromFile = (): boolean => activeReplica()?.dirty === true && !isUntitled(activeReplica()?.path ?? '');
const active = (): Replica => activeReplica() as Replica;

function pathCommand(id: string, title: string, order: number, run: (path: string) => unknown): Command {
  const pathOf = (target?: CommandTarget): string | undefined => (target ?? activeTab())?.path;
  return {
    id,
    title,
    category: 'File',
    menus: ['explorer', 'tab'].map((menu) => ({ menu, order })),
    enabled: (target) => !isUntitled(pathOf(target) ?? 'untitled:/'),
    run: (target) => run(pathOf(target) as string),
  };
}

const nativePath = (path: string): string => (session.system === 'win32' ? path.replaceAll('/', '\\') : path);

export const filesFeature: Feature = {
  start: startAutoSave,
  attachEditor: saveOnBlur,
  tabKinds: [
    { kind: 'compare', icon: 'diff', holdsDocument: true, load: async () => (await import('./Compare.tsx')).Compare },
  ],
  commands: [
    {
      id: 'file.new',
      title: 'New Untitled File',
      category: 'File',
      keys: ['Mod+N'],
      browserKeys: ['Alt+N'],
      menus: [{ menu: 'File', order: 110 }],
      run: async () => openFile(await host.documents.createUntitled()),
    },
    {
      id: 'file.open',
      title: 'Open File…',
      category: 'File',
      keys: ['Mod+O'],
      menus: [{ menu: 'File', order: 210 }],
      async run() {
        const path = await pickPath('file');
        if (path) openFile(path);
      },
    },
    {
      id: 'file.save',
      title: 'Save',
      category: 'File',
      keys: ['Mod+S'],
      menus: [{ menu: 'File', order: 310 }],
      // Always enabled, or a browser would answer the key by saving the page.
      run: () => hasDocument() && save(active()),
    },
    {
      id: 'file.saveAs',
      title: 'Save As…',
      category: 'File',
      keys: ['Mod+Shift+S'],
      menus: [{ menu: 'File', order: 320 }],
      enabled: hasDocument,
      run: () => saveAs(active()),
    },
    {
      id: 'file.saveAll',
      title: 'Save All',
      category: 'File',
      keys: ['Mod+K S'],
      macKeys: ['Alt+Cmd+S'],
      menus: [{ menu: 'File', order: 330 }],
      enabled: () => openReplicas().some((replica) => replica.dirty),
      run: () => saveAll(),
    },
    {
      id: 'file.toggleAutoSave',
      title: 'Toggle Auto Save',
      category: 'File',
      menus: [{ menu: 'File', order: 340, label: 'Auto Save' }],
      checked: () => settings['files.autoSave'] !== 'off',
      run: () => writeSetting('files.autoSave', settings['files.autoSave'] === 'off' ? 'afterDelay' : 'off'),
    },
    {
      id: 'file.compareWithDisk',
      title: 'Compare with Saved',
      category: 'File',
      keys: ['Mod+K D'],
      menus: [{ menu: 'File', order: 410 }],
      enabled: differsFromFile,
      run: () => compareWithDisk(active().path),
    },
    {
      id: 'file.revert',
      title: 'Revert File',
      category: 'File',
      menus: [{ menu: 'File', order: 420 }],
      enabled: differsFromFile,
      run: () => revert(active()),
    },
    pathCommand('file.copyPath', 'Copy Path', 410, (path) => navigator.clipboard.writeText(nativePath(path))),
    pathCommand('file.copyRelativePath', 'Copy Relative Path', 420, (path) =>
      navigator.clipboard.writeText(shortPath(path)),
    ),
    {
      ...pathCommand('file.reveal', 'Show in File Manager', 430, (path) => host.window.reveal({ path })),
      when: () => session.door === 'desktop',
    },
  ],
};
