import type { Settings } from '@codalus/protocol';
import type { GroupedTool } from './tools/on-request.ts';

/** What one run switches off, besides what the settings do. */
export interface ToolLimits {
  disabled?: readonly string[];
  noShell?: boolean;
  noSubagents?: boolean;
}

type ToolTraits = Pick<GroupedTool, 'name' | 'access' | 'kind' | 'group' | 'delegates'>;

const PROFILES: Record<Settings['ai.agent.profile'], (tool: ToolTraits) => boolean> = {
  write: () => true,
  ask: ({ access }) => access === 'read' || access === 'interact' || access === 'fetch',
  'edit-only': ({ access, kind }) =>
    access === 'read' || access === 'interact' || (access === 'edit' && kind !== 'delete'),
  minimal: () => false,
};

/** Why a tool is switched off, or nothing if it is on. */
export function whyOff(
  tool: ToolTraits,
  settings: Settings,
  { disabled = [], noShell, noSubagents }: ToolLimits = {},
): string | undefined {
  const profile = settings['ai.agent.profile'];
  if (!PROFILES[profile](tool)) return `not in the profile "${profile}"`;
  if (settings['ai.agent.disabledTools'].includes(tool.name)) return 'named in ai.agent.disabledTools';
  if (disabled.includes(tool.name) || (noShell && tool.access === 'command') || (noSubagents && tool.delegates))
    return 'switched off for this run';
  return tool.group?.whyOff?.(settings);
}
