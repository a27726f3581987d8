import type { Gate } from '@codalus/gate';
import type { GitChange } from '@codalus/protocol';
import type { Repository } from '@codalus/workspace/git';

/** Renames before a revision are looked for this far back. Those after it are all found. */
const EARLIER_COMMITS = 2000;
const EMPTY_FILE = /^(e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda118543)/;
const RAW = ['-z', '--raw', '--no-abbrev', '--find-renames'];
/** Both contents, and then a rename's or a copy's two paths, or else the kind and the path. */
const RECORD = /:\d+ \d+ (\w+) (\w+) (?:[RC]\d*\0([^\0]*)\0([^\0]*)|([A-Z])\d*\0([^\0]*))/g;

type Move = [from: string, to: string];

/** Git sees a rename only within one step. A file that one step deletes and another adds is known by its content. */
function movesIn(repository: Repository, outputs: string[]): Move[] {
  const moves: Move[] = [];
  const added: [content: string, path: string][] = [];
  const deleted = new Map<string, string>();
  for (const [, before = '', after = '', from, to = '', kind, path = ''] of outputs.join('\0').matchAll(RECORD)) {
    if (from !== undefined) moves.push([from, to]);
    else if (kind === 'A') added.push([after, path]);
    else if (kind === 'D' && !EMPTY_FILE.test(before)) {
      const twin = deleted.get(before);
      if (twin) moves.push([twin, path]);
      deleted.set(before, path);
    }
  }
  for (const [content, path] of added) {
    const from = deleted.get(content);
    if (from) moves.push([from, path]);
  }
  return moves.map(([from, to]) => [repository.absolute(from), repository.absolute(to)]);
}

/**
 * The changes whose text may be shown: those of files that have no never-sent name, on either side of the change or
 * through any rename before or after it. `hash` is the commit that they are from or lie on top of.
 */
export async function shownChanges(
  gate: Gate,
  repository: Repository,
  changes: readonly GitChange[],
  hash: string,
  signal: AbortSignal,
): Promise<Set<GitChange>> {
  const log = ['log', ...RAW, '--format=', '--no-show-signature', '--no-color', '--ignore-missing'];
  const hasHead =
    (await repository.text(['rev-parse', '--quiet', '--verify', 'HEAD'], { signal, mayFail: true })) !== '';
  const commands = [
    [...log, `--max-count=${EARLIER_COMMITS}`, hash],
    [...log, `${hash}..HEAD`],
    ['diff-index', ...RAW, '--cached', 'HEAD'],
    // Only the new name of a moved file may be staged.
    ['diff-index', ...RAW, 'HEAD'],
  ];
  const outputs = await Promise.all(
    (hasHead ? commands : []).map((args) => repository.text([...args, '--'], { signal })),
  );
  const pending = changes.flatMap(({ path, from }): Move[] => (from ? [[from, path]] : []));
  // All the names of one file share a set.
  const namesOf = new Map<string, Set<string>>();
  for (const pair of [...movesIn(repository, outputs), ...pending]) {
    const joined = new Set(pair.flatMap((name) => [...(namesOf.get(name) ?? [name])]));
    for (const name of joined) namesOf.set(name, joined);
  }
  const names = ({ path }: GitChange): string[] => [...(namesOf.get(path) ?? [path])];
  const all = [...new Set(changes.flatMap(names))];
  const verdicts = await gate.judgeAll(all);
  const sent = new Set(all.filter((_, index) => verdicts[index]?.sent));
  return new Set(changes.filter((change) => names(change).every((name) => sent.has(name))));
}
