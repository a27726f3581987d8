import { type ApprovalRequest, displayPath } from '@codalus/protocol';
import type { Sandbox } from '@codalus/system/sandbox';
import type { ApprovalOutcome } from '../permissions/index.ts';
import type { Declined } from './denials.ts';

/**
 * Sandboxed code must not widen its own reach, so rule files that changed meanwhile count once the user accepts them.
 * Resolves with whether there was anything to ask.
 */
export async function offerWaitingRules(
  sandbox: Sandbox,
  folder: string | undefined,
  ask: (request: ApprovalRequest) => Promise<ApprovalOutcome>,
  declined: Declined = new Set(),
): Promise<boolean> {
  const detail = (await sandbox.waitingRules()).map((path) => displayPath(folder, path)).join('\n');
  if (detail === '' || declined.has(`rules ${detail}`)) return false;
  const { choice } = await ask({
    kind: 'confirmation',
    title: 'Accept the changed rules?',
    message:
      'These files decide what is never sent or which programs run, and they changed while a command ran. ' +
      'Until you accept them, whatever they would uncover stays hidden, and what they name does not run.',
    detail,
    allow: 'Accept Rules',
  });
  if (choice === 'allow') await sandbox.acceptRules();
  if (choice === 'reject') declined.add(`rules ${detail}`);
  return true;
}
