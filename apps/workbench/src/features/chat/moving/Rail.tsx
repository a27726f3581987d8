import { createMemo, createSignal, Index, type JSX, on, onCleanup, onMount, Show } from 'solid-js';
import { showMenu } from '../../../core/menus.ts';
import { conversation } from '../conversation.ts';

/** Bars nearer than this would touch. */
const BAR_PIXELS = 8;
const MARGIN_PIXELS = 24;
const LONGEST_LABEL = 70;

interface RailProps {
  /** The turns whose questions are marked. */
  turns: readonly number[];
  /** The turn in view. */
  current: number;
  onGo(turn: number): void;
}

function labelOf(turn: number | undefined): string {
  const letters = [...(conversation()?.turns[turn ?? -1]?.question ?? '').trim().slice(0, 300).replace(/\s+/g, ' ')];
  return letters.slice(0, LONGEST_LABEL).join('') + (letters.length > LONGEST_LABEL ? '…' : '');
}

/** A bar for each question, or for each ten or more of them when they don't fit. */
export function Rail(props: RailProps): JSX.Element {
  const [room, setRoom] = createSignal(50);
  const [pointed, setPointed] = createSignal<number>();
  const perBar = createMemo(() =>
    props.turns.length <= room() ? 1 : 10 * Math.ceil(props.turns.length / room() / 10),
  );
  const bars = createMemo(() =>
    Array.from({ length: Math.ceil(props.turns.length / perBar()) }, (_, bar) =>
      props.turns.slice(bar * perBar(), (bar + 1) * perBar()),
    ),
  );
  const currentBar = createMemo(() =>
    Math.max(
      0,
      bars().findLastIndex(([first = 0]) => first <= props.current),
    ),
  );
  let rail!: HTMLElement;

  onMount(() => {
    const observer = new ResizeObserver(() => {
      if (rail.clientHeight > 0) setRoom(Math.max(1, Math.floor((rail.clientHeight - MARGIN_PIXELS) / BAR_PIXELS)));
    });
    observer.observe(rail);
    onCleanup(() => observer.disconnect());
  });

  function press(bar: HTMLElement, turns: number[]): void {
    const { right, top } = bar.getBoundingClientRect();
    const entries = turns.map((turn) => ({ label: labelOf(turn), run: () => props.onGo(turn) }));
    if (entries.length === 1) entries[0]?.run();
    else showMenu({ label: 'Questions', entries, x: right + 8, y: top });
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const { previousElementSibling: ArrowUp, nextElementSibling: ArrowDown } = event.currentTarget;
    const next = { ArrowUp, ArrowDown, Home: rail.firstElementChild, End: rail.lastElementChild }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  }

  return (
    <nav ref={rail} class="chat-rail" aria-label="Questions">
      <Index each={bars()}>
        {(turns, index) => {
          // A question never changes, so this needn't follow the conversation.
          const label = createMemo(
            on(turns, ([first, ...others]) => labelOf(first) + (others.length > 0 ? ` and ${others.length} more` : '')),
          );
          return (
            <button
              type="button"
              aria-label={`Go to: ${label()}`}
              aria-current={index === currentBar()}
              tabIndex={index === currentBar() ? 0 : -1}
              style={{ '--swell': Math.max(0, 3 - Math.abs(index - (pointed() ?? -3))) }}
              onPointerEnter={() => setPointed(index)}
              onPointerLeave={() => setPointed(undefined)}
              onFocus={(event) => event.currentTarget.matches(':focus-visible') && setPointed(index)}
              onBlur={() => setPointed(undefined)}
              onKeyDown={onKeyDown}
              onClick={(event) => press(event.currentTarget, turns())}
            >
              <Show when={pointed() === index}>
                <span class="chat-rail-label">{label()}</span>
              </Show>
            </button>
          );
        }}
      </Index>
    </nav>
  );
}
