import type { Gate } from '@codalus/gate';
import { CodalusError } from '@codalus/protocol';
import type { Workspace } from '@codalus/workspace';

/** Why no agent may act in this window now, if none may: AI is off, or the folder isn't trusted. */
export async function obstacleToAgents(
  { gate, workspace }: { gate: Gate; workspace: Pick<Workspace, 'trust'> },
  ifUntrusted: string,
): Promise<CodalusError | undefined> {
  const availability = await gate.availability();
  if (!availability.on) return new CodalusError('ai-off', availability.reason);
  return workspace.trust.isTrusted() ? undefined : new CodalusError('restricted', ifUntrusted);
}
