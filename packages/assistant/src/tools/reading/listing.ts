import type { Tool, ToolOutput } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import { CodalusError, count, displayPath, joinPath } from '@codalus/protocol';
import { projectFileArguments, relativePathIn, runRipgrep } from '@codalus/workspace/search';
import { braceExpand, Minimatch } from 'minimatch';
import * as z from 'zod';
import { defineTool } from '../define.ts';
import { admit, nameOf, onlySent, resolvePath, type Sources } from './sources.ts';

const MOST_ENTRIES = 300;
/** Judging a file costs more than finding it, so `glob` counts no further. */
const MOST_COUNTED = 1000;
const MOST_NAMES = 30;
/** Each one more multiplies the time that a name can take to match. */
const MOST_STARS = 4;

/** The files under `folder` that git doesn't ignore and that ripgrep names with `args`, sorted. They have yet to be judged. */
export async function filesUnder(
  { processes }: Sources,
  folder: string,
  signal: AbortSignal,
  args: readonly string[] = ['--files'],
): Promise<string[]> {
  const paths: string[] = [];
  await runRipgrep(processes, {
    folder,
    args: [...args, '--null', ...projectFileArguments(folder, [])],
    signal,
    separator: '\0',
    onRecords(records) {
      for (const record of records) paths.push(joinPath(folder, relativePathIn(record)));
    },
  });
  signal.throwIfAborted();
  return paths.sort();
}

/** What a model's path names. It is refused if it is never sent, or not there. */
export async function placeOf(
  sources: Sources,
  given: string | undefined,
): Promise<{ path: string; isFolder: boolean }> {
  const path = resolvePath(sources, given);
  if (path !== sources.workspace.folder) await admit(sources, path);
  const kind = await sources.workspace.files.kindOf(path);
  if (kind === null) throw new CodalusError('missing', `There is no ${nameOf(sources, path)}.`);
  return { path, isFolder: kind === 'folder' };
}

/** A pattern without a slash matches a name in any folder. One with a slash starts at the workspace, or at `folder`. */
export function globFilter(sources: Sources, folder: string, pattern: string): (path: string) => boolean {
  const relative = displayPath(sources.workspace.folder, pattern).replace(/^\.\//, '');
  const glob = new Minimatch(relative, { dot: true, matchBase: true, nocomment: true, noext: true });
  if (glob.globParts.flat().some((name) => name.split(/\*+/).length - 1 > MOST_STARS)) {
    throw new CodalusError('bad-pattern', `A glob can have at most ${MOST_STARS} stars between two slashes.`);
  }
  if (folder === sources.workspace.folder) return (path) => glob.match(nameOf(sources, path));
  return (path) => glob.match(nameOf(sources, path)) || glob.match(displayPath(folder, path));
}

/**
 * Has ripgrep pass over files whose names alone rule them out for `globFilter`. It is told as a type of file, since a
 * glob would bring ignored files back.
 */
export function nameArguments(pattern: string): string[] {
  const names = braceExpand(pattern).map((each) => each.slice(each.lastIndexOf('/') + 1));
  const isPlain = (name: string): boolean => /^[\w.*-]*\w$/.test(name) && !name.includes('**');
  if (/[!\\]/.test(pattern) || names.length > MOST_NAMES || !names.every(isPlain)) return [];
  return [...names.map((name) => `--type-add=wanted:${name}`), '--type=wanted'];
}

/** As many levels as fit. A folder at the last one stands for the files in it. */
function outline(names: readonly string[]): string[] {
  let shown: string[] = [];
  for (let depth = 1; ; depth++) {
    const counts = new Map<string, number>();
    for (const name of names) {
      const steps = name.split('/');
      const entry = steps.length > depth ? `${steps.slice(0, depth).join('/')}/` : name;
      counts.set(entry, (counts.get(entry) ?? 0) + 1);
    }
    if (depth > 1 && counts.size > MOST_ENTRIES) break;
    shown = [...counts].map(([entry, inside]) => (entry.endsWith('/') ? `${entry} (${count(inside, 'file')})` : entry));
    if (![...counts.keys()].some((entry) => entry.endsWith('/'))) break;
  }
  return shown;
}

async function listed(
  { gate }: Sources,
  entries: readonly string[],
  files: number,
  isWhole = true,
): Promise<ToolOutput> {
  const over = isWhole ? '' : 'over ';
  const more =
    entries.length > MOST_ENTRIES ? [`… and ${over}${entries.length - MOST_ENTRIES} more. Narrow the search.`] : [];
  const list = [...entries.slice(0, MOST_ENTRIES), ...more].join('\n');
  const { text } = await gate.clear(list || 'No files. Those that are never sent are not listed.');
  return { text, outcome: over + count(files, 'file'), details: list ? [{ type: 'text', text }] : [] };
}

export function listFilesTool(sources: Sources): Tool {
  return defineTool({
    name: 'list_files',
    description: cleared`List the files under a folder, by default the workspace.`,
    kind: 'search',
    access: 'read',
    input: z.object({ path: z.string().optional() }),
    describe: ({ path }) => ({ target: path || '.' }),
    async run(given, { signal }) {
      const { path, isFolder } = await placeOf(sources, given.path);
      if (!isFolder) throw new CodalusError('not-a-folder', `${nameOf(sources, path)} is a file. Use read_file.`);
      const files = await onlySent(sources, await filesUnder(sources, path, signal));
      const prefix = path === sources.workspace.folder ? '' : `${nameOf(sources, path)}/`;
      const entries = outline(files.map((file) => displayPath(path, file))).map((entry) => prefix + entry);
      return listed(sources, entries, files.length);
    },
  });
}

export function globTool(sources: Sources): Tool {
  return defineTool({
    name: 'glob',
    description: cleared`Find files by a pattern such as src/**/*.{ts,tsx}.`,
    kind: 'search',
    access: 'read',
    input: z.object({ pattern: z.string().min(1).max(500), path: z.string().optional() }),
    describe: ({ pattern, path }) => ({ target: path ? `${pattern} in ${path}` : pattern }),
    async run(given, { signal }) {
      const { path, isFolder } = await placeOf(sources, given.path);
      const all = isFolder
        ? await filesUnder(sources, path, signal, ['--files', ...nameArguments(given.pattern)])
        : [path];
      const matching = all.filter(globFilter(sources, path, given.pattern));
      const files: string[] = [];
      while (matching.length > 0 && files.length <= MOST_COUNTED) {
        files.push(...(await onlySent(sources, matching.splice(0, MOST_COUNTED + 1))));
      }
      const names = files.slice(0, MOST_COUNTED).map((file) => nameOf(sources, file));
      return listed(sources, names, names.length, files.length <= MOST_COUNTED);
    },
  });
}
