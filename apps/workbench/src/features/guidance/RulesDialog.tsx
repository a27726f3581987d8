import { type GuidanceOverview, messageOf } from '@codalus/protocol';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { showError } from '../../core/notifications.ts';
import { session, settings, trust } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { FormButtons, Problem } from '../../ui/Form.tsx';
import { Icon } from '../../ui/Icon.tsx';
import { attachedContext } from '../chat/context-sources.ts';
import { conversation, currentConversation } from '../chat/conversation.ts';
import { editFolderRules, editGlobalRules, newSkill } from './files.ts';
import './guidance.css';

/** With the files of the conversation so far, and those that would go with the next question. */
async function readOverview(): Promise<GuidanceOverview> {
  const { turns } = await currentConversation();
  const asked = [...turns.flatMap(({ asked = [] }) => asked), ...attachedContext()];
  const used = turns.at(-1)?.guidance?.sent.flatMap(({ path }) => path ?? []) ?? [];
  const files = [...new Set([...asked.flatMap((each) => ('path' in each ? each.path : [])), ...used])];
  return host.guidance.overview({ files });
}

function Row(props: { icon: string; name: string; note?: string; onOpen(): void }): JSX.Element {
  return (
    <li>
      <button type="button" title={props.note} onClick={props.onOpen}>
        <Icon name={props.icon} />
        <span class="name">{props.name}</span>
        <span class="description">{props.note}</span>
      </button>
    </li>
  );
}

function Form(props: { overview: GuidanceOverview; onClose(): void }): JSX.Element {
  const { overview } = props;
  const [problem, setProblem] = createSignal('');
  const [typed, setTyped] = createSignal<string>();
  const rules = (): string => typed() ?? conversation()?.options.rules ?? '';
  const showProblem = (error: unknown): void => void setProblem(messageOf(error));

  async function save(): Promise<void> {
    const { id } = await currentConversation();
    if (typed() !== undefined) await host.chat.configure({ conversation: id, rules: rules().trim() || null });
    props.onClose();
  }
  /** Leaving for a file keeps what was typed. */
  const leaveFor = (action: () => unknown) => (): void => void save().then(() => attempt(action), showProblem);
  const hasFolderRules = overview.rules.some(({ path }) => path !== overview.globalRules);
  const noRules = (): string =>
    settings['ai.rules.enabled']
      ? 'None yet. An AGENTS.md holds what the assistant should always know, such as how to test.'
      : 'Use Rule Files is off in Tools > Options.';
  function noSkills(): string {
    if (!settings['ai.skills.enabled']) return 'Use Skills is off in Tools > Options.';
    if (trust() !== 'trusted') return 'Skills are used in trusted folders only.';
    return 'None yet. A skill is a workflow that the agent loads when it needs it, or you invoke with a slash.';
  }

  return (
    <Dialog label="Rules and Skills" class="guidance" onCancel={props.onClose}>
      <h2>Rules and Skills</h2>
      <p class="dialog-detail">Rules go with every question. Where two disagree, the one lower down wins.</p>
      <header>
        <h3>Rule files</h3>
        <button type="button" class="link" onClick={leaveFor(editGlobalRules)}>
          Edit Global Rules
        </button>
        <Show when={session.folder && !hasFolderRules}>
          <button type="button" class="link" onClick={leaveFor(editFolderRules)}>
            Edit AGENTS.md
          </button>
        </Show>
      </header>
      <ul aria-label="Rule files">
        <For each={overview.rules} fallback={<li class="none">{noRules()}</li>}>
          {({ label, note, path }) => (
            <Row icon="law" name={label} note={note} onOpen={leaveFor(() => openFile(path))} />
          )}
        </For>
      </ul>
      <header>
        <h3>
          <label for="conversation-rules">Rules for this conversation</label>
        </h3>
      </header>
      <textarea
        id="conversation-rules"
        class="field"
        rows={4}
        maxLength={100_000}
        autofocus
        placeholder="Such as: Answer in German. Don't change the tests."
        value={rules()}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && save().catch(showProblem)}
      />
      <header>
        <h3>Skills</h3>
        <Show when={session.folder}>
          <button type="button" class="link" onClick={leaveFor(newSkill)}>
            New Skill…
          </button>
        </Show>
      </header>
      <ul aria-label="Skills">
        <For each={overview.skills} fallback={<li class="none">{noSkills()}</li>}>
          {({ name, description, path }) => (
            <Row icon="mortar-board" name={`/${name}`} note={description} onOpen={leaveFor(() => openFile(path))} />
          )}
        </For>
      </ul>
      <For each={overview.leftOut}>
        {({ label, reason }) => (
          <p class="tone-warning">
            {label} is not used: {reason}.
          </p>
        )}
      </For>
      <Problem text={problem()} />
      <FormButtons accept="Save" onAccept={() => save().catch(showProblem)} onCancel={props.onClose} />
    </Dialog>
  );
}

/** It opens once its lists are known, so that nothing moves under the pointer. */
export function RulesDialog(props: { onClose(): void }): JSX.Element {
  const [overview, setOverview] = createSignal<GuidanceOverview>();
  readOverview().then(setOverview, (error: unknown) => {
    showError(error);
    props.onClose();
  });
  return (
    <Show when={overview()} keyed>
      {(known) => <Form overview={known} onClose={props.onClose} />}
    </Show>
  );
}
