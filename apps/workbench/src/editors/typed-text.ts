import type { CodeEditor } from './active.ts';
import type { monaco } from './monaco.ts';

/** Parts that Monaco leaves out of its types. */
type Typing = CodeEditor & { onDidType: monaco.IEvent<string> };
type Tokenized = monaco.editor.ITextModel & { tokenization: { tokenizeIfCheap(line: number): void } };

/** Colours and lays out typed text at once, so that its frame, which may have to wait its turn, only has to paint. */
export function drawAsTyped(editor: CodeEditor): void {
  (editor as Typing).onDidType(() => {
    const caret = editor.getPosition();
    if (caret) (editor.getModel() as Tokenized).tokenization.tokenizeIfCheap(caret.lineNumber);
    editor.render();
  });
}
