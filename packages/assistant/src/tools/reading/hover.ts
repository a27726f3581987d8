import { quoted, withoutSecretsOf, withoutUnseenLiterals } from '@codalus/chat';
import type { FileView } from '@codalus/gate';

const FENCED = /(```.*?```)/s;
const LITERAL = new RegExp([quoted('"'), `(?<=^|\\W|\\bb)${quoted("'")}`, '(?<!`)`[^`\\n]+`'].join('|'), 'g');
const NUMBER = /(?<![\w.])\d[\d_.]{3,}/g;
const LINK_TARGET = /\]\(file:[^)\n]*\)?/g;

/**
 * Keeps the values and the prose of a hover that these files show anyway. The rest came from another file, as an
 * imported constant or an inherited comment does, and that file may be one that is never sent.
 */
export function screenHover(hover: string, views: readonly FileView[]): string {
  const isShown = (word: string): boolean => views.some(({ text }) => text.includes(word));
  const screenCode = (code: string): string =>
    withoutUnseenLiterals(code, LITERAL, views).replace(NUMBER, (number) => (isShown(number) ? number : '…'));
  const screenProse = (prose: string): string =>
    prose
      .replace(LINK_TARGET, ']')
      .split('\n')
      .filter((line) => (line.match(/[\p{L}\p{N}]+/gu) ?? []).every(isShown))
      .join('\n');
  const parts = withoutSecretsOf(hover, views).split(FENCED);
  // The first block is the declaration. A later one is an example in a comment.
  return parts
    .map((part, index) => (index === 1 ? screenCode(part) : screenProse(part)))
    .join('')
    .trim();
}
