import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { main as build } from './build.ts';
import { runNode } from './processes.ts';
import { root } from './root.ts';

const FOLDER = join(root, 'scripts/bench');
/** These take minutes, or install other programs. */
const ONLY_BY_NAME = ['soak.ts', 'agent-turn.ts', 'features.ts'];

/** A file that exports something is a module that benchmarks share. */
function isBenchmark(name: string): boolean {
  return /(?<!\.test|\.real)\.ts$/.test(name) && !/^export\s/m.test(readFileSync(join(FOLDER, name), 'utf8'));
}

/** `npm run bench`: every benchmark, one after the other, or those whose names hold one of the arguments. */
export async function main(filters: string[]): Promise<number> {
  const all = readdirSync(FOLDER).filter(isBenchmark);
  const chosen = all.filter((name) =>
    filters.length === 0 ? !ONLY_BY_NAME.includes(name) : filters.some((filter) => name.includes(filter)),
  );
  if (chosen.length === 0) {
    console.error(`No benchmark matches. There are: ${all.join(', ')}.`);
    return 2;
  }
  if ((await build([])) !== 0) return 1;
  const failed: string[] = [];
  for (const name of chosen) {
    console.log(`\n== ${name}`);
    if ((await runNode(['--import=tsx', join(FOLDER, name)])) !== 0) failed.push(name);
  }
  if (failed.length > 0) console.error(`\nFailed: ${failed.join(', ')}`);
  return failed.length > 0 ? 1 : 0;
}
