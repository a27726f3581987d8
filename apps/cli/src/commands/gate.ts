import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createContext, gatePart } from '@codalus/host';
import { joinPath } from '@codalus/protocol';
import { createSlices, explained } from '@codalus/system';
import { parseOptions, SHARED_HELP, usageError } from '../options.ts';
import { hostOptionsOf } from '../workspace.ts';

export const help = `Usage: codalus gate check [OPTIONS] [--stdin] [PATH]...
       codalus gate show [OPTIONS] PATH

check  Prints one line for each path, with tabs between the columns: "sent PATH", or "never PATH REASON".
       With no path, it goes through the whole workspace.
show   Prints the file's text as a model would get it, and fails if the file is never sent.

Paths are relative to the workspace. Both apply the file rules whether or not AI is on, and send nothing.

Options:
  --stdin              Also check the paths on standard input, one on each line
${SHARED_HELP}`;

type Gate = Awaited<ReturnType<typeof gatePart>>;

const BATCH_PATHS = 2000;

/** Keeps `..` as typed: after a link it doesn't undo the segment before it. */
function absolute(folder: string, path: string): string {
  const slashed = path.replaceAll(sep, '/');
  return isAbsolute(path) ? slashed : joinPath(folder, slashed);
}

/** A name with a tab or a line break in it would forge a column or a line, so it is quoted. */
function column(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

async function filesIn(folder: string, signal: AbortSignal): Promise<string[]> {
  const found: string[] = [];
  const slices = createSlices();
  async function visit(prefix: string): Promise<void> {
    if (slices.isDue()) await slices.rest();
    signal.throwIfAborted();
    const path = joinPath(folder, prefix);
    for (const entry of await explained('list', path, async () => readdirSync(path, { withFileTypes: true }))) {
      if (entry.isDirectory() && entry.name !== '.git') await visit(`${prefix}${entry.name}/`);
      else found.push(prefix + entry.name);
    }
  }
  await visit('');
  return found;
}

async function check(gate: Gate, folder: string, paths: string[], signal: AbortSignal): Promise<void> {
  for (let from = 0; from < paths.length; from += BATCH_PATHS) {
    signal.throwIfAborted();
    const batch = paths.slice(from, from + BATCH_PATHS);
    const verdicts = await gate.checkRules(batch.map((path) => absolute(folder, path)));
    const lines = verdicts.map((verdict, index) => {
      const path = column(batch[index] ?? '');
      return verdict.sent ? `sent\t${path}\n` : `never\t${path}\t${verdict.reason}\n`;
    });
    if (!process.stdout.write(lines.join(''))) await once(process.stdout, 'drain', { signal });
  }
}

export async function run(args: string[], signal: AbortSignal): Promise<number> {
  const { values, positionals } = parseOptions(args, { stdin: { type: 'boolean' } });
  const [action, ...named] = positionals;
  if (action !== 'check' && action !== 'show') throw usageError('Choose "gate check" or "gate show".');
  if (action === 'show' && (named.length !== 1 || values.stdin)) throw usageError('"gate show" takes one path.');
  if (named.includes('')) throw usageError('A path is empty.');

  const options = hostOptionsOf(values);
  const { context, dispose } = createContext(options);
  try {
    const gate = await context.use(gatePart);
    if (action === 'show') {
      process.stdout.write((await gate.preview(absolute(options.folder, named[0] ?? ''))).text);
    } else if (values.stdin) {
      const lines = (await text(addAbortSignal(signal, process.stdin))).split(/\r?\n/);
      await check(gate, options.folder, named.concat(lines.filter(Boolean)), signal);
    } else {
      await check(gate, options.folder, named.length > 0 ? named : await filesIn(options.folder, signal), signal);
    }
    return 0;
  } finally {
    await dispose();
  }
}
