import type { Connected, ConnectOutcome, ConnectStep } from '@codalus/protocol';
import { For, type JSX, Match, Show, Switch } from 'solid-js';
import { openInBrowser } from '../../core/browser.ts';
import { Icon } from '../../ui/Icon.tsx';
import { Output } from './Output.tsx';
import { Note, type SectionProps } from './Sections.tsx';

type Failure = Extract<ConnectOutcome, { result: 'failed' }>;

interface TestViewProps extends SectionProps {
  /** Absent when the agent was there before. */
  onChat?(): void;
  onClose(): void;
}

const NPM_PROXY_PAGE = 'https://docs.npmjs.com/cli/using-npm/config#https-proxy';

function Button(props: { label: string; primary?: boolean; run(): unknown }): JSX.Element {
  return (
    <button
      type="button"
      class="button"
      classList={{ primary: props.primary }}
      autofocus={props.primary}
      onClick={() => props.run()}
    >
      {props.label}
    </button>
  );
}

function Steps(props: SectionProps): JSX.Element {
  const { state, way } = props.flow;
  const labels = (): Record<ConnectStep, string> => ({
    requirements: 'Check the requirements',
    download: `Download ${props.plan.title}`,
    start: `Start ${props.plan.title}`,
    'sign-in': way()?.kind === 'browser' ? 'Sign in, in your browser' : 'Sign in',
    check: 'Check that you are signed in',
  });
  function mark(step: ConnectStep): { name: string; label: string; class?: string } {
    const { result } = state.outcome ?? {};
    if (step !== state.steps.at(-1)) return { name: 'pass', label: 'Done', class: 'tone-success' };
    if (!result) return { name: 'loading', label: 'Running' };
    if (result === 'failed') return { name: 'error', label: 'Failed', class: 'tone-danger' };
    return state.outcome?.result === 'passed' && state.outcome.confirmed
      ? { name: 'pass', label: 'Done', class: 'tone-success' }
      : { name: 'question', label: 'Not confirmed', class: 'tone-warning' };
  }
  return (
    <ol class="connect-list" aria-label="Test" aria-live="polite">
      <For each={state.steps}>
        {(step) => (
          <li>
            <Icon {...mark(step)} />
            {labels()[step]}
          </li>
        )}
      </For>
    </ol>
  );
}

function Passed(props: TestViewProps & { outcome: Connected }): JSX.Element {
  const { confirmed, account, warning } = props.outcome;
  const signedIn = account ? `Signed in: ${account}.` : 'It accepts your sign-in.';
  return (
    <>
      <p class="connect-verdict" role="status">
        {props.plan.title} is connected. {confirmed ? signedIn : "It didn't say whether you are signed in."}
      </p>
      <small>
        The test asks no question, so a wrong key or an account without credit shows only at your first one.
      </small>
      <Show when={warning}>
        <Note icon="warning" tone="warning">
          {warning}
        </Note>
      </Show>
      <div class="dialog-buttons">
        <Button primary={!props.onChat} label="Close" run={props.onClose} />
        <Show when={props.onChat}>{(run) => <Button primary label="Start a Chat" run={run()} />}</Show>
      </div>
    </>
  );
}

function Failed(props: TestViewProps & { outcome: Failure }): JSX.Element {
  const { state, back, test, checkAgain } = props.flow;
  const { message, output, fix } = props.outcome;
  const ways = fix === 'sign-in' ? state.ways.filter(({ kind }) => kind !== 'existing') : [];
  return (
    <>
      <p class="connect-verdict" role="alert">
        {message} Nothing was saved.
      </p>
      <Show when={output}>
        <details open={fix !== 'sign-in'}>
          <summary>Output</summary>
          <Output text={output} />
        </details>
      </Show>
      <div class="connect-fixes">
        <For each={ways}>
          {({ id, kind, label }) => (
            <Button label={kind === 'key' ? 'Use an API Key…' : `Sign In with ${label}…`} run={() => back(id)} />
          )}
        </For>
        <Show when={fix === 'npm'}>
          <Button label="npm's Proxy Settings" run={() => openInBrowser(NPM_PROXY_PAGE)} />
        </Show>
      </div>
      <div class="dialog-buttons">
        <Button label="Cancel" run={props.onClose} />
        <Button
          label={fix === 'requirements' ? 'Show Requirements' : 'Back'}
          run={() => {
            back();
            if (fix === 'requirements') void checkAgain();
          }}
        />
        <Button primary label="Try Again" run={test} />
      </div>
    </>
  );
}

function Running(props: TestViewProps): JSX.Element {
  const { state, way } = props.flow;
  // An agent on another machine can't open the user's browser.
  const page = (): string | undefined =>
    way()?.kind === 'browser' && state.steps.at(-1) === 'sign-in'
      ? state.output.match(/https:\/\/[\w.-]+\/[^\s"']*\?[^\s"']+/g)?.at(-1)
      : undefined;
  return (
    <>
      <Output text={state.output} />
      <Show when={page()}>
        {(address) => (
          <a href={address()} target="_blank" rel="noopener noreferrer">
            Open the sign-in page at {new URL(address()).host}
          </a>
        )}
      </Show>
      <div class="dialog-buttons">
        <button type="button" class="button" autofocus onClick={() => props.onClose()}>
          Cancel
        </button>
      </div>
    </>
  );
}

export function TestView(props: TestViewProps): JSX.Element {
  const { state, back, saveAnyway } = props.flow;
  return (
    <>
      <Steps {...props} />
      <Switch fallback={<Running {...props} />}>
        <Match when={state.outcome?.result === 'passed' && state.outcome}>
          {(outcome) => <Passed {...props} outcome={outcome()} />}
        </Match>
        <Match when={state.outcome?.result === 'failed' && state.outcome}>
          {(outcome) => <Failed {...props} outcome={outcome()} />}
        </Match>
        <Match when={state.outcome?.result === 'unconfirmed' && state.outcome}>
          {(outcome) => (
            <>
              <p class="connect-verdict" role="status">
                {props.plan.title} works, but didn't say whether you are signed in.
              </p>
              <small>
                {props.plan.caution ?? "If you save it and you aren't, your first question asks you to sign in."}
              </small>
              <div class="dialog-buttons">
                <Button label="Cancel" run={props.onClose} />
                <Button label="Sign In…" run={() => back(state.ways[0]?.id)} />
                <Button primary label="Save Anyway" run={() => saveAnyway(outcome().ticket)} />
              </div>
            </>
          )}
        </Match>
      </Switch>
    </>
  );
}
