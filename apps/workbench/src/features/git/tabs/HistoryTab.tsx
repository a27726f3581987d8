import { baseName, type GitChange, type GitCommit, messageOf } from '@codalus/protocol';
import { createEffect, createMemo, createResource, createSignal, type JSX, on, Show } from 'solid-js';
import { attempt } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import { showUnlessDisconnected } from '../../../core/notifications.ts';
import type { Tab } from '../../../editors/tabs.ts';
import { Icon, IconButton } from '../../../ui/Icon.tsx';
import { Tree, type TreeRow } from '../../../ui/Tree.tsx';
import { createTreeSelection } from '../../../ui/tree-selection.ts';
import { gitState, status } from '../state.ts';
import { createVersion } from '../versions.ts';
import { ChangeLabel } from '../view/ChangeLabel.tsx';
import { ago, shortHash } from '../wording.ts';
import { Comparison } from './Comparison.tsx';

interface CommitRow extends TreeRow {
  commit: GitCommit;
}

interface FileRow extends TreeRow {
  change: GitChange;
}

const PAGE = 200;

function FileChange(props: { commit: GitCommit; change: GitChange }): JSX.Element {
  const parent = props.commit.parents[0];
  const before = createVersion(
    () => parent !== undefined && { path: props.change.from ?? props.change.path, revision: parent },
  );
  const after = createVersion(() => ({ path: props.change.path, revision: props.commit.hash }));
  return <Comparison path={props.change.path} before={parent ? before() : { kind: 'missing' }} after={after()} />;
}

/** The commits of the branch or of one file, or a single commit, with each one's files and their changes. */
export function HistoryTab(props: { tab: Tab }): JSX.Element {
  const only = props.tab.data as string | undefined;
  const [limit, setLimit] = createSignal(PAGE);
  const [problem, setProblem] = createSignal<string>();
  const [commitSelection, fileSelection] = [createTreeSelection(), createTreeSelection()];

  async function load(): Promise<GitCommit[]> {
    setProblem(undefined);
    try {
      return only
        ? [(await host.git.commit({ hash: only })).commit]
        : await host.git.log({ path: props.tab.path, limit: limit() });
    } catch (error) {
      setProblem(messageOf(error));
      return [];
    }
  }

  const [commits] = createResource(
    createMemo(() => gitState() && `${status()?.head} ${limit()}`),
    load,
  );
  const rows = createMemo(() =>
    (commits() ?? []).map((commit): CommitRow => ({ id: commit.hash, depth: 0, label: commit.subject, commit })),
  );
  const commit = createMemo(() => rows().find(({ id }) => id === commitSelection.focused())?.commit);
  createEffect(() => commit() ?? (rows()[0] && commitSelection.select(rows()[0]?.id)));

  const [details] = createResource(
    createMemo(() => commit()?.hash),
    (hash) => host.git.commit({ hash }).catch(showUnlessDisconnected),
  );
  const files = createMemo(() =>
    (details()?.changes ?? []).map(
      (change): FileRow => ({ id: change.path, depth: 0, label: baseName(change.path), change }),
    ),
  );
  createEffect(
    on(files, (all) => {
      const wanted = commit()?.change?.path ?? props.tab.path;
      fileSelection.select((all.find(({ id }) => id === wanted) ?? all[0])?.id);
    }),
  );
  const shown = createMemo(() => {
    const change = files().find(({ id }) => id === fileSelection.focused())?.change;
    const loaded = details();
    return change && loaded ? { change, commit: loaded.commit } : undefined;
  });

  return (
    <Show
      when={commit()}
      fallback={
        <div class="empty-state">
          <Show when={commits()} fallback={<Icon name="loading" label="Loading" />}>
            <p>{problem() ?? 'There are no commits here yet. Make one in Git Changes.'}</p>
          </Show>
        </div>
      }
    >
      {(selected) => (
        <div class="git-history">
          <div class="git-history-lists">
            <Show when={!only}>
              <Tree label="Commits" rows={rows()} selection={commitSelection} autofocus>
                {(row) => (
                  <>
                    <Icon name={row().commit.parents.length > 1 ? 'git-merge' : 'git-commit'} class="tone-muted" />
                    <span class="label" title={row().label}>
                      {row().label}
                    </span>
                    <span class="description git-when">{ago(row().commit.time)}</span>
                  </>
                )}
              </Tree>
              <Show when={rows().length >= limit()}>
                <button type="button" class="button small" onClick={() => setLimit(2 * limit())}>
                  Show Older Commits
                </button>
              </Show>
            </Show>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long message scrolls */}
            <section class="git-details" aria-label="Commit" tabIndex={0}>
              <strong>{selected().subject}</strong>
              <div class="git-byline">
                <span>
                  {selected().author} ·{' '}
                  {new Date(selected().time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })} ·{' '}
                  {shortHash(selected().hash)}
                </span>
                <IconButton
                  icon="copy"
                  label="Copy Commit Hash"
                  onClick={() => attempt(() => navigator.clipboard.writeText(selected().hash))}
                />
              </div>
              {selected().body}
            </section>
            <Show when={files().length > 0}>
              <Tree label="Files of the commit" rows={files()} selection={fileSelection} autofocus={only !== undefined}>
                {(row) => <ChangeLabel change={row().change} />}
              </Tree>
            </Show>
          </div>
          <div class="git-history-diff">
            <Show when={shown()} keyed>
              {(both) => <FileChange {...both} />}
            </Show>
          </div>
        </div>
      )}
    </Show>
  );
}
