import { onResize } from '../../../ui/resizing.ts';
import '../debug.css';
import type { ConsoleBatch, ConsoleEntry } from '@codalus/protocol';
import { createEffect, createSignal, For, type JSX, onCleanup, Show } from 'solid-js';
import { attempt } from '../../../core/commands.ts';
import { host, onReconnect } from '../../../core/host.ts';
import { keyLabel } from '../../../core/keys.ts';
import { showUnlessDisconnected } from '../../../core/notifications.ts';
import { Icon, IconButton } from '../../../ui/Icon.tsx';
import { focus, noteValueChange } from '../focus.ts';
import { isDebugging } from '../state.ts';
import { LinkedText } from './LinkedText.tsx';
import { VariableTree } from './VariableTree.tsx';

function Entry(props: { entry: ConsoleEntry }): JSX.Element {
  const { kind, text, children } = props.entry;
  const roots = [{ name: '', value: text, children }];
  return (
    <span class={`console-${kind}`}>
      {children ? <VariableTree label="Result" roots={roots} fitRows={12} /> : <LinkedText text={text} />}
    </span>
  );
}

function Prompt(): JSX.Element {
  const history: string[] = [];
  let position = 0;

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    const box = event.currentTarget;
    const step = box.value.includes('\n') ? undefined : { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      position = Math.max(0, Math.min(history.length, position + step));
      box.value = history[position] ?? '';
    } else if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) {
      const expression = box.value.trim();
      if (expression)
        void attempt(() => host.debug.submit({ expression, frameId: focus()?.frame?.id }).then(noteValueChange));
      if (expression && expression !== history.at(-1)) history.push(expression);
      position = history.length;
      box.value = '';
    } else return;
    event.preventDefault();
  }

  return (
    <div class="console-prompt">
      <Icon name="chevron-right" class="tone-muted" />
      <textarea
        rows={1}
        data-autofocus
        spellcheck={false}
        aria-label="Expression"
        placeholder={isDebugging() ? 'Evaluate an expression' : 'Start debugging to evaluate expressions'}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}

export function ConsoleView(props: { visible: boolean }): JSX.Element {
  const [entries, setEntries] = createSignal<ConsoleEntry[]>([]);
  let log!: HTMLDivElement;

  let followsEnd = true;
  let lastTop = 0;

  function take({ entries: added, oldestId }: ConsoleBatch): void {
    setEntries((all) => {
      const byId = new Map([...added, ...all].map((entry) => [entry.id, entry]));
      return [...byId.values()].filter(({ id }) => id >= oldestId).sort((one, other) => one.id - other.id);
    });
  }
  const load = (): Promise<void> =>
    host.debug.console().then((all) => take({ entries: all, oldestId: all[0]?.id ?? 0 }), showUnlessDisconnected);
  onCleanup(host.debug.on('printed', take));
  onCleanup(onReconnect(() => setEntries([]) && load()));
  void load();

  const showEnd = (): void => void (followsEnd && log.scrollTo({ top: log.scrollHeight }));

  createEffect(() => entries() && props.visible && showEnd());

  return (
    <>
      <div class="view-actions">
        <IconButton icon="clear-all" label="Clear Console" onClick={() => attempt(() => host.debug.clearConsole())} />
      </div>
      <div
        ref={log}
        class="debug-console"
        role="log"
        aria-label="Program output"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        tabIndex={0}
        onScroll={() => {
          // More may have been printed since the end was scrolled to, so only going up lets go of it.
          followsEnd =
            log.scrollHeight - log.scrollTop - log.clientHeight < 24 || (followsEnd && log.scrollTop >= lastTop);
          lastTop = log.scrollTop;
        }}
      >
        <div ref={onResize(showEnd)}>
          <For each={entries()}>{(entry) => <Entry entry={entry} />}</For>
        </div>
        <Show when={entries().length === 0 && !isDebugging()}>
          <p class="debug-hint">A program's output shows here. Press {keyLabel('debug.start')} to start debugging.</p>
        </Show>
      </div>
      <Prompt />
    </>
  );
}
