import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, untrack } from 'solid-js';
import { IconButton } from '../../../ui/Icon.tsx';
import { conversation } from '../conversation.ts';
import { isComposing } from '../keys.ts';
import { findRequest, setFindRequest } from './finding.ts';
import { highlight, rangesIn, reveal } from './highlights.ts';
import { findMatches, type Match, MOST_MATCHES, patternFor } from './matches.ts';
import type { Row } from './rows.ts';

/** While an answer grows, its matches are counted this often. */
const RECOUNT_MILLISECONDS = 400;
/** The list corrects its guesses of rows' heights for a few frames after a jump. */
const SETTLING_FRAMES = 20;

interface FindBarProps {
  scroller: HTMLElement;
  rows: readonly Row[];
  /** The row that is being read. */
  rowInView(): Row;
  /** Stops following the answer, and has the list draw the row if it hasn't. */
  bringIn(row: Row): void;
}

const isSame = (a: Match, b: Match | undefined): boolean =>
  a.row === b?.row && a.section === b.section && a.ordinal === b.ordinal;

export function FindBar(props: FindBarProps): JSX.Element {
  const [query, setQuery] = createSignal('');
  const [turns, setTurns] = createSignal(conversation()?.turns ?? []);
  const matches = createMemo(() => findMatches(turns(), props.rows, query()));
  const [current, setCurrent] = createSignal<Match>();
  const position = createMemo(() => matches().findIndex((match) => isSame(match, current())));
  const opener = document.activeElement;
  let input!: HTMLInputElement;
  let frame: number | undefined;
  let settling = 0;

  function paint(): void {
    frame = undefined;
    const pattern = query().trim() === '' ? undefined : patternFor(query());
    const { row, section, ordinal = 0 } = current() ?? {};
    const all: Range[] = [];
    let chosen: Range | undefined;
    for (const element of pattern ? props.scroller.querySelectorAll<HTMLElement>('[data-section]') : []) {
      const ranges = rangesIn(element, pattern as RegExp).slice(0, MOST_MATCHES);
      all.push(...ranges);
      const isChosen = element.closest(`[data-row="${row}"]`) && element.dataset.section === String(section);
      if (isChosen) chosen = ranges[ordinal] ?? ranges.at(-1);
    }
    highlight('chat-match', all.slice(0, MOST_MATCHES));
    highlight('chat-current-match', chosen ? [chosen] : []);
    if (settling === 0) return;
    settling--;
    if (chosen) reveal(chosen, props.scroller);
    repaint();
  }

  function repaint(): void {
    frame ??= requestAnimationFrame(paint);
  }

  function goTo(match: Match | undefined): void {
    setCurrent(match);
    if (match) props.bringIn(match.row);
    settling = match ? SETTLING_FRAMES : 0;
    repaint();
  }

  const step = (by: number): void => goTo(matches().at((position() + by) % matches().length));

  function close(): void {
    setFindRequest(undefined);
    (opener instanceof HTMLElement && opener.isConnected ? opener : props.scroller).focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && event.target === input) step(event.shiftKey ? -1 : 1);
  }

  createEffect(
    on(query, () => {
      const from = untrack(current)?.row ?? props.rowInView();
      goTo(matches().find(({ row }) => row >= from) ?? matches().at(-1));
    }),
  );
  createEffect(
    on(findRequest, (request) => {
      if (request?.selected) setQuery(request.selected);
      input.value = query();
      input.focus();
      input.select();
    }),
  );
  const timer = setInterval(() => setTurns(conversation()?.turns ?? []), RECOUNT_MILLISECONDS);
  const observer = new MutationObserver(repaint);
  observer.observe(props.scroller, { subtree: true, childList: true, characterData: true });
  onCleanup(() => {
    clearInterval(timer);
    observer.disconnect();
    if (frame !== undefined) cancelAnimationFrame(frame);
    for (const name of ['chat-match', 'chat-current-match'] as const) highlight(name, []);
  });

  function tally(): string {
    const { length } = matches();
    if (length === 0) return query().trim() === '' ? '' : 'No matches';
    return `${position() < 0 ? '?' : position() + 1} of ${length}${length === MOST_MATCHES ? '+' : ''}`;
  }

  return (
    <search class="chat-find" onKeyDown={onKeyDown}>
      <input
        ref={input}
        class="field small"
        aria-label="Find in Conversation"
        placeholder="Find"
        spellcheck={false}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <output class="description">{tally()}</output>
      <IconButton icon="arrow-up" label="Previous Match" disabled={matches().length === 0} onClick={() => step(-1)} />
      <IconButton icon="arrow-down" label="Next Match" disabled={matches().length === 0} onClick={() => step(1)} />
      <IconButton icon="close" label="Close Find" onClick={close} />
    </search>
  );
}
