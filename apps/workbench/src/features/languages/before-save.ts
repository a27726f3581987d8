import { baseName } from '@codalus/protocol';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { settings } from '../../core/session.ts';
import { monaco } from '../../editors/monaco.ts';
import type { Replica } from '../../editors/replica.ts';

export function indentationOf({ model }: Replica): { tabSize: number; insertSpaces: boolean } {
  const { indentSize, insertSpaces } = model.getOptions();
  return { tabSize: indentSize, insertSpaces };
}

export async function prepareSave(
  replica: Replica,
  reason: 'manual' | 'automatic',
  signal: AbortSignal,
): Promise<void> {
  const isPause = reason === 'automatic' && settings['files.autoSave'] === 'afterDelay';
  const carets = monaco.editor
    .getEditors()
    .flatMap((editor) => (editor.getModel() === replica.model && editor.getSelections()) || []);
  const typingAt = isPause ? carets.map(({ positionLineNumber }) => positionLineNumber - 1) : undefined;
  await replica.flush();
  const { path } = replica;
  const skipped = await host.languages.prepareSave({ path, indentation: indentationOf(replica), typingAt }, { signal });
  if (skipped) notify({ severity: 'info', message: `${baseName(path)} was not formatted on save. ${skipped}` });
}
