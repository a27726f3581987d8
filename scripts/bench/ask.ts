// Times `codalus ask` as a whole process against the scripted model, next to a Node that does nothing.

import { rmSync } from 'node:fs';
import { checkout, runCodalus, scratchFolder, scratchUserData, startModelServer } from '@codalus/testkit';
import { percentile } from './latency.ts';

const RUNS = 9;
const REPORT_CPU = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.cpuUsage())))`;

const home = scratchFolder();
const folder = scratchFolder({
  'main.ts': 'export const line = "forty characters.";\n'.repeat(500),
  '.gitignore': 'dist/\n',
  '.env': 'PORT=3000\n',
});
const server = await startModelServer();
server.always({ steps: ['Some words of an answer. '.repeat(80)], chunk: 4 });

function median(values: number[]): string {
  return `${Math.round(percentile(values, 0.5))} ms`.padStart(7);
}

async function measure(name: string, args: string[]): Promise<void> {
  const [wall, cpu]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const program = [process.execPath, '--import', REPORT_CPU];
    const { status, stderr } = await runCodalus(args, { program, cwd: folder, env: { HOME: home } });
    wall.push(performance.now() - start);
    if (status !== 0) throw new Error(stderr);
    const { user, system } = JSON.parse(stderr.trimEnd().split('\n').at(-1) ?? '');
    cpu.push((user + system) / 1000);
  }
  console.log(`${name.padEnd(16)} ${median(wall)} elapsed ${median(cpu)} of CPU`);
}

console.log(`One question with a 20 KB file, answered in 500 chunks. Medians of ${RUNS} runs.`);
await measure('bare node', ['-e', '0']);
for (const api of ['openai', 'anthropic', 'ollama'] as const) {
  const userData = scratchUserData(server.settings(api));
  const options = ['--user-data-dir', userData, '--trust', '--file', 'main.ts'];
  await measure(api, [`${checkout}apps/cli/bin/codalus.js`, 'ask', ...options, 'What is this?']);
  rmSync(userData, { recursive: true });
}
await server.close();
for (const path of [home, folder]) rmSync(path, { recursive: true });
