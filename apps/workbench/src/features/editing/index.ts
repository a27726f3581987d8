import type { Command, MenuPlace } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { editorCommand } from '../../editors/editor-command.ts';
import { statusCommands, statusItems } from './status.tsx';

const edit = (order: number, submenu = ''): MenuPlace[] => [{ menu: `Edit${submenu}`, order }];

/** Acts on a focused text field, and otherwise on the editor. */
function textCommand(id: string, title: string, native: string, keys: string[], menus: MenuPlace[]): Command {
  const inEditor = editorCommand(id, title, { keys, menus, category: 'Edit', enabled: undefined });
  return {
    ...inEditor,
    async run() {
      if (!document.activeElement?.matches('input, textarea:not(.inputarea)')) return inEditor.run();
      if (native === 'paste') return document.execCommand('insertText', false, await navigator.clipboard.readText());
      return document.execCommand(native);
    },
  };
}

function clipboardCommand(title: string, key: string, order: number): Command {
  const menus = [...edit(200 + order), { menu: 'editor', order: 700 + order }];
  return textCommand(`editor.action.clipboard${title}Action`, title, title.toLowerCase(), [`Mod+${key}`], menus);
}

function action(name: string, title: string, keys: string | undefined, menus?: MenuPlace[]): Command {
  return editorCommand(`editor.${name}`, title, { keys: keys ? [keys] : [], menus });
}

function fontSizeCommand(id: string, title: string, keys: string, step: number): Command {
  const value = (): number => Math.max(6, Math.min(72, settings['editor.fontSize'] + step));
  return {
    id,
    title,
    category: 'View',
    keys: [keys],
    menus: [{ menu: 'View/Appearance', order: 810 - step }],
    run: () => writeSetting('editor.fontSize', value()),
  };
}

export const editingFeature: Feature = {
  statusItems,
  commands: [
    ...statusCommands,
    textCommand('undo', 'Undo', 'undo', ['Mod+Z'], edit(110)),
    textCommand('redo', 'Redo', 'redo', ['Mod+Shift+Z'], edit(120)),
    clipboardCommand('Cut', 'X', 10),
    clipboardCommand('Copy', 'C', 20),
    clipboardCommand('Paste', 'V', 30),
    textCommand('editor.action.selectAll', 'Select All', 'selectAll', ['Mod+A'], edit(240)),
    editorCommand('actions.find', 'Find', { keys: ['Mod+F'], menus: edit(310) }),
    { ...action('action.startFindReplaceAction', 'Replace', 'Ctrl+H', edit(320)), macKeys: ['Alt+Cmd+F'] },
    action('action.commentLine', 'Toggle Line Comment', 'Mod+/', edit(510)),
    action('action.blockComment', 'Toggle Block Comment', undefined, edit(520)),
    action('action.addCommentLine', 'Add Line Comment', 'Mod+K Mod+C'),
    action('action.removeCommentLine', 'Remove Line Comment', 'Mod+K Mod+U'),
    action('action.trimTrailingWhitespace', 'Trim Trailing Whitespace', 'Mod+K Mod+X'),
    action('action.moveLinesUpAction', 'Move Line Up', 'Alt+Up', edit(610, '/Lines')),
    action('action.moveLinesDownAction', 'Move Line Down', 'Alt+Down', edit(611, '/Lines')),
    action('action.copyLinesDownAction', 'Copy Line Down', undefined, edit(612, '/Lines')),
    action('action.deleteLines', 'Delete Line', 'Mod+Shift+K', edit(613, '/Lines')),
    action('action.sortLinesAscending', 'Sort Lines', undefined, edit(614, '/Lines')),
    action('action.addSelectionToNextFindMatch', 'Add Next Occurrence', 'Mod+D', edit(620, '/Selection')),
    action('action.selectHighlights', 'Select All Occurrences', 'Mod+Shift+L', edit(621, '/Selection')),
    action('action.moveSelectionToNextFindMatch', 'Skip to Next Occurrence', 'Mod+K Mod+D'),
    action(
      'action.insertCursorAtEndOfEachLineSelected',
      'Add Cursors to Line Ends',
      'Shift+Alt+I',
      edit(622, '/Selection'),
    ),
    action('action.smartSelect.expand', 'Expand Selection', undefined, edit(623, '/Selection')),
    action('foldAll', 'Fold All', 'Mod+K Mod+0', edit(630, '/Folding')),
    action('unfoldAll', 'Unfold All', 'Mod+K Mod+J', edit(631, '/Folding')),
    action('toggleFold', 'Toggle Fold', 'Mod+K Mod+L', edit(632, '/Folding')),
    action('action.jumpToBracket', 'Go to Bracket', 'Mod+Shift+\\', [{ menu: 'Go', order: 295 }]),
    fontSizeCommand('view.largerFont', 'Larger Font', 'Mod+Alt+=', 1),
    fontSizeCommand('view.smallerFont', 'Smaller Font', 'Mod+Alt+-', -1),
    {
      id: 'view.toggleWordWrap',
      title: 'Toggle Word Wrap',
      category: 'View',
      keys: ['Alt+Z'],
      menus: [{ menu: 'View', order: 690, label: 'Word Wrap' }],
      checked: () => settings['editor.wordWrap'] === 'on',
      run: () => writeSetting('editor.wordWrap', settings['editor.wordWrap'] === 'on' ? 'off' : 'on'),
    },
  ],
};
