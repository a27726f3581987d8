import type { JSX } from 'solid-js';
import { render } from 'solid-js/web';

/** Draws a dialog until it calls `close`, and gives what it was closed with. */
export function showDialog<Result = void>(
  draw: (close: (result?: Result) => void) => JSX.Element,
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const place = document.body.appendChild(document.createElement('div'));
    const dispose = render(
      () =>
        draw((result) => {
          dispose();
          place.remove();
          resolve(result);
        }),
      place,
    );
  });
}
