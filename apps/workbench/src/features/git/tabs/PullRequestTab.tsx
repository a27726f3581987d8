import { codeOf, count, type Hosting, messageOf, type PullRequestDraft } from '@codalus/protocol';
import { createMemo, createResource, createSignal, For, type JSX, Match, Show, Switch } from 'solid-js';
import { attempt, commandAction, runCommand } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import { removeTabs, type Tab } from '../../../editors/tabs.ts';
import { Banner } from '../../../ui/Banner.tsx';
import { Icon } from '../../../ui/Icon.tsx';
import { isAiOn } from '../../ai/status.ts';
import { createWriting } from '../../ai-actions/writing.ts';
import { submit } from '../actions/pull-request.ts';
import { pullRequestForms, setPullRequestForm } from '../draft.ts';
import { status } from '../state.ts';

const FIXES: Record<string, [label: string, command: string]> = {
  detached: ['Create Branch…', 'git.createBranch'],
  'no-remote': ['Add Remote…', 'git.addRemote'],
};

function Form(props: { draft: PullRequestDraft; onCreated(): void }): JSX.Element {
  const form = (): (typeof pullRequestForms)[string] => pullRequestForms[props.draft.branch];
  const change = (changes: ReturnType<typeof form>): void => setPullRequestForm(props.draft.branch, changes);
  const title = (): string => form()?.title ?? props.draft.title;
  const description = (): string => form()?.description ?? props.draft.description;
  const [picked, pick] = createSignal<Hosting>('github');
  const [isDraft, setIsDraft] = createSignal(false);
  const [submitting, setSubmitting] = createSignal(false);
  const hosting = (): Hosting => props.draft.site?.hosting ?? picked();
  const usesGh = (): boolean => props.draft.hasGh && hosting() === 'github';
  const hasCommits = (): boolean => props.draft.commits.length > 0;
  const isPossible = (): boolean => hasCommits() && props.draft.site !== undefined && !props.draft.isOnBase;
  const writing = createWriting(
    () => `${title()}\n\n${description()}`,
    (text) => change({ title: text.split('\n', 1)[0], description: text.replace(/^.*\n{0,2}/, '') }),
    (options) => host.actions.pullRequestText({ base: props.draft.base }, options),
  );
  const typed = (field: 'title' | 'description') => (event: { currentTarget: { value: string } }) => {
    writing.giveWay();
    change({ [field]: event.currentTarget.value });
  };

  async function create(): Promise<void> {
    const { branch, base } = props.draft;
    const text = { title: title(), description: description(), draft: isDraft() };
    setSubmitting(true);
    const created = await submit(props.draft, {
      ...text,
      base,
      hosting: hosting(),
      through: usesGh() ? 'gh' : 'browser',
    }).finally(() => setSubmitting(false));
    if (!created) return;
    setPullRequestForm(branch, undefined);
    props.onCreated();
  }

  const action = (): string =>
    usesGh() ? 'Create Pull Request' : `Continue on ${props.draft.site?.name ?? 'the Web'}`;
  return (
    <section class="pull-request" aria-label="Create Pull Request">
      <h2>Create Pull Request</h2>
      <div class="pull-request-row">
        <Icon name="git-branch" />
        <label>
          <span>
            Merge <strong>{props.draft.branch}</strong> into
          </span>
          <select
            class="field"
            aria-label="Base branch"
            onChange={(event) => change({ base: event.currentTarget.value })}
          >
            <For each={props.draft.bases}>
              {({ id, name }) => (
                <option value={id} selected={id === props.draft.base}>
                  {name}
                </option>
              )}
            </For>
          </select>
        </label>
        <Show when={props.draft.site && !props.draft.site.hosting}>
          <label>
            {props.draft.site?.name} runs
            <select class="field" onChange={(event) => pick(event.currentTarget.value as Hosting)}>
              <option value="github">GitHub</option>
              <option value="gitlab">GitLab</option>
            </select>
          </label>
        </Show>
      </div>
      <Show when={!props.draft.site}>
        <Banner icon="info">This remote is a folder, so it takes no pull requests.</Banner>
      </Show>
      <Show when={props.draft.isOnBase}>
        <Banner icon="info" actions={[commandAction('Create Branch…', 'git.createBranch')]}>
          You are on {props.draft.branch} itself. A pull request needs a branch of its own.
        </Banner>
      </Show>
      <Show when={!hasCommits() && !props.draft.isOnBase}>
        <Banner icon="info">
          The base has every commit of this branch. Commit your changes, or choose another base.
        </Banner>
      </Show>
      <input
        class="field"
        aria-label="Title"
        placeholder="Title"
        maxLength={255}
        data-autofocus
        value={title()}
        onInput={typed('title')}
      />
      <textarea
        class="field"
        aria-label="Description"
        placeholder="Description, in Markdown"
        aria-busy={writing.isWriting()}
        value={description()}
        onInput={typed('description')}
      />
      <div class="pull-request-row">
        <Show when={isAiOn()}>
          <button type="button" class="button" disabled={!hasCommits()} onClick={writing.toggle}>
            <Icon name={writing.isWriting() ? 'debug-stop' : 'sparkle'} />
            {writing.isWriting() ? 'Stop Writing' : 'Write with AI'}
          </button>
          <Show when={writing.replaced()}>
            <button type="button" class="link" onClick={writing.undo}>
              Undo
            </button>
          </Show>
        </Show>
        <span class="pull-request-gap" />
        <Show when={usesGh() || hosting() === 'gitlab'}>
          <label>
            <input type="checkbox" checked={isDraft()} onChange={(event) => setIsDraft(event.currentTarget.checked)} />
            Draft
          </label>
        </Show>
        <button
          type="button"
          class="button primary"
          disabled={submitting() || writing.isWriting() || !isPossible() || title().trim() === ''}
          onClick={() => attempt(create)}
        >
          <Icon name={submitting() ? 'loading' : 'git-pull-request'} />
          {props.draft.unpushed === 0 ? action() : `Push and ${action()}`}
        </button>
      </div>
      <Show when={hasCommits()}>
        <details open={props.draft.commits.length < 10}>
          <summary class="description">{count(props.draft.commits.length, 'commit')}</summary>
          <ol>
            <For each={props.draft.commits}>{({ subject }) => <li>{subject}</li>}</For>
          </ol>
        </details>
      </Show>
    </section>
  );
}

export function PullRequestTab(props: { tab: Tab }): JSX.Element {
  const base = (): string | undefined => pullRequestForms[status()?.branch ?? '']?.base;
  const [loaded] = createResource(
    createMemo(() => JSON.stringify([status()?.branch, status()?.head, status()?.upstream, base()])),
    (): Promise<{ draft?: PullRequestDraft; error?: unknown }> =>
      host.git.draftPullRequest({ base: base() }).then(
        (draft) => ({ draft }),
        (error) => ({ error }),
      ),
  );
  return (
    <Switch>
      <Match when={loaded.latest?.draft}>
        {(draft) => <Form draft={draft()} onCreated={() => removeTabs([props.tab.id])} />}
      </Match>
      <Match when={loaded.latest?.error}>
        {(error) => (
          <div class="empty-state">
            <p>{messageOf(error())}</p>
            <Show when={FIXES[codeOf(error()) ?? '']}>
              {(fix) => (
                <button type="button" class="button" onClick={() => runCommand(fix()[1])}>
                  {fix()[0]}
                </button>
              )}
            </Show>
          </div>
        )}
      </Match>
    </Switch>
  );
}
