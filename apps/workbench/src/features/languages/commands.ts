import type { Command, MenuPlace } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { toggleView } from '../../core/layout.ts';
import { quickOpen } from '../../core/quick-pick.ts';
import { trust } from '../../core/session.ts';
import { activeEditor } from '../../editors/active.ts';
import { editorCommand } from '../../editors/editor-command.ts';

import { activeFileOffers } from './state.ts';

const editing = (): Promise<typeof import('./editing.ts')> => import('./editing.ts');
const pickers = (): Promise<typeof import('./pickers.ts')> => import('./pickers.ts');

const places = (menu: string, order: number, inContextMenu?: number): MenuPlace[] => [
  { menu, order },
  ...(inContextMenu ? [{ menu: 'editor', order: inContextMenu }] : []),
];

/** One of Monaco's actions, which works when a server of the active file answers `method`. */
function served(name: string, title: string, method: string, keys: string[], menus: MenuPlace[]): Command {
  const enabled = (): boolean => activeEditor() !== undefined && activeFileOffers(method);
  return editorCommand(`editor.action.${name}`, title, { keys, menus, enabled });
}

/** An editor command that the workbench runs itself. */
function own(id: string, title: string, rest: Partial<Command>): Command {
  return editorCommand(id, title, { keyHandling: undefined, ...rest });
}

function callsCommand(direction: 'incoming' | 'outgoing', title: string, rest: Partial<Command>): Command {
  return own(`languages.${direction}Calls`, title, {
    enabled: () => activeEditor() !== undefined && activeFileOffers('prepareCallHierarchy'),
    run: async () => (await editing()).showCalls(direction),
    ...rest,
  });
}

export const commands: Command[] = [
  served('revealDefinition', 'Go to Definition', 'definition', ['F12'], places('Go', 310, 110)),
  served('goToTypeDefinition', 'Go to Type Definition', 'typeDefinition', [], places('Go', 320, 120)),
  served('goToImplementation', 'Go to Implementations', 'implementation', ['Mod+F12'], places('Go', 330, 130)),
  served('goToReferences', 'Go to References', 'references', ['Shift+F12'], places('Go', 340, 140)),
  callsCommand('incoming', 'Show Callers…', { keys: ['Shift+Alt+H'], menus: places('Go', 350, 150) }),
  callsCommand('outgoing', 'Show Calls Made…', { menus: places('Go', 360) }),
  served('rename', 'Rename Symbol', 'rename', ['F2'], places('Edit', 530, 210)),
  served('quickFix', 'Quick Fix…', 'codeAction', ['Mod+.'], places('Edit', 540, 220)),
  own('editor.action.formatDocument', 'Format Document', {
    keys: ['Shift+Alt+F', 'Ctrl+Shift+I'],
    macKeys: ['Shift+Alt+F'],
    menus: places('Edit', 550, 230),
    run: async () => (await editing()).format('Document'),
  }),
  own('editor.action.formatSelection', 'Format Selection', {
    keys: ['Mod+K Mod+F'],
    menus: places('Edit', 560),
    run: async () => (await editing()).format('Selection'),
  }),
  own('editor.action.organizeImports', 'Organize Imports', {
    keys: ['Shift+Alt+O'],
    menus: places('Edit', 570),
    run: async () => (await editing()).tidy('organizeImports'),
  }),
  own('editor.action.fixAll', 'Fix All', {
    menus: places('Edit', 580),
    run: async () => (await editing()).tidy('fixAll'),
  }),
  {
    id: 'go.symbol',
    title: 'Go to Symbol in File…',
    keys: ['Mod+Shift+O'],
    menus: places('Go', 220),
    enabled: () => activeEditor() !== undefined,
    run: () => quickOpen('@'),
  },
  {
    id: 'go.workspaceSymbol',
    title: 'Go to Symbol in Workspace…',
    keys: ['Mod+T'],
    browserKeys: ['Alt+T'],
    menus: places('Go', 230),
    run: () => quickOpen('#'),
  },
  {
    id: 'outline.toggle',
    title: 'Outline',
    category: 'View',
    menus: places('View', 250),
    run: () => toggleView('outline'),
  },
  {
    id: 'languages.servers',
    title: 'Language Servers…',
    menus: places('Tools', 610),
    run: async () => (await pickers()).pickServer(),
  },
  { id: 'languages.restart', title: 'Restart Language Servers', run: () => host.languages.restart({}) },
  {
    id: 'languages.pickPython',
    title: 'Select Python Environment…',
    menus: places('Tools', 620),
    enabled: () => trust() === 'trusted',
    run: async () => (await pickers()).pickPythonEnvironment(),
  },
];
