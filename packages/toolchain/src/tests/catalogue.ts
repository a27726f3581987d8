import { baseName, type FileChanges, isInside, type Project } from '@codalus/protocol';
import { createQueue, type Processes } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { exists } from '../languages/lookup.ts';
import { listCandidates, mayHoldTests, readTestFiles } from './discovery.ts';
import type { TestTree } from './tree.ts';

export interface CatalogueSources {
  workspace: Pick<Workspace, 'folder' | 'documents' | 'settings' | 'watcher'>;
  processes: Processes;
  projects(): Promise<Project[]>;
}

/** Keeps the tree in line with the files. */
export interface Catalogue {
  /** Looks for tests afresh: everywhere, or in these files. From the first call on, it follows the disk. */
  refresh(paths?: readonly string[]): Promise<void>;
  dispose(): void;
}

const SETTLE_MILLISECONDS = 150;
/** These decide which files are tests, and whose. */
const DECISIVE =
  /^(package\.json|pyproject\.toml|go\.mod|Cargo\.toml|\.gitignore|(vitest|jest)\.config\..*|.*\.csproj)$/;

export function createCatalogue(
  { workspace, processes, projects: findProjects }: CatalogueSources,
  tree: TestTree,
  warn: (error: unknown) => void,
): Catalogue {
  const { folder: root, documents, settings, watcher } = workspace;
  const inTurn = createQueue();
  const stale = new Set<string>();
  let known: { projects: Project[]; candidates: Set<string>; excluded: string } | undefined;
  let allAreStale = false;
  let timer: NodeJS.Timeout | undefined;

  async function look(paths?: readonly string[]): Promise<void> {
    if (root === undefined) return;
    if (known && paths) {
      const { projects, candidates } = known;
      const wanted = [...new Set(paths)].filter((path) => candidates.has(path));
      return readTestFiles({ root, projects, documents }, wanted, tree.declare);
    }
    // What changes before the watcher is up is never announced.
    await watcher.ready();
    const excluded = settings.get('tests.exclude');
    const [projects, found] = await Promise.all([findProjects(), listCandidates(processes, root, excluded)]);
    known = { projects, candidates: new Set(found), excluded: excluded.join('\n') };
    await readTestFiles({ root, projects, documents }, found, tree.declare);
    for (const node of tree.suites().flatMap(({ children }) => [...children])) {
      const { path } = node.item;
      if (node.declared && !known.candidates.has(path)) tree.declare(path, undefined);
      else if (!node.declared && !(await exists(path))) tree.remove(node);
    }
  }

  const refresh: Catalogue['refresh'] = (paths) => inTurn(() => look(paths));

  function refreshSoon(): void {
    timer ??= setTimeout(() => {
      refresh(allAreStale ? undefined : [...stale]).catch(warn);
      timer = undefined;
      allAreStale = false;
      stale.clear();
    }, SETTLE_MILLISECONDS);
  }

  function follow({ changes, overflow }: FileChanges): void {
    if (!known || root === undefined) return;
    const { candidates } = known;
    allAreStale ||= overflow;
    for (const { path, type } of changes) {
      const name = baseName(path);
      // A folder's change stands for all that is in it.
      const isFolder =
        type === 'create'
          ? !name.includes('.')
          : type === 'delete' && !candidates.has(path) && [...candidates].some((each) => isInside(path, each));
      if (candidates.has(path)) stale.add(path);
      else allAreStale ||= isFolder || DECISIVE.test(name) || (type !== 'update' && mayHoldTests(root, path));
    }
    if (allAreStale || stale.size > 0) refreshSoon();
  }

  const subscriptions = [
    watcher.onChange(follow),
    settings.onChange(() => {
      if (known && known.excluded !== settings.get('tests.exclude').join('\n')) follow({ changes: [], overflow: true });
    }),
  ];

  return {
    refresh,
    dispose() {
      clearTimeout(timer);
      for (const unsubscribe of subscriptions) unsubscribe();
    },
  };
}
