import { resolve } from 'node:path';
import type { Diff, ToolCallContent, ToolCallStatus, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { countLines, unifiedDiff } from '@codalus/broker';
import type { StepDetail, StepDiff, StepLocation, ToolKind } from '@codalus/protocol';
import { describeCommand, toContractPath } from '@codalus/system';

/** All that an agent has said about one of its tool calls. */
export interface Call {
  id: string;
  title: string;
  kind: ToolKind;
  status: ToolCallStatus;
  content: ToolCallContent[];
  locations: StepLocation[];
  input: unknown;
  /** What its command has printed, where that comes apart from the content. */
  output: string;
  exitCode?: number;
}

const KEPT_OUTPUT = 100_000;
const FENCED = /^\s*(`{3,})[^\n`]*\n([\s\S]*?)\n?\1\s*$/;

export const withLineFeeds = (text: string): string => text.replace(/\r\n/g, '\n');

export function absolutePath(folder: string, path: string): string {
  return toContractPath(resolve(folder, path));
}

export function emptyCall(id: string): Call {
  return { id, title: '', kind: 'other', status: 'pending', content: [], locations: [], input: undefined, output: '' };
}

export function mergeCall(call: Call, update: ToolCallUpdate, folder: string): Call {
  // Codex, pi and Claude run a command themselves, and describe its terminal here.
  const { terminal_output, terminal_output_delta, terminal_exit } = update._meta ?? {};
  const printed = [terminal_output, terminal_output_delta]
    .map((each) => Object(each).data)
    .find((data) => typeof data === 'string');
  const exitCode = Object(terminal_exit).exit_code;
  const kind = update.kind === 'switch_mode' ? 'think' : update.kind;
  const locations = update.locations?.map(({ path, line }) => ({
    path: absolutePath(folder, path),
    line: line || undefined,
  }));
  // A later update may list less than an earlier one, such as "done" in place of the diff.
  const hasDiff = update.content?.some(({ type }) => type === 'diff');
  const keptDiffs = hasDiff ? [] : call.content.filter(({ type }) => type === 'diff');
  const isEmpty = (value: unknown): boolean => value == null || JSON.stringify(value) === '{}';
  return {
    id: call.id,
    title: update.title || call.title || update.name || '',
    kind: kind ?? call.kind,
    status: update.status ?? call.status,
    content: update.content?.length ? [...keptDiffs, ...update.content] : call.content,
    locations: locations?.length ? locations : call.locations,
    input: isEmpty(update.rawInput) ? call.input : update.rawInput,
    output: (call.output + (printed ?? '')).slice(-KEPT_OUTPUT),
    exitCode: typeof exitCode === 'number' ? exitCode : call.exitCode,
  };
}

export function commandOf({ kind, input, title }: Call): string | undefined {
  const { command, cmd } = Object(input);
  const given: unknown = command ?? cmd;
  if (kind !== 'execute') return undefined;
  // Gemini CLI and pi have the command in the title alone.
  if (!Array.isArray(given)) return typeof given === 'string' ? given : title || undefined;
  const [program = '', ...args] = given.map((word) => (typeof word === 'string' ? word : JSON.stringify(word)));
  return describeCommand({ program, args });
}

export function diffsOf({ content }: Call, folder: string): { path: string; before: string; after: string }[] {
  return content
    .filter((each): each is Diff & { type: 'diff' } => each.type === 'diff')
    .map(({ path, oldText, newText }) => ({
      path: absolutePath(folder, path),
      before: withLineFeeds(oldText ?? ''),
      after: withLineFeeds(newText),
    }));
}

/** The files that it names, each once. */
export function locationsOf(call: Call, folder: string): StepLocation[] {
  const changed = call.content.flatMap((each) =>
    each.type === 'diff' ? { path: absolutePath(folder, each.path) } : [],
  );
  const all: StepLocation[] = [...call.locations, ...changed];
  return all.filter(({ path }, index) => path !== folder && all.findIndex((other) => other.path === path) === index);
}

/** Many agents give only the changed words, with no line end after them. */
function diffDetail({ path, before, after }: ReturnType<typeof diffsOf>[number]): StepDiff {
  const isSnippet = !before.endsWith('\n') && !after.endsWith('\n');
  const [old, next] = [before, after].map((text) => (isSnippet && text ? `${text}\n` : text)) as [string, string];
  return { type: 'diff', path, ...countLines(old, next), patch: unifiedDiff(old, next) };
}

function textOf(content: ToolCallContent): string {
  if (content.type !== 'content') return '';
  const block = content.content;
  if (block.type === 'text') return block.text.replace(FENCED, '$2');
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : block.resource.uri;
  return block.type === 'resource_link' ? block.uri : `(${block.type})`;
}

/** Its diffs and texts, whole. */
export function contentDetails(call: Call, folder: string): StepDetail[] {
  const text = call.content
    .map(textOf)
    .filter((each) => each.trim())
    .join('\n');
  const diffs = diffsOf(call, folder)
    .map(diffDetail)
    .filter(({ patch }) => patch);
  return text ? [...diffs, { type: 'text', text }] : diffs;
}
