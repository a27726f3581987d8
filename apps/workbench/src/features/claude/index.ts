import { createEffect } from 'solid-js';
import type { Feature } from '../../core/feature.ts';
import { host, onReconnect } from '../../core/host.ts';
import { notify, showUnlessDisconnected } from '../../core/notifications.ts';
import { recalled, settings } from '../../core/session.ts';
import { everTrue, whenLoaded } from '../../core/when-loaded.ts';
import { activeReplica } from '../../editors/active.ts';
import { activeTab, allTabs } from '../../editors/tabs.ts';
import { isAiOn } from '../ai/status.ts';
import { ClaudeStatusItem, OutsideBanner } from './Signs.tsx';
import { claudeStatus, DIFF_TAB, isConnected, setClaudeStatus } from './state.ts';

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts');
const isDiffShown = (): boolean => activeTab()?.kind === DIFF_TAB;

export const claudeFeature: Feature = {
  commands: [
    {
      id: 'claude.launch',
      category: 'AI',
      title: 'Launch Claude Code',
      menus: [{ menu: 'Tools/AI/External Agents', order: 500 }],
      when: isAiOn,
      run: async () => (await actions()).launch(false),
    },
    {
      id: 'claude.launchOutside',
      category: 'AI',
      title: 'Launch Claude Code Outside the Sandbox…',
      when: isAiOn,
      run: async () => (await actions()).launchOutside(),
    },
    {
      id: 'claude.mention',
      category: 'AI',
      title: 'Mention in Claude Code',
      keys: ['Mod+Alt+K'],
      when: isConnected,
      enabled: () => activeReplica() !== undefined,
      run: () => host.claude.mention(),
    },
    {
      id: 'claude.accept',
      category: 'AI',
      title: "Accept Claude Code's Change",
      when: isDiffShown,
      run: () => host.claude.decide({ id: String(activeTab()?.data), accept: true }),
    },
    {
      id: 'claude.reject',
      category: 'AI',
      title: "Reject Claude Code's Change",
      when: isDiffShown,
      run: () => host.claude.decide({ id: String(activeTab()?.data), accept: false }),
    },
  ],
  tabKinds: [{ kind: DIFF_TAB, icon: 'diff', load: async () => (await import('./DiffTab.tsx')).DiffTab }],
  statusItems: [{ side: 'right', order: 85, component: ClaudeStatusItem }],
  overlay: OutsideBanner,
  start() {
    // A window that reloads must find the banner again, and close the tabs of changes that no longer wait.
    const isLeftOver = recalled<boolean>('claudeOutside') || allTabs().some(({ kind }) => kind === DIFF_TAB);
    const isInUse = everTrue(() => isLeftOver || settings['ai.claudeCode.ideServer'] || claudeStatus() !== undefined);
    host.claude.on('changed', setClaudeStatus);
    host.claude.on('stopped', (reason) =>
      notify({ severity: 'warning', message: `Claude Code was stopped. ${reason}` }),
    );
    const catchUp = (): void => void (isInUse() && host.claude.status().then(setClaudeStatus, showUnlessDisconnected));
    onReconnect(catchUp);
    createEffect(() => {
      catchUp();
      if (isInUse()) whenLoaded(import('./following.ts'), ({ follow }) => follow());
    });
  },
};
