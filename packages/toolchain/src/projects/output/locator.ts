import { foldersUpFrom, isInside } from '@codalus/protocol';
import { isFile } from '../../languages/lookup.ts';
import { type DetectedProject, folderOf, resolveFrom } from '../detect/project.ts';

export interface Locator {
  /** Where a step's tools write their paths from, until the output says otherwise. */
  home: string;
  /** The existing files that a name can mean. Several mean that the output doesn't tell which. */
  find(name: string, folders: readonly string[]): string[];
}

const MOST_REMEMBERED = 20_000;

export function createLocator(project: DetectedProject, projects: readonly DetectedProject[]): Locator {
  const folder = folderOf(project);
  // Wherever cargo is started, rustc names files from the workspace's root.
  const root = projects.find(({ ecosystem, members }) => ecosystem === 'cargo' && members.includes(project.file));
  const inner = projects.filter(({ file }) => isInside(folder, file)).map(folderOf);
  const known = new Map<string, boolean>();

  function existing(name: string, folders: readonly string[]): string[] {
    if (known.size > MOST_REMEMBERED) known.clear();
    return [...new Set(folders.map((each) => resolveFrom(each, name)))].filter((path) => {
      const exists = known.get(path) ?? isFile(path);
      known.set(path, exists);
      return exists;
    });
  }

  return {
    home: folderOf(root ?? project),
    find(name, folders) {
      // Then a script that changed folder without saying so, then a workspace whose root is not open.
      for (const places of [folders, [folder], inner, ...foldersUpFrom(folder).map((each) => [each])]) {
        const found = existing(name, places);
        if (found.length > 0) return found;
      }
      return [];
    },
  };
}
