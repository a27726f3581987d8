import { lstat } from 'node:fs/promises';
import { type FileView, type Gate, hiddenLines, type ViewEdit } from '@codalus/gate';
import { type ChangedFile, CodalusError, codeOf, isInside, isUntitled } from '@codalus/protocol';
import { entryAt, resolveLinks } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { LARGEST_COPY } from '../checkpoints/store.ts';
import { countLines, type Difference, differenceOf } from '../lines.ts';
import { elisionWarning, holdsRules, reachWarning, removedSecretsWarning } from '../warnings.ts';
import { type Admission, checkEach, type FileVersion, MOST_EDITED_CHARACTERS, type Tree } from './admission.ts';

/** One thing that a model asks to have done. An edit is of the redacted view: a placeholder stands for its secret. */
export type Operation =
  | { action: 'write'; base: FileVersion; edit: ViewEdit; moveTo?: string }
  | { action: 'delete'; path: string }
  | { action: 'move'; path: string; to: string };

/** An operation that has passed every check, ready to be shown. */
export interface Prepared {
  file: ChangedFile;
  /** Set when text is written. */
  base?: FileVersion;
  difference?: Difference;
  /** What is moved or deleted. */
  tree?: Tree;
  warnings: string[];
  flagged: boolean;
  elides?: boolean;
}

export interface EditParts {
  workspace: Workspace;
  gate: Gate;
  admission: Admission;
}

/** What is hidden only because it is remembered would show in the next window, so it counts. */
function timesShown({ text, original, redacted }: FileView, secret: string): number {
  const remembered = redacted.spans.filter(({ kind }) => kind === 'remembered');
  return [text, ...remembered.map(({ start, end }) => original.slice(start, end))].join('\n').split(secret).length - 1;
}

/** Whether `view` shows a secret of `base` more often than any of the views that are known to be safe. */
export function revealsSecret(base: FileView, view: FileView, safe: readonly FileView[] = [base]): boolean {
  const secrets = hiddenLines(base.original, base.redacted.spans);
  return [...new Set(secrets)].filter(Boolean).some((secret) => {
    const shown = timesShown(view, secret);
    return shown > 0 && safe.every((other) => shown > timesShown(other, secret));
  });
}

/** Undefined for what is no text that a model could be sent. */
async function textOf({ documents }: Workspace, path: string): Promise<string | undefined> {
  try {
    return await documents.read(path);
  } catch (error) {
    if (['binary', 'too-large', 'undecodable'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

function flag(prepared: Prepared, names: readonly string[]): void {
  const warning = names.map(reachWarning).find(Boolean);
  if (!warning) return;
  prepared.flagged = true;
  prepared.warnings.unshift(warning);
}

function remarkOn({ kind, files }: Tree): string | undefined {
  if (kind === 'folder') return `folder with ${files.length} ${files.length === 1 ? 'file' : 'files'}`;
  return kind === 'link' ? 'link' : undefined;
}

function unsavedWarnings({ workspace, admission }: EditParts, tree: Tree): string[] {
  return workspace.documents
    .unsaved()
    .filter((path) => tree.files.includes(path))
    .map((path) => `${admission.nameOf(path)} has unsaved changes, which are saved first.`);
}

async function prepareWrite({ admission }: EditParts, base: FileVersion, edit: ViewEdit): Promise<Prepared> {
  const names = await admission.admit(base.path);
  const refuse = (code: string, why: string): CodalusError =>
    new CodalusError(code, `This can't be applied to ${names[0]}. ${why}`);
  if (edit.text.length > MOST_EDITED_CHARACTERS) throw refuse('too-large', 'The text is larger than 8 MB.');
  if (/\0|\p{Surrogate}/u.test(edit.text)) throw refuse('binary', 'The text has a NUL or half a character in it.');
  const restored = base.restore(edit);
  if (!restored.ok) throw refuse('secret', restored.reason);
  const warnings = [elisionWarning(base.original, restored.text), removedSecretsWarning(restored.removedLines)];
  const prepared: Prepared = {
    file: { path: base.path, action: base.exists ? 'edit' : 'create', lines: countLines(base.original, restored.text) },
    base,
    difference: differenceOf(base.original, restored.text),
    warnings: warnings.filter((warning) => warning !== undefined),
    // Code that a comment stands in for would be lost unseen.
    flagged: warnings[0] !== undefined,
    elides: warnings[0] !== undefined,
  };
  flag(prepared, names);
  return prepared;
}

async function prepareDelete(parts: EditParts, path: string): Promise<Prepared> {
  const { workspace, gate, admission } = parts;
  const tree = await admission.tree(path);
  const uncopied = tree.largestFile > LARGEST_COPY;
  const text = tree.kind === 'file' && !uncopied ? await textOf(workspace, path) : undefined;
  const prepared: Prepared = { file: { path, action: 'delete' }, tree, warnings: [], flagged: uncopied };
  if (text === undefined) prepared.file.remark = remarkOn(tree) ?? 'not a text file';
  else {
    prepared.file.lines = countLines(text, '');
    prepared.difference = differenceOf(text, '');
    if ((await gate.view(path, text)).redactions > 0) {
      prepared.warnings.push(`${admission.nameOf(path)} holds secrets, which the model never saw.`);
    }
  }
  if (uncopied) prepared.warnings.push("No copy is kept of a file larger than 8 MB, so this can't be reverted.");
  prepared.warnings.push(...unsavedWarnings(parts, tree));
  flag(prepared, [...(await admission.admit(path)), ...tree.paths.map(admission.nameOf)]);
  return prepared;
}

/** What counts as a secret depends on a file's name, so another name could bring one into view. */
async function requireSecretsStayHidden(
  { gate, admission }: EditParts,
  path: string,
  to: string,
  text: string,
): Promise<void> {
  const view = await gate.view(path, text);
  if (view.redactions === 0 || !revealsSecret(view, await gate.view(to, text))) return;
  const name = admission.nameOf(path);
  throw new CodalusError('secret', `Under that name a secret in ${name} would no longer be recognised as one.`);
}

async function prepareMove(parts: EditParts, path: string, to: string, written?: Prepared): Promise<Prepared> {
  const { workspace, gate, admission } = parts;
  const tree = await admission.tree(path);
  const [names, newNames] = [await admission.admit(path), await admission.admit(to)];
  const refuse = (code: string, why: string): CodalusError =>
    new CodalusError(code, `${names[0]} can't be moved to ${newNames[0]}: ${why}.`);
  if (names.some(holdsRules)) throw refuse('never-sent', 'it decides which files are never sent from where it is');
  if (isInside(path, to)) throw refuse('into-itself', 'that is inside itself');
  const [source, taken] = await Promise.all([lstat(path), entryAt(to)]);
  // On a disk that ignores case, a new spelling seems taken by the file itself.
  const isRespelling = taken?.ino === source.ino && path.toLowerCase() === to.toLowerCase();
  if (taken && !isRespelling) throw refuse('exists', 'something is already there. Name the new path in full');
  const targetOf = (each: string): string => to + each.slice(path.length);
  if ((await gate.judgeAll(tree.paths.map(targetOf))).some((verdict) => !verdict.sent)) {
    throw refuse('never-sent', 'some of its files would never be sent from there');
  }
  await checkEach(tree.files, (file) =>
    admission.sparingMemory(file, async () => {
      for (const text of [await textOf(workspace, file), written?.difference?.after]) {
        if (text !== undefined) await requireSecretsStayHidden(parts, file, targetOf(file), text);
      }
    }),
  );
  const prepared: Prepared = {
    ...written,
    file: { ...written?.file, path: to, action: 'move', from: path, remark: remarkOn(tree) },
    tree,
    warnings: [...(written?.warnings ?? []), ...unsavedWarnings(parts, tree)],
    flagged: written?.flagged ?? false,
  };
  flag(prepared, [...names, ...newNames, ...[...tree.paths, ...tree.paths.map(targetOf)].map(admission.nameOf)]);
  return prepared;
}

async function prepareOne(parts: EditParts, operation: Operation): Promise<Prepared> {
  if (operation.action === 'delete') return prepareDelete(parts, operation.path);
  if (operation.action === 'move') return prepareMove(parts, operation.path, operation.to);
  const written = await prepareWrite(parts, operation.base, operation.edit);
  return operation.moveTo === undefined ? written : prepareMove(parts, operation.base.path, operation.moveTo, written);
}

async function requireSeparateFiles({ admission }: EditParts, all: readonly Prepared[]): Promise<void> {
  const located = await checkEach(all, async ({ file }) => {
    const given = [file.path, file.from ?? []].flat().filter((path) => !isUntitled(path));
    return { file, real: await Promise.all(given.map((path) => resolveLinks(path))) };
  });
  const taken: string[] = [];
  for (const { file, real } of located) {
    if (real.some((path) => taken.some((other) => isInside(other, path) || isInside(path, other)))) {
      const name = admission.nameOf(file.path);
      throw new CodalusError('repeated', `${name} is named twice. Put all changes to one file in one section.`);
    }
    taken.push(...real);
  }
}

/** Checks every operation before any is shown. Those that would change nothing are dropped. */
export async function prepare(parts: EditParts, operations: readonly Operation[]): Promise<Prepared[]> {
  const all = await checkEach(operations, (operation) => prepareOne(parts, operation));
  await requireSeparateFiles(parts, all);
  const changing = all.filter(({ file, difference }) => file.action !== 'edit' || difference?.hunks.length);
  if (changing.length > 0) return changing;
  const name = parts.admission.nameOf(all[0]?.file.path ?? '');
  throw new CodalusError('unchanged', `${name} already reads like this, so there is nothing to apply.`);
}
