import type { Section, Turn } from '@codalus/protocol';
import type { MarkdownNode } from '../../../markdown/nodes.ts';
import { parseMarkdown } from '../../../markdown/parser.ts';
import { isQuestion, type Row, turnOf } from './rows.ts';

// Most rows are not in the page, so matches are counted in the conversation itself, in the text as it would be drawn.

/** The `ordinal`th match in a section of a row. A question is its row's only section. */
export interface Match {
  row: Row;
  section: number;
  ordinal: number;
}

export const MOST_MATCHES = 5000;
/** The elements that end no word. */
export const INLINE_TAGS = /^(a|code|del|em|span|strong)$/i;

/** Ignores case, and how much white space there is between words. */
export function patternFor(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+'), 'giu');
}

function drawnText(node: MarkdownNode): string {
  if (typeof node === 'string') return node;
  if (node.kind === 'code') return /^mermaid\b/i.test(node.info) ? '\n' : `\n${node.text}\n`;
  if (node.kind === 'image') return `Image: ${node.description || node.address}`;
  if (node.kind === 'task' || node.kind === 'formula') return '\n';
  if (node.kind === 'prose') return node.text;
  const text = node.children.map(drawnText).join('');
  return node.kind === 'element' && !INLINE_TAGS.test(node.tag) ? `\n${text}` : text;
}

const parsed = new WeakMap<Section, string>();

/** Parsing every answer would be slow, and one whose source lacks the query's longest word can't match. */
function textOf(section: Section, word: RegExp): string {
  if (section.kind === 'step') return `${section.step.tool}\n${section.step.target ?? ''}`;
  if (section.kind === 'thought' || section.text.search(word) < 0) return '';
  const text = parsed.get(section) ?? parseMarkdown(section.text).map(drawnText).join('');
  parsed.set(section, text);
  return text;
}

export function findMatches(turns: readonly Turn[], rows: readonly Row[], query: string): Match[] {
  if (query.trim() === '') return [];
  const pattern = patternFor(query);
  const [longest = ''] = (query.match(/[\p{L}\p{N}]+/gu) ?? []).sort((a, b) => b.length - a.length);
  const word = patternFor(longest);
  const matches: Match[] = [];
  // From the end, so that past the limit it is the oldest matches that are missing.
  for (const row of rows.toReversed()) {
    const turn = turns[turnOf(row)];
    if (!turn || row < 0) continue;
    const texts = isQuestion(row) ? [turn.question] : turn.sections.map((section) => textOf(section, word));
    const inRow = texts.flatMap((text, section) =>
      (text.match(pattern) ?? []).map((_, ordinal) => ({ row, section, ordinal })),
    );
    matches.push(...inRow.slice(-MOST_MATCHES).reverse());
    if (matches.length >= MOST_MATCHES) break;
  }
  return matches.slice(0, MOST_MATCHES).reverse();
}
