import { createHash } from 'node:crypto';
import type { ModelChoices, ReasoningEffort } from '@codalus/protocol';
import { parseObject } from './json.ts';
import type { AssistantMessage, ModelMessage, ModelRequest, Picture, ToolDefinition, ToolResult } from './model.ts';

export interface AnsweredCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  result: string;
  failed: boolean;
}

export interface AssistantTurn {
  role: 'assistant';
  text: string;
  calls: AnsweredCall[];
  /** Only if this same address and model wrote it. */
  replay?: unknown;
}

export interface UserTurn {
  role: 'user';
  text: string;
  pictures: Picture[];
}

export type Turn = UserTurn | AssistantTurn;

/** A request that every API accepts: it starts with the user, nothing is blank, and each call holds its result. */
export interface Prompt {
  system?: string;
  turns: Turn[];
  /** Never empty. */
  tools?: ToolDefinition[];
  maxOutputTokens?: number;
  effort?: ReasoningEffort;
  temperature?: number;
  /** Set when the provider's web search is on. `tool` replaces the API's usual name for it. */
  search?: { tool?: string };
  streaming: boolean;
}

const REPLAY_VERSION = 1;
const PORTABLE_ID = /^[\w-]{1,40}$/;

function digest(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** Names an API, an address and a model together, without showing the address. */
export function authorOf(api: string, endpoint: string, model: string): string {
  return digest(JSON.stringify([api, endpoint, model]), 16);
}

export function packReplay(author: string, data: unknown): string {
  return JSON.stringify({ version: REPLAY_VERSION, author, data });
}

/** The results that follow a message, up to the next answer. Some servers use the same ids in every answer. */
function resultsAfter(messages: ModelMessage[], position: number): ToolResult[] {
  const results: ToolResult[] = [];
  for (let next = position + 1; next < messages.length && messages[next]?.role !== 'assistant'; next++) {
    const message = messages[next];
    if (message?.role === 'tool') results.push(message);
  }
  return results;
}

function answerTurn(message: AssistantMessage, results: ToolResult[], author: string, ids: Set<string>): AssistantTurn {
  const packed = parseObject(message.replay);
  const isOwn = packed?.version === REPLAY_VERSION && packed.author === author;
  const calls = (message.toolCalls ?? []).map((call) => {
    const found = results.findIndex((result) => result.callId === call.id);
    const [result] = found < 0 ? [] : results.splice(found, 1);
    // A new id depends only on what came before it, so that the next request extends this one.
    const usable = (isOwn || PORTABLE_ID.test(call.id)) && !ids.has(call.id);
    const id = usable ? call.id : digest(`${ids.size} ${call.id}`, 9);
    ids.add(id);
    const text = result ? result.text : 'The call was interrupted and gave no result. It may have had effects.';
    return {
      id,
      name: call.name.replace(/[^\w-]/g, '_'),
      input: parseObject(call.arguments) ?? {},
      result: text.trim() ? text : '(no output)',
      failed: result ? result.failed === true : true,
    };
  });
  const text = message.text.trim() ? message.text : '';
  return { role: 'assistant', text, calls, replay: isOwn ? packed.data : undefined };
}

const callsIn = (turn: Turn): number => (turn.role === 'assistant' ? turn.calls.length : 0);
export const picturesIn = (turn: Turn): Picture[] => (turn.role === 'user' ? turn.pictures : []);

export function promptOf(request: ModelRequest, author: string, choices: ModelChoices): Prompt {
  const turns: Turn[] = [];
  const ids = new Set<string>();
  for (const [position, message] of request.messages.entries()) {
    if (message.role === 'tool') continue;
    const turn: Turn =
      message.role === 'user'
        ? { role: 'user', text: message.text, pictures: message.pictures ?? [] }
        : answerTurn(message, resultsAfter(request.messages, position), author, ids);
    if (!turn.text.trim() && !callsIn(turn) && picturesIn(turn).length === 0) continue;
    const last = turns.at(-1);
    if (!last && turn.role === 'assistant')
      turns.push({ role: 'user', text: '(The conversation continues.)', pictures: [] });
    if (last?.role === turn.role && !callsIn(last)) {
      const pictures = turn.role === 'user' && { pictures: [...picturesIn(last), ...turn.pictures] };
      turns[turns.length - 1] = { ...turn, ...pictures, text: `${last.text}\n\n${turn.text}` };
    } else turns.push(turn);
  }
  return {
    system: request.system?.trim() ? request.system : undefined,
    turns,
    tools: request.tools?.length ? request.tools : undefined,
    maxOutputTokens: request.maxOutputTokens,
    effort: request.effort ?? choices.effort,
    temperature: choices.temperature,
    search: request.maySearch && choices.webSearch ? { tool: choices.webSearchTool || undefined } : undefined,
    streaming: choices.streaming ?? true,
  };
}

/** All the text in a prompt, to estimate its size. */
export function textOf({ system, turns, tools }: Prompt): string {
  const calls = turns.flatMap((turn) => (turn.role === 'assistant' ? turn.calls : []));
  return [
    system,
    tools && JSON.stringify(tools),
    ...turns.map((turn) => turn.text),
    ...calls.map((call) => JSON.stringify(call.input) + call.result),
  ].join('');
}
