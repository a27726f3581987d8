import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { targetAt, toContractPath } from '@codalus/system';
import type { FileRules } from '../rules/file-rules.ts';

export interface ScreenedOutput {
  text: string;
  /** The files that the remaining messages are about. */
  mentions: string[];
  /** How many lines were left out. */
  dropped: number;
}

/** A location is near a line's start. Looking no further keeps a minified line cheap. */
const LOCATION_REACH = 500;
const LONGEST_NAME_IN_WORDS = 6;
/** What follows a file's name in `a.ts:3`, `a.cs(3,1)`, `File "a.py", line 3`, `a.cs:line 3` and `a.php on line 3`. */
const LINE_NUMBER = /:(?:line )?\d|\(\d+[,)]|", line \d| on line \d/g;
/** An indented or empty line, or one of a code frame such as `12 | code` or `>  code`. */
const CONTINUATION = /^(?:\s|$|\d+(?:[\s:]|$)|[>|^~]|E\s|\.\.\.)/;
/** A private key must not lose its first line here and keep its body, which the redactor might then miss. */
const KEY_LINE = /^(?:[\w+/]{16,}=*$|[\w+/]+=+$|-----END)/;
const UNDERLINE = /^[\s|]*[~^][\s~^]*$/;

/** Removes colours and other escapes first, since one in the middle of a secret would hide it from the patterns. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output)
    .replace(/\r+\n?/g, '\n')
    .replace(/(?![\t\n])\p{Cc}/gu, '');
}

/** What could be the name of a file that this line points into. A name may hold spaces and brackets. */
function namesIn(line: string, next: string): string[] {
  const start = line.slice(0, LOCATION_REACH);
  // Linters and searches print the name as a heading, and each position on a line below it.
  const heading = /^\s*\d+:/.test(next) && /^\S/.test(start) ? [start] : [];
  const inline = [...start.matchAll(LINE_NUMBER)].slice(0, 3).flatMap(({ index }) => {
    const before = start.slice(0, index);
    const starts = [...before.matchAll(/^|(?<=[\s"'`([>=]|file:\/\/)(?=\S)/g)].slice(-LONGEST_NAME_IN_WORDS);
    // A time of day is the commonest thing that looks like a location.
    return /(^|[\s[T:])\d+$/.test(before) ? [] : starts.map((each) => before.slice(each.index));
  });
  return [...heading, ...inline];
}

/** The files that each line points into. Only a file that exists tells a location from `localhost:3000`. */
async function locationsIn(lines: readonly string[], folder: string): Promise<string[][]> {
  const files = new Map<string, string | undefined>();
  const locations: string[][] = [];
  for (const [index, line] of lines.entries()) {
    const names = namesIn(line, lines[index + 1] ?? '');
    for (const name of names.filter((each) => !files.has(each))) {
      const path = toContractPath(resolve(folder, name));
      // On Windows, looking up a name like \\server\share would contact that server.
      const stats = /^[\\/]{2}/.test(name) ? undefined : await targetAt(path).catch(() => undefined);
      files.set(name, stats?.isFile() ? path : undefined);
    }
    locations.push(names.flatMap((name) => files.get(name) ?? []));
  }
  return locations;
}

/** Leaves out each message that is located in a never-sent file, with the source lines that it quotes. */
export async function screenOutput(
  text: string,
  folder: string | undefined,
  rules: FileRules,
): Promise<ScreenedOutput> {
  const lines = text.split('\n');
  const locations = await locationsIn(lines, folder ?? '.');
  const files = [...new Set(locations.flat())];
  const verdicts = await rules(files);
  const hidden = new Set(files.filter((_, index) => !verdicts[index]?.sent));

  const drop: boolean[] = [];
  for (const [index, line] of lines.entries()) {
    const located = locations[index] ?? [];
    const continues = CONTINUATION.test(line) || KEY_LINE.test(line) || UNDERLINE.test(lines[index + 1] ?? '');
    drop[index] = located.length > 0 ? located.some((file) => hidden.has(file)) : !!drop[index - 1] && continues;
    // Rust puts the message on the line before its location.
    if (drop[index] && index > 0 && /^\s*--> /.test(line)) drop[index - 1] = true;
  }

  const kept = lines.flatMap((line, index) => {
    if (!drop[index]) return line;
    return drop[index - 1] ? [] : '[left out: about a file that is never sent]';
  });
  return {
    text: kept.join('\n'),
    mentions: files.filter((file) => !hidden.has(file)),
    dropped: drop.filter(Boolean).length,
  };
}
