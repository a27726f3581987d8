import { access, constants, lstat, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { type Environment, pathFolders } from './environment.ts';

async function isProgram(path: string, system: NodeJS.Platform): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    // What the Microsoft Store installs, such as winget and pwsh, is a link that `stat` can't follow.
    return system === 'win32' ? !(await lstat(path)).isDirectory() : (await stat(path)).isFile();
  } catch {
    return false;
  }
}

/** Windows runs only what has one of these endings. Beside `npm.cmd` lies a plain `npm`, which is for other systems. */
function windowsNames(name: string, environment: Environment): string[] {
  const endings = (environment.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  return endings.some((ending) => name.toLowerCase().endsWith(ending)) ? [name] : endings.map((each) => name + each);
}

/**
 * The absolute, native path of a program. A bare name is never looked for in the current folder, also not through an
 * empty or relative entry of `PATH`: a cloned repository could hold its own `git`. A relative path needs `cwd`.
 */
export async function findProgram(
  program: string,
  environment: Environment,
  cwd?: string,
  system: NodeJS.Platform = process.platform,
): Promise<string | undefined> {
  const names = system === 'win32' ? windowsNames(program, environment) : [program];
  const isPath = (system === 'win32' ? /[\\/]/ : /\//).test(program);
  const candidates = isPath
    ? names.map((name) => (cwd ? resolve(cwd, name) : name))
    : pathFolders(environment).flatMap((folder) => names.map((name) => join(folder.replaceAll('"', ''), name)));
  for (const candidate of candidates) {
    if (isAbsolute(candidate) && (await isProgram(candidate, system))) return candidate;
  }
  return undefined;
}
