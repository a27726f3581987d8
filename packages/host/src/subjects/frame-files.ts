import { posix } from 'node:path';
import { joinPath } from '@codalus/protocol';

/** A script's address without what it may carry: a query's tokens, or the whole code of a `data:` URL. */
export function shownOrigin(origin: string): string {
  return origin.replace(/(?<=^data:).*|(?<=^[\w+-]+:\/\/)[^/]*@|[?#].*/gs, '');
}

/** A bundler or a development server names the project's files by an address of its own. */
export function fileBehind(origin: string | undefined, folder: string | undefined): string | undefined {
  if (!origin || !folder || /^((node|wasm|data):|<)/.test(origin)) return undefined;
  const path = URL.canParse(origin) ? origin.replace(/^[\w+-]+:\/\/[^/]*|[?#].*/gs, '') : origin;
  const decoded = path.replace(/(%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());
  // Vite spells out a whole path, and webpack starts the project's part with a dot.
  if (decoded.startsWith('/@fs/')) return posix.normalize(decoded.replace(/^\/@fs(\/(?=\w:))?/, ''));
  return joinPath(folder, posix.normalize(`/${decoded.replace(/^.*?\/\.\//, '')}`).slice(1));
}
