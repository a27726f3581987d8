import type { GitBlame } from '@codalus/protocol';
import { pathAtHead } from './history.ts';
import type { Repository } from './repository.ts';
import { readVersion } from './versions.ts';

const RANGE = /^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$/;

/** Who last changed each line of the file as HEAD has it. A window maps these onto the text that is being edited. */
export async function blame(repository: Repository, path: string, signal?: AbortSignal): Promise<GitBlame | null> {
  const committed = await pathAtHead(repository, path);
  const relative = repository.relative(committed);
  if (relative === undefined) return null;
  const needless = new AbortController();
  const blaming = repository.text(['blame', '--incremental', '--no-textconv', 'HEAD', '--', relative], {
    signal: signal ? AbortSignal.any([signal, needless.signal]) : needless.signal,
  });
  // It runs while the text is read, and its failure matters only if there is one.
  blaming.catch(() => {});
  try {
    const version = await readVersion(repository, committed, 'HEAD', signal);
    return version.kind === 'text' ? { text: version.text, ...parse(await blaming) } : null;
  } finally {
    needless.abort();
  }
}

function parse(output: string): Omit<GitBlame, 'text'> {
  const commits: GitBlame['commits'] = [];
  const lines: number[] = [];
  const indexes = new Map<string, number>();
  // A commit's details follow only the first of its ranges, so they belong to the newest entry.
  for (const line of output.split('\n')) {
    const [, hash, start, count] = RANGE.exec(line) ?? [];
    const newest = commits.at(-1);
    const value = line.slice(line.indexOf(' ') + 1);
    if (hash) {
      const index = indexes.get(hash) ?? commits.push({ hash, author: '', time: 0, subject: '' }) - 1;
      indexes.set(hash, index);
      for (let offset = 0; offset < Number(count); offset++) lines[Number(start) - 1 + offset] = index;
    } else if (newest && line.startsWith('author ')) newest.author = value;
    else if (newest && line.startsWith('author-time ')) newest.time = 1000 * Number(value);
    else if (newest && line.startsWith('summary ')) newest.subject = value;
  }
  return { commits, lines };
}
