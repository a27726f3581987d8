import { parentPath } from '@codalus/protocol';
import type { Feature } from '../../core/feature.ts';
import { toggleView, viewHasFocus } from '../../core/layout.ts';
import { lazyCommands } from '../../core/lazy-commands.ts';
import { activeTerminal, openShell, terminals } from './terminals.ts';

/** Acts on the terminal that is shown. Its keys work only there. */
const command = lazyCommands(() => import('./actions.ts'), {
  prefix: 'terminal',
  menu: 'terminal',
  category: 'Terminal',
  keyHandling: 'everywhere',
  keysWhen: () => viewHasFocus('terminal'),
  enabled: () => activeTerminal() !== undefined,
});

const onScreen = (): boolean => document.activeElement?.closest('.xterm') instanceof Element;
const hasSeveral = (): boolean => terminals.length > 1;

export const terminalFeature: Feature = {
  views: [
    {
      id: 'terminal',
      title: 'Terminal',
      icon: 'terminal',
      dock: 'panel',
      order: 10,
      load: async () => (await import('./TerminalView.tsx')).TerminalView,
    },
  ],
  commands: [
    {
      id: 'terminal.toggle',
      title: 'Terminal',
      category: 'View',
      keys: ['Ctrl+`'],
      keyHandling: 'everywhere',
      menus: [{ menu: 'View', order: 310 }],
      run: () => toggleView('terminal'),
    },
    {
      id: 'terminal.new',
      title: 'New Terminal',
      category: 'Terminal',
      keys: ['Ctrl+Shift+`'],
      menus: [
        { menu: 'Tools', order: 510 },
        { menu: 'terminal', order: 310 },
      ],
      run: () => openShell(),
    },
    {
      id: 'terminal.openHere',
      title: 'Open in Terminal',
      menus: [{ menu: 'explorer', order: 230 }],
      when: (target) => target?.path !== undefined,
      run: ({ path = '', kind } = {}) => openShell(kind === 'folder' ? path : parentPath(path)),
    },
    command('copy', 'Copy', 110, ({ copy }) => copy(), {
      keys: ['Ctrl+Shift+C'],
      macKeys: ['Cmd+C'],
      keysWhen: onScreen,
    }),
    command('paste', 'Paste', 120, ({ paste }) => paste(), { keys: ['Ctrl+Shift+V'], macKeys: [], keysWhen: onScreen }),
    command('selectAll', 'Select All', 130, ({ selectAll }) => selectAll(), { macKeys: ['Cmd+A'], keysWhen: onScreen }),
    command('find', 'Find', 210, ({ find }) => find(), { keys: ['Mod+F'] }),
    command('clear', 'Clear', 220, ({ clear }) => clear(), { macKeys: ['Cmd+K'] }),
    command('rename', 'Rename Terminal…', 320, ({ rename }) => rename()),
    command('kill', 'Kill Terminal', 330, ({ kill }) => kill()),
    command('next', 'Next Terminal', 0, ({ step }) => step(1), {
      keys: ['Ctrl+PageDown'],
      browserKeys: ['Alt+PageDown'],
      enabled: hasSeveral,
    }),
    command('previous', 'Previous Terminal', 0, ({ step }) => step(-1), {
      keys: ['Ctrl+PageUp'],
      browserKeys: ['Alt+PageUp'],
      enabled: hasSeveral,
    }),
  ],
};
