import { modelIn } from '../../../editors/shown.ts';
import '../debug.css';
import { isUntitled } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, on, onCleanup } from 'solid-js';
import { showContextMenu } from '../../../core/menus.ts';
import type { CodeEditor } from '../../../editors/active.ts';
import { monaco } from '../../../editors/monaco.ts';
import { pathOf } from '../../../editors/uris.ts';
import { own, showDecorations, showZone } from '../../../editors/widgets.ts';
import { breakpointAt, breakpointMenu } from '../breakpoints.ts';
import { focus, mainFrameOf } from '../focus.ts';
import { debugState } from '../state.ts';
import { glyph } from './breakpoint-marks.ts';
import { ExceptionHelper, heightOf } from './ExceptionHelper.tsx';

const wholeLine = (line: number): monaco.Range => new monaco.Range(line, 1, line, 1);

function marginLineOf(target: monaco.editor.IMouseTarget | null): number | undefined {
  const isOurs =
    target?.type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN && !target.element?.closest('.test-glyph');
  return isOurs && !target.detail.isAfterLines ? target.position.lineNumber : undefined;
}

function offerMargin(editor: CodeEditor, path: string): void {
  const [pointed, setPointed] = createSignal<number>();
  own(editor.onMouseMove(({ target }) => setPointed(marginLineOf(target))));
  own(editor.onMouseLeave(() => setPointed(undefined)));
  showDecorations(editor, () => {
    const line = pointed();
    // Beside a test's icon, a hint would widen the margin under the pointer.
    const hasTest =
      line &&
      editor.getLineDecorations(line)?.some(({ options }) => options.glyphMarginClassName?.includes('test-glyph'));
    if (!line || hasTest || breakpointAt(path, line)) return [];
    return [{ range: wholeLine(line), options: glyph('codicon-debug-breakpoint breakpoint-hint', 1) }];
  });

  function onContextMenu(event: MouseEvent): void {
    const line = marginLineOf(editor.getTargetAtClientPoint(event.clientX, event.clientY));
    if (line && !(event.target as Element).closest('.test-glyph')) showContextMenu(event, breakpointMenu(path, line));
  }
  const container = editor.getContainerDomNode();
  container.addEventListener('contextmenu', onContextMenu, true);
  onCleanup(() => container.removeEventListener('contextmenu', onContextMenu, true));
}

function showCurrentLine(editor: CodeEditor, path: string): void {
  showDecorations(editor, () => {
    const { frame, frames } = focus() ?? {};
    if (frame?.path !== path) return [];
    const [kind, icon] = frame === frames?.[0] ? ['top', 'stackframe'] : ['caller', 'stackframe-focused'];
    const options = {
      ...glyph(`codicon-debug-${icon} frame-${kind}${breakpointAt(path, frame.line) ? ' on-breakpoint' : ''}`, 20),
      isWholeLine: true,
      className: `debug-line-${kind}`,
    };
    return [{ range: wholeLine(frame.line), options }];
  });
}

function showException(editor: CodeEditor, path: string): void {
  const [closedId, setClosedId] = createSignal<string>();
  const shownId = createMemo(() => {
    const stop = debugState()?.stop;
    return stop?.exception && stop.id !== closedId() && mainFrameOf(stop)?.path === path ? stop.id : undefined;
  });
  createEffect(
    on(shownId, (id) => {
      const stop = debugState()?.stop;
      const [exception, line] = [stop?.exception, stop && mainFrameOf(stop)?.line];
      if (!id || !exception || !line) return;
      const close = (): void => {
        setClosedId(id);
        editor.focus();
      };
      const height = heightOf(exception);
      showZone(editor, line, height, () => <ExceptionHelper exception={exception} close={close} />);
      const hidden =
        editor.getBottomForLineNumber(line) + height - editor.getScrollTop() - editor.getLayoutInfo().height;
      if (hidden > 0) editor.revealLineNearTop(line, monaco.editor.ScrollType.Immediate);
      own(editor.onKeyDown(({ keyCode }) => keyCode === monaco.KeyCode.Escape && close()));
    }),
  );
}

/** Gives an editor its breakpoint margin, the current line and the exception helper. */
export function attach(editor: CodeEditor): void {
  const model = modelIn(editor);
  createEffect(
    on(model, (current) => {
      const path = current && pathOf(current.uri);
      if (!path || isUntitled(path)) return;
      offerMargin(editor, path);
      showCurrentLine(editor, path);
      showException(editor, path);
    }),
  );
}
