import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { AgentTurn, Prompt } from '@codalus/chat';
import { type Cleared, type ClearedPicture, cleared, formatParts, type Gate, joinCleared } from '@codalus/gate';
import { answerText, askerOf, isInHistory, questionForModel } from '@codalus/protocol';
import type { Run } from './run.ts';

const MOST_RECAP_CHARACTERS = 24_000;

const RESTARTED = cleared`(The editor restarted you in the middle of this request, because a private file changed. Part of the work may be done: look before you repeat anything, then finish it.)`;

/** The latest questions and answers, for a session that has not heard them. Without attachments and steps. */
export async function recapOf(gate: Gate, { earlier }: AgentTurn): Promise<Cleared | undefined> {
  const kept: Cleared[] = [];
  let room = MOST_RECAP_CHARACTERS;
  for (const turn of earlier.filter(isInHistory).reverse()) {
    const [asker, question, answer] = await Promise.all([
      gate.clear(askerOf(turn.from)),
      gate.clear(turn.preset ?? questionForModel(turn.question, turn.from)),
      gate.clear(answerText(turn)),
    ]);
    // An answer may quote a file that is never sent by now.
    const { leftOut } = await gate.recheck(turn.context?.attachments ?? []);
    const said = leftOut.length > 0 ? cleared`(left out)` : answer.text;
    const text = cleared`${asker.text}: ${question.text}\n\nYou: ${said}`;
    room -= text.length;
    if (room < 0) break;
    kept.unshift(text);
  }
  if (kept.length === 0) return undefined;
  return cleared`(For context, the conversation before this request:)\n\n${joinCleared(kept, cleared`\n\n`)}`;
}

/** A slash command goes alone: agents take whatever comes with it for its argument, or no longer recognise it. */
export function isCommand({ options }: Run, { question }: AgentTurn): boolean {
  const typed = /^\/(\S+)/.exec(question)?.[1];
  return options.offer().commands.some(({ name }) => name === typed);
}

interface Telling {
  prompt: Prompt;
  recap?: Cleared;
  /** An earlier process of the agent was working on this question. */
  restarted: boolean;
}

export function textsOf({ prompt: { question, context }, recap, restarted }: Telling): Cleared[] {
  const attached = context.parts.length > 0 ? formatParts(context.parts) : undefined;
  return [question, restarted ? RESTARTED : undefined, attached, recap].filter((text) => text !== undefined);
}

export function blocksOf(texts: readonly Cleared[], pictures: readonly ClearedPicture[]): ContentBlock[] {
  return [
    ...texts.map((text) => ({ type: 'text', text }) as const),
    ...pictures.map(({ data, mediaType }) => ({ type: 'image', data, mimeType: mediaType }) as const),
  ];
}
