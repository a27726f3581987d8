import { hash } from 'node:crypto';
import { type Dirent, readdirSync } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { baseName, CodalusError, displayPath, isInside, joinPath, type NeverSent, parentPath } from '@codalus/protocol';
import { createSlices, resolveLinks, unlessMissing } from '@codalus/system';
import type { Guard, HiddenPath, WorkspaceListing } from '@codalus/system/sandbox';
import { folderSettingsPath, type Workspace } from '@codalus/workspace';
import { once } from '../once.ts';
import { listedRuleFiles } from '../rules/listed.ts';
import { isExampleEnvFile, secretFilePattern } from '../rules/names.ts';
import type { AiRules, RuleFiles } from '../rules/rule-files.ts';
import { type Judge, never } from '../rules/survey.ts';
import type { StartSurveys } from '../rules/versions.ts';
import type { ReadSmallFile } from '../small-files.ts';
import { CERTIFICATE_BUNDLE } from './build-output.ts';
import { createFolderStamps } from './folder-stamps.ts';
import { createVisibility, type Visibility, type Zone } from './visibility.ts';

export interface GuardOptions {
  workspace: Workspace;
  files: RuleFiles;
  read: ReadSmallFile;
  startSurveys: StartSurveys;
  redact: Guard['redact'];
}

const IGNORE_FILES = ['.gitignore', '.codalusignore', '.cursorignore'];
/** What tells Codalus, an agent or another editor what it may see, do or run. */
const CONFIGURATION = new Set([
  ...['.git', '.codalus', '.agents', '.claude', '.codex', '.cursor', '.gemini', '.opencode', '.pi'],
  ...['.mcp.json', 'opencode.json', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.vscode', '.idea', '.zed'],
]);
const UNREADABLE = never('unreadable', "it or its rules can't be read");

/** In place, which for a whole tree takes half the time. */
const readEntries = async (path: string): Promise<Dirent[]> => readdirSync(path, { withFileTypes: true });
const fileNameOf = (entry: Dirent): string => (entry.isDirectory() ? '' : entry.name);

/** What a listing found in a folder. It spares the next one reading the folder and judging its files again. */
interface Visited {
  /** While this stays the same, so do its entries. */
  stamp: string | undefined;
  /** Stands for its rules, and the zone around it. */
  rules: string;
  zone: Zone;
  /** A digest of its files' names. */
  names: string;
  /** The names of the files that it shows. */
  shown: Set<string>;
  /** Its entries, apart from shown files that can mean nothing to a sandbox or to the rules. */
  notable: Dirent[];
}

/** One look at the workspace, in which each folder is listed once. */
interface Look {
  root: string;
  entriesOf(folder: string): Promise<Dirent[]>;
  /** The folder's stamp from before it was listed. */
  stampOf(folder: string): Promise<string | undefined>;
  /** The last listing's record, if the folder still has the same entries. */
  unchanged(folder: string): Promise<Visited | undefined>;
  /** Changes when the rules for a folder and its files do. */
  rulesOf(folder: string, around: Zone): Promise<string>;
  visibility: Visibility;
}

/** The paths in one folder, and those of them that were not among its `shown` names. */
interface Group {
  paths: Set<string>;
  shown?: Set<string>;
  others: string[];
}

function byFolder(paths: readonly string[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const path of paths) {
    const group = groups.get(parentPath(path)) ?? { paths: new Set(), others: [] };
    group.paths.add(path);
    group.others.push(path);
    groups.set(parentPath(path), group);
  }
  return groups;
}

export function createGuard({ workspace, files, read, startSurveys, redact }: GuardOptions): Guard {
  let remembered = new Map<string, Visited>();
  const grouped = new WeakMap<readonly string[], Map<string, Group>>();

  async function look(buildOutput: readonly string[]): Promise<Look> {
    const { folder } = workspace;
    if (folder === undefined) throw new CodalusError('no-folder', 'Open a folder to run commands in.');
    const root = await resolveLinks(folder);
    const [earlier, folderStamp] = [remembered, createFolderStamps()];
    const stampOf = once(async (path) => folderStamp(path));
    const entriesOf = once(async (path) => {
      await stampOf(path);
      return (await unlessMissing(readEntries(path))) ?? [];
    });
    async function unchanged(path: string): Promise<Visited | undefined> {
      const before = earlier.get(path);
      return before?.stamp !== undefined && before.stamp === (await stampOf(path)) ? before : undefined;
    }
    const listed = listedRuleFiles(files, async (path) =>
      isInside(root, path) ? ((await unchanged(path))?.notable ?? entriesOf(path)) : undefined,
    );
    const written = new Set<string>();
    const noted = (rules: AiRules): AiRules => {
      for (const line of rules.exclude.lines) written.add(line);
      return rules;
    };

    const surveysOf = await startSurveys(root, {
      async patterns(path) {
        const list = await listed.patterns(path);
        if (/\.(codalus|cursor)ignore$/.test(path)) for (const line of list?.lines ?? []) written.add(line);
        return list;
      },
      folderSettings: async (path) => noted(await listed.folderSettings(path)),
      userSettings: async () => noted(await listed.userSettings()),
      gitFolder: listed.gitFolder,
    });
    const spellings = await Promise.all(
      [...new Set([root, folder])].map(async (top) => ({ top, surveys: await surveysOf(top) })),
    );
    const judge: Judge = async (path, isFolder) => {
      let ignored: NeverSent | undefined;
      for (const { top, surveys } of spellings) {
        for (const each of surveys) {
          const verdict = await each.judge(top + path.slice(root.length), isFolder).catch(() => UNREADABLE);
          if (verdict && verdict.rule !== 'gitignore') return verdict;
          ignored ??= verdict;
        }
      }
      return ignored;
    };
    const isMentioned = (name: string): boolean => [...written].some((line) => line.includes(name));
    const rulesIn = once(async (path) => {
      const stamps = spellings.flatMap(({ top, surveys }) =>
        surveys.map((each) => each.stamp(top + path.slice(root.length))),
      );
      return hash('sha1', [...new Set(await Promise.all(stamps)), ...buildOutput].join('\0'), 'base64');
    });
    const rulesOf: Look['rulesOf'] = async (path, around) => `${around} ${await rulesIn(path)}`;
    async function knownZone(path: string, around: Zone): Promise<Zone | undefined> {
      const before = earlier.get(path);
      return before && before.rules === (await rulesOf(path, around).catch(() => '')) ? before.zone : undefined;
    }
    const visibility = createVisibility({ root, judge, buildOutput, isMentioned, knownZone });
    return { root, entriesOf, stampOf, unchanged, rulesOf, visibility };
  }

  /** Tools need these files' settings, and not their secrets. One that the user excluded by name stays hidden. */
  async function copyOf(path: string, { root, visibility }: Look): Promise<string | undefined> {
    const name = baseName(path);
    if (name !== '.npmrc' && !isExampleEnvFile(name)) return undefined;
    if (await visibility.isExcluded(path)) return undefined;
    const file = await read(path).catch(() => undefined);
    return file && redact(file.text, displayPath(root, path));
  }

  async function list(buildOutput: readonly string[]): Promise<WorkspaceListing> {
    const seen = await look(buildOutput);
    const { root, entriesOf, visibility } = seen;
    const hidden = new Map<string, HiddenPath>();
    const found: Omit<WorkspaceListing, 'hidden' | 'hiddenAmong'> = { guarded: [], repositories: [], rules: {} };
    const fresh: typeof remembered = new Map();
    const slices = createSlices();

    function hide(path: string, isFolder: boolean, { rule, reason }: NeverSent, copy?: string): void {
      if (path === root) throw new CodalusError('never-sent', `Nothing can run in this folder: ${reason}.`);
      // A name that isn't valid text can't be handed to another program.
      if (path.includes('\uFFFD')) hide(parentPath(path), true, never('unreadable', "a name in it isn't valid text"));
      else hidden.set(path, { path, isFolder, onlyIgnored: rule === 'gitignore', copy });
    }

    async function targetOf(link: string): Promise<string | undefined> {
      const target = await realpath(link).catch(() => undefined);
      return target !== undefined && target !== root && isInside(root, target) ? target : undefined;
    }

    async function guard(path: string, entry: Dirent): Promise<void> {
      const real = entry.isSymbolicLink() ? await targetOf(path) : path;
      if (real !== undefined) found.guarded.push(real);
      if (entry.name === '.git') {
        found.rules[path] = '';
        found.repositories.push(parentPath(path));
      } else if (entry.name === '.codalus' || IGNORE_FILES.includes(entry.name)) {
        const rulePath = entry.name === '.codalus' ? folderSettingsPath(parentPath(path)) : path;
        const file = await read(rulePath).catch(() => undefined);
        if (file) found.rules[rulePath] = file.text;
      }
    }

    async function visitFile(path: string, entry: Dirent, verdict: NeverSent): Promise<void> {
      if (entry.isSymbolicLink()) {
        // A link can't be covered. What it leads to can, unless that is source that an ignored link merely points at.
        const target = verdict.rule === 'gitignore' ? undefined : await targetOf(path);
        if (target !== undefined) hide(target, (await stat(target)).isDirectory(), verdict);
        return;
      }
      const copy = await copyOf(path, seen);
      // An example with nothing to redact is left as it is, so that git sees no change in it.
      if (copy !== undefined && isExampleEnvFile(entry.name) && copy === (await read(path))?.text) return;
      hide(path, false, verdict, copy);
    }

    async function visit(folder: string, around: Zone): Promise<void> {
      const zone: Zone | NeverSent = folder.includes('\uFFFD') ? UNREADABLE : await visibility.ofFolder(folder);
      if (typeof zone !== 'string') return hide(folder, true, zone);
      if (zone === 'packages') return;
      const rules = await seen.rulesOf(folder, around);
      const holds = (before: Visited | undefined): before is Visited => before?.zone === zone && before.rules === rules;
      const unchanged = await seen.unchanged(folder);
      const same = holds(unchanged) ? unchanged : undefined;
      const entries = same?.notable ?? (await entriesOf(folder).catch(() => undefined));
      if (!entries) return hide(folder, true, UNREADABLE);
      const names = same?.names ?? hash('sha1', entries.map(fileNameOf).join('/'), 'base64');
      const before = remembered.get(folder);
      const shown = holds(before) && before.names === names ? before.shown : new Set<string>();
      const folders: string[] = [];
      for (const entry of entries) {
        const { name } = entry;
        const isRule = IGNORE_FILES.includes(name) && (zone === 'source' || name !== '.gitignore');
        if (isRule || name === '.codalus' || (zone === 'source' && CONFIGURATION.has(name))) {
          await guard(joinPath(folder, name), entry);
        }
        if (name === '.git') continue;
        if (entry.isDirectory()) folders.push(joinPath(folder, name));
        else if (entry.isSocket() || entry.isFIFO()) {
          hide(joinPath(folder, name), false, never('gitignore', 'it leads to a program'));
        } else if (!shown.has(name)) {
          const verdict = await visibility.ofFile(joinPath(folder, name));
          if (verdict) await visitFile(joinPath(folder, name), entry, verdict);
          else shown.add(name);
          if (slices.isDue()) await slices.rest();
        }
      }
      const isNotable = (entry: Dirent): boolean =>
        !entry.isFile() || !shown.has(entry.name) || entry.name[0] === '.' || CONFIGURATION.has(entry.name);
      const stamp = await seen.stampOf(folder);
      fresh.set(folder, same ?? { stamp, rules, zone, names, shown, notable: entries.filter(isNotable) });
      if (slices.isDue()) await slices.rest();
      for (const each of folders) await visit(each, zone);
    }

    await visit(root, 'source');
    remembered = fresh;
    const coveredFolders = new Map<string, boolean>();
    function covered(path: string): boolean {
      if (path === root || parentPath(path) === path) return false;
      const folder = parentPath(path);
      const isCovered = coveredFolders.get(folder) ?? (hidden.has(folder) || covered(folder));
      coveredFolders.set(folder, isCovered);
      return isCovered;
    }
    return {
      ...found,
      hidden: [...hidden.values()].filter(({ path }) => !covered(path)),
      guarded: found.guarded.filter((path) => !hidden.has(path) && !covered(path)),
      repositories: found.repositories.filter((path) => !covered(joinPath(path, '.git'))),
      async hiddenAmong(paths) {
        const result: string[] = [];
        // The same list comes with every command, so it is grouped once.
        const groups = grouped.get(paths) ?? byFolder(paths);
        grouped.set(paths, groups);
        for (const path of hidden.keys()) if (groups.get(parentPath(path))?.paths.has(path)) result.push(path);
        for (const [folder, group] of groups) {
          // A folder may have been visited, and then hidden because of a link to it.
          const shown = hidden.has(folder) || covered(folder) ? undefined : fresh.get(folder)?.shown;
          if (shown !== group.shown) {
            group.shown = shown;
            group.others = [...group.paths].filter((path) => !shown?.has(baseName(path)));
          }
          for (const path of group.others) {
            if (hidden.has(path)) continue;
            const ask = isExampleEnvFile(baseName(path)) ? visibility.isExcluded : visibility.ofFile;
            if (!isInside(root, path) || covered(path) || (await ask(path))) result.push(path);
            if (slices.isDue()) await slices.rest();
          }
          if (slices.isDue()) await slices.rest();
        }
        return result;
      },
    };
  }

  return {
    list,
    async uncovers({ path, from }, buildOutput) {
      const { root, visibility } = await look(buildOutput);
      const named = joinPath(await resolveLinks(parentPath(path)), baseName(path));
      const targets = [named, await resolveLinks(path)].filter((each) => isInside(root, each));
      if (from === undefined || !(await lstat(from)).isDirectory()) {
        return (await Promise.all(targets.map(visibility.ofFile))).some(Boolean);
      }
      const arrives = async (source: string, target: string): Promise<boolean> => {
        const zone = await visibility.ofFolder(target);
        if (typeof zone !== 'string' || zone === 'packages') return zone !== 'packages';
        for (const entry of await readdir(source, { withFileTypes: true })) {
          const [inner, placed] = [joinPath(source, entry.name), joinPath(target, entry.name)];
          // An ignore file hides what only it knows of.
          if (IGNORE_FILES.includes(entry.name)) return true;
          if (await (entry.isDirectory() ? arrives(inner, placed) : visibility.ofFile(placed))) return true;
        }
        return false;
      };
      return isInside(root, named) && arrives(from, named);
    },
    async isSecretFile(path) {
      const name = baseName(path);
      if (!secretFilePattern(name) || isExampleEnvFile(name) || CERTIFICATE_BUNDLE.test(name)) return false;
      return (await lstat(path)).isFile();
    },
    redact,
  };
}
