import fuzzysort from 'fuzzysort';

/** Paths prepared for matching. The three lists run in parallel. */
export interface PathList {
  paths: string[];
  lowered: string[];
  /** A bit for each kind of character in the path, which rules most paths out at the cost of one comparison. */
  characters: number[];
}

export interface RankedPath {
  path: string;
  /** Indexes into the file's name. */
  matches: readonly number[];
  /** From 0 to 1. */
  score: number;
}

export const unranked = (path: string): RankedPath => ({ path, matches: [], score: 0 });

/** Only so many of the likeliest paths get the full, slower scoring. */
const MOST_SCORED = 1500;
/** What a match in the whole path counts, against one in the name. */
const PATH_WEIGHT = 0.75;

function charactersOf(text: string): number {
  let bits = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    bits |= 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 4));
  }
  return bits;
}

/** Lower case and without accents, so that `resume` finds `Résumé`, in whichever form the disk spells it. */
function fold(text: string): string {
  const lowered = text.toLowerCase();
  return /[^ -~]/.test(lowered) ? lowered.normalize('NFD').replace(/\p{M}/gu, '') : lowered;
}

export function addPaths(
  paths: Iterable<string>,
  list: PathList = { paths: [], lowered: [], characters: [] },
): PathList {
  for (const path of paths) {
    const lowered = fold(path);
    list.paths.push(path);
    list.lowered.push(lowered);
    list.characters.push(charactersOf(lowered));
  }
  return list;
}

function holdsInOrder(text: string, letters: string, from: number): boolean {
  let at = from - 1;
  for (let index = 0; index < letters.length; index++) {
    at = text.indexOf(letters.charAt(index), at + 1);
    if (at < 0) return false;
  }
  return true;
}

/** How well one word fits, from 0 (it starts the file's name) to 4 (its letters are strewn over the path). */
function tierOf(path: string, word: string): number | undefined {
  if (!holdsInOrder(path, word, 0)) return undefined;
  const name = path.lastIndexOf('/') + 1;
  const whole = path.indexOf(word, name);
  if (whole >= 0) return whole === name ? 0 : 1;
  if (path.includes(word)) return 2;
  return holdsInOrder(path, word, name) ? 3 : 4;
}

/** The loop over every path has a function to itself, which stays compiled from one query to the next. */
function indexesWith(characters: number[], wanted: number): number[] {
  const found: number[] = [];
  for (let index = 0; index < characters.length; index++) {
    if (((characters[index] as number) & wanted) === wanted) found.push(index);
  }
  return found;
}

/** The indexes of the matching paths, by tier and then by length. */
function likeliest({ lowered, characters }: PathList, words: string[]): number[] {
  const buckets: number[][] = [];
  for (const index of indexesWith(characters, charactersOf(words.join('')))) {
    const path = lowered[index] as string;
    let tiers = 0;
    for (const word of words) tiers += tierOf(path, word) ?? Number.NaN;
    if (Number.isNaN(tiers)) continue;
    const rank = tiers * 128 + Math.min(path.length, 127);
    const bucket = buckets[rank] ?? [];
    buckets[rank] = bucket;
    if (bucket.length < MOST_SCORED) bucket.push(index);
  }
  const best: number[] = [];
  for (const bucket of buckets) if (bucket && best.length < MOST_SCORED) best.push(...bucket);
  return best.slice(0, MOST_SCORED);
}

/** The paths that hold the letters of each word of the query in order, best first. A match in the name counts most. */
export function rankPaths(list: PathList, query: string, limit: number): RankedPath[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const candidates = likeliest(list, words).map((index) => list.paths[index] as string);
  if (words.length === 0) return candidates.slice(0, limit).map(unranked);

  const ranked = candidates
    .map((path) => {
      const name = path.lastIndexOf('/') + 1;
      const byName = fuzzysort.single(query, path.slice(name));
      const byPath = byName && byName.score >= PATH_WEIGHT ? undefined : fuzzysort.single(query, path);
      const matches = byName?.indexes ?? byPath?.indexes.flatMap((index) => (index >= name ? index - name : []));
      return {
        path,
        matches: [...(matches ?? [])],
        score: Math.max(byName?.score ?? 0, PATH_WEIGHT * (byPath?.score ?? 0)),
      };
    })
    .sort((a, b) => b.score - a.score || a.path.length - b.path.length || (a.path < b.path ? -1 : 1));
  // Its cache would otherwise grow with every path ever scored.
  fuzzysort.cleanup();
  return ranked.slice(0, limit);
}
