import { rangeOfLines } from '@codalus/broker';
import type { ContextPart } from '@codalus/gate';
import { CodalusError, type ContextRequest, codeOf, type LeftOut, labelOf } from '@codalus/protocol';
import type { ContextSources } from '../context.ts';
import { autoCharacters, isSummarised } from './detail.ts';
import { folderLabel, gatherFolder } from './folders.ts';

/** What the user attaches by hand. When one can't be had, it is left out and named, and the question still goes. */
type Mention = Extract<ContextRequest, { kind: 'file' | 'folder' | 'symbol' | 'upload' | 'resource' | 'diff' }>;

type Of<Kind extends Mention['kind']> = Extract<Mention, { kind: Kind }>;

async function gatherFile({ workspace, gate }: ContextSources, { path, detail }: Of<'file'>): Promise<ContextPart> {
  try {
    const wholeText = await workspace.documents.read(path);
    return { kind: isSummarised(workspace, detail, wholeText.length) ? 'outline' : 'file', path, wholeText };
  } catch (error) {
    // An agent may have a tool that opens a PDF or an archive, so one that was attached by hand goes as its path.
    if (detail && codeOf(error) === 'binary' && (await gate.judge(path)).sent) {
      const label = labelOf(workspace.folder, path);
      return { kind: 'items', label, items: [{ path, text: `${label} is not text, so only its path is given.` }] };
    }
    // The gate says why a file can't be read, in its list of what was left out.
    return { kind: 'file', path };
  }
}

async function gatherSymbol({ workspace }: ContextSources, request: Of<'symbol'>): Promise<ContextPart> {
  const text = await workspace.documents.read(request.path);
  const { from, to } = rangeOfLines(text, { first: request.first - 1, last: request.last - 1 });
  if (!text.slice(from, to).includes(request.name))
    throw new CodalusError('stale', `${request.name} has moved; attach it again`);
  const outlined = isSummarised(workspace, request.detail, to - from);
  // Without the whole text, Apply… doesn't take it for the editor's selection, which any block would replace.
  return { kind: outlined ? 'outline' : 'selection', path: request.path, from, to };
}

function gatherUpload({ workspace, ide }: ContextSources, { id, detail }: Of<'upload'>): ContextPart {
  const upload = ide.upload(id);
  if (!upload) throw new CodalusError('gone', 'Codalus no longer holds it; attach it again');
  if (upload.kind === 'picture') return upload;
  if (upload.kind === 'upload') return { ...upload, outlined: isSummarised(workspace, detail, upload.text.length) };
  // The end of a program's output says most about it.
  const limits = { summary: 2000, auto: autoCharacters(workspace), full: Number.POSITIVE_INFINITY };
  return { ...upload, limit: limits[detail ?? 'auto'] };
}

async function gatherResource({ workspace, ide }: ContextSources, request: Of<'resource'>): Promise<ContextPart> {
  const { text, paths } = await ide.resource(request.server, request.uri);
  const outlined = isSummarised(workspace, request.detail, text.length);
  return { kind: 'items', label: mentionLabel(undefined, request), items: [{ text, paths }], outlined };
}

async function gatherDiff(
  { workspace, ide }: ContextSources,
  { of, detail = 'auto' }: Of<'diff'>,
  leftOut: LeftOut[],
): Promise<ContextPart[]> {
  const most = workspace.settings.get('ai.chat.maxContextCharacters');
  const limits = { summary: 6000, auto: autoCharacters(workspace), full: most };
  const diff = await ide.diff(of, Math.min(most, limits[detail]));
  leftOut.push(...diff.leftOut.map(({ label, reason }) => ({ label, reason })));
  return diff.parts.map(({ label, text, mentions }) => ({ kind: 'items', label, items: [{ text, paths: mentions }] }));
}

export async function gatherMention(
  sources: ContextSources,
  request: Mention,
  leftOut: LeftOut[],
): Promise<ContextPart[]> {
  switch (request.kind) {
    case 'file':
      return [await gatherFile(sources, request)];
    case 'folder':
      return gatherFolder(sources, request.path, request.detail ?? 'auto', leftOut);
    case 'symbol':
      return [await gatherSymbol(sources, request)];
    case 'upload':
      return [gatherUpload(sources, request)];
    case 'resource':
      return [await gatherResource(sources, request)];
    case 'diff':
      return gatherDiff(sources, request, leftOut);
  }
}

export function mentionLabel(folder: string | undefined, request: Mention): string {
  switch (request.kind) {
    case 'file':
      return labelOf(folder, request.path);
    case 'folder':
      return folderLabel(folder, request.path);
    case 'symbol':
      return `${labelOf(folder, request.path)}:${request.first}`;
    case 'upload':
      return request.name;
    case 'resource':
      return `${request.server}: ${request.uri}`;
    case 'diff':
      return request.of === 'branch' ? 'Branch diff' : 'Uncommitted changes';
  }
}
