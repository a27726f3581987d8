import { onCleanup } from 'solid-js';

/** A `ref` that calls `listener` whenever its element changes size, for as long as the reactive owner lives. */
export function onResize(listener: (element: HTMLElement) => void): (element: HTMLElement) => void {
  const observer = new ResizeObserver(([entry]) => listener(entry?.target as HTMLElement));
  onCleanup(() => observer.disconnect());
  return (element) => observer.observe(element);
}
