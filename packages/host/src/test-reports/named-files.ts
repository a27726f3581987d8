import { readdir, stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { toContractPath } from '@codalus/system';

/** What an import leaves off a file's name. */
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '.json', '.py', '/index.ts', '/index.js', '/__init__.py'];
const PYTHON_IMPORT = /^[^\S\r\n]*(?:from|import) \.*([\w.]+)(?: import (\w+))?/gm;
/** What stands between the pieces of a path, as in `join('a', 'b')` and `Path("a") / "b"`. */
const JOINT = /^\)?\s*[,/+]\s*$/;
const MOST_PIECES = 6;
const LIKE_A_PATH = /[./]\w/;

/** All that stands between two quotes, alone and joined with what follows. Apostrophes make pairing them unsafe. */
function quotedIn(source: string): string[] {
  const pieces = source.split(/["'`]/);
  return pieces.flatMap((piece, at) => {
    if (!/^.{1,200}$/.test(piece)) return [];
    // What comes before a slash may be computed, as in `${here}/a`.
    const names = [piece, piece.replace(/^(.*\})?\//, '')];
    for (let next = at + 1; next < at + 2 * MOST_PIECES && JOINT.test(pieces[next] ?? ''); next += 2) {
      names.push(`${names.at(-1)}/${pieces[next + 1]}`);
    }
    return names;
  });
}

function pathOfAddress(word: string): string {
  try {
    return fileURLToPath(word);
  } catch {
    return word;
  }
}

function namesIn(source: string, messages: string): Set<string> {
  const modules = [...source.matchAll(PYTHON_IMPORT)].flatMap(([, module = '', member]) =>
    [module, `${module}.${member}`].map((name) => `./${name.replaceAll('.', '/')}`),
  );
  const words = [...messages.split(/[\s"'`(),]+|:(?![\\/])/), ...(messages.match(/^.{1,500}(?=:\d+$)/gm) ?? [])]
    .filter((word) => LIKE_A_PATH.test(word))
    .map((word) => (word.startsWith('file:') ? pathOfAddress(word) : word));
  // On Windows, looking up a name like \\server\share would contact that server.
  const names = [...quotedIn(source), ...modules, ...words].filter((name) => !/^[\\/]{2}|\0/.test(name));
  return new Set(names.flatMap((name) => [name, name.replace(/(?<=^\..*)\.[cm]?js$/, '')]));
}

/** Up to the first dot or slash. It is empty for a name that starts with one. */
const stemOf = (name: string): string => (name.split(/[./\\]/, 1)[0] ?? '').toLowerCase();

/** The files that a test's source, or its messages, could mean from these folders. It guesses generously. */
export async function filesNamedIn(source: string, messages: string, folders: string[]): Promise<string[]> {
  const names = [...namesIn(source, messages)];
  const paths = new Set<string>();
  for (const folder of new Set(folders)) {
    // Most quoted text is no name, and one listing spares looking each up.
    const stems = new Set(['', ...(await readdir(folder).catch(() => [])).map(stemOf)]);
    for (const name of names.filter((each) => isAbsolute(each) || stems.has(stemOf(each)))) {
      const endings = LIKE_A_PATH.test(name) ? ENDINGS : [''];
      for (const ending of endings) paths.add(toContractPath(resolve(folder, name + ending)));
    }
  }
  const found = await Promise.all(
    [...paths].map(async (path) => ((await stat(path).catch(() => undefined))?.isFile() ? [path] : [])),
  );
  return found.flat();
}
