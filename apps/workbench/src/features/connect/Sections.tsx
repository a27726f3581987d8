import type { ConnectPlan, InstallOption, SignInWay } from '@codalus/protocol';
import { For, type JSX, Show } from 'solid-js';
import { Icon } from '../../ui/Icon.tsx';
import type { Flow } from './flow.ts';
import { Output } from './Output.tsx';

const WHERE_CHATS_RUN: Record<ConnectPlan['walls'], string> = {
  sandbox: 'Chats run it in the sandbox.',
  outside: 'Chats run it outside the sandbox too, as its entry says.',
  unavailable: "On this system the sandbox can't hold an agent, so your first chat asks whether to run it outside.",
};

export interface SectionProps {
  flow: Flow;
  plan: ConnectPlan;
}

function Section(props: { title: string; action?: JSX.Element; children: JSX.Element }): JSX.Element {
  return (
    <section class="connect-section" aria-label={props.title}>
      <header>
        <h3>{props.title}</h3>
        {props.action}
      </header>
      {props.children}
    </section>
  );
}

export function Note(props: { icon: string; tone?: string; children: JSX.Element }): JSX.Element {
  return (
    <p class="connect-note">
      <Icon name={props.icon} class={`tone-${props.tone ?? 'muted'}`} />
      <span>{props.children}</span>
    </p>
  );
}

function Install(props: { flow: Flow; option: InstallOption }): JSX.Element {
  const { flow, option } = props;
  const isOwn = option.kind === 'own-node';
  const label = isOwn ? `Use ${option.label}` : `Install with ${option.label}`;
  const ownNote = option.target
    ? `Downloaded from ${option.target}, and checked against its checksum.`
    : 'It is here already.';
  return (
    <li>
      <Show
        when={option.kind !== 'page'}
        fallback={
          <a href={option.target} target="_blank" rel="noopener noreferrer">
            Get it from {option.label}
          </a>
        }
      >
        <button type="button" class="button small" disabled={!!flow.state.work} onClick={() => flow.install(option)}>
          {label}
        </button>
        {isOwn ? <small>{ownNote} Only agents use it.</small> : <code>{option.target}</code>}
      </Show>
    </li>
  );
}

export function Requirements(props: SectionProps): JSX.Element {
  const { state, checkAgain, stop } = props.flow;
  return (
    <Section
      title="Requirements"
      action={
        <button type="button" class="link" aria-disabled={!!state.work} onClick={checkAgain}>
          {state.work === 'planning' ? 'Checking…' : 'Check Again'}
        </button>
      }
    >
      <ul class="connect-list">
        <For each={props.plan.requirements}>
          {({ name, met, detail }) => (
            <li>
              <Icon
                name={met ? 'pass' : 'error'}
                class={met ? 'tone-success' : 'tone-danger'}
                label={met ? 'Met' : 'Missing'}
              />
              <span>{name}</span>
              <small>{detail}</small>
            </li>
          )}
        </For>
      </ul>
      <Show when={props.plan.installs.length > 0}>
        <ul class="connect-installs" aria-label="Ways to install">
          <For each={props.plan.installs}>{(option) => <Install flow={props.flow} option={option} />}</For>
        </ul>
      </Show>
      <Show when={state.work === 'installing'}>
        <Note icon="loading">
          Installing…{' '}
          <button type="button" class="link" onClick={stop}>
            Stop
          </button>
        </Note>
      </Show>
      <Output text={state.output} />
    </Section>
  );
}

function usualNote({ kind, variable }: SignInWay, title: string): string {
  if (kind === 'terminal') return 'Runs in the Terminal.';
  if (kind === 'browser') return `${title} signs you in by itself, usually in your browser.`;
  if (kind === 'existing') return 'Nothing to do. The test checks it.';
  return `It is kept in the system's credential store, and ${title} gets it as ${variable}. Commands that ${title} runs by itself can read it.`;
}

export function SignIn(props: SectionProps): JSX.Element {
  const { state, edit, askForWays } = props.flow;
  const mayAsk = (): boolean => !state.work && (state.turnOn || !props.plan.turnsOn);
  return (
    <Section
      title="Sign in"
      action={
        <Show when={props.plan.mayOfferMore}>
          <button type="button" class="link" disabled={!mayAsk()} onClick={askForWays}>
            {state.work === 'asking' ? 'Starting…' : `Start ${props.plan.title} to See Its Ways`}
          </button>
        </Show>
      }
    >
      <For each={state.ways}>
        {(way) => (
          <div class="connect-way">
            <label>
              <input
                type="radio"
                name="way"
                autofocus={state.wayId === way.id && way.kind !== 'key'}
                checked={state.wayId === way.id}
                onChange={() => edit({ wayId: way.id })}
              />
              {way.label}
            </label>
            <Show when={state.wayId === way.id}>
              <Show when={way.kind === 'key'}>
                <input
                  class="field"
                  type="password"
                  autofocus
                  autocomplete="off"
                  aria-label={way.label}
                  value={state.key}
                  onInput={(event) => edit({ key: event.target.value })}
                />
              </Show>
              <small>{way.note ?? usualNote(way, props.plan.title)}</small>
            </Show>
          </div>
        )}
      </For>
      <Show when={props.flow.way()?.warning ?? (props.flow.way()?.kind !== 'existing' && props.plan.caution)}>
        {(caution) => (
          <Note icon="warning" tone="warning">
            {caution()}
          </Note>
        )}
      </Show>
    </Section>
  );
}

function Fact(props: { name: string; text?: string }): JSX.Element {
  return (
    <Show when={props.text}>
      <dt>{props.name}</dt>
      <dd>
        <code>{props.text}</code>
      </dd>
    </Show>
  );
}

export function WhatRuns(props: SectionProps): JSX.Element {
  const { way } = props.flow;
  return (
    <Section title="What runs">
      <dl class="connect-facts">
        <Fact name="Agent" text={props.plan.command} />
        <Fact name="Sign-in" text={way()?.command} />
        <Fact name="With" text={[...new Set([...props.plan.variables, way()?.variable])].filter(Boolean).join(', ')} />
        <Fact name="Without" text={way()?.unsetEnv?.join(', ')} />
        <Fact name="Replaces" text={props.plan.replaces === props.plan.command ? undefined : props.plan.replaces} />
      </dl>
      <small>
        {props.plan.downloads && 'npx downloads it from npm the first time. '}
        {props.plan.ownNode && "It runs with Codalus's Node.js. "}
        The test starts it in an empty folder, outside the sandbox, with your account's access to your files.{' '}
        {WHERE_CHATS_RUN[props.plan.walls]}
      </small>
      <Show when={props.plan.asks === false}>
        <Note icon="warning" tone="warning">
          {props.plan.title} doesn't ask before it changes a file or runs a command. You review its changes afterwards.
        </Note>
      </Show>
    </Section>
  );
}

export function TurnOn(props: { flow: Flow; also: string[] }): JSX.Element {
  return (
    <div class="connect-way">
      <label>
        <input
          type="checkbox"
          checked={props.flow.state.turnOn}
          onChange={(event) => props.flow.edit({ turnOn: event.target.checked })}
        />
        Turn on AI assistance
      </label>
      <small>
        Only once the test has passed.{' '}
        {props.also.length > 0 ? `That also brings back ${props.also.join(' and ')}.` : 'No other provider is set up.'}
      </small>
    </div>
  );
}
