import { stat } from 'node:fs/promises';
import type { ContextPart, IdeItem } from '@codalus/gate';
import { CodalusError, count, type Detail, displayPath, formatSize, type LeftOut } from '@codalus/protocol';
import type { ContextSources } from '../context.ts';
import { isSummarised } from './detail.ts';

const MOST_LISTED = 300;
const MOST_READ = 40;
const LARGEST_READ_BYTES = 2 ** 20;

/** The first `most` by depth, and then by name. Of a large tree, only the top levels need sorting. */
function nearestOf(paths: readonly string[], most: number): string[] {
  const levels: string[][] = [];
  for (const path of paths) {
    let depth = 0;
    for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) depth++;
    levels[depth] ??= [];
    levels[depth]?.push(path);
  }
  return levels.reduce((found, level) => (found.length < most ? found.concat(level.sort()) : found), []).slice(0, most);
}

/** A folder is the list of its files that may go and, in full, their text. Those nearest its top come first. */
export async function gatherFolder(
  { workspace, gate, ide }: ContextSources,
  path: string,
  detail: Detail,
  leftOut: LeftOut[],
): Promise<ContextPart[]> {
  const verdict = path === workspace.folder ? undefined : await gate.judge(path);
  if (verdict?.sent === false) throw new CodalusError('never-sent', verdict.reason);
  const all = await ide.filesUnder(path);
  const nearest = nearestOf(all, MOST_LISTED);
  const verdicts = await gate.judgeAll(nearest);
  const files = await Promise.all(
    nearest
      .filter((_, index) => verdicts[index]?.sent)
      .map(async (file) => ({ path: file, size: (await stat(file).catch(() => undefined))?.size ?? 0 })),
  );
  if (files.length === 0) {
    const [first] = verdicts;
    throw new CodalusError('never-sent', first?.sent === false ? first.reason : "it has no files that aren't ignored");
  }

  const label = folderLabel(workspace.folder, path);
  const hidden = nearest.filter((_, index) => !verdicts[index]?.sent).map((file) => displayPath(path, file));
  if (hidden.length > 0)
    leftOut.push({ label: `${count(hidden.length, 'file')} in ${label}`, reason: `never sent: ${hidden.join(', ')}` });

  const items: IdeItem[] = files.map((file) => ({
    path: file.path,
    text: `${displayPath(workspace.folder, file.path)} (${formatSize(file.size)})`,
  }));
  if (all.length > nearest.length) items.push({ text: `… and ${count(all.length - nearest.length, 'more file')}` });
  const list = { kind: 'items', label: `Files in ${label}`, items } as const;
  const total = files.length > MOST_READ ? Number.POSITIVE_INFINITY : files.reduce((sum, { size }) => sum + size, 0);
  if (isSummarised(workspace, detail, total)) return [list];

  const read = files.filter(({ size }) => size <= LARGEST_READ_BYTES).slice(0, MOST_READ);
  const texts = await Promise.all(read.map((file) => workspace.documents.read(file.path).catch(() => undefined)));
  return [
    list,
    ...read.flatMap((file, index): ContextPart[] => {
      const wholeText = texts[index];
      return wholeText === undefined ? [] : [{ kind: 'file', path: file.path, wholeText }];
    }),
  ];
}

export function folderLabel(root: string | undefined, path: string): string {
  return path === root ? './' : `${displayPath(root, path)}/`;
}
