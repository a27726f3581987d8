import { app, BrowserWindow, ipcMain, Menu, type MenuItemConstructorOptions, type WebContents } from 'electron';
import { COMMAND, MENU } from './channels.ts';
import { workbenchFrame } from './ports.ts';

interface PageItem {
  type?: 'separator';
  label?: string;
  command?: string;
  accelerator?: string;
  enabled?: boolean;
  checked?: boolean;
  items?: PageItem[];
}

type Item = MenuItemConstructorOptions;

/** On macOS these keys work nowhere, plain inputs included, unless the menu has their roles. */
const CLIPBOARD_ROLES = new Map<string | undefined, Item['role']>([
  ['editor.action.clipboardCutAction', 'cut'],
  ['editor.action.clipboardCopyAction', 'copy'],
  ['editor.action.clipboardPasteAction', 'paste'],
]);

/** These roles bypass Monaco's model, so they only stand in while the page offers no such command. */
const STAND_IN_ROLES = { Undo: 'undo', Redo: 'redo', 'Select All': 'selectAll' } as const;

function nativeItem(page: WebContents, item: PageItem): Item {
  const { label = '', command, accelerator, checked } = item;
  if (item.type === 'separator') return { type: 'separator' };
  if (CLIPBOARD_ROLES.has(command)) return { role: CLIPBOARD_ROLES.get(command) };
  // A lone ampersand would mark a mnemonic.
  const shown = { label: label.replaceAll('&', '&&'), enabled: item.enabled !== false };
  if (item.items) return { ...shown, submenu: item.items.map((child) => nativeItem(page, child)) };
  return {
    ...shown,
    ...(accelerator && { accelerator }),
    ...(checked !== undefined && { type: 'checkbox', checked }),
    click: () => page.send(COMMAND, command),
  };
}

function lackingRoles(items: Item[]): Item[] {
  const standIns = Object.entries(STAND_IN_ROLES).filter(([label]) => !items.some((item) => item.label === label));
  const clipboard = [...CLIPBOARD_ROLES.values()].filter((role) => !items.some((item) => item.role === role));
  return [...standIns.map(([, role]) => role), ...clipboard].map((role) => ({ role }));
}

function pageMenus(page: WebContents, menus: PageItem[]): Item[] {
  const withEdit = menus.some(({ label }) => label === 'Edit') ? menus : menus.toSpliced(1, 0, { label: 'Edit' });
  return withEdit.map(({ label, items = [] }) => {
    const own = items.map((item) => nativeItem(page, item));
    return { label, submenu: label === 'Edit' ? [...lackingRoles(own), ...own] : own };
  });
}

/** Replaces Electron's default menu, whose Reload and Close would take the editor's keys. */
export function installMenus(openWindow: () => void): void {
  if (process.platform !== 'darwin') {
    Menu.setApplicationMenu(null);
    return;
  }
  const menusOf = new WeakMap<WebContents, Item[]>();
  const withoutWindow: Item[] = [
    { label: 'File', submenu: [{ label: 'New Window', accelerator: 'Shift+Cmd+N', click: openWindow }] },
    { role: 'editMenu' },
  ];
  function showFocused(): void {
    const page = BrowserWindow.getFocusedWindow()?.webContents;
    const menus: Item[] = (page && menusOf.get(page)) ?? withoutWindow;
    const beforeHelp = menus.at(-1)?.label === 'Help' ? -1 : menus.length;
    const template: Item[] = [{ role: 'appMenu' }, ...menus.toSpliced(beforeHelp, 0, { role: 'windowMenu' })];
    Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  }
  ipcMain.on(MENU, (event, menus: PageItem[]) => {
    if (!workbenchFrame(event)) return;
    menusOf.set(event.sender, pageMenus(event.sender, menus));
    showFocused();
  });
  app.on('browser-window-focus', showFocused);
  app.on('window-all-closed', showFocused);
  showFocused();
}

/** Electron gives plain inputs and selected text no context menu. Where the page shows its own, this isn't asked. */
export function addTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    const roles: Item['role'][] = isEditable ? ['cut', 'copy', 'paste', 'selectAll'] : ['copy'];
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}
