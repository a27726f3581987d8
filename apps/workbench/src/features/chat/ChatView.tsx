import { createMemo, type JSX, Show } from 'solid-js';
import { commandAction, runCommand } from '../../core/commands.ts';
import { recalled, remember, trust } from '../../core/session.ts';
import { Banner } from '../../ui/Banner.tsx';
import { CommandButton, Icon, IconButton } from '../../ui/Icon.tsx';
import { AgentBanner, AgentPicker, externalAgent } from '../agents/chat-parts.tsx';
import { aiStatus } from '../ai/status.ts';
import { PendingQuestion } from '../approvals/QuestionForm.tsx';
import { ConnectRow } from '../connect/ConnectRow.tsx';
import { keepAgentModesApart } from '../conversations/agent-switch.ts';
import { AsideCard, ConversationsButton, ConversationTitle } from '../conversations/parts.tsx';
import { LightboxLayer } from './answers/Lightbox.tsx';
import { agentMode, setAgentMode } from './asking.ts';
import { Composer } from './box/Composer.tsx';
import { DropZone } from './box/DropZone.tsx';
import { keepDraftsApart } from './box/draft.ts';
import './chat.css';
import { chooseSources, chosenSources } from './context-sources.ts';
import { conversation, followConversation } from './conversation.ts';
import { isReady, type NextStep, nextStep } from './next-step.ts';
import { Transcript } from './Transcript.tsx';

function Toolbar(): JSX.Element {
  const names = (): string => [aiStatus()?.provider?.label, aiStatus()?.model].filter(Boolean).join(': ');
  return (
    <div class="view-actions chat-toolbar" classList={{ 'names-author': isReady() }}>
      <Show when={isReady() && !externalAgent()}>
        <button
          type="button"
          class="chat-model"
          aria-label={names()}
          title={`${names()}\nChange the provider or the model`}
          onClick={() => runCommand('ai.chooseModel')}
        >
          <span class="chat-model-names">
            <span class="label">{aiStatus()?.model}</span>
            <span class="description">{aiStatus()?.provider?.label}</span>
          </span>
          <Icon name="chevron-down" />
        </button>
      </Show>
      <AgentPicker />
      <Show when={!externalAgent()}>
        <button
          type="button"
          role="switch"
          class="chat-switch"
          aria-label="Agent"
          aria-checked={agentMode()}
          title="Agent: let the model work in steps: read and search, propose edits and ask to run commands"
          onClick={() => setAgentMode((on) => !on)}
        >
          <span class="chat-switch-name">Agent</span>
          <span class="chat-switch-track" />
        </button>
      </Show>
      <ConversationsButton />
      <CommandButton command="chat.new" icon="add" />
      <IconButton
        class="chat-spare"
        icon="output"
        label="Request Log"
        onClick={() => runCommand('ai.showRequestLog')}
      />
      <Show when={!externalAgent()}>
        <IconButton
          class="chat-spare"
          icon="settings-gear"
          label="Configure"
          onClick={() => runCommand('ai.configureProvider')}
        />
      </Show>
    </div>
  );
}

function invitation(): Pick<NextStep, 'title' | 'detail'> {
  const agent = externalAgent();
  if (agent) return { title: '', detail: agent.emptyText };
  const promise = 'Secrets are redacted, and ignored files are never sent.';
  return agentMode()
    ? {
        title: 'Give the agent a task',
        detail: `It reads and searches this folder, proposes edits and asks to run commands. ${promise}`,
      }
    : { title: 'Ask about your code', detail: `Type @ to attach files, or choose with the chips below. ${promise}` };
}

function Welcome(props: { step: NextStep | undefined }): JSX.Element {
  return (
    <div class="empty-state chat-welcome">
      <Icon name="sparkle" />
      <Show when={props.step?.title ?? invitation().title}>{(title) => <h3>{title()}</h3>}</Show>
      <p>{props.step?.detail ?? invitation().detail}</p>
      <Show when={props.step}>
        {(step) => (
          <button type="button" class="button primary" onClick={() => runCommand(step().command)}>
            {step().action}
          </button>
        )}
      </Show>
      <Show when={props.step}>
        <ConnectRow />
      </Show>
      <Show when={!props.step && !agentMode() && !externalAgent() && trust() !== 'trusted'}>
        <p>This folder is in restricted mode, so none of its files are sent.</p>
        <button type="button" class="button" onClick={() => runCommand('trust.grant')}>
          Trust This Folder
        </button>
      </Show>
    </div>
  );
}

export function ChatView(props: { visible: boolean }): JSX.Element {
  followConversation();
  // A chip that was turned off must not come back on by itself.
  chooseSources({ ...recalled<Record<string, boolean>>('chat.context'), ...chosenSources });
  remember('chat.context', () => chosenSources);
  setAgentMode(recalled<boolean>('chat.agent') ?? agentMode());
  remember('chat.agent', agentMode);
  keepAgentModesApart();
  const id = createMemo(() => conversation()?.id);
  const hasTurns = createMemo(() => (conversation()?.turns.length ?? 0) > 0);
  keepDraftsApart(id, () => !hasTurns());

  return (
    <>
      <Toolbar />
      <ConversationTitle />
      <DropZone>
        <div class="chat-body">
          <Show when={id()} keyed>
            {(shown) => <Transcript id={shown} />}
          </Show>
          <Show when={aiStatus() && id() && !hasTurns()}>
            <Welcome step={nextStep()} />
          </Show>
        </div>
        <Show when={hasTurns() && nextStep()}>
          {(step) => (
            <Banner icon="info" actions={[{ label: step().action, run: () => runCommand(step().command) }]}>
              {step().title}.
            </Banner>
          )}
        </Show>
        <Show when={agentMode() && !externalAgent() && isReady() && trust() !== 'trusted'}>
          <Banner icon="shield" actions={[commandAction('Trust This Folder', 'trust.grant')]}>
            The agent has no tools in restricted mode.
          </Banner>
        </Show>
        <PendingQuestion visible={props.visible} />
        <AsideCard />
        <AgentBanner />
        <Composer visible={props.visible} />
      </DropZone>
      <LightboxLayer />
    </>
  );
}
