import { cp, mkdir, writeFile } from 'node:fs/promises';
import { baseName, displayPath, isInside, joinPath } from '@codalus/protocol';
import { entryAt } from '../storage/lookups.ts';
import { type Repository, readPlainFile } from './git-folders.ts';
import { createStoreFilling, type FillStore } from './git-store.ts';
import type { Guard, WorkspaceListing } from './guard.ts';
import type { Mount } from './mounts.ts';
import { digest } from './private-folders.ts';

/** Runs a shell script that sees only the system and `mounts`. Rejects unless it succeeds, with all its output. */
export type RunConfined = (
  script: string,
  options: { mounts: Mount[]; variables: Record<string, string>; input?: string; timeoutMilliseconds: number },
) => Promise<string>;

export interface GitView {
  mounts: Mount[];
  /** How much of git's data is kept from commands. `unchanged` adds to `history`, while a copy is being made. */
  hidden: 'nothing' | 'history' | 'unchanged' | 'all';
}

export interface GitViewOptions {
  root: string;
  stores: string;
  redact: Guard['redact'];
  /** A repository's configuration can name programs, and sandboxed code may have written it. */
  run: RunConfined;
}

/** `into` is a new folder that lasts as long as the sandbox. */
export type ViewRepository = (repository: Repository, listing: WorkspaceListing, into: string) => Promise<GitView>;

interface Entry {
  id: string;
  path: string;
  type: 'blob' | 'tree' | 'commit';
}

interface Known {
  /** The refs and the index at the last look. */
  state?: string;
  tips: string[];
  index: Entry[];
  /** What `HEAD` holds. */
  tree: Entry[];
  /** Every path that a commit has held. Undefined once listing them has failed or taken too long. */
  history: Set<string> | undefined;
  /** Each path of the index, the tree and the history once, from the top of the file system. */
  paths: string[];
  fillStore: FillStore;
}

const GIT = 'git --no-replace-objects -c safe.directory=* -c core.fsmonitor=false -c core.splitIndex=false';
const HISTORY_MILLISECONDS = 3000;
const PACKING_MILLISECONDS = 60_000;
/** How its id starts, under SHA-1 and SHA-256. */
const EMPTY_FILE = /^(e69de29bb2d1d643|473a0f4c3be8a936)/;
const MOST_COMMITS = 5000;
/** What git needs of its folder besides objects. Patches, messages and large files can quote a hidden file. */
const COPIED = ['HEAD', 'commondir', 'gitdir', 'packed-refs', 'refs', 'reftable', 'info', 'shallow', 'index'];

function ifBorn(script: string): string {
  return `if git rev-parse -q --verify HEAD >/dev/null; then ${script}; fi`;
}

function parseIndex(output: string): Entry[] {
  return [...output.matchAll(/(\d+) (\w+) \d\t([^\0]*)\0/g)].map(([, mode, id = '', path = '']) => ({
    id,
    path,
    type: mode === '160000' ? 'commit' : 'blob',
  }));
}

function parseTree(output: string): Entry[] {
  return [...output.matchAll(/\d+ (\w+) (\w+)\t([^\0]*)\0/g)].map(([, type, id = '', path = '']) => ({
    id,
    path,
    type: type as Entry['type'],
  }));
}

async function copyPlain(from: string, to: string): Promise<void> {
  const filter = async (path: string): Promise<boolean> => {
    const stats = await entryAt(path);
    return stats !== undefined && (stats.isFile() || stats.isDirectory());
  };
  const copies = COPIED.map((name) =>
    cp(`${from}/${name}`, `${to}/${name}`, { recursive: true, preserveTimestamps: true, filter }),
  );
  await Promise.all(copies);
}

/**
 * Shows git's data as it is while no hidden file was ever committed or staged. Otherwise commands get a private copy:
 * its index skips the hidden files, and its objects are the commits and today's visible files, and nothing else.
 */
export function createGitViews({ root, stores, redact, run }: GitViewOptions): ViewRepository {
  const knownByFolder = new Map<string, Known>();

  return async ({ top, own, common }, listing, into) => {
    const known: Known = knownByFolder.get(own) ?? {
      tips: [],
      index: [],
      tree: [],
      history: new Set<string>(),
      paths: [],
      fillStore: createStoreFilling(`${stores}/${digest(own)}`),
    };
    knownByFolder.set(own, known);
    const seen: Mount[] = [
      { kind: 'empty', path: top },
      { kind: 'read', path: root },
      { kind: 'read', path: common },
    ];

    function git(script: string, input?: string, writable?: string, timeout = PACKING_MILLISECONDS): Promise<string> {
      return run(`set -f; cd "$GIT_WORK_TREE" && ${script.replaceAll('git ', `${GIT} `)}`, {
        mounts: writable ? [...seen, { kind: 'write', path: writable }] : seen,
        variables: { GIT_DIR: own, GIT_WORK_TREE: top, GIT_NO_LAZY_FETCH: '1', PRIVATE: writable ?? '' },
        input,
        timeoutMilliseconds: timeout,
      });
    }

    async function refresh(): Promise<void> {
      const [refs, index] = await Promise.all([
        git('{ git show-ref --head --hash || [ $? = 1 ]; }'),
        entryAt(`${own}/index`),
      ]);
      const state = `${refs} ${index?.ino} ${index?.ctimeMs}`;
      if (state === known.state) return;
      const log = 'git log --all --reflog --ignore-missing --stdin --root -c --no-renames --no-show-signature';
      const sinceLast = known.tips.map((tip) => `^${tip}\n`).join('');
      const [listed, tree, added] = await Promise.all([
        git('git ls-files --stage -z'),
        git(ifBorn('git ls-tree -r -t -z HEAD')),
        known.history &&
          git(`${log} --diff-filter=A --format= --name-only -z`, sinceLast, undefined, HISTORY_MILLISECONDS).catch(
            () => undefined,
          ),
      ]);
      if (added === undefined) known.history = undefined;
      for (const path of added?.split('\0') ?? []) if (path.trim()) known.history?.add(path);
      Object.assign(known, {
        state,
        tips: refs.split('\n').filter(Boolean),
        index: parseIndex(listed),
        tree: parseTree(tree),
      });
      const paths = new Set([...files().map(({ path }) => path), ...(known.history ?? [])]);
      known.paths = Array.from(paths, (path) => joinPath(top, path));
    }

    function files(): Entry[] {
      return known.tree.filter(({ type }) => type !== 'tree').concat(known.index);
    }

    function privateStore(hidden: Set<string>, isWithheld: (entry: Entry) => boolean): ReturnType<FillStore> {
      // Git reads the ignore files of the folders around the workspace from here.
      const isGitRule = ({ path }: Entry): boolean => /^\.git(ignore|attributes)$/.test(baseName(path));
      const isKept = (entry: Entry): boolean =>
        entry.type === 'blob' &&
        (!isWithheld(entry) || (isGitRule(entry) && !isInside(root, joinPath(top, entry.path))));
      const idsOf = (entries: Entry[]): string[] => entries.filter(isKept).map(({ id }) => id);

      async function essential(): Promise<string[]> {
        const commits = await git(
          `git rev-list --all --max-count=${MOST_COMMITS} && ${ifBorn('git rev-parse HEAD^{tree}')}`,
        );
        const trees = known.tree.filter(({ type }) => type === 'tree').map(({ id }) => id);
        return [...known.tips, ...commits.split('\n').filter(Boolean), ...trees, ...idsOf(files().filter(isGitRule))];
      }

      async function changed(): Promise<string[]> {
        const list = '--name-only -z --ignore-submodules';
        const names = await git(`git diff-files ${list} && ${ifBorn(`git diff-index --cached ${list} HEAD`)}`);
        const paths = new Set(names.split('\0'));
        return idsOf(files().filter(({ path }) => paths.has(path)));
      }

      const name = digest([...hidden].sort().join('\0'));
      return known.fillStore(git, {
        name,
        state: known.state,
        contents: { essential, changed, files: () => idsOf(files()) },
      });
    }

    async function privateFolder(isWithheld: (entry: Entry) => boolean, configuration: string): Promise<void> {
      const ownCopy = into + own.slice(common.length);
      await Promise.all(
        [`${into}/objects`, `${into}/modules`, `${ownCopy}/modules`].map((path) => mkdir(path, { recursive: true })),
      );
      await Promise.all([
        copyPlain(common, into),
        own !== common && copyPlain(own, ownCopy),
        writeFile(`${into}/config`, configuration),
      ]);
      const skipped = known.index.filter(isWithheld).map(({ path }) => `${path}\0`);
      if (skipped.length === 0) return;
      const update = 'GIT_INDEX_FILE="$PRIVATE/index" git update-index --skip-worktree -z --stdin';
      await git(update, skipped.join(''), ownCopy);
    }

    async function view(): Promise<GitView> {
      const [configuration = '', modules] = await Promise.all([
        readPlainFile(`${common}/config`),
        Promise.all([common, own].map((each) => entryAt(`${each}/modules`))),
        refresh(),
      ]);
      const redacted = await redact(configuration, '.git/config');
      const hidden = new Set((await listing.hiddenAmong(known.paths)).map((path) => displayPath(top, path)));
      // A submodule's data is shown only by its own view.
      const mounts = [common, own].flatMap((each, index): Mount[] =>
        modules[index]?.isDirectory() ? [{ kind: 'empty', path: `${each}/modules` }] : [],
      );
      if (own !== joinPath(top, '.git') && !isInside(root, top)) {
        mounts.push({ kind: 'text', path: joinPath(top, '.git'), text: `gitdir: ${own}\n` });
      }
      if (known.history && hidden.size === 0) {
        if (redacted !== configuration) mounts.push({ kind: 'text', path: `${common}/config`, text: redacted });
        return { mounts: [{ kind: 'read', path: common }, ...mounts], hidden: 'nothing' };
      }
      // A hidden file that was renamed or copied has the same object under another name.
      const hiddenIds = new Set(
        files()
          .filter(({ path }) => hidden.has(path) && isInside(root, joinPath(top, path)))
          .map(({ id }) => id),
      );
      const isWithheld = ({ id, path }: Entry): boolean =>
        hidden.has(path) || (hiddenIds.has(id) && !EMPTY_FILE.test(id));
      const [store] = await Promise.all([privateStore(hidden, isWithheld), privateFolder(isWithheld, redacted)]);
      mounts.push(
        { kind: 'read', path: common, source: into },
        { kind: 'read', path: `${common}/objects`, source: store.path },
      );
      return { mounts, hidden: store.isWhole ? 'history' : 'unchanged' };
    }

    return view().catch(async () => {
      const source = `${into}-nothing`;
      await mkdir(source);
      return { mounts: [{ kind: 'read', path: common, source }], hidden: 'all' };
    });
  };
}
