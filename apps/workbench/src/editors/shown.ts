import { type Accessor, createMemo, createSignal, onCleanup } from 'solid-js';
import { openReplicas } from './documents.ts';
import type { monaco } from './monaco.ts';
import type { Replica } from './replica.ts';

/** The model that an editor shows. Call it under a reactive owner. */
export function modelIn(editor: monaco.editor.ICodeEditor): Accessor<monaco.editor.ITextModel | null> {
  const [model, setModel] = createSignal(editor.getModel());
  const listener = editor.onDidChangeModel(() => setModel(editor.getModel()));
  onCleanup(() => listener.dispose());
  return model;
}

/** The document whose model this is. A file that moves keeps its replica, and gets a new model. */
export function replicaWith(model: Accessor<monaco.editor.ITextModel | null>): Accessor<Replica | undefined> {
  return createMemo(() => openReplicas().find((replica) => replica.model === model()));
}
