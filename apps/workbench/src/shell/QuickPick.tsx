import { codeOf, messageOf } from '@codalus/protocol';
import {
  batch,
  createComputed,
  createEffect,
  createMemo,
  createSignal,
  For,
  type JSX,
  on,
  onCleanup,
  onMount,
  Show,
  untrack,
} from 'solid-js';
import { attempt } from '../core/commands.ts';
import { type OpenPick, openPick, type PickItem } from '../core/quick-pick.ts';
import { Highlighted } from '../ui/Highlighted.tsx';
import { Icon } from '../ui/Icon.tsx';

const MOST_ROWS = 300;
const PAGE = 10;
/** Most answers come sooner, and starting the moving bar would only hold them up. */
const SLOW_MILLISECONDS = 150;

function QuickPick(props: { pick: OpenPick }): JSX.Element {
  const { pick } = props;
  const [text, setText] = createSignal(pick.value);
  const [items, setItems] = createSignal<PickItem[]>([]);
  const [active, setActive] = createSignal(0);
  const [busy, setBusy] = createSignal(false);
  const [slow, setSlow] = createSignal(false);
  const [problem, setProblem] = createSignal<string>();
  const mode = createMemo(() => pick.resolve?.(text()));
  let input!: HTMLInputElement;
  /** Enter was pressed before the items for the text had come. */
  let acceptOnArrival = false;
  let itemsAreCurrent = false;

  function show(found: PickItem[], done: boolean): void {
    // When a live list changes, the rows that stay keep their elements, and one that the user moved to stays chosen.
    const known = new Map(itemsAreCurrent && mode()?.source.live ? items().map((item) => [item.label, item]) : []);
    const rows = found.slice(0, MOST_ROWS).map((item) => known.get(item.label) ?? item);
    const index = known.size > 0 && active() > 0 ? rows.indexOf(items()[active()] as PickItem) : active();
    batch(() => {
      setItems(rows);
      setActive(itemsAreCurrent && rows[index] ? index : 0);
      setBusy(!done);
    });
    itemsAreCurrent = done || found.length > 0;
    if (done && acceptOnArrival) accept();
  }

  async function search(signal: AbortSignal): Promise<void> {
    const found = untrack(mode);
    setBusy(true);
    try {
      const update = (early: PickItem[]): void => void (signal.aborted || show(early, false));
      const all = (await found?.source.items(found.query, signal, update)) ?? [];
      if (!signal.aborted) show(all, true);
    } catch (error) {
      if (signal.aborted) return;
      if (codeOf(error) !== 'cancelled') setProblem(messageOf(error));
      show([], true);
    }
  }

  createEffect(
    on(text, () => {
      setProblem(undefined);
      acceptOnArrival = false;
      itemsAreCurrent = false;
      if (pick.input) return;
      createComputed(() => {
        const controller = new AbortController();
        onCleanup(() => controller.abort());
        const start = (): void => void search(controller.signal);
        if (untrack(mode)?.source.live) start();
        else untrack(start);
      });
    }),
  );
  createEffect(() => {
    if (!busy()) return void setSlow(false);
    const timer = setTimeout(setSlow, SLOW_MILLISECONDS, true);
    onCleanup(() => clearTimeout(timer));
  });
  createEffect(() => document.getElementById(`pick-${active()}`)?.scrollIntoView({ block: 'nearest' }));
  onMount(() => {
    input.focus();
    if (pick.input) input.select();
  });

  function choose(item: PickItem | undefined): void {
    if (item?.completes !== undefined) setText(item.completes);
    else if (item) {
      pick.finish(item);
      void attempt(() => item.run?.());
    }
  }

  function accept(): void {
    acceptOnArrival = !pick.input && !itemsAreCurrent;
    if (pick.input && !setProblem(pick.input.validate?.(text()))) pick.finish(text());
    else if (itemsAreCurrent) choose(items()[active()]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    const count = items().length;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE }[event.key];
    if (step && Math.abs(step) === 1) setActive((index) => (index + step + count) % count || 0);
    else if (step) setActive((index) => Math.max(0, Math.min(count - 1, index + step)));
    else if (event.key === 'Enter') accept();
    else if (event.key === 'Escape') pick.finish();
    else if (event.key === 'Tab') setText((typed) => items()[active()]?.completes ?? typed);
    else return;
    event.preventDefault();
  }

  const note = (): string | undefined => {
    if (pick.input) return pick.input.prompt;
    return items().length === 0 && !busy() ? (mode()?.source.emptyText ?? 'Nothing matches.') : undefined;
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a click on the frame must leave the focus in the box
    <div class="quick-pick" onMouseDown={(event) => event.target !== input && event.preventDefault()}>
      <Show when={pick.title}>
        <div class="quick-pick-title">{pick.title}</div>
      </Show>
      <div class="quick-pick-box" classList={{ busy: slow() }}>
        <input
          ref={input}
          type={pick.input?.password ? 'password' : 'text'}
          {...(pick.input
            ? {}
            : {
                role: 'combobox',
                'aria-expanded': items().length > 0,
                'aria-controls': 'pick-list',
                'aria-activedescendant': items().length > 0 ? `pick-${active()}` : undefined,
              })}
          aria-label={pick.label}
          placeholder={pick.input?.placeholder ?? mode()?.source.placeholder}
          value={text()}
          spellcheck={false}
          autocomplete="off"
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
          // Switching to another program, say to copy a key, keeps the box open.
          onBlur={() => document.hasFocus() && queueMicrotask(() => pick.finish())}
        />
      </div>
      <Show when={problem() ?? note()}>
        <div class="quick-pick-note" classList={{ 'tone-danger': problem() !== undefined }} role="status">
          {problem() ?? note()}
        </div>
      </Show>
      <div id="pick-list" class="quick-pick-list" role="listbox" aria-label="Results" hidden={items().length === 0}>
        <For each={items()}>
          {(item, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the box has the focus and the keys
            <div id={`pick-${index()}`} role="option" aria-selected={index() === active()} onClick={() => choose(item)}>
              <Show when={item.icon}>{(icon) => <Icon name={icon()} />}</Show>
              <span class="label">
                <Highlighted text={item.label} matches={item.matches} />
              </span>
              <span class="description">{item.description}</span>
              <kbd>{item.hint}</kbd>
            </div>
          )}
        </For>
      </div>
    </div>
  );
}

export function QuickPickLayer(): JSX.Element {
  return (
    <Show when={openPick()} keyed>
      {(pick) => <QuickPick pick={pick} />}
    </Show>
  );
}
