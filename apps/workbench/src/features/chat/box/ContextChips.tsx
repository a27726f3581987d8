import { type ContextPreview, figure } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, For, type JSX, on, onCleanup, Show } from 'solid-js';
import { host } from '../../../core/host.ts';
import { showContextMenu } from '../../../core/menus.ts';
import { showUnlessDisconnected } from '../../../core/notifications.ts';
import { connected, settings, trust } from '../../../core/session.ts';
import { Icon } from '../../../ui/Icon.tsx';
import { externalAgent } from '../../agents/chat-parts.tsx';
import { RulesChip } from '../../guidance/RulesChip.tsx';
import {
  attachedContext,
  type ContextSource,
  chooseSources,
  contextSources,
  isAttached,
  setSourceDetails,
  sourceDetails,
} from '../context-sources.ts';
import { isReady, nextStep } from '../next-step.ts';
import { detailEntries, tokensIn } from './AttachmentChips.tsx';
import { attached } from './draft.ts';

/** Dragging out a selection asks the host at most this often. */
const PREVIEW_MILLISECONDS = 60;

function createPreview(wanted: () => boolean): () => ContextPreview | undefined {
  const [preview, setPreview] = createSignal<ContextPreview>();
  const [hostChanged, noteHostChanged] = createSignal(undefined, { equals: false });
  const requests = createMemo(() => (wanted() ? JSON.stringify(attachedContext()) : undefined));
  let timer: number | undefined;
  let latest = 0;

  async function refresh(): Promise<void> {
    timer = undefined;
    const mine = ++latest;
    const next = wanted() ? await host.chat.previewContext({ context: attachedContext() }) : undefined;
    if (mine === latest) setPreview(next);
  }

  createEffect(
    on([requests, hostChanged, trust, connected, () => settings['ai.chat.maxContextCharacters']], () => {
      timer ??= setTimeout(() => refresh().catch(showUnlessDisconnected), PREVIEW_MILLISECONDS);
    }),
  );
  onCleanup(host.gate.on('rulesChanged', () => noteHostChanged()));
  const whenAttached = (kind: string) => (): void => {
    if (attachedContext().some((request) => request.kind === kind)) noteHostChanged();
  };
  onCleanup(host.diagnostics.on('changed', whenAttached('errors')));
  onCleanup(host.solution.on('stateChanged', whenAttached('build-output')));
  onCleanup(() => clearTimeout(timer));
  return preview;
}

function ContextLine(props: { preview: ContextPreview }): JSX.Element {
  const sent = (): string[] => props.preview.sent;
  const leftOut = (): ContextPreview['leftOut'] => props.preview.leftOut;
  return (
    <>
      {sent().length > 0
        ? `Will send: ${sent().join(', ')}.`
        : `Nothing ${attached().length > 0 ? 'else ' : ''}is attached.`}
      <Show when={props.preview.characters}>
        {(size) => <span class="chat-context-size"> {tokensIn(size())}.</span>}
      </Show>
      <Show when={props.preview.cutTo !== undefined}>
        <span class="tone-warning"> Cut to {figure(props.preview.cutTo ?? 0)} characters.</span>
      </Show>
      <Show when={leftOut().length > 0}>
        <span
          class="tone-warning"
          title={leftOut()
            .map(({ label, reason }) => `${label}: ${reason}`)
            .join('\n')}
        >
          {' '}
          Won't send:{' '}
          {leftOut()
            .map(({ label }) => label)
            .join(', ')}
          .
        </span>
      </Show>
    </>
  );
}

function offerDetail(event: MouseEvent, { id, hasDetail }: ContextSource): void {
  if (hasDetail)
    showContextMenu(
      event,
      detailEntries(sourceDetails[id] ?? 'full', (detail) => setSourceDetails(id, detail)),
    );
}

/** What the IDE attaches by itself, and a line that says what that comes to. */
export function ContextChips(props: { visible: boolean }): JSX.Element {
  const preview = createPreview(() => props.visible && isReady());
  return (
    <>
      <fieldset class="chips" aria-label="What goes with your question">
        <For each={contextSources}>
          {(source) => (
            <button
              type="button"
              class="chip"
              title={source.description + (source.hasDetail ? '\nRight-click for Auto, Full or Summary' : '')}
              aria-pressed={isAttached(source)}
              onClick={() => chooseSources({ [source.id]: !isAttached(source) })}
              onContextMenu={(event) => offerDetail(event, source)}
            >
              <Icon name={source.icon} />
              {source.label}
            </button>
          )}
        </For>
        <Show when={!externalAgent()}>
          <RulesChip />
        </Show>
      </fieldset>
      <p class="chat-context-line" id="chat-context-line">
        <Show when={preview()} fallback={nextStep() && 'Nothing is sent.'}>
          {(shown) => <ContextLine preview={shown()} />}
        </Show>
      </p>
    </>
  );
}
