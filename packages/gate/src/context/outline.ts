const OUTLINE_CHARACTERS = 6000;
const LONGEST_LINE = 160;
/** With fewer entries than this, the text has no structure worth showing: it is a log, a table or prose. */
const FEWEST_ENTRIES = 3;
const SAMPLE_LINES = 15;

const HEADING = /^(#{1,6}) \S/;
const DECLARATION =
  /^(?:export|pub|public|protected|private|internal|abstract|class|interface|type|struct|enum|trait|impl|def|fn|func|function|namespace|module|package)\b/;
const NO_ENTRY =
  /^(?:[^\p{L}\p{N}_$"'<[]|(?:if|else|elif|for|foreach|while|do|switch|case|default|try|catch|except|finally|return|import|from|await|with|throw)\b)/u;

interface Entry {
  line: number;
  depth: number;
}

const indentOf = (line: string): number => line.search(/\S/);

function headingsIn(lines: readonly string[]): Entry[] {
  let fenced = false;
  return lines.flatMap((text, line) => {
    if (/^(```|~~~)/.test(text)) fenced = !fenced;
    const marks = fenced ? undefined : HEADING.exec(text)?.[1];
    return marks ? { line, depth: marks.length } : [];
  });
}

/** Declarations, and lines with something indented under them, which is how nearly every language shows its shape. */
function declarationsIn(lines: readonly string[]): Entry[] {
  const filled = [...lines.entries()].filter(([, text]) => !/^\s*(\{\s*)?$/.test(text));
  return filled.flatMap(([line, text], index) => {
    const depth = indentOf(text);
    const start = text.slice(depth, depth + LONGEST_LINE);
    const opens = indentOf(filled[index + 1]?.[1] ?? '') > depth;
    return !NO_ENTRY.test(start) && (opens || DECLARATION.test(start)) ? { line, depth } : [];
  });
}

function shortened(text: string): string {
  if (text.length <= LONGEST_LINE) return text;
  return `${text.slice(0, LONGEST_LINE).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A text's shape as numbered lines: as many levels of it as fit, or else its first and last lines. */
export function outlineText(text: string, name: string, firstLine = 1): string {
  const lines = text.trimEnd().split('\n');
  const numbered = (line: number): string => `${line + firstLine}: ${shortened(lines[line]?.trimEnd() ?? '')}`;
  const entries = /\.(md|mdx|markdown)$/i.test(name) ? headingsIn(lines) : declarationsIn(lines);

  if (entries.length < FEWEST_ENTRIES) {
    const ends = [...lines.keys()].filter((line) => line < SAMPLE_LINES || line >= lines.length - SAMPLE_LINES);
    return ends.map(numbered).join('\n');
  }

  let shown: string[] = [];
  for (const deepest of [...new Set(entries.map(({ depth }) => depth))].sort((a, b) => a - b)) {
    const next = entries.filter(({ depth }) => depth <= deepest).map(({ line }) => numbered(line));
    if (shown.length >= FEWEST_ENTRIES && next.join('\n').length > OUTLINE_CHARACTERS) break;
    shown = next;
  }
  let size = 0;
  const kept = shown.filter(({ length }) => {
    size += length + 1;
    return size <= OUTLINE_CHARACTERS;
  });
  return [...kept, ...(kept.length < shown.length ? [`… and ${shown.length - kept.length} more`] : [])].join('\n');
}
