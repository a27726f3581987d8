import { type ContextShare, type ContextUse, figure, isBusy } from '@codalus/protocol';
import { createMemo, For, type JSX, Show } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { inputBox } from '../../core/quick-pick.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { conversation } from '../chat/conversation.ts';
import { compact, compactLocally } from './actions.ts';
import { contextShown, setContextShown } from './panels.ts';
import { shortCount } from './wording.ts';

const SHARES: Record<ContextShare, string> = {
  instructions: 'Instructions',
  rules: 'Rules and skills',
  tools: 'Tool definitions',
  messages: 'Questions and answers',
  attachments: 'Attachments',
  results: 'Tool calls and results',
};

const percentOf = ({ used, size }: ContextUse): number | undefined =>
  size ? Math.min(100, Math.floor((100 * used) / size)) : undefined;

function toneOf(use: ContextUse): string {
  const percent = percentOf(use) ?? 0;
  if (percent >= 90) return 'tone-danger';
  return percent >= 70 ? 'tone-warning' : '';
}

function inWords(use: ContextUse): string {
  return use.size
    ? `${figure(use.used)} of ${figure(use.size)} tokens (${percentOf(use)}%)`
    : `${figure(use.used)} tokens`;
}

async function stateWindow(model: string): Promise<void> {
  const tokensIn = (text: string): number => Number(text.replace(/[\s,_]/g, '').replace(/k$/i, 'e3'));
  const typed = await inputBox({
    title: `Context Window of ${model}`,
    prompt: 'How many tokens does the model hold? It counts from the next question.',
    placeholder: '32000',
    validate: (text) =>
      Number.isSafeInteger(tokensIn(text)) && tokensIn(text) >= 1000 ? undefined : 'Type a whole number, 1000 or more.',
  });
  if (typed === undefined) return;
  const value = { ...settings['ai.chat.contextWindows'], [model]: tokensIn(typed) };
  await writeSetting('ai.chat.contextWindows', value);
}

function closeThen(action: () => unknown): void {
  setContextShown(false);
  void attempt(action);
}

function Breakdown(props: { use: ContextUse }): JSX.Element {
  const shares = (): [ContextShare, number][] =>
    (Object.keys(SHARES) as ContextShare[]).flatMap((share) => {
      const tokens = props.use.parts?.[share];
      return tokens ? [[share, tokens]] : [];
    });
  const width = (tokens: number): string => `${(100 * tokens) / Math.max(props.use.size ?? 0, props.use.used)}%`;
  const model = (): string | undefined => conversation()?.turns.findLast(({ author }) => author)?.author;
  return (
    <>
      <p class={`context-total ${toneOf(props.use)}`}>{inWords(props.use)}</p>
      <div class="context-bar" aria-hidden="true">
        <For each={shares()} fallback={<span style={{ width: width(props.use.used) }} />}>
          {([share, tokens]) => <span data-share={share} style={{ width: width(tokens) }} />}
        </For>
      </div>
      <dl class="context-figures">
        <For each={shares()}>
          {([share, tokens]) => (
            <>
              <dt data-share={share}>{SHARES[share]}</dt>
              <dd>{figure(tokens)}</dd>
            </>
          )}
        </For>
      </dl>
      <Show when={!props.use.size && props.use.parts && model()}>
        {(name) => (
          <p class="dialog-detail">
            The server doesn't say how much {name()} holds.{' '}
            <button type="button" class="link" onClick={() => closeThen(() => stateWindow(name()))}>
              Set Its Window…
            </button>
          </p>
        )}
      </Show>
    </>
  );
}

function ContextDialog(): JSX.Element {
  const spent = (key: 'input' | 'output' | 'cacheRead'): number =>
    conversation()?.turns.reduce((sum, { usage }) => sum + (usage?.[key] ?? 0), 0) ?? 0;
  const canCompact = (): boolean => {
    const state = conversation();
    return state !== undefined && state.turns.length > 0 && !isBusy(state);
  };
  return (
    <Dialog label="Context" class="context-dialog" onCancel={() => setContextShown(false)}>
      <h2>Context</h2>
      <Show
        when={conversation()?.contextUse}
        fallback={<p class="dialog-detail">Ask something, and this shows how full the model's window is.</p>}
      >
        {(use) => <Breakdown use={use()} />}
      </Show>
      <Show when={spent('input') + spent('output') > 0}>
        <h3>Used in this conversation</h3>
        <dl class="context-figures">
          <dt>Input</dt>
          <dd>{figure(spent('input'))}</dd>
          <Show when={spent('cacheRead') > 0}>
            <dt>Of that, read from the cache</dt>
            <dd>{figure(spent('cacheRead'))}</dd>
          </Show>
          <dt>Output</dt>
          <dd>{figure(spent('output'))}</dd>
          <dt>Total</dt>
          <dd>{figure(spent('input') + spent('output'))}</dd>
        </dl>
      </Show>
      <div class="dialog-buttons">
        <Show when={conversation()?.agent === undefined}>
          <button
            type="button"
            class="button"
            title="Shorten old reads, logs and attachments here, without asking the model"
            disabled={!canCompact()}
            onClick={() => closeThen(compactLocally)}
          >
            Compact
          </button>
          <button
            type="button"
            class="button"
            title="Have the model write a summary, which is sent in place of the conversation so far"
            disabled={!canCompact()}
            onClick={() => closeThen(compact)}
          >
            Summarise
          </button>
        </Show>
        <button type="button" class="button" autofocus onClick={() => setContextShown(false)}>
          Close
        </button>
      </div>
    </Dialog>
  );
}

export function ContextGauge(): JSX.Element {
  const current = createMemo(() => conversation()?.contextUse);
  return (
    <>
      <Show when={current()}>
        {(use) => (
          <button
            type="button"
            class={`context-gauge ${toneOf(use())}`}
            aria-label={`Context: ${inWords(use())}`}
            title={`Context: ${inWords(use())}`}
            onClick={() => setContextShown(true)}
          >
            <span class="context-ring" style={{ '--filled': `${percentOf(use()) ?? 0}%` }} />
            {use().size ? `${percentOf(use())}%` : shortCount(use().used)}
          </button>
        )}
      </Show>
      <Show when={contextShown()}>
        <ContextDialog />
      </Show>
    </>
  );
}
