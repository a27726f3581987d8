import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { namesIn, statePath, writeAtomically } from '@codalus/system';

/**
 * Loads the bundle's files with the bytecode that an earlier run left. Node's own compile cache is written before a
 * file runs, so it lacks every function's body. This one is written at the end, and holds all that were called.
 */
export interface CachedBundle {
  /** Runs a file of the bundle once, and gives its exports. */
  load(name: string): unknown;
  /** Writes the cache if a file was missing from it. Without one Codalus is only slower, so this never fails. */
  save(): Promise<void>;
}

/** V8 refuses another version's bytecode, but not another text's of the same length. So the name must hold a hash. */
const HASHED = /-[\w-]{8}\.cjs$/;

/** V8 checks only its own version number, which many releases of Node share while each patches it. */
const runtime = (): string => `@${process.version}-${process.arch}`;

/** Bytecode is code, so it lies in the user data folder, which no agent and no sandboxed command can write to. */
export function openBundle(folder: string, userDataDir: string): CachedBundle {
  const cache = statePath(userDataDir, 'code-cache-1');
  const fileOf = (name: string): string => `${cache}/${name}${runtime()}`;
  const modules = new Map<string, { exports: unknown }>();
  const scripts = new Map<string, Script>();
  const outside = createRequire(join(folder, 'start.cjs'));
  const require = (id: string): unknown => (id.startsWith('./') ? load(id.slice(2)) : outside(id));

  function bytecodeOf(name: string): Buffer | undefined {
    try {
      return readFileSync(fileOf(name));
    } catch {
      return undefined;
    }
  }

  function load(name: string): unknown {
    const earlier = modules.get(name);
    if (earlier) return earlier.exports;
    const filename = join(folder, name);
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
    const isKept = HASHED.test(name);
    const script = new Script(source, { filename, cachedData: isKept ? bytecodeOf(name) : undefined });
    if (isKept) scripts.set(name, script);
    const module = { exports: {} };
    modules.set(name, module);
    try {
      script.runInThisContext()(module.exports, require, module, filename, folder);
    } catch (error) {
      modules.delete(name);
      throw error;
    }
    return module.exports;
  }

  async function save(): Promise<void> {
    if ([...scripts.values()].every((script) => script.cachedDataRejected === false) || !existsSync(userDataDir))
      return;
    await mkdir(cache, { recursive: true, mode: 0o700 });
    const outdated = (await namesIn(cache)).filter((name) => !existsSync(join(folder, name.replace(runtime(), ''))));
    await Promise.allSettled(outdated.map((name) => rm(`${cache}/${name}`)));
    // All are written anew: a command that needed a new file has also called more of the others.
    await Promise.allSettled(
      [...scripts].map(([name, script]) => writeAtomically(fileOf(name), script.createCachedData())),
    );
  }

  return { load, save: () => save().catch(() => {}) };
}
