import { createEffect, createMemo, createSignal, onCleanup } from 'solid-js';
import { editorCommand } from '../editors/editor-command.ts';
import { monaco } from '../editors/monaco.ts';
import { drawKeysFirst } from './after-key.ts';
import { attempt, type Command, canRun, findCommand } from './commands.ts';
import { contributed } from './feature.ts';
import { normaliseKeys, strokeOf } from './key-names.ts';
import { isMac, session, settings } from './session.ts';

const [pendingChord, setPendingChord] = createSignal<string>();

/** The first half of a chord, while the second is awaited. */
export const chord = pendingChord;

export function defaultKeysOf(command: Command): string[] {
  const own = (isMac && command.macKeys) || command.keys || [];
  const all = session.door === 'browser' ? [...(command.browserKeys ?? []), ...own] : own;
  return all.map((keys) => normaliseKeys(keys, isMac));
}

export function keysOf(command: Command): string[] {
  return settings['workbench.keys'][command.id]?.map((keys) => normaliseKeys(keys, isMac)) ?? defaultKeysOf(command);
}

export function keyLabel(commandId: string): string | undefined {
  const command = findCommand(commandId);
  return command && keysOf(command)[0];
}

/** The features' commands, and the actions of Monaco that the user has given a key. */
export function bindableCommands(): Command[] {
  const actions = Object.keys(settings['workbench.keys']).filter((id) => !findCommand(id));
  return [...contributed('commands'), ...actions.map((id) => editorCommand(id, id))];
}

const isRebound = (command: Command): boolean => command.id in settings['workbench.keys'];

/** The user has taken away a key that Monaco acts on by itself, so the workbench takes over the command's keys. */
function lostNativeKey(command: Command): boolean {
  const kept = keysOf(command);
  const lost = kept.length === 0 || defaultKeysOf(command).some((keys) => !kept.includes(keys));
  return command.keyHandling === 'native' && isRebound(command) && lost;
}

interface Binding {
  keys: string;
  command: Command;
}

function currentBindings(): Binding[] {
  // The user's own keys come first, then those that hold in one place only.
  const rank = (command: Command): number => (isRebound(command) ? 0 : command.keysWhen ? 1 : 2);
  return bindableCommands()
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((command) => {
      const native = command.keyHandling === 'native' && !lostNativeKey(command) ? defaultKeysOf(command) : [];
      return keysOf(command).flatMap((keys) => (native.includes(keys) ? [] : { keys, command }));
    });
}

/** Inside an element marked `data-raw-keys`, such as a terminal, keys that a shell may want are left to it. */
function reaches({ keys, command }: Binding, target: Element): boolean {
  const beyondShells = /^(Ctrl\+(Shift|Alt)|(\w+\+)*Cmd)\+/.test(keys);
  if (target.closest('[data-raw-keys]') && !beyondShells && command.keyHandling !== 'everywhere') return false;
  return (command.keysWhen?.() ?? true) && canRun(command);
}

export function listenForKeys(): void {
  const bindings = createMemo(currentBindings);
  createEffect(() => {
    const removals = bindableCommands()
      .filter(lostNativeKey)
      .map(({ id }) => ({ keybinding: 0, command: `-${id}` }));
    const rules = monaco.editor.addKeybindingRules(removals);
    onCleanup(() => rules.dispose());
  });

  const onKey = (event: KeyboardEvent): void => {
    const target = event.target as Element;
    const stroke = event.isComposing ? undefined : strokeOf(event);
    if (!stroke || target.closest('dialog, [role=menu]')) return;
    const first = chord();
    const pressed = first ? `${first} ${stroke}` : stroke;
    const match = bindings().find(
      (binding) => (binding.keys === pressed || binding.keys.startsWith(`${pressed} `)) && reaches(binding, target),
    );
    setPendingChord(match && match.keys !== pressed ? pressed : undefined);
    if (!match && !first) return;
    event.preventDefault();
    event.stopPropagation();
    if (match?.keys === pressed) void attempt(() => match.command.run());
  };

  drawKeysFirst();
  window.addEventListener('keydown', onKey, true);
  window.addEventListener('blur', () => setPendingChord(undefined));
}
