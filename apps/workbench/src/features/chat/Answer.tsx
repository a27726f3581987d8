import {
  answerText,
  type Ending,
  figure,
  INCOMPLETE_REASONS,
  isComplete,
  isUnfinished,
  MEDIA_NOUNS,
  type Section,
  stepIn,
  stepsOf,
  type Turn,
  textIn,
} from '@codalus/protocol';
import { createComputed, createSignal, For, Index, type JSX, lazy, Match, onCleanup, Show, Switch } from 'solid-js';
import { attempt, commandAction } from '../../core/commands.ts';
import type { NotificationAction } from '../../core/notifications.ts';
import { settings } from '../../core/session.ts';
import { type CodeNode, GrowingMarkdown } from '../../markdown/index.ts';
import { ActionButtons } from '../../ui/Banner.tsx';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { fixesFor } from '../ai/fixes.ts';
import { fork } from '../conversations/actions.ts';
import { CompactionRow } from '../conversations/parts.tsx';
import { Diagram } from './answers/Diagram.tsx';
import { ANSWER_PROSE, AnswerLink } from './answers/PathLinks.tsx';
import { Table } from './answers/Table.tsx';
import { continueWork, retry } from './asking.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { CopyButton } from './CopyButton.tsx';
import { tailOf } from './conversation.ts';
import { isReady } from './next-step.ts';
import { Plan, StepLine } from './Steps.tsx';

const AnswerMedia = lazy(() => import('../media/AnswerMedia.tsx'));

const AGENT_ENTRY_CODES = ['agent-sign-in', 'bad-entry', 'no-agent', 'program-not-found'];

/** A conversation that has outgrown its model can also start over. */
function fixesOf(code: string): NotificationAction[] {
  if (AGENT_ENTRY_CODES.includes(code)) return [commandAction('Manage Agents…', 'connect.manage')];
  const newChat = commandAction('New Chat', 'chat.new');
  return code === 'too-long' || code === 'empty-answer' ? [...fixesFor(code), newChat] : fixesFor(code);
}

/** Counts up, since a model on this machine can be silent for minutes. */
function Elapsed(props: { since?: number }): JSX.Element {
  const shownAt = Date.now();
  const [now, setNow] = createSignal(shownAt);
  const timer = setInterval(() => setNow(Date.now()), 1000);
  onCleanup(() => clearInterval(timer));
  const text = (): string => {
    const seconds = Math.floor((now() - (props.since ?? shownAt)) / 1000);
    if (seconds < 1) return '';
    return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  };
  return <span class="chat-elapsed">{text()}</span>;
}

function Thinking(props: { section: Section; since?: number }): JSX.Element {
  const [open, setOpen] = createSignal(false);
  return (
    <details class="chat-thinking" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name={open() ? 'chevron-down' : 'chevron-right'} />
        Thinking
        <Show when={props.since}>{(since) => <Elapsed since={since()} />}</Show>
      </summary>
      <Show when={open()}>
        <GrowingMarkdown
          text={textIn(props.section)}
          tail={tailOf(props.section)}
          complete={props.since === undefined}
        />
      </Show>
    </details>
  );
}

const END_ICONS: Partial<Record<Ending['stopReason'], string>> = { cancelled: 'debug-stop', steered: 'milestone' };

function EarlyEnd(props: { ending: Ending; hasText: boolean; onRetry?(): unknown }): JSX.Element {
  const { ending } = props;
  if (ending.stopReason === 'end_turn') return undefined;
  const failed = ending.stopReason === 'error';
  const goOn = ending.stopReason === 'max_turn_requests' ? [{ label: 'Continue', run: continueWork }] : [];
  const fixes = failed ? [...fixesOf(ending.code), { label: 'Try Again', run: () => props.onRetry?.() }] : goOn;
  return (
    <div class="chat-note" classList={{ failed }}>
      <Icon name={failed ? 'error' : (END_ICONS[ending.stopReason] ?? 'warning')} />
      <div>
        <p>{failed ? ending.message : INCOMPLETE_REASONS[ending.stopReason]}</p>
        <Show when={failed && props.hasText}>
          <p>The answer above is incomplete.</p>
        </Show>
        <Show when={fixes.length > 0 && props.onRetry}>
          <div class="chat-fixes">
            <ActionButtons actions={fixes} />
          </div>
        </Show>
      </div>
    </div>
  );
}

function usageOf({ usage }: Turn): string | undefined {
  if (usage?.input === undefined || usage.output === undefined) return undefined;
  return `${figure(usage.input)} tokens in, ${figure(usage.output)} out`;
}

function waitsForModel(turn: Turn): boolean {
  const last = turn.sections.at(-1)?.kind ?? 'step';
  const showsNothingNew = last === 'step' || (last === 'thought' && !settings['ai.chat.showThinking']);
  return showsNothingNew && !stepsOf(turn).some(isUnfinished);
}

function waitingText({ making }: Turn): string {
  if (!making) return 'Waiting for the model…';
  return `Making the ${MEDIA_NOUNS[making.kind]}…${making.percent ? ` ${Math.round(making.percent)}%,` : ''}`;
}

interface AnswerProps {
  turn: Turn;
  index: number;
  isLast: boolean;
  /** Some answer of the conversation is being written. */
  busy: boolean;
  children?: JSX.Element;
}

export function Answer(props: AnswerProps): JSX.Element {
  // Signals and not memos, whose every reader is visited at each chunk. All of the answer's code blocks read these.
  const [ending, setEnding] = createSignal<Ending>();
  const [complete, setComplete] = createSignal(false);
  createComputed(() => {
    setEnding(props.turn.ending);
    setComplete(isComplete(props.turn));
  });
  const hasText = (): boolean => props.turn.sections.some(({ kind }) => kind === 'message');
  const isGrowing = (section: number): boolean => !ending() && section === props.turn.sections.length - 1;
  const time = new Date(props.turn.time);
  const codeBlock = (code: { block: CodeNode }): JSX.Element => (
    <Show
      when={/^mermaid\b/i.test(code.block.info)}
      fallback={
        <CodeBlock block={code.block} turn={props.index} ended={ending() !== undefined} complete={complete()} />
      }
    >
      <Diagram block={code.block} ended={ending() !== undefined} />
    </Show>
  );

  return (
    <article class="chat-answer" aria-label="Answer" aria-busy={!ending()}>
      <div class="chat-byline">
        <Icon name="sparkle" />
        <span class="label" title={usageOf(props.turn)}>
          {props.turn.author ?? 'Assistant'}
        </span>
        <Show when={props.turn.external || props.turn.agentMode}>
          <span class="chip">{props.turn.external ? 'External agent' : 'Agent'}</span>
        </Show>
        <time dateTime={time.toISOString()}>{time.toLocaleTimeString([], { timeStyle: 'short' })}</time>
        <span class="chat-actions">
          <Show when={props.isLast && !props.busy && isReady()}>
            <IconButton icon="refresh" label="Retry" onClick={() => attempt(() => retry(props.index))} />
          </Show>
          <Show when={ending() && !props.turn.replaced}>
            <IconButton icon="git-branch" label="Fork from Here" onClick={() => attempt(() => fork(props.index))} />
          </Show>
          <Show when={hasText()}>
            <CopyButton label="Copy Answer" text={() => answerText(props.turn)} />
          </Show>
        </span>
      </div>
      <For each={props.turn.notices}>
        {(notice) => (
          <div class="chat-note">
            <Icon name="info" />
            <p>{notice}</p>
          </div>
        )}
      </For>
      <Show when={props.turn.plan?.length ? props.turn.plan : undefined}>{(plan) => <Plan entries={plan()} />}</Show>
      <Index each={props.turn.sections}>
        {(section, index) => (
          <Switch>
            <Match when={stepIn(section())}>
              {(step) => (
                <div class="chat-step-row" data-section={index}>
                  <StepLine step={step()} />
                </div>
              )}
            </Match>
            <Match when={section().kind === 'thought' && settings['ai.chat.showThinking']}>
              <Thinking section={section()} since={isGrowing(index) ? props.turn.time : undefined} />
            </Match>
            <Match when={section().kind === 'message'}>
              <div data-section={index}>
                <GrowingMarkdown
                  text={textIn(section())}
                  tail={tailOf(section())}
                  complete={!isGrowing(index)}
                  codeBlock={codeBlock}
                  link={AnswerLink}
                  prose={ANSWER_PROSE}
                  table={Table}
                />
              </div>
            </Match>
          </Switch>
        )}
      </Index>
      <Show when={props.turn.media}>
        <AnswerMedia turn={props.turn} index={props.index} />
      </Show>
      <Show when={!ending() && waitsForModel(props.turn)}>
        <div class="chat-note">
          <Icon name="loading" />
          <p>
            {waitingText(props.turn)} <Elapsed since={props.turn.sections.length === 0 ? props.turn.time : undefined} />
          </p>
        </div>
      </Show>
      <Show when={ending()}>{props.children}</Show>
      <Show when={ending()} keyed>
        {(shown) => (
          <EarlyEnd
            ending={shown}
            hasText={hasText()}
            onRetry={props.isLast && isReady() ? () => retry(props.index) : undefined}
          />
        )}
      </Show>
      <CompactionRow turn={props.turn} />
    </article>
  );
}
