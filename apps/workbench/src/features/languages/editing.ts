import { baseName, codeOf } from '@codalus/protocol';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { quickPick } from '../../core/quick-pick.ts';
import { activeEditor, activeReplica } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import type { Replica } from '../../editors/replica.ts';
import { indentationOf } from './before-save.ts';
import { withProgress } from './progress.ts';
import { toPosition, toRange } from './providers/conversion.ts';

/** The active document, once the host has its text. */
async function flushed(): Promise<Replica> {
  const replica = activeReplica() as Replica;
  await replica.flush();
  return replica;
}

export async function format(part: 'Document' | 'Selection'): Promise<void> {
  const editor = activeEditor();
  const [selection, model] = [editor?.getSelection(), editor?.getModel()];
  if (!editor || !selection || !model) return;
  editor.focus();
  const replica = await flushed();
  const line = selection.startLineNumber;
  const lines = selection.isEmpty() ? new monaco.Range(line, 1, line, model.getLineMaxColumn(line)) : selection;
  const request = {
    path: replica.path,
    indentation: indentationOf(replica),
    range: part === 'Selection' ? toRange(lines) : undefined,
  };
  try {
    await withProgress('Formatting…', (signal) => host.languages.format(request, { signal }));
  } catch (error) {
    // Monaco formats JSON by itself.
    const own = editor.getAction(`editor.action.format${part}`);
    if (codeOf(error) !== 'no-formatter' || !own?.isSupported()) throw error;
    await own.run();
  }
}

export async function tidy(kind: 'organizeImports' | 'fixAll'): Promise<void> {
  const { path } = await flushed();
  const [work, lacking] =
    kind === 'fixAll'
      ? ['Fixing…', "Fix All uses the project's ESLint, Biome or Ruff, and none is set up"]
      : ['Organizing imports…', 'No language server organizes imports'];
  const offered = await withProgress(work, (signal) => host.languages.tidy({ path, kind }, { signal }));
  if (!offered) notify({ severity: 'info', message: `${lacking} for ${baseName(path)}.` });
}

export async function showCalls(direction: 'incoming' | 'outgoing'): Promise<void> {
  const caret = activeEditor()?.getPosition();
  const [{ path, model }, { placeItem }] = await Promise.all([flushed(), import('./symbols.ts')]);
  if (!caret) return;
  const name = model.getWordAtPosition(caret)?.word ?? 'this';
  await quickPick({
    title: direction === 'incoming' ? `Callers of ${name}` : `Called by ${name}`,
    emptyText: "No calls were found. Put the caret on a function's name.",
    items: host.languages.calls({ path, position: toPosition(caret), direction }).then((calls) => calls.map(placeItem)),
  });
}
