import type { AgentOption, AgentStatus } from '@codalus/protocol';
import { createEffect, createMemo, type JSX, on, Show } from 'solid-js';
import { attempt, commandAction } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import type { NotificationAction } from '../../core/notifications.ts';
import { Banner } from '../../ui/Banner.tsx';
import { Icon } from '../../ui/Icon.tsx';
import { Picker } from '../../ui/Picker.tsx';
import { isAiOn } from '../ai/status.ts';
import './agents.css';
import { chooseSandbox, nameOfValue, pickAgent, pickOption, pickValue } from './choose.ts';
import { agentStatus, externalAgent } from './status.ts';

export { externalAgent, wakeAgent } from './status.ts';

const LABEL = 'External agent: uses its own provider and data policy. Codalus checks what it asks the IDE for.';

const mode = (): AgentOption | undefined => agentStatus()?.options.find(({ category }) => category === 'mode');

/** For the toolbar: who answers, and in which mode. */
export function AgentPicker(): JSX.Element {
  return (
    <Show when={isAiOn() || externalAgent()}>
      <div class="agent-pickers" classList={{ external: externalAgent() !== undefined }}>
        <Picker label={`Agent: ${externalAgent()?.title ?? 'Built-in'}`} pick={pickAgent}>
          <Icon name={externalAgent() ? 'hubot' : 'sparkle'} />
          <Show when={externalAgent()}>{(agent) => <span>{agent().title}</span>}</Show>
        </Picker>
        <Show when={mode()}>
          {(option) => (
            <Picker
              label={`${option().name}: ${nameOfValue(option())}`}
              pick={() => pickValue(agentStatus() as AgentStatus, option())}
            >
              <span>{nameOfValue(option())}</span>
            </Picker>
          )}
        </Show>
      </div>
    </Show>
  );
}

/** For under the question box: the agent's model, and whatever else it lets the user choose. */
export function AgentOptions(): JSX.Element {
  const others = (): AgentOption[] => agentStatus()?.options.filter((each) => each !== mode()) ?? [];
  const model = (): AgentOption | undefined => others().find(({ category }) => category === 'model');
  const summary = (): string =>
    others()
      .map((each) => `${each.name}: ${nameOfValue(each)}`)
      .join('\n');
  return (
    <Show when={others().length > 0}>
      <Picker
        class="agent-options"
        label="Agent options"
        title={summary()}
        pick={() => pickOption(agentStatus() as AgentStatus, others())}
      >
        <Icon name="settings" />
        <span>{model() ? nameOfValue(model() as AgentOption) : 'Options'}</span>
      </Picker>
    </Show>
  );
}

async function signIn({ name }: AgentStatus): Promise<boolean> {
  return (await import('../connect/actions.ts')).signInAgain(name);
}

function fixesFor(status: AgentStatus): NotificationAction[] {
  const { conversation, obstacle } = status;

  const start = (): Promise<void> => host.agents.start({ conversation });
  const manage = commandAction('Manage Agents…', 'connect.manage');
  const fixes: Record<string, NotificationAction[]> = {
    'ai-off': [commandAction('Turn On AI Assistance', 'ai.turnOn')],
    'no-folder': [commandAction('Open Folder…', 'folder.open')],
    restricted: [commandAction('Trust This Folder', 'trust.grant')],
    denied: [commandAction('Choose Permission Level…', 'approvals.chooseLevel')],
    'no-agent': [{ label: 'Choose an Agent…', run: pickAgent }],
    'bad-entry': [manage],
    'agent-sign-in': [{ label: 'Sign In…', run: async () => (await signIn(status)) && start() }],
    'no-sandbox': [
      { label: 'Check Again', run: start },
      { label: 'Run Outside the Sandbox…', run: () => chooseSandbox(status, false) },
    ],
  };
  return fixes[obstacle?.code ?? ''] ?? [{ label: 'Try Again', run: start }, manage];
}

function wallsOf(status: AgentStatus | undefined): string {
  if (!status || status.obstacle) return '';
  const { walls, asks } = status;
  const habit = asks ? '' : asks === false ? ' Acts without asking.' : ' May act without asking.';
  if (walls === 'read-only') return 'Sandboxed, with network access. The folder is read-only to it.';
  return (walls === 'sandbox' ? `Sandboxed, with network access.${habit}` : habit).trim();
}

function Notices(props: { status: AgentStatus }): JSX.Element {
  const named = (): { conversation: string } => ({ conversation: props.status.conversation });
  const awaitsSignIn = createMemo(() => props.status.awaitsSignIn);

  async function signInAndGoOn(): Promise<void> {
    const waiting = named();
    await host.agents.signedIn({ ...waiting, done: await signIn(props.status).catch(() => false) });
  }
  createEffect(on(awaitsSignIn, (awaits) => awaits && attempt(signInAndGoOn)));

  return (
    <>
      <Show when={props.status.walls === 'outside'}>
        <Banner icon="unlock" actions={[{ label: 'Use the Sandbox', run: () => chooseSandbox(props.status, true) }]}>
          {props.status.title} runs outside the sandbox: it can read and change all your files, the never-sent ones
          included.
        </Banner>
      </Show>
      <Show when={props.status.obstacle}>
        {(obstacle) => (
          <Banner icon="warning" actions={fixesFor(props.status)}>
            {obstacle().message}
          </Banner>
        )}
      </Show>
      <Show when={props.status.phase === 'starting'}>
        <p class="agent-starting" role="status">
          <Icon name="loading" />
          <span title={props.status.progress}>
            Starting {props.status.title}… {props.status.progress}
          </span>
          <button type="button" class="button small" onClick={() => attempt(() => host.agents.stop(named()))}>
            Cancel
          </button>
        </p>
      </Show>
    </>
  );
}

/** For above the question box: what an external agent is, and what keeps it from starting. */
export function AgentBanner(): JSX.Element {
  return (
    <Show when={externalAgent()}>
      <section class="agent-banner" aria-label="External agent">
        <p class="agent-label">
          <Icon name="info" />
          <span>
            <span>{LABEL}</span> {wallsOf(agentStatus())}
          </span>
        </p>
        <Show when={agentStatus()}>{(status) => <Notices status={status()} />}</Show>
      </section>
    </Show>
  );
}
