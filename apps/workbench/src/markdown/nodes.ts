import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import type { FormulaToken } from './formula-syntax.ts';

export interface ElementNode {
  kind: 'element';
  /** Always one of this file's literals, like the attributes' names: the text chooses neither. */
  tag: string;
  attributes?: Record<string, string | number | undefined>;
  children: MarkdownNode[];
}

export interface CodeNode {
  kind: 'code';
  /** What follows the opening fence, such as `ts path=src/main.ts`. */
  info: string;
  /** Without the last line's ending. */
  text: string;
  /** Given while a long block only grows: the end of `text`. */
  tail?: string;
  /** False while the closing fence is missing. */
  closed: boolean;
}

export interface LinkNode {
  kind: 'link';
  address: string;
  children: MarkdownNode[];
}

export interface ImageNode {
  kind: 'image';
  address: string;
  description: string;
}

export interface FormulaNode {
  kind: 'formula';
  /** In TeX. */
  text: string;
  display: boolean;
}

export interface TableNode {
  kind: 'table';
  children: MarkdownNode[];
}

/** Text that a view draws. No parser makes it. */
export interface ProseNode {
  kind: 'prose';
  text: string;
}

/** Markdown as plain data. A string is text to show as it is. */
export type MarkdownNode =
  | string
  | ElementNode
  | CodeNode
  | LinkNode
  | ImageNode
  | FormulaNode
  | TableNode
  | ProseNode
  | { kind: 'task'; done: boolean };

/** Anything nested deeper shows as its source. */
const DEPTH_LIMIT = 24;

export function element(tag: string, children: MarkdownNode[], attributes?: ElementNode['attributes']): ElementNode {
  return { kind: 'element', tag, attributes, children };
}

export function sourceNode(text: string): ElementNode {
  return element('p', [text.trimEnd()], { class: 'markdown-source' });
}

export function textOf(node: MarkdownNode): string {
  if (typeof node === 'string') return node;
  if ('text' in node) return node.text;
  if (node.kind === 'image') return node.description;
  return node.kind === 'task' ? '' : node.children.map(textOf).join('');
}

/** Markdown allows fewer digits in a numeric reference than HTML does. */
function decodeReferences(text: string): string {
  return text.replace(/&(#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]*);/gi, (reference) => decodeHTMLStrict(reference));
}

export function isClosed({ raw }: Tokens.Code): boolean {
  const fence = /^ {0,3}(`{3,}|~{3,})/.exec(raw)?.[1];
  if (!fence) return true;
  const source = raw.trimEnd();
  const lastLine = source.lastIndexOf('\n') + 1;
  return lastLine > 0 && new RegExp(`^ {0,3}${fence}+$`).test(source.slice(lastLine));
}

function tableNode(table: Tokens.Table, depth: number): TableNode {
  const row = (tag: string, cells: Tokens.TableCell[]): ElementNode =>
    element(
      'tr',
      cells.map((cell) => element(tag, toNodes(cell.tokens, depth), { 'data-align': cell.align ?? undefined })),
    );
  const rows = table.rows.map((cells) => row('td', cells));
  const parts = [element('thead', [row('th', table.header)]), element('tbody', rows)];
  // A wide table scrolls by itself, so the keyboard has to reach it.
  const box = element('div', [element('table', parts)], { class: 'markdown-table', tabindex: 0 });
  return { kind: 'table', children: [box] };
}

function convert(token: MarkedToken | FormulaToken, depth: number): MarkdownNode | MarkdownNode[] {
  switch (token.type) {
    case 'formula':
      return token.closed ? { kind: 'formula', text: token.text, display: token.display } : sourceNode(token.raw);
    case 'space':
    case 'def':
      return [];
    case 'text':
      return token.tokens ? toNodes(token.tokens, depth) : decodeReferences(token.text);
    case 'escape':
      return token.text;
    case 'html':
      return token.block ? sourceNode(token.text) : token.text;
    case 'br':
    case 'hr':
      return element(token.type, []);
    case 'em':
    case 'strong':
    case 'del':
    case 'blockquote':
      return element(token.type, toNodes(token.tokens, depth));
    case 'paragraph':
      return element('p', toNodes(token.tokens, depth));
    case 'heading':
      return element(`h${token.depth}`, toNodes(token.tokens, depth));
    case 'codespan':
      return element('code', [token.text]);
    case 'code':
      if (token.lang === 'math' && isClosed(token)) return { kind: 'formula', text: token.text, display: true };
      return { kind: 'code', info: token.lang ?? '', text: token.text.replace(/\n$/, ''), closed: isClosed(token) };
    case 'list':
      return element(token.ordered ? 'ol' : 'ul', toNodes(token.items, depth), {
        start: token.ordered ? token.start : undefined,
        class: 'continues' in token ? 'markdown-continued' : undefined,
      });
    case 'list_item':
      return element('li', toNodes(token.tokens, depth), { class: token.task ? 'markdown-task' : undefined });
    case 'checkbox':
      return { kind: 'task', done: token.checked };
    case 'table':
      return tableNode(token, depth);
    case 'link':
      return token.autolink
        ? { kind: 'link', address: token.href, children: [token.text] }
        : { kind: 'link', address: decodeReferences(token.href), children: toNodes(token.tokens, depth) };
    case 'image': {
      const description = toNodes(token.tokens, depth).map(textOf).join('');
      return { kind: 'image', address: decodeReferences(token.href), description };
    }
  }
}

export function toNodes(tokens: Token[], depth = 0): MarkdownNode[] {
  return tokens.flatMap((token) => (depth < DEPTH_LIMIT ? convert(token as MarkedToken, depth + 1) : token.raw));
}

/** The address in full when it is a web page or an email address. No other kind may be opened. */
export function openableAddress(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  return ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url.href : undefined;
}
