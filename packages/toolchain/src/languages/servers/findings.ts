import { codeOf, type Diagnostic, type DiagnosticPlace, type Severity } from '@codalus/protocol';
import type { TextDocument } from '@codalus/workspace';
import type * as lsp from 'vscode-languageserver-protocol';
import type { Diagnostics } from '../../diagnostics/index.ts';
import { type PathOf, uriOf } from '../uris.ts';
import type { Link } from './link.ts';
import type { Texts } from './texts.ts';

/** One server's diagnostics: those it pushes, and those it must be asked for. A server may have both. */
export interface Findings {
  published(params: lsp.PublishDiagnosticsParams): void;
  /** Checks a document after a pause, and then the others if they can depend on it. Without one, checks all. */
  schedule(changed?: TextDocument): void;
  /** Resolves once the server has spoken about the document's present text, or has had its time. */
  current(document: TextDocument, signal?: AbortSignal): Promise<void>;
  /** As the server sent them, which is how it wants them back with a request for fixes. */
  raw(path: string): lsp.Diagnostic[];
  closed(path: string): void;
  dispose(): void;
}

export interface FindingsOptions {
  key: string;
  /** The source of a message that names none. */
  source: string;
  link: Link;
  texts: Texts;
  pull: lsp.DiagnosticOptions | undefined;
  store: Diagnostics;
  pathOf: PathOf;
  onFailure(error: unknown): void;
}

const SEVERITIES: Severity[] = ['error', 'error', 'warning', 'info', 'hint'];
const PAUSE_MILLISECONDS = 200;
const PUSH_MILLISECONDS = 5000;
const MOST_PER_FILE = 1000;

function placeOf(path: string, { start, end }: lsp.Range): DiagnosticPlace {
  return {
    path,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function convert(path: string, found: lsp.Diagnostic, source: string, pathOf: PathOf): Diagnostic {
  return {
    ...placeOf(path, found.range),
    severity: SEVERITIES[found.severity ?? 1] ?? 'error',
    message: typeof found.message === 'string' ? found.message : found.message.value,
    source: found.source ?? source,
    code: found.code?.toString(),
    codeUrl: found.codeDescription?.href,
    tags: found.tags?.map((tag) => (tag === 1 ? 'unnecessary' : 'deprecated')),
    related: found.relatedInformation?.flatMap(({ location, message }) => {
      const other = pathOf(location.uri);
      return other ? { ...placeOf(other, location.range), message } : [];
    }),
  };
}

export function createFindings({
  key,
  source,
  link,
  texts,
  pull,
  store,
  pathOf,
  onFailure,
}: FindingsOptions): Findings {
  const shareOf = (name: string) => ({
    reporter: store.reporter('server', `${key} ${name}`),
    raw: new Map<string, lsp.Diagnostic[]>(),
  });
  const [pushed, pulled] = [shareOf('pushed'), shareOf('pulled')];
  const pushedVersions = new Map<string, number | undefined>();
  const waiters = new Set<() => void>();
  /** The open files that have been due before. */
  const scheduled = new Set<string>();
  let due = new Set<TextDocument>();
  let round = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let hasAnswered = false;
  let disposed = false;

  function record(share: typeof pushed, path: string, all: lsp.Diagnostic[]): void {
    if (disposed) return;
    const kept = all.toSorted((a, b) => (a.severity ?? 1) - (b.severity ?? 1)).slice(0, MOST_PER_FILE);
    share.raw.set(path, kept);
    share.reporter.set(
      path,
      kept.map((found) => convert(path, found, source, pathOf)),
    );
  }

  function published({ uri, version, diagnostics }: lsp.PublishDiagnosticsParams): void {
    const path = pathOf(uri);
    const sent = [...texts.sent.values()].find((text) => text.path === path);
    if (!path || (sent && typeof version === 'number' && version < sent.version)) return;
    // Many servers clear a file's messages when it closes, which says nothing of whether they were fixed.
    if (!sent && diagnostics.length === 0) pushed.reporter.forget(path);
    record(pushed, path, diagnostics);
    pushedVersions.set(path, sent?.version);
    for (const waiter of waiters) waiter();
  }

  async function check(document: TextDocument, signal?: AbortSignal): Promise<void> {
    texts.flush();
    const sent = texts.sent.get(document);
    if (!sent) return;
    const params = { textDocument: { uri: uriOf(sent.path) }, identifier: pull?.identifier };
    const report = await link.request<lsp.DocumentDiagnosticReport | null>('textDocument/diagnostic', params, {
      signal,
    });
    hasAnswered = true;
    if (report?.kind === 'full' && texts.sent.get(document) === sent) record(pulled, sent.path, report.items);
  }

  async function checkDue(signal: AbortSignal): Promise<void> {
    for (const document of due) {
      await check(document, signal).catch((error) => codeOf(error) !== 'cancelled' && onFailure(error));
      if (signal.aborted) return;
      due.delete(document);
    }
  }

  function schedule(changed?: TextDocument): void {
    if (!pull || disposed) return;
    const others = !changed || pull.interFileDependencies ? texts.sent.keys() : [];
    due = new Set([...(changed ? [changed] : []), ...due, ...others]);
    round.abort();
    round = new AbortController();
    clearTimeout(timer);
    // A file that has just been opened isn't being typed in. A new server gets the pause, to read its settings.
    const isOpening = changed && hasAnswered && !scheduled.has(changed.path);
    if (changed) scheduled.add(changed.path);
    timer = setTimeout(checkDue, isOpening ? 0 : PAUSE_MILLISECONDS, round.signal).unref();
  }

  function awaitPush(document: TextDocument, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      function finish(): void {
        clearTimeout(limit);
        waiters.delete(look);
        signal?.removeEventListener('abort', finish);
        resolve();
      }
      function look(): void {
        const sent = texts.sent.get(document);
        if (disposed || !sent || pushedVersions.get(sent.path) === sent.version) finish();
      }
      const limit = setTimeout(finish, PUSH_MILLISECONDS);
      signal?.addEventListener('abort', finish);
      waiters.add(look);
      texts.flush();
      look();
    });
  }

  return {
    published,
    schedule,
    current: pull ? check : awaitPush,
    raw: (path) => [...(pushed.raw.get(path) ?? []), ...(pulled.raw.get(path) ?? [])],
    closed(path) {
      scheduled.delete(path);
      pulled.raw.delete(path);
      pulled.reporter.forget(path);
      if (pull?.interFileDependencies) schedule();
    },
    dispose() {
      disposed = true;
      round.abort();
      clearTimeout(timer);
      for (const { reporter } of [pushed, pulled]) reporter.replace([]);
      for (const waiter of waiters) waiter();
    },
  };
}
