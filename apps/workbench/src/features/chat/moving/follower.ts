import { createSignal, onCleanup, onMount } from 'solid-js';

/** Scrolling down to within this many pixels of the end follows the answer again. */
const NEAR_END = 32;

export interface Follower {
  following(): boolean;
  follow(): void;
  /** A list that fits whole goes on following, unless it is about to grow. */
  letGo(growing?: boolean): void;
  onScroll(): void;
}

/** Keeps the end in view while it grows, until the user scrolls up. */
export function createFollower(scroller: () => HTMLElement): Follower {
  const [following, setFollowing] = createSignal(true);
  let last = { top: 0, height: 0 };

  const fits = (): boolean => scroller().scrollHeight <= scroller().clientHeight;

  function keepUp(): void {
    const element = scroller();
    if (element.clientHeight > 0 && fits()) setFollowing(true);
    if (following()) element.scrollTop = element.scrollHeight;
    last = { top: element.scrollTop, height: element.scrollHeight };
  }

  onMount(() => {
    const list = scroller().firstElementChild as HTMLElement;
    let height = '';
    // When rows change size the list scrolls by itself. Its own resizing is reported only after that scroll's event,
    // which would look like the user's, so this catches up as soon as the list has set its height.
    const restyling = new MutationObserver(() => {
      if (list.style.height !== height && following()) keepUp();
      height = list.style.height;
    });
    restyling.observe(list, { attributeFilter: ['style'] });
    onCleanup(() => restyling.disconnect());
    const observer = new ResizeObserver(keepUp);
    for (const element of [scroller(), list]) observer.observe(element);
    onCleanup(() => observer.disconnect());
  });

  return {
    following,
    follow() {
      setFollowing(true);
      keepUp();
    },
    letGo: (growing) => void setFollowing(!growing && fits()),
    onScroll() {
      const { scrollTop: top, scrollHeight: height, clientHeight } = scroller();
      const fromEnd = height - clientHeight - top;
      // When rows above turn out smaller than guessed, the list moves up by as much as it shrinks. The user didn't.
      const movedUp = last.top - top > Math.max(0, last.height - height) + 1;
      if (movedUp && fromEnd > 2) setFollowing(false);
      else if (fromEnd < NEAR_END && top > last.top) setFollowing(true);
      last = { top, height };
    },
  };
}
