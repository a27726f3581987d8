import {
  type ApprovalRequest,
  CodalusError,
  type CommandApproval,
  type InputApproval,
  messageOf,
} from '@codalus/protocol';
import { type ApprovalOutcome, whyAlwaysAsk } from '../permissions/index.ts';
import { obstacleToAgents } from '../permissions/obstacle.ts';
import { UNBIDDEN } from '../permissions/permissions.ts';
import { neverSentIn } from './named-files.ts';
import type { CommandCall, CommandSources } from './types.ts';

/** A command, or keys for one that runs. A `reviewed` one runs unasked, and in the sandbox or not at all. */
export type Wish =
  | (Pick<CommandApproval, 'kind' | 'command' | 'mode'> & { folder?: string; reviewed?: boolean })
  | Pick<InputApproval, 'kind' | 'command' | 'text' | 'sandboxed'>;

export interface Grant {
  sandboxed: boolean;
  neverSent: string[];
}

export type Refusal = 'refused' | 'rejected' | 'withdrawn';

/** Nobody reviews more than this, and Windows can't start it. */
const LONGEST_COMMAND = 30_000;

export function askUser(
  sources: CommandSources,
  request: ApprovalRequest,
  call: CommandCall,
): Promise<ApprovalOutcome> {
  call.onPhase?.('asking');
  return sources.approvals.ask({ ...request, subagent: call.turn.subagent }, call.signal, call.turn.conversation);
}

/** Why no command may run in this window now, if none may. */
export function obstacle(sources: CommandSources): Promise<CodalusError | undefined> {
  return obstacleToAgents(sources, "Commands run only in a trusted folder, and this one isn't trusted.");
}

/** Only a clear verdict in time passes: anything else is a doubt. */
async function judgesDoubt(sources: CommandSources, wish: Wish, call: CommandCall): Promise<string | undefined> {
  // A line that is typed in pieces would never be judged as a whole.
  if (wish.kind === 'input' && !wish.text.endsWith('\n')) return 'The judge is asked about whole lines only.';
  call.onPhase?.('judging');
  const subject = wish.kind === 'input' ? `${wish.command}\n# Typed into that program:\n${wish.text}` : wish.command;
  const timeout = AbortSignal.timeout(sources.judgeMilliseconds);
  const signal = AbortSignal.any([call.signal, timeout]);
  const late = `The judge gave no answer within ${sources.judgeMilliseconds / 1000} seconds.`;
  return new Promise((resolve) => {
    signal.addEventListener('abort', () => resolve(late));
    // Listening keeps the timer's signal from being collected.
    timeout.addEventListener('abort', () => resolve(late));
    sources.judge(subject, signal).then(resolve, (error) => resolve(`The judge failed: ${messageOf(error)}`));
  });
}

/**
 * Applies the permission level and asks if it says to. Then it saves the files that the approval named.
 * `onPossible` is called once only the judge or the user can still say no.
 */
export async function authorize(
  sources: CommandSources,
  wish: Wish,
  call: CommandCall,
  onPossible: (sandboxed: boolean) => void,
): Promise<Grant | Refusal> {
  const { approvals, edits, gate, sandbox, workspace } = sources;
  const folder = (wish.kind === 'command' && wish.folder) || workspace.folder;
  const text = wish.kind === 'input' ? wish.text : wish.command;
  if (text.length > LONGEST_COMMAND) {
    throw new CodalusError('too-long', `That is over ${LONGEST_COMMAND} characters. Write a script file and run that.`);
  }
  if (wish.command.includes('\0')) throw new CodalusError('bad-command', "A command can't hold a NUL character.");
  const problem = await obstacle(sources);
  if (problem) throw problem;

  const probe = wish.kind === 'command' ? await sandbox.probe() : undefined;
  let sandboxed = wish.kind === 'input' ? wish.sandboxed : probe?.works === true;
  const { conversation } = call.turn;
  const byLevel = approvals.verdict({ kind: 'command', sandboxed }, conversation);
  if (byLevel === 'refuse') return 'refused';
  const verdict = wish.kind === 'command' && wish.reviewed && !approvals.isUnbidden(conversation) ? 'go' : byLevel;
  const neverSent = await neverSentIn(text, folder, gate);
  if (wish.kind === 'command' && wish.reviewed && !sandboxed) {
    throw new CodalusError('no-sandbox', "Nothing ran: this needs the sandbox, which doesn't work here.");
  }
  onPossible(sandboxed);
  const origin = call.askedBy ? `Asked for by ${call.askedBy}.` : approvals.isUnbidden(conversation) && UNBIDDEN;
  const listed = whyAlwaysAsk(workspace.settings.get('ai.agent.alwaysAsk'), text);
  const note = origin || listed || (verdict === 'judge' ? await judgesDoubt(sources, wish, call) : undefined);
  const saves = edits.unsaved();

  if (verdict === 'ask' || note !== undefined) {
    const unsandboxed = probe?.works === false ? { unsandboxed: { reason: probe.reason, fix: probe.fix } } : {};
    const request = { ...wish, ...unsandboxed, folder, saves, neverSent, note, flagged: listed ? true : undefined };
    const { choice } = await askUser(sources, request, call);
    if (choice === 'reject') return 'rejected';
    if (choice === 'cancelled') return 'withdrawn';
    if (choice === 'outside-sandbox' && !(wish.kind === 'command' && wish.reviewed)) sandboxed = false;
  }
  if (call.signal.aborted) return 'withdrawn';
  await edits.save(saves).catch((error: unknown) => {
    throw new CodalusError('unsaved', `Nothing ran: the user has to save or revert an edit first. ${messageOf(error)}`);
  });
  return { sandboxed, neverSent };
}
