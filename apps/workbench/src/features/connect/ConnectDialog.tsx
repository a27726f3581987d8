import { FormButtons, Problem } from '../../ui/Form.tsx';
import './connect.css';
import type { Connected } from '@codalus/protocol';
import { createEffect, createMemo, type JSX, Match, on, Show, Switch } from 'solid-js';
import { Dialog } from '../../ui/Dialog.tsx';
import { type ConnectRequest, createFlow } from './flow.ts';
import { Note, Requirements, type SectionProps, SignIn, TurnOn, WhatRuns } from './Sections.tsx';
import { TestView } from './TestView.tsx';

interface ConnectDialogProps {
  request: ConnectRequest;
  /** The test has passed and its result is saved. */
  onPassed?(outcome: Connected): void;
  onChat?(): void;
  onClose(): void;
}

const WORDS: Record<ConnectRequest['purpose'], { heading: string; button: string }> = {
  connect: { heading: 'Connect to', button: 'Connect' },
  check: { heading: 'Check the Connection to', button: 'Check' },
  'sign-in': { heading: 'Sign In to', button: 'Sign In' },
  key: { heading: 'Change the API Key for', button: 'Test and Save' },
};

function Form(props: SectionProps & { button: string; onClose(): void }): JSX.Element {
  const { state, lacking, test } = props.flow;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void test();
      }}
    >
      <div class="connect-sections">
        <small>
          {props.plan.description && `${props.plan.description}. `}
          It uses its own provider and data policy: what it reads goes there, under that provider's terms.
        </small>
        <Requirements {...props} />
        <SignIn {...props} />
        <WhatRuns {...props} />
      </div>
      <Show when={props.plan.turnsOn}>{(also) => <TurnOn flow={props.flow} also={also()} />}</Show>
      <Problem text={state.problem} />
      <FormButtons accept={props.button} disabled={!!state.work || !!lacking()} onCancel={props.onClose}>
        <small>{lacking()}</small>
      </FormButtons>
    </form>
  );
}

export function ConnectDialog(props: ConnectDialogProps): JSX.Element {
  const flow = createFlow(props.request);
  const { state } = flow;
  const words = WORDS[props.request.purpose];
  const heading = (): string => `${words.heading} ${state.plan?.title ?? 'an Agent'}`;
  const view = createMemo(() => state.outcome?.result ?? (state.work === 'testing' ? 'testing' : state.plan && 'form'));
  let body: HTMLDivElement | undefined;

  // The control that had the focus has gone with its view.
  createEffect(on(view, () => queueMicrotask(() => body?.querySelector<HTMLElement>('[autofocus]')?.focus())));
  createEffect(on(view, () => state.outcome?.result === 'passed' && props.onPassed?.(state.outcome)));

  return (
    <Show
      when={state.terminal}
      fallback={
        <Dialog label={heading()} class="connect-dialog" onCancel={props.onClose}>
          <h2>{heading()}</h2>
          <div ref={body} class="connect-body">
            <Switch
              fallback={
                <>
                  <Show when={state.problem} fallback={<Note icon="loading">Checking the requirements…</Note>}>
                    <Problem text={state.problem} />
                  </Show>
                  <div class="dialog-buttons">
                    <button type="button" class="button" onClick={() => props.onClose()}>
                      Cancel
                    </button>
                  </div>
                </>
              }
            >
              <Match when={view() === 'form' && state.plan}>
                {(plan) => <Form flow={flow} plan={plan()} button={words.button} onClose={props.onClose} />}
              </Match>
              <Match when={state.plan}>
                {(plan) => <TestView flow={flow} plan={plan()} onChat={props.onChat} onClose={props.onClose} />}
              </Match>
            </Switch>
          </div>
        </Dialog>
      }
    >
      {(terminal) => (
        // A modal dialog would keep the keyboard from the Terminal.
        <section class="dialog connect-dialog connect-aside" role="dialog" aria-label={heading()}>
          <h2>{heading()}</h2>
          <div class="connect-body">
            <Note icon="loading">
              Go on in the Terminal. This continues when the command ends.{' '}
              {state.work === 'testing' && flow.way()?.note}
            </Note>
            <code>{terminal().command}</code>
            <div class="dialog-buttons">
              <button type="button" class="button" onClick={flow.stop}>
                Cancel
              </button>
            </div>
          </div>
        </section>
      )}
    </Show>
  );
}
