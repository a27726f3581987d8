import { createEffect, createMemo, mapArray, onCleanup } from 'solid-js';
import { settings } from '../../core/session.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { openReplicas } from '../../editors/documents.ts';
import type { Replica } from '../../editors/replica.ts';
import { save } from '../../editors/saving.ts';

function saveIfSafe(replica: Replica): void {
  // A conflict, or bringing back a deleted file, is the user's to decide.
  if (replica.dirty && replica.state.disk === 'same') void save(replica, { reason: 'automatic' });
}

function saveAfterPauses(replica: Replica): void {
  const isDirty = createMemo(() => replica.dirty);
  createEffect(() => {
    if (settings['files.autoSave'] !== 'afterDelay' || !isDirty()) return;
    let timer: number | undefined;
    const restart = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => saveIfSafe(replica), settings['files.autoSaveDelay']);
    };
    restart();
    const listener = replica.model.onDidChangeContent(restart);
    onCleanup(() => {
      clearTimeout(timer);
      listener.dispose();
    });
  });
}

export function startAutoSave(): void {
  createEffect(mapArray(openReplicas, saveAfterPauses));
}

export function saveOnBlur(editor: CodeEditor): void {
  const saveAll = (): void => {
    if (settings['files.autoSave'] === 'onFocusChange') openReplicas().forEach(saveIfSafe);
  };
  editor.onDidBlurEditorWidget(saveAll);
  editor.onDidChangeModel(saveAll);
}
