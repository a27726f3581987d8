import { createHash } from 'node:crypto';
import {
  baseName,
  displayPath,
  isInside,
  joinPath,
  type NeverSent,
  type NeverSentRule,
  parentPath,
} from '@codalus/protocol';
import type { ReadSmallFile } from '../small-files.ts';
import { folderAbove } from './ancestors.ts';
import { misnamedIn } from './misnamed.ts';
import { isExampleEnvFile, secretFilePattern, secretFolderIn } from './names.ts';
import type { CombinePatterns, PlacedPatterns } from './patterns.ts';
import { readGitConfiguration, type UserEnvironment } from './repository.ts';
import type { AiRules, RuleFiles } from './rule-files.ts';

export interface SurveyOptions {
  /** One spelling of the workspace's folder: as given, or real. Every path judged lies inside it. */
  root: string;
  /** Whether its file system ignores case. */
  ignoreCase: boolean;
  files: RuleFiles;
  read: ReadSmallFile;
  combine: CombinePatterns;
  user: UserEnvironment;
}

export type Judge = (path: string, isFolder: boolean) => Promise<NeverSent | undefined>;

/** The rules as they are now. It reads each file once, and so serves one batch only. */
export interface Survey {
  judge: Judge;
  /** While this stays the same, so do the verdicts on the files directly in the folder. */
  stamp(folder: string): Promise<string>;
}

/** Patterns that are judged by themselves, so that a `!` in one source can't undo another. */
interface Source {
  rule: NeverSentRule;
  /** Paths are matched relative to this folder. */
  top: string;
  lists: PlacedPatterns[];
  ignoreCase: boolean;
  /** Ignore files further down start a source of their own, and so can't undo this one. */
  sealed?: boolean;
  match(path: string, isFolder: boolean): string | undefined;
}

/** What applies to the entries of one folder. */
interface FolderRules {
  /** Set when nothing in the folder may be sent. */
  closed?: NeverSent;
  sources: Source[];
  gitFolders: string[];
  ignoreCase: boolean;
}

export function never(rule: NeverSentRule, reason: string): NeverSent {
  return { sent: false, rule, reason };
}

/** The verdict on everything under a folder whose settings turn AI off, or can't be understood. */
export function closedBy(settings: AiRules, root: string): NeverSent | undefined {
  if (settings.problem) return never('unreadable', `a rule file has a mistake (${settings.problem})`);
  if (settings.enabled !== false) return undefined;
  return never('folder-off', `AI is turned off by "ai.enabled": false in ${displayPath(root, settings.path)}`);
}

/** Computes one value for each object. */
function derived<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}

export async function createSurvey({ root, files, read, combine, user, ...options }: SurveyOptions): Promise<Survey> {
  const folders = new Map<string, Promise<FolderRules>>();

  function source(rule: NeverSentRule, top: string, lists: PlacedPatterns[], ignoreCase: boolean): Source {
    const matcher = combine(lists, ignoreCase);
    const match: Source['match'] = (path, isFolder) =>
      path === top ? undefined : matcher(displayPath(top, path) + (isFolder ? '/' : ''));
    return { rule, top, lists, ignoreCase, match };
  }

  function fromSetting(list: AiRules['exclude'], top: string, place: string, ignoreCase: boolean): Source[] {
    if (list.lines.length === 0) return [];
    return [source('exclude-setting', top, [{ list, prefix: '', describe: () => place }], ignoreCase)];
  }

  async function fromFile(path: string): Promise<PlacedPatterns[]> {
    const list = await files.patterns(path);
    return list ? [{ list, prefix: '', describe: (line) => `${displayPath(root, path)}, line ${line}` }] : [];
  }

  /** Adds a folder's own ignore file to the sources of its kind that reach the folder, or starts one with it. */
  function extend(rules: FolderRules, rule: NeverSentRule, folder: string, own: PlacedPatterns[]): void {
    const [patterns] = own;
    if (!patterns) return;
    const continued = rules.sources.filter((each) => each.rule === rule && !each.sealed);
    rules.sources = rules.sources.map((each) => {
      if (!continued.includes(each)) return each;
      const prefix = each.top === folder ? '' : `${displayPath(each.top, folder)}/`;
      return source(rule, each.top, [...each.lists, { ...patterns, prefix }], each.ignoreCase);
    });
    if (continued.length === 0) rules.sources.push(source(rule, folder, own, rules.ignoreCase));
  }

  /** Starts git's rules at `top`: the user's global ignore file, then the repository's `info/exclude`. */
  async function startGitRules(rules: FolderRules, top: string, gitFolder: string | undefined): Promise<void> {
    const configuration = await readGitConfiguration(top, gitFolder, user, read);
    const paths = [...configuration.excludesFiles, ...(gitFolder ? [joinPath(gitFolder, 'info/exclude')] : [])];
    const lists = (await Promise.all(paths.map(fromFile))).flat();
    rules.ignoreCase ||= configuration.ignoreCase;
    // A repository that holds the workspace owes nothing to one around it, such as a home folder's that ignores `*`.
    if (gitFolder && isInside(top, root)) rules.sources = rules.sources.filter((each) => each.rule !== 'gitignore');
    // What was cloned can't take back what the user wrote above it.
    if (gitFolder) rules.sources = rules.sources.map((each) => ({ ...each, sealed: each.rule !== 'gitignore' }));
    rules.sources.push(source('gitignore', top, lists, rules.ignoreCase));
    if (gitFolder) rules.gitFolders = [...rules.gitFolders, gitFolder];
  }

  async function readFolder(folder: string): Promise<FolderRules> {
    const above = folderAbove(folder);
    const ownFile = (name: string): Promise<PlacedPatterns[]> => fromFile(joinPath(folder, name));
    const [inherited, settings, gitFolder, codalusignore, cursorignore, gitignore, misnamed] = await Promise.all([
      above === undefined ? undefined : rulesIn(above),
      files.folderSettings(folder),
      files.gitFolder(folder),
      ownFile('.codalusignore'),
      ownFile('.cursorignore'),
      ownFile('.gitignore'),
      // Listing every folder would cost more than all the rest.
      folder === root ? misnamedIn(folder) : undefined,
    ]);
    const closed = inherited?.closed ?? closedBy({ ...settings, problem: settings.problem ?? misnamed }, root);
    const ownCount = settings.exclude.lines.length + codalusignore.length + cursorignore.length + gitignore.length;
    // Most folders add nothing, and so share what is derived from the rules above them.
    if (inherited && closed === inherited.closed && folder !== root && !gitFolder && ownCount === 0) return inherited;
    const rules: FolderRules = {
      closed,
      sources: [...(inherited?.sources ?? [])],
      gitFolders: inherited?.gitFolders ?? [],
      ignoreCase: inherited?.ignoreCase ?? options.ignoreCase,
    };
    if (gitFolder || (folder === root && rules.gitFolders.length === 0)) await startGitRules(rules, folder, gitFolder);
    const place = `ai.exclude in ${displayPath(root, settings.path)}`;
    rules.sources.push(...fromSetting(settings.exclude, folder, place, rules.ignoreCase));
    extend(rules, 'codalusignore', folder, codalusignore);
    extend(rules, 'cursorignore', folder, cursorignore);
    extend(rules, 'gitignore', folder, gitignore);
    return rules;
  }

  function rulesIn(folder: string): Promise<FolderRules> {
    const rules = folders.get(folder) ?? readFolder(folder);
    folders.set(folder, rules);
    return rules;
  }

  const [{ ignoreCase }, userSettings] = await Promise.all([rulesIn(root), files.userSettings()]);
  const userSources = fromSetting(userSettings.exclude, root, 'ai.exclude in your settings', ignoreCase);
  const [allow] = fromSetting(userSettings.allow, root, 'ai.allow', ignoreCase);

  const digestOf = derived((each: Source) => createHash('sha1').update(JSON.stringify(each)).digest('base64'));

  const stampOf = derived(({ closed, gitFolders, sources }: FolderRules) => {
    const digested = [userSources, allow ? [allow] : [], sources].map((group) => group.map(digestOf));
    return JSON.stringify([userSettings.problem, closed, gitFolders, digested]);
  });

  // Git comes last: `ai.allow` lifts it, so a reason from any other source is the one that the user needs.
  const inOrder = derived(({ sources }: FolderRules) => [
    ...userSources,
    ...sources.filter(({ rule }) => rule !== 'gitignore'),
    ...sources.filter(({ rule }) => rule === 'gitignore'),
  ]);

  const judge: Judge = async (path, isFolder) => {
    const allowed = allow?.match(path, isFolder) !== undefined;
    const name = baseName(path);
    const pattern = isFolder ? undefined : secretFilePattern(name);
    if (pattern && !(allowed && isExampleEnvFile(name))) {
      return never('secret-name', `its name marks it as a secret file (${pattern})`);
    }
    const folder = isFolder ? path : parentPath(path);
    const secretFolder = secretFolderIn(folder);
    if (secretFolder) return never('secret-name', `its folder's name marks it as secret (${secretFolder}/)`);
    if (userSettings.problem) return closedBy(userSettings, root);

    const rules = await rulesIn(folder);
    if (rules.closed) return rules.closed;
    if (rules.gitFolders.some((each) => isInside(each, path))) return never('git-folder', "it is git's own data");
    for (const { rule, match } of inOrder(rules)) {
      const matched = allowed && rule === 'gitignore' ? undefined : match(path, isFolder);
      if (!matched) continue;
      const reason = `${rule === 'gitignore' ? 'ignored' : 'excluded'} by ${matched}`;
      return never(rule, files.remark ? `${reason}, ${files.remark}` : reason);
    }
    return undefined;
  };

  return { judge, stamp: (folder) => rulesIn(folder).then(stampOf) };
}
