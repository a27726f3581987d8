import type { PermissionLevel } from '@codalus/protocol';
import { quickPick } from '../../core/quick-pick.ts';
import { settings, writeSetting } from '../../core/session.ts';

export const LEVELS: Record<PermissionLevel, { label: string; icon: string; description: string }> = {
  deny: { label: 'Deny', icon: 'circle-slash', description: 'Reading only: no edits, commands, web or MCP' },
  ask: { label: 'Ask First', icon: 'shield', description: 'Asks before every edit and command' },
  judge: { label: 'Judge', icon: 'law', description: 'A second model may pass sandboxed commands' },
  safe: { label: 'Safe', icon: 'workspace-trusted', description: 'Edits and sandboxed commands go ahead' },
  full: { label: 'Full', icon: 'unlock', description: 'Web pages and MCP tools go ahead as well' },
};

export async function choosePermissionLevel(): Promise<void> {
  const chosen = await quickPick({
    title: 'Permission Level',
    placeholder: 'What may the agent do without asking?',
    items: Object.entries(LEVELS).map(([level, item]) => ({
      ...item,
      level,
      hint: level === settings['ai.agent.permission'] ? 'current' : undefined,
    })),
  });
  if (chosen) await writeSetting('ai.agent.permission', chosen.level);
}
