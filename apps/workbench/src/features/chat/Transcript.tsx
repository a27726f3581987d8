import { count } from '@codalus/protocol';
import { createMemo, createSignal, type JSX, on, onCleanup, Show } from 'solid-js';
import { Virtualizer, type VirtualizerHandle } from 'virtua/solid';
import { Icon } from '../../ui/Icon.tsx';
import { BetweenCard } from '../agents/BetweenCard.tsx';
import { ChangeCard } from '../changes/ChangeCard.tsx';
import { LoggedCard } from '../changes/LoggedCard.tsx';
import { RewindButton } from '../changes/RewindButton.tsx';
import { Answer } from './Answer.tsx';
import { onAsked } from './asking.ts';
import { conversation, isAnswering } from './conversation.ts';
import { stopOnEscape } from './keys.ts';
import './messages.css';
import { FindBar } from './moving/FindBar.tsx';
import { findRequest, setFindRequest } from './moving/finding.ts';
import { createFollower } from './moving/follower.ts';
import './moving/moving.css';
import { Rail } from './moving/Rail.tsx';
import { isQuestion, type Row, rowsOf, turnOf } from './moving/rows.ts';
import { Question } from './Question.tsx';
import { SentDialog } from './SentDialog.tsx';

/** For a screen reader, which would otherwise read out every chunk and every row that scrolls in. */
function announcement(): string {
  const turn = conversation()?.turns.at(-1);
  if (!turn?.ending) return turn ? 'Answering.' : '';
  if (turn.ending.stopReason === 'error') return 'The answer failed.';
  return turn.ending.stopReason === 'end_turn' ? 'The answer is complete.' : 'The answer ended early.';
}

function ReplacedRun(props: { first: number; unfolded: boolean; onToggle(): void }): JSX.Element {
  const length = (): number =>
    conversation()
      ?.turns.slice(props.first)
      .findIndex(({ replaced }) => !replaced) ?? 0;
  const size = createMemo(
    on(
      createMemo(() => conversation()?.turns.length),
      length,
    ),
  );
  return (
    <button type="button" class="chat-replaced" aria-expanded={props.unfolded} onClick={props.onToggle}>
      <Icon name={props.unfolded ? 'chevron-down' : 'chevron-right'} />
      {count(size(), 'replaced question')}
    </button>
  );
}

export function Transcript(props: { id: string }): JSX.Element {
  let scroller!: HTMLDivElement;
  let list: VirtualizerHandle | undefined;
  const follower = createFollower(() => scroller);
  const [turnToShow, showTurn] = createSignal<{ index: number }>();
  // Here and not in its row, which is dropped when it scrolls out of view.
  const [edit, setEdit] = createSignal<{ turn: number; text: string }>();
  const [unfolded, setUnfolded] = createSignal<ReadonlySet<Row>>(new Set());
  const [topRow, setTopRow] = createSignal<Row>(0);
  const busy = createMemo(isAnswering);
  // Turns are replaced only as one is added, so a chunk redraws nothing but its own answer.
  const turnCount = createMemo(() => conversation()?.turns.length ?? 0);
  const inherited = createMemo(() => conversation()?.inherited ?? 0);
  const rows = createMemo(on([turnCount, unfolded], () => rowsOf(conversation()?.turns ?? [], unfolded())));
  const rowInView = createMemo(() => (follower.following() ? (rows().at(-1) ?? 0) : topRow()));
  const questions = createMemo(
    on(rows, (all) =>
      all
        .filter(isQuestion)
        .map(turnOf)
        .filter((turn) => !conversation()?.turns[turn]?.replaced),
    ),
  );
  onCleanup(onAsked(follower.follow));
  onCleanup(() => setFindRequest(undefined));

  function goTo(row: Row): void {
    follower.letGo();
    list?.scrollToIndex(rows().indexOf(row));
  }

  function bringIn(row: Row): void {
    if (scroller.querySelector(`[data-row="${row}"]`)) follower.letGo();
    else goTo(row);
  }

  function onScroll(): void {
    follower.onScroll();
    setTopRow(rows()[list?.findItemIndex(scroller.scrollTop + 1) ?? 0] ?? 0);
  }

  /** The browser's own animated jump falls short, since rows turn out another size on the way. */
  function onKeyDown(event: KeyboardEvent): void {
    stopOnEscape(event);
    if (event.target !== scroller || (event.key !== 'Home' && event.key !== 'End')) return;
    event.preventDefault();
    if (event.key === 'End') follower.follow();
    else if (scroller.scrollTop > 0) goTo(rows()[0] ?? 0);
  }

  function toggle(run: Row): void {
    follower.letGo(!unfolded().has(run));
    setUnfolded((runs) => new Set(runs.has(run) ? [...runs].filter((other) => other !== run) : [...runs, run]));
  }

  function drawRow(row: Row): JSX.Element {
    const index = turnOf(row);
    if (row < 0) return <ReplacedRun first={index} unfolded={unfolded().has(row)} onToggle={() => toggle(row)} />;
    return (
      <Show when={conversation()?.turns[index]}>
        {(turn) => (
          <div data-row={row} classList={{ replaced: turn().replaced }}>
            {isQuestion(row) ? (
              <Question
                turn={turn()}
                index={index}
                later={questions().length - 1 - questions().indexOf(index)}
                busy={busy()}
                edited={edit()?.turn === index ? edit()?.text : undefined}
                onEdit={(text) => setEdit(text === undefined ? undefined : { turn: index, text })}
                onShowSent={() => showTurn({ index })}
              >
                <RewindButton conversation={props.id} turn={index} busy={busy()} />
              </Question>
            ) : (
              <Answer turn={turn()} index={index} isLast={index === turnCount() - 1} busy={busy()}>
                <Show when={index >= inherited()} fallback={<LoggedCard turn={index} />}>
                  <ChangeCard conversation={props.id} turn={index} busy={busy()} />
                </Show>
                <BetweenCard conversation={props.id} turn={index} busy={busy()} />
              </Answer>
            )}
          </div>
        )}
      </Show>
    );
  }

  const log = (
    <div
      ref={scroller}
      class="chat-log"
      role="log"
      aria-label="Conversation"
      aria-live="off"
      tabIndex={turnCount() > 0 ? 0 : undefined}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <Virtualizer
        ref={(handle) => {
          list = handle;
        }}
        data={rows()}
        bufferSize={300}
      >
        {drawRow}
      </Virtualizer>
    </div>
  );

  return (
    <div class="chat-transcript">
      <Show when={findRequest()}>
        <FindBar scroller={scroller} rows={rows()} rowInView={rowInView} bringIn={bringIn} />
      </Show>
      <div class="chat-log-frame">
        {log}
        <Show when={questions().length > 1}>
          <Rail turns={questions()} current={turnOf(rowInView())} onGo={(turn) => goTo(2 * turn)} />
        </Show>
      </div>
      <Show when={!follower.following()}>
        <button type="button" class="button small chat-jump" onClick={follower.follow}>
          <Icon name="arrow-down" />
          Jump to Latest
        </button>
      </Show>
      <span class="visually-hidden" aria-live="polite">
        {announcement()}
      </span>
      <Show when={turnToShow()} keyed>
        {({ index }) => <SentDialog turn={index} onClose={() => showTurn(undefined)} />}
      </Show>
    </div>
  );
}
