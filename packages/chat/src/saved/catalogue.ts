import { answerText, type ConversationSummary, codeOf, titleOf } from '@codalus/protocol';
import type { HostState } from '../log.ts';
import { parseConversation } from './format.ts';
import type { SavedFile, Store } from './store.ts';

/** What a list shows of a conversation, and what a search looks through. */
interface Listing {
  summary: Pick<ConversationSummary, 'id' | 'title' | 'agent' | 'time' | 'questions'>;
  text?: string;
}

const LISTED = ['user_message', 'titled'] as const;
const SEARCHED = [...LISTED, 'agent_message_chunk', 'tool_call'] as const;
const AROUND_MATCH = { before: 30, after: 90 };

export function listingOf(state: HostState, withText: boolean): Listing {
  const turns = state.turns.filter(({ replaced }) => !replaced);
  const { id, agent } = state;
  return {
    summary: { id, agent, title: titleOf(state), time: turns.at(-1)?.time ?? 0, questions: turns.length },
    text: withText ? turns.map((turn) => `${turn.question}\n${answerText(turn)}`).join('\n') : undefined,
  };
}

/** Nothing unless the title and the text hold all the words between them, in any case. */
export function matchOf({ summary, text = '' }: Listing, words: readonly string[]): { excerpt?: string } | undefined {
  const patterns = words.map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i'));
  if (!patterns.every((pattern) => pattern.test(summary.title) || pattern.test(text))) return undefined;
  const at = patterns.find((pattern) => !pattern.test(summary.title))?.exec(text)?.index;
  if (at === undefined) return {};
  const [earliest, to] = [Math.max(0, at - AROUND_MATCH.before), at + AROUND_MATCH.after];
  const from = earliest === 0 ? 0 : earliest + text.slice(earliest, at).search(/\s/) + 1;
  const excerpt = text.slice(from, to).replace(/\s+/g, ' ').trim().toWellFormed();
  return { excerpt: `${from > 0 ? '…' : ''}${excerpt}${to < text.length ? '…' : ''}` };
}

/** Lists saved conversations, reading each file once for as long as it stays the same. */
export function createCatalogue(
  store: Store,
): (files: readonly SavedFile[], withText: boolean, signal: AbortSignal) => Promise<Listing[]> {
  const known = new Map<string, Listing & { size: number }>();

  async function read({ id, used }: SavedFile, withText: boolean): Promise<Listing> {
    try {
      return listingOf(parseConversation(id, (await store.read(id)).content, withText ? SEARCHED : LISTED), withText);
    } catch (error) {
      // It is still listed, so that it can be deleted.
      const title =
        codeOf(error) === 'newer-version' ? 'Saved by a newer Codalus' : "A conversation that can't be read";
      return { summary: { id, title, time: used, questions: 0 }, text: '' };
    }
  }

  return async (files, withText, signal) => {
    const ids = new Set(files.map(({ id }) => id));
    for (const id of known.keys()) if (!ids.has(id)) known.delete(id);
    const listings: Listing[] = [];
    for (const file of files) {
      signal.throwIfAborted();
      let listing = known.get(file.id);
      if (listing?.size !== file.size || (withText && listing.text === undefined))
        listing = { ...(await read(file, withText)), size: file.size };
      known.set(file.id, listing);
      listings.push(listing);
    }
    return listings;
  };
}
