import type { Feature } from '../../core/feature.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { hasFolder } from '../../core/session.ts';
import { ApprovalOverlay } from './ApprovalOverlay.tsx';

export const approvalsFeature: Feature = {
  overlay: ApprovalOverlay,
  commands: [
    {
      id: 'approvals.chooseLevel',
      title: 'Choose Permission Level…',
      category: 'AI',
      menus: [{ menu: 'Tools/AI', order: 200 }],
      run: async () => (await import('./levels.ts')).choosePermissionLevel(),
    },
    {
      id: 'approvals.reviewRules',
      title: 'Review Changed Rules…',
      category: 'AI',
      menus: [{ menu: 'Tools/AI', order: 230 }],
      enabled: hasFolder,
      async run() {
        if (!(await host.approvals.reviewWaitingRules()))
          notify({ severity: 'info', message: 'No changed rules are waiting.' });
      },
    },
  ],
};
