// Go to File and Find in Files over this checkout's dependencies, beside ripgrep by itself.

import { spawnSync } from 'node:child_process';
import { checkout, startHost } from '@codalus/testkit';
import { rgPath } from '@vscode/ripgrep';
import useRunFolder from '../../packages/testkit/src/run-folder.ts';
import { percentile } from './latency.ts';

const RUNS = 7;
const folder = `${checkout}node_modules`;

async function median(action: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  return percentile(times, 0.5);
}

const ripgrep = (...args: string[]): Buffer =>
  spawnSync(rgPath, ['--no-config', '--hidden', ...args, '.'], { cwd: folder, maxBuffer: 2 ** 30 }).stdout;

function report(name: string, ours: number, floor?: number): void {
  const beside = floor ? `, ripgrep ${floor.toFixed(0)} ms, ratio ${(ours / floor).toFixed(2)}` : '';
  console.log(`${name.padEnd(36)} ${ours.toFixed(1)} ms${beside}`);
}

const removeRunFolder = useRunFolder();
const options = { folder, settings: { 'search.exclude': [] } };
console.log(`${ripgrep('--files').toString().split('\n').length - 1} files`);

async function firstQuery(): Promise<void> {
  const { host, dispose } = await startHost(options);
  await host.search.files({ query: 'package', recent: [] });
  await dispose();
}
report('new host and first file query', await median(firstQuery), await median(() => ripgrep('--files')));

const { host, dispose } = await startHost(options);
for (const query of ['e', 'index', 'edtrwrkr', 'contrib find']) {
  report(`later file query "${query}"`, await median(() => host.search.files({ query, recent: [] })));
}
for (const pattern of ['unusualLineTerminators', 'createServer']) {
  const floor = await median(() => ripgrep('--ignore-case', '--json', pattern));
  report(`text "${pattern}"`, await median(() => host.search.text({ pattern })), floor);
}
await dispose();
await removeRunFolder();
