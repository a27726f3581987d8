import type { Feature } from '../../core/feature.ts';
import { host, onReconnect } from '../../core/host.ts';
import { lazyCommands } from '../../core/lazy-commands.ts';
import { showUnlessDisconnected } from '../../core/notifications.ts';
import { recalled, remember } from '../../core/session.ts';
import { activeTab, openTab } from '../../editors/tabs.ts';
import { isAiOn } from '../ai/status.ts';
import { currentFile } from '../debug/state.ts';
import { isRecording, RecordingStatus, recording, setRecording } from './RecordingStatus.tsx';

const shownProfile = (): string | undefined => (activeTab()?.kind === 'profile' ? activeTab()?.path : undefined);

const command = lazyCommands(() => import('./actions.ts'), { prefix: 'profile', menu: 'Debug', category: 'Debug' });

export const profilesFeature: Feature = {
  tabKinds: [
    {
      kind: 'profile',
      icon: 'flame',
      opens: (path) => /\.cpuprofile$/i.test(path),
      load: async () => (await import('./ProfileTab.tsx')).ProfileTab,
    },
  ],
  statusItems: [{ side: 'left', order: 60, component: RecordingStatus }],
  commands: [
    command('file', 'Profile Current File', 510, ({ profileFile }) => profileFile(), {
      enabled: () => currentFile() !== undefined,
    }),
    command('pick', 'Select and Profile…', 520, ({ pickAndProfile }) => pickAndProfile()),
    command('stop', 'Stop Profiling', 530, () => host.profiles.stop(), { enabled: isRecording }),
    command('summarize', 'Summarize with AI', 0, ({ summarize }) => summarize(shownProfile() ?? ''), {
      category: 'Profile',
      when: () => isAiOn() && shownProfile() !== undefined,
      menus: [{ menu: 'Tools/AI', order: 450, label: 'Summarize Profile with AI' }],
    }),
  ],
  start() {
    const load = (): Promise<unknown> => host.profiles.state().then(setRecording, showUnlessDisconnected);
    host.profiles.on('stateChanged', (next) => {
      // Whichever way it ended, and also after a reload of the page.
      if (next.path && isRecording()) openTab({ kind: 'profile', path: next.path });
      setRecording(next);
    });
    if (recalled<boolean>('profiling')) void load();
    remember('profiling', isRecording);
    onReconnect(() => recording() && load());
  },
};
