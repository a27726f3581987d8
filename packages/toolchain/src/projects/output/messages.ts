import type { Severity } from '@codalus/protocol';

/** A compiler's message, with its file as the compiler wrote it. */
export interface Message {
  severity: Severity;
  message: string;
  source?: string;
  code?: string;
  /** The likeliest first. A traceback has several, and a linker's message has none. */
  places: Place[];
  /** The project file that MSBuild names at the end of the line. */
  project?: string;
}

export interface Place {
  name: string;
  line?: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
}

type Groups = Partial<Record<string, string>>;

const NAME = String.raw`(?<name>(?:[a-zA-Z]:)?[^\s:][^:]*?)`;
const LINE_AND_COLUMN = String.raw`:(?<line>\d+)(?::(?<column>\d+))?`;
const MSBUILD_RANGE = String.raw`\((?<line>\d+)(?:,(?<column>\d+))?(?:,(?<endLine>\d+),(?<endColumn>\d+))?\)`;
const format = (source: string, flags?: string): RegExp => new RegExp(`^${source}$`, flags);

interface Format {
  pattern: RegExp;
  source?: string;
  severity?: Severity;
}

/** The formats that give the place and the message on one line. The first that matches wins. */
const FORMATS: Format[] = [
  // tsc with --pretty.
  { pattern: format(String.raw`${NAME}${LINE_AND_COLUMN} - (?<severity>error|warning) (?<code>TS\d+): (?<text>.*)`) },
  // MSBuild's format, which is also that of plain tsc. Its origin is a file or a tool.
  {
    pattern: format(
      String.raw`\s*(?:\d+>)?(?:${NAME}(?:${MSBUILD_RANGE})? ?: (?:\w+ )?)?(?<severity>error|warning) (?<code>[A-Za-z]+\d+): (?<text>.*?)(?: \[(?<project>[^[\]]+proj|[^[\]]+\.slnx?)(?:::[^\]]*)?\])?`,
    ),
  },
  {
    pattern: format(
      String.raw`\s*${NAME}${MSBUILD_RANGE} ?: (?<severity>error|warning) ?: (?<text>.*?)(?: \[(?<project>[^[\]]+proj)(?:::[^\]]*)?\])?`,
    ),
  },
  // gcc and clang, and with them mypy, esbuild and rustc's short format.
  {
    pattern: format(
      String.raw`${NAME}${LINE_AND_COLUMN}: (?:fatal )?(?<severity>error|warning)(?:\[(?<code>\w+)\])?: (?<text>.*?)(?:  ?\[(?<option>-W[^\s\]]+)\])?`,
      'i',
    ),
  },
  {
    pattern: format(
      String.raw`(?:vet: )?(?=[^:]*(?::[^:]*)?(?:\.go|go\.mod|go\.work):\d)${NAME}${LINE_AND_COLUMN}: (?<text>.+)`,
    ),
    source: 'go',
  },
  {
    pattern: format(String.raw`${NAME}(?<=\.py):(?<line>\d+): (?<text>\w*Warning: .*)`),
    source: 'python',
    severity: 'warning',
  },
  // The last line of a failure in pytest.
  { pattern: format(String.raw`${NAME}(?<=\.py):(?<line>\d+): (?<text>\w*(?:Error|Exception))`), source: 'python' },
];

const RUST_HEADING = /^(?<severity>error|warning)(?:\[(?<code>\w+)\])?: (?<text>.+)$/;
const RUST_PLACE = format(String.raw`\s*--> ${NAME}${LINE_AND_COLUMN}`);
const RUST_LABEL = /^\s*\|[\s|_-]*\^[-^]* (\S.*)$/;
const PYTHON_FRAME = /^(?:\*\*\* )?\s*File "(?<name>.+)", line (?<line>\d+)/;
const PYTHON_EXCEPTION = /^(?:[\w.]*\.)?[a-z\d_]*[A-Z]\w*(?:: .*)?$/;
const MOST_FRAMES = 200;
const LONGEST_MESSAGE = 4000;

function placeIn({ name = '', line, column, endLine, endColumn }: Groups): Place {
  const number = (text: string | undefined): number | undefined => Number(text) || undefined;
  return { name, line: number(line), column: number(column), endLine: number(endLine), endColumn: number(endColumn) };
}

function messageIn(groups: Groups, { source, severity = 'error' }: Omit<Format, 'pattern'>): Message {
  const code = groups.code ?? groups.option;
  return {
    severity: (groups.severity?.toLowerCase() as Severity | undefined) ?? severity,
    message: groups.text ?? '',
    source: code?.startsWith('TS') ? 'tsc' : source,
    code,
    places: groups.name ? [placeIn(groups)] : [],
    project: groups.project,
  };
}

export interface ParsedLine {
  /** A message that this line starts or completes. The next lines may still add to its text. */
  message?: Message;
  /** The file that this line names. */
  name?: string;
}

/** Reads one program's output, a line at a time. */
export function createMessageParser(): (line: string) => ParsedLine {
  /** The message that the next line may continue, and what such a line looks like. */
  let open: { message: Message; continuation: RegExp; reach: number } | undefined;
  let rustHeading: Groups | undefined;
  let frames: Place[] = [];

  function continues(line: string): boolean {
    const more = open?.continuation.exec(line)?.[1];
    if (open && more && open.message.message.length < LONGEST_MESSAGE) open.message.message += `\n${more}`;
    else if (open && --open.reach <= 0) open = undefined;
    if (more && open?.continuation === RUST_LABEL) open = undefined;
    return more !== undefined;
  }

  function parseRust(line: string): ParsedLine | undefined {
    const heading = rustHeading;
    const place = RUST_PLACE.exec(line)?.groups;
    rustHeading = RUST_HEADING.exec(line)?.groups;
    if (rustHeading) open = undefined;
    if (!place || !heading) return place && { name: place.name };
    const message = messageIn({ ...heading, ...place }, { source: place.name?.endsWith('.rs') ? 'rustc' : undefined });
    // The words under the marked code, such as "expected `u32`, found `&str`", say more than the heading.
    open = { message, continuation: RUST_LABEL, reach: 8 };
    return { message, name: place.name };
  }

  function parsePython(line: string): ParsedLine | undefined {
    const frame = PYTHON_FRAME.exec(line)?.groups;
    if (frame) {
      frames = [placeIn(frame), ...frames.slice(0, MOST_FRAMES)];
      return { name: frame.name };
    }
    if (frames.length === 0 || /^\s/.test(line)) return undefined;
    const places = frames;
    frames = [];
    return PYTHON_EXCEPTION.test(line)
      ? { message: { severity: 'error', message: line, source: 'python', places } }
      : undefined;
  }

  function parseOneLine(line: string): ParsedLine | undefined {
    for (const each of line.includes(': ') ? FORMATS : []) {
      const groups = each.pattern.exec(line)?.groups;
      if (!groups) continue;
      const message = messageIn(groups, each);
      const continuation = { tsc: /^ {2}(\s*\S.*)$/, go: /^\t(.+)$/ }[message.source ?? ''];
      open = continuation && { message, continuation, reach: 1 };
      return { message, name: groups.name };
    }
    return undefined;
  }

  return (line) => (continues(line) ? {} : (parseRust(line) ?? parsePython(line) ?? parseOneLine(line) ?? {}));
}
