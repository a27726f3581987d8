import { commandAction } from '../../../core/commands.ts';
import '../git.css';
import type { GitStatus, GitUnavailable } from '@codalus/protocol';
import { count } from '@codalus/protocol';
import { createEffect, type JSX, Match, on, Show, Switch } from 'solid-js';
import { attempt } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import { focusWithin } from '../../../core/layout.ts';
import { menuEntries, showMenuUnder } from '../../../core/menus.ts';
import type { NotificationAction } from '../../../core/notifications.ts';
import { Banner } from '../../../ui/Banner.tsx';
import { CommandButton, Icon, IconButton } from '../../../ui/Icon.tsx';
import { changeCount, gitState, refresh, refreshInBackground, status } from '../state.ts';
import { ChangeTree } from './ChangeTree.tsx';
import { CommitBox } from './CommitBox.tsx';

function fixFor(state: GitUnavailable): NotificationAction {
  switch (state.kind) {
    case 'no-folder':
      return commandAction('Open Folder…', 'folder.open');
    case 'off':
      return commandAction('Open Options', 'options.open');
    case 'untrusted':
      return commandAction('Trust This Folder…', 'trust.grant');
    case 'untrusted-root':
      return { label: 'Trust the Whole Repository', run: () => host.git.trustRoot({ root: state.root }) };
    case 'no-repository':
      return commandAction('Initialize Repository', 'git.initialize');
    default:
      return { label: 'Try Again', run: refresh };
  }
}

function Unavailable(props: { state: GitUnavailable }): JSX.Element {
  return (
    <div class="empty-state">
      <p>{props.state.message}</p>
      <button type="button" class="button primary" data-autofocus onClick={() => attempt(fixFor(props.state).run)}>
        {fixFor(props.state).label}
      </button>
    </div>
  );
}

function Clean(props: { status: GitStatus }): JSX.Element {
  const next = (): NotificationAction | undefined => {
    const { upstream, branch, head } = props.status;
    if (upstream?.behind) return commandAction(`Pull ${count(upstream.behind, 'Commit')}`, 'git.pull');
    if (upstream?.ahead) return commandAction(`Push ${count(upstream.ahead, 'Commit')}`, 'git.push');
    return !upstream && branch && head ? commandAction('Publish Branch…', 'git.publish') : undefined;
  };
  return (
    <div class="empty-state git-clean">
      <p>No changes. Files that you edit and save show up here.</p>
      <Show when={next()}>
        {(action) => (
          <button type="button" class="button" onClick={() => action().run()}>
            {action().label}
          </button>
        )}
      </Show>
    </div>
  );
}

function Changes(props: { status: GitStatus }): JSX.Element {
  const finishes = [commandAction('Continue', 'git.continue'), commandAction('Abort…', 'git.abort')];
  const remaining = (): string => {
    const { conflicts } = props.status.counts;
    return conflicts > 0 ? `${count(conflicts, 'file')} to resolve.` : 'Nothing is left to resolve.';
  };
  return (
    <div class="git-view">
      <div class="view-actions">
        <CommandButton command="git.history" icon="history" />
        <CommandButton command="git.refresh" icon="refresh" />
        <IconButton
          icon="ellipsis"
          label="More Git Actions"
          aria-haspopup="menu"
          onClick={(event) => showMenuUnder(event.currentTarget, 'Git', menuEntries('Git').slice(2))}
        />
      </div>
      <Show when={props.status.interrupted}>
        <Banner icon="git-merge" actions={finishes}>
          The {props.status.interrupted} is not finished. {remaining()}
        </Banner>
      </Show>
      <CommitBox status={props.status} />
      <Show when={changeCount() > 0} fallback={<Clean status={props.status} />}>
        <ChangeTree status={props.status} />
      </Show>
    </div>
  );
}

export function ChangesView(props: { visible: boolean }): JSX.Element {
  const unavailable = (): GitUnavailable | undefined => {
    const state = gitState();
    return state?.kind === 'ready' ? undefined : state;
  };
  createEffect(
    on(
      () => props.visible,
      (visible) => visible && refreshInBackground(),
    ),
  );
  // The view may have been given the focus before it had anything to pass it to.
  createEffect(
    on(gitState, () => document.activeElement?.matches('[data-view=git]') && focusWithin(document.activeElement)),
  );
  return (
    <Switch
      fallback={
        <div class="empty-state">
          <Icon name="loading" label="Reading the repository" />
        </div>
      }
    >
      <Match when={status()}>{(shown) => <Changes status={shown()} />}</Match>
      <Match when={unavailable()}>{(state) => <Unavailable state={state()} />}</Match>
    </Switch>
  );
}
