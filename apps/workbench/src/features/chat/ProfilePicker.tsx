import type { Settings } from '@codalus/protocol';
import type { JSX } from 'solid-js';
import { quickPick } from '../../core/quick-pick.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { Icon } from '../../ui/Icon.tsx';
import { Picker } from '../../ui/Picker.tsx';

const PROFILES: Record<Settings['ai.agent.profile'], { label: string; icon: string; description: string }> = {
  write: { label: 'Write', icon: 'tools', description: 'Every tool' },
  ask: { label: 'Ask', icon: 'search', description: 'Reads and searches, and changes nothing' },
  'edit-only': { label: 'Edit Only', icon: 'edit', description: 'Reads and edits; no commands, web, deleting or MCP' },
  minimal: { label: 'Minimal', icon: 'comment', description: 'No tools' },
};

async function chooseProfile(): Promise<void> {
  const items = Object.entries(PROFILES).map(([value, profile]) => ({
    ...profile,
    value,
    hint: value === settings['ai.agent.profile'] ? 'current' : undefined,
  }));
  const chosen = await quickPick({ title: 'Profile', placeholder: 'Which tools does the agent have?', items });
  if (chosen) await writeSetting('ai.agent.profile', chosen.value);
}

export function ProfilePicker(): JSX.Element {
  const profile = (): (typeof PROFILES)['write'] => PROFILES[settings['ai.agent.profile']];
  return (
    <Picker label={`Profile: ${profile().label}`} title={profile().description} pick={chooseProfile}>
      <Icon name={profile().icon} />
      {profile().label}
    </Picker>
  );
}
