import type { Dispose, OfferedAction } from '@codalus/protocol';
import { stateFile, statePath } from '@codalus/system';
import { editorConfigOf, editorConfigPaths } from '@codalus/toolchain/languages';
import * as z from 'zod';
import { languagesPart } from '../parts/languages.ts';
import { pythonPart } from '../parts/python.ts';
import { workspacePart } from '../parts/workspace.ts';
import type { Call, Connection, Service } from '../service.ts';

type Opened = Map<string, Promise<Dispose | undefined>>;

const hintsFormat = { version: 1, schema: z.array(z.string()), empty: [] };

export const languagesService: Service<'languages'> = async (context) => {
  const [languages, python] = await Promise.all([context.use(languagesPart), context.use(pythonPart)]);
  const hints = stateFile<string[]>(statePath(context.userDataDir, 'language-hints.json'), hintsFormat);
  const windows = new WeakMap<Connection, Opened>();

  function openedBy(connection: Connection): Opened {
    const known = windows.get(connection);
    if (known) return known;
    const opened: Opened = new Map();
    windows.set(connection, opened);
    connection.onClose(async () => {
      for (const end of await Promise.all(opened.values())) end?.();
    });
    return opened;
  }

  /** An editor asks without waiting for its `open` to be answered. */
  function onceOpen<Input extends { path: string }, Result>(
    handle: (input: Input, signal: AbortSignal) => Promise<Result>,
  ): (input: Input, call: Call) => Promise<Result> {
    return async (input, { connection, signal }) => {
      await openedBy(connection).get(input.path);
      return handle(input, signal);
    };
  }

  return {
    async open({ path, languageId }, { connection }) {
      const opened = openedBy(connection);
      const before = opened.get(path);
      const opening = Promise.resolve(before).then((end) => languages.open(path, languageId).finally(end));
      opened.set(
        path,
        opening.catch(() => undefined),
      );
      await opening;
    },
    async close({ path }, { connection }) {
      const opening = openedBy(connection).get(path);
      openedBy(connection).delete(path);
      (await opening)?.();
    },
    status: languages.status,
    restart: ({ server }) => languages.restart(server),
    lookAgain: languages.lookAgain,
    async claimHint({ id }) {
      let isFirst = false;
      await hints.update((shown) => {
        isFirst = !shown.includes(id);
        return isFirst ? [...shown, id] : shown;
      });
      return isFirst;
    },
    request: onceOpen(languages.request),
    places: onceOpen(languages.places),
    symbols: onceOpen(languages.symbols),
    workspaceSymbols: (search, { signal }) => languages.workspaceSymbols(search, signal),
    calls: onceOpen(languages.calls),
    rename: onceOpen(languages.rename),
    actions: onceOpen(languages.actions),
    runAction: ({ action, ...chosen }, { signal }) =>
      languages.runAction({ ...chosen, action: action as unknown as OfferedAction['action'] }, signal),
    undo: ({ id }) => languages.undo(id),
    format: onceOpen(languages.format),
    tidy: onceOpen(languages.tidy),
    prepareSave: onceOpen(languages.prepareSave),
    async indentation({ path }) {
      const { watcher } = await context.use(workspacePart);
      await watcher.beforeReading(...editorConfigPaths(path));
      return (await editorConfigOf(path)).indentation;
    },
    python: async () => ({ found: await python.found(), current: await python.current() }),
    pickPython: ({ folder }) => python.pick(folder),
  };
};
