import { type Approval, visibleText } from '@codalus/protocol';
import { createSignal, For, type JSX, onCleanup, Show } from 'solid-js';
import { openInBrowser } from '../../core/browser.ts';
import { attempt } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { connected } from '../../core/session.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Icon } from '../../ui/Icon.tsx';
import { StopAnswerButton } from '../chat/StopAnswerButton.tsx';
import { AgentForm } from './AgentForm.tsx';
import { Fact } from './ExactText.tsx';
import { answer } from './pending.ts';
import { QuestionForm } from './QuestionForm.tsx';
import { wordingOf } from './RequestBody.tsx';
import type { Typing } from './typing.ts';
import './approvals.css';

/** A click this soon was aimed at whatever was there before, such as the last request's button. */
const ARMING_MILLISECONDS = 400;

export function ApprovalDialog(props: { approval: Approval; typing: Typing }): JSX.Element {
  const { approval } = props;
  const reject = (): void => void answer(approval, { choice: 'reject' });
  onCleanup(props.typing.guard(document.activeElement));

  if (approval.kind === 'question') {
    return (
      <Dialog label="The agent asks" class="approval" onCancel={reject}>
        <QuestionForm question={approval} />
      </Dialog>
    );
  }

  if (approval.kind === 'form') {
    return (
      <Dialog label={`${approval.agent} asks`} class="approval" onCancel={reject}>
        <AgentForm form={approval} />
      </Dialog>
    );
  }

  function allow(): Promise<void> {
    if (approval.kind === 'link') openInBrowser(approval.url);
    return answer(approval, { choice: 'allow' });
  }
  const ways = approval.kind === 'permission' && approval.allows.length > 1 ? approval.allows : [];
  const wording = wordingOf(approval);
  const [armed, setArmed] = createSignal(false);
  const timer = setTimeout(() => setArmed(true), ARMING_MILLISECONDS);
  onCleanup(() => clearTimeout(timer));

  function Agree(button: { run(): unknown; class: string; title?: string; children: string }): JSX.Element {
    return (
      <button
        type="button"
        class={`button ${button.class}`}
        title={button.title}
        disabled={!connected()}
        aria-disabled={!armed()}
        onClick={() => armed() && attempt(button.run)}
      >
        {button.children}
      </button>
    );
  }

  return (
    <Dialog role="alertdialog" label={wording.title} class="approval" onCancel={reject}>
      <h2>
        <Icon name={wording.icon} />
        {wording.title}
        <Show when={approval.subagent}>
          <span class="badge">Subagent {approval.subagent}</span>
        </Show>
      </h2>
      <div class="approval-body" id="approval-body">
        {wording.body()}
        <Show when={approval.note}>{(note) => <Fact icon="law">{visibleText(note())}</Fact>}</Show>
        <For each={ways}>
          {(name, option) => (
            <Agree class="approval-way" run={() => answer(approval, { choice: 'allow', option: option() })}>
              {name}
            </Agree>
          )}
        </For>
      </div>
      <div class="dialog-buttons">
        <Show when={wording.outside}>
          <Agree class="approval-aside" run={() => answer(approval, { choice: 'outside-sandbox' })}>
            Run Outside the Sandbox
          </Agree>
        </Show>
        <Show when={approval.kind === 'mcp' && approval} keyed>
          {({ server, tool, plugin }) => (
            <Agree
              class="approval-aside"
              run={() =>
                (plugin
                  ? host.plugins.allowTool({ name: server, tool })
                  : host.mcp.choose({ server, tools: [tool], choice: 'allow' })
                ).then(allow)
              }
            >
              Always Allow This Tool
            </Agree>
          )}
        </Show>
        <Show when={approval.kind === 'permission'}>
          <Agree
            class="approval-aside"
            title="Reject this same action in this folder from now on. AI: Reset Agent Permissions takes that back."
            run={() => answer(approval, { choice: 'always-reject' })}
          >
            Always Reject
          </Agree>
        </Show>
        <Show when={approval.kind === 'consent' && approval.sandboxed}>
          <Agree class="approval-aside" run={() => answer(approval, { choice: 'read-only' })}>
            Keep the Folder Read-Only
          </Agree>
        </Show>
        <Show when={approval.kind !== 'confirmation' && approval.kind !== 'consent'}>
          <StopAnswerButton />
        </Show>
        <button
          type="button"
          class="button"
          autofocus
          aria-describedby="approval-body"
          disabled={!connected()}
          onClick={reject}
        >
          Reject
        </button>
        <Show when={wording.allow} keyed>
          {(label) => (
            <Agree class="primary" run={allow}>
              {label}
            </Agree>
          )}
        </Show>
      </div>
    </Dialog>
  );
}
