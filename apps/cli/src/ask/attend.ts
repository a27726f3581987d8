import { type AdvanceApproval, answerInAdvance, approvalsPart, type HostContext, reviewsPart } from '@codalus/host';
import { type Approval, type ApprovalAnswer, approvalWordFor, type Review, visibleLines } from '@codalus/protocol';
import { describeApproval } from './describe-approval.ts';
import { fillIn } from './form.ts';
import { hasTerminal, prompt } from './prompt.ts';
import { tell } from './terminal.ts';

const REJECT: ApprovalAnswer = { choice: 'reject' };
const isYes = (typed: string): boolean => /^y(es)?$/i.test(typed);

async function askOnTerminal(approval: Approval, flags: AdvanceApproval, signal: AbortSignal): Promise<ApprovalAnswer> {
  if (approval.kind === 'question') {
    const typed = await prompt('Your answer:', signal);
    return typed ? { choice: 'reply', text: approval.choices?.[Number(typed) - 1] ?? typed } : REJECT;
  }
  if (approval.kind === 'form') return fillIn(approval, signal);
  if (approval.kind === 'consent' && approval.sandboxed) {
    const typed = await prompt(
      'Allow it from now on? [y/N, or "read-only" for a folder that it can\'t change]',
      signal,
    );
    return typed === 'read-only' ? { choice: typed } : isYes(typed) ? { choice: 'allow' } : REJECT;
  }
  if (approval.kind === 'permission' && approval.allows.length !== 1) {
    for (const [index, name] of approval.allows.entries()) tell(`  ${index + 1}. ${name}`);
    const option = approval.allows.length > 0 ? Number(await prompt('Which? [none]', signal)) - 1 : -1;
    return option in approval.allows ? { choice: 'allow', option } : REJECT;
  }
  const isSandboxed = approval.kind === 'command' && !approval.unsandboxed;
  if (isSandboxed && flags.outsideSandbox) {
    return isYes(await prompt('Run it outside the sandbox? [y/N]', signal)) ? { choice: 'outside-sandbox' } : REJECT;
  }
  const mayLeave = isSandboxed || (approval.kind === 'denial' && approval.again);
  const typed = await prompt(
    mayLeave ? 'Allow it? [y/N, or "outside" to run it outside the sandbox]' : 'Allow it? [y/N]',
    signal,
  );
  if (mayLeave && typed === 'outside') return { choice: 'outside-sandbox' };
  return isYes(typed) ? { choice: 'allow' } : REJECT;
}

function whyRefused(approval: Approval, { approve }: AdvanceApproval): string {
  if (approval.kind === 'consent') {
    return `Add --approve edits,commands${approval.sandboxed ? '' : ' --outside-sandbox'} to allow it.`;
  }
  const word = approval.kind === 'permission' && approval.warnings.length === 0 && approvalWordFor(approval);
  if (word && !approve.includes(word)) return `Add --approve ${word} to allow it.`;
  if (approval.kind === 'mcp') return 'Add --approve mcp to allow it.';
  if (approval.kind !== 'command' && approval.kind !== 'input') return 'Only a person at a terminal can answer this.';
  return approve.includes('commands')
    ? 'With no sandbox, --approve commands needs --outside-sandbox.'
    : 'Add --approve commands to allow it.';
}

/** Answers what the agent asks: from the flags, else from the terminal, else with no. */
export async function attend(context: HostContext, flags: AdvanceApproval, signal: AbortSignal): Promise<void> {
  const approvals = await context.use(approvalsPart);
  const reviews = context.use(reviewsPart);
  const isPersonThere = hasTerminal();

  async function answer(approval: Approval): Promise<ApprovalAnswer> {
    const given = answerInAdvance(approval, flags);
    if (given) return given;
    if (!isPersonThere && approval.kind === 'consent' && approval.sandboxed && !approval.certain) {
      tell(`${approval.agent} can't change the folder by itself. Add --approve edits to let it.`);
      return { choice: 'read-only' };
    }
    if (approval.subagent) tell(`From the subagent ${approval.subagent}:`);
    for (const line of describeApproval(approval, context.folder)) if (line) tell(line);
    if (isPersonThere) return askOnTerminal(approval, flags, signal);
    tell(`Refused. ${whyRefused(approval, flags)}`);
    return REJECT;
  }

  async function decide({ id, flagged, summary, warnings, subagent }: Review): Promise<void> {
    const isApproved = flags.approve.includes('edits') && !flagged;
    if (!isApproved && subagent) tell(`From the subagent ${subagent}:`);
    if (!isApproved && isPersonThere) tell(`${summary}\n${visibleLines(await reviews.asText(id))}`);
    for (const warning of warnings) tell(`Warning: ${warning}`);
    if (isApproved) return reviews.decide(id, true);
    if (isPersonThere) return reviews.decide(id, isYes(await prompt('Apply this change? [y/N]', signal)));
    tell(
      `Refused. ${flagged ? 'Only a person at a terminal can apply this change.' : 'Add --approve edits to allow changes.'}`,
    );
    return reviews.decide(id, false, { note: 'Nobody is there to approve this change.' });
  }

  // Answering fails when the request has been withdrawn, or a change can't be applied. The step says so either way.
  const ignore = (): void => {};
  approvals.onChanged(
    (approval) =>
      approval &&
      answer(approval)
        .then((given) => approvals.answer(approval.id, given))
        .catch(ignore),
  );
  reviews.onChanged((review) => review && decide(review).catch(ignore));
}
