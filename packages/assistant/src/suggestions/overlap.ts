import { indentOf } from '@codalus/broker';
import { NOTHING_YET, type Piece } from './unwrap.ts';

const OPENERS = '([{';
const CLOSERS = ')]}';
/** An escape, a string that ends on its line, or one bracket or quote. */
const TOKEN = /\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|[()[\]{}"'`]/g;
const WORD = /[\p{L}\p{N}_$]/u;
const COMMENT = /^(\/\/|\/\*|# |<!--)/;
const SHORTEST_LANDMARK = 10;

export const lastLine = (text: string): string => text.slice(text.lastIndexOf('\n') + 1);
const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';

/** Where an answer's echo of the prefix may start: at a line's first word, or for a chat model at any word of the last. */
function echoStarts(prefix: string, fromChat: boolean): number[] {
  const lineStart = prefix.lastIndexOf('\n') + 1;
  const lines = Array.from(prefix.matchAll(/^[ \t]*(?=\S)/gm), ({ index, 0: indent }) => index + indent.length);
  if (!fromChat) return lines.filter((start) => start >= lineStart && prefix.length - start > 3);
  const words = prefix.slice(lineStart).matchAll(/[\p{L}\p{N}_$]+|\.$|(?<![=:])[=:]+>? +$/gu);
  return [...lines, ...Array.from(words, ({ index }) => lineStart + index)];
}

/**
 * Small chat models write the whole file anew, and not word for word. Then only what follows their version of the
 * lines at the caret counts, and without those lines nothing does.
 */
export function withoutRewrite(piece: Piece, prefix: string): Piece {
  const line = lastLine(prefix);
  const above = prefix.slice(0, prefix.length - line.length).trimEnd();
  const landmark = lastLine(above).trim();
  const lines = piece.text.split('\n');
  const at = landmark.length >= SHORTEST_LANDMARK ? lines.findIndex((each) => each.trim() === landmark) : -1;
  const rest = lines.slice(at + 1).join('\n');
  if (at >= 0 && rest.trimStart().startsWith(line.trimStart())) return { ...piece, text: rest.replace(/^\s*\n/, '') };
  const first = firstLine(piece.text.trimStart()).trim();
  const startsOver = above !== '' && first === firstLine(above.trimStart()).trim();
  const startsWithHeading = COMMENT.test(first) && line.trim() !== '' && !COMMENT.test(line.trim());
  return startsOver || startsWithHeading ? { ...NOTHING_YET, ended: piece.ended } : piece;
}

/** Takes off what the answer repeats of the text before the caret. */
export function withoutEcho(piece: Piece, prefix: string, fromChat: boolean): Piece {
  const written = piece.text.trimStart();
  for (const start of echoStarts(prefix, fromChat)) {
    const echo = prefix.slice(start);
    if (written.startsWith(echo)) return { ...piece, text: written.slice(echo.length) };
    if (!echo.startsWith(written)) continue;
    // It may yet turn out to be an echo. In the end, one line that also stands further up is likely meant.
    const isEcho = !piece.ended || written.trimEnd().split('\n').length > 2 || written.trimEnd() === echo.trimEnd();
    if (isEcho) return { ...NOTHING_YET, ended: piece.ended };
  }
  const line = lastLine(prefix);
  if (line === '' || !/[ \t]$/.test(line)) return piece;
  if (line.trim() !== '') return { ...piece, text: piece.text.replace(/^[ \t]+/, '') };
  // Models know most words with a space in front, which is no indentation.
  if (!fromChat) return { ...piece, text: piece.text.replace(/^ (?=[^\s*])/, '') };
  // A chat model indents its first line, though the caret is indented already.
  const text = piece.text.replace(/^\n(?=[ \t]*\S)/, '');
  return { ...piece, text: text.slice(Math.min(indentOf(text).length, line.length)) };
}

/** The brackets that a line leaves open, and the quote of the string that it ends in. */
function leftOpen(line: string): { brackets: number; quote?: string } {
  let brackets = 0;
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    if (token.length > 1) continue;
    if (OPENERS.includes(token)) brackets++;
    else if (CLOSERS.includes(token)) brackets = Math.max(0, brackets - 1);
    else if (token !== "'" || !WORD.test(line.charAt(index - 1))) return { brackets, quote: token };
  }
  return { brackets };
}

/** Where the answer writes a closing quote or bracket that the text after the caret has already. */
function repeatedCloser(text: string, line: string, suffix: string): number {
  const rest = firstLine(suffix);
  const { brackets, quote } = leftOpen(line);
  if (quote && rest.startsWith(quote)) return text.search(new RegExp(`(?<!\\\\)${quote}${quote === '`' ? '' : '|\n'}`));
  const next = /^\s*([)\]}])/.exec(suffix);
  if (!next) return -1;
  let depth = Math.max(0, brackets - [...rest].filter((character) => CLOSERS.includes(character)).length);
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.length > 1) continue;
    if (OPENERS.includes(token)) depth++;
    if (!CLOSERS.includes(token)) continue;
    if (depth > 0) depth--;
    else if (token === next[1]) {
      // On a line of its own and indented further, it closes an inner block that is still open.
      const before = lastLine(line + text.slice(0, index));
      if (rest.trim() !== '' || before.trim() !== '' || before.length < lastLine(next[0]).length) return index;
    }
  }
  return -1;
}

/** Where the answer runs into the next line of the file. */
function repeatedLine({ text, ended }: Piece, line: string, suffix: string): number {
  const next = /\n([ \t]*\S.*)/.exec(suffix)?.[1]?.trimEnd();
  if (next === undefined || !WORD.test(next)) return -1;
  const lines = (line + text).split('\n');
  const found = lines.slice(0, ended ? undefined : -1).findIndex((each) => each.trimEnd() === next);
  return found <= 0 ? found : lines.slice(0, found).join('\n').length - line.length;
}

/** Ends the answer where it starts to repeat the text after the caret. */
export function withoutOverlap(piece: Piece, prefix: string, suffix: string): Piece {
  const line = lastLine(prefix);
  const cuts = [repeatedCloser(piece.text, line, suffix), repeatedLine(piece, line, suffix)].filter((at) => at >= 0);
  if (cuts.length > 0) return { text: piece.text.slice(0, Math.min(...cuts)), ended: true };
  const rest = firstLine(suffix).trim();
  const first = firstLine(piece.text).trimEnd();
  const isWhole = piece.ended || piece.text.includes('\n');
  const repeatsRest = /^[;,:]/.test(rest) && isWhole && first.endsWith(rest);
  return repeatsRest ? { text: first.slice(0, -rest.length), ended: true } : piece;
}
