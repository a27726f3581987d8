import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { displayPath, foldersUpFrom, isInside, respelled, type TestFrame } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import { DEPENDENCY_FOLDERS } from '@codalus/workspace';
import { fileOf } from '../debug/stack-text.ts';
import { isFile } from '../languages/lookup.ts';

const V8_FRAME = /^\s+at (?:async )?(?:(.+?) \()?(.+?):(\d+):(\d+)\)?(?: \{)?$/;
/** Where standard libraries and downloaded packages are, outside a project. */
const TOOLCHAIN = /\/(lib\/python[\d.]*|Lib|dist-packages|\.cargo|\.rustup|pkg\/mod)\//;

export function framesInStack(stack: string): TestFrame[] {
  return stripVTControlCharacters(stack)
    .split('\n')
    .flatMap((text) => {
      const [, name, path, line, column] = (text.length < 2000 && V8_FRAME.exec(text)) || [];
      return path && !path.startsWith('node:') ? { name, path, line: Number(line), column: Number(column) } : [];
    });
}

/** The existing file that a runner means by a name. */
export type Locate = (name: string) => string | undefined;

/** Runners report real paths, and the open folder may have been named through a link. */
export function createLocate(root: string, folder: string): Locate {
  const realRoot = toContractPath(realpathSync.native(root));
  const known = new Map<string, string | undefined>();

  function find(name: string): string | undefined {
    const written = (name.startsWith('file:///') && fileOf(name)) || name;
    // On Windows, looking up a name like \\server\share would contact that server.
    if (/^[\\/]{2}/.test(written) && !root.startsWith('//')) return undefined;
    const path = foldersUpFrom(folder)
      .map((each) => toContractPath(resolve(each, written)))
      .find(isFile);
    return path && respelled(path, realRoot, root);
  }

  return (name) => {
    if (!known.has(name)) known.set(name, find(name));
    return known.get(name);
  };
}

export function isLibrary(path: string, root: string): boolean {
  const name = `/${displayPath(root, path)}`;
  return (
    DEPENDENCY_FOLDERS.some((each) => name.includes(`/${each}/`)) || (!isInside(root, path) && TOOLCHAIN.test(path))
  );
}

export function locateFrame(frame: TestFrame, locate: Locate, root: string): TestFrame {
  const path = frame.path === undefined ? undefined : locate(frame.path);
  if (!path) return { name: frame.name || frame.path, library: true };
  return { ...frame, name: frame.name || undefined, path, library: frame.library || isLibrary(path, root) };
}
