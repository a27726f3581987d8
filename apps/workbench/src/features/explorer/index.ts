import { isInside } from '@codalus/protocol';
import type { Command, CommandTarget } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { showView } from '../../core/layout.ts';
import { hasFolder, session } from '../../core/session.ts';
import { activeTab, openFile } from '../../editors/tabs.ts';
import { ExplorerView } from './ExplorerView.tsx';
import { collapseAll, refresh } from './folders.ts';
import {
  clipboard,
  deletePaths,
  paste,
  reveal,
  selectedPaths,
  setClipboard,
  setNaming,
  startCreating,
} from './operations.ts';

const inMenu = (order: number): Partial<Command> => ({ menus: [{ menu: 'explorer', order }] });
const fileOf = (target?: CommandTarget): string => (target ?? activeTab())?.path ?? '';

function command(name: string, title: string, run: Command['run'], rest: Partial<Command> = {}): Command {
  return {
    id: `explorer.${name}`,
    title,
    category: 'Explorer',
    keysWhen: () => document.activeElement?.matches('.explorer [role=tree]') ?? false,
    enabled: hasFolder,
    run,
    ...rest,
  };
}

function onSelection(name: string, title: string, run: (paths: string[]) => unknown, rest: Partial<Command>): Command {
  return command(name, title, () => run(selectedPaths()), {
    enabled: () => hasFolder() && selectedPaths().length > 0,
    ...rest,
  });
}

function rename([path]: string[]): void {
  showView('explorer', { focus: false });
  if (path) setNaming({ kind: 'rename', path });
}

export const explorerFeature: Feature = {
  // Part of nearly every first paint, so it isn't worth a request of its own.
  views: [
    { id: 'explorer', title: 'Explorer', icon: 'files', dock: 'side', order: 10, load: async () => ExplorerView },
  ],
  commands: [
    {
      id: 'explorer.show',
      title: 'Explorer',
      category: 'View',
      keys: ['Mod+Shift+E'],
      menus: [{ menu: 'View', order: 210 }],
      run: () => showView('explorer'),
    },
    command('newFile', 'New File…', () => startCreating('file'), {
      menus: [
        { menu: 'File', order: 120 },
        { menu: 'explorer', order: 110 },
      ],
    }),
    command('newFolder', 'New Folder…', () => startCreating('folder'), inMenu(120)),
    command('openToSide', 'Open to the Side', (target) => openFile(fileOf(target), { toSide: true }), {
      ...inMenu(210),
      when: (target) => target?.kind === 'file',
    }),
    onSelection('cut', 'Cut', (paths) => setClipboard({ paths, cut: true }), { ...inMenu(310), keys: ['Mod+X'] }),
    onSelection('copy', 'Copy', (paths) => setClipboard({ paths, cut: false }), { ...inMenu(320), keys: ['Mod+C'] }),
    command('paste', 'Paste', paste, { ...inMenu(330), keys: ['Mod+V'], enabled: () => clipboard() !== undefined }),
    onSelection('rename', 'Rename…', rename, { ...inMenu(810), keys: ['F2'] }),
    onSelection('delete', 'Delete', deletePaths, { ...inMenu(820), keys: ['Delete'], macKeys: ['Cmd+Backspace'] }),
    command('refresh', 'Refresh Explorer', () => refresh()),
    command('collapseAll', 'Collapse Folders', collapseAll),
    command(
      'reveal',
      'Reveal in Explorer',
      (target) => {
        showView('explorer');
        return reveal(fileOf(target));
      },
      { menus: [{ menu: 'tab', order: 440 }], enabled: (target) => isInside(session.folder ?? '\0', fileOf(target)) },
    ),
  ],
};
