import { existsSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { CodalusError, type FileTarget, isInside } from '@codalus/protocol';
import { spelledAsOnDisk, toContractPath } from '@codalus/system';
import { resolveFolder } from './folder.ts';

/** A name that exists is taken whole, so a file may be called `12:30`. Compilers end a position with another colon. */
function parseTarget(argument: string, cwd: string): FileTarget {
  const whole = resolve(cwd, argument);
  if (existsSync(whole)) return { path: whole };
  const [, name = argument, line, column] = /^(.+?):(\d+)(?::(\d+))?:?$/s.exec(argument) ?? [];
  const path = resolve(cwd, name);
  if (!existsSync(path)) throw new CodalusError('not-found', `${name} does not exist.`);
  const position = (digits: string): number => Math.max(1, Number(digits));
  return { path, line: position(line ?? '1'), ...(column && { column: position(column) }) };
}

/** Reads `[FOLDER] [FILE[:LINE[:COLUMN]]]...`. With no folder among them, the folder is `fallback`. */
export function resolveTargets(
  positionals: string[],
  cwd: string,
  fallback?: string,
): { folder?: string; files: FileTarget[] } {
  const targets = positionals.map((argument) => parseTarget(argument, cwd));
  const folders = targets.filter(({ path }) => statSync(path).isDirectory());
  if (folders.length > 1) throw new CodalusError('usage', 'Name one folder at most.');
  const given = folders[0]?.path ?? fallback;
  const folder = given && resolveFolder(given);

  // A file named through a link to the folder must be the same document that the Explorer opens.
  function inFolder(path: string): string {
    const inside = given && folder && isInside(toContractPath(given), toContractPath(path));
    return spelledAsOnDisk(toContractPath(inside ? resolve(folder, relative(given, path)) : path));
  }

  const files = targets.filter((target) => !folders.includes(target));
  return { folder, files: files.map((file) => ({ ...file, path: inFolder(file.path) })) };
}
