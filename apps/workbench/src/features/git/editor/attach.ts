import { modelIn, replicaWith } from '../../../editors/shown.ts';
import '../git.css';
import { createEffect, createSignal, on, onCleanup } from 'solid-js';
import type { CodeEditor } from '../../../editors/active.ts';
import { own } from '../../../editors/widgets.ts';
import { showBlame } from './blame.ts';
import { showConflicts } from './conflicts.tsx';
import { linesOf } from './hunks.ts';
import { showMarks } from './marks.tsx';
import type { Shown } from './shown.ts';

const SETTLE_MILLISECONDS = 250;
/** Comparing more than this at every pause would be felt while typing. */
const MOST_CHARACTERS = 1_000_000;

/** Gives an editor its gutter marks, conflict actions and blame, for as long as the reactive owner lives. */
export function attach(editor: CodeEditor): void {
  const model = modelIn(editor);
  const shownReplica = replicaWith(model);

  createEffect(
    on([shownReplica, model], ([replica, current]) => {
      if (!replica || !current) return;
      const read = (): string[] | undefined =>
        current.getValueLength() > MOST_CHARACTERS ? undefined : linesOf(current.getValue());
      const [lines, setLines] = createSignal(read());
      const [typing, setTyping] = createSignal(false);
      let timer: number | undefined;
      function settle(): void {
        clearTimeout(timer);
        if (typing() && !current?.isDisposed()) setLines(read());
        setTyping(false);
      }
      // A keystroke costs only this. Until the pause, the marks move with the text by themselves.
      own(
        current.onDidChangeContent(() => {
          setTyping(true);
          clearTimeout(timer);
          timer = setTimeout(settle, SETTLE_MILLISECONDS);
        }),
      );
      onCleanup(() => clearTimeout(timer));
      const shown: Shown = { editor, replica, model: current, lines, typing, settle };
      showMarks(shown);
      showConflicts(shown);
      showBlame(shown);
    }),
  );
}
