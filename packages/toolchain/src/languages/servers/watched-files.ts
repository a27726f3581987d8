import { displayPath, type FileChange, isInside } from '@codalus/protocol';
import { Minimatch } from 'minimatch';
import type * as lsp from 'vscode-languageserver-protocol';
import { type PathOf, uriOf } from '../uris.ts';

/** The files on disk that a server has asked to hear about. */
export interface WatchedFiles {
  register(id: string, watchers: lsp.FileSystemWatcher[]): void;
  unregister(id: string): void;
  any(): boolean;
  eventsFor(changes: readonly FileChange[]): lsp.FileEvent[];
}

const TYPES = { create: 1, update: 2, delete: 3 } as const;
/** A file that is saved by renaming another over it arrives as created, so those who want updates get that too. */
const KINDS = { create: 1 | 2, update: 2, delete: 4 };
const EVERY_KIND = 7;

export function createWatchedFiles(root: string | undefined, pathOf: PathOf): WatchedFiles {
  const registered = new Map<string, ((change: FileChange) => boolean)[]>();

  function matcherFor({ globPattern, kind }: lsp.FileSystemWatcher): (change: FileChange) => boolean {
    const wanted = typeof kind === 'number' ? kind : EVERY_KIND;
    const { baseUri, pattern } =
      typeof globPattern === 'string' ? { baseUri: undefined, pattern: globPattern } : globPattern;
    const base = baseUri && pathOf(typeof baseUri === 'string' ? baseUri : baseUri.uri);
    // Some servers lower the case of paths where the disk ignores it.
    const glob = new Minimatch(pattern.replaceAll('\\', '/'), { dot: true, nocase: true });
    return ({ path, type }) => {
      if (!(wanted & KINDS[type]) || (base && !isInside(base.toLowerCase(), path.toLowerCase()))) return false;
      if (base) return glob.match(displayPath(base.toLowerCase(), path.toLowerCase()));
      return glob.match(path) || glob.match(displayPath(root, path));
    };
  }

  return {
    register: (id, watchers) => registered.set(id, watchers.map(matcherFor)),
    unregister: (id) => registered.delete(id),
    any: () => registered.size > 0,
    eventsFor(changes) {
      const matchers = [...registered.values()].flat();
      return changes
        .filter((change) => !change.path.includes('/.git/') && matchers.some((matches) => matches(change)))
        .map(({ path, type }) => ({ uri: uriOf(path), type: TYPES[type] }));
    },
  };
}
