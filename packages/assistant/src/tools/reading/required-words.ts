// A search matches the redacted view of each file. Ripgrep can only narrow down the files by their real text, and
// if it did so with the model's pattern, whether a file turned up could depend on a secret in it. So it gets plain
// words instead, which a match in the view must contain, and which the real text therefore contains too.

/** An escape, a class, a repetition or one character. A class that holds another is not understood. */
const TOKEN = /\\[pPxuUb]\{[^}]*\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\.|\[\^?\]?(?:\\.|[^\]\\[])*\]|\{[^}]*\}|./gsu;
/** Stands for itself, in any encoding. With no square bracket, a word can't reach into a placeholder from outside. */
const LITERAL = /^(?:[\w !"#%&',/:;<=>@`-]|\\[.(){}*+?|^$/-])$/;
const SHORTEST = 2;

/** The one word that a view has and the real text may not. */
const canBeInPlaceholder = (word: string): boolean => 'redacted'.includes(word.toLowerCase());
const isOptional = (next = ''): boolean => /^[?*{]/.test(next);
const weakest = (words: string[]): number => Math.min(...words.map(({ length }) => length));

/** Reads up to the group's end, taking the tokens off the list. */
function alternatives(tokens: string[]): string[] | undefined {
  const branches: string[][][] = [[]];
  let word = '';
  function endWord(): void {
    if (word.length >= SHORTEST && !canBeInPlaceholder(word)) branches.at(-1)?.push([word]);
    word = '';
  }
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (LITERAL.test(token) && !isOptional(tokens[0])) {
      word += token;
      continue;
    }
    endWord();
    if (token === '|') branches.push([]);
    if (token !== '(') continue;
    // Flags or a name: `(?i)`, `(?:`, `(?P<name>`.
    if (tokens[0] === '?') {
      const end = tokens.findIndex((each) => /^[:>)]$/.test(each));
      tokens.splice(0, tokens[end] === ')' ? end : end + 1);
    }
    const inner = alternatives(tokens);
    if (inner && !isOptional(tokens[0])) branches.at(-1)?.push(inner);
  }
  endWord();
  const best = branches.map((choices) => choices.sort((one, other) => weakest(other) - weakest(one))[0]);
  return best.every((words) => words !== undefined) ? best.flat() : undefined;
}

/** Literal patterns, one of which every match of this one holds, ignoring case. Undefined if none are sure. */
export function requiredWords(pattern: string): string[] | undefined {
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  // Stacked repetitions, as in `a+?*`, can make anything optional, and the flag x changes what the characters mean.
  const isOdd = tokens.includes('[') || /\(\?[a-z-]*x|\+[*{]|\+\?[?*{]|\(\?[a-z-]+\)[?*{]/i.test(pattern);
  return isOdd ? undefined : alternatives(tokens);
}
