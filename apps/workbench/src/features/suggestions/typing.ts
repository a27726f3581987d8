import { createSignal, onCleanup } from 'solid-js';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import type { Replica } from '../../editors/replica.ts';
import { own } from '../../editors/widgets.ts';

const quiet = new WeakSet<CodeEditor>();
const [withGhostText, setWithGhostText] = createSignal<CodeEditor>();

/** Reactive: the editor that shows an inline suggestion, if one does. */
export const ghostTextEditor = withGhostText;

export function noteGhostText(editor: CodeEditor, shown: boolean): void {
  setWithGhostText((current) => (shown ? editor : current === editor ? undefined : current));
}

/** Reports each change of the text, and whether the user made it at the caret. Undo and others' changes are not typing. */
export function onEdit(editor: CodeEditor, replica: Replica, listener: (typed: boolean) => void): void {
  own(
    editor.onDidChangeModelContent(({ isUndoing, isRedoing, changes }) => {
      const line = editor.getPosition()?.lineNumber ?? 0;
      const atCaret = changes.some(({ range, text }) => {
        return range.startLineNumber <= line && line <= range.endLineNumber + text.split('\n').length;
      });
      const byUser = replica.ahead && editor.hasTextFocus() && !quiet.has(editor);
      listener(byUser && atCaret && !isUndoing && !isRedoing);
    }),
  );
}

/** One undo step, which leaves the caret at the end of the new text. */
export function replaceRange(editor: CodeEditor, range: monaco.Range, text: string): void {
  editor.pushUndoStop();
  editor.executeEdits('suggestion', [{ range, text }], (inverse) =>
    inverse.map((each) => monaco.Selection.fromPositions(each.range.getEndPosition())),
  );
  editor.pushUndoStop();
  editor.revealPosition(editor.getPosition() ?? range.getStartPosition());
}

/** Makes an edit that doesn't count as typing. */
export function withoutTyping(editor: CodeEditor, edit: () => void): void {
  quiet.add(editor);
  try {
    edit();
  } finally {
    quiet.delete(editor);
  }
}

/** Marks the editor's frame, for styles, until the reactive owner goes. */
export function markEditor(editor: CodeEditor, className: string): void {
  const { classList } = editor.getContainerDomNode();
  classList.add(className);
  onCleanup(() => classList.remove(className));
}

function isListOpen(editor: CodeEditor): boolean {
  return Boolean(editor.getDomNode()?.querySelector('.suggest-widget.visible'));
}

export function closeList(editor: CodeEditor): void {
  editor.trigger('suggestions', 'hideSuggestWidget', undefined);
}

/** Tab belongs to a selection, to several carets and to a snippet's fields. */
export function isPlainCaret(editor: CodeEditor): boolean {
  type Snippets = monaco.editor.IEditorContribution & { isInSnippet(): boolean };
  const [only, other] = editor.getSelections() ?? [];
  return Boolean(only?.isEmpty()) && !other && !editor.getContribution<Snippets>('snippetController2')?.isInSnippet();
}

/** Calls back when the user turns away from suggestions: with Esc, or by choosing in the list of completions. */
export function onTurnAway(editor: CodeEditor, listener: () => void): void {
  own(
    editor.onKeyDown(({ browserEvent: { key } }) => {
      if (key === 'Escape' || (/^(Arrow|Page)(Up|Down)$/.test(key) && isListOpen(editor))) listener();
    }),
  );
}
