import { indentationLevel, indentOf } from '@codalus/broker';
import type { ViewEdit } from '@codalus/gate';
import { CodalusError } from '@codalus/protocol';

/** Where some lines are in a file. */
export interface LineMatch {
  /** Counted from 0. */
  start: number;
  exact: boolean;
}

const MOST_NAMED_LINES = 10;

/** Documents have LF line breaks and no byte order mark, whatever the file has. */
export function normalised(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

const squeezed = (line: string): string => line.trim().replace(/[ \t]+/g, ' ');

/** Every start of `wanted` in `lines`, overlapping ones too, in linear time. */
function startsOf(lines: readonly string[], wanted: readonly string[]): number[] {
  const fallback = [0];
  const advance = (matched: number, line: string | undefined): number => {
    let length = matched;
    while (length > 0 && wanted[length] !== line) length = fallback[length - 1] ?? 0;
    return wanted[length] === line ? length + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) fallback.push(advance(fallback[at - 1] ?? 0, wanted[at]));
  const starts: number[] = [];
  let matched = 0;
  for (const [index, line] of lines.entries()) {
    matched = advance(matched, line);
    if (matched === wanted.length) starts.push(index + 1 - matched);
  }
  return starts;
}

/** Pairs of the model's indentation and the file's. Undefined unless both nest the lines in the same way. */
function indentations(found: readonly string[], wanted: readonly string[]): [string, string][] | undefined {
  const pairs = wanted.flatMap((line, index): [string, string][] =>
    line.trim() === '' ? [] : [[indentOf(line), indentOf(found[index] ?? '')]],
  );
  const width = (indent: string): number => indent.replaceAll('\t', '    ').length;
  const agree = (some: [string, string][]): boolean =>
    some
      .toSorted((a, b) => width(a[0]) - width(b[0]))
      .every(([model, file], index, sorted) => {
        const [lastModel, lastFile] = sorted[index - 1] ?? [model, file];
        return Math.sign(width(model) - width(lastModel)) === Math.sign(width(file) - width(lastFile));
      });
  if (agree(pairs)) return pairs;
  // A model often starts its text at the first word of a line.
  return pairs[0]?.[0] === '' && agree(pairs.slice(1)) ? pairs.slice(1) : undefined;
}

/** The exact places of `wanted`, or, if there are none, those that differ in spaces and tabs alone. */
export function findLines(lines: readonly string[], wanted: readonly string[], from = 0): LineMatch[] {
  const exact = startsOf(lines, wanted).filter((start) => start >= from);
  if (exact.length > 0 || wanted.every((line) => line.trim() === '')) {
    return exact.map((start) => ({ start, exact: true }));
  }
  const loose = startsOf(lines.map(squeezed), wanted.map(squeezed)).filter((start) => start >= from);
  const [only] = loose;
  const fits = loose.length !== 1 || indentations(lines.slice(only, (only ?? 0) + wanted.length), wanted);
  return fits ? loose.map((start) => ({ start, exact: false })) : [];
}

/** What one level is on each side, where the matched lines or else the whole texts show it. */
function levels(pairs: [string, string][], written: string[], file: readonly string[]): [string, string] | undefined {
  const [[model, real] = ['', ''], ...deeper] = pairs.toSorted((a, b) => a[0].length - b[0].length);
  const next = deeper.find(([indent]) => indent !== model);
  if (next?.[0].startsWith(model) && next[1].startsWith(real)) {
    const step: [string, string] = [next[0].slice(model.length), next[1].slice(real.length)];
    if (step.every((each) => each !== '' && each !== ' ')) return step;
  }
  const fileLevel = real.startsWith('\t') ? '\t' : indentationLevel(file.slice(0, 2000));
  const modelLevel = indentationLevel(written.map((line) => (line.startsWith(model) ? line.slice(model.length) : '')));
  const level = modelLevel ?? indentationLevel(written);
  return level && fileLevel ? [level, fileLevel] : undefined;
}

/** The model's new lines, indented as the file is where `wanted` was found. A line that stays keeps its own bytes. */
export function fitLines(file: readonly string[], match: LineMatch, wanted: string[], lines: string[]): string[] {
  if (match.exact) return lines;
  const found = file.slice(match.start, match.start + wanted.length);
  const pairs = indentations(found, wanted) ?? [];
  const startsAtWord = pairs.length < wanted.filter((line) => line.trim() !== '').length;
  const [modelLevel, fileLevel] = levels(pairs, [...wanted, ...lines], file) ?? [];
  const kept = new Map<string, string[]>();
  for (const [index, line] of wanted.entries()) kept.set(line, [...(kept.get(line) ?? []), found[index] ?? line]);
  const converted = (indent: string): string => (modelLevel ? indent.replaceAll(modelLevel, fileLevel ?? '') : indent);
  const deepestFirst = [...new Map(pairs)].sort((a, b) => b[0].length - a[0].length);

  return lines.map((line, index) => {
    const same = kept.get(line)?.shift();
    if (same !== undefined || line.trim() === '') return same ?? '';
    const indent = indentOf(line);
    const words = line.slice(indent.length);
    if (startsAtWord && index === 0 && indent === '') return indentOf(found[0] ?? '') + words;
    const within = deepestFirst.find(([model]) => indent.startsWith(model));
    if (within) return within[1] + converted(indent.slice(within[0].length)) + words;
    const [model = '', real = ''] = deepestFirst.at(-1) ?? [];
    if (!model.startsWith(indent)) return line;
    return real.slice(0, Math.max(0, real.length - converted(model.slice(indent.length)).length)) + words;
  });
}

/** `lines` count from 1. Like every failure to match, it quotes nothing of the file. */
export function ambiguity(what: string, name: string, lines: readonly number[], advice: string): CodalusError {
  const named = lines.slice(0, MOST_NAMED_LINES).join(', ') + (lines.length > MOST_NAMED_LINES ? ', …' : '');
  return new CodalusError('ambiguous', `${what} matches ${lines.length} places in ${name} (lines ${named}). ${advice}`);
}

export function noMatch(what: string, name: string): CodalusError {
  const advice = 'Read the file again and copy its lines exactly, without line numbers.';
  return new CodalusError('no-match', `${what} was not found in ${name}. ${advice}`);
}

function offsetsOf(text: string, part: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) offsets.push(at);
  return offsets;
}

function lineNumbers(text: string, offsets: readonly number[]): number[] {
  let [line, counted] = [1, 0];
  return offsets.map((offset) => {
    for (; counted < offset; counted++) if (text[counted] === '\n') line++;
    return line;
  });
}

interface Replacement {
  oldText: string;
  newText: string;
  /** Replaces every exact match, where otherwise there must be just one. */
  all?: boolean;
}

/** The edit of a file's redacted view that a replacement stands for. */
export function findReplacement(view: string, name: string, replacement: Replacement): ViewEdit {
  const [oldText, newText] = [normalised(replacement.oldText), normalised(replacement.newText)];
  const advice = 'Include more of the lines around it, so that it matches one.';
  const offsets = offsetsOf(view, oldText);
  const [first, last] = [offsets[0], offsets.at(-1)];
  if (first !== undefined && last !== undefined) {
    const overlap = offsets.some((offset, index) => index > 0 && offset < (offsets[index - 1] ?? 0) + oldText.length);
    if (offsets.length > 1 && (overlap || !replacement.all)) {
      throw ambiguity('old_text', name, lineNumbers(view, offsets), advice);
    }
    const range = { start: first, end: last + oldText.length };
    return { range, text: view.slice(range.start, range.end).split(oldText).join(newText) };
  }

  // Line breaks at the edges only say that whole lines are meant.
  const inner = (text: string): string =>
    text
      .slice(oldText.startsWith('\n') && text.startsWith('\n') ? 1 : 0)
      .replace(/\n$/, (end) => (oldText.endsWith(end) ? '' : end));
  const [lines, wanted] = [view.split('\n'), inner(oldText).split('\n')];
  const matches = findLines(lines, wanted);
  const [match] = matches;
  if (!match) throw noMatch('old_text', name);
  if (matches.length > 1) {
    const starts = matches.map(({ start }) => start + 1);
    throw ambiguity('Apart from whitespace, old_text', name, starts, advice);
  }
  const start = lines.slice(0, match.start).reduce((offset, line) => offset + line.length + 1, 0);
  const end = start + lines.slice(match.start, match.start + wanted.length).join('\n').length;
  if (newText === '' && oldText.endsWith('\n'))
    return { range: { start, end: Math.min(view.length, end + 1) }, text: '' };
  return { range: { start, end }, text: fitLines(lines, match, wanted, inner(newText).split('\n')).join('\n') };
}
