import { isInside } from '@codalus/protocol';
import type { Command, CommandTarget, MenuPlace } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { showView, viewHasFocus } from '../../core/layout.ts';
import { lazyCommands } from '../../core/lazy-commands.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { activeTab, openTab } from '../../editors/tabs.ts';
import { isAiOn } from '../ai/status.ts';
import { showOutput } from '../output/channel.ts';
import { activeControls, type Choice, type Controls } from './controls.ts';
import { running } from './running.ts';
import { changeCount, changeIn, gitState, refresh, status } from './state.ts';
import { openChange, openHistory } from './tabs/opening.ts';

const actions = (): Promise<typeof import('./actions/index.ts')> => import('./actions/index.ts');

const inMenu = (order: number): MenuPlace[] => [{ menu: 'Git', order }];
const hasRepository = (): boolean => status() !== undefined;
const hasCommits = (): boolean => status()?.head !== undefined;
const isOnBranch = (): boolean => hasCommits() && status()?.branch !== undefined;
const isInterrupted = (): boolean => status()?.interrupted !== undefined;
const hasUnstaged = (): boolean => Boolean(status()?.counts.changes || status()?.counts.untracked);

const family = { prefix: 'git', category: 'Git', enabled: hasRepository };
const action = lazyCommands(actions, { ...family, menu: 'Git' });
const onBranch = lazyCommands(actions, { ...family, menu: 'Git/Branch' });
const onStash = lazyCommands(actions, { ...family, menu: 'Git/Stash' });
const onRemote = lazyCommands(actions, { ...family, menu: 'Git/Remote' });

function fileOf(target?: CommandTarget): string | undefined {
  const path = target ? target.kind !== 'folder' && target.path : activeTab()?.path;
  return path && isInside(status()?.root ?? '\0', path) ? path : undefined;
}

/** A command for the file of a context menu, or of the active tab. */
function forFile(
  id: string,
  title: string,
  applies: (path: string) => unknown,
  run: (path: string) => unknown,
  rest?: Partial<Command>,
): Command {
  return {
    id: `git.${id}`,
    title,
    category: 'Git',
    when: (target) => Boolean(fileOf(target) && applies(fileOf(target) ?? '')),
    run: (target) => run(fileOf(target) ?? ''),
    ...rest,
  };
}

/** A command that is there while the active editor or diff offers `control`. */
function atCaret(
  id: string,
  title: string,
  control: keyof Controls,
  run: (controls: Controls) => unknown,
  rest?: Partial<Command>,
): Command {
  const when = (): boolean => activeControls()[control] !== undefined;
  return { id: `git.${id}`, title, category: 'Git', when, run: () => run(activeControls()), ...rest };
}

const inEditor = (order: number): MenuPlace[] => [{ menu: 'editor/Git', order }];
const onFiles = (order: number): MenuPlace[] =>
  ['explorer', 'tab', 'editor'].map((menu) => ({ menu: `${menu}/Git`, order }));
const isUnstaged = (path: string): unknown => changeIn('changes', path) ?? changeIn('untracked', path);

const fileCommands: Command[] = [
  forFile(
    'openChanges',
    'Open Changes',
    (path) => changeIn('changes', path) ?? changeIn('staged', path),
    (path) => openChange(path, changeIn('changes', path) ? 'changes' : 'staged'),
    { menus: onFiles(500) },
  ),
  forFile('fileHistory', 'File History', hasCommits, (path) => openHistory({ path }), {
    menus: [...onFiles(501), ...inMenu(610)],
  }),
  forFile('stageFile', 'Stage File', isUnstaged, async (path) => (await actions()).stage([path]), {
    menus: onFiles(510),
  }),
  forFile(
    'unstageFile',
    'Unstage File',
    (path) => changeIn('staged', path),
    (path) => host.git.unstage({ paths: [path] }),
    { menus: onFiles(511) },
  ),
  forFile('discardFile', "Discard File's Changes…", isUnstaged, async (path) => (await actions()).discard([path]), {
    menus: onFiles(512),
  }),
  forFile(
    'markResolved',
    'Mark as Resolved',
    (path) => changeIn('conflicts', path),
    async (path) => (await actions()).markResolved([path]),
    {
      menus: onFiles(513),
      tabBarIcon: 'check',
    },
  ),
];

const CHOICES: Record<Choice, string> = { current: 'Current', incoming: 'Incoming', both: 'Both' };

const caretCommands: Command[] = [
  atCaret('nextChange', 'Next Change', 'move', ({ move }) => move?.(1), {
    keys: ['Alt+F5'],
    menus: [{ menu: 'Go', order: 800 }],
  }),
  atCaret('previousChange', 'Previous Change', 'move', ({ move }) => move?.(-1), {
    keys: ['Shift+Alt+F5'],
    menus: [{ menu: 'Go', order: 801 }],
  }),
  atCaret('peekChange', 'Peek at Change', 'peek', ({ peek }) => peek?.(), { keys: ['Alt+F3'], menus: inEditor(600) }),
  atCaret('stageChange', 'Stage Change at Caret', 'stage', ({ stage }) => stage?.(), {
    keys: ['Mod+K Mod+Alt+S'],
    menus: inEditor(601),
  }),
  atCaret('unstageChange', 'Unstage Change at Caret', 'unstage', ({ unstage }) => unstage?.(), {
    keys: ['Mod+K Mod+Alt+U'],
  }),
  atCaret('revertChange', 'Revert Change at Caret', 'revert', ({ revert }) => revert?.(), {
    keys: ['Mod+K Mod+R'],
    menus: inEditor(602),
  }),
  atCaret('lineCommit', "Show This Line's Commit", 'showLineCommit', ({ showLineCommit }) => showLineCommit?.(), {
    menus: inEditor(502),
  }),
  ...(Object.keys(CHOICES) as Choice[]).map((choice) =>
    atCaret(`accept${CHOICES[choice]}`, `Accept ${CHOICES[choice]}`, 'accept', ({ accept }) => accept?.(choice), {
      menus: inEditor(610),
    }),
  ),
];

export const gitCommands: Command[] = [
  {
    id: 'git.show',
    title: 'Git Changes',
    category: 'View',
    keys: ['Mod+Shift+G'],
    macKeys: ['Ctrl+Shift+G'],
    menus: [{ menu: 'View', order: 230 }, ...inMenu(100)],
    run: () => showView('git'),
  },
  action('initialize', 'Initialize Repository', 110, () => host.git.initialize(), {
    when: () => gitState()?.kind === 'no-repository',
    enabled: undefined,
  }),
  action('commit', 'Commit', 200, ({ commit }) => commit(), {
    keys: ['Mod+Enter'],
    keysWhen: () => viewHasFocus('git'),
  }),
  action('writeMessage', 'Write Commit Message with AI', 205, ({ writeMessage }) => writeMessage(), {
    when: isAiOn,
  }),
  action('amend', 'Amend Last Commit…', 210, ({ beginAmending }) => beginAmending(), { enabled: hasCommits }),
  action('undoCommit', 'Undo Last Commit…', 220, ({ undoCommit }) => undoCommit(), {
    enabled: () => hasCommits() && !isInterrupted(),
  }),
  action('continue', 'Continue Merge or Rebase', 230, ({ resume }) => resume(), { when: isInterrupted }),
  action('abort', 'Abort Merge or Rebase…', 240, ({ abort }) => abort(), { when: isInterrupted }),
  action('stageAll', 'Stage All Changes', 300, ({ stage }) => stage(), { enabled: hasUnstaged }),
  action('unstageAll', 'Unstage All Changes', 310, () => host.git.unstage({}), {
    enabled: () => Boolean(status()?.counts.staged),
  }),
  action('discardAll', 'Discard All Changes…', 320, ({ discard }) => discard(), { enabled: hasUnstaged }),
  action('fetch', 'Fetch', 400, ({ fetch }) => fetch()),
  action('pull', 'Pull', 410, ({ pull }) => pull(), { enabled: () => status()?.branch !== undefined }),
  action('push', 'Push', 420, ({ push }) => push(), { enabled: isOnBranch }),
  action('sync', 'Sync (Pull, Then Push)', 430, ({ sync }) => sync(), {
    enabled: () => status()?.upstream !== undefined,
  }),
  {
    id: 'git.createPullRequest',
    title: 'Create Pull Request…',
    category: 'Git',
    menus: inMenu(440),
    enabled: hasCommits,
    run: () => openTab({ kind: 'git-pull-request', title: 'New Pull Request' }),
  },
  onBranch('switch', 'Switch Branch…', 500, ({ switchBranch }) => switchBranch()),
  onBranch('createBranch', 'Create Branch…', 501, ({ createBranch }) => createBranch()),
  onBranch('createBranchFrom', 'Create Branch From…', 502, ({ createBranchFrom }) => createBranchFrom(), {
    enabled: hasCommits,
  }),
  onBranch('merge', 'Merge Branch…', 503, ({ mergeBranch }) => mergeBranch(), { enabled: hasCommits }),
  onBranch('renameBranch', 'Rename Branch…', 504, ({ renameBranch }) => renameBranch(), {
    enabled: () => status()?.branch !== undefined,
  }),
  onBranch('deleteBranch', 'Delete Branch…', 505, ({ deleteBranch }) => deleteBranch()),
  onStash('stash', 'Stash Changes…', 510, ({ stash }) => stash(), {
    enabled: () => hasCommits() && changeCount() > 0,
  }),
  onStash('showStashes', 'List Stashes…', 511, ({ useStash }) => useStash()),
  onStash('popStash', 'Pop Stash…', 512, ({ useStash }) => useStash('pop')),
  onStash('applyStash', 'Apply Stash…', 513, ({ useStash }) => useStash('apply')),
  onStash('dropStash', 'Drop Stash…', 514, ({ useStash }) => useStash('drop')),
  onRemote('publish', 'Publish Branch…', 520, ({ publish }) => publish(), { enabled: isOnBranch }),
  onRemote('pullRebase', 'Pull with Rebase', 521, ({ pull }) => pull('rebase'), {
    enabled: isOnBranch,
  }),
  onRemote('forcePush', 'Force Push…', 522, ({ forcePush }) => forcePush(), {
    enabled: () => status()?.upstream !== undefined,
  }),
  onRemote('addRemote', 'Add Remote…', 523, ({ addRemote }) => addRemote()),
  {
    id: 'git.history',
    title: 'Branch History',
    category: 'Git',
    menus: inMenu(600),
    enabled: hasCommits,
    run: () => openHistory({}),
  },
  {
    id: 'git.toggleBlame',
    title: 'Toggle Line Blame',
    category: 'Git',
    menus: [{ menu: 'Git', order: 620, label: 'Line Blame' }],
    enabled: hasRepository,
    checked: () => settings['git.blame'],
    run: () => writeSetting('git.blame', !settings['git.blame']),
  },
  { id: 'git.refresh', title: 'Refresh', category: 'Git', menus: inMenu(700), run: refresh },
  { id: 'git.showOutput', title: 'Show Git Output', category: 'Git', menus: inMenu(710), run: () => showOutput('Git') },
  {
    id: 'git.cancel',
    title: 'Cancel Git Operation',
    category: 'Git',
    menus: inMenu(720),
    when: () => running().length > 0,
    run() {
      for (const operation of running()) operation.cancel();
    },
  },
  ...fileCommands,
  ...caretCommands,
];
