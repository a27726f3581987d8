import { baseName, codeOf, isUntitled, joinPath, messageOf } from '@codalus/protocol';
import { ask } from '../core/dialogs.ts';
import { contributed } from '../core/feature.ts';
import { host } from '../core/host.ts';
import { notify, showError } from '../core/notifications.ts';
import { pickPath } from '../core/path-picker.ts';
import { session } from '../core/session.ts';
import { openReplicas } from './documents.ts';
import type { Replica } from './replica.ts';
import { openTab } from './tabs.ts';

const PREPARE_MILLISECONDS = 4000;

interface SaveOptions {
  reason?: 'manual' | 'automatic';
  overwrite?: boolean;
  encoding?: string;
}

async function prepare(replica: Replica, reason: 'manual' | 'automatic'): Promise<void> {
  const signal = AbortSignal.timeout(PREPARE_MILLISECONDS);
  const overdue = new Promise((resolve) => signal.addEventListener('abort', resolve));
  for (const beforeSave of contributed('beforeSave')) {
    if (!signal.aborted) await Promise.race([beforeSave(replica, reason, signal).catch(showError), overdue]);
  }
}

export function compareWithDisk(path: string): void {
  openTab({ kind: 'compare', path, title: `${baseName(path)} (disk and yours)` });
}

async function resolveConflict(replica: Replica, options: SaveOptions): Promise<boolean> {
  const choice = await ask({
    title: `${baseName(replica.path)} has changed on disk`,
    detail: 'Another program changed the file after you began editing it. Saving replaces its changes with your text.',
    choices: ['Overwrite', 'Compare'],
    destructive: true,
  });
  if (choice === 'Compare') compareWithDisk(replica.path);
  return choice === 'Overwrite' && save(replica, { ...options, overwrite: true });
}

function reportFailure(replica: Replica, error: unknown): false {
  const fixes: Record<string, [label: string, options: SaveOptions]> = {
    unencodable: ['Save as UTF-8', { encoding: 'utf8' }],
    'folder-missing': ['Recreate the Folder', { overwrite: true }],
  };
  const [label, options] = fixes[codeOf(error) ?? ''] ?? ['Try Again', {}];
  const cause = messageOf(error);
  notify({
    severity: 'error',
    message: cause.startsWith("Couldn't save") ? cause : `Couldn't save ${baseName(replica.path)}. ${cause}`,
    actions: [
      { label, run: () => save(replica, options) },
      { label: 'Save As…', run: () => saveAs(replica) },
    ],
  });
  return false;
}

/** Says whether the text reached the disk. When it didn't, the user has been told why. */
export async function save(replica: Replica, options: SaveOptions = {}): Promise<boolean> {
  const { reason = 'manual', overwrite, encoding } = options;
  if (isUntitled(replica.path)) return reason === 'manual' && saveAs(replica);
  try {
    await prepare(replica, reason);
    await replica.flush();
    await host.documents.save({ path: replica.path, overwrite, encoding });
    return true;
  } catch (error) {
    if (codeOf(error) !== 'disk-changed') return reportFailure(replica, error);
    return reason === 'manual' && resolveConflict(replica, options);
  }
}

export async function saveAs(replica: Replica): Promise<boolean> {
  const { path } = replica;
  const to = await pickPath('save', isUntitled(path) ? joinPath(session.folder ?? session.home, '') : path);
  if (to === undefined) return false;
  try {
    await replica.flush();
    await host.documents.saveAs({ path, to });
    return true;
  } catch (error) {
    return reportFailure(replica, error);
  }
}

/** Saves one after the other, since any of them may ask a question, and says whether all were saved. */
export async function saveAll(replicas: readonly Replica[] = openReplicas()): Promise<boolean> {
  let allSaved = true;
  for (const replica of replicas) if (replica.dirty && !(await save(replica))) allSaved = false;
  return allSaved;
}

/** Drops the unsaved text. Undo brings it back. */
export async function revert(replica: Replica, encoding?: string): Promise<void> {
  await replica.flush();
  await host.documents.revert({ path: replica.path, encoding });
}
