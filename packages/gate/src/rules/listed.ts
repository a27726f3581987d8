import type { Dirent } from 'node:fs';
import { baseName, parentPath } from '@codalus/protocol';
import { folderSettingsPath } from '@codalus/workspace';
import { once } from '../once.ts';
import type { RuleFiles } from './rule-files.ts';

/** A folder's entries, or undefined where they aren't known. */
export type EntriesOf = (folder: string) => Promise<Dirent[] | undefined>;

const NO_SETTINGS = { enabled: undefined, problem: undefined, exclude: { lines: [] }, allow: { lines: [] } };

/** Names that any file system might take for the same come out equal. */
const folded = (name: string): string => name.normalize('NFKC').toUpperCase();

/** The same rule files, for a caller that lists folders anyway: one that a listing lacks isn't looked for. */
export function listedRuleFiles(files: RuleFiles, entriesOf: EntriesOf): RuleFiles {
  const dotNamesIn = once(async (folder) =>
    (await entriesOf(folder))?.filter(({ name }) => name[0] === '.').map(({ name }) => folded(name)),
  );
  async function lacks(folder: string, name: string): Promise<boolean> {
    const names = name[0] === '.' ? await dotNamesIn(folder) : undefined;
    return names !== undefined && (names.length === 0 || !names.includes(folded(name)));
  }

  return {
    ...files,
    patterns: async (path) => ((await lacks(parentPath(path), baseName(path))) ? undefined : files.patterns(path)),
    folderSettings: async (folder) =>
      (await lacks(folder, '.codalus'))
        ? { ...NO_SETTINGS, path: folderSettingsPath(folder) }
        : files.folderSettings(folder),
    gitFolder: async (folder) => ((await lacks(folder, '.git')) ? undefined : files.gitFolder(folder)),
  };
}
