import type { Gate } from '@codalus/gate';
import {
  baseName,
  CodalusError,
  type Dispose,
  displayPath,
  isInside,
  joinPath,
  messageOf,
  parentPath,
} from '@codalus/protocol';
import { createQueue, ifStillWaiting, resolveLinks } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { createBaseline, type DiskChange, sameEntry } from './baseline.ts';
import { createLingering } from './lingering.ts';
import { makersAmong } from './makers.ts';
import type { StoreLimits } from './pruning.ts';
import type { RestoreParts } from './restore.ts';
import { unsavedText } from './restore-plan.ts';
import { openStore } from './store.ts';
import { createThreads } from './threads.ts';
import type { ChangeHistory, DiskStep, Entry, Step, TurnKey } from './types.ts';
import { textReader } from './versions.ts';

/** Where what was observed goes. */
export interface Journal {
  add(makers: TurnKey[], steps: Step[], problem?: string): void;
  /** Those of every conversation, with the steps of restores. */
  steps(): Step[];
}

export interface Recording extends Pick<ChangeHistory, 'around' | 'prepare' | 'track' | 'linger' | 'catchUp'> {
  /** Opens the store, which nothing does before the first change. */
  parts(): Promise<RestoreParts>;
  dispose(): Promise<void>;
}

export interface RecordingOptions {
  workspace: Workspace;
  gate: Pick<Gate, 'checkRules' | 'onChanged'>;
  limits?: StoreLimits;
}

function hashesOf(steps: readonly Step[]): string[] {
  const entries = steps.flatMap((step) => (step.layer === 'disk' ? [step.before, step.after] : []));
  return entries.flatMap((entry) => (entry?.kind === 'file' ? entry.hash : []));
}

export function createRecording({ workspace, gate, limits }: RecordingOptions, journal: Journal): Recording {
  const { documents, folder = '' } = workspace;
  const queue = createQueue();
  const threads = createThreads();
  /** The turns whose commands are running. What changes on disk meanwhile may be the doing of any. */
  const running: TurnKey[] = [];
  const lingering = createLingering(workspace, () => queue(async () => (running.length > 0 ? undefined : scan())));
  const isObserving = (): boolean => running.length + lingering.turns().length > 0;
  const subscriptions: Dispose[] = [lingering.dispose];
  const closed = new AbortController();
  let needsFirstScan = folder !== '';
  let opening: Promise<RestoreParts> | undefined;

  async function open(): Promise<RestoreParts> {
    const store = await openStore(workspace.userDataDir, folder, threads, limits);
    const baseline = createBaseline(folder, store, threads, gate.checkRules);
    subscriptions.push(gate.onChanged(baseline.distrustVerdicts));
    return { folder, store, baseline, documents, queue, read: textReader(store) };
  }

  function parts(): Promise<RestoreParts> {
    opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  }

  /** The one spelling of a path that steps go by. */
  async function direct(path: string, followLink = false): Promise<string> {
    const real = followLink ? await resolveLinks(path) : joinPath(await resolveLinks(parentPath(path)), baseName(path));
    return joinPath(folder, displayPath(await resolveLinks(folder), real));
  }

  async function addChanges(makers: TurnKey[], changes: (DiskChange & { movedFrom?: string })[]): Promise<void> {
    const steps = changes.map(
      (change): DiskStep => ({
        ...change,
        layer: 'disk',
        reachedEditor: change.movedFrom !== undefined || unsavedText(documents, change.path) === undefined,
      }),
    );
    journal.add(makers, steps);
    const { store } = await parts();
    await store.touch(hashesOf(steps));
  }

  async function scan(signal?: AbortSignal): Promise<void> {
    const { baseline, store } = await parts();
    const { all, suspect } = await lingering.sift(async () => (await baseline.scan(signal)) ?? []);
    // The command doesn't wait for this.
    if (needsFirstScan) void queue(baseline.remember);
    needsFirstScan = false;
    // Ignored logs and build output come all the time, and nothing was lost by their coming.
    const told = all.filter(({ before, after }) => before || after?.kind !== 'uncopied' || !after.ignored);
    if (running.length > 0) await addChanges(makersAmong(running), told);
    else if (isObserving()) await addChanges(lingering.turns(), suspect);
    await store.prune(() => new Set([...baseline.hashes(), ...hashesOf(journal.steps())]));
  }

  subscriptions.push(
    documents.onEvent(({ type, document }) => {
      if (type !== 'saved' || !isObserving() || !isInside(folder, document.path)) return;
      // What the user saves while a command runs is not the command's doing.
      void queue(async () => (await parts()).baseline.look([await direct(document.path, true)])).catch(() => {});
    }),
  );

  return {
    parts,
    catchUp: () => queue(async () => (isObserving() ? scan() : undefined)),

    prepare(given) {
      const signal = AbortSignal.any([given, closed.signal]);
      ifStillWaiting(signal, () => queue(async () => (needsFirstScan && !signal.aborted ? scan(signal) : undefined)));
    },

    linger: (turn, signal) =>
      queue(async () => {
        // Trouble with the checkpoint is told on the card of the next answer.
        if (running.length === 0) await scan(signal).catch(() => {});
        return lingering.add(turn);
      }),

    async around(given, work, signal) {
      if (!folder) return work();
      const turn = { conversation: given.conversation, turn: given.turn, subagent: given.subagent };
      const report = (error: unknown): void =>
        journal.add([turn], [], `What a program changed was not recorded: ${messageOf(error)}`);
      try {
        await queue(async () => {
          await scan(signal);
          running.push(turn);
        });
      } catch (error) {
        signal?.throwIfAborted();
        report(error);
        return work();
      }
      try {
        return await work();
      } finally {
        await queue(async () => {
          await scan().catch(report);
          running.splice(running.indexOf(turn), 1);
        });
      }
    },

    track: (turn, { paths: named, deleted, moves, edits }, work) =>
      queue(async () => {
        const makers = makersAmong([turn]);
        const given = [...new Set(named)];
        const paths = await Promise.all(given.map((path) => direct(path)));
        const routes = await Promise.all(moves.map(({ from, to }) => Promise.all([direct(from), direct(to)])));
        async function look(): Promise<(Entry | undefined)[] | undefined> {
          try {
            return paths.length > 0 ? await (await parts()).baseline.look(paths) : undefined;
          } catch (error) {
            journal.add(makers, [], `A change to files on disk was not recorded: ${messageOf(error)}`);
            return undefined;
          }
        }
        const before = await look();
        const uncopied = deleted.find((path) => before?.[given.indexOf(path)]?.kind !== 'file');
        if (uncopied) {
          throw new CodalusError('no-copy', `No copy of ${baseName(uncopied)} could be kept, so it was not deleted.`);
        }
        await work();
        const after = before && (await look());
        const changes = paths.flatMap((path, index) => {
          const route = routes.find(([, to]) => isInside(to, path));
          const movedFrom = route && route[0] + path.slice(route[1].length);
          const change = { path, before: before?.[index], after: after?.[index], movedFrom };
          return sameEntry(change.before, change.after) ? [] : [change];
        });
        if (after) await addChanges(makers, changes);
        for (const { path: document, ...texts } of edits.filter(({ path }) => isInside(folder, path))) {
          const path = await direct(document, true);
          journal.add(makers, [{ layer: 'text', path, document, ...texts }]);
        }
      }),

    async dispose() {
      for (const unsubscribe of subscriptions) unsubscribe();
      closed.abort();
      needsFirstScan = false;
      await queue(threads.dispose);
    },
  };
}
