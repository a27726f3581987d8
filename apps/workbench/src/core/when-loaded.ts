import { createEffect, createMemo, getOwner, onCleanup, runWithOwner } from 'solid-js';
import { showError } from './notifications.ts';

/** Runs `use` under the current reactive owner, unless that has gone by the time the code is there. */
export function whenLoaded<Module>(loading: Promise<Module>, use: (module: Module) => void): void {
  const owner = getOwner();
  let gone = false;
  onCleanup(() => {
    gone = true;
  });
  loading.then((module) => gone || runWithOwner(owner, () => use(module))).catch(showError);
}

/** Loads code once it is needed. What `use` sets up lasts for as long as the need does. */
export function whileNeeded<Module>(
  isNeeded: () => boolean,
  load: () => Promise<Module>,
  use: (module: Module) => void,
): void {
  const needed = createMemo(isNeeded);
  createEffect(() => needed() && whenLoaded(load(), use));
}

/** Reactive: true from the first time that the condition is. */
export function everTrue(condition: () => boolean): () => boolean {
  return createMemo((before) => before === true || condition());
}
