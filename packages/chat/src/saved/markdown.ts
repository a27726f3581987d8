import type { Gate } from '@codalus/gate';
import {
  attachmentName,
  emptyConversation,
  fencedCode,
  INCOMPLETE_REASONS,
  reduceConversation,
  type Step,
  stepName,
  type Turn,
  ticksAround,
  titleOf,
} from '@codalus/protocol';
import type { HostState } from '../log.ts';
import { eventsOf } from './events-of.ts';
import { redactEvent } from './redaction.ts';

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const pad = ticks.length > 1 ? ' ' : '';
  return `${ticks}${pad}${text.replace(/\s+/g, ' ')}${pad}${ticks}`;
}

/** An answer that broke off inside a code block must not swallow what follows. */
function withFenceClosed(text: string): string {
  let open: string | undefined;
  for (const [, fence = '', rest = ''] of text.matchAll(/^ {0,3}(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = fence;
    else if (fence.startsWith(open) && rest.trim() === '') open = undefined;
  }
  return open ? `${text.trimEnd()}\n${open}` : text.trimEnd();
}

function blocksOfStep(folder: string | undefined, step: Step): string[] {
  const result = [step.status === 'completed' ? '' : step.status.replace('_', ' '), step.outcome].filter(Boolean);
  const details = (step.details ?? []).flatMap((detail) => {
    if (detail.type === 'steps') return detail.steps.flatMap((each) => blocksOfStep(folder, each));
    return detail.type === 'diff' ? fencedCode(detail.patch, 'diff') : fencedCode(detail.text);
  });
  return [
    `- ${code(stepName(folder, step))}${result.length > 0 ? ` (${result.join(': ').replace(/\s+/g, ' ')})` : ''}`,
    ...details,
  ];
}

function endOf({ ending }: Turn): string[] {
  if (!ending) return ['*This answer was still being written.*'];
  if (ending.stopReason === 'end_turn') return [];
  return [`*${ending.stopReason === 'error' ? `Failed: ${ending.message}` : INCOMPLETE_REASONS[ending.stopReason]}*`];
}

function blocksOfTurn(folder: string | undefined, turn: Turn): string[] {
  const attached = (turn.context?.attachments ?? []).map((each) => code(attachmentName(each)));
  const plan = (turn.plan ?? []).map(({ content, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${content}`);
  return [
    turn.from === undefined ? '## You' : `## From @${turn.from}`,
    withFenceClosed(turn.question),
    attached.length > 0 ? `Attached: ${attached.join(', ')}` : '',
    `## ${turn.author ?? 'Assistant'}`,
    ...turn.sections.flatMap((section) => {
      if (section.kind === 'step') return blocksOfStep(folder, section.step);
      return section.kind === 'message' ? withFenceClosed(section.text) : [];
    }),
    ...(turn.media ?? []).map(({ mediaType }) => `*A file of type ${mediaType}, which is not exported.*`),
    plan.join('\n'),
    ...endOf(turn),
  ];
}

/** Questions, answers and steps, with secrets redacted. Thinking and replaced turns are left out. */
export async function asMarkdown(gate: Gate, folder: string | undefined, state: HostState): Promise<string> {
  const events = await Promise.all(
    eventsOf(state).flatMap((event) => (event.type === 'round_ended' ? [] : redactEvent(gate, event))),
  );
  const redacted = events.reduce<HostState>(reduceConversation, emptyConversation(state.id));
  const turns = redacted.turns.filter(({ replaced }) => !replaced);
  const blocks = [`# ${titleOf(redacted)}`, ...turns.flatMap((turn) => blocksOfTurn(folder, turn))];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
