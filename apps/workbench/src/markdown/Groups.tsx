import { createEffect, createMemo, createSignal, Index, type JSX, onCleanup, untrack } from 'solid-js';
import { dropLayoutIfSkipped } from './skipping.ts';

/**
 * The items in runs that each weigh `size` or just over. Only the end of the list may change: an item that is the same
 * as before vouches for all before it, whose runs keep their identity and cost nothing.
 */
export function createGroups<Item>(
  items: () => readonly Item[],
  size: number,
  weigh: (item: Item) => number = () => 1,
): () => Item[][] {
  let count = 0;
  return createMemo<Item[][]>((before) => {
    const all = items();
    const groups = [...before];
    const isFull = (group: Item[]): boolean => group.reduce((sum, item) => sum + weigh(item), 0) >= size;
    for (let last = groups.at(-1); last && !(last.at(-1) === all[count - 1] && isFull(last)); last = groups.at(-1))
      count -= groups.pop()?.length ?? 0;
    for (; count < all.length; count++) {
      const last = groups.at(-1);
      if (last && !isFull(last)) last.push(all[count] as Item);
      else groups.push([all[count] as Item]);
    }
    return groups;
  }, []);
}

/** Once its final height is known, the browser may skip it while it is out of view. A guess would make scrolling jump. */
function Group(props: { finished: boolean; children: JSX.Element }): JSX.Element {
  const [height, setHeight] = createSignal(0);
  const element = (
    <div
      class="markdown-group"
      classList={{ measured: height() > 0 }}
      style={{ 'contain-intrinsic-height': `auto ${height()}px` }}
      on:contentvisibilityautostatechange={dropLayoutIfSkipped}
    >
      {props.children}
    </div>
  ) as HTMLElement;
  createEffect(() => {
    if (height() > 0 || !props.finished) return;
    const observer = new ResizeObserver(([entry]) => setHeight(entry?.contentRect.height ?? 0));
    observer.observe(element);
    onCleanup(() => observer.disconnect());
  });
  return element;
}

export interface GroupsProps<Item> {
  of: readonly Item[];
  /** Whether the last one is, too. */
  finished: boolean;
  children(item: () => Item, finished: () => boolean): JSX.Element;
}

export function Groups<Item>(props: GroupsProps<Item>): JSX.Element {
  const count = createMemo(() => props.of.length);
  return (
    <Index each={props.of}>
      {(item, index) => {
        const finished = createMemo(() => props.finished || index < count() - 1);
        return <Group finished={finished()}>{untrack(() => props.children(item, finished))}</Group>;
      }}
    </Index>
  );
}
