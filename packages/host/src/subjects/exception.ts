import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { rangeOfLines } from '@codalus/broker';
import { withoutSecretsOf } from '@codalus/chat';
import type { ContextPart, IdeItem } from '@codalus/gate';
import { CodalusError, type DebugException, type DebugFrame, labelOf } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import { fileOf, pathSpeller, stackLines } from '@codalus/toolchain/debug';
import { isLibrary } from '@codalus/toolchain/tests';
import type { HostContext } from '../context.ts';
import { debuggerPart } from '../parts/debugger.ts';
import { gatePart } from '../parts/gate.ts';
import { workspacePart } from '../parts/workspace.ts';
import { fileBehind, shownOrigin } from './frame-files.ts';

const MOST_FRAMES = 40;
const LINES_AROUND = 20;
const LONGEST_MESSAGE = 4000;
const MOST_NAMES = 400;
/** In quotes, before a colon, as an address, and as a word. Each is sought by itself, since one may hold another. */
const NAME_FORMS = [
  /(?<=["'`])[^"'`\n]+(?=["'`])/g,
  /^[^\n]+?(?=: )/gm,
  /\bfile:\/\/\/(?:[a-z]:)?[^\s"'`():,]+/gi,
  /(?:\b[a-z]:)?[^\s"'`():,]+/gi,
  // Without the mark that ends its sentence.
  /(?<![^\s"'`(])[^\s"'`(),]+(?=[.;!?](?!\S))/g,
];

const PYTHON_LIBRARY = /\/(lib(64)?\/python\d[\d.]*|Lib)\/(?!(site|dist)-packages\/)/;

/** Python's and Go's own code lies in files outside the workspace. Like Node's, which lies in none, it holds no data. */
function standardLibraryAmong(outside: readonly string[], frames: readonly DebugFrame[]): string[] {
  const runtime = frames.find(({ name, path }) => name.startsWith('runtime.') && path?.includes('/src/runtime/'));
  const goSources = runtime?.path?.replace(/(?<=\/src\/)runtime\/.*/, '');
  return outside.filter((file) => PYTHON_LIBRARY.test(file) || (goSources && file.startsWith(goSources)));
}

function chainOf(exception: DebugException | undefined): DebugException[] {
  return exception ? [exception, ...chainOf(exception.cause)] : [];
}

/** The files that a message names, as one about a file that couldn't be parsed does. */
export async function filesInMessage(message: string, folder = '/'): Promise<string[]> {
  const words = NAME_FORMS.flatMap((form) => message.match(form) ?? []).map((word) => fileOf(word) ?? word);
  const names = [...new Set(words)].filter((word) => /[./\\]/.test(word)).slice(0, MOST_NAMES);
  const paths = names.flatMap((name) => (/^[\\/]{2}(?!\/)|\0/.test(name) ? [] : toContractPath(resolve(folder, name))));
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return paths.filter((_, index) => stats[index]?.isFile());
}

function codeAround({ path = '', line }: DebugFrame, wholeText: string): ContextPart {
  const lines = { first: Math.max(0, line - 1 - LINES_AROUND), last: line - 1 + LINES_AROUND };
  return { kind: 'selection', path, wholeText, ...rangeOfLines(wholeText, lines) };
}

/** The exception, its stack, the call stack and the code around the statement. No variable's value goes. */
export async function gather(context: HostContext, id: string): Promise<ContextPart[]> {
  const [debug, gate, { folder, documents }] = await Promise.all([
    context.use(debuggerPart),
    context.use(gatePart),
    context.use(workspacePart),
  ]);
  const stop = debug.exceptionStop(id);
  if (!stop) throw new CodalusError('missing', 'That exception is no longer known. Debug the program again.');
  const spell = await pathSpeller(folder);
  const frameItem = (name: string, path: string | undefined, origin: string | undefined, line: number): IdeItem => ({
    path: path ?? fileBehind(origin, folder),
    text: `${name || '(anonymous)'} at ${path ? labelOf(folder, path) : shownOrigin(origin ?? 'unknown')}:${line}`,
  });

  const calls = stop.frames.map(({ name, path, origin, line }) => frameItem(name, path, origin, line));
  const chain = await Promise.all(
    chainOf(stop.exception).map(async (exception) => ({
      ...exception,
      named: await filesInMessage(exception.message, folder),
      places: stackLines(exception.stack).map(({ name, source, line }) => {
        const isInNoFile = /^([\w+-]{2,}:|<)/.test(source);
        const path = fileOf(source) ?? (isInNoFile ? undefined : toContractPath(resolve(folder ?? '/', source)));
        return frameItem(name, path && spell(path), source, line);
      }),
    })),
  );
  const filesOf = (items: readonly IdeItem[]): string[] => items.flatMap(({ path }) => path ?? []);
  const files = [
    ...new Set([...filesOf(calls), ...chain.flatMap(({ named, places }) => [...named, ...filesOf(places)])]),
  ];
  const verdicts = await gate.checkRules(files);
  const hidden = files.filter((_, index) => !verdicts[index]?.sent);
  const open = files.filter((file) => !hidden.includes(file));
  const views = await Promise.all(open.slice(0, MOST_FRAMES).map((file) => gate.view(file).catch(() => [])));

  // A message may repeat what any caller passed on, or what a cause said. A dependency that only calls holds no data.
  const outside = files.filter((_, index) => verdicts[index]?.sent === false && verdicts[index].rule === 'outside');
  const standard = standardLibraryAmong(outside, stop.frames);
  const innermost = (items: readonly IdeItem[]): unknown => filesOf(items).find((file) => !standard.includes(file));
  const origins = [innermost(calls), ...chain.flatMap(({ named, places }) => [innermost(places), ...named])];
  const withheldFor = hidden.find(
    (file) => origins.includes(file) || !(standard.includes(file) || isLibrary(file, folder ?? '/')),
  );
  const described = chain.flatMap(({ name, message, uncaught, places }, index): IdeItem[] => {
    const how = index > 0 ? 'Caused by' : uncaught ? 'Uncaught' : 'Thrown';
    const text = withoutSecretsOf(message, views.flat());
    const whole = text.length > LONGEST_MESSAGE ? 'The message is too long to show.' : `Message: ${text}`;
    return [
      { text: `${how}: ${withheldFor && !/^[\w.$]*(Error|Exception)$/.test(name) ? 'an exception' : name}` },
      ...(withheldFor ? [{ path: withheldFor, text: '' }, { text: 'Its message is withheld.' }] : [{ text: whole }]),
      ...places.slice(0, MOST_FRAMES).map((place) => ({ ...place, text: `  ${place.text}` })),
    ];
  });

  const visible = stop.frames.filter(({ path }) => path && open.includes(path));
  const frame = visible.find(({ library }) => !library) ?? visible[0];
  const wholeText = frame?.path && (await documents.read(frame.path).catch(() => undefined));
  return [
    { kind: 'items', label: 'Exception', items: described },
    { kind: 'items', label: 'Call stack, innermost first', items: calls.slice(0, MOST_FRAMES) },
    ...(frame && wholeText ? [codeAround(frame, wholeText)] : []),
  ];
}
