import type { Feature } from '../../core/feature.ts';
import { hasFolder } from '../../core/session.ts';
import { isAiOn } from '../ai/status.ts';
import { RulesOverlay, showRules } from './RulesOverlay.tsx';

const files = (): Promise<typeof import('./files.ts')> => import('./files.ts');
const ai = { category: 'AI', when: isAiOn };

export const guidanceFeature: Feature = {
  overlay: RulesOverlay,
  commands: [
    {
      ...ai,
      id: 'guidance.conversationRules',
      title: 'Rules and Skills…',
      menus: [{ menu: 'Tools/AI', order: 210 }],
      run: showRules,
    },
    {
      ...ai,
      id: 'guidance.globalRules',
      title: 'Edit Global Rules',
      run: async () => (await files()).editGlobalRules(),
    },
    {
      ...ai,
      id: 'guidance.newSkill',
      title: 'New Skill…',
      enabled: hasFolder,
      run: async () => (await files()).newSkill(),
    },
  ],
};
