import { posix } from 'node:path';
import { baseName, foldersUpFrom, isInside, joinPath, messageOf, type Project, parentPath } from '@codalus/protocol';
import type { Invocation } from '@codalus/system';

/** The disk, as detection sees it. Nothing of a project's is run. */
export interface ProjectSource {
  /** The folder's files whose names can mark a project, outer ones first. */
  files: readonly string[];
  /** Undefined when the file is missing. */
  read(path: string): Promise<string | undefined>;
  exists(path: string): Promise<boolean>;
}

export interface Task extends Invocation {
  /** Shown in place of the command line, where that is not for reading. */
  label?: string;
  /** It reads from stdin the files under its folder that match this pattern, each ended by a NUL. */
  inputFiles?: string;
}

/** A project with the commands that work on it. They run in its folder. */
export interface DetectedProject extends Omit<Project, 'scripts' | 'buildable'> {
  /** A project with members and no task of its own is built member by member. */
  build?: Task;
  scripts: { name: string; detail: string; task: Task }[];
}

export type Table = Record<string, unknown>;

// A project file is the user's to get wrong, so a value of the wrong type counts as absent.
export const tableIn = (value: unknown): Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Table) : {};
export const textIn = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
export const textsIn = (value: unknown): string[] => [value].flat().flatMap((each) => textIn(each) ?? []);

export const folderOf = (project: Pick<Project, 'file'>): string => parentPath(project.file);

export function filesNamed(source: ProjectSource, pattern: RegExp): string[] {
  return source.files.filter((file) => pattern.test(baseName(file)));
}

/** A path as a project file writes it, with either kind of slash. */
export function resolveFrom(folder: string, written: string): string {
  const path = written.replaceAll('\\', '/');
  // Normalising leaves one leading slash, so no name here reaches a Windows file server unless the folder is on it.
  const server = folder.startsWith('//') && (!path.startsWith('/') || isInside(folder, path)) ? '/' : '';
  return (
    server + posix.normalize(/^(\/|[a-z]:\/)/i.test(path) ? path : joinPath(folder, path)).replace(/(?<=.)\/$/, '')
  );
}

/** The first of these names that exists in the folder, or else in the nearest one above. */
export async function findUpwards(source: ProjectSource, folder: string, names: string[]): Promise<string | undefined> {
  for (const path of foldersUpFrom(folder).flatMap((each) => names.map((name) => joinPath(each, name)))) {
    if (await source.exists(path)) return path;
  }
  return undefined;
}

/**
 * Reads one project after the other, so that the host stays responsive. `read` fills in a project that has only its
 * file and the folder's name, and says false when the file is no project after all. Its failure is that project's problem.
 */
export async function readProjects(
  files: readonly string[],
  kind: Pick<Project, 'ecosystem' | 'tool'>,
  read: (project: DetectedProject) => Promise<boolean>,
): Promise<DetectedProject[]> {
  const projects: DetectedProject[] = [];
  for (const file of files) {
    const lists = { frameworks: [], outputTypes: [], testFrameworks: [], members: [], references: [], scripts: [] };
    const project: DetectedProject = { ...kind, ...lists, file, name: baseName(parentPath(file)) };
    const isProject = await read(project).catch((error: unknown) => {
      project.problem = messageOf(error).split('\n', 1)[0];
      return true;
    });
    if (isProject) projects.push(project);
  }
  return projects;
}

/** Turns the names that each project depends on into the files of the projects here that have those names. */
export function linkByName(projects: DetectedProject[], dependencies: Map<string, string[]>): void {
  const files = new Map(projects.map(({ name, file }) => [name, file]));
  for (const project of projects) {
    const named = (dependencies.get(project.file) ?? []).flatMap((name) => files.get(name) ?? []);
    project.references = [...new Set(named)].filter((file) => file !== project.file);
  }
}
