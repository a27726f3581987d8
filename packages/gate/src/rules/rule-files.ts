import { CodalusError, displayPath, joinPath } from '@codalus/protocol';
import { fileError, resolveLinks } from '@codalus/system';
import { folderSettingsPath, readSettingsFile, type SettingsFile, type Workspace } from '@codalus/workspace';
import { parse } from 'jsonc-parser';
import { type ReadSmallFile, rereadOnChange, type SmallFile } from '../small-files.ts';
import { type PatternList, splitPatterns } from './patterns.ts';
import { findGitFolder } from './repository.ts';

/** What one settings file says about sending. */
export interface AiRules {
  path: string;
  /** Undefined when the file doesn't say. */
  enabled: boolean | undefined;
  /** Why the file's wishes can't be made out. Whatever it covers is then not sent. */
  problem: string | undefined;
  exclude: PatternList;
  allow: PatternList;
}

/** One version of the rule files. Where a file exists but can't be understood, `patterns` rejects. */
export interface RuleFiles {
  patterns(path: string): Promise<PatternList | undefined>;
  folderSettings(folder: string): Promise<AiRules>;
  userSettings(): Promise<AiRules>;
  /** The git folder of the repository whose top is `folder`, if it is one. */
  gitFolder(folder: string): Promise<string | undefined>;
  /** Added to the reasons that this version gives. */
  remark?: string;
}

export function userSettingsPath({ userDataDir }: Workspace): string {
  return joinPath(userDataDir, 'settings.json');
}

function aiRules({ path, values, holdsAiOff }: SettingsFile, shown: string): AiRules {
  return {
    path,
    enabled: values['ai.enabled'],
    problem: holdsAiOff && `${shown}, line ${holdsAiOff.line}: ${holdsAiOff.message.replace(/\.$/, '')}`,
    exclude: { lines: values['ai.exclude'] ?? [] },
    allow: { lines: values['ai.allow'] ?? [] },
  };
}

export function savedRuleFiles(workspace: Workspace, read: ReadSmallFile): RuleFiles {
  const lists = new WeakMap<SmallFile, PatternList>();

  const readUserSettings = rereadOnChange(
    (path) => readSettingsFile(path, 'user'),
    ({ status }) => status === 'ok',
  );

  function listOf(file: SmallFile, path: string): PatternList {
    const list = lists.get(file) ?? splitPatterns(file.text);
    // Such a line, as PowerShell's `>>` or a legacy code page leaves it, would silently match nothing.
    const garbled = lists.has(file) ? -1 : list.lines.findIndex((line) => /^(?!#).*[\0\uFFFD]/s.test(line));
    if (garbled >= 0) {
      const place = `Line ${garbled + 1} of ${displayPath(workspace.folder, path)}`;
      throw new CodalusError('undecodable', `${place} is in another encoding. Save the whole file as UTF-8.`);
    }
    lists.set(file, list);
    return list;
  }

  return {
    async patterns(path) {
      const file = await read(path).catch((error) => {
        throw fileError('read', path, error);
      });
      return file && listOf(file, path);
    },
    async folderSettings(folder) {
      const path = folderSettingsPath(folder);
      return aiRules(await readSettingsFile(path, 'workspace'), displayPath(workspace.folder, path));
    },
    userSettings: async () => aiRules(await readUserSettings(userSettingsPath(workspace)), 'your settings'),
    gitFolder: (folder) => findGitFolder(folder, read),
  };
}

/** Text that is being typed is often broken, so it adds what can be made out and never fails. */
export function withSettingsText(saved: AiRules, text: string | undefined): AiRules {
  if (text === undefined) return saved;
  const values = parse(text) ?? {};
  const exclude: unknown[] = [values['ai.exclude']].flat();
  return {
    ...saved,
    enabled: values['ai.enabled'] === false ? false : saved.enabled,
    exclude: { lines: exclude.filter((line) => typeof line === 'string') },
  };
}

/** The rule files as they would be once saved. `paths` are those with unsaved text. */
export async function unsavedRuleFiles(workspace: Workspace, saved: RuleFiles, paths: string[]): Promise<RuleFiles> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    const text = await workspace.documents.read(path);
    texts.set(path, text).set(await resolveLinks(path), text);
  }

  async function settings(reading: Promise<AiRules>): Promise<AiRules> {
    const rules = await reading;
    return withSettingsText(rules, texts.get(rules.path));
  }

  return {
    ...saved,
    async patterns(path) {
      const text = texts.get(path);
      return text === undefined ? saved.patterns(path) : splitPatterns(text);
    },
    folderSettings: (folder) => settings(saved.folderSettings(folder)),
    userSettings: () => settings(saved.userSettings()),
  };
}

/** Whether a change to this file can change a verdict. Git's configuration outside the repository is not covered. */
export function isRuleFile(workspace: Workspace, path: string): boolean {
  return (
    path === userSettingsPath(workspace) ||
    /\/(\.(git|codalus|cursor)ignore|\.codalus(\/settings\.json)?|\.git(\/config)?|info\/exclude|git\/ignore)(\.txt)?$/i.test(
      path,
    )
  );
}
