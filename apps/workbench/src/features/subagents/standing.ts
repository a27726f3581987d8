import { isUnfinished, type SubagentTrace, stepsOf } from '@codalus/protocol';

interface Standing {
  icon: string;
  label: string;
  tone?: 'warning' | 'danger' | 'success';
}

export const isAtWork = ({ turns }: SubagentTrace): boolean => turns.at(-1)?.ending === undefined;

export function standingOf({ turns }: SubagentTrace): Standing {
  const last = turns.at(-1);
  const reason = last?.ending?.stopReason;
  if (reason === 'end_turn' && turns.at(-2)?.ending?.stopReason !== 'max_turn_requests')
    return { icon: 'check', label: 'Done', tone: 'success' };
  if (reason === 'error') return { icon: 'error', label: 'Failed', tone: 'danger' };
  if (reason === 'cancelled' || reason === 'interrupted') return { icon: 'debug-stop', label: 'Stopped' };
  if (reason && reason !== 'steered') return { icon: 'warning', label: 'Incomplete', tone: 'warning' };
  const step = last && stepsOf(last).find(isUnfinished);
  return step?.status === 'pending' && step.outcome
    ? { icon: 'bell', label: 'Waiting for you', tone: 'warning' }
    : { icon: 'loading', label: 'Working' };
}
