import { baseName, codeOf, isInside, joinPath, parentPath } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { showView } from '../../core/layout.ts';
import { session } from '../../core/session.ts';
import { flushAll, openReplicas } from '../../editors/documents.ts';
import { followMove } from '../../editors/restore.ts';
import { allTabs, openFile, removeTabs, replicaOf } from '../../editors/tabs.ts';
import { createTreeSelection } from '../../ui/tree-selection.ts';
import { expand, keepExpandedAfterMove, refresh, root, visibleRows } from './folders.ts';

/** A name being typed in the tree: a new entry in `folder`, or a new name for `path`. */
export type Naming = { kind: 'file' | 'folder'; folder: string } | { kind: 'rename'; path: string };

export const selection = createTreeSelection();
export const [naming, setNaming] = createSignal<Naming>();
export const [clipboard, setClipboard] = createSignal<{ paths: string[]; cut: boolean }>();

/** The selected paths, without those that lie in another of them. */
export function selectedPaths(): string[] {
  const paths = visibleRows().flatMap(({ id }) => (selection.selected().has(id) ? id : []));
  // Rows are in tree order, so an entry's selected folder is the last one kept.
  const kept: string[] = [];
  for (const path of paths) if (!isInside(kept.at(-1) ?? '\0', path)) kept.push(path);
  return kept;
}

/** Where something new goes: the focused folder, or the focused file's folder. */
function currentFolder(): string {
  const row = visibleRows().find(({ id }) => id === selection.focused());
  return !row ? root() : row.kind === 'folder' ? row.id : parentPath(row.id);
}

export async function reveal(path: string): Promise<void> {
  await expand(parentPath(path));
  selection.select(path);
}

export async function startCreating(kind: 'file' | 'folder'): Promise<void> {
  const folder = currentFolder();
  showView('explorer', { focus: false });
  await expand(folder);
  setNaming({ kind, folder });
}

async function move(from: string, to: string): Promise<void> {
  await flushAll();
  await host.files.move({ from, to });
  followMove(from, to);
  keepExpandedAfterMove(from, to);
}

/** A name may hold slashes, which makes the folders on the way. */
export async function finishNaming(what: Naming, typed: string): Promise<void> {
  const name = (session.system === 'win32' ? typed.replaceAll('\\', '/') : typed).replace(/^\/+|\/+$/g, '');
  if (name.split('/').some((part) => /^\.{0,2}$/.test(part))) throw new Error(`"${typed}" can't be used as a name.`);
  const path = joinPath(what.kind === 'rename' ? parentPath(what.path) : what.folder, name);
  const kind = typed.endsWith('/') ? 'folder' : what.kind;
  if (what.kind === 'rename' && path !== what.path) await move(what.path, path);
  else if (what.kind !== 'rename' && kind !== 'rename') await host.files.create({ path, kind });
  await refresh();
  setNaming(undefined);
  await reveal(path);
  if (kind === 'file') openFile(path);
}

const describe = (paths: string[]): string => (paths.length > 1 ? `${paths.length} items` : baseName(paths[0] ?? ''));

export async function deletePaths(paths: string[], permanently = session.door !== 'desktop'): Promise<void> {
  const covers = (path: string | undefined): boolean => paths.some((deleted) => isInside(deleted, path ?? ''));
  const hasUnsaved = openReplicas().some((replica) => replica.dirty && covers(replica.path));
  const confirmed = await ask({
    title: `Delete ${describe(paths)}?`,
    detail: [
      permanently ? "This can't be undone." : 'You can restore it from the trash.',
      hasUnsaved ? 'Editors with unsaved text stay open.' : '',
    ].join(' '),
    choices: [permanently ? 'Delete Permanently' : 'Move to Trash'],
    destructive: permanently,
  });
  if (!confirmed) return;
  for (const [index, path] of paths.entries()) {
    try {
      await host.files.delete({ path, permanently });
    } catch (error) {
      if (codeOf(error) !== 'no-trash') throw error;
      return deletePaths(paths.slice(index), true);
    }
    removeTabs(allTabs().flatMap((tab) => (isInside(path, tab.path ?? '') && !replicaOf(tab)?.dirty ? tab.id : [])));
  }
  await refresh();
}

/** `a.ts`, then `a copy.ts`, `a copy 2.ts` and so on. */
async function freeName(folder: string, name: string): Promise<string> {
  const taken = new Set((await host.files.list({ path: folder })).map((entry) => entry.name.toLowerCase()));
  const [, stem = name, extension = ''] = /^(.+)(\.[^.]+)$/.exec(name) ?? [];
  let free = name;
  for (let count = 1; taken.has(free.toLowerCase()); count++) {
    free = `${stem} copy${count > 1 ? ` ${count}` : ''}${extension}`;
  }
  return free;
}

async function transfer(paths: string[], folder: string, how: 'move' | 'copy'): Promise<void> {
  let last: string | undefined;
  try {
    for (const from of paths) {
      const target = how === 'copy' && from === folder ? parentPath(folder) : folder;
      if (how === 'move' && (parentPath(from) === target || from === target)) continue;
      const to = joinPath(target, how === 'copy' ? await freeName(target, baseName(from)) : baseName(from));
      await (how === 'copy' ? host.files.copy({ from, to }) : move(from, to));
      last = to;
    }
  } finally {
    await refresh();
    if (last) await reveal(last);
  }
}

export async function paste(): Promise<void> {
  const held = clipboard();
  if (!held) return;
  if (held.cut) setClipboard(undefined);
  await transfer(held.paths, currentFolder(), held.cut ? 'move' : 'copy');
}

/** A drag is easy to make by accident, so a move asks first. */
export async function drop(paths: string[], folder: string, how: 'move' | 'copy'): Promise<void> {
  const moving = paths.filter((path) => how === 'copy' || (path !== folder && parentPath(path) !== folder));
  if (moving.length === 0) return;
  const title = `Move ${describe(moving)} into ${baseName(folder)}?`;
  if (how === 'copy' || (await ask({ title, choices: ['Move'] }))) await transfer(moving, folder, how);
}
