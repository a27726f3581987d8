// What the sandbox adds to a command: building it, running `true` in it, and taking it down.

import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createContext } from '@codalus/host';
import { createProcesses } from '@codalus/system';
import { cleanEnvironment, scratchFolder, scratchUserData, testPlatform } from '@codalus/testkit';
import { sandboxPart } from '../../packages/host/src/parts/sandbox.ts';
import { percentile } from './latency.ts';

const ROUNDS = 9;
const environment = cleanEnvironment();
const processes = createProcesses({ inherited: environment });
const rules = Array.from({ length: 100 }, (_, index) => [`*.kind${index}`, `/top${index}/`][index % 2]);

async function measure(label: string, count: number, add: string): Promise<void> {
  const names = Array.from(
    { length: count },
    (_, index) => `package${index % 20}/area${index % (count / 10)}/${index}.ts`,
  );
  const folder = scratchFolder({
    ...Object.fromEntries(names.map((name) => [name, ''])),
    '.gitignore': [...rules, '.env'].join('\n'),
    '.env': 'A=1\n',
  });
  const commit = 'git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm start';
  execSync(`git init -q && git add ${add} && ${commit}`, { cwd: folder, env: environment });
  const userDataDir = scratchUserData();
  const { context, dispose } = createContext({
    platform: { ...testPlatform, environment },
    folder,
    userDataDir,
    watch: false,
  });
  const sandbox = await context.use(sandboxPart);
  const rounds: number[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const start = performance.now();
    const box = await sandbox.wrap({ program: 'true', cwd: folder });
    const built = performance.now();
    const { code, stderr } = await processes.run(box.command);
    if (code !== 0) throw new Error(stderr);
    const ran = performance.now();
    await box.dispose();
    rounds.push([built - start, ran - built, performance.now() - ran]);
  }
  const [first = [], ...later] = rounds;
  const median = (step: number): string =>
    percentile(
      later.map((times) => times[step] ?? 0),
      0.5,
    ).toFixed(0);
  console.log(
    `${label}: build ${median(0)} ms (first ${first[0]?.toFixed(0)}), run ${median(1)} ms, take down ${median(2)} ms`,
  );
  await dispose();
  for (const each of [folder, userDataDir]) rmSync(each, { recursive: true });
}

await measure('1,000 files', 1000, '-A');
await measure('1,000 files, a hidden one tracked', 1000, '-Af');
await measure('20,000 files', 20_000, '-A');
