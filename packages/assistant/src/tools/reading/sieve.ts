// A search matches the redacted view of each file, but only the real text can be searched quickly. A sieve is a
// pattern that a line's real text matches whenever the search matches its view, whatever the secrets in it are.
//
// A view is the real text with some stretches of a line replaced by the placeholder. So each character of the pattern
// that could be matched within a placeholder becomes "any text", and the others stay: they can only have matched real
// text, and are neighbours there if they were in the view.
import { PLACEHOLDER } from '@codalus/gate';
import { EDGES, type PatternTree, parsePattern, WORD_END, WORD_START } from './pattern-tree.ts';
import { withRealBoundaries } from './word-boundaries.ts';

/** A set of places in a view, as bits. The first is outside any placeholder, and bit n is after n characters of one. */
type Places = number;
/** For each place, those where a match that starts there can end. */
type Moves = readonly Places[];

const OUTSIDE: Places = 1;
const ANYWHERE: Places = 2 ** PLACEHOLDER.length - 1;
const STAYING: Moves = [...PLACEHOLDER].map((_, place) => 1 << place);
const ANY_TEXT = '.*';
/** Keeps the command line short enough for Windows. */
const LONGEST_SIEVE = 16_000;

/** A class or an escape that means the same to JavaScript as to ripgrep, as far as ASCII goes. */
const SHARED_SYNTAX =
  /^(?!.*(?:&&|--|~~))(?!\[\^?\])\[?(?:[^\\[\u{10000}-\u{10ffff}]|\\(?:[\Wdswfnrtv_]|[DSW]|x\w\w|u\w{4}))+$/u;

/** Where in the placeholder the pattern's character may be matched. Where in doubt, it may. */
function placesMatching(source: string): Places {
  if (!SHARED_SYNTAX.test(source)) return ANYWHERE;
  try {
    // Ignoring case widens a class, and narrows a negated one.
    const readings = [new RegExp(source), new RegExp(source, 'i')];
    return placesWhere((place) => readings.some((reading) => reading.test(PLACEHOLDER.charAt(place))));
  } catch {
    return ANYWHERE;
  }
}

function placesWhere(test: (place: number) => unknown): Places {
  return STAYING.reduce((places, bit, place) => (test(place) ? places | bit : places), 0);
}

const after = (moves: Moves, from: Places): Places =>
  moves.reduce((places, ends, place) => (from & (1 << place) ? places | ends : places), 0);
const before = (moves: Moves, to: Places): Places => placesWhere((place) => (moves[place] ?? 0) & to);
const either = (one: Moves, other: Moves): Moves => one.map((ends, place) => ends | (other[place] ?? 0));
const inTurn = (first: Moves, second: Moves): Moves => first.map((ends) => after(second, ends));

/** A part of the pattern, measured against the placeholder. */
interface Part {
  moves: Moves;
  /** Its sieve, given where a match of the whole pattern can enter and leave it. */
  sieve(from: Places, to: Places): Sieve;
}

interface Sieve {
  pieces: string[];
  /** Whether it asks for any character at all. */
  narrows: boolean;
}

function characterPart(source: string, ignoreCase: boolean): Part {
  const matching = placesMatching(source);
  const within = STAYING.map((bit, place) => (matching & bit ? (STAYING[place + 1] ?? OUTSIDE) : 0));
  return {
    moves: either(within, [OUTSIDE]),
    sieve: (from, to) =>
      after(within, from) & to
        ? { pieces: [ANY_TEXT], narrows: false }
        : { pieces: [ignoreCase ? `(?i:${source})` : source], narrows: true },
  };
}

function sequencePart(parts: readonly Part[]): Part {
  return {
    moves: parts.map(({ moves }) => moves).reduce(inTurn, STAYING),
    sieve(from, to) {
      const exits = [to];
      for (const { moves } of parts.toReversed()) exits.push(before(moves, exits.at(-1) ?? 0));
      let entry = from;
      const sieves = parts.map(({ moves, sieve }, index) => {
        const own = sieve(entry, exits[parts.length - 1 - index] ?? 0);
        entry = after(moves, entry);
        return own;
      });
      const pieces = sieves.flatMap((each) => each.pieces);
      return {
        pieces: pieces.filter((piece, index) => piece !== ANY_TEXT || pieces[index - 1] !== ANY_TEXT),
        narrows: sieves.some(({ narrows }) => narrows),
      };
    },
  };
}

function choicePart(parts: readonly Part[]): Part {
  return {
    moves: parts.map(({ moves }) => moves).reduce(either),
    sieve(from, to) {
      const sieves = parts.map(({ sieve }) => sieve(from, to));
      if (sieves[0] && sieves.length === 1) return sieves[0];
      const branches = sieves.map(({ pieces }) => pieces.join(''));
      return {
        pieces: [branches.includes(ANY_TEXT) ? ANY_TEXT : `(?:${branches.join('|')})`],
        narrows: sieves.every(({ narrows }) => narrows),
      };
    },
  };
}

function repeatedPart(part: Part): Part {
  // No way from one place to another needs more steps than there are places.
  const moves = STAYING.map(() => either(STAYING, part.moves)).reduce(inTurn);
  return {
    moves,
    sieve(from, to) {
      const once = part.sieve(after(moves, from), before(moves, to)).pieces.join('');
      return { pieces: [once === ANY_TEXT ? ANY_TEXT : `(?:${once})*`], narrows: false };
    },
  };
}

function partOf(tree: PatternTree): Part {
  switch (tree.kind) {
    case 'character':
      return characterPart(tree.source, tree.ignoreCase);
    case 'edge':
      return {
        moves: STAYING.map((bit) => bit & OUTSIDE),
        sieve: () => ({ pieces: [EDGES[tree.source]], narrows: false }),
      };
    case 'boundary':
      return {
        moves: STAYING,
        sieve: (from, to) => ({
          pieces: from & to & ~OUTSIDE ? [] : [tree.starts ? WORD_START : WORD_END],
          narrows: false,
        }),
      };
    case 'sequence':
      return sequencePart(withRealBoundaries(tree.parts).map(partOf));
    case 'choice':
      return choicePart(tree.parts.map(partOf));
    case 'repeated':
      return repeatedPart(partOf(tree.part));
  }
}

function loosened(pattern: string, ignoreCase: boolean): string | undefined {
  const tree = parsePattern(pattern, ignoreCase);
  const sieve = tree && partOf(tree).sieve(ANYWHERE, ANYWHERE);
  if (!sieve?.narrows) return undefined;
  const { pieces } = sieve;
  const text = pieces.slice(Number(pieces[0] === ANY_TEXT), pieces.at(-1) === ANY_TEXT ? -1 : undefined).join('');
  return text.length <= LONGEST_SIEVE ? text : undefined;
}

/**
 * The sieve for a pattern that ripgrep accepts, to be run with regard to case. Undefined if any line might match.
 * It is its own sieve too: where a view passes it, so does the real text.
 */
export function sieveFor(pattern: string, ignoreCase = false): string | undefined {
  const sieve = loosened(pattern, ignoreCase);
  return sieve === undefined || sieve === pattern ? sieve : sieveFor(sieve);
}
