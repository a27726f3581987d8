import { readdir, stat } from 'node:fs/promises';
import type { Cleared, Gate } from '@codalus/gate';
import { baseName, CodalusError, displayPath, isInside, joinPath, messageOf, parentPath } from '@codalus/protocol';
import { namesIn } from '@codalus/system';
import { DEPENDENCY_FOLDERS, type Workspace } from '@codalus/workspace';

export interface GuidanceSources {
  workspace: Workspace;
  gate: Gate;
  /** The user's own `~/.agents`. */
  personal: string;
}

/** Far more than a model is given. It keeps a stray dump from being redacted before every request. */
const MOST_BYTES = 1024 * 1024;

export function isPersonal({ workspace: { folder }, personal }: GuidanceSources, path: string): boolean {
  return isInside(personal, path) && !(folder !== undefined && isInside(folder, path));
}

export function labelFor(sources: GuidanceSources, path: string): string {
  return isPersonal(sources, path)
    ? `~/.agents/${displayPath(sources.personal, path)}`
    : displayPath(sources.workspace.folder, path);
}

export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

/** The file at `path`, or the one whose name differs only in case: people write `agents.md` and `Skill.md`. */
export async function fileInAnyCase(path: string): Promise<string | undefined> {
  const [folder, wanted] = [parentPath(path), baseName(path)];
  const names: string[] = await namesIn(folder);
  const name = names.includes(wanted) ? wanted : names.find((each) => each.toLowerCase() === wanted.toLowerCase());
  return name && (await isFile(joinPath(folder, name))) ? joinPath(folder, name) : undefined;
}

/** It follows no link below `folder`: one may lead in a circle, or across the whole disk. */
export async function filesUnder(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const shown = entries.filter(({ name }) => !name.startsWith('.') && ![...DEPENDENCY_FOLDERS].includes(name));
  const found = shown.map((entry) => {
    const path = joinPath(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return depth > 1 ? filesUnder(path, depth - 1) : [];
  });
  return (await Promise.all(found)).flat().sort();
}

/** The file past the gate. When it rejects, its message is a reason that doesn't repeat the file's name. */
export async function readGuidance(sources: GuidanceSources, path: string): Promise<Cleared> {
  const { gate } = sources;
  const isOwn = isPersonal(sources, path);
  try {
    if ((await stat(path)).size > MOST_BYTES) throw new CodalusError('too-large', 'it is larger than 1 MB');
    return (await (isOwn ? gate.viewPersonal(path) : gate.view(path))).text;
  } catch (error) {
    throw new CodalusError('left-out', messageOf(error).replace(/^.*? is never sent: |\.$/g, ''));
  }
}
