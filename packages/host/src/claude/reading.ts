import { normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FileVersion } from '@codalus/broker';
import { buildOutputPart, screenMessage } from '@codalus/chat';
import { cleared, sliceRedacted } from '@codalus/gate';
import type { ToolAnswer } from '@codalus/mcp/serve';
import { baseName, CodalusError, type Diagnostic, isInside, type Severity } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import { answerWith, noWindow } from '../mcp-server/answers.ts';
import type { Asking } from '../mcp-server/asking.ts';
import { brokerPart } from '../parts/broker.ts';
import { editorsPart } from '../parts/editors.ts';
import { ideStatePart } from '../parts/ide-state.ts';
import { stagePart } from '../parts/stage.ts';
import { workspacePart } from '../parts/workspace.ts';

type Looking = Pick<Asking, 'context' | 'gate' | 'folder'>;

interface Position {
  line: number;
  character: number;
}

/** In Claude Code's terms, with lines counted from 0. Its text and path have passed the gate. */
export interface Selection {
  text: string;
  filePath: string;
  selection: { start: Position; end: Position; isEmpty: boolean };
}

const MOST_MESSAGES = 200;
const LONGEST_MESSAGE = 2000;
const LONGEST_SELECTION = 30_000;
const SEVERITIES: Record<Severity, string> = { error: 'Error', warning: 'Warning', info: 'Info', hint: 'Hint' };

/** For a value whose texts have each passed the gate, or are Codalus's own. */
export async function asJson({ gate }: Looking, value: unknown): Promise<ToolAnswer> {
  return { text: (await gate.clearAnswer(JSON.stringify(value))).text };
}

async function clearPath({ gate }: Looking, path: string): Promise<string> {
  return (await gate.clear(normalize(path))).text;
}

/** Claude Code compares these with `file://` and a plain path, so nothing in them is escaped. */
const uriOf = (path: string): string => `file://${path}`;

/** The file that a path or an address names, escaped or not. */
function pathsIn(given: string): string[] {
  const plain = given.replace(/^file:\/\//, '');
  try {
    return [plain, fileURLToPath(given)].map((path) => toContractPath(path));
  } catch {
    return [toContractPath(plain)];
  }
}

/** Refuses a file that is outside the folder, or never sent. */
export async function admitted({ context }: Looking, given: string, purpose: 'read' | 'change'): Promise<FileVersion> {
  const broker = await context.use(brokerPart);
  return broker.read(broker.resolve(given), purpose);
}

async function onlySent({ gate, folder }: Looking, paths: readonly string[]): Promise<string[]> {
  const inside = paths.filter((path) => isInside(folder, path));
  const verdicts = await gate.judgeAll(inside);
  return inside.filter((_, index) => verdicts[index]?.sent);
}

/** Nothing while no file is active, or the active one is never sent. */
export async function selectionNow(looking: Looking): Promise<Selection | undefined> {
  const active = (await looking.context.use(editorsPart).ask())?.active;
  if (!active || (await onlySent(looking, [active.path])).length === 0) return undefined;
  const view = await looking.gate.view(active.path);
  const { text } = sliceRedacted(view.redacted, { start: active.from, end: active.to });
  // Columns are counted in the redacted text, where they tell nothing of a secret's length.
  function positionAt(offset: number): Position {
    const lines = sliceRedacted(view.redacted, { start: 0, end: offset }).text.split('\n');
    return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
  }
  const isEmpty = active.from === active.to;
  const cut = text.length > LONGEST_SELECTION ? `${text.slice(0, LONGEST_SELECTION).toWellFormed()}\n… (cut)` : text;
  return {
    text: isEmpty ? '' : cut,
    filePath: await clearPath(looking, active.path),
    selection: { start: positionAt(active.from), end: positionAt(active.to), isEmpty },
  };
}

export async function selection(asking: Asking): Promise<ToolAnswer> {
  const now = await selectionNow(asking);
  return asJson(asking, now ? { success: true, ...now } : { success: false, message: 'No shared file is active.' });
}

export async function openEditors(asking: Asking): Promise<ToolAnswer> {
  const { context } = asking;
  const [report, { documents }] = await Promise.all([context.use(editorsPart).ask(), context.use(workspacePart)]);
  if (!report) throw noWindow();
  const tabs = (await onlySent(asking, report.open)).map(async (path) => {
    const name = await clearPath(asking, path);
    const isDirty = documents.unsaved().includes(path);
    return { uri: uriOf(name), label: baseName(toContractPath(name)), isActive: path === report.active?.path, isDirty };
  });
  return asJson(asking, { tabs: await Promise.all(tabs) });
}

export async function folders(asking: Asking): Promise<ToolAnswer> {
  const path = await clearPath(asking, asking.folder);
  const only = { name: baseName(toContractPath(path)), uri: uriOf(path), path };
  return asJson(asking, { success: true, folders: [only], rootPath: path });
}

function rangeOf({ line = 1, column = 1, endLine = line, endColumn = column }: Diagnostic): object {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

export async function diagnostics(asking: Asking, uri?: string): Promise<ToolAnswer> {
  const { context, gate } = asking;
  const wanted = uri ? pathsIn(uri) : undefined;
  const listed = context
    .use(ideStatePart)
    .diagnostics()
    .filter(({ path }) => wanted?.includes(path) ?? true);
  const sent = new Set(await onlySent(asking, [...new Set(listed.map(({ path }) => path))]));
  const kept = listed
    .filter(({ path }) => sent.has(path))
    .sort((one, other) => Number(other.severity === 'error') - Number(one.severity === 'error'))
    .slice(0, MOST_MESSAGES);
  const clear = async (text = ''): Promise<string> => (await gate.clear(text)).text.slice(0, LONGEST_MESSAGE);
  const files = [...new Set(kept.map(({ path }) => path))].map(async (path) => {
    const view = await gate.view(path).catch(() => undefined);
    const own = kept
      .filter((each) => each.path === path)
      .map(async (each) => ({
        message: await clear(screenMessage(each, view)),
        severity: SEVERITIES[each.severity],
        range: rangeOf(each),
        source: await clear(each.source),
        code: each.code && (await clear(each.code)),
      }));
    return { uri: uriOf(await clearPath(asking, path)), diagnostics: await Promise.all(own) };
  });
  return asJson(asking, await Promise.all(files));
}

export async function failedBuild(asking: Asking): Promise<ToolAnswer> {
  const { settings } = await asking.context.use(workspacePart);
  if (!settings.get('ai.claudeCode.shareFailedBuild'))
    return answerWith(asking, [], cleared`The user doesn't share this.`);
  const ide = asking.context.use(ideStatePart);
  const part = (await ide.lastBuild())?.outcome === 'failed' && (await buildOutputPart(ide));
  return answerWith(asking, part ? [part] : [], cleared`The last build didn't fail, or there has been none.`);
}

export async function isDirty(asking: Asking, given: string): Promise<ToolAnswer> {
  const [{ path }, { documents }] = await Promise.all([
    admitted(asking, given, 'read'),
    asking.context.use(workspacePart),
  ]);
  return asJson(asking, { success: true, isDirty: documents.unsaved().includes(path), isUntitled: false });
}

export async function openFile(asking: Asking, given: string, startText?: string): Promise<ToolAnswer> {
  const stage = asking.context.use(stagePart);
  const { path, exists, text } = await admitted(asking, given, 'read');
  if (!exists) throw new CodalusError('missing', `${given} doesn't exist.`);
  if (!stage.isWatched()) throw noWindow();
  const start = startText ? text.indexOf(startText) : -1;
  stage.reveal(path, start < 0 ? undefined : text.slice(0, start).split('\n').length);
  return { text: cleared`Opened.` };
}
