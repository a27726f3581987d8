/** Something in a line of output that may name a file, and perhaps a place in it. */
export interface FileReference {
  /** Where it lies in the line, with its position. */
  start: number;
  end: number;
  name: string;
  line?: number;
  column?: number;
}

/** `:3`, `:3:14`, `(3,14)`, `(3)`, `:line 3` and, after the closing quote, `, line 3`. */
const POSITION = /^(?::(?:line )?(\d+)(?::(\d+))?|\((\d+)(?:, ?(\d+))?(?:[, ][\d, ]*)?\)|["'], line (\d+))/;
/** Routes of web frameworks have names such as `app/(shop)/page.tsx`. */
const WORD = /(?:[a-z]:(?=[\\/]))?(?:[^\s"'`<>|:;,=()]|(?<=[\\/])\([^\s()\\/]+\))+/gi;
const QUOTED = /(?<=(["'`]))[^"'`]+(?=\1)/g;
/** A compiler starts its line with the name, which may then hold spaces. */
const LEADING = /(?=\S)(?<=^\s*(?:--> )?)(?:[a-z]:)?[^\s:"'][^:"']*?(?=:\d|\(\d+[,)])/gi;
const ADDRESS = /\bhttps?:\/\/\S+/g;

function referenceAt(text: string, match: RegExpExecArray): FileReference {
  const [, opening = '', name = ''] = /^([[{](?![^\]}]*[\]}].)|\/\/(?=\/))?(.*[^.!?\]}])?/s.exec(match[0]) ?? [];
  const start = match.index + opening.length;
  const [position = '', ...numbers] = POSITION.exec(text.slice(start + name.length)) ?? [];
  const [line, column] = numbers.filter((number) => number !== undefined).map(Number);
  return { start, end: start + name.length + position.length, name, line, column };
}

/** The likeliest come first, and they overlap: only the disk can tell which are files. */
export function fileReferences(line: string): FileReference[] {
  const text = line.replace(ADDRESS, (address) => ' '.repeat(address.length));
  const found = [LEADING, QUOTED, WORD]
    .flatMap((pattern) => [...text.matchAll(pattern)].map((match) => referenceAt(text, match)))
    .filter(({ name }) => /\p{L}/u.test(name));
  return [...new Map(found.map((reference) => [`${reference.start} ${reference.end}`, reference])).values()];
}
