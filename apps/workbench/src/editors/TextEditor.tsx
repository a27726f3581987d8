import { createEffect, createMemo, type JSX, on, onCleanup, onMount, Show, untrack } from 'solid-js';
import { attempt } from '../core/commands.ts';
import { contributed } from '../core/feature.ts';
import { isInPopup } from '../core/layout.ts';
import { menuEntries, showMenu } from '../core/menus.ts';
import { type CodeEditor, clearGroupEditor, noteSelectionChange, setGroupEditor } from './active.ts';
import { DocumentBanner, NoText } from './DocumentNotices.tsx';
import { editorOptions } from './editor-options.ts';
import { monaco } from './monaco.ts';
import { clearRevealRequest, documentOf, revealRequest, type Tab, titleOf, updateTab } from './tabs.ts';
import { drawAsTyped } from './typed-text.ts';

const VIEW_STATE_MILLISECONDS = 1000;

function offerContextMenu(editor: CodeEditor, container: HTMLElement): void {
  container.addEventListener('contextmenu', (event) => {
    if (!editor.hasTextFocus() && (event.target as Element).closest('input, textarea')) return;
    event.preventDefault();
    const position = editor.getTargetAtClientPoint(event.clientX, event.clientY)?.position;
    const inSelection = position && editor.getSelections()?.some((selection) => selection.containsPosition(position));
    if (position && !inSelection && event.button === 2) editor.setPosition(position);
    editor.focus();
    showMenu({ label: 'Context menu', entries: menuEntries('editor'), x: event.clientX, y: event.clientY });
  });
}

/** A group's one Monaco editor, which shows whichever of its text tabs is active. */
export function TextEditor(props: { groupId: string; tab: Tab | undefined }): JSX.Element {
  const held = createMemo(() => props.tab && documentOf(props.tab));
  const replica = createMemo(() => {
    const content = held()?.content();
    return content?.kind === 'text' ? content.replica : undefined;
  });
  const notText = createMemo(() => {
    const content = held()?.content();
    return content?.kind === 'text' ? undefined : content;
  });
  let container!: HTMLDivElement;

  onMount(() => {
    const editor = monaco.editor.create(container, { ...editorOptions(), model: null, contextmenu: false });
    let shownTabId: string | undefined;
    let timer: number | undefined;

    function storeViewState(): void {
      clearTimeout(timer);
      const state = editor.getModel() && editor.saveViewState();
      if (shownTabId && state) updateTab(shownTabId, { viewState: JSON.stringify(state) });
    }

    function storeViewStateSoon(): void {
      clearTimeout(timer);
      timer = setTimeout(storeViewState, VIEW_STATE_MILLISECONDS);
    }

    function show(model: monaco.editor.ITextModel | undefined): void {
      const hadFocus = editor.hasTextFocus();
      storeViewState();
      shownTabId = model && props.tab?.id;
      editor.setModel(model ?? null);
      if (!model) return;
      // Drawn at once, it would show the top of the file before its place is restored.
      editor.layout(undefined, true);
      if (props.tab?.viewState) editor.restoreViewState(JSON.parse(props.tab.viewState));
      if (hadFocus) editor.focus();
      noteSelectionChange();
    }

    const model = createMemo(() => replica()?.model);
    createEffect(on([model, createMemo(() => props.tab?.id)], () => show(model())));
    createEffect(() => {
      if (!model()) return;
      setGroupEditor(props.groupId, editor);
      onCleanup(() => clearGroupEditor(props.groupId, editor));
    });
    createEffect(() => editor.updateOptions(editorOptions()));
    const readOnly = createMemo(() => replica()?.state.undecodable ?? false);
    createEffect(() => editor.updateOptions({ readOnly: readOnly(), ariaLabel: props.tab && titleOf(props.tab) }));
    createEffect(() => {
      const request = revealRequest();
      if (!request || request.tabId !== props.tab?.id || !model()) return;
      untrack(() => {
        if (editor.getModel() !== model() || shownTabId !== request.tabId) show(model());
        if (request.selection) {
          editor.setSelection(request.selection, 'jump');
          editor.revealRangeInCenterIfOutsideViewport(request.selection, monaco.editor.ScrollType.Immediate);
        }
        if (request.focus && !isInPopup(document.activeElement)) editor.focus();
        clearRevealRequest();
      });
    });

    editor.onDidChangeCursorSelection(() => {
      noteSelectionChange();
      storeViewStateSoon();
    });
    editor.onDidScrollChange(storeViewStateSoon);
    drawAsTyped(editor);
    offerContextMenu(editor, container);
    for (const attach of contributed('attachEditor')) void attempt(() => attach(editor));
    onCleanup(() => {
      clearTimeout(timer);

      editor.dispose();
    });
  });

  return (
    <div class="tab-content" hidden={!props.tab}>
      <Show when={replica()}>{(shown) => <DocumentBanner replica={shown()} />}</Show>
      <Show when={notText()}>
        {(content) => <NoText content={content()} retry={(encoding) => held()?.retry(encoding)} />}
      </Show>
      <div ref={container} class="monaco-container" hidden={notText() !== undefined} />
    </div>
  );
}
