import type { ContextRequest } from '../contract/context.ts';
import type { GuidanceReport } from '../contract/guidance.ts';
import type { MediaFile } from '../models.ts';
import type { Attachment } from './attachment.ts';
import type { Compaction, ContextUse } from './context-use.ts';
import type {
  ContextReport,
  ConversationEvent,
  ConversationOptions,
  Ending,
  Making,
  QueuedQuestion,
  Usage,
} from './events.ts';
import type { PlanEntry, Round, Step } from './steps.ts';

/** A run of one kind of output, or one step. Of the texts, only an answer's last section grows. */
export type Section = { kind: 'message' | 'thought'; text: string } | { kind: 'step'; step: Step };

/** A question and all that came of it. */
export interface Turn<Part extends Attachment = Attachment> {
  question: string;
  /** What the model read in the question's place, when that is a plugin's command. */
  preset?: string;
  time: number;
  agentMode?: boolean;
  /** The name of the conversation that sent the question, unless the user asked it. */
  from?: string;
  /** The context that the user chose. */
  asked?: ContextRequest[];
  /** It was sent to steer the turn before it. */
  steers?: boolean;
  /** It took the place of this turn, and of all between. */
  replaces?: number;
  /** An edited question or a retry has taken its place. It keeps its number, and no model sees it again. */
  replaced?: boolean;
  /** Absent until the question has passed the gate. */
  context?: ContextReport<Part>;
  guidance?: GuidanceReport;
  author?: string;
  /** The author is an external agent. */
  external?: boolean;
  sections: Section[];
  making?: Making;
  media?: MediaFile[];
  notices: string[];
  plan?: PlanEntry[];
  rounds?: Round[];
  usage?: Usage;
  /** The last one that happened during the turn, or before the next. */
  compaction?: Compaction;
  /** Absent while the turn runs. */
  ending?: Ending;
}

/** What a subagent was told and did. No model's history is made from it. */
export interface SubagentTrace<Part extends Attachment = Attachment> {
  name: string;
  /** It may have tools that edit and run. */
  writes: boolean;
  turns: Turn<Part>[];
}

export interface ConversationState<Part extends Attachment = Attachment> {
  id: string;
  /** How many events made this state. */
  revision: number;
  /** The external agent that answers, by its name in `ai.agents`. Without one, the built-in assistant does. */
  agent?: string;
  agentSession?: string;
  title?: string;
  options: ConversationOptions;
  turns: Turn<Part>[];
  /** How many of the turns came from a saved file or by a fork. Those have no checkpoints. */
  inherited?: number;
  /** They go one by one as turns complete. After a stop or a failure they wait for the user. */
  queue: QueuedQuestion[];
  contextUse?: ContextUse;
  compacting?: boolean;
  subagents?: SubagentTrace<Part>[];
}

export function emptyConversation<Part extends Attachment = Attachment>(
  id: string,
  agent?: string,
): ConversationState<Part> {
  return { id, revision: 0, agent, options: {}, turns: [], queue: [] };
}

function withChunk(sections: Section[], kind: 'message' | 'thought', text: string): Section[] {
  const last = sections.at(-1);
  if (last?.kind === kind) return sections.with(-1, { kind, text: last.text + text });
  return text === '' ? sections : [...sections, { kind, text }];
}

function withStepsChanged(sections: Section[], change: (step: Step) => Step): Section[] {
  return sections.map((section) => {
    if (section.kind !== 'step') return section;
    const step = change(section.step);
    return step === section.step ? section : { kind: 'step', step };
  });
}

function asThought(sections: Section[]): Section[] {
  const start = sections.findLastIndex(({ kind }) => kind === 'step') + 1;
  const texts = sections.slice(start).map((section) => (section.kind === 'step' ? '' : section.text));
  return withChunk(sections.slice(0, start), 'thought', texts.join(''));
}

export function isUnfinished({ status }: Step): boolean {
  return status === 'pending' || status === 'in_progress';
}

function advance<Part extends Attachment>(turn: Turn<Part>, event: ConversationEvent<Part>): Turn<Part> {
  switch (event.type) {
    case 'prompt_cleared':
      return { ...turn, context: event.context };
    case 'message_was_thought':
      return { ...turn, sections: asThought(turn.sections) };
    case 'author':
      return { ...turn, author: event.name, external: event.external };
    case 'guidance':
      return { ...turn, guidance: event.guidance };
    case 'agent_message_chunk':
      return { ...turn, sections: withChunk(turn.sections, 'message', event.text) };
    case 'agent_thought_chunk':
      return { ...turn, sections: withChunk(turn.sections, 'thought', event.text) };
    case 'making':
      return { ...turn, making: event.making };
    case 'media':
      return { ...turn, media: [...(turn.media ?? []), event.media] };
    case 'preset':
      return { ...turn, preset: event.text };
    case 'tool_call':
      return { ...turn, sections: [...turn.sections, { kind: 'step', step: event.step }] };
    case 'tool_call_update': {
      const changed = (step: Step): Step => (step.id === event.id ? { ...step, ...event.change } : step);
      return { ...turn, sections: withStepsChanged(turn.sections, changed) };
    }
    case 'plan':
      return { ...turn, plan: event.entries };
    case 'round_ended':
      return event.round ? { ...turn, rounds: [...(turn.rounds ?? []), event.round] } : turn;
    case 'notice':
      return { ...turn, notices: [...turn.notices, event.text] };
    case 'usage_update':
      return { ...turn, usage: event.usage };
    case 'turn_ended': {
      const ended = (step: Step): Step => (isUnfinished(step) ? { ...step, status: 'cancelled' } : step);
      return { ...turn, sections: withStepsChanged(turn.sections, ended), ending: event.ending };
    }
    default:
      return turn;
  }
}

/** Pure. Whatever an event leaves alone keeps its identity, and an answer's event that comes after its end changes nothing. */
export function reduceConversation<Part extends Attachment>(
  state: ConversationState<Part>,
  event: ConversationEvent<Part>,
): ConversationState<Part> {
  const next = { ...state, revision: state.revision + 1 };
  const { turns, queue } = state;
  switch (event.type) {
    case 'user_message': {
      const { type: _type, text: question, ...rest } = event;
      const { replaces = turns.length } = event;
      const earlier = turns.map((turn, index) =>
        index < replaces || turn.replaced ? turn : { ...turn, replaced: true },
      );
      const agentSession = replaces < turns.length ? undefined : state.agentSession;
      return { ...next, agentSession, turns: [...earlier, { ...rest, question, sections: [], notices: [] }] };
    }
    case 'queued': {
      const others = queue.filter(({ id }) => id !== event.question.id);
      const place = event.question.steers ? others.filter(({ steers }) => steers).length : others.length;
      return { ...next, queue: others.toSpliced(place, 0, event.question) };
    }
    case 'unqueued':
      return { ...next, queue: queue.filter(({ id }) => id !== event.id) };
    case 'subagent': {
      const { subagents = [] } = state;
      const { name, writes } = event;
      const known = subagents.findIndex((each) => each.name === name);
      const own = reduceConversation(
        { ...emptyConversation<Part>(name), turns: subagents[known]?.turns ?? [] },
        event.event,
      );
      const trace = { name, writes, turns: own.turns };
      return { ...next, subagents: known < 0 ? [...subagents, trace] : subagents.with(known, trace) };
    }
    case 'titled':
      return { ...next, title: event.title };
    case 'configured':
      return { ...next, options: event.options };
    case 'agent_session':
      return { ...next, agentSession: event.id };
    case 'context_update':
      return { ...next, contextUse: event.use };
    case 'compacting':
      return { ...next, compacting: event.active };
    case 'compacted': {
      const last = turns.at(-1);
      return last ? { ...next, turns: turns.with(-1, { ...last, compaction: event.compaction }) } : next;
    }
    default: {
      const turn = runningTurn(state);
      return turn ? { ...next, turns: turns.with(-1, advance(turn, event)) } : next;
    }
  }
}

/** Whether a new question would have to wait. */
export function isBusy(state: ConversationState): boolean {
  return runningTurn(state) !== undefined || state.compacting === true;
}

/** Where its Agent switch stands, unless nothing has been chosen or asked in it yet. */
export function agentModeOf({ options, turns }: ConversationState): boolean | undefined {
  const last = turns.at(-1);
  return options.agentMode ?? (last && last.agentMode === true);
}

/** The queued question that goes next by itself. */
export function nextQueued({ queue }: ConversationState): QueuedQuestion | undefined {
  return queue.find(({ held }) => !held);
}

/** The tokens of these turns, in and out. */
export function tokensOf(turns: readonly Turn[]): number {
  return turns.reduce((sum, { usage }) => sum + (usage?.input ?? 0) + (usage?.output ?? 0), 0);
}

export function runningTurn<Part extends Attachment>(state: ConversationState<Part>): Turn<Part> | undefined {
  const last = state.turns.at(-1);
  return last?.ending ? undefined : last;
}

/** The answer without the thinking. Where steps came between its parts, a paragraph ends. */
export function answerText(turn: Turn): string {
  const parts = [''];
  for (const section of turn.sections) {
    if (section.kind === 'message') parts[parts.length - 1] += section.text;
    else if (section.kind === 'step') parts.push('');
  }
  return parts.filter((part) => part !== '').join('\n\n');
}

export const stepIn = (section: Section): Step | undefined => (section.kind === 'step' ? section.step : undefined);
export const textIn = (section: Section): string => (section.kind === 'step' ? '' : section.text);

export function stepsOf(turn: Turn): Step[] {
  return turn.sections.flatMap((section) => (section.kind === 'step' ? section.step : []));
}

/** Only a complete answer's code may be inserted or applied. */
export function isComplete(turn: Turn): boolean {
  return turn.ending?.stopReason === 'end_turn';
}

/**
 * A turn that failed before any answer is no part of the model's history: it may be the very thing that didn't fit.
 * Nor is a turn of an image or video model.
 */
export function isInHistory(turn: Turn): boolean {
  const hasOutput = answerText(turn).trim() !== '' || stepsOf(turn).length > 0;
  return (
    !turn.replaced && !turn.making && turn.context !== undefined && (turn.ending?.stopReason !== 'error' || hasOutput)
  );
}
