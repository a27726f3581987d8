// How long `codalus serve` takes from spawn to its address and to a file's text, beside a Node that does nothing.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { runCodalus, scratchFolder, serveCodalus } from '@codalus/testkit';
import { WebSocket } from 'ws';
import useRunFolder from '../../packages/testkit/src/run-folder.ts';
import { percentile } from './latency.ts';

const RUNS = 9;

async function measure(): Promise<Record<string, number>> {
  const folder = scratchFolder({ 'README.md': '# Hello\n' });
  const bare = performance.now();
  await runCodalus(['--eval', ''], { program: [process.execPath] });

  const spawned = performance.now();
  const server = await serveCodalus(['--trust', folder]);
  const listening = performance.now();
  const socket = new WebSocket(server.url.replace('http:', 'ws:').replace('/?', '/rpc?'));
  await once(socket, 'open');
  const calls = [
    { domain: 'window', method: 'start' },
    { domain: 'documents', method: 'open', input: { path: `${folder}/README.md` } },
  ];
  for (const [id, call] of calls.entries()) {
    socket.send(JSON.stringify({ type: 'call', id, ...call }));
    const reply = String((await once(socket, 'message'))[0]);
    if (JSON.parse(reply).type !== 'result') throw new Error(reply);
  }
  const opened = performance.now();
  const memory = process.platform === 'linux' ? readFileSync(`/proc/${server.child.pid}/smaps_rollup`, 'utf8') : '';
  await server.stop();
  return {
    'empty Node process (ms)': spawned - bare,
    'spawn to address (ms)': listening - spawned,
    "spawn to a file's text (ms)": opened - spawned,
    ...(memory && { 'server PSS (MiB)': Number(/^Pss:\s+(\d+)/m.exec(memory)?.[1]) / 1024 }),
  };
}

const removeRunFolder = useRunFolder();
const samples: Record<string, number>[] = [];
for (let run = 0; run < RUNS; run++) samples.push(await measure());
await removeRunFolder();
for (const name of Object.keys(samples[0] ?? {})) {
  const values = samples.map((sample) => sample[name] ?? 0);
  console.log(
    `${name.padEnd(30)} median ${percentile(values, 0.5).toFixed(0)}, least ${Math.min(...values).toFixed(0)}`,
  );
}
