import { existsSync } from 'node:fs';
import { CodalusError, joinPath, parentPath } from '@codalus/protocol';
import { type Processes, unpacked } from '@codalus/system';

export interface RipgrepRun {
  folder: string;
  args: readonly string[];
  /** Searched in place of the folder's files. */
  input?: string;
  signal?: AbortSignal;
  /** What ends a record of the output. */
  separator: '\n' | '\0';
  onRecords(records: string[]): void;
}

/** A longer line of a file is passed over. Ripgrep's own limit on a file's size would cost a quarter more time. */
const LONGEST_RECORD = 50_000_000;

/** Runs the bundled ripgrep to its end, or until the signal aborts. Files that can't be read are passed over. */
export async function runRipgrep(processes: Processes, run: RipgrepRun): Promise<void> {
  const { folder, args, input, signal, separator, onRecords } = run;
  const { rgPath } = await import('@vscode/ripgrep');
  let unfinished = '';
  const { code, stderr, stopped } = await processes.run(
    {
      program: unpacked(rgPath),
      args: ['--no-config', '--no-messages', '--path-separator=/', ...args, '--', input === undefined ? '.' : '-'],
      cwd: folder,
    },
    {
      input,
      signal,
      limit: 4000,
      onOutput(text, stream) {
        if (stream !== 'stdout' || signal?.aborted) return;
        const records = text.split(separator);
        records[0] = unfinished.length > LONGEST_RECORD ? unfinished : unfinished + records[0];
        unfinished = records.pop() ?? '';
        onRecords(records.filter((record) => record.length <= LONGEST_RECORD));
      },
    },
  );
  if (!stopped && code === 2 && stderr !== '' && !stderr.includes('No files were searched')) {
    throw new CodalusError('search-failed', stderr.replace(/^rg: /, '').trim());
  }
}

/** Ripgrep names the files under `.` as `./a/b`. */
export const relativePathIn = (record: string): string => record.slice(2);

function isInRepository(folder: string): boolean {
  return existsSync(joinPath(folder, '.git')) || (parentPath(folder) !== folder && isInRepository(parentPath(folder)));
}

/** The arguments that choose the files a person thinks of as the project's: hidden ones, but no ignored ones. */
export function projectFileArguments(folder: string, excluded: readonly string[], includeIgnored = false): string[] {
  // Told not to require git, ripgrep also reads past a repository's root, where a home folder may ignore `*`.
  const rules = includeIgnored
    ? ['--no-ignore']
    : isInRepository(folder)
      ? []
      : ['--no-require-git', '--no-ignore-parent'];
  return ['--hidden', ...rules, ...['.git', ...excluded].map((pattern) => `--glob=!${pattern}`)];
}
