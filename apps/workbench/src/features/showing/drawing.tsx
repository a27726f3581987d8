import type { Mark } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, mapArray } from 'solid-js';
import { colour } from '../../core/theme.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import { modelIn } from '../../editors/shown.ts';
import { pathOf } from '../../editors/uris.ts';
import { showDecorations, showZone } from '../../editors/widgets.ts';
import { linesOf } from './following.ts';
import { Note } from './Note.tsx';
import { currentStop, shown } from './state.ts';
import './showing.css';

const GUESSED_HEIGHT = 72;

function decorationOf(mark: Mark): monaco.editor.IModelDeltaDecoration {
  const { first, last } = linesOf(mark);
  return {
    range: new monaco.Range(first, 1, last, 1),
    options: {
      isWholeLine: true,
      className: 'shown-lines',
      overviewRuler: { color: colour('accent'), position: monaco.editor.OverviewRulerLane.Center },
    },
  };
}

function drawNote(editor: CodeEditor, mark: Mark): void {
  const [height, setHeight] = createSignal(GUESSED_HEIGHT);
  let isMeasured = false;
  function measured(pixels: number): void {
    setHeight(pixels);
    // Going to a mark shows its first line. Its note should be in view too, as far as both fit.
    const { first, last } = linesOf(mark);
    if (!isMeasured && editor.getPosition()?.lineNumber === first) {
      const top = editor.getTopForLineNumber(first);
      const bottom =
        editor.getTopForLineNumber(last) + editor.getOption(monaco.editor.EditorOption.lineHeight) + pixels;
      editor.setScrollTop(Math.min(top, Math.max(editor.getScrollTop(), bottom - editor.getLayoutInfo().height)));
    }
    isMeasured = true;
  }
  showZone(
    editor,
    () => linesOf(mark).last,
    height,
    () => <Note mark={mark} onHeight={measured} />,
  );
}

/** Draws the marks of whichever file the editor shows. */
export function draw(editor: CodeEditor): void {
  const model = modelIn(editor);
  createEffect(() => {
    const uri = model()?.uri;
    const path = uri && pathOf(uri);
    if (!path) return;
    const marks = createMemo(() => [...shown.marks, currentStop() ?? []].flat().filter((mark) => mark.path === path));
    showDecorations(editor, () => marks().map(decorationOf));
    createEffect(mapArray(marks, (mark) => mark.note && drawNote(editor, mark)));
  });
}
