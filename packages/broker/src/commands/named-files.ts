import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Gate } from '@codalus/gate';
import { toContractPath } from '@codalus/system';
import { DEPENDENCY_FOLDERS } from '@codalus/workspace';

const MOST_PATHS = 300;
const MOST_BYTES = 5 * 2 ** 20;

/** Whatever a shell could take for a file's name. It serves a warning, so it guesses generously. */
function wordsOf(command: string): string[] {
  const quoted = [...command.matchAll(/"([^"]+)"|'([^']+)'/g)].map((match) => match[1] ?? match[2] ?? '');
  const bare = [/[\s;&|<>()`"',]+/, /[\s;&|<>()`"',=:@]+/].flatMap((separator) => command.split(separator));
  // On Windows, looking up a name like \\server\share would contact that server.
  return [...new Set([...quoted, ...bare])].filter((word) => word !== '' && !/^[\\/]{2}/.test(word));
}

async function pathsFor(word: string, folder: string): Promise<string[]> {
  const path = resolve(folder, word.replace(/^(~|\$HOME|\$\{HOME\})(?=[\\/])/, homedir));
  const pieces = basename(path).split('*');
  if (pieces.length === 1) {
    const stats = await stat(path).catch(() => undefined);
    // In `npm run build`, the last word is not the folder of that name.
    return stats?.isFile() || (stats && /[./\\]/.test(word)) ? [path] : [];
  }
  const [start = '', end = ''] = [pieces[0], pieces.at(-1)];
  const names = await readdir(dirname(path)).catch(() => []);
  return names
    .filter((name) => name.startsWith(start) && name.endsWith(end) && (start !== '' || !name.startsWith('.')))
    .map((name) => join(dirname(path), name));
}

async function pathsIn(command: string, folder: string): Promise<string[]> {
  const words = wordsOf(command).slice(0, MOST_PATHS);
  const found = (await Promise.all(words.map((word) => pathsFor(word, folder))))
    .flat()
    .map((path) => toContractPath(path));
  return [...new Set(found)]
    .filter((path) => !DEPENDENCY_FOLDERS.some((name) => `${path}/`.includes(`/${name}/`)))
    .slice(0, MOST_PATHS);
}

interface NamedFile {
  path: string;
  /** Line by line. `sed -n` or `cut` prints one without the name or header that gives it away. */
  secrets: string[];
}

/** The text files that a command spells out and that may be sent. Its output may well quote them. */
export async function sendableFilesIn(command: string, folder: string, gate: Gate): Promise<NamedFile[]> {
  const files = (await pathsIn(command, folder)).map(async (path) => {
    const stats = await stat(path).catch(() => undefined);
    const view = stats?.isFile() && stats.size <= MOST_BYTES && (await gate.view(path).catch(() => undefined));
    if (!view) return [];
    const lines = view.redacted.spans.flatMap(({ start, end }) => view.original.slice(start, end).split(/\n|\\n/));
    return { path, secrets: lines.filter((line) => !line.includes('-----')) };
  });
  return (await Promise.all(files)).flat();
}

/** The never-sent files that a command spells out. It can reach others, so only the sandbox protects them. */
export async function neverSentIn(command: string, folder: string, gate: Gate): Promise<string[]> {
  const paths = await pathsIn(command, folder);
  const verdicts = await gate.checkRules(paths);
  // Nearly every command names something outside the workspace, such as a program.
  return paths.filter((_, index) => verdicts[index]?.sent === false && verdicts[index].rule !== 'outside');
}
