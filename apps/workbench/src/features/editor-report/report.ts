import type { EditorReport } from '@codalus/protocol';
import { host } from '../../core/host.ts';
import { activeEditor, activeReplica, activeSelection } from '../../editors/active.ts';
import { flushAll } from '../../editors/documents.ts';
import { documentPaths } from '../../editors/tabs.ts';

function active(): EditorReport['active'] {
  const [replica, selection] = [activeReplica(), activeSelection()];
  if (!replica) return undefined;
  const { path, model } = replica;
  if (!selection || activeEditor()?.getModel() !== model) return { path, from: 0, to: 0, line: 1 };
  const [from, to] = [model.getOffsetAt(selection.getStartPosition()), model.getOffsetAt(selection.getEndPosition())];
  return { path, from, to, line: selection.positionLineNumber };
}

export async function report(id: string, focusedAt: number): Promise<void> {
  // Offsets mean the same to the host only once it has the editor's text.
  await flushAll();

  await host.editors.report({ id, report: { open: documentPaths(), active: active(), focusedAt } });
}
