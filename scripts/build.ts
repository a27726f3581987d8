import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { fingerprint } from './build/sources.ts';
import { root } from './root.ts';

interface Target {
  /** What it is built from, besides its own folder. */
  inputs: string[];
  build(app: string): Promise<unknown>;
}

const COMMON_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.base.json', 'scripts/build.ts', 'scripts/build'];

/** By folder under `apps/`. */
const targets: Record<string, Target> = {
  cli: {
    inputs: ['packages'],
    build: async (app) => (await import('./build/bundle.ts')).bundleCommandLine(app),
  },
  desktop: {
    inputs: ['packages'],
    build: async (app) => (await import('./build/bundle.ts')).bundleDesktop(app),
  },
  workbench: {
    inputs: ['packages/protocol', 'resources'],
    build: async (app) => (await import('vite')).build({ root: join(root, app), logLevel: 'warn' }),
  },
};

async function update(name: string, target: Target): Promise<void> {
  const app = `apps/${name}`;
  const dist = join(root, app, 'dist');
  const stamp = join(dist, '.built-from');
  const current = fingerprint([app, ...target.inputs, ...COMMON_INPUTS]);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;
  console.error(`Building ${name}…`);
  rmSync(dist, { recursive: true, force: true });
  await target.build(app);
  writeFileSync(stamp, current);
}

/** Builds the named apps, or all, skipping those whose sources haven't changed. */
export async function main(names: string[]): Promise<number> {
  const unknown = names.find((name) => !Object.hasOwn(targets, name));
  if (unknown) {
    console.error(`There is no app called ${unknown}. Choose from ${Object.keys(targets).join(', ')}.`);
    return 2;
  }
  // A test runner's value would make a development build, and ours must not reach the programs that start next.
  const inherited = process.env;
  process.env = { ...inherited, NODE_ENV: 'production' };
  // Test files that run side by side each ask for a build.
  mkdirSync(join(root, '.cache'), { recursive: true });
  const release = await lock(join(root, '.cache/build'), {
    realpath: false,
    stale: 30_000,
    retries: { retries: 3000, factor: 1, minTimeout: 100 },
  });
  try {
    for (const [name, target] of Object.entries(targets)) {
      if (names.length === 0 || names.includes(name)) await update(name, target);
    }
    return 0;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return 1;
  } finally {
    process.env = inherited;
    await release();
  }
}
