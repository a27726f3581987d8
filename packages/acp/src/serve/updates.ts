import type { SessionUpdate, ToolCall, ToolCallContent } from '@agentclientprotocol/sdk';
import {
  type ConversationEvent,
  displayPath,
  fencedCode,
  isUnfinished,
  type LeftOut,
  redactionsNote,
  type Step,
  type StepDetail,
  stepName,
  stepsOf,
  type Turn,
} from '@codalus/protocol';

interface Showing {
  folder: string;
  /** The client shows notices apart from the answer. */
  takesNotices: boolean;
}

export const textContent = (text: string): ToolCallContent => ({ type: 'content', content: { type: 'text', text } });

/** Clients draw text as Markdown, which would hide a part of a command or load a picture that a file names. */
export function exactContent(text: string, language = ''): ToolCallContent {
  return textContent(fencedCode(text, language));
}

function contentOf(detail: StepDetail, folder: string): ToolCallContent {
  if (detail.type === 'text') return exactContent(detail.text);
  if (detail.type === 'diff') return exactContent(`+++ ${displayPath(folder, detail.path)}\n${detail.patch}`, 'diff');
  return exactContent(detail.steps.map((step) => stepName(folder, step)).join('\n'));
}

function toolCallOf(step: Step, folder: string): ToolCall {
  const { id, kind, status, locations, outcome, details = [] } = step;
  const said = outcome && !isUnfinished(step) ? [textContent(outcome)] : [];
  return {
    toolCallId: id,
    title: stepName(folder, step),
    kind,
    status: status === 'rejected' || status === 'cancelled' ? 'failed' : status,
    locations,
    content: [...said, ...details.map((detail) => contentOf(detail, folder))],
  };
}

export function noticeOf(text: string, { takesNotices }: Showing): SessionUpdate {
  if (takesNotices) return { sessionUpdate: 'notice', severity: 'info', title: text };
  return { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: `\n\n> Codalus: ${text}\n\n` } };
}

const notSent = ({ label, reason }: LeftOut): string => `Not sent: ${label} (${reason}).`;

/** What a client is told of an event. `turn` already has the event in it. */
export function updatesFor(event: ConversationEvent, turn: Turn | undefined, showing: Showing): SessionUpdate[] {
  switch (event.type) {
    case 'agent_message_chunk':
    case 'agent_thought_chunk':
      return [{ sessionUpdate: event.type, content: { type: 'text', text: event.text } }];
    case 'tool_call':
      return [{ sessionUpdate: event.type, ...toolCallOf(event.step, showing.folder) }];
    case 'tool_call_update': {
      const step = turn && stepsOf(turn).find(({ id }) => id === event.id);
      return step ? [{ sessionUpdate: event.type, ...toolCallOf(step, showing.folder) }] : [];
    }
    case 'plan':
      return [{ sessionUpdate: 'plan', entries: event.entries.map((entry) => ({ ...entry, priority: 'medium' })) }];
    case 'context_update': {
      const { used, size } = event.use;
      return size === undefined ? [] : [{ sessionUpdate: 'usage_update', used, size }];
    }
    case 'notice':
      return [noticeOf(event.text, showing)];
    case 'guidance':
      return event.guidance.leftOut.map((part) => noticeOf(notSent(part), showing));
    case 'prompt_cleared': {
      const { leftOut, redactions } = event.context;
      const notes = leftOut.map(notSent);
      if (redactions > 0) notes.push(`${redactionsNote(redactions)}.`);
      return notes.map((note) => noticeOf(note, showing));
    }
    default:
      return [];
  }
}
