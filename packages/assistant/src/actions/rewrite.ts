import { type Broker, type FileVersion, indentOf, type Placement, placeCodeBlock, type Range } from '@codalus/broker';
import type { ClearedContext } from '@codalus/gate';
import { CodalusError, labelOf } from '@codalus/protocol';
import type { Gathering } from './action.ts';

// What the actions share that have a model write a part of a file anew.

const FENCE = /^([ \t]*)(`{3,}|~{3,}(?!~))[^`\n]*\n/m;
/** Indented this much further than the opening one, a fence is a part of the code. */
const NESTED_INDENT = 4;

/**
 * The code in an answer's first fenced block, or undefined if it has none. `closed` is false while the block still
 * streams. With `holdsFences`, the code may have bare fences of its own, so the block ends at the answer's last one.
 */
export function codeIn(answer: string, holdsFences = false): { text: string; closed: boolean } | undefined {
  const opening = FENCE.exec(answer);
  if (!opening) return undefined;
  const [, indent = '', fence = ''] = opening;
  const lines = answer.slice(opening.index + opening[0].length).split(/\r?\n/);
  const isFence = (line: string): boolean =>
    line.trim().startsWith(fence) && indentOf(line).length < indent.length + NESTED_INDENT;
  const isBare = (line: string): boolean => isFence(line) && /^(`+|~+)$/.test(line.trim());
  let inner = 0;
  const end = holdsFences
    ? lines.findLastIndex(isBare)
    : lines.findIndex((line) => {
        if (isFence(line)) inner += isBare(line) ? -1 : 1;
        return inner < 0;
      });
  return { text: lines.slice(0, end < 0 ? undefined : end).join('\n'), closed: end >= 0 };
}

/** `codeIn`, for an answer that stands for this text. */
export function rewriteIn(answer: string, replaced: string): ReturnType<typeof codeIn> {
  return codeIn(answer, FENCE.test(`${replaced}\n`));
}

/** A range of a file, past the gate. It is refused rather than cut, as the answer will replace all of it. */
export async function clearRange(
  { gate, workspace, room }: Gathering,
  { path, original }: FileVersion,
  range: Range,
): Promise<ClearedContext> {
  const context = await gate.clearContext([{ kind: 'selection', path, wholeText: original, ...range }], room);
  const name = labelOf(workspace.folder, path);
  const [leftOut] = context.leftOut;
  if (leftOut) throw new CodalusError('never-sent', `${name} is not sent: ${leftOut.reason}.`);
  if (context.parts[0]?.cut) throw new CodalusError('too-long', `That part of ${name} is too long for the model.`);
  return context;
}

/** Where the code goes in the file as it is now, indented to fit. Fails with `stale` if that range has changed. */
export function placeRewrite(broker: Broker, asked: FileVersion, range: Range, code: string): Promise<Placement> {
  const selection = { path: asked.path, cut: false, versions: [{ text: asked.original, range }] };
  return placeCodeBlock(broker, { info: '', text: code, closed: true }, { selection, files: [] });
}
