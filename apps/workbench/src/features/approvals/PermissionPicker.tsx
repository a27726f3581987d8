import type { JSX } from 'solid-js';
import { settings } from '../../core/session.ts';
import { Icon } from '../../ui/Icon.tsx';
import { Picker } from '../../ui/Picker.tsx';
import { agentStatus } from '../agents/status.ts';
import { choosePermissionLevel, LEVELS } from './levels.ts';

/** A level can only govern what an external agent asks about. */
const UNASKED = {
  label: 'Review Afterwards',
  icon: 'diff',
  description: 'This agent may act without asking. The permission level holds for what it does ask.',
};

/** For under the question box. */
export function PermissionPicker(): JSX.Element {
  function level(): (typeof LEVELS)['ask'] {
    const status = agentStatus();
    const actsUnasked = status && !status.asks && status.walls !== 'read-only' && !status.obstacle;
    return actsUnasked ? UNASKED : LEVELS[settings['ai.agent.permission']];
  }
  return (
    <Picker label={`Permission level: ${level().label}`} title={level().description} pick={choosePermissionLevel}>
      <Icon name={level().icon} />
      {level().label}
    </Picker>
  );
}
