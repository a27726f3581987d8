import { foldersUpFrom } from '@codalus/protocol';
import { type DetectedProject, folderOf, type Task } from './detect/project.ts';

/** One command of a build, run in its project's folder. */
export interface Step {
  project: DetectedProject;
  task: Task;
}

export type ProjectsByFile = ReadonlyMap<string, DetectedProject>;

function stepsOf(project: DetectedProject, all: ProjectsByFile): Step[] {
  if (project.build) return [{ project, task: project.build }];
  return project.members.flatMap((file) => all.get(file) ?? []).flatMap((member) => stepsOf(member, all));
}

/** Each project once, after those that it depends on, also through projects that have nothing to build. */
function inDependencyOrder(steps: Step[], all: ProjectsByFile): Step[] {
  const byFile = new Map(steps.map((step) => [step.project.file, step]));
  const visited = new Set<string>();
  const visit = (file: string): Step[] => {
    if (visited.has(file)) return [];
    visited.add(file);
    return [...(all.get(file)?.references ?? []).flatMap(visit), ...[byFile.get(file) ?? []].flat()];
  };
  return [...byFile.keys()].flatMap(visit);
}

export function planProject(project: DetectedProject, all: ProjectsByFile): Step[] {
  return inDependencyOrder(stepsOf(project, all), all);
}

/**
 * Builds the outermost projects of each ecosystem. A project inside another's folder is built by that one, or else is
 * an example or a test's fixture, which its owner doesn't build either.
 */
export function planSolution(all: ProjectsByFile): Step[] {
  const buildable = [...all.values()].filter((project) => stepsOf(project, all).length > 0);
  const members = new Set(buildable.flatMap((project) => project.members));
  const surrounding = new Set(buildable.map((project) => `${project.ecosystem} ${folderOf(project)}`));
  const isOutermost = (project: DetectedProject): boolean =>
    foldersUpFrom(folderOf(project))
      .slice(1)
      .every((folder) => !surrounding.has(`${project.ecosystem} ${folder}`));
  const roots = buildable.filter((project) => !members.has(project.file) && isOutermost(project));
  return inDependencyOrder(
    roots.flatMap((project) => stepsOf(project, all)),
    all,
  );
}
