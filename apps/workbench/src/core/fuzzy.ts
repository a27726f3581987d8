import fuzzysort from 'fuzzysort';
import type { PickItem } from './quick-pick.ts';

/** The items whose label or description matches, best first, with the label's matches marked. */
export function fuzzyFilter<Item extends PickItem>(items: readonly Item[], query: string): Item[] {
  if (query.trim() === '') return [...items];
  return fuzzysort
    .go(query, items, {
      keys: ['label', 'description'],
      limit: 0,
      threshold: 0,
      scoreFn: (result) => (result[0]?.score ? result.score : result.score / 2),
    })
    .map((result) => ({ ...result.obj, matches: result[0]?.indexes }));
}

/** A test that every word of the filter is in a text, and none that starts with `!`. Undefined for no words. */
export function wordFilter(filter: string): ((text: string) => boolean) | undefined {
  const words = filter
    .toLowerCase()
    .split(/\s+/)
    .filter((word) => word !== '' && word !== '!');
  if (words.length === 0) return undefined;
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => (word.startsWith('!') ? !lower.includes(word.slice(1)) : lower.includes(word)));
  };
}
