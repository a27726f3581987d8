import { createSignal } from 'solid-js';
import { type CommandTarget, runCommand } from './commands.ts';
import { contributed } from './feature.ts';
import { keysOf } from './keys.ts';

export interface MenuItem {
  label: string;
  command?: string;
  keys?: string;
  enabled?: boolean;
  checked?: boolean;
  run?(): unknown;
  items?: MenuEntry[];
}

export type MenuEntry = MenuItem | 'separator';

export const MENU_BAR = ['File', 'Edit', 'View', 'Go', 'Build', 'Debug', 'Test', 'Git', 'Tools', 'Help'];

/** The commands placed in a menu, as they stand now. A submenu takes the order of its first item. */
export function menuEntries(menu: string, target?: CommandTarget): MenuEntry[] {
  const placed = contributed('commands')
    .flatMap((command) => (command.menus ?? []).map((place) => ({ command, place })))
    .filter(({ command, place }) => `${place.menu}/`.startsWith(`${menu}/`) && (command.when?.(target) ?? true))
    .sort((a, b) => a.place.order - b.place.order);

  const entries: MenuEntry[] = [];
  const submenus = new Set<string>();
  let lastGroup: number | undefined;
  for (const { command, place } of placed) {
    const submenu = place.menu.slice(menu.length + 1).split('/')[0];
    if (submenu && submenus.has(submenu)) continue;
    const group = Math.floor(place.order / 100);
    if (lastGroup !== undefined && group !== lastGroup) entries.push('separator');
    lastGroup = group;
    if (submenu) {
      submenus.add(submenu);
      entries.push({ label: submenu, items: menuEntries(`${menu}/${submenu}`, target) });
    } else {
      entries.push({
        label: place.label ?? command.title,
        command: command.id,
        keys: keysOf(command)[0],
        enabled: command.enabled?.(target) ?? true,
        checked: command.checked?.(),
        run: () => runCommand(command.id, target),
      });
    }
  }
  return entries;
}

interface OpenMenu {
  label: string;
  entries: MenuEntry[];
  x: number;
  y: number;
  /** Where the focus returns to. */
  opener: Element | null;
  /** The left and right arrows, for the menu bar. */
  onSideways?(step: -1 | 1): void;
}

const [current, setCurrent] = createSignal<OpenMenu>();
export const openMenu = current;

export function showMenu(menu: Omit<OpenMenu, 'opener'>): void {
  if (menu.entries.length > 0) setCurrent({ ...menu, opener: current()?.opener ?? document.activeElement });
}

export function showContextMenu(event: MouseEvent, entries: MenuEntry[]): void {
  event.preventDefault();
  event.stopPropagation();
  showMenu({ label: 'Context menu', entries, x: event.clientX, y: event.clientY });
}

export function showMenuUnder(element: Element, label: string, entries: MenuEntry[]): void {
  const { left, bottom } = element.getBoundingClientRect();
  showMenu({ label, entries, x: left, y: bottom + 2 });
}

export function closeMenu(): void {
  const opener = current()?.opener;
  setCurrent(undefined);
  if (opener instanceof HTMLElement) opener.focus();
}
