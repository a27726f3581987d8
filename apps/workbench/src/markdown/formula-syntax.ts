import { type MarkedOptions, Tokenizer, type Tokens } from 'marked';

export interface FormulaToken {
  type: 'formula';
  raw: string;
  text: string;
  display: boolean;
  /** False while the closing mark has yet to come. */
  closed: boolean;
}

const LONGEST_FORMULA = 5000;
const BLOCK_OPENING = /^ {0,3}(\$\$|\\\[)/;
const LATER_OPENING = /\n {0,3}(?:\$\$|\\\[)/;
/** As in Pandoc, a dollar sign hugs its formula, so "$5 and $10" and "$HOME/$USER" stay text. */
const INLINE = /^(?:\$\$([^$`]+)\$\$|\$(?![\s$])((?:\\.|[^\\$`\n])+)(?<![\s/])\$(?![\w{(])|\\\((.+?)\\\))/;

/** The text up to its first blank line, which no formula crosses. */
function paragraphOf(source: string): string {
  const start = source.slice(0, LONGEST_FORMULA);
  return start.slice(0, /\n[ \t]*\n/.exec(start)?.index);
}

function block(source: string): FormulaToken | undefined {
  const [opening, mark] = BLOCK_OPENING.exec(source) ?? [];
  if (!opening) return undefined;
  const paragraph = paragraphOf(source);
  const end = paragraph.indexOf(mark === '$$' ? '$$' : '\\]', opening.length);
  const text = paragraph.slice(opening.length, end < 0 ? undefined : end);
  if (end < 0) {
    // Taken as a paragraph meanwhile, a line such as `=` would end it for good.
    const isArriving = paragraph.length === source.length && /^[ \t]*\n/.test(text);
    return isArriving ? { type: 'formula', raw: source, text, display: true, closed: false } : undefined;
  }
  const [rest] = /^[ \t]*(?:\n|$)/.exec(source.slice(end + 2, end + 100)) ?? [];
  // Markdown itself writes a plain bracket as `\[`.
  const isProse = mark !== '$$' && !/^\s|[\\^_=+]/.test(text);
  if (rest === undefined || text.trim() === '' || isProse) return undefined;
  return { type: 'formula', raw: source.slice(0, end + 2) + rest, text, display: true, closed: true };
}

function inline(source: string): FormulaToken | undefined {
  if (source[0] !== '$' && source[0] !== '\\') return undefined;
  const [raw, display, dollar, bracket] = INLINE.exec(source.slice(0, LONGEST_FORMULA)) ?? [];
  const text = display ?? dollar ?? bracket;
  return raw && text?.trim() ? { type: 'formula', raw, text, display: display !== undefined, closed: true } : undefined;
}

const indexOf = (pattern: RegExp, text: string): number | undefined => pattern.exec(text)?.index;

const extensions: MarkedOptions['extensions'] = {
  renderers: {},
  childTokens: {},
  block: [block],
  inline: [inline],
  startBlock: [
    (source) => {
      const at = indexOf(LATER_OPENING, paragraphOf(source));
      return at !== undefined && block(source.slice(at + 1)) ? at + 1 : undefined;
    },
  ],
  startInline: [(source) => indexOf(/\$/, source.slice(0, LONGEST_FORMULA))],
};

class FormulaTokenizer extends Tokenizer {
  /** HTML is only text, so an `<a>` or `<code>` that never closes must not change how later blocks are read. */
  override tag(source: string): Tokens.Tag | undefined {
    if (source[0] !== '<') return undefined;
    const before = { ...this.lexer.state };
    const tag = super.tag(source);
    Object.assign(this.lexer.state, before);
    return tag;
  }

  /** A lone `=` inside a formula underlines no heading. */
  override lheading(source: string): Tokens.Heading | undefined {
    const heading = super.lheading(source);
    return heading && !LATER_OPENING.test(heading.raw) ? heading : undefined;
  }
}

/** Options that teach one lexer `$…$` and `\(…\)` within a line, and `$$…$$` and `\[…\]` as a block. */
export function formulaSyntax(): MarkedOptions {
  return { extensions, tokenizer: new FormulaTokenizer() };
}
