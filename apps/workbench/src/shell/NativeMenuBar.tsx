import { createEffect, type JSX } from 'solid-js';
import { runCommand } from '../core/commands.ts';
import { strokeOf } from '../core/key-names.ts';
import { keyLabel } from '../core/keys.ts';
import { type MenuEntry, menuEntries } from '../core/menus.ts';

type NativeItem = { type: 'separator' } | { label: string; items?: NativeItem[]; [detail: string]: unknown };

/** On macOS a plain text field gets these only through the menu. */
const FOR_TEXT_FIELDS = ['undo', 'redo', 'editor.action.selectAll'];
const ECHO_MILLISECONDS = 500;

function describe(entry: MenuEntry): NativeItem {
  if (entry === 'separator') return { type: 'separator' };
  const { label, command, keys, enabled = true, checked, items } = entry;
  const accelerator = keys?.includes(' ') ? undefined : keys;
  return { label, command, enabled, checked, accelerator, items: items?.map(describe) };
}

/** On macOS the desktop app draws the menus, and sends back the command that was chosen. */
export function NativeMenuBar(props: { names: string[] }): JSX.Element {
  createEffect(() => {
    const menus = props.names.map((label) => ({ label, items: menuEntries(label).map(describe) }));
    window.postMessage({ type: 'codalus:menu', menus }, '*');
  });

  let lastKey: KeyboardEvent | undefined;
  window.addEventListener('keydown', (event) => (lastKey = event), true);
  /** The menu gets each key that the page passed over, such as one that holds in another view only. */
  const isEcho = (command: string): boolean =>
    !!lastKey && performance.now() - lastKey.timeStamp < ECHO_MILLISECONDS && strokeOf(lastKey) === keyLabel(command);

  window.addEventListener('message', ({ source, data }) => {
    if (source !== window || data?.type !== 'codalus:command') return;
    const isForField = FOR_TEXT_FIELDS.includes(data.command) && document.activeElement?.matches('input, textarea');
    if (isForField || !isEcho(data.command)) void runCommand(data.command);
  });
  return undefined;
}
