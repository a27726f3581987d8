import { createSignal } from 'solid-js';
import { afterKey } from '../core/after-key.ts';
import type { monaco } from './monaco.ts';
import type { Replica } from './replica.ts';
import { activeGroup, activeTab, replicaOf } from './tabs.ts';

export type CodeEditor = monaco.editor.IStandaloneCodeEditor;

const [editors, setEditors] = createSignal<Record<string, CodeEditor | undefined>>({});
const [moves, setMoves] = createSignal(0);

/** Called by whatever shows a document in a group. */
export function setGroupEditor(groupId: string, editor: CodeEditor): void {
  setEditors((all) => ({ ...all, [groupId]: editor }));
}

/** Does nothing if another editor has taken its place already. */
export function clearGroupEditor(groupId: string, editor: CodeEditor): void {
  setEditors((all) => (all[groupId] === editor ? { ...all, [groupId]: undefined } : all));
}

export function noteSelectionChange(): void {
  afterKey(() => setMoves((count) => count + 1));
}

/** Reactive: the document of the active tab. */
export function activeReplica(): Replica | undefined {
  return replicaOf(activeTab());
}

/** Reactive: the text editor of the active group, while it shows a document. It need not have the focus. */
export function activeEditor(): CodeEditor | undefined {
  return editors()[activeGroup().id];
}

/** Reactive: the active editor's main selection, which is empty at a plain caret. */
export function activeSelection(): monaco.Selection | undefined {
  moves();
  return activeEditor()?.getSelection() ?? undefined;
}
