import { randomBytes } from 'node:crypto';
import { rename, rm, rmdir } from 'node:fs/promises';
import { type ChangedFile, CodalusError, type Hunk, joinPath, parentPath } from '@codalus/protocol';
import { entryAt, explained } from '@codalus/system';
import { editsBetween, type Hold, type TextDocument } from '@codalus/workspace';
import { LARGEST_COPY } from '../checkpoints/store.ts';
import type { ChangeHistory, TurnKey } from '../checkpoints/types.ts';
import { countLines, describeHunks, withoutHunks } from '../lines.ts';
import type { Selection } from '../reviews.ts';
import { checkEach } from './admission.ts';
import { type EditParts, type Prepared, revealsSecret } from './preparation.ts';

/** What became of one file of a change. */
export interface AppliedFile extends ChangedFile {
  /** False when the user left the whole file out. */
  applied: boolean;
  /** The real texts, where text was written or deleted. */
  texts?: { before: string; after: string };
  /** A new comment seems to stand for code that is gone. */
  elides?: boolean;
  /** Each of its hunks, when the user left some out. */
  hunks?: (Hunk & { applied: boolean })[];
}

interface Application extends EditParts {
  /** Where the change is recorded, if an agent made it. */
  record?: { checkpoints: ChangeHistory; turn: TurnKey };
  /** There is no editor to leave a change unsaved in. */
  save: boolean;
  onEdited(document: TextDocument): void;
}

/** A file that the user agreed to, with the text that it is to have. */
type Chosen = Prepared & { text?: string };
type Undo = () => unknown;

export function staleError(name: string, since: string): CodalusError {
  return new CodalusError(
    'stale',
    `${name} has changed since ${since}, so nothing was applied. Ask again to get a change for the text as it is now.`,
  );
}

export function setText(document: TextDocument, text: string): void {
  const edits = editsBetween(document.text(), text);
  if (edits.length > 0) document.edit({ baseVersion: document.state().version, edits, source: 'broker' });
}

function outcomeOf({ file, difference, elides }: Prepared, skipped: number[] | undefined): AppliedFile {
  if (!skipped || !difference) return { ...file, applied: skipped !== undefined };
  const texts = { before: difference.before, after: withoutHunks(difference, skipped) };
  if (skipped.length === 0) return { ...file, applied: true, texts, elides };
  const hunks = describeHunks(difference).map((hunk, index) => ({ ...hunk, applied: !skipped.includes(index) }));
  return { ...file, applied: true, texts, hunks, lines: countLines(texts.before, texts.after) };
}

/** A review can stay open for long: files, links and rules may be different by now. */
async function checkAgain({ workspace, gate, admission }: EditParts, chosen: Chosen): Promise<void> {
  const { file, base, tree, difference, text } = chosen;
  await admission.admit(file.path);
  const source = file.from ?? file.path;
  const changed =
    (tree && (await admission.tree(source)).stamp !== tree.stamp) ||
    (difference && file.action !== 'create' && (await workspace.documents.read(source)) !== difference.before);
  if (changed) throw staleError(admission.nameOf(source), 'this change was proposed');
  if (!base?.redactions || !difference || text === undefined || text === difference.after) return;
  const [part, whole] = await Promise.all([gate.view(file.path, text), gate.view(file.path, difference.after)]);
  if (revealsSecret(base, part, [base, whole])) {
    const why = `a secret in ${admission.nameOf(source)} would no longer be recognised as one`;
    throw new CodalusError('secret', `With only those parts applied, ${why}. Nothing was applied.`);
  }
}

/** The folders above `path` that don't exist yet, the deepest first. */
async function missingFolders(path: string): Promise<string[]> {
  const parent = parentPath(path);
  return (await entryAt(parent)) ? [] : [parent, ...(await missingFolders(parent))];
}

async function pathsOnDisk({ file, tree }: Chosen): Promise<string[]> {
  if (file.action === 'edit') return [];
  if (file.action === 'delete') return tree?.paths ?? [];
  const targets = tree?.paths.map((path) => file.path + path.slice(tree.path.length)) ?? [file.path];
  return [...(tree?.paths ?? []), ...targets, ...(await missingFolders(file.path))];
}

/** What is deleted is only set aside, under the name that this returns, until the whole change has gone through. */
async function changeDisk({ workspace }: EditParts, { file, text }: Chosen, undos: Undo[]): Promise<string[]> {
  const { path, from, action } = file;
  if (action === 'edit') return [];
  if (action === 'delete') {
    const aside = joinPath(parentPath(path), `.codalus-${randomBytes(6).toString('hex')}.tmp`);
    await explained('delete', path, () => rename(path, aside));
    undos.push(() => rename(aside, path));
    return [aside];
  }
  for (const folder of (await missingFolders(path)).reverse()) undos.push(() => rmdir(folder));
  await (from === undefined ? workspace.documents.create(path, text ?? '') : workspace.files.move(from, path));
  undos.push(() => (from === undefined ? rm(path) : workspace.files.move(path, from)));
  return [];
}

async function changeAll(how: Application, chosen: readonly Chosen[], holds: Map<Chosen, Hold>): Promise<void> {
  const undos: Undo[] = [];
  const setAside: string[] = [];
  try {
    for (const each of chosen) setAside.push(...(await changeDisk(how, each, undos)));
    // From this check to the last edit nothing else runs, so no keystroke comes between.
    for (const [{ base, file }, { document }] of holds) {
      if (document.text() !== base?.original) {
        throw staleError(how.admission.nameOf(file.path), 'this change was proposed');
      }
    }
    for (const [{ text = '' }, { document }] of holds) {
      const before = document.text();
      setText(document, text);
      undos.push(async () => {
        setText(document, before);
        if (how.save) await document.save();
      });
    }
    if (how.save) for (const { document } of holds.values()) await document.save();
  } catch (error) {
    for (const undo of undos.reverse()) await Promise.allSettled([undo()]);
    throw error;
  }
  for (const path of setAside) await how.workspace.files.delete(path, { permanently: true });
}

/** Applies all that was selected, or else nothing. */
export async function applyChange(
  how: Application,
  prepared: readonly Prepared[],
  selection: Selection,
): Promise<AppliedFile[]> {
  const { documents } = how.workspace;
  const outcomes = prepared.map((each, index) => outcomeOf(each, selection[index]));
  const chosen = prepared.flatMap((each, index): Chosen[] =>
    selection[index] ? [{ ...each, text: outcomes[index]?.texts?.after }] : [],
  );
  const leaving = chosen.flatMap(({ tree }) => tree?.files ?? []);
  const holds = new Map<Chosen, Hold>();
  try {
    await checkEach(chosen, (each) => checkAgain(how, each));
    for (const each of chosen) if (each.base?.exists) holds.set(each, await documents.hold(each.base.path));
    // Saved, the text is in the checkpoint, and so can come back.
    for (const path of documents.unsaved()) if (leaving.includes(path)) await documents.get(path)?.save();

    const change = (): Promise<void> => changeAll(how, chosen, holds);
    const paths = (await Promise.all(chosen.map(pathsOnDisk))).flat();
    // The user has been warned of a file that is too large to copy.
    const deleted = chosen.flatMap(({ file, tree }) =>
      file.action === 'delete' && tree && tree.largestFile <= LARGEST_COPY ? tree.files : [],
    );
    const moves = chosen.flatMap(({ file: { from, path } }) => (from === undefined ? [] : [{ from, to: path }]));
    const edits = [...holds.keys()]
      .map(({ file, base, text = '' }) => ({
        path: file.path,
        before: base?.original ?? '',
        after: text,
        saved: how.save,
      }))
      .filter(({ before, after }) => before !== after);
    await (how.record?.checkpoints.track(how.record.turn, { paths, deleted, moves, edits }, change) ?? change());
    for (const { document } of holds.values()) how.onEdited(document);
    await Promise.all(leaving.map((path) => documents.get(path)?.checkDisk()));
    return outcomes;
  } finally {
    await Promise.all([...holds.values()].map((hold) => hold.release()));
  }
}
