import { contributed } from './feature.ts';
import { type NotificationAction, showError } from './notifications.ts';

/**
 * `menu` is a menu of the bar (File, Edit, View, Go, Build, Git, Tools, Help) or a context menu (editor, explorer,
 * tab), with submenus after slashes: `Tools/AI`. A line separates one hundred of `order` from the next.
 */
export interface MenuPlace {
  menu: string;
  order: number;
  /** Where the title would be too long. */
  label?: string;
}

/** What a context menu was opened on. A command run from the palette or a key gets none. */
export interface CommandTarget {
  path?: string;
  kind?: 'file' | 'folder';
  tabId?: string;
}

export interface Command {
  id: string;
  title: string;
  /** Comes before the title in the Command Palette. */
  category?: string;
  /** Such as `Mod+Shift+P` or `Mod+K Mod+O`. `Mod` is Cmd on macOS and Ctrl elsewhere. */
  keys?: string[];
  macKeys?: string[];
  /** Shown first in a browser, which keeps Ctrl+N, Ctrl+W and the like for itself. */
  browserKeys?: string[];
  /** `native` keys are only shown: Monaco or the browser acts on them. `everywhere` ones work in a terminal too. */
  keyHandling?: 'native' | 'everywhere';
  /** Narrows where the keys work, for instance to one view. */
  keysWhen?(): boolean;
  menus?: MenuPlace[];
  /** Puts the command at the end of the active tab bar too, as this icon. */
  tabBarIcon?: string;
  /** While false, the command is nowhere to be seen. */
  when?(target?: CommandTarget): boolean;
  /** While false, the command is greyed in menus and left out of the palette. */
  enabled?(target?: CommandTarget): boolean;
  checked?(): boolean;
  run(target?: CommandTarget): unknown;
}

export function findCommand(id: string): Command | undefined {
  return contributed('commands').find((command) => command.id === id);
}

export function canRun(command: Command, target?: CommandTarget): boolean {
  return (command.when?.(target) ?? true) && (command.enabled?.(target) ?? true);
}

export function fullTitle(command: Command): string {
  return command.category ? `${command.category}: ${command.title}` : command.title;
}

/** Runs what the user asked for, and shows its failure rather than throwing it. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}

export function runCommand(id: string, target?: CommandTarget): Promise<void> {
  return attempt(() => {
    const command = findCommand(id);
    if (!command) throw new Error(`There is no command "${id}".`);
    return canRun(command, target) && command.run(target);
  });
}

/** A button, such as an error's fix, that runs a command. */
export function commandAction(label: string, id: string): NotificationAction {
  return { label, run: () => runCommand(id) };
}
