import ignore, { type Ignore } from 'ignore';

/** The `.gitignore` patterns of one file or one setting. Its identity keys what is compiled from it. */
export interface PatternList {
  lines: readonly string[];
}

export interface PlacedPatterns {
  list: PatternList;
  /** The folder that the patterns are relative to, as a prefix of the paths to match: empty, or such as `src/app/`. */
  prefix: string;
  /** Where a line comes from, in the user's words. */
  describe(line: number): string;
}

/** The pattern that excludes a path, as in `"dist/" in .gitignore, line 3`. A folder's path ends in `/`. */
export type Matcher = (path: string) => string | undefined;

/** Later lists outrank earlier ones, as deeper ignore files do in git. */
export type CombinePatterns = (lists: readonly PlacedPatterns[], ignoreCase: boolean) => Matcher;

/**
 * Git compares bytes, so its `?` matches half of an `é`. People mean characters, and macOS stores one `é` in two ways.
 * A name outside ASCII is tried under both readings, and either excludes it.
 */
const readings = {
  bytes: (text: string): string => Buffer.from(text).toString('latin1'),
  characters: (text: string): string => text.normalize('NFC'),
};
type Reading = keyof typeof readings;
const BEYOND_ASCII = /\P{ASCII}/u;

export function splitPatterns(text: string): PatternList {
  // A lone CR is part of a pattern, as in the usual rule for macOS's `Icon\r`, unless the file has no other line break.
  return { lines: text.split(text.includes('\n') ? /\r?\n/ : '\r') };
}

/** Rewrites a line of a nested ignore file so that it means the same from the top folder. */
function relocate(line: string, prefix: string): string {
  if (prefix === '' || line.startsWith('#')) return line;
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  if (/^\/{0,2} *$/.test(pattern)) return '';
  const anchored = /\/(?! *$)/.test(pattern);
  const folder = prefix.replace(/[\\*?[\]]/g, '\\$&');
  return `${negation}/${folder}${anchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

/** To git an escaped slash is a slash, also beside `**`. The `ignore` package knows only the plain one there. */
function unescapeSlashes(line: string): string {
  // At either end it neither anchors the pattern nor limits it to folders, as a plain one would.
  return /^!?\\\/|\\\/ *$/.test(line) ? line : line.replace(/\\./gs, (escaped) => (escaped === '\\/' ? '/' : escaped));
}

/** Compiles each list once for as long as it lives. */
export function createPatternCompiler(): CombinePatterns {
  const compiled = new WeakMap<PatternList, Map<string, Ignore>>();

  function compile({ list, prefix }: PlacedPatterns, place: number, ignoreCase: boolean, reading: Reading): Ignore {
    const variants = compiled.get(list) ?? new Map<string, Ignore>();
    compiled.set(list, variants);
    const key = `${place} ${ignoreCase} ${reading} ${prefix}`;
    const rules =
      variants.get(key) ??
      ignore({ ignoreCase }).add(
        list.lines.map((line, index) => ({
          pattern: readings[reading](relocate(unescapeSlashes(line), prefix)),
          mark: `${place} ${index}`,
        })),
      );
    variants.set(key, rules);
    return rules;
  }

  return (lists, ignoreCase) => {
    const combined: Partial<Record<Reading, Ignore>> = {};

    function match(spelled: string, reading: Reading): string | undefined {
      combined[reading] ??= ignore({ ignoreCase }).add(
        lists.map((each, place) => compile(each, place, ignoreCase, reading)),
      );
      const mark = combined[reading].test(spelled).rule?.mark;
      if (mark === undefined) return undefined;
      const [place = 0, index = 0] = mark.split(' ').map(Number);
      return `"${lists[place]?.list.lines[index]?.trim()}" in ${lists[place]?.describe(index + 1)}`;
    }

    return (path) => {
      if (lists.length === 0 || path === '' || path === '/') return undefined;
      if (!BEYOND_ASCII.test(path)) return match(path, 'bytes');
      return match(readings.bytes(path), 'bytes') ?? match(readings.characters(path), 'characters');
    };
  };
}
