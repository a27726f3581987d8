import { baseName } from '@codalus/protocol';

/** The folders of these relative paths that hold each word of the query. A match in the name comes first. */
export function matchingFolders(paths: readonly string[], query: string, limit: number): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const folder = path.slice(0, end);
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  const wanted = query.toLowerCase().replace(/^\.\/|\/$/g, '');
  const rank = (folder: string): number => Number(!baseName(folder).toLowerCase().startsWith(baseName(wanted)));
  return [...folders]
    .filter((folder) => folder.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || a.length - b.length || (a < b ? -1 : 1))
    .slice(0, limit);
}

/** For each name, the only one of these relative paths that ends with it. Models often leave a path's start out. */
export function pathsEndingIn(paths: readonly string[], names: readonly string[]): (string | undefined)[] {
  const byName = new Map(names.map((name) => [baseName(name), [] as string[]]));
  for (const path of paths) byName.get(baseName(path))?.push(path);
  return names.map((name) => {
    const [only, other] = byName.get(baseName(name))?.filter((path) => `/${path}`.endsWith(`/${name}`)) ?? [];
    return other === undefined ? only : undefined;
  });
}
