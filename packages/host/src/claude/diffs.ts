import { randomUUID } from 'node:crypto';
import { type ClaudeDiff, CodalusError, createEmitter, type Subscribe } from '@codalus/protocol';

interface Texts {
  before: string;
  after: string;
}

/** The changes that wait in a tab. They aren't reviews: a dialog would cover the terminal, which asks too. */
interface Diffs {
  /** Whether the user accepted it. Aborting withdraws it. */
  ask(diff: Omit<ClaudeDiff, 'id'>, texts: Texts, signal: AbortSignal): Promise<boolean>;
  all(): ClaudeDiff[];
  compare(id: string): Texts | null;
  decide(id: string, accept: boolean): void;
  onChanged: Subscribe<void>;
}

const MOST_WAITING = 20;

export function diffsPart(): Diffs {
  const waiting = new Map<string, { diff: ClaudeDiff; texts: Texts; settle(accepted: boolean): void }>();
  const changed = createEmitter();
  return {
    ask: (diff, texts, signal) =>
      new Promise((resolve) => {
        if (signal.aborted) return resolve(false);
        if (waiting.size >= MOST_WAITING) throw new CodalusError('too-many', `${MOST_WAITING} changes wait already.`);
        const id = randomUUID();
        const withdraw = (): void => settle(false);
        function settle(accepted: boolean): void {
          signal.removeEventListener('abort', withdraw);
          waiting.delete(id);
          changed.emit();
          resolve(accepted);
        }
        signal.addEventListener('abort', withdraw);
        waiting.set(id, { diff: { ...diff, id }, texts, settle });
        changed.emit();
      }),
    all: () => [...waiting.values()].map(({ diff }) => diff),
    compare: (id) => waiting.get(id)?.texts ?? null,
    decide(id, accept) {
      const found = waiting.get(id);
      if (!found && accept) throw new CodalusError('no-review', 'Claude Code no longer waits for that decision.');
      found?.settle(accept);
    },
    onChanged: changed.on,
  };
}
