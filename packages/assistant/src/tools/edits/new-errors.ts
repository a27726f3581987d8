import type { Diagnostic } from '@codalus/protocol';
import { unlessAborted } from '@codalus/system';

/** A file's messages, once its language servers have seen its present text. */
export type CheckFile = (path: string, signal: AbortSignal) => Promise<Diagnostic[]>;

/** An edit is not held up for longer than this by a server that is slow, or only starting. */
const WAIT_MILLISECONDS = 3000;

/** Undefined when no answer came in time. */
export async function errorsIn(check: CheckFile, path: string, stop: AbortSignal): Promise<Diagnostic[] | undefined> {
  const over = new AbortController();
  try {
    const found = await unlessAborted(check(path, over.signal), stop, WAIT_MILLISECONDS);
    return found.filter(({ severity }) => severity === 'error');
  } catch {
    over.abort();
    return undefined;
  }
}

/** Lines shift, so errors are told apart by their words, and counted. */
export function newErrors(before: readonly Diagnostic[], after: readonly Diagnostic[]): Diagnostic[] {
  const known = before.map(({ message }) => message);
  return after.filter(({ message }) => {
    const index = known.indexOf(message);
    return index < 0 || known.splice(index, 1).length === 0;
  });
}
