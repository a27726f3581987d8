/**
 * Handles `contentvisibilityautostatechange`. What a skipped box holds is not painted, but each scroller and each box
 * that may be skipped in it is still visited at every frame. Hiding the contents for an instant makes the browser drop
 * their layout until it next needs that: for scrolling, a selection, a match or the focus.
 */
export function dropLayoutIfSkipped(event: ContentVisibilityAutoStateChangeEvent): void {
  const box = event.target;
  if (!event.skipped || box !== event.currentTarget || !(box instanceof HTMLElement) || !box.firstElementChild) return;
  box.classList.add('markdown-dropped');
  getComputedStyle(box.firstElementChild).getPropertyValue('display');
  box.classList.remove('markdown-dropped');
}
