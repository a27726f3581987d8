// A typed letter gets its frame to itself. What follows from it, such as the list of completions, comes in the next.

/** A page that is hidden meanwhile draws no frame. */
const LONGEST_WAIT_MILLISECONDS = 250;

/** Defined from a typing key until its frame. */
let waiting: (() => void)[] | undefined;

/** Runs `work` at once, or in its turn after the frame when a key has just been typed. */
export function afterKey(work: () => void): void {
  if (waiting) waiting.push(work);
  else work();
}

function catchUp(): void {
  const due = waiting ?? [];
  waiting = undefined;
  for (const work of due) {
    try {
      work();
    } catch (error) {
      reportError(error);
    }
  }
}

function onKey({ key, ctrlKey, metaKey, altKey, isComposing }: KeyboardEvent): void {
  catchUp();
  if (ctrlKey || metaKey || altKey || isComposing || (key?.length !== 1 && key !== 'Backspace')) return;
  const own: typeof waiting = [];
  waiting = own;
  const finish = (): void => void (waiting === own && catchUp());
  requestAnimationFrame(() => {
    // A timer goes ahead of whatever else has been waiting for the frame.
    if (typeof scheduler === 'undefined') setTimeout(finish);
    else void scheduler.postTask(finish, { priority: 'background' });
  });
  setTimeout(finish, LONGEST_WAIT_MILLISECONDS);
}

/** Call it before adding other listeners, so that no key or click meets what is out of date. */
export function drawKeysFirst(): void {
  window.addEventListener('keydown', onKey, true);
  window.addEventListener('pointerdown', catchUp, true);
}
