import type { Broker } from '@codalus/broker';
import type { IdeState } from '@codalus/chat';
import type { Cleared, FileView, Gate } from '@codalus/gate';
import { CodalusError, displayPath, type Shown, type StepLocation } from '@codalus/protocol';
import type { Processes } from '@codalus/system';
import type { Languages } from '@codalus/toolchain/languages';
import type { Workspace } from '@codalus/workspace';
import type { Repository } from '@codalus/workspace/git';

/** Where agents show code to the user. */
export interface Stage {
  /** Whether there is a window. */
  isWatched(): boolean;
  current(): Shown;
  show(shown: Shown): void;
  reveal(path: string, line?: number): void;
}

/** What the tools that change no file have to work with. */
export interface Sources {
  workspace: Workspace;
  gate: Gate;
  broker: Broker;
  processes: Processes;
  ide: IdeState;
  stage: Stage;
  /** Fails in plain words where there is none. */
  repository(): Promise<Repository>;
  /** Starts no server by itself. */
  languages(): Promise<Languages>;
}

/** The most characters in one result. Every later request repeats it. */
export const RESULT_CHARACTERS = 40_000;

/** The absolute path for one that a model wrote, which may name a folder. */
export function resolvePath({ broker }: Sources, path = '.'): string {
  return broker.resolve(path.replace(/(?<=[^/])\/+$/, '') || '.');
}

export function locationsOf(sources: Sources, path: string | undefined, line?: number): StepLocation[] {
  return path === undefined ? [] : [{ path: resolvePath(sources, path), line }];
}

export function nameOf({ workspace }: Sources, path: string): string {
  return displayPath(workspace.folder, path) || '.';
}

/** Refuses a file or folder that is never sent, before anything is learnt about it. */
export async function admit(sources: Sources, path: string): Promise<void> {
  const verdict = await sources.gate.judge(path);
  if (!verdict.sent) throw new CodalusError('never-sent', `${nameOf(sources, path)} is never sent: ${verdict.reason}.`);
}

export async function onlySent({ gate }: Sources, paths: readonly string[]): Promise<string[]> {
  const verdicts = await gate.judgeAll(paths);
  return paths.filter((_, index) => verdicts[index]?.sent);
}

/** The views of those of the files that may be sent and can be read. */
export async function viewsOf({ gate }: Sources, paths: Iterable<string>): Promise<Map<string, FileView>> {
  const views = await Promise.all([...new Set(paths)].map((path) => gate.view(path).catch(() => undefined)));
  return new Map(views.flatMap((view) => (view ? [[view.path, view] as const] : [])));
}

/** A file's name as a model may read it. */
export async function clearName(sources: Sources, path: string): Promise<Cleared> {
  return (await sources.gate.clear(nameOf(sources, path))).text;
}

/**
 * For a result that is laid out from cleared pieces alone: lines of views, names and the tool's own words. Redacting
 * it afresh, with no file to go by, would hide text that the model needs to see as an edit will match it.
 */
export async function laidOut({ gate }: Sources, text: string): Promise<Cleared> {
  return (await gate.clearAnswer(text)).text;
}

export function shortened(line: string, most: number): string {
  return line.length > most ? `${line.slice(0, most).toWellFormed()}… (${line.length - most} more characters)` : line;
}
