import { isUtf8 } from 'node:buffer';
import { countLeading, type Span, type TextRange } from './spans.ts';

/** A way in which common programs print bytes. */
interface Encoding {
  /** One line of it, or a run within a line. */
  piece: RegExp;
  digitsOf(piece: string): string;
  digitsPerByte: number;
  /** A piece may start in the middle of a group of this many digits. */
  group: number;
  /** One character for each byte. */
  decode(digits: string): string;
}

/** Pieces on lines that follow each other. Each knows where its digits end among all of them. */
interface Block {
  digits: string;
  pieces: (TextRange & { digitsEnd: number })[];
}

const SHORTEST_BYTES = 8;
/** Most of what looks like Base64 is a name or a path, and decodes to no such thing. */
const READABLE_RUN = new RegExp(`[ -~]{${SHORTEST_BYTES}}`);
const OFFSET = /^[\da-f]{6,8}:?(?= )/i;
/** A block may be indented, as in YAML or a test's log, have its lines numbered, or lie in a JSON string. */
const LINE_BREAK = /^(?:\r?\n *(?:\d+[:\t])?|(?:\\r)?\\n)$/;
/** Few secrets are longer, private keys aside, which are told by their first line. */
const UNFINISHED_BYTES = 100;
const UNFINISHED_CHARACTERS = 2000;
/** Too little of a line to be a piece yet. */
const LINE_START = /^\n?[\da-f: \\]*[\w+/-]?$/i;
const ESCAPED: Record<string, string> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '': ' ' };

const from =
  (encoding: BufferEncoding): Encoding['decode'] =>
  (digits) =>
    Buffer.from(digits, encoding).toString('latin1');

const isNoise = (bytes: string): boolean =>
  /[^\t-\r -~]/.test(bytes) && (!isUtf8(Buffer.from(bytes, 'latin1')) || bytes.includes('\0'));

const hexadecimal = { digitsPerByte: 2, group: 1, decode: from('hex') };
const DUMP_LINE = /^(?:[\da-f]{6,8}:?)? [\da-f]{2}(?:[\da-f]{2})?(?: .*)?$|^[\da-f]{6,8} {2}[\da-f]{2} .*/gim;

/** The column of text follows a bar or an angle, or in `xxd` two spaces. */
function dumpDigits(line: string): string {
  const [bytes = ''] = line.replace(OFFSET, '').split(/^\S+:/.test(line) ? '  ' : /[|>]/);
  return bytes.match(/\b(?:[\da-f]{2}){1,2}\b/gi)?.join('') ?? '';
}

const ENCODINGS: Encoding[] = [
  {
    // In JSON, as a web API gives a file, its line breaks are escaped.
    piece: /(?<!\\)[\w+/-]{12,}={0,2}|(?<=^ {0,40}(?:\d{1,8}[:\t])?)[\w+/-]+={0,2}$|(?<=\\n)[\w+/-]+={0,2}/gm,
    digitsOf: (piece) => piece.replaceAll('=', ''),
    digitsPerByte: 4 / 3,
    group: 4,
    decode: from('base64'),
  },
  { ...hexadecimal, group: 2, piece: /[\da-f]{16,}|^[\da-f]+$/gim, digitsOf: (piece) => piece },
  // Node prints a buffer so.
  { ...hexadecimal, piece: /(?<=<Buffer)(?: [\da-f]{2})+/g, digitsOf: (piece) => piece.replaceAll(' ', '') },
  { ...hexadecimal, piece: DUMP_LINE, digitsOf: dumpDigits },
  // `hexdump` and `od -x` print pairs of bytes as little-endian numbers.
  { ...hexadecimal, piece: DUMP_LINE, digitsOf: (line) => dumpDigits(line).replace(/(..)(..)/g, '$2$1') },
  // `od -c` gives each byte four columns.
  {
    piece: /^(?:[\da-f]{6,7})?(?: {3}.| {2}\\.| [0-7]{3}| {2}\*\*)+ *$/gm,
    digitsOf: (line) =>
      line
        .replace(OFFSET, '')
        .replace(/.{4}/g, (cell) => ESCAPED[cell.trim()] ?? (cell[2] === ' ' ? cell.trim() : '?')),
    digitsPerByte: 1,
    group: 1,
    decode: (digits) => digits,
  },
];

function blocksIn(text: string, { piece, digitsOf }: Encoding): Block[] {
  const blocks: Block[] = [];
  for (const { 0: found, index: start } of text.matchAll(piece)) {
    const gap = text.slice(blocks.at(-1)?.pieces.at(-1)?.end ?? start, start);
    if (!LINE_BREAK.test(gap)) blocks.push({ digits: '', pieces: [] });
    const block = blocks.at(-1) as Block;
    block.digits += digitsOf(found);
    block.pieces.push({ start, end: start + found.length, digitsEnd: block.digits.length });
  }
  return blocks;
}

/** The lines of Base64, hexadecimal and byte dumps that spell a part of what `find` takes for a secret. */
export function findEncodedSecrets(text: string, find: (decoded: string) => TextRange[]): Span[] {
  const found: Span[] = [];
  for (const encoding of ENCODINGS) {
    const { digitsPerByte, group, decode } = encoding;
    for (const { digits, pieces } of blocksIn(text, encoding)) {
      if (digits.length < SHORTEST_BYTES * digitsPerByte) continue;
      for (let skipped = 0; skipped < group; skipped++) {
        const pieceAt = (digit: number): TextRange | undefined =>
          pieces[countLeading(pieces, ({ digitsEnd }) => digitsEnd <= skipped + digit)] ?? pieces.at(-1);
        const decoded = decode(digits.slice(skipped));
        for (const secret of READABLE_RUN.test(decoded) ? find(decoded) : []) {
          if (isNoise(decoded.slice(secret.start, secret.end))) continue;
          const first = pieceAt(Math.floor(secret.start * digitsPerByte));
          const last = pieceAt(Math.ceil(secret.end * digitsPerByte) - 1);
          if (first && last) found.push({ start: first.start, end: last.end, kind: 'encoded' });
        }
      }
    }
  }
  return found;
}

/** Encoded text breaks its lines anywhere, so while a program runs, the last ones may spell half a secret. */
export function withoutUnfinishedEncoding(output: string): string {
  const end = output.slice(-UNFINISHED_CHARACTERS);
  const lastBytes = ({ length }: string): TextRange[] => [
    { start: Math.max(0, length - UNFINISHED_BYTES), end: length },
  ];
  const open = findEncodedSecrets(end, lastBytes).filter((span) => LINE_START.test(end.slice(span.end)));
  return output.slice(0, output.length - end.length + Math.min(end.length, ...open.map(({ start }) => start)));
}
