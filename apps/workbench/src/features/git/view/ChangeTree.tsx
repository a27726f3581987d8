import { baseName, figure, type GitChange, type GitGroup, type GitStatus } from '@codalus/protocol';
import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { attempt, runCommand } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import type { MenuEntry } from '../../../core/menus.ts';
import { openFile } from '../../../editors/tabs.ts';
import { IconButton } from '../../../ui/Icon.tsx';
import { Tree, type TreeRow } from '../../../ui/Tree.tsx';
import { createTreeSelection } from '../../../ui/tree-selection.ts';
import { discard, markResolved, stage, takeSide } from '../actions/changes.ts';
import { GROUPS } from '../state.ts';
import { openChange, openHistory } from '../tabs/opening.ts';
import { ChangeLabel } from './ChangeLabel.tsx';

interface ChangeRow extends TreeRow {
  group: GitGroup;
  /** Absent on a group's own row. */
  change?: GitChange;
}

interface Action {
  label: string;
  /** The name on a group's row. */
  forAll: string;
  /** With one it is a button on the row. Without, it is only in the menu. */
  icon?: string;
  /** Where there is no index-wide form, a group's row acts on the files that it lists. */
  run(paths: string[], group?: GitGroup): Promise<void>;
}

const TITLES: Record<GitGroup, string> = {
  conflicts: 'Conflicts',
  staged: 'Staged',
  changes: 'Changes',
  untracked: 'Untracked',
};

const UNSTAGED_ACTIONS: Action[] = [
  { label: 'Discard', forAll: 'Discard All', icon: 'discard', run: discard },
  { label: 'Stage', forAll: 'Stage All', icon: 'add', run: stage },
];

const ACTIONS: Record<GitGroup, Action[]> = {
  conflicts: [
    { label: 'Take Current Version', forAll: 'Take All Current Versions', run: (paths) => takeSide(paths, 'current') },
    {
      label: 'Take Incoming Version',
      forAll: 'Take All Incoming Versions',
      run: (paths) => takeSide(paths, 'incoming'),
    },
    { label: 'Mark as Resolved', forAll: 'Mark All as Resolved', icon: 'check', run: markResolved },
  ],
  staged: [
    {
      label: 'Unstage',
      forAll: 'Unstage All',
      icon: 'remove',
      run: (paths, whole) => host.git.unstage(whole ? {} : { paths }),
    },
  ],
  changes: UNSTAGED_ACTIONS,
  untracked: UNSTAGED_ACTIONS,
};

export function ChangeTree(props: { status: GitStatus }): JSX.Element {
  const selection = createTreeSelection();
  const [collapsed, setCollapsed] = createSignal<GitGroup[]>([]);
  const rows = createMemo(() =>
    GROUPS.filter((group) => props.status.counts[group] > 0).flatMap((group): ChangeRow[] => {
      const expanded = !collapsed().includes(group);
      const changes = expanded ? props.status.groups[group] : [];
      return [
        { id: group, depth: 0, label: TITLES[group], expanded, group },
        ...changes.map((change) => ({
          id: `${group} ${change.path}`,
          depth: 1,
          label: baseName(change.path),
          group,
          change,
        })),
      ];
    }),
  );
  const unlisted = (): number =>
    GROUPS.reduce((sum, group) => sum + props.status.counts[group] - props.status.groups[group].length, 0);

  /** On a selected row, an action takes in the rest of the selection in that group. */
  function run(action: Action, { id, group, change }: ChangeRow): Promise<void> {
    const isMeant = ({ path }: GitChange): boolean =>
      !change || path === change.path || (selection.selected().has(id) && selection.selected().has(`${group} ${path}`));
    const paths = props.status.groups[group].filter(isMeant).map(({ path }) => path);
    return attempt(() => action.run(paths, change ? undefined : group));
  }

  const labelOf = (action: Action, row: ChangeRow): string => (row.change ? action.label : action.forAll);

  function menu(row: ChangeRow | undefined): MenuEntry[] {
    if (!row) return [];
    const actions = ACTIONS[row.group]
      .toReversed()
      .map((action) => ({ label: labelOf(action, row), run: () => run(action, row) }));
    if (!row.change) return actions;
    const { path, kind } = row.change;
    return [
      ...actions,
      'separator',
      { label: 'Open File', enabled: kind !== 'deleted', run: () => openFile(path) },
      { label: 'File History', enabled: kind !== 'untracked' && kind !== 'added', run: () => openHistory({ path }) },
      { label: 'Copy Path', run: () => runCommand('file.copyPath', { path }) },
    ];
  }

  const Buttons = (own: { row: ChangeRow }): JSX.Element => (
    <span class="row-actions">
      <For each={ACTIONS[own.row.group].filter(({ icon }) => icon)}>
        {(action) => (
          <IconButton
            icon={action.icon ?? ''}
            label={labelOf(action, own.row)}
            tabIndex={-1}
            onClick={() => run(action, own.row)}
          />
        )}
      </For>
    </span>
  );

  return (
    <>
      <Tree
        label="Changed files"
        rows={rows()}
        selection={selection}
        multiple
        menu={menu}
        onToggle={({ group, expanded }) =>
          setCollapsed((all) => (expanded ? [...all, group] : all.filter((each) => each !== group)))
        }
        onOpen={({ change, group }, { preview }) =>
          change && openChange(change.path, group, { preview, focus: !preview })
        }
      >
        {(row) => (
          <Show
            when={row().change}
            fallback={
              <>
                <span class="label git-group">{row().label}</span>
                <Buttons row={row()} />
                <span class="badge">{figure(props.status.counts[row().group])}</span>
              </>
            }
          >
            {(change) => (
              <ChangeLabel change={change()}>
                <Buttons row={row()} />
              </ChangeLabel>
            )}
          </Show>
        )}
      </Tree>
      <Show when={unlisted() > 0}>
        <p class="git-note">
          {figure(unlisted())} more are not listed. Git &gt; Stage All Changes takes them in; if they are generated, add
          them to .gitignore.
        </p>
      </Show>
    </>
  );
}
