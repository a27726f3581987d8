import type { CodeNode } from './nodes.ts';

/** Lines are laid out in groups, so a growing block costs its last lines only. */
export const GROUP_LINES = 25;

export function sameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}

/** The items in runs of `size`. A run that is the same as in `before` keeps its identity. */
export function chunked<Item>(items: readonly Item[], size: number, before: readonly Item[][]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) => {
    const [old, next] = [before[index], items.slice(index * size, (index + 1) * size)];
    return old && sameItems(old, next) ? old : next;
  });
}

/**
 * Returns a function that takes each state of one block, and gives its lines in groups. What comes before the block's
 * tail is not read again, and a group that stays the same keeps its identity.
 */
export function createLineSplitter(): (block: CodeNode) => string[][] {
  let groups: string[][] = [];
  /** Where each group starts in the text. */
  const starts: number[] = [];

  return ({ text, tail = text }) => {
    const before = groups;
    const tailStart = text.length - tail.length;
    const first = Math.max(
      0,
      starts.findLastIndex((each) => each <= tailStart),
    );
    let [start = 0] = starts.splice(first);
    const known = before[first];
    const lines = (known ? `${known.join('\n')}\n`.slice(0, tailStart - start) + tail : text).split('\n');
    const changed = chunked(lines, GROUP_LINES, before.slice(first));
    for (const group of changed) {
      starts.push(start);
      for (const line of group) start += line.length + 1;
    }
    groups = before.slice(0, first).concat(changed);
    return groups;
  };
}
