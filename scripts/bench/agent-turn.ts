// A turn that reads, edits and runs a command, as a whole process: `codalus ask --agent` beside pi and OpenCode.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { knownAgents } from '@codalus/acp/catalogue';
import {
  call,
  checkout,
  cleanEnvironment,
  runCodalus,
  scratchFolder,
  scratchUserData,
  startModelServer,
  writeFiles,
} from '@codalus/testkit';
import { findNode, install } from '../../packages/testkit/src/real-agents/install.ts';
import { ISOLATED, insistOnIsolation } from '../../packages/testkit/src/real-agents/isolation.ts';
import { type Recipe, recipes } from '../../packages/testkit/src/real-agents/recipes.ts';
import useRunFolder from '../../packages/testkit/src/run-folder.ts';

const RUNS = 5;
const QUESTION = 'Change the greeting.';
const PEERS = { pi: ['pi', '--print'], opencode: ['opencode', 'run'] };
/** The shell's `times` counts the processes that the agent waited for, too. */
const TIMED = ['sh', '-c', '"$@"; status=$?; times >&2; exit $status', 'sh'];

type Tools = Pick<Recipe, 'read' | 'edit' | 'run'>;

interface Racer {
  name: string;
  tools: Tools;
  command: string[];
  env: Record<string, string>;
  samples: { elapsed: number; cpu: number }[];
}

const ownTools: Tools = {
  read: (path) => call('read_file', { path }),
  edit: (path, old_text, new_text) => call('edit_file', { path, old_text, new_text }),
  run: (command) => call('run_command', { command }),
};

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

function cpuOf(stderr: string): number {
  const times = [...(stderr.trimEnd().split('\n').at(-1) ?? '').matchAll(/(\d+)m([\d.]+)s/g)];
  return times.reduce((sum, [, minutes, seconds]) => sum + 60_000 * Number(minutes) + 1000 * Number(seconds), 0);
}

/** Installs the peers while there is a network, then runs this file again where there is only loopback. */
async function isolate(): Promise<void> {
  const node = process.platform === 'linux' && (await findNode());
  if (!node) return console.log('Skipped: it needs Linux, and Node.js 24 or micromamba to install that.');
  const variables = {};
  for (const agent of knownAgents) if (agent.id in PEERS) Object.assign(variables, await install(agent, node));
  const program = [process.execPath, '--import', 'tsx', fileURLToPath(import.meta.url), 'isolated'];
  const { status } = spawnSync('bwrap', [...ISOLATED, ...program], {
    env: cleanEnvironment(variables),
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}

async function race(): Promise<void> {
  insistOnIsolation();
  const server = await startModelServer({ lenient: true });
  const folder = scratchFolder();
  const options = [
    '--user-data-dir',
    scratchUserData(server.settings('openai')),
    '--trust',
    '--approve',
    'edits,commands',
  ];
  // All three find the same Node.js on the PATH.
  const command = ['node', `${checkout}apps/cli/bin/codalus.js`, 'ask', '--agent', ...options];
  const ours: Racer = { name: 'codalus', tools: ownTools, command, env: { HOME: scratchFolder() }, samples: [] };
  const peers = Object.entries(PEERS).map(([name, command]): Racer => {
    const recipe = recipes[name] as Recipe;
    const env = { ...recipe.env(server.url), HOME: scratchFolder(recipe.signedIn?.(server.url).home) };
    return { name, tools: recipe, command, env, samples: [] };
  });

  async function turn({ name, tools: { read, edit, run }, command, env }: Racer): Promise<Racer['samples'][number]> {
    writeFiles(folder, { 'hello.txt': 'hello world\nsecond line\n', 'copy.txt': '' });
    const file = `${folder}/hello.txt`;
    const steps = [read(file), edit(file, 'hello world', 'hello model'), run('cp hello.txt copy.txt')];
    // Requests without tools are for titles and the like.
    server.always(({ body }) => {
      const step = JSON.stringify(body.tools ?? []).includes(`"${run('').tool}"`) && steps.shift();
      return step ? { steps: [step] } : 'Done.';
    });
    const start = performance.now();
    const { status, stdout, stderr } = await runCodalus([QUESTION], {
      program: [...TIMED, ...command],
      cwd: folder,
      env: { PATH: process.env.PATH ?? '', ...env },
    });
    const elapsed = performance.now() - start;
    const copied = readFileSync(`${folder}/copy.txt`, 'utf8');
    if (status !== 0 || !stdout.includes('Done.') || copied !== 'hello model\nsecond line\n')
      throw new Error(`${name} did not finish the turn: ${stdout}${stderr}`);
    return { elapsed, cpu: cpuOf(stderr) };
  }

  const racers = [ours, ...peers];
  try {
    // A first run fills each one's caches.
    for (const racer of racers) await turn(racer);
    for (let run = 0; run < RUNS; run++) for (const racer of racers) racer.samples.push(await turn(racer));
  } finally {
    await server.close();
  }

  const figure = ({ samples }: Racer, key: 'elapsed' | 'cpu'): number => median(samples.map((sample) => sample[key]));
  const shown = (racer: Racer, key: 'elapsed' | 'cpu'): string => `${figure(racer, key).toFixed(0)} ms`.padStart(9);
  const ratio = (key: 'elapsed' | 'cpu'): string =>
    (figure(ours, key) / Math.min(...peers.map((peer) => figure(peer, key)))).toFixed(2);
  console.log(`Medians of ${RUNS} runs, taking turns. Only Codalus runs the command in a sandbox.`);
  for (const racer of racers)
    console.log(`${racer.name.padEnd(10)} ${shown(racer, 'elapsed')} elapsed ${shown(racer, 'cpu')} of CPU`);
  console.log(`Codalus takes ${ratio('elapsed')} of the faster one's time, and ${ratio('cpu')} of its CPU.`);
}

const removeRunFolder = useRunFolder();
await (process.argv[2] === 'isolated' ? race() : isolate()).finally(removeRunFolder);
