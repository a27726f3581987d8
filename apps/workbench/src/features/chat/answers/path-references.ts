import { type FileReference, fileReferences } from '../../terminal/file-references.ts';

/** A bare word such as "test" is prose even where a file has that name. */
const LOOKS_LIKE_A_PATH = /\.[a-zA-Z]|[\w)\]]\/\.?\w|\b[A-Z][a-z]+file\b/;
const LONGEST_TEXT = 5000;
const LONGEST_NAME = 300;

/** Besides a terminal's forms, answers write `a.ts#L3`, `a.ts:3-9` and `@a.ts`. */
function inAnswer(text: string, reference: FileReference): FileReference {
  const [, at = '', name = '', line] = /^(@(?![^/]*\/))?(.*?)(?:#L(\d+)(?!\d)[-LC\d]*)?$/s.exec(reference.name) ?? [];
  const range = reference.line ? (/^[-–]\d+/.exec(text.slice(reference.end))?.[0].length ?? 0) : 0;
  const start = reference.start + at.length;
  return { ...reference, name, start, end: reference.end + range, line: line ? Number(line) : reference.line };
}

/** What may name a file in an answer's text, the likeliest first. They overlap: only the disk can tell. */
export function pathReferences(text: string): FileReference[] {
  if (text.length > LONGEST_TEXT || !LOOKS_LIKE_A_PATH.test(text)) return [];
  const whole = { start: 0, end: text.length, name: text };
  // All of a code span may be a name with spaces in it.
  const spaced = text.includes(' ') && /^\S[^:]{0,200}\.\w+$/.test(text) && text.includes('/') ? [whole] : [];
  return [...spaced, ...fileReferences(text)]
    .map((reference) => inAnswer(text, reference))
    .filter(({ name }) => name.length <= LONGEST_NAME && LOOKS_LIKE_A_PATH.test(name));
}

/** The file and line in a Markdown link's address, unless it is a web address or the like. */
export function referenceInAddress(address: string): FileReference | undefined {
  let text = address.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
  try {
    text = decodeURIComponent(text);
  } catch {
    // A lone percent sign is part of the name.
  }
  const [, name = '', line, column] = /^(.*?)(?:(?::|#L)(\d+)(?:[:C](\d+))?(?:-[LC\d:]+)?|#.*)?$/s.exec(text) ?? [];
  if (name === '' || name.length > LONGEST_NAME || /^[a-z][\w+.-]+:/i.test(name)) return undefined;
  return { start: 0, end: address.length, name, line: Number(line) || undefined, column: Number(column) || undefined };
}
