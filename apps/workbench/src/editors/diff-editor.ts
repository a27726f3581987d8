import 'monaco-editor/features/diffEditor/register';
import { setHoverDelegateFactory } from 'monaco-editor/base/browser/ui/hover/hoverDelegateFactory';
import { DiffEditorWidget } from 'monaco-editor/editor/browser/widget/diffEditor/diffEditorWidget';
import { standaloneOf } from 'monaco-editor/editor/standalone/browser/standaloneCodeEditor';
import { StandaloneServices } from 'monaco-editor/editor/standalone/browser/standaloneServices';
import { WorkbenchHoverDelegate } from 'monaco-editor/platform/hover/browser/hover';
import { IInstantiationService } from 'monaco-editor/platform/instantiation/common/instantiation';
import { monaco } from './monaco.ts';

const DiffEditor = standaloneOf(DiffEditorWidget);
// With the caret on a word, these keys would go to its next occurrence instead. Adding them also makes Monaco read
// its keys again, now that the diff editor's are among them.
monaco.editor.addKeybindingRules([
  { keybinding: monaco.KeyCode.F7, command: 'editor.action.accessibleDiffViewer.next', when: 'isInDiffEditor' },
  {
    keybinding: monaco.KeyMod.Shift | monaco.KeyCode.F7,
    command: 'editor.action.accessibleDiffViewer.prev',
    when: 'isInDiffEditor',
  },
]);

/**
 * Each new editor points Monaco's tooltips at its own services, and those of a diff end with it. Every list that
 * opened afterwards, such as the quick fixes, would throw. So they are pointed back at the services that last.
 */
export function createDiffEditor(
  container: HTMLElement,
  options: monaco.editor.IStandaloneDiffEditorConstructionOptions,
): monaco.editor.IStandaloneDiffEditor {
  const lasting = StandaloneServices.get<{ createInstance(...args: unknown[]): unknown }>(IInstantiationService);
  const editor = lasting.createInstance(DiffEditor, container, options) as monaco.editor.IStandaloneDiffEditor;
  setHoverDelegateFactory((placement, instantHover) =>
    lasting.createInstance(WorkbenchHoverDelegate, placement, { instantHover }, {}),
  );
  return editor;
}
