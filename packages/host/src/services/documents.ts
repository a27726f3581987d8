import { baseName, CodalusError, type OpenedDocument } from '@codalus/protocol';
import {
  type DocumentEvent,
  ENCODINGS,
  FILE_SIZE_LIMIT,
  type Hold,
  type HoldOptions,
  type TextDocument,
  UnopenableFileError,
} from '@codalus/workspace';
import { workspacePart } from '../parts/workspace.ts';
import type { Call, Connection, Service } from '../service.ts';

function forward(event: DocumentEvent, { emit }: Connection): void {
  const { document } = event;
  if (event.type === 'changed') emit('documents', 'changed', event.change);
  else if (event.type === 'stateChanged') emit('documents', 'stateChanged', document.state());
  else if (event.type === 'moved') emit('documents', 'moved', { from: event.from, to: document.path });
  else if (event.type === 'closed') emit('documents', 'replaced', { path: document.path });
}

export const documentsService: Service<'documents'> = async (context) => {
  const { documents, watcher } = await context.use(workspacePart);
  const connections = new Map<Connection, Map<TextDocument, Hold>>();

  documents.onEvent((event) => {
    for (const [connection, holds] of connections) {
      if (holds.has(event.document)) forward(event, connection);
      if (event.type === 'closed') holds.delete(event.document);
    }
  });

  function holdsOf(connection: Connection): Map<TextDocument, Hold> {
    const known = connections.get(connection);
    if (known) return known;
    const holds = new Map<TextDocument, Hold>();
    connections.set(connection, holds);
    connection.onClose(() => {
      connections.delete(connection);
      for (const hold of holds.values()) void hold.release();
    });
    return holds;
  }

  /** A connection holds a document once, however often it opens it. */
  async function holdFor(path: string, { connection, signal }: Call, options: HoldOptions): Promise<TextDocument> {
    const hold = await documents.hold(path, { ...options, editor: true });
    if (signal.aborted || holdsOf(connection).has(hold.document)) await hold.release();
    else holdsOf(connection).set(hold.document, hold);
    return hold.document;
  }

  /** Need not be held by the caller: a recovered document can be saved before its tab has ever been shown. */
  function loaded(path: string): TextDocument {
    const document = documents.get(path);
    if (!document) throw new CodalusError('not-open', `${baseName(path)} is not open.`);
    return document;
  }

  return {
    async open({ path, encoding }, call): Promise<OpenedDocument> {
      try {
        const document = await holdFor(path, call, { encoding });
        return { kind: 'text', text: document.text(), state: document.state() };
      } catch (error) {
        if (!(error instanceof UnopenableFileError)) throw error;
        const { code, size } = error;
        return code === 'binary' ? { kind: 'binary', size } : { kind: 'too-large', size, limit: FILE_SIZE_LIMIT };
      }
    },
    async close({ path, discard }, { connection }) {
      const document = documents.get(path);
      if (!document) return;
      const holds = connections.get(connection);
      const hold = holds?.get(document) ?? (await documents.hold(path));
      holds?.delete(document);
      await hold.release({ discard });
    },
    createUntitled: () => documents.createUntitled(),
    edit({ path, ...request }, { connection }) {
      const document = documents.get(path);
      // The document may just have moved. A caller that doesn't hold it has missed changes, and has to open it anew.
      if (!document || !connections.get(connection)?.has(document)) return { accepted: false };
      return { accepted: document.edit(request) };
    },
    changesSince({ path, id, version }) {
      const document = documents.get(path);
      return document?.state().id === id ? document.changesSince(version) : null;
    },
    async restore({ path, text, stamp, source }, call) {
      const document = await holdFor(path, call, { allowMissing: true });
      await document.restore(text, stamp, source);
      return document.state();
    },
    save: ({ path, ...options }) => loaded(path).save(options),
    saveAs: ({ path, to }) => documents.saveAs(loaded(path), to),
    revert: ({ path, encoding }) => loaded(path).revert(encoding),
    setLineEndings: ({ path, lineEndings }) => loaded(path).setLineEndings(lineEndings),
    readDisk: ({ path }) => watcher.beforeReading(path).then(() => documents.readDisk(path)),
    encodings: () => [...ENCODINGS],
  };
};
