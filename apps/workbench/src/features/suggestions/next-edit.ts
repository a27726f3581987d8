import { modelIn, replicaWith } from '../../editors/shown.ts';
import './suggestions.css';
import type { NextEdit } from '@codalus/protocol';
import { createEffect, createSignal, on, onCleanup } from 'solid-js';
import { host, onReconnect } from '../../core/host.ts';
import { settings } from '../../core/session.ts';
import { whenLoaded } from '../../core/when-loaded.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import type { Replica } from '../../editors/replica.ts';
import { createFailures, type Failures } from './failures.ts';
import { isOnScreen, showNextEdit } from './NextEditView.tsx';
import { type Offer, offersIn } from './offers.ts';
import {
  closeList,
  ghostTextEditor,
  isPlainCaret,
  markEditor,
  onEdit,
  onTurnAway,
  replaceRange,
  withoutTyping,
} from './typing.ts';

/** The range that an edit replaces. Lines that are removed take a line break along. */
function rangeOf(model: monaco.editor.ITextModel, { first, last, lines }: NextEdit): monaco.Range {
  const end = model.getLineMaxColumn(last);
  if (lines.length > 0) return new monaco.Range(first, 1, last, end);
  if (last < model.getLineCount() || first === 1) return model.validateRange(new monaco.Range(first, 1, last + 1, 1));
  return new monaco.Range(first - 1, model.getLineMaxColumn(first - 1), last, end);
}

function predictIn(editor: CodeEditor, replica: Replica, failures: Failures): void {
  const { model, path } = replica;
  const [edit, setEdit] = createSignal<NextEdit>();
  const refused = new Set<string>();
  let timer: number | undefined;
  let controller: AbortController | undefined;

  const keyOf = (some: NextEdit): string => JSON.stringify([model.getValueInRange(rangeOf(model, some)), some.lines]);
  const shown = (): NextEdit | undefined => (ghostTextEditor() === editor ? undefined : edit());

  function clear(): void {
    clearTimeout(timer);
    controller?.abort();
    setEdit(undefined);
  }

  async function ask(): Promise<void> {
    // Typing through an inline suggestion costs no request of either kind.
    if (ghostTextEditor() === editor) return;
    controller = new AbortController();
    const { signal } = controller;
    await replica.flush();
    const position = editor.getPosition();
    if (!position || signal.aborted) return;
    const call = { path, version: replica.version, offset: model.getOffsetAt(position) };
    const predicted = await host.suggestions.nextEdit(call, { signal });
    if (!predicted || signal.aborted) return;
    failures.clear();
    if (!refused.has(keyOf(predicted))) setEdit(predicted);
  }

  function askAfter(milliseconds: number): void {
    timer = setTimeout(() => ask().catch(failures.report), milliseconds);
  }

  /** Nothing is applied unseen: the first Tab goes to an edit that is off screen. */
  function accept(): void {
    const current = edit();
    if (!current) return;
    closeList(editor);
    editor.focus();
    const range = rangeOf(model, current);
    if (!isOnScreen(editor, current)) {
      editor.setPosition({
        lineNumber: current.first,
        column: model.getLineFirstNonWhitespaceColumn(current.first) || 1,
      });
      editor.revealLinesInCenter(current.first, current.last, monaco.editor.ScrollType.Immediate);
      return;
    }
    withoutTyping(editor, () => replaceRange(editor, range, current.lines.join('\n')));
    askAfter(0);
  }

  function dismiss(): void {
    const current = edit();
    if (current) refused.add(keyOf(current));
    clear();
    closeList(editor);
  }

  const offers = offersIn(editor);
  offers.nextEdit = (): Offer | undefined => shown() && { accept: isPlainCaret(editor) ? accept : undefined, dismiss };
  const follow = (): Promise<void> => host.suggestions.follow({ path }).catch(failures.report);
  whenLoaded(follow(), () => markEditor(editor, 'predicts-edits'));
  // A host that has started anew knows no earlier text.
  onCleanup(onReconnect(follow));
  onEdit(editor, replica, (typed) => {
    clear();
    if (typed) askAfter(settings['ai.completions.delayMilliseconds']);
  });
  onTurnAway(editor, clear);
  createEffect(on(shown, (current) => current && showNextEdit(editor, model, current, accept)));
  onCleanup(() => {
    clear();
    offers.nextEdit = undefined;
  });
}

/** Gives an editor next edit suggestions, for as long as the reactive owner lives. */
export function predictEdits(editor: CodeEditor): void {
  const failures = createFailures('Next edit suggestions');
  onCleanup(failures.clear);
  createEffect(on(replicaWith(modelIn(editor)), (replica) => replica && predictIn(editor, replica, failures)));
}
