import { type Dispose, isInside } from '@codalus/protocol';
import type { Workspace } from '@codalus/workspace';
import type { DiskChange } from './baseline.ts';
import type { TurnKey } from './types.ts';

/** The programs that stay alive between questions, while the user works in the folder too. */
interface Lingering {
  add(turn: () => TurnKey): Dispose;
  turns(): TurnKey[];
  /** Runs a scan, and gives with its changes those of them that such a program may have made. */
  sift(scan: () => Promise<DiskChange[]>): Promise<{ all: DiskChange[]; suspect: DiskChange[] }>;
  dispose(): void;
}

const SETTLE_MILLISECONDS = 500;
/** In a large folder that keeps changing, scanning takes about one part in this many of the time. */
const REST_TO_WORK = 10;
const LONGEST_REST = 5000;

/** `look` is called a moment after files have changed, for as long as a program lingers. */
export function createLingering({ watcher }: Workspace, look: () => Promise<void>): Lingering {
  const programs = new Set<() => TurnKey>();
  /** What the user has saved, made, moved or copied in Codalus since the last scan. */
  const written: string[] = [];
  let subscriptions: Dispose[] = [];
  let rest = SETTLE_MILLISECONDS;
  let timer: NodeJS.Timeout | undefined;

  function lookSoon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      look().catch(() => {});
    }, rest).unref();
  }

  function follow(): Dispose[] {
    return [
      watcher.interceptWrites(({ path, from }, proceed) => {
        // Noted twice, as a scan may begin in between.
        const note = (): unknown => written.push(path, from ?? path);
        note();
        return proceed().finally(note);
      }),
      watcher.onChange(({ changes, overflow }) => {
        // After the user's own write too, so that a later change to that file counts again.
        if (overflow || changes.some(({ path }) => !path.includes('/.git/'))) lookSoon();
      }),
    ];
  }

  function dispose(): void {
    for (const unsubscribe of subscriptions.splice(0)) unsubscribe();
    clearTimeout(timer);
    timer = undefined;
  }

  return {
    add(turn) {
      if (programs.size === 0) subscriptions = follow();
      programs.add(turn);
      return () => {
        programs.delete(turn);
        if (programs.size === 0) dispose();
      };
    },
    turns: () => Array.from(programs, (turn) => turn()),
    async sift(scan) {
      const earlier = written.splice(0);
      const started = performance.now();
      const all = await scan();
      rest = Math.min(Math.max(SETTLE_MILLISECONDS, (performance.now() - started) * REST_TO_WORK), LONGEST_REST);
      const own = [...new Set([...earlier, ...written])];
      // Files without a copy are logs and never-sent ones, which change all day and can't be put back.
      const isSuspect = ({ path, before, after }: DiskChange): boolean =>
        (before ?? after)?.kind !== 'uncopied' && !own.some((each) => isInside(each, path) || isInside(path, each));
      return { all, suspect: all.filter(isSuspect) };
    },
    dispose,
  };
}
