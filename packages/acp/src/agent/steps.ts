import { stripVTControlCharacters } from 'node:util';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import {
  type AgentUpdate,
  baseName,
  displayPath,
  type Step,
  type StepDetail,
  type StepStatus,
} from '@codalus/protocol';
import { type Call, commandOf, contentDetails, emptyCall, locationsOf, mergeCall } from './calls.ts';

/** Shows one prompt's tool calls as steps. */
export interface Steps {
  /** Adds what the agent says to what it has said of that call, and gives the sum. */
  merge(update: ToolCallUpdate): Call;
  /** Shows what the IDE knows better than the agent: that the call waits for the user, or was refused. */
  mark(call: string, mark?: { status: StepStatus; outcome: string }): void;
  /** What a command has printed that the IDE runs for the agent. */
  showTerminal(id: string, output: string): void;
  /** Shows what is held back, and marks unfinished calls as stopped. */
  close(): void;
}

interface Shown {
  call: Call;
  mark?: { status: StepStatus; outcome: string };
  step?: Step;
  /** Kept while the content stays the same, as comparing texts is work. */
  details?: { of: Call['content']; list: StepDetail[] };
  timer?: NodeJS.Timeout;
}

interface StepsOptions {
  folder: string;
  newId(): string;
  emit(update: AgentUpdate): void;
  onFinished(call: Call): void;
}

const LONGEST_DETAIL = 12_000;
const LONGEST_TITLE = 300;
const MOST_DETAILS = 50;
const OUTPUT_MILLISECONDS = 300;

function shortened(detail: StepDetail): StepDetail {
  const cut = (text: string): string => (text.length > LONGEST_DETAIL ? `${text.slice(0, LONGEST_DETAIL)}\n…\n` : text);
  if (detail.type === 'diff') return { ...detail, patch: cut(detail.patch) };
  return detail.type === 'text' ? { ...detail, text: cut(detail.text) } : detail;
}

function endOf(output: string): string {
  const plain = stripVTControlCharacters(output).replace(/\r\n?/g, '\n').trimEnd();
  return plain.length > LONGEST_DETAIL ? `…\n${plain.slice(-LONGEST_DETAIL)}` : plain;
}

function outcomeOf({ exitCode, status }: Call, details: readonly StepDetail[]): string {
  const diffs = details.filter((detail) => detail.type === 'diff');
  const sum = (side: 'added' | 'removed'): number => diffs.reduce((all, diff) => all + diff[side], 0);
  if (exitCode !== undefined) return `exit code ${exitCode}`;
  return diffs.length > 0 && status === 'completed' ? `+${sum('added')} −${sum('removed')}` : '';
}

/** A title often repeats the command or the file that the step shows anyway. */
function headingOf(call: Call, paths: readonly string[], folder: string): Pick<Step, 'tool' | 'target'> {
  const command = commandOf(call);
  if (command !== undefined) return { tool: 'Run', target: command.slice(0, LONGEST_DETAIL) };
  const [path = '', ...others] = paths;
  const names = path && others.length === 0 ? [path, path.slice(1), displayPath(folder, path), baseName(path)] : [];
  const spaced = ` ${call.title.slice(0, LONGEST_DETAIL)}`.replace(/ ['`"](.*)['`"]$/, ' $1');
  const last = names.find((name) => spaced.endsWith(` ${name}`));
  const shorter = last ? spaced.slice(0, -last.length).replace(/ (to|in) $/, '') : spaced;
  const title = names.some((name) => call.title.startsWith(`${name}: `)) ? '' : shorter.trim().slice(0, LONGEST_TITLE);
  return { tool: title || call.kind.replace(/^./, (first) => first.toUpperCase()), target: '' };
}

const isOver = ({ status }: Call): boolean => status === 'completed' || status === 'failed';

export function createSteps({ folder, newId, emit, onFinished }: StepsOptions): Steps {
  const all = new Map<string, Shown>();
  const terminals = new Map<string, string>();
  const terminalsOf = ({ content }: Call): string[] =>
    content.flatMap((each) => (each.type === 'terminal' ? each.terminalId : []));

  function stepOf(shown: Shown): Step {
    const { call } = shown;
    if (shown.details?.of !== call.content) {
      shown.details = { of: call.content, list: contentDetails(call, folder).slice(0, MOST_DETAILS).map(shortened) };
    }
    const output = endOf(
      call.output +
        terminalsOf(call)
          .map((id) => terminals.get(id) ?? '')
          .join(''),
    );
    const details: StepDetail[] = output ? [...shown.details.list, { type: 'text', text: output }] : shown.details.list;
    const locations = locationsOf(call, folder).slice(0, MOST_DETAILS);
    // An agent that goes on although it was refused is shown as it is.
    const mark = call.status === 'completed' ? undefined : shown.mark;
    return {
      id: shown.step?.id ?? newId(),
      kind: call.kind,
      ...headingOf(
        call,
        locations.map(({ path }) => path),
        folder,
      ),
      ...(mark ?? { status: call.status, outcome: outcomeOf(call, details) }),
      locations,
      details,
    };
  }

  function show(shown: Shown): void {
    clearTimeout(shown.timer);
    shown.timer = undefined;
    const [before, step] = [shown.step, stepOf(shown)];
    shown.step = step;
    const changed = Object.entries(step).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(before?.[field as keyof Step]),
    );
    if (!before) emit({ type: 'tool_call', step });
    else if (changed.length > 0) emit({ type: 'tool_call_update', id: step.id, change: Object.fromEntries(changed) });
  }

  /** A running command's output can come in thousands of pieces. */
  function showSoon(shown: Shown): void {
    shown.timer ??= setTimeout(show, OUTPUT_MILLISECONDS, shown);
  }

  return {
    merge(update) {
      const known = all.get(update.toolCallId);
      // Some agents number their calls anew in each request to their model.
      const isNew =
        !known ||
        (isOver(known.call) && Object(update).sessionUpdate === 'tool_call' && update.status !== known.call.status);
      const shown: Shown = isNew ? { call: emptyCall(update.toolCallId) } : known;
      const before = shown.call;
      shown.call = mergeCall(before, update, folder);
      all.set(update.toolCallId, shown);
      if (before.status === 'in_progress' && shown.call.status === 'in_progress') showSoon(shown);
      else show(shown);
      if (isOver(shown.call) && !isOver(before)) onFinished(shown.call);
      return shown.call;
    },
    mark(id, mark) {
      const shown = all.get(id);
      if (!shown) return;
      shown.mark = mark;
      if (!mark && shown.call.status === 'pending') shown.call = { ...shown.call, status: 'in_progress' };
      show(shown);
    },
    showTerminal(id, output) {
      terminals.set(id, output);
      for (const shown of all.values()) if (terminalsOf(shown.call).includes(id)) show(shown);
    },
    close() {
      for (const shown of all.values()) {
        if (!isOver(shown.call) && shown.mark?.status !== 'rejected') shown.mark = { status: 'cancelled', outcome: '' };
        show(shown);
      }
      all.clear();
    },
  };
}
