import { randomBytes } from 'node:crypto';
import type { Ending, Source } from '../apis/api.ts';
import { providerError } from '../failures.ts';
import { type Prompt, packReplay, textOf } from '../history.ts';
import { parseObject } from '../json.ts';
import type { ModelEvent, ToolCall } from '../model.ts';

interface Answer {
  model: string;
  author: string;
  prompt: Prompt;
  text: string;
}

/** Far beyond any tokenizer, even on repetitive text. */
const MOST_CHARACTERS_PER_TOKEN = 12;

/** Some servers drop what doesn't fit and answer as if nothing had happened. Their token count gives them away. */
function seemsCut({ usage, promptWasCut }: Ending, prompt: Prompt): boolean {
  if (promptWasCut || !usage || usage.inputTokens < 500) return promptWasCut === true;
  return textOf(prompt).replace(/(.)\1+/gs, '$1').length > usage.inputTokens * MOST_CHARACTERS_PER_TOKEN;
}

function isCallAsText(text: string, prompt: Prompt): boolean {
  const call = parseObject(text.trim().replace(/^(```\w*|<tool_call>)|(```|<\/tool_call>)$/g, ''));
  return prompt.tools?.some((tool) => tool.name === call?.name) ?? false;
}

function completeCalls(calls: ToolCall[]): ToolCall[] {
  const ids = new Set<string>();
  return calls.map((call) => {
    // Nine letters and digits suit the strictest servers.
    const id = call.id && !ids.has(call.id) ? call.id : randomBytes(5).toString('hex').slice(1);
    ids.add(id);
    return { id, name: call.name || 'unnamed', arguments: call.arguments.trim() || '{}' };
  });
}

function listOf(sources: Source[]): string {
  const pages = new Map(
    sources.filter(({ url }) => /^https?:\/\//.test(url)).map(({ url, title }) => [url, title || url]),
  );
  const lines = [...pages].map(
    ([url, title]) =>
      `- [${title.replace(/[\\[\]<]/g, '\\$&').replace(/\s+/g, ' ')}](<${url.replace(/[<>\s]/g, encodeURIComponent)}>)`,
  );
  return lines.length > 0 ? `\n\nSources:\n\n${lines.join('\n')}` : '';
}

/** The events that close an answer whose stream reached its end. */
export function* closingEvents(ending: Ending, { model, author, prompt, text }: Answer): Generator<ModelEvent> {
  const { reason, usage, replay } = ending;
  const calls = reason === 'complete' ? completeCalls(ending.calls) : [];
  const sources = listOf(ending.sources ?? []);
  if (sources) yield { type: 'text', text: sources };
  for (const call of calls) yield { type: 'tool-call', call };
  if (seemsCut(ending, prompt)) {
    const message = `The server seems to have dropped part of the request, so ${model} did not see all of it. Attach less, or give the model a larger context window.`;
    yield { type: 'notice', message };
  }
  if (prompt.tools && !calls.length && isCallAsText(text, prompt)) {
    const message = `${model} wrote a tool call as text instead of making it, so nothing ran. Another model may do better in agent mode.`;
    yield { type: 'notice', message };
  }
  if (usage) yield { type: 'usage', usage };
  if (reason !== 'complete') {
    yield { type: 'finish', reason, ...(ending.calls.length > 0 && { droppedCalls: true }) };
  } else if (!text.trim() && !calls.length) {
    const message = `${model} gave an empty answer. The request may be too long for its context window.`;
    yield { type: 'finish', reason: 'failed', error: providerError('empty-answer', message) };
  } else yield { type: 'finish', reason, ...((replay || calls.length > 0) && { replay: packReplay(author, replay) }) };
}
