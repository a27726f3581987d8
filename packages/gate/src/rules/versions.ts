import { homedir } from 'node:os';
import { baseName, isInside, joinPath, parentPath } from '@codalus/protocol';
import { entryAt, type Processes, resolveLinks, toContractPath } from '@codalus/system';
import { type AcceptedByFolder, acceptedRulesFile, acceptedVersion, mayLoosen } from '@codalus/system/sandbox';
import type { Workspace } from '@codalus/workspace';
import { once } from '../once.ts';
import type { ReadSmallFile } from '../small-files.ts';
import { createPatternCompiler, splitPatterns } from './patterns.ts';
import { isRuleFile, type RuleFiles, unsavedRuleFiles, withSettingsText } from './rule-files.ts';
import { createSurvey, type Survey } from './survey.ts';

/**
 * Finds the versions of the rules that count now, and gives the function that surveys a root under each of them.
 * A caller that lists folders anyway passes its own view of the saved files, which saves looking for absent ones.
 */
export type StartSurveys = (
  realRoot: string | undefined,
  saved?: RuleFiles,
) => Promise<(root: string) => Promise<Survey[]>>;

async function ignoresCase(folder: string): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  // Linux mounts such file systems too, as WSL does with a Windows drive.
  const name = baseName(folder);
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  if (other === name) return false;
  const paths = [folder, joinPath(parentPath(folder), other)];
  const [one, two] = await Promise.all(paths.map(entryAt));
  return two !== undefined && one?.ino === two.ino;
}

/** The rule files without the loosenings that appeared while sandboxed code ran. */
function acceptedRuleFiles(saved: RuleFiles, all: AcceptedByFolder, realRoot: string): RuleFiles {
  const realFolder = once(async (folder) => (isInside(realRoot, folder) ? folder : resolveLinks(folder)));
  const accepted = async (folder: string, name: string): Promise<ReturnType<typeof acceptedVersion>> =>
    acceptedVersion(all, joinPath(await realFolder(folder), name));

  return {
    ...saved,
    remark: 'until you accept the rules that changed while sandboxed code ran',
    async patterns(path) {
      const [list, version] = await Promise.all([saved.patterns(path), accepted(parentPath(path), baseName(path))]);
      const isIgnoreFile = /^\..+ignore$/.test(baseName(path));
      if (!version || !isIgnoreFile || !mayLoosen(path, version.text, list?.lines.join('\n'))) return list;
      const added = list?.lines.filter((line) => !line.startsWith('!')) ?? [];
      return { lines: [...splitPatterns(version.text ?? '').lines, ...added] };
    },
    async folderSettings(folder) {
      const version = await accepted(folder, '.codalus/settings.json');
      return withSettingsText(await saved.folderSettings(folder), version?.text);
    },
    async gitFolder(folder) {
      const version = await accepted(folder, '.git');
      return version && version.text === undefined ? undefined : saved.gitFolder(folder);
    },
  };
}

export function createSurveyStarter(
  workspace: Workspace,
  onDisk: RuleFiles,
  read: ReadSmallFile,
  processes: Processes,
): StartSurveys {
  const combine = createPatternCompiler();
  const acceptedFile = acceptedRulesFile(workspace.userDataDir);

  return async (realRoot, saved = onDisk) => {
    if (realRoot === undefined) return async () => [];
    const [ignoreCase, accepted, variables] = await Promise.all([
      ignoresCase(realRoot),
      acceptedFile.read(),
      processes.environment(),
    ]);
    // What git has in the user's terminal. Git for Windows prefers HOME to the user's profile.
    const user = { home: toContractPath(variables.HOME || homedir()), variables };
    const versions = [saved];
    // A rule counts from the moment it is typed, and until its removal is saved.
    const edited = workspace.documents.unsaved().filter((path) => isRuleFile(workspace, path));
    if (edited.length > 0) versions.push(await unsavedRuleFiles(workspace, saved, edited));
    if (Object.keys(accepted).some((folder) => isInside(folder, realRoot) || isInside(realRoot, folder))) {
      versions.push(acceptedRuleFiles(saved, accepted, realRoot));
    }
    return (root) =>
      Promise.all(versions.map((files) => createSurvey({ root, ignoreCase, files, read, combine, user })));
  };
}
