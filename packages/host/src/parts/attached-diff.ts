import { clearBranchDiff, clearDiff, uncommitted } from '@codalus/assistant/actions';
import type { ClearedContext } from '@codalus/gate';
import { CodalusError } from '@codalus/protocol';
import type { HostContext } from '../context.ts';
import { actionsPart } from './actions.ts';

const LIMIT_MILLISECONDS = 30_000;

export async function attachedDiff(
  context: HostContext,
  of: 'branch' | 'uncommitted',
  room: number,
): Promise<ClearedContext> {
  const { gate, repository: open } = await context.use(actionsPart);
  const repository = await open();
  const signal = AbortSignal.timeout(LIMIT_MILLISECONDS);
  if (of === 'branch') return clearBranchDiff(gate, repository, { room, signal });

  const sides = await uncommitted(repository, [], signal);
  if (sides.changes.length === 0) throw new CodalusError('no-changes', 'Everything is committed.');
  return clearDiff(gate, repository, { ...sides, label: 'Uncommitted changes', room, signal });
}
