import {
  answerText,
  attachmentName,
  type ContextReport,
  type ConversationEvent,
  displayPath,
  type Ending,
  isUnfinished,
  redactionsNote,
  type Step,
  stepName,
  stepsOf,
  type Turn,
  visibleText,
} from '@codalus/protocol';
import { inert, tell } from './terminal.ts';

function tellContext({ attachments, leftOut, redactions }: ContextReport): void {
  for (const part of attachments) {
    const cut = part.cut ? ` (cut: only the start of its ${part.fullLength} characters)` : '';
    tell(`Sent: ${attachmentName(part)}${cut}`);
  }
  for (const { label, reason } of leftOut) tell(`Not sent: ${label} (${reason})`);
  if (leftOut.some(({ reason }) => /\btrusted\b/.test(reason))) tell('Add --trust to trust the folder for this run.');
  if (redactions > 0) tell(redactionsNote(redactions));
}

function stepLine(folder: string, step: Step): string {
  const outcome = step.outcome ? `: ${step.outcome}` : '';
  return `[${step.status === 'completed' ? 'done' : step.status}] ${visibleText(stepName(folder, step))}${outcome}`.replaceAll(
    '\n',
    ' ',
  );
}

/** Prints a turn as it goes: the answer to standard output if it `streams`, all else to standard error. */
export function createPrinter(folder: string, streams: boolean): (event: ConversationEvent) => void {
  const steps = new Map<string, Step>();
  let inMidLine = false;
  let halfCharacter = '';
  const endLine = (): void => {
    if (inMidLine) process.stdout.write('\n');
    process.stdout.uncork();
    inMidLine = false;
  };
  /** Once it has ended. `lead` names the subagent that took it. */
  function tellStep(event: ConversationEvent, lead: string): void {
    if (event.type !== 'tool_call' && event.type !== 'tool_call_update') return;
    endLine();
    const change = event.type === 'tool_call' ? event.step : { id: event.id, ...event.change };
    const step = { ...steps.get(lead + change.id), ...change } as Step;
    steps.set(lead + step.id, step);
    if (change.status && !isUnfinished(step)) tell(lead + stepLine(folder, step));
  }
  return (event) => {
    if (event.type === 'agent_message_chunk' && streams && event.text !== '') {
      // A chunk can end between the two halves of a character.
      const text = halfCharacter + event.text;
      halfCharacter = /[\ud800-\udbff]$/.test(text) ? text.slice(-1) : '';
      // Chunks that arrived together go out in one write.
      if (!process.stdout.writableCorked) {
        process.stdout.cork();
        setImmediate(() => process.stdout.uncork());
      }
      process.stdout.write(inert(text.slice(0, text.length - halfCharacter.length)));
      inMidLine = !event.text.endsWith('\n');
    } else if (event.type === 'prompt_cleared') {
      tellContext(event.context);
    } else if (event.type === 'guidance') {
      endLine();
      for (const { kind, label, cut } of event.guidance.sent)
        tell(`Sent as ${kind === 'skill' ? 'a skill' : 'rules'}: ${label}${cut ? ' (cut)' : ''}`);
      for (const { label, reason } of event.guidance.leftOut) tell(`Not sent: ${label} (${reason})`);
    } else if (event.type === 'notice') {
      endLine();
      tell(event.text);
    } else if (event.type === 'tool_call' || event.type === 'tool_call_update') {
      tellStep(event, '');
    } else if (event.type === 'subagent') {
      tellStep(event.event, `  ${event.name}: `);
    } else if (event.type === 'plan') {
      for (const { content, status } of event.entries) tell(`  [${status === 'completed' ? 'x' : ' '}] ${content}`);
    } else if (event.type === 'turn_ended' || event.type === 'message_was_thought') {
      endLine();
    }
  };
}

export function printJson(folder: string, turn: Turn, ending: Ending): void {
  const report = {
    answer: answerText(turn),
    model: turn.author,
    stopReason: ending.stopReason,
    error: ending.stopReason === 'error' ? { code: ending.code, message: ending.message } : undefined,
    sent: turn.context?.attachments.map(({ label, cut, redactions }) => ({ path: label, cut, redactions })) ?? [],
    notSent: turn.context?.leftOut.map(({ label, reason }) => ({ path: label, reason })) ?? [],
    redactions: turn.context?.redactions ?? 0,
    usage: turn.usage,
    steps: turn.agentMode
      ? stepsOf(turn).map(({ tool, target, locations = [], status, outcome }) => {
          return { tool, target, paths: locations.map(({ path }) => displayPath(folder, path)), status, outcome };
        })
      : undefined,
  };
  // JSON leaves the controls above 0x7e as they are, and some terminals obey them.
  const escaped = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  process.stdout.write(`${JSON.stringify(report).replace(/[\u007f-\u009f]/g, escaped)}\n`);
}
