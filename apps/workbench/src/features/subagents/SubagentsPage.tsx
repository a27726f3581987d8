import { count, figure, isBusy, type SubagentTrace, stepsOf, titleOf, tokensOf } from '@codalus/protocol';
import { createMemo, createSignal, Index, type JSX, Show } from 'solid-js';
import { attempt, runCommand } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { changesOf, startRestore } from '../changes/state.ts';
import { conversation, followConversation } from '../chat/conversation.ts';
import { openOptions } from '../options/page.ts';
import { isAtWork, standingOf } from './standing.ts';
import './subagents.css';
import { Trace } from './Trace.tsx';

function tokensInAndOut({ turns }: SubagentTrace): string {
  const sum = (side: 'input' | 'output'): number => turns.reduce((all, { usage }) => all + (usage?.[side] ?? 0), 0);
  return `${count(sum('input'), 'token')} in, ${figure(sum('output'))} out`;
}

function Details(props: { conversation: string; busy: boolean; subagent: SubagentTrace }): JSX.Element {
  const name = (): string => props.subagent.name;
  const hasChanges = (): boolean =>
    changesOf(props.conversation).turns.some(({ files }) =>
      files.some((file) => file.subagents?.includes(name()) && file.reverted !== 'wholly'),
    );
  const facts = (): string =>
    [props.subagent.turns.at(-1)?.author, !props.subagent.writes && 'only reads', tokensInAndOut(props.subagent)]
      .filter(Boolean)
      .join(' · ');
  return (
    <section class="subagent-details" aria-label={`Trace of ${name()}`}>
      <header>
        <h2 class="label">{name()}</h2>
        <span class="description">{facts()}</span>
        <Show when={hasChanges()}>
          <button
            type="button"
            class="button small"
            disabled={props.busy}
            title={props.busy ? 'Once the answer has ended' : undefined}
            onClick={() =>
              startRestore(() => host.changes.rewind({ conversation: props.conversation, turn: 0, subagent: name() }))
            }
          >
            Revert Its Changes…
          </button>
        </Show>
        <Show when={isAtWork(props.subagent)}>
          <button
            type="button"
            class="button small"
            onClick={() => attempt(() => host.subagents.stop({ conversation: props.conversation, name: name() }))}
          >
            <Icon name="debug-stop" />
            Stop
          </button>
        </Show>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="subagent-trace" tabIndex={0}>
        <Index each={props.subagent.turns}>{(turn) => <Trace turn={turn()} />}</Index>
      </div>
    </section>
  );
}

function Row(props: { subagent: SubagentTrace; isChosen: boolean; onChoose(): void }): JSX.Element {
  const standing = createMemo(() => standingOf(props.subagent));
  const steps = (): number => props.subagent.turns.flatMap(stepsOf).length;
  return (
    <li>
      <button type="button" aria-current={props.isChosen} onClick={props.onChoose}>
        <Icon name={standing().icon} class={standing().tone && `tone-${standing().tone}`} />
        <span class="label">{props.subagent.name}</span>{' '}
        <span class="description">
          {standing().label} · {count(steps(), 'step')} · {count(tokensOf(props.subagent.turns), 'token')}
        </span>
      </button>
    </li>
  );
}

function Nothing(): JSX.Element {
  return (
    <div class="empty-state">
      <Icon name="organization" />
      <h3>No subagents in this conversation</h3>
      <p>Turn on Agent in AI Chat, and ask it to split a task among subagents. Their steps and tokens appear here.</p>
      <button type="button" class="button primary" onClick={() => runCommand('chat.open')}>
        Open AI Chat
      </button>
    </div>
  );
}

/** The subagents of the conversation that the chat shows. */
export function SubagentsPage(): JSX.Element {
  followConversation();
  const [chosen, choose] = createSignal<string>();
  const all = createMemo(() => conversation()?.subagents ?? []);
  const shown = createMemo(() => all().find(({ name }) => name === chosen()) ?? all()[0]);
  return (
    <section class="subagents" aria-label="Subagents">
      <Show when={shown() && conversation()} fallback={<Nothing />}>
        {(state) => (
          <>
            <nav aria-label="Subagents of this conversation">
              <header>
                <span class="description" title={titleOf(state())}>
                  {titleOf(state())}
                </span>
                <IconButton
                  icon="settings-gear"
                  label="Subagent Options"
                  onClick={() => openOptions('AI: Subagents')}
                />
              </header>
              <ul>
                <Index each={all()}>
                  {(each) => (
                    <Row subagent={each()} isChosen={each() === shown()} onChoose={() => choose(each().name)} />
                  )}
                </Index>
              </ul>
            </nav>
            <Show when={shown()}>
              {(subagent) => <Details conversation={state().id} busy={isBusy(state())} subagent={subagent()} />}
            </Show>
          </>
        )}
      </Show>
    </section>
  );
}
