import { createSignal, For, type JSX, Show } from 'solid-js';
import { attempt, type Command, fullTitle } from '../../core/commands.ts';
import { strokeOf } from '../../core/key-names.ts';
import { bindableCommands, keysOf } from '../../core/keys.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { FormButtons } from '../../ui/Form.tsx';
import { IconButton } from '../../ui/Icon.tsx';
import { matchesSearch } from './page.ts';

export function matchingCommands(): Command[] {
  return bindableCommands()
    .filter((command) => matchesSearch(fullTitle(command), command.id, ...keysOf(command)))
    .sort((a, b) => fullTitle(a).localeCompare(fullTitle(b)));
}

/** Without keys, the command gets its defaults back. */
function setKeys(command: Command, keys?: string[]): Promise<void> {
  return attempt(() => writeSetting('workbench.keys', { ...settings['workbench.keys'], [command.id]: keys }));
}

function KeyRecorder(props: { command: Command; close(): void }): JSX.Element {
  const { command } = props;
  const [strokes, setStrokes] = createSignal<string[]>([]);
  const keys = (): string => strokes().join(' ');
  const isTyping = (): boolean => /^(Shift\+)?(.|Space|Enter|Tab|Backspace)$/.test(strokes()[0] ?? '');
  const overlaps = (other: string): boolean => `${other} `.startsWith(`${keys()} `) || keys().startsWith(`${other} `);
  const rivals = (): Command[] =>
    bindableCommands().filter((other) => other.id !== command.id && keysOf(other).some(overlaps));

  function accept(): void {
    if (keys() === '' || isTyping()) return;
    void setKeys(command, [keys()]);
    props.close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const stroke = strokeOf(event);
    if (!stroke || ['Escape', 'Tab', 'Shift+Tab'].includes(stroke)) return;
    event.preventDefault();
    if (stroke === 'Enter') accept();
    else setStrokes((earlier) => (earlier.length === 1 && !isTyping() ? [...earlier, stroke] : [stroke]));
  }

  function note(): string {
    if (isTyping()) return 'That key types text. Hold Ctrl, Alt or Cmd with it.';
    const names = keys() === '' ? [] : rivals().map(fullTitle);
    return names.length > 0
      ? `This takes the key from: ${names.join(', ')}.`
      : 'Press a key, or two for a chord, then Enter.';
  }

  return (
    <Dialog label="Change Key" onCancel={props.close}>
      <h2>{fullTitle(command)}</h2>
      <input class="field key-recorder" aria-label="New key" autofocus readOnly value={keys()} onKeyDown={onKeyDown} />
      <p class="dialog-detail" role="status">
        {note()}
      </p>
      <FormButtons
        accept="Use This Key"
        disabled={keys() === '' || isTyping()}
        onAccept={accept}
        onCancel={props.close}
      />
    </Dialog>
  );
}

export function KeyboardPage(): JSX.Element {
  const [recording, setRecording] = createSignal<Command>();
  const isChanged = (command: Command): boolean => command.id in settings['workbench.keys'];
  return (
    <>
      <ul class="key-list">
        <For each={matchingCommands()}>
          {(command) => (
            <li classList={{ changed: isChanged(command) }}>
              <span class="label" title={command.id}>
                {fullTitle(command)}
              </span>
              <For each={keysOf(command)}>{(keys) => <kbd>{keys}</kbd>}</For>
              <IconButton
                icon="edit"
                label={`Change the key of ${command.title}`}
                onClick={() => setRecording(command)}
              />
              <IconButton
                icon="close"
                label={`Remove the keys of ${command.title}`}
                disabled={keysOf(command).length === 0}
                onClick={() => setKeys(command, [])}
              />
              <IconButton
                icon="discard"
                label={`Reset the keys of ${command.title}`}
                disabled={!isChanged(command)}
                onClick={() => setKeys(command)}
              />
            </li>
          )}
        </For>
      </ul>
      <Show when={recording()} keyed>
        {(command) => <KeyRecorder command={command} close={() => setRecording(undefined)} />}
      </Show>
    </>
  );
}
