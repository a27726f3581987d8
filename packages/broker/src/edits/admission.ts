import { lstat, readdir } from 'node:fs/promises';
import { type FileView, type Gate, gathered } from '@codalus/gate';
import {
  CodalusError,
  codeOf,
  displayPath,
  figure,
  isInside,
  isUntitled,
  joinPath,
  labelOf,
  parentPath,
} from '@codalus/protocol';
import { createQueue, explained, inRounds, resolveLinks, spelledAsOnDisk, targetAt } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { IGNORE_FILES } from '../warnings.ts';

/** A file at one moment: the version that a change is based on. One that doesn't exist reads as empty. */
export interface FileVersion extends FileView {
  exists: boolean;
}

/** A file, link or folder, with all that it holds. */
export interface Tree {
  path: string;
  kind: 'file' | 'link' | 'folder';
  /** Itself first. No link is followed. */
  paths: string[];
  /** Those of `paths` that are regular files. */
  files: string[];
  largestFile: number;
  /** Differs once anything in it has changed on disk. */
  stamp: string;
}

/** What a refusal says can't be done. */
export type Purpose = 'read' | 'change';

/** Decides which files a model has any business with. Each refusal is a `CodalusError` that a model may be told. */
export interface Admission {
  nameOf(path: string): string;
  /** Returns the file's names in the workspace: as given, real, and that of any ignore file that leads to it. */
  admit(path: string): Promise<string[]>;
  read(path: string, purpose?: Purpose): Promise<FileVersion>;
  /** Refuses a folder that holds anything that is never sent. */
  tree(path: string): Promise<Tree>;
  /** For work that reads a file, while others may too: large files take turns. */
  sparingMemory<Result>(path: string, work: () => Promise<Result>): Promise<Result>;
}

export const MOST_EDITED_CHARACTERS = 8 * 2 ** 20;
const MOST_TREE_ENTRIES = 2000;
const CHECKED_AT_ONCE = 40;
const LARGE_FILE_BYTES = 2 ** 20;

/** Runs a check that changes nothing. The gate reads its rules once for all the files that it is asked about together. */
export function checkEach<Item, Result>(
  items: readonly Item[],
  check: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  return inRounds(items, CHECKED_AT_ONCE, check);
}

export function createAdmission({ folder, documents }: Workspace, gate: Gate): Admission {
  const nameOf = (path: string): string => labelOf(folder, path);

  const largeFiles = createQueue();
  // The files of one change have most of their folders in common.
  const resolveTogether = gathered(async (paths: string[]) => {
    const targets = [...new Set(paths)].map(
      async (path) => [path, await resolveLinks(path).catch(() => undefined)] as const,
    );
    return new Map(await Promise.all(targets));
  });

  /** The ignore files beside `real`, and from there up to the root, that are links to it. */
  async function ignoreFilesLeadingTo(real: string, root: string): Promise<string[]> {
    const paths: string[] = [];
    for (let inner = real; inner !== root && inner !== parentPath(inner); inner = parentPath(inner)) {
      paths.push(...IGNORE_FILES.map((name) => joinPath(parentPath(inner), name)));
    }
    const { result: targets } = await resolveTogether(paths);
    return paths.filter((path) => targets.get(path) === real);
  }

  async function sparingMemory<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
    const stats = await targetAt(path).catch(() => undefined);
    return stats && stats.size > LARGE_FILE_BYTES ? largeFiles(work) : work();
  }

  async function admit(path: string, purpose: Purpose = 'change'): Promise<string[]> {
    const names = [nameOf(path)];
    const outside = new CodalusError('outside', `${names[0]} is outside the open folder, so AI can't ${purpose} it.`);
    if (folder === undefined || isUntitled(path)) {
      if (!documents.get(path)) throw outside;
    } else {
      const [root, real, parent] = await explained('look up', path, () =>
        Promise.all([resolveLinks(folder), resolveLinks(path), resolveLinks(parentPath(path))]),
      );
      if (!isInside(root, real) || (real !== root && !isInside(root, parent))) throw outside;
      const others = [real, ...(await ignoreFilesLeadingTo(real, root))];
      names.push(...others.map((other) => displayPath(root, other)));
    }
    const verdict = await gate.judge(path);
    if (!verdict.sent) throw new CodalusError('never-sent', `AI can't ${purpose} ${names[0]}: ${verdict.reason}`);
    return names;
  }

  async function walk(path: string, tree: Tree): Promise<void> {
    if (tree.paths.push(path) > MOST_TREE_ENTRIES) {
      const size = `more than ${figure(MOST_TREE_ENTRIES)} entries`;
      throw new CodalusError('too-large', `${nameOf(tree.path)} holds ${size}, which is too many to review.`);
    }
    const stats = await lstat(path);
    if (path === tree.path) tree.kind = stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : 'link';
    tree.stamp += `${path} ${stats.isDirectory() ? '' : [stats.ino, stats.size, stats.mtimeMs]}\n`;
    if (stats.isFile()) {
      tree.files.push(path);
      tree.largestFile = Math.max(tree.largestFile, stats.size);
    } else if (stats.isDirectory()) {
      for (const name of (await readdir(path)).sort()) await walk(joinPath(path, name), tree);
    }
  }

  return {
    nameOf,
    admit,
    sparingMemory,

    async read(given, purpose) {
      await admit(given, purpose);
      const path = isUntitled(given) ? given : spelledAsOnDisk(given);
      const text = await sparingMemory(path, () => documents.read(path)).catch((error: unknown) => {
        if (codeOf(error) !== 'missing') throw error;
      });
      if ((text?.length ?? 0) > MOST_EDITED_CHARACTERS) {
        throw new CodalusError('too-large', `${nameOf(path)} is larger than 8 MB, the most that AI can change.`);
      }
      return { ...(await gate.view(path, text ?? '')), exists: text !== undefined };
    },

    async tree(path) {
      if ((await admit(path))[1] === (folder && (await resolveLinks(folder)))) {
        throw new CodalusError('open-folder', "The open folder itself can't be moved or deleted.");
      }
      const tree: Tree = { path, kind: 'file', paths: [], files: [], largestFile: 0, stamp: '' };
      await explained('look at', path, () => walk(path, tree));
      if ((await gate.judgeAll(tree.paths)).some((verdict) => !verdict.sent)) {
        const why = 'it holds something that is never sent to a model, such as an ignored or secret file';
        throw new CodalusError('never-sent', `AI can't move or delete ${nameOf(path)}: ${why}.`);
      }
      return tree;
    },
  };
}
