import { Lexer, type Links, type Token, type Tokens } from 'marked';
import { formulaSyntax } from './formula-syntax.ts';
import { isClosed, type MarkdownNode, sourceNode, toNodes } from './nodes.ts';

function lex(source: string, links: Links): Token[] | undefined {
  const lexer = new Lexer({ gfm: true, ...formulaSyntax() });
  Object.assign(lexer.tokens.links, links);
  try {
    return lexer.lex(source);
  } catch {
    // Thousands of nested markers overflow the lexer's stack.
    return undefined;
  }
}

export function parseMarkdown(source: string): MarkdownNode[] {
  const tokens = lex(source, {});
  return tokens ? toNodes(tokens) : [sourceNode(source)];
}

export function definesLinks(source: string): boolean {
  return /^[ \t>*+\d.)-]*\[[^\]\n]+\]:/m.test(source);
}

/** Its first two lines decide what a block is, as with a table. A formula is none until its last line ends. */
function isUndecided(tokens: Token[]): boolean {
  const [first] = tokens;
  if (first?.type === 'formula' && !(first.closed && first.raw.endsWith('\n'))) return true;
  return !/\n.*\n/s.test(tokens.map((token) => token.raw).join(''));
}

/**
 * Where the blocks that more text can still change begin. The last one is always open. So is one that an undecided
 * block follows directly, and may yet join: `#` can become `#1`. Across blank lines, `2` can become `2.` and join a list.
 */
function firstOpenToken(tokens: Token[]): number {
  let first = tokens.findLastIndex((token) => token.type !== 'space');
  if (!tokens.slice(first).some((token) => token.raw.includes('\n'))) {
    const previous = tokens.slice(0, first).findLastIndex((token) => token.type !== 'space');
    if (tokens[previous]?.type === 'list' || tokens[previous]?.raw.search(/^(\t| {4})/) === 0) return previous;
  }
  while (first > 0 && tokens[first - 1]?.type !== 'space' && isUndecided(tokens.slice(first))) first--;
  return first;
}

/** A list that outgrows this is drawn in parts, or each frame would lex all of it again. */
const MOST_OPEN_ITEMS = 24;

/** Cuts a long open list before its last two items, which more text can still change. */
function inParts(token: Token): Token[] {
  const { type, items, raw, start } = token as Tokens.List;
  if (type !== 'list' || items.length <= MOST_OPEN_ITEMS) return [token];
  const done = items.slice(0, -2);
  const source = done.map((item) => item.raw).join('');
  if (!raw.startsWith(source)) return [token];
  const next = start === '' ? start : start + done.length;
  return [
    { ...token, raw: source, items: done },
    { ...token, raw: raw.slice(source.length), items: items.slice(-2), start: next, continues: true },
  ];
}

/** Of an open code block, only about this much of the end is lexed again. */
const OPEN_CODE_CHARACTERS = 500;

/** Takes the early lines out of the source of a code block that is still open. */
function withoutEarlyCode(source: string): { early: string; source: string } {
  const start = source.indexOf('\n') + 1;
  const cut = Math.max(start, source.lastIndexOf('\n', source.trimEnd().length - OPEN_CODE_CHARACTERS) + 1);
  return { early: source.slice(start, cut), source: source.slice(0, start) + source.slice(cut) };
}

/** `early` holds the lines that were taken out of the code block that the tokens start with. */
function nodesAfter(early: string, tokens: Token[]): MarkdownNode[] {
  const nodes = toNodes(tokens);
  const first = nodes[0];
  if (early === '' || typeof first !== 'object' || !('text' in first)) return nodes;
  return nodes.with(0, { ...first, text: early + first.text, ...(first.kind === 'code' && { tail: first.text }) });
}

/**
 * Returns a parser for one text that only grows. Each call takes what was added and lexes just its open
 * block; the nodes of finished blocks keep their identity. A link whose definition comes later stays text, so
 * finish a text that `definesLinks` with `parseMarkdown`.
 */
export function createGrowingParser(): (more: string) => MarkdownNode[] {
  const finished: MarkdownNode[] = [];
  const links: Links = Object.create(null);
  let open = '';
  /** A final CR may be half of a CRLF. */
  let held = '';
  /** Set while `open` starts in the middle of a list. */
  let continued: Pick<Tokens.List, 'start'> | undefined;
  /** The lines that were taken out of the code block that `open` starts with. */
  let earlyCode = '';

  return (more) => {
    const source = held + more;
    held = source.endsWith('\r') ? '\r' : '';
    open += source.slice(0, source.length - held.length).replace(/\r\n?/g, '\n');

    const lexed = lex(open, links);
    if (!lexed) return [...finished, sourceNode(open)];
    if (continued && lexed[0]) Object.assign(lexed[0], continued, { continues: true });
    const early = earlyCode;
    if (
      lexed.length === 1 &&
      /^(```|~~~)/.test(open) &&
      lexed[0]?.type === 'code' &&
      !isClosed(lexed[0] as Tokens.Code)
    ) {
      const shorter = withoutEarlyCode(open);
      earlyCode += shorter.early;
      open = shorter.source;
    }
    const first = Math.max(0, firstOpenToken(lexed));
    const tokens = lexed.flatMap((token, index) => (index === first ? inParts(token) : token));
    const boundary = first + tokens.length - lexed.length;
    const rest = tokens.slice(boundary);
    const restSource = rest.map((token) => token.raw).join('');
    // The lexer tidies a few tokens' source, and then their place in the text is not known.
    if (boundary === 0 || !open.endsWith(restSource)) return finished.concat(nodesAfter(early, lexed));

    const done = tokens.slice(0, boundary);
    for (const token of done) if (token.type === 'def') links[token.tag] = { href: token.href, title: token.title };
    for (const node of nodesAfter(early, done)) finished.push(node);
    open = restSource;
    earlyCode = '';
    continued = boundary > first ? { start: (rest[0] as Tokens.List).start } : undefined;
    return finished.concat(toNodes(rest));
  };
}
