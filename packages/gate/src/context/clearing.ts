import {
  CodalusError,
  count,
  displayPath,
  isUntitled,
  joinPath,
  messageOf,
  UNTITLED_PREFIX,
  type Verdict,
} from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import type { Cleared } from '../cleared.ts';
import { oneLine } from '../one-line.ts';
import { type KnownSecrets, type Redacted, redact, sliceRedacted, type TextRange } from '../redaction/index.ts';
import type { FileRules } from '../rules/file-rules.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { keptRange, shareBudget, splitsSurrogatePair } from './budget.ts';
import { outlineText } from './outline.ts';
import type {
  ClearedContext,
  ClearedPart,
  ClearedPicture,
  ContextPart,
  IdeItem,
  LeftOutPart,
  SentPart,
} from './parts.ts';
import { plainText, screenOutput } from './program-output.ts';

export interface ClearingTools {
  workspace: Workspace;
  /** The verdicts for sending a file's text. */
  judge: FileRules;
  /** The file rules alone. They decide about the IDE's own messages, which may go in restricted mode too. */
  rules: FileRules;
  knownSecrets(near: readonly string[]): Promise<KnownSecrets>;
  redactor: Redactor;
}

/** A part that has been judged and redacted, but not yet cut. */
interface WholePart extends Pick<ClearedPart, 'kind' | 'label' | 'path' | 'name' | 'picture' | 'mentions' | 'lines'> {
  redacted: Redacted;
  limit?: number;
}

interface Prepared {
  whole?: WholePart;
  leftOut?: LeftOutPart;
}

const ABOUT_NEVER_SENT = 'about files that are never sent';

/** One spelling for a path, so that what is read is what was judged. */
export function normalPath(path: string): string {
  return isUntitled(path) ? path : toContractPath(path);
}

export function nameOf({ folder }: Workspace, path: string): string {
  return oneLine(isUntitled(path) ? path.slice(UNTITLED_PREFIX.length) : displayPath(folder, normalPath(path)));
}

function linesOf(text: string, { start, end }: TextRange): { first: number; last: number } {
  let first = 1;
  let last = 1;
  // A selection that ends with a line break doesn't reach into the next line.
  for (let at = text.indexOf('\n'); at >= 0 && at < Math.max(start, end - 1); at = text.indexOf('\n', at + 1)) {
    if (at < start) first++;
    last++;
  }
  return { first, last };
}

function selectedRange(text: string, from: number, to: number): TextRange {
  const [start, end] = from <= to ? [from, to] : [to, from];
  if (!(start >= 0 && end <= text.length)) {
    throw new CodalusError('stale', 'the file has changed since the text was selected');
  }
  return {
    start: start - Number(splitsSurrogatePair(text, start)),
    end: end + Number(splitsSurrogatePair(text, end)),
  };
}

/** Made from the redacted whole, so a secret that spans lines can't show in part. */
function outlined({ text, spans: [secret] }: Redacted, name: string, firstLine?: number): Redacted {
  const outline = outlineText(text, name, firstLine);
  const spans = [...outline.matchAll(/\[redacted\]/g)].flatMap(({ 0: mark, index }) =>
    secret ? { ...secret, redactedStart: index, redactedEnd: index + mark.length } : [],
  );
  return { text: outline, spans };
}

const filesOf = ({ path, paths = [] }: IdeItem): readonly string[] => (path === undefined ? paths : [path]);

async function prepare(tools: ClearingTools, part: ContextPart, label: string, known: KnownSecrets): Promise<Prepared> {
  const { workspace, rules, redactor } = tools;
  const { kind } = part;
  const named = { kind, label: redact(label, { known }).text as Cleared };

  if (kind === 'picture') {
    const source = part.path ? { path: normalPath(part.path) } : { name: named.label };
    const picture = part.picture as ClearedPicture;
    return { whole: { ...named, ...source, picture, redacted: { text: '', spans: [] } } };
  }

  if (kind === 'upload') {
    const redacted = await redactor(part.text, { path: part.name, known });
    const whole = { ...named, name: named.label, redacted };
    return { whole: part.outlined ? { ...whole, kind: 'outline', redacted: outlined(redacted, part.name) } : whole };
  }

  if (kind === 'file' || kind === 'outline' || kind === 'selection') {
    const path = normalPath(part.path);
    const text = part.wholeText ?? (await workspace.documents.read(path));
    const redacted = await redactor(text, { path: displayPath(workspace.folder, path), known });
    if (kind === 'file') return { whole: { ...named, path, redacted } };
    const range = selectedRange(text, part.from ?? 0, part.to ?? text.length);
    const [lines, slice] = [linesOf(text, range), sliceRedacted(redacted, range)];
    if (kind === 'selection') return { whole: { ...named, path, lines, redacted: slice } };
    return { whole: { ...named, path, redacted: outlined(slice, path, lines.first) } };
  }

  if (kind === 'output') {
    const { text, mentions, dropped } = await screenOutput(
      plainText(part.text),
      part.folder ?? workspace.folder,
      rules,
    );
    return {
      whole: { ...named, mentions, limit: part.limit, redacted: await redactor(text, { known, isOutput: true }) },
      leftOut: dropped ? { kind, label: `${label}: ${count(dropped, 'line')}`, reason: ABOUT_NEVER_SENT } : undefined,
    };
  }

  const paths = [...new Set(part.items.flatMap(filesOf))];
  const verdicts = await rules(paths);
  const mentions = paths.filter((_, index) => verdicts[index]?.sent);
  const items = part.items.filter((item) => filesOf(item).every((path) => mentions.includes(path)));
  const dropped = part.items.length - items.length;
  // An exception's message, or a build's error, is a program's output too.
  const redacted = await redactor(plainText(items.map(({ text }) => text).join('\n')), { known, isOutput: true });
  const shown = part.outlined ? ({ kind: 'outline', redacted: outlined(redacted, label) } as const) : { redacted };
  return {
    whole: items.length === 0 && dropped > 0 ? undefined : { ...named, mentions, ...shown },
    leftOut: dropped ? { kind, label: `${label}: ${count(dropped, 'item')}`, reason: ABOUT_NEVER_SENT } : undefined,
  };
}

function cut({ redacted, limit: _limit, ...part }: WholePart, limit: number): ClearedPart {
  const secrets = redacted.spans.map((span) => ({ start: span.redactedStart, end: span.redactedEnd }));
  const { start, end } = keptRange(redacted.text, limit, part.kind === 'output' ? 'end' : 'start', secrets);
  return {
    ...part,
    // A copy: a slice would keep the whole file in memory for as long as the conversation lasts.
    text: structuredClone(redacted.text.slice(start, end)) as Cleared,
    fullLength: redacted.text.length,
    cut: end - start < redacted.text.length,
    redactions: secrets.filter((secret) => secret.start >= start && secret.end <= end).length,
  };
}

function contextOf(parts: ClearedPart[], leftOut: LeftOutPart[]): ClearedContext {
  return { parts, leftOut, redactions: parts.reduce((sum, part) => sum + part.redactions, 0) };
}

async function verdictsByPath(judge: FileRules, paths: readonly string[]): Promise<Map<string | undefined, Verdict>> {
  const verdicts = await judge(paths);
  return new Map(verdicts.map((verdict, index) => [paths[index], verdict]));
}

/**
 * A file from outside is judged as if it lay at the top of the workspace. Git's rules aside: they say what a
 * repository doesn't keep, such as any `*.log`, and this file is no part of it.
 */
async function refuseByName({ workspace, rules }: ClearingTools, name: string): Promise<void> {
  const [verdict] = await rules([joinPath(workspace.folder ?? '/', name)]);
  if (!verdict || verdict.sent || verdict.rule === 'gitignore') return;
  if (verdict.rule !== 'outside' || workspace.folder) throw new CodalusError('never-sent', verdict.reason);
}

const pathOf = (part: ContextPart): string | undefined => ('path' in part ? part.path : undefined);

function labelFor(workspace: Workspace, part: ContextPart): string {
  if ('label' in part) return oneLine(part.label);
  if ('name' in part && !pathOf(part)) return oneLine(part.name);
  return nameOf(workspace, pathOf(part) ?? '');
}

export async function clearContext(
  tools: ClearingTools,
  parts: readonly ContextPart[],
  budget: number,
): Promise<ClearedContext> {
  const paths = parts.flatMap((part) => pathOf(part) ?? []);
  const verdicts = await verdictsByPath(tools.judge, paths);
  const wholes: WholePart[] = [];
  const leftOut: LeftOutPart[] = [];
  let known: Promise<KnownSecrets> | undefined;

  for (const part of parts) {
    const path = pathOf(part);
    const label = labelFor(tools.workspace, part);
    const verdict = verdicts.get(path);
    try {
      if (verdict && !verdict.sent) throw new CodalusError('never-sent', verdict.reason);
      if ('name' in part && !path) await refuseByName(tools, part.name);
      known ??= tools.knownSecrets(paths);
      const prepared = await prepare(tools, part, label, await known);
      if (prepared.whole) wholes.push(prepared.whole);
      if (prepared.leftOut) leftOut.push(prepared.leftOut);
    } catch (error) {
      leftOut.push({ kind: part.kind, label, path, reason: messageOf(error) });
    }
  }

  const sizes = wholes.map(({ kind, redacted: { text }, limit = text.length }) => ({
    length: Math.min(text.length, limit),
    first: kind === 'selection',
  }));
  const shares = shareBudget(sizes, budget);
  const sent: ClearedPart[] = [];
  for (const [index, whole] of wholes.entries()) {
    const part = cut(whole, shares[index] ?? 0);
    const { kind, label, path } = part;
    if (part.text !== '' || !part.cut) sent.push(part);
    else
      leftOut.push({
        kind,
        label,
        path,
        reason: `there is no room for it in ${count(budget, 'character')} of context`,
      });
  }
  return contextOf(sent, leftOut);
}

export async function recheck(tools: ClearingTools, parts: readonly SentPart[]): Promise<ClearedContext> {
  if (parts.length === 0) return contextOf([], []);
  const paths = parts.flatMap(({ path }) => path ?? []);
  const mentioned = parts.flatMap(({ mentions }) => mentions ?? []);
  const [files, mentions] = await Promise.all([
    verdictsByPath(tools.judge, paths),
    verdictsByPath(tools.rules, mentioned),
  ]);
  const sent: ClearedPart[] = [];
  const leftOut: LeftOutPart[] = [];
  let known: Promise<KnownSecrets> | undefined;

  for (const part of parts) {
    const { kind, label, path } = part;
    try {
      const verdict = files.get(path);
      if (verdict && !verdict.sent) throw new CodalusError('never-sent', verdict.reason);
      if (part.name) await refuseByName(tools, part.name);
      const hidden = part.mentions?.find((each) => !mentions.get(each)?.sent);
      if (hidden)
        throw new CodalusError('never-sent', `it is about ${nameOf(tools.workspace, hidden)}, which is never sent`);
      known ??= tools.knownSecrets(paths);
      const options = { path: path ? displayPath(tools.workspace.folder, path) : part.name, known: await known };
      const { text, spans } = await tools.redactor(part.text, options);
      const added = spans.filter(
        (span) => part.text.slice(span.start, span.end) !== text.slice(span.redactedStart, span.redactedEnd),
      );
      sent.push({
        ...(part as ClearedPart),
        label: redact(label, { known: options.known }).text as Cleared,
        text: text as Cleared,
        redactions: part.redactions + added.length,
      });
    } catch (error) {
      leftOut.push({ kind, label, path, reason: messageOf(error) });
    }
  }
  return contextOf(sent, leftOut);
}
