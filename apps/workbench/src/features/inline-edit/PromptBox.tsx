import { codeOf, count, type LineChange, messageOf } from '@codalus/protocol';
import { createSignal, For, type JSX, Match, Show, Switch } from 'solid-js';
import { ActionButtons } from '../../ui/Banner.tsx';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { onResize } from '../../ui/resizing.ts';
import { fixesFor } from '../ai/fixes.ts';
import { aiStatus } from '../ai/status.ts';
import type { Rewriting } from './rewriting.ts';

interface PromptBoxProps {
  rewriting: Rewriting;
  /** There is no code to change, so new code is asked for. */
  isBlank: boolean;
  /** Why the file is never sent, if it isn't. */
  neverSent: string | undefined;
  inputRef(element: HTMLElement): void;
  onHeight(pixels: number): void;
  onKey(event: KeyboardEvent): void;
  onAccept(): void;
  onClose(): void;
}

/** For screen readers, which don't see the lines drawn in the editor. */
function inWords({ start, end, lines }: LineChange): string {
  const adding = lines.length > 0 ? `, adds: ${lines.join('\n')}` : '';
  return `At line ${start + 1}, removes ${count(end - start, 'line')}${adding}`;
}

export function PromptBox(props: PromptBoxProps): JSX.Element {
  const { state, wishes, changes, warnings, failure, range, ask, stop } = props.rewriting;
  const [text, setText] = createSignal('');
  const measure = onResize(({ offsetHeight }) => offsetHeight && props.onHeight(offsetHeight));
  let input: HTMLTextAreaElement | undefined;

  async function send(): Promise<void> {
    const wish = text().trim();
    if (wish === '' || state() === 'writing' || state() === 'applying') return;
    input?.focus();
    setText('');
    // A wish that led to nothing comes back, to be tried again or reworded.
    if (!(await ask(wish))) setText((typed) => typed || wish);
  }

  function onInputKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    if (text().trim() === '' && state() === 'proposed') props.onAccept();
    else void send();
  }

  function placeholder(): string {
    if (wishes().length > 0) return 'Refine it, or press Enter to accept';
    return props.isBlank ? 'Describe the code to write' : 'Describe the change';
  }

  function summary(): string {
    const { startLineNumber: first, endLineNumber: last } = range();
    if (state() === 'asking') {
      return [first === last ? `Line ${first}` : `Lines ${first} to ${last}`, aiStatus()?.model]
        .filter(Boolean)
        .join(' · ');
    }
    const added = changes().reduce((sum, { lines }) => sum + lines.length, 0);
    const removed = changes().reduce((sum, { start, end }) => sum + end - start, 0);
    const progress = state() === 'writing' ? 'Writing…' : `${count(added, 'line')} added, ${removed} removed`;
    return `${progress} · ${wishes().at(-1)}`;
  }

  return (
    <div class="inline-edit-frame" ref={measure}>
      <section class="inline-edit" aria-label="Edit with AI" aria-busy={state() === 'writing'} on:keydown={props.onKey}>
        <div class="inline-edit-row">
          <Icon name={state() === 'writing' ? 'loading' : 'sparkle'} class="inline-edit-icon" />
          <textarea
            ref={(element) => {
              input = element;
              props.inputRef(element);
            }}
            rows={1}
            aria-label="Change to make"
            placeholder={state() === 'writing' ? 'Esc stops it' : placeholder()}
            value={text()}
            onInput={(event) => setText(event.currentTarget.value)}
            on:keydown={onInputKey}
          />
          <IconButton icon="close" label="Close" title="Close (Esc)" onClick={props.onClose} />
        </div>
        <For each={props.neverSent && !failure() ? [`This file is never sent to AI: ${props.neverSent}`] : warnings()}>
          {(warning) => (
            <p class="inline-edit-note" role="alert">
              <Icon name="warning" class="tone-warning" />
              <span>{warning}</span>
            </p>
          )}
        </For>
        <Show when={state() === 'proposed'}>
          <For each={changes()}>{(change) => <p class="visually-hidden">{inWords(change)}</p>}</For>
        </Show>
        <Show when={failure()}>
          <p class="inline-edit-note" role="alert">
            <Icon name="error" class="tone-danger" />
            <span>{messageOf(failure())}</span>
            <ActionButtons actions={fixesFor(codeOf(failure()))} />
          </p>
        </Show>
        <div class="inline-edit-row">
          <span class="description" role="status">
            {summary()}
          </span>
          <Switch>
            <Match when={state() === 'writing'}>
              <button type="button" class="button small" title="Stop (Esc)" onClick={() => [stop(), input?.focus()]}>
                Stop
              </button>
            </Match>
            <Match when={state() === 'asking'}>
              <button type="button" class="button small primary" disabled={text().trim() === ''} onClick={send}>
                {failure() ? 'Try Again' : 'Send'}
              </button>
            </Match>
            <Match when={true}>
              <Show when={text().trim() !== ''}>
                <button type="button" class="button small" title="Refine (Enter)" onClick={send}>
                  Refine
                </button>
              </Show>
              <button type="button" class="button small" title="Reject (Esc)" onClick={props.onClose}>
                Reject
              </button>
              <button type="button" class="button small primary" onClick={props.onAccept}>
                Accept
              </button>
            </Match>
          </Switch>
        </div>
      </section>
    </div>
  );
}
