import { attempt, canRun, findCommand, fullTitle, runCommand } from '../../core/commands.ts';
import { contributed, type Feature } from '../../core/feature.ts';
import { fuzzyFilter } from '../../core/fuzzy.ts';
import { keysOf } from '../../core/keys.ts';
import { type PickItem, quickOpen } from '../../core/quick-pick.ts';
import { activeEditor } from '../../editors/active.ts';

const recentIds: string[] = [];

/** Monaco's own actions, beyond those that the menus declare. */
function editorActions(): PickItem[] {
  const editor = activeEditor();
  return (editor?.getSupportedActions() ?? [])
    .filter((action) => action.label && !findCommand(action.id))
    .map((action) => ({
      label: `Editor: ${action.label}`,
      run: () => {
        editor?.focus();
        return attempt(() => action.run());
      },
    }));
}

function commandItems(query: string): PickItem[] {
  const commands = contributed('commands')
    .filter((command) => canRun(command))
    .sort(
      (a, b) => recentIds.lastIndexOf(b.id) - recentIds.lastIndexOf(a.id) || fullTitle(a).localeCompare(fullTitle(b)),
    );
  const items = commands.map((command) => ({
    label: fullTitle(command),
    title: command.title,
    hint: keysOf(command)[0],
    run: () => {
      recentIds.push(command.id);
      return runCommand(command.id);
    },
  }));
  // A title typed out in full comes first, whatever its category adds.
  const plain = (text: string): string => text.toLowerCase().replace(/…$/, '');
  const isNamed = (item: { title: string }): number => Number(plain(item.title) === plain(query));
  const found = fuzzyFilter(items, query).sort((a, b) => isNamed(b) - isNamed(a));
  return [...found, ...fuzzyFilter(editorActions(), query)];
}

function lineItems(query: string): PickItem[] {
  const editor = activeEditor();
  const [, line, column = '1'] = /^(\d+)(?:[:,](\d+))?/.exec(query) ?? [];
  const position = line && editor?.getModel()?.validatePosition({ lineNumber: Number(line), column: Number(column) });
  if (!editor || !position) return [];
  const run = (): void => {
    editor.setPosition(position, 'jump');
    editor.revealPositionInCenterIfOutsideViewport(position);
    editor.focus();
  };
  return [
    { label: `Go to line ${position.lineNumber}${position.column > 1 ? `, column ${position.column}` : ''}`, run },
  ];
}

export const paletteFeature: Feature = {
  quickModes: [
    { prefix: '>', emptyText: 'No command matches.', live: true, items: commandItems },
    { prefix: ':', emptyText: 'With a file open, type a line number, or line:column.', live: true, items: lineItems },
  ],
  commands: [
    {
      id: 'view.commandPalette',
      title: 'Command Palette…',
      keys: ['Mod+Shift+P', 'F1'],
      keyHandling: 'everywhere',
      menus: [
        { menu: 'View', order: 100 },
        { menu: 'editor', order: 900 },
        { menu: 'Help', order: 100, label: 'Show All Commands' },
      ],
      run: () => quickOpen('>'),
    },
    {
      id: 'go.line',
      title: 'Go to Line…',
      keys: ['Ctrl+G'],
      menus: [{ menu: 'Go', order: 290 }],
      enabled: () => activeEditor() !== undefined,
      run: () => quickOpen(':'),
    },
  ],
};
