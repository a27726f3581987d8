import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync } from 'node:fs';
import { cleanEnvironment, scratchFolder, writeFiles } from '@codalus/testkit';

/** A repository to work on, and inputs from it that are chosen by rule. Names are relative. */
export interface Subject {
  folder: string;
  files: string[];
  /** The files of up to 5 MB that aren't empty, the smallest first. */
  bySize: string[];
  /** The source file of median size. */
  small: string;
  /** The largest source file that the agent may read. */
  large: string;
  /** The largest Markdown file. */
  markdown?: string;
  /** The largest TypeScript file, which has a language server everywhere. */
  typescript?: string;
  /** The folder with the most entries. */
  widest: string;
  /** A word that 100 files hold, or one in twenty. */
  word: string;
  path(name: string): string;
  /** Runs a program in the folder, and gives its output. */
  run(program: string, ...args: string[]): string;
  /** Adds a line to this many source files, as another program would. */
  change(count: number): void;
  /** Takes the files back to the last commit. */
  reset(): void;
}

const SOURCE = /\.(c|h|cc|cpp|cs|go|java|js|py|rs|ts|tsx)$/;
const WORDS = ['obviously', 'workaround', 'deprecated', 'timeout'];
const IDENTITY = '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n';

export function subjectOf(given: string, isDisposable: boolean): Subject {
  const folder = isDisposable ? given : scratchFolder();
  const env = cleanEnvironment({ HOME: scratchFolder({ '.gitconfig': IDENTITY }) });
  const run: Subject['run'] = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, env, maxBuffer: 2 ** 30, encoding: 'utf8', stdio: 'pipe' });
  if (!lstatSync(`${given}/.git`, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${given} is not the top of a git repository with a .git folder of its own.`);
  if (!isDisposable) run('cp', '-Rp', `${given}/.`, '.');
  const git: Subject['run'] = (...args) => run('git', ...args);
  if (git('rev-parse', '--show-toplevel').trim() !== folder) throw new Error(`The work tree of ${given} is elsewhere.`);
  const reset = (): void => void [git('reset', '--hard', '--quiet'), git('clean', '-dfq')];
  git('status');
  reset();

  const path = (name: string): string => `${folder}/${name}`;
  const files = git('ls-files', '-z').split('\0').filter(Boolean);
  const bySize = files
    .map((name) => ({ name, stats: lstatSync(path(name)) }))
    .filter(({ stats }) => stats.isFile() && stats.size > 0 && stats.size < 5e6)
    .sort((a, b) => a.stats.size - b.stats.size)
    .map(({ name }) => name);
  const sources = bySize.filter((name) => SOURCE.test(name));
  const [small, large] = [sources[sources.length >> 1], sources.at(-1)];
  if (!small || !large) throw new Error(`${given} has no source files.`);
  const widths = new Map<string, number>();
  for (const parent of files.map((name) => name.replace(/\/?[^/]*$/, '')))
    widths.set(parent, (widths.get(parent) ?? 0) + 1);
  const holding = (word: string): number => run('sh', '-c', `git grep -liI ${word} || true`).split('\n').length - 1;
  const word = WORDS.find((each) => holding(each) >= Math.min(100, files.length / 20)) ?? 'return';

  return {
    folder,
    files,
    bySize,
    small,
    large,
    markdown: bySize.findLast((name) => name.endsWith('.md')),
    typescript: bySize.findLast((name) => name.endsWith('.ts')),
    widest: [...widths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '',
    word,
    path,
    run,
    change(count) {
      const step = Math.max(1, Math.floor(sources.length / count));
      for (const name of sources.filter((_, index) => index % step === 0).slice(0, count))
        writeFiles(folder, { [name]: Buffer.concat([readFileSync(path(name)), Buffer.from('\n')]) });
    },
    reset,
  };
}
