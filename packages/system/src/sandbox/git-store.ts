import { mkdir, readdir } from 'node:fs/promises';
import { removeQuietly } from './private-folders.ts';

/** Runs a confined script in the repository, which may write to `writable` and finds it in `$PRIVATE`. */
export type RunGit = (script: string, input?: string, writable?: string) => Promise<string>;

/** The objects that commands may have, by id. */
export interface StoreContents {
  /** Commits, trees and git's own rules, without which nothing works. */
  essential(): Promise<string[]>;
  files(): string[];
  /** Those of `files` that differ from the working tree's. */
  changed(): Promise<string[]>;
}

/** Brings a private store of objects up to `state`. Until `isWhole`, files are still arriving in it. */
export type FillStore = (
  git: RunGit,
  wanted: { name: string; state: string | undefined; contents: StoreContents },
) => Promise<{ path: string; isWhole: boolean }>;

/** A command waits for this many files at most. It takes minutes to copy all those of a large repository. */
const FILES_AT_ONCE = 3000;
const IN_STORE = 'GIT_OBJECT_DIRECTORY="$PRIVATE" git';
/** The commands that run meanwhile get the processor first. Linux may share it out by session, and each script has its own. */
const GIVE_WAY = '{ renice 10 $$; echo 10 >/proc/self/autogroup || :; } >/dev/null 2>&1 && ';

async function missingFrom(git: RunGit, store: string, ids: string[]): Promise<string[]> {
  const checked = await git(`${IN_STORE} cat-file --batch-check`, [...new Set(ids)].join('\n'), store);
  return [...checked.matchAll(/^(\w+) missing$/gm)].map(([, id = '']) => id);
}

async function add(git: RunGit, store: string, ids: string[], prelude = ''): Promise<void> {
  const script = `${prelude}git pack-objects -q --window=0 --compression=1 --stdout | ${IN_STORE} index-pack --stdin`;
  if (ids.length > 0) await git(script, `${ids.join('\n')}\n`, store);
}

/** For one repository, whose stores lie in `folder`. A store only grows, so other hidden files need another `name`. */
export function createStoreFilling(folder: string): FillStore {
  let current: { key: string; isWhole: boolean } | undefined;

  async function addInBackground(git: RunGit, store: string, ids: string[]): Promise<void> {
    const own = current;
    try {
      while (ids.length > 0 && current === own) await add(git, store, ids.splice(0, FILES_AT_ONCE), GIVE_WAY);
      if (own) own.isWhole = true;
    } catch {
      // The next command starts again with what is still missing.
      if (current === own) current = undefined;
    }
  }

  return async (git, { name, state, contents }) => {
    const [path, key] = [`${folder}/${name}`, name + state];
    await mkdir(`${path}/pack`, { recursive: true });
    if (current?.key !== key) {
      current = undefined;
      const others = (await readdir(folder)).filter((each) => each !== name);
      await Promise.all(others.map((each) => removeQuietly(`${folder}/${each}`)));
      const essential = new Set(await contents.essential());
      const missing = await missingFrom(git, path, [...essential, ...contents.files()]);
      const files = missing.filter((id) => !essential.has(id));
      const isWhole = files.length <= FILES_AT_ONCE;
      await add(git, path, isWhole ? missing : missing.filter((id) => essential.has(id)));
      current = { key, isWhole };
      if (!isWhole) void addInBackground(git, path, files);
    }
    const { isWhole } = current;
    if (!isWhole) await add(git, path, await missingFrom(git, path, await contents.changed()));
    return { path, isWhole };
  };
}
