/** A regular expression as a tree. It may match more than the pattern that it was read from, and never less. */
export type PatternTree =
  | { kind: 'character'; source: string; ignoreCase: boolean }
  | { kind: 'edge'; source: '^' | '$' }
  /** No word goes on before one that starts here, or after one that ends here. */
  | { kind: 'boundary'; starts: boolean; ends: boolean }
  | { kind: 'sequence' | 'choice'; parts: PatternTree[] }
  | { kind: 'repeated'; part: PatternTree };

/** How a sieve writes them. In a real file, a line may also end at a CR, and the first begin after byte order marks. */
export const EDGES = { '^': '(?mR:^\\x{feff}*)', $: '(?mR:$)' };
export const WORD_START = '(?-u:\\b{start-half})';
export const WORD_END = '(?-u:\\b{end-half})';

const POSITIONS = new Map<string, PatternTree>([
  ...(['^', '$'] as const).flatMap((source) =>
    [source, EDGES[source]].map((token): [string, PatternTree] => [token, { kind: 'edge', source }]),
  ),
  ['\\b', { kind: 'boundary', starts: true, ends: true }],
  [WORD_START, { kind: 'boundary', starts: true, ends: false }],
  [WORD_END, { kind: 'boundary', starts: false, ends: true }],
]);

const SIEVE_TOKEN = /\(\?mR:\^\\x\{feff\}\*\)|\(\?-u:\\b\{(?:start|end)-half\}\)/;
/** An escape, a class, a group's opening, a repetition or one character. A class that holds another is not understood. */
const COMMON_TOKEN =
  /\\[pPxuUb]\{[^}]*\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\.|\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\\.|\[:\^?[a-z]+:\]|[^\]\\[])*\]|\(\?(?:P?<[^>]*>|[a-zA-Z-]*[:)])|(?:\{[^}]*\}|[?*+])\??|./su;
const TOKEN = new RegExp(`${SIEVE_TOKEN.source}|${COMMON_TOKEN.source}`, 'gsu');
/** Matches no character, and asks something of its neighbours that this tree leaves out. */
const ASSERTION = /^\\[bBAz<>]/;
const REPETITION = /^(?:([?*+])|\{(\d+)(?:,(\d*))?\})\??$/;
/** A counted repetition is written out as copies, up to this many characters in all. */
const LONGEST_RUN = 64;
const MOST_CHARACTERS = 2000;

const NOTHING: PatternTree = { kind: 'sequence', parts: [] };

class NotUnderstood extends Error {}

function sizeOf(tree: PatternTree): number {
  if (tree.kind === 'repeated') return sizeOf(tree.part);
  return 'parts' in tree ? tree.parts.reduce((sum, part) => sum + sizeOf(part), 0) || 1 : 1;
}

function repeated(part: PatternTree, token: string): PatternTree {
  const [, sign, from, to = from] = REPETITION.exec(token) ?? [];
  if (!sign && !from) throw new NotUnderstood();
  if (sign === '?') return { kind: 'choice', parts: [part, NOTHING] };
  const least = sign ? Number(sign === '+') : Number(from);
  const copies = Math.min(least, Math.max(1, Math.floor(LONGEST_RUN / sizeOf(part))));
  const rest: PatternTree[] = to && Number(to) === copies ? [] : [{ kind: 'repeated', part }];
  return { kind: 'sequence', parts: [...Array.from({ length: copies }, () => part), ...rest] };
}

/** Whether case is ignored after a group's opening. The flags x and u change what the characters mean. */
function ignoresCaseAfter(opening: string, before: boolean): boolean {
  if (opening.includes('<')) return before;
  if (/[xu]/.test(opening)) throw new NotUnderstood();
  return opening.includes('i') ? !/-.*i/.test(opening) : before;
}

/** Reads up to the group's end, taking the tokens off the list. */
function readGroup(tokens: string[], ignoreCase: boolean): PatternTree {
  let parts: PatternTree[] = [];
  const branches: PatternTree[] = [{ kind: 'sequence', parts }];
  for (let token = tokens.shift(); token !== ')'; token = tokens.shift()) {
    if (token === undefined || token === '[') throw new NotUnderstood();
    const position = POSITIONS.get(token);
    if (position) parts.push(position);
    else if (token === '|') {
      parts = [];
      branches.push({ kind: 'sequence', parts });
    } else if (token.startsWith('(')) {
      if (token.endsWith(')')) ignoreCase = ignoresCaseAfter(token, ignoreCase);
      else parts.push(readGroup(tokens, ignoresCaseAfter(token, ignoreCase)));
    } else if (/^[?*+{]/.test(token)) {
      const last = parts.pop() ?? NOTHING;
      const tree = repeated(last.kind === 'boundary' ? NOTHING : last, token);
      if (sizeOf(tree) > MOST_CHARACTERS) throw new NotUnderstood();
      parts.push(tree);
    } else parts.push(ASSERTION.test(token) ? NOTHING : { kind: 'character', source: token, ignoreCase });
  }
  return { kind: 'choice', parts: branches };
}

/** Reads a pattern that ripgrep accepts. Undefined for rare syntax, and for a pattern that is too large. */
export function parsePattern(pattern: string, ignoreCase: boolean): PatternTree | undefined {
  const tokens = [...(pattern.match(TOKEN) ?? []), ')'];
  try {
    const tree = readGroup(tokens, ignoreCase);
    // Ripgrep puts a pattern in a group, and so takes `a)(b`.
    return tokens.length === 0 && sizeOf(tree) <= MOST_CHARACTERS ? tree : undefined;
  } catch (error) {
    if (error instanceof NotUnderstood) return undefined;
    throw error;
  }
}
