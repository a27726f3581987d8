import { CodalusError, isInside } from '@codalus/protocol';
import { resolveLinks } from '@codalus/system';
import type { TurnKey } from '../checkpoints/types.ts';

interface Hold {
  path: string;
  turn: TurnKey;
  until: AbortSignal;
}

export interface HeldFile {
  /** With no link on the way. */
  path: string;
  subagent: string;
}

/** Keeps every other agent off the files that a subagent is changing, so that none undoes its work half way. */
interface Holds {
  /** Throws if another holds one of the paths. With `until`, they are held till then, or till the result is called. */
  take(turn: TurnKey, paths: readonly string[], until?: AbortSignal): Promise<() => void>;
  /** What others hold now. */
  closedTo(turn: TurnKey): HeldFile[];
}

export function createHolds(nameOf: (path: string) => string): Holds {
  let holds: Hold[] = [];
  function closedTo({ conversation, subagent }: TurnKey): HeldFile[] {
    holds = holds.filter((hold) => !hold.until.aborted);
    return holds
      .filter(({ turn }) => turn.conversation !== conversation || turn.subagent !== subagent)
      .flatMap(({ path, turn }) => (turn.subagent === undefined ? [] : { path, subagent: turn.subagent }));
  }

  return {
    closedTo,
    async take(turn, paths, until) {
      const real = await Promise.all(paths.map((path) => resolveLinks(path)));
      const others = closedTo(turn);
      for (const [index, path] of real.entries()) {
        const holder = others.find((hold) => isInside(hold.path, path) || isInside(path, hold.path))?.subagent;
        if (holder === undefined) continue;
        const why = `The subagent ${holder} is changing ${nameOf(paths[index] as string)}`;
        throw new CodalusError('held', `${why}, so nothing was changed. Leave it alone until that has ended.`);
      }
      const own = until ? real.map((path) => ({ path, turn, until })) : [];
      holds.push(...own);
      return () => {
        holds = holds.filter((hold) => !own.includes(hold));
      };
    },
  };
}
