import type { Command } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { toggleView } from '../../core/layout.ts';
import { lazyCommands } from '../../core/lazy-commands.ts';
import { hasFolder } from '../../core/session.ts';
import { activeEditor } from '../../editors/active.ts';
import { isAiOn } from '../ai/status.ts';
import { breakpoints, currentFile, debugState, isDebugging, isPaused } from './state.ts';

const command = lazyCommands(() => import('./actions.ts'), { prefix: 'debug', menu: 'Debug', category: 'Debug' });

const keys = (...all: string[]): Partial<Command> => ({ keys: all, keyHandling: 'everywhere' });
const idle = { when: () => !isDebugging() };
// Also while the program runs, or a browser would take the key: F5 reloads the page.
const inSession = { enabled: isDebugging };
const atCaret = { enabled: () => activeEditor() !== undefined && currentFile() !== undefined };
const anyBreakpoint = { enabled: () => breakpoints().length > 0 };
const inEditorWhilePaused = (order: number): Partial<Command> => ({
  when: isPaused,
  menus: [{ menu: 'editor', order }],
});

export const debugCommands: Command[] = [
  command('start', 'Start Debugging', 110, ({ startChosen }) => startChosen(), { ...idle, keys: ['F5'] }),
  command('continue', 'Continue', 110, ({ control }) => control('continue'), { when: isDebugging, ...keys('F5') }),
  command('run', 'Run Without Debugging', 120, ({ startChosen }) => startChosen(true), { ...idle, keys: ['Ctrl+F5'] }),
  command('file', 'Debug Current File', 130, ({ debugFile }) => debugFile(), {
    enabled: () => currentFile() !== undefined,
  }),
  command('pick', 'Select and Start Debugging…', 140, ({ pickAndStart }) => pickAndStart()),
  command('restart', 'Restart Debugging', 150, ({ restart }) => restart(), { ...inSession, ...keys('Mod+Shift+F5') }),
  command('stop', 'Stop Debugging', 160, () => host.debug.stop(), { ...inSession, ...keys('Shift+F5') }),
  command('pause', 'Pause', 210, ({ control }) => control('pause'), { ...inSession, ...keys('F6') }),
  command('stepOver', 'Step Over', 220, ({ control }) => control('next'), { ...inSession, ...keys('F10') }),
  command('stepInto', 'Step Into', 230, ({ control }) => control('stepIn'), { ...inSession, ...keys('F11') }),
  command('stepOut', 'Step Out', 240, ({ control }) => control('stepOut'), { ...inSession, ...keys('Shift+F11') }),
  command('runToCursor', 'Run to Cursor', 250, ({ runToCursor }) => runToCursor(), {
    ...atCaret,
    ...inEditorWhilePaused(810),
  }),
  command('watchSelection', 'Add to Watch', 0, ({ watchSelection }) => watchSelection(), {
    ...atCaret,
    ...inEditorWhilePaused(820),
  }),
  command('toggleBreakpoint', 'Toggle Breakpoint', 310, ({ atCaret }) => atCaret(), { ...atCaret, keys: ['F9'] }),
  command('condition', 'Conditional Breakpoint…', 320, ({ atCaret }) => atCaret('condition'), atCaret),
  command('hitCount', 'Hit Count Breakpoint…', 330, ({ atCaret }) => atCaret('hitCondition'), atCaret),
  command('logpoint', 'Logpoint…', 340, ({ atCaret }) => atCaret('logMessage'), atCaret),
  command('enableAll', 'Enable All Breakpoints', 410, ({ enableAll }) => enableAll(true), anyBreakpoint),
  command('disableAll', 'Disable All Breakpoints', 420, ({ enableAll }) => enableAll(false), anyBreakpoint),
  command('removeAll', 'Remove All Breakpoints', 430, ({ removeAll }) => removeAll(), anyBreakpoint),
  command('addWatch', 'Add Watch Expression…', 0, ({ editWatch }) => editWatch()),
  command('launchFile', 'Open launch.json', 610, ({ openLaunchFile }) => openLaunchFile(), {
    enabled: hasFolder,
  }),
  command('askAi', 'Ask AI About the Exception', 0, ({ askAboutException }) => askAboutException(), {
    when: () => isAiOn() && debugState()?.stop?.exception !== undefined,
    menus: [{ menu: 'Tools/AI', order: 440 }],
  }),
  {
    id: 'debug.toggleView',
    title: 'Debug',
    category: 'View',
    keys: ['Mod+Shift+D'],
    menus: [{ menu: 'View', order: 250 }],
    run: () => toggleView('debug'),
  },
  {
    id: 'debug.toggleConsole',
    title: 'Debug Console',
    category: 'View',
    keys: ['Mod+Shift+Y'],
    menus: [{ menu: 'View', order: 350 }],
    run: () => toggleView('debug-console'),
  },
];
