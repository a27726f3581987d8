import { rename } from 'node:fs/promises';
import { CodalusError } from '@codalus/protocol';
import { writeAtomically } from './atomic-write.ts';
import { explained } from './file-error.ts';
import { withFileLock } from './file-lock.ts';
import { ownTextAt } from './lookups.ts';
import { createQueue } from './queue.ts';

export interface StateFormat<T> {
  version: number;
  /** A zod schema, or anything else whose `parse` throws on a value that doesn't fit. */
  schema: { parse(value: unknown): T };
  /** The state before anything is stored. */
  empty: T;
  /** For a file that holds something back: `read` fails on one that is damaged or newer. */
  failsClosed?: boolean;
}

/** JSON that only the user can read, shared by all hosts: `{ "version": 1, "data": … }`. */
export interface StateFile<T> {
  path: string;
  /** The empty state when the file is missing, damaged, or from a newer Codalus. */
  read(): Promise<T>;
  /**
   * Reads, changes and writes under a lock, and returns what was written. A damaged file is first set aside as
   * `NAME.damaged-TIME`. One from a newer Codalus is left alone, and the call fails with `newer-version`.
   */
  update(change: (current: T) => T): Promise<T>;
}

interface Stored<T> {
  condition: 'usable' | 'damaged' | 'newer';
  data: T;
}

export function stateFile<T>(path: string, format: StateFormat<T>): StateFile<T> {
  const queue = createQueue();
  const newer = (): Error =>
    new CodalusError('newer-version', `A newer Codalus wrote ${path}. Update Codalus, or remove that file.`);

  async function load(): Promise<Stored<T>> {
    const text = await ownTextAt(path);
    const empty = structuredClone(format.empty);
    if (text === undefined) return { condition: 'usable', data: empty };
    try {
      const { version, data } = JSON.parse(text);
      if (version === format.version) return { condition: 'usable', data: format.schema.parse(data) };
      return { condition: version > format.version ? 'newer' : 'damaged', data: empty };
    } catch {
      return { condition: 'damaged', data: empty };
    }
  }

  async function read(): Promise<T> {
    const { condition, data } = await load();
    if (condition === 'usable' || !format.failsClosed) return data;
    throw condition === 'newer'
      ? newer()
      : new CodalusError('damaged', `${path} is damaged. Remove that file to start afresh.`);
  }

  async function rewrite(change: (current: T) => T): Promise<T> {
    const stored = await load();
    if (stored.condition === 'newer') throw newer();
    const data = change(stored.data);
    if (stored.condition === 'damaged') await rename(path, `${path}.damaged-${Date.now()}`);
    await writeAtomically(path, `${JSON.stringify({ version: format.version, data }, null, 2)}\n`, { mode: 0o600 });
    return data;
  }

  return {
    path,
    read: () => queue(() => explained('read', path, read)),
    update: (change) => queue(() => explained('write', path, () => withFileLock(path, () => rewrite(change)))),
  };
}
