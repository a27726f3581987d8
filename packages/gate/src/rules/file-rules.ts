import { isAbsolute } from 'node:path';
import {
  baseName,
  isInside,
  isUntitled,
  joinPath,
  messageOf,
  type NeverSent,
  parentPath,
  type Verdict,
} from '@codalus/protocol';
import {
  entriesIn,
  entryAt,
  fileError,
  isTemporaryFile,
  realPathOf,
  resolveLinks,
  targetAt,
  toContractPath,
} from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { gathered } from '../gathered.ts';
import { once } from '../once.ts';
import { oneLine } from '../one-line.ts';
import { type EntriesOf, listedRuleFiles } from './listed.ts';
import { hasGitFolderName, secretFilePattern } from './names.ts';
import type { RuleFiles } from './rule-files.ts';
import { never } from './survey.ts';
import type { StartSurveys } from './versions.ts';

/** The verdict of the file rules on each path. It never rejects: what can't be judged is not sent. */
export type FileRules = (paths: readonly string[]) => Promise<Verdict[]>;

/** How many paths are looked up at once. Between two rounds the event loop runs. */
const ROUND = 200;
/** From this many paths on, listing their folders costs less than looking up each path and each rule file. */
const MANY = 50;

interface Located {
  /** The path as given and where its links lead. */
  spellings: string[];
  /** Where a reader ends up. A `..` after a link leads elsewhere for the system than it does on paper. */
  targets: string[];
  isFolder: boolean;
}

/** One batch's view of the disk. */
interface Disk {
  realFolder(folder: string): Promise<string>;
  /** Whether a listing has a folder or a plain file of exactly this name. Undefined for all else. */
  isListedFolder(path: string): Promise<boolean | undefined>;
}

function diskOf(entriesOf: EntriesOf): Disk {
  const kindsIn = once(async (folder) => {
    const kinds = new Map<string, boolean>();
    for (const entry of (await entriesOf(folder)) ?? []) {
      // A name that isn't valid text reads the same as another, which may be a link's.
      const isPlain = (entry.isDirectory() || entry.isFile()) && !entry.name.includes('\uFFFD');
      if (isPlain) kinds.set(entry.name, entry.isDirectory());
    }
    return kinds;
  });
  const isListedFolder: Disk['isListedFolder'] = async (path) => (await kindsIn(parentPath(path))).get(baseName(path));
  const realFolder: Disk['realFolder'] = once(async (folder) =>
    (await isListedFolder(folder))
      ? joinPath(await realFolder(parentPath(folder)), baseName(folder))
      : resolveLinks(folder),
  );
  return { realFolder, isListedFolder };
}

async function locate(path: string, { realFolder, isListedFolder }: Disk): Promise<Located> {
  const given = toContractPath(path);
  const isFolder = given === path ? await isListedFolder(given) : undefined;
  const entry = isFolder === undefined ? await entryAt(given) : undefined;
  const inRealFolder = joinPath(await realFolder(parentPath(given)), baseName(given));
  if (isFolder !== undefined) {
    return { spellings: given === inRealFolder ? [given] : [given, inRealFolder], targets: [inRealFolder], isFolder };
  }
  const isLink = entry?.isSymbolicLink();
  // Elsewhere the system has other names for a file than its links: another case, a short name, a stream.
  const targets = [isLink || process.platform !== 'linux' ? await resolveLinks(given) : inRealFolder];
  const climbed = /[\\/]\.\.[\\/]/.test(path) ? await realPathOf(path) : undefined;
  if (climbed) targets.push(toContractPath(climbed));
  const stats = isLink ? await targetAt(given) : entry;
  return {
    spellings: [...new Set([given, inRealFolder, ...targets])],
    targets,
    isFolder: stats?.isDirectory() ?? path.endsWith('/'),
  };
}

function unjudged(error: unknown): NeverSent {
  return never('unreadable', `its rules can't be checked (${messageOf(error).replace(/\.$/, '')})`);
}

export function createFileRules(workspace: Workspace, files: RuleFiles, startSurveys: StartSurveys): FileRules {
  /** Looks at everything that all paths share, once, and returns the function that judges one of them. */
  async function startBatch(isLarge: boolean): Promise<(path: string) => Promise<NeverSent | undefined>> {
    const { folder, userDataDir } = workspace;
    const realRoot = folder === undefined ? undefined : await resolveLinks(folder);
    const roots = folder === undefined || realRoot === undefined ? [] : [realRoot, folder];
    const entriesOf: EntriesOf = once(async (path) =>
      isLarge && roots.some((root) => isInside(root, path)) ? entriesIn(path).catch(() => undefined) : undefined,
    );
    const disk = diskOf(entriesOf);
    const dataFolder = await resolveLinks(userDataDir);
    const surveysOf = once(await startSurveys(realRoot, isLarge ? listedRuleFiles(files, entriesOf) : files));

    async function judgeSpelling(path: string, { targets, isFolder }: Located): Promise<NeverSent | undefined> {
      if (hasGitFolderName(path)) return never('git-folder', "it is git's own data (.git)");
      if (isInside(dataFolder, path)) return never('user-data', "it is Codalus's own data");
      // It holds another file's text under a name that no rule knows, and a crash leaves it behind.
      if (isTemporaryFile(path)) return never('user-data', 'it is the copy of a file that Codalus was saving');
      const root = roots.find((each) => isInside(each, path));
      if (root === undefined) {
        const pattern = secretFilePattern(baseName(path));
        if (pattern) return never('secret-name', `its name marks it as a secret file (${pattern})`);
        // Another name for the workspace, such as macOS's /tmp for /private/tmp, is fine.
        if (!targets.includes(path)) return undefined;
        return never('outside', folder === undefined ? 'no folder is open' : 'it is outside the workspace');
      }
      for (const survey of await surveysOf(root)) {
        const verdict = await survey.judge(path, isFolder);
        if (verdict) return verdict;
      }
      return undefined;
    }

    return async (path) => {
      if (isUntitled(path)) return undefined;
      if (!isAbsolute(path) || path.includes('\0')) return never('outside', 'it is not a path in the workspace');
      const located = await locate(path, disk).catch((error) => {
        throw fileError('look up', path, error);
      });
      for (const spelling of located.spellings) {
        const verdict = await judgeSpelling(spelling, located);
        if (!verdict) continue;
        const root = roots.find((each) => isInside(each, spelling));
        const isGiven = spelling === located.spellings[0];
        const target = root === undefined ? spelling : spelling.slice(root.length + 1);
        const viaRoot = root !== undefined && folder !== undefined && joinPath(folder, target) === located.spellings[0];
        return isGiven || viaRoot ? verdict : never(verdict.rule, `it leads to ${target}: ${verdict.reason}`);
      }
      return undefined;
    };
  }

  const judgeGathered = gathered(async (paths: string[]) => {
    const batch = startBatch(paths.length >= MANY);
    batch.catch(() => {});
    const verdicts: Verdict[] = [];
    for (let start = 0; start < paths.length; start += ROUND) {
      if (start > 0) await new Promise(setImmediate);
      const round = paths.slice(start, start + ROUND).map(async (path): Promise<Verdict> => {
        const verdict = await batch.then((judge) => judge(path)).catch(unjudged);
        return verdict ? never(verdict.rule, oneLine(verdict.reason)) : { sent: true };
      });
      verdicts.push(...(await Promise.all(round)));
    }
    return verdicts;
  });

  return async (paths) => {
    if (paths.length === 0) return [];
    const { result, offset } = await judgeGathered(paths);
    return result.slice(offset, offset + paths.length);
  };
}
