import type { Feature } from '../../core/feature.ts';
import { whileNeeded } from '../../core/when-loaded.ts';
import { BranchStatus } from './BranchStatus.tsx';
import { gitCommands } from './commands.ts';
import { decorate } from './decorations.ts';
import { keepDraft } from './draft.ts';
import { changeCount, followRepository, status } from './state.ts';

export const gitFeature: Feature = {
  views: [
    {
      id: 'git',
      title: 'Git Changes',
      icon: 'source-control',
      dock: 'side',
      order: 30,
      badge: changeCount,
      load: async () => (await import('./view/ChangesView.tsx')).ChangesView,
    },
  ],
  tabKinds: [
    {
      kind: 'git-changes',
      icon: 'diff',
      holdsDocument: true,
      load: async () => (await import('./tabs/ChangeTabs.tsx')).WorkingTab,
    },
    { kind: 'git-staged', icon: 'diff', load: async () => (await import('./tabs/ChangeTabs.tsx')).StagedTab },
    { kind: 'git-history', icon: 'history', load: async () => (await import('./tabs/HistoryTab.tsx')).HistoryTab },
    {
      kind: 'git-pull-request',
      icon: 'git-pull-request',
      load: async () => (await import('./tabs/PullRequestTab.tsx')).PullRequestTab,
    },
  ],
  commands: gitCommands,
  statusItems: [{ side: 'left', order: 20, component: BranchStatus }],
  decorate,
  start() {
    followRepository();
    keepDraft();
  },
  attachEditor: (editor) =>
    whileNeeded(
      () => status() !== undefined,
      () => import('./editor/attach.ts'),
      ({ attach }) => attach(editor),
    ),
};
