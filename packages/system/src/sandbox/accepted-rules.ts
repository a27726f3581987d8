import { baseName, isInside, joinPath } from '@codalus/protocol';
import { resolveLinks, statePath } from '../storage/locations.ts';
import { type StateFile, stateFile } from '../storage/state-file.ts';

/** The text of each rule file in a workspace, by its path. A `.git` has an empty one. */
export type RuleTexts = Record<string, string>;

/** A folder's rules as they were before sandboxed code ran in it. */
export interface AcceptedRules {
  texts: RuleTexts;
  /** The sandboxes that are open, each as `PID-NAME`. */
  runs: string[];
}

/** By real folder. An entry lasts while sandboxed code runs there, and afterwards while a loosening waits. */
export type AcceptedByFolder = Record<string, AcceptedRules>;

const isTable = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);

function parse(value: unknown): AcceptedByFolder {
  if (!isTable(value)) throw new TypeError('Not a table');
  const entries = value as AcceptedByFolder;
  for (const { texts, runs } of Object.values(entries)) {
    if (!isTable(texts) || !Array.isArray(runs)) throw new TypeError("Not a folder's rules");
    if (![...Object.values(texts), ...runs].every((each) => typeof each === 'string')) throw new TypeError('Not text');
  }
  return entries;
}

/** It is on disk, so that it outlasts a crash and binds every window and command. */
export function acceptedRulesFile(userDataDir: string): StateFile<AcceptedByFolder> {
  return stateFile(statePath(userDataDir, 'accepted-rules.json'), {
    version: 1,
    schema: { parse },
    empty: {},
    failsClosed: true,
  });
}

/** Undefined when the file counts as it is. Otherwise its accepted text, which is undefined if it is new. */
export function acceptedVersion(all: AcceptedByFolder, realPath: string): { text: string | undefined } | undefined {
  const covering = Object.entries(all).find(([folder]) => isInside(folder, realPath));
  return covering && { text: covering[1].texts[realPath] };
}

function patternsIn(text = ''): string[] {
  return text.split(/[\r\n]+/).filter((line) => line !== '' && !line.startsWith('#'));
}

/** Only patterns that are added at the end, and that exclude, are sure to uncover nothing. */
export function mayLoosen(path: string, before: string | undefined, now: string | undefined): boolean {
  if (before === now) return false;
  if (!baseName(path).endsWith('ignore')) return true;
  const [old, current] = [patternsIn(before), patternsIn(now)];
  return (
    old.some((line, index) => current[index] !== line) || current.slice(old.length).some((line) => line[0] === '!')
  );
}

/**
 * Whether this `.git` or settings file came or changed while sandboxed code ran, and the user hasn't accepted it.
 * Nothing that it names may be run. Read the file first, and pass its text: a `.git` has none.
 */
export async function awaitsAcceptance(userDataDir: string, path: string, text = ''): Promise<boolean> {
  const all = await acceptedRulesFile(userDataDir).read();
  if (Object.keys(all).length === 0) return false;
  const [, folder = '', name = ''] = /^(.*?)\/(\.git|\.codalus\/settings\.json)$/.exec(path) ?? [];
  const version = acceptedVersion(all, joinPath(await resolveLinks(folder || '/'), name));
  const lines = (each?: string): string | undefined => each?.replace(/\r\n?/g, '\n');
  return version !== undefined && lines(version.text) !== lines(text);
}
