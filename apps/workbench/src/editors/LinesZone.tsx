import { createMemo, createSignal, For, Index, type JSX, onCleanup } from 'solid-js';
import { colourLines, type Run } from '../markdown/colouring.ts';
import { onResize } from '../ui/resizing.ts';
import type { CodeEditor } from './active.ts';
import { monaco } from './monaco.ts';
import { own, showGap } from './widgets.ts';

/** Shows lines that the document doesn't have, coloured like it, for as long as the reactive owner lives. */
export function showLines(
  editor: CodeEditor,
  shown: () => { after: number; lines: string[] },
  className: string,
  mark: string,
): void {
  const model = editor.getModel();
  if (!model) return;
  const [coloured, setColoured] = createSignal<Run[][]>([]);
  const lines = createMemo(() => {
    const current = shown().lines;
    let wanted = true;
    onCleanup(() => {
      wanted = false;
    });
    void colourLines(current, model.getLanguageId()).then((runs) => wanted && setColoured(runs));
    return current;
  });
  function runsOf(line: string, index: number): Run[] {
    const runs = coloured()[index];
    return runs?.map(({ text }) => text).join('') === line ? runs : [{ text: line, className: '' }];
  }
  const line = (text: () => string, index: number): JSX.Element => (
    <div class="lines-zone-line">
      <For each={runsOf(text(), index)}>{(run) => <span class={run.className}>{run.text}</span>}</For>
    </div>
  );
  // Long lines wrap, because the editor scrolls sideways only as far as its own lines reach.
  const widthOf = ({ contentWidth, verticalScrollbarWidth }: monaco.editor.EditorLayoutInfo): number =>
    contentWidth - verticalScrollbarWidth;
  const [width, setWidth] = createSignal(widthOf(editor.getLayoutInfo()));
  own(editor.onDidLayoutChange((layout) => setWidth(widthOf(layout))));
  const lineHeight = (): number => editor.getOption(monaco.editor.EditorOption.lineHeight);
  const [measuredRows, setMeasuredRows] = createSignal(0);
  const rows = (): number => Math.max(measuredRows(), lines().length);
  // A gap that is scrolled out of sight measures nothing.
  const measure = onResize(
    ({ clientHeight }) => clientHeight && setMeasuredRows(Math.round(clientHeight / lineHeight())),
  );
  const domNode = (
    <div class={className}>
      <div ref={measure} style={{ width: `${width()}px`, 'tab-size': model.getOptions().tabSize }}>
        <Index each={lines()}>{line}</Index>
      </div>
    </div>
  ) as HTMLElement;
  const marginDomNode = (
    <div class={`${className} lines-zone-margin`}>{`${mark}\n`.repeat(rows())}</div>
  ) as HTMLElement;
  for (const node of [domNode, marginDomNode]) editor.applyFontInfo(node);
  showGap(
    editor,
    { domNode, marginDomNode, ordinal: 1 },
    () => shown().after,
    () => rows() * lineHeight(),
  );
}
