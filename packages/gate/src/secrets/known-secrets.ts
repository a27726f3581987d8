import { baseName, type Dispose, displayPath, isInside, joinPath, parentPath } from '@codalus/protocol';
import { entryAt, namesIn, type Processes } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { gathered } from '../gathered.ts';
import { indexKnownSecrets, type KnownSecrets, knownSecretsIn } from '../redaction/index.ts';
import { foldersFrom } from '../rules/ancestors.ts';
import { secretFilePattern } from '../rules/names.ts';
import type { ReadSmallFile, SmallFile } from '../small-files.ts';
import { createSecretFileList } from './secret-file-list.ts';

export type SecretSource = () => readonly string[] | Promise<readonly string[]>;

export interface KnownSecretStore {
  /** The secrets as they are now. `near` are the files about to be sent: their folders are looked at afresh. */
  current(near?: readonly string[]): Promise<KnownSecrets>;
  addSource(source: SecretSource): Dispose;
  /** Starts the search for secret files, so that the first question needn't wait for it. */
  prepare(): void;
  dispose: Dispose;
}

/** How many files are read at once. */
const ROUND = 50;

function isSecretFile(path: string): boolean {
  return secretFilePattern(baseName(path)) !== undefined;
}

/** A package's secrets often lie at the top of its repository. Outside one, only the folder itself counts. */
async function foldersUpToRepository(folder: string): Promise<string[]> {
  const folders = foldersFrom(folder);
  const found = await Promise.all(folders.map((each) => entryAt(joinPath(each, '.git')).catch(() => undefined)));
  return folders.slice(0, Math.max(0, found.findIndex(Boolean)) + 1);
}

export function createKnownSecrets(
  workspace: Workspace,
  read: ReadSmallFile,
  processes: Processes,
  warn: (message: string) => void,
): KnownSecretStore {
  const { folder, documents, watcher } = workspace;
  const list = folder === undefined ? undefined : createSecretFileList({ folder, watcher, processes, warn });
  const sources = new Set<SecretSource>();
  const harvested = new WeakSet<SmallFile>();
  // A value stays secret when its file is renamed or deleted: an earlier question may still hold it.
  const everSaved = new Set<string>();
  let indexed: { key: string; known: KnownSecrets } | undefined;

  /** The search finds no links and may be a moment old. The folders where a secret file matters most are listed too. */
  async function filesNear(paths: readonly string[]): Promise<string[]> {
    if (folder === undefined) return [];
    const folders = new Set(await foldersUpToRepository(folder));
    for (let path of paths.filter((each) => isInside(folder, each))) {
      for (; path !== folder && !folders.has(parentPath(path)); path = parentPath(path)) folders.add(parentPath(path));
    }
    const listings = [...folders].map(async (each) => {
      const names = await namesIn(each);
      return names.map((name) => joinPath(each, name));
    });
    return (await Promise.all(listings)).flat();
  }

  async function harvest(path: string): Promise<void> {
    // What Codalus can't read, it can't send either, and a key store's bytes don't turn up in text.
    const file = await read(path).catch(() => undefined);
    if (!file || harvested.has(file) || file.text.includes('\0')) return;
    for (const value of knownSecretsIn(displayPath(folder, path), file.text)) everSaved.add(value);
    harvested.add(file);
  }

  async function unsavedValues(path: string): Promise<string[]> {
    return knownSecretsIn(displayPath(folder, path), await documents.read(path));
  }

  const gather = gathered(async (near: string[]) => {
    const open = documents.all().map(({ path }) => path);
    const [found = [], nearby, supplied, unsaved] = await Promise.all([
      list?.paths(),
      filesNear([...near, ...open]),
      Promise.all([...sources].map((source) => source())),
      Promise.all(documents.unsaved().filter(isSecretFile).map(unsavedValues)),
    ]);
    const files = [...new Set([...found, ...nearby, ...open])].filter(isSecretFile);
    for (let start = 0; start < files.length; start += ROUND) {
      await Promise.all(files.slice(start, start + ROUND).map(harvest));
    }
    for (const value of supplied.flat()) everSaved.add(value);

    const key = [everSaved.size, ...unsaved.flat()].join('\0');
    if (indexed?.key !== key) indexed = { key, known: indexKnownSecrets([...everSaved, ...unsaved.flat()]) };
    return indexed.known;
  });

  return {
    current: async (near) => (await gather(near)).result,
    addSource(source) {
      sources.add(source);
      return () => sources.delete(source);
    },
    // A failure comes up again when a question needs the list.
    prepare: () => void list?.paths().catch(() => {}),
    dispose: () => list?.dispose(),
  };
}
