import { constants } from 'node:os';
import { parseArgs } from 'node:util';
import { codeOf, messageOf } from '@codalus/protocol';
import { version } from '../../../package.json';
import { commands } from './command.ts';
import { sharedOptions } from './options.ts';

/** How long a command may take to clean up once it is told to stop. */
const STOP_MILLISECONDS = 10_000;

/** Aborts with the exit status that a command which fails because of the stop should have. */
function watchForStop(): AbortSignal {
  const controller = new AbortController();
  function stop(exitStatus: number): void {
    controller.abort(Object.assign(new Error('Stopped.'), { code: 'cancelled', exitStatus }));
    setTimeout(() => process.exit(1), STOP_MILLISECONDS).unref();
  }
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => stop(128 + constants.signals[name]));
  }
  process.stdout.on('error', (error) => {
    // A reader that has had enough, as `head` does, is no failure.
    if (codeOf(error) === 'EPIPE') return stop(0);
    if (!controller.signal.aborted) console.error(`codalus: The output can't be written (${messageOf(error)}).`);
    stop(1);
  });
  process.stderr.on('error', () => {});
  return controller.signal;
}

async function run(args: string[], signal: AbortSignal): Promise<number> {
  const { tokens } = parseArgs({ args, options: sharedOptions, strict: false, tokens: true });
  const has = (...names: string[]): boolean => tokens.some((t) => t.kind === 'option' && names.includes(t.rawName));
  const first = tokens.find((token) => token.kind !== 'option');
  const name = first?.kind === 'positional' && Object.hasOwn(commands, first.value) ? first.value : undefined;
  try {
    if (!name && has('--version', '-v')) {
      console.log(version);
      return 0;
    }
    const command = await (commands[name ?? '']?.load() ?? import('./commands/open.ts'));
    if (!has('--help', '-h')) return await command.run(name && first ? args.toSpliced(first.index, 1) : args, signal);
    console.log(command.help);
    return 0;
  } catch (error) {
    if (signal.aborted) return signal.reason.exitStatus;
    console.error(`codalus: ${messageOf(error)}`);
    if (codeOf(error) !== 'usage') return 1;
    console.error(`Run "codalus ${name ? `${name} ` : ''}--help" to see how it is used.`);
    return 2;
  }
}

/** Gives the exit status, once all output has left. */
export async function main(): Promise<number> {
  // The packaged app's wrappers set this, and it would turn Electron apps that we start into bare Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const signal = watchForStop();
  const status = await run(process.argv.slice(2), signal);
  // Exiting drops what a pipe hasn't taken yet.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  await new Promise(setImmediate);
  return signal.reason?.exitStatus === 1 ? 1 : status;
}
