import { setTimeout as delay } from 'node:timers/promises';
import { baseName, codeOf, type FileChange, messageOf, type ServerAbilities } from '@codalus/protocol';
import type { RunningProcess } from '@codalus/system';
import type * as lsp from 'vscode-languageserver-protocol';
import type { Diagnostics } from '../../diagnostics/index.ts';
import type { Json, Launch } from '../catalogue/definition.ts';
import { type PathOf, uriOf } from '../uris.ts';
import { abilitiesOf, CLIENT_CAPABILITIES } from './capabilities.ts';
import { createFindings, type Findings } from './findings.ts';
import { createLink, type Link, type RequestOptions } from './link.ts';
import { publishedDiagnostics, workspaceEdit } from './shapes.ts';
import { createTexts, type Texts } from './texts.ts';
import { createWatchedFiles, type WatchedFiles } from './watched-files.ts';

export type EditHandler = (edit: lsp.WorkspaceEdit) => Promise<void>;

/** One run of a server, from its answer to `initialize` on. */
export interface Session {
  launch: Launch;
  abilities: ServerAbilities;
  /** The commands that `execute` takes. */
  commands: string[];
  actionKinds: string[];
  texts: Texts;
  findings: Findings;
  pathOf: PathOf;
  /** Sends the typing that is still waiting, and then the request. */
  request: Link['request'];
  /** Runs a command. Only meanwhile may the server ask for edits, since the user has then asked for them. */
  execute(command: lsp.Command, onEdit: EditHandler, signal?: AbortSignal): Promise<void>;
  watchesFiles(): boolean;
  filesChanged(changes: readonly FileChange[]): void;
  /** Asks the server to leave, and waits a moment for that. */
  shutDown(): Promise<void>;
}

export interface SessionOptions {
  launch: Launch;
  child: RunningProcess;
  store: Diagnostics;
  pathOf: PathOf;
  log(line: string): void;
  onProgress(text: string | undefined): void;
  onResponsive(responsive: boolean): void;
  /** The server's earlier colours and hints are out of date. */
  onRefresh(): void;
}

const INITIALIZE_MILLISECONDS = 120_000;
const SHUTDOWN_MILLISECONDS = 500;
const LEAST_DETAILED_LOG = 3;

function followProgress(link: Link, onProgress: SessionOptions['onProgress']): void {
  const running = new Map<lsp.ProgressToken, { title: string; text: string }>();
  type Report = { kind: string; title?: string; message?: string; percentage?: number };
  link.onRequest('window/workDoneProgress/create', () => null);
  link.onNotification('$/progress', ({ token, value }: { token: lsp.ProgressToken; value: Report }) => {
    const title = value.title ?? running.get(token)?.title;
    const extent = typeof value.percentage === 'number' ? `${Math.round(value.percentage)}%` : value.message;
    if (value.kind === 'end') running.delete(token);
    else if (title !== undefined) running.set(token, { title, text: `${title} ${extent ?? ''}`.trim() });
    onProgress([...running.values()].at(-1)?.text);
  });
}

function answerQuestions(link: Link, watched: WatchedFiles, { launch, log }: SessionOptions): void {
  const logMessage = ({ type, message }: lsp.LogMessageParams): void => {
    if (type <= LEAST_DETAILED_LOG) log(message);
  };
  const section = (name: string | undefined): unknown =>
    (name ? name.split('.') : []).reduce<unknown>((value, key) => (value as Json | undefined)?.[key], launch.settings);
  link.onNotification('window/logMessage', logMessage);
  link.onNotification('window/showMessage', logMessage);
  link.onRequest('window/showMessageRequest', logMessage);
  link.onRequest('workspace/workspaceFolders', () => foldersOf(launch));
  link.onRequest('workspace/configuration', ({ items }: lsp.ConfigurationParams) =>
    items.map((item) => section(item.section) ?? {}),
  );
  link.onRequest('client/registerCapability', ({ registrations }: lsp.RegistrationParams) => {
    for (const { id, method, registerOptions } of registrations) {
      if (method === 'workspace/didChangeWatchedFiles') watched.register(id, registerOptions.watchers);
    }
  });
  link.onRequest('client/unregisterCapability', ({ unregisterations }: lsp.UnregistrationParams) => {
    for (const { id } of unregisterations) watched.unregister(id);
  });
}

function foldersOf({ root }: Launch): lsp.WorkspaceFolder[] | null {
  return root ? [{ uri: uriOf(root), name: baseName(root) }] : null;
}

export async function openSession(options: SessionOptions): Promise<Session> {
  const { launch, child, store, pathOf, log, onRefresh } = options;
  const { key, definition, root, settings, initializationOptions } = launch;
  const link = createLink(definition.name, child, options.onResponsive, log);
  const watched = createWatchedFiles(root, pathOf);
  answerQuestions(link, watched, options);
  followProgress(link, options.onProgress);
  link.listen();

  const greeting: lsp.InitializeParams = {
    processId: process.pid,
    clientInfo: { name: 'Codalus' },
    rootUri: root ? uriOf(root) : null,
    workspaceFolders: foldersOf(launch),
    capabilities: CLIENT_CAPABILITIES,
    initializationOptions,
  };
  const { capabilities } = await link.request<lsp.InitializeResult>('initialize', greeting, {
    milliseconds: INITIALIZE_MILLISECONDS,
  });

  const onFailure = (error: unknown): void => {
    if (codeOf(error) === 'server-error' || codeOf(error) === 'timeout') log(messageOf(error));
  };
  const texts = createTexts(link, capabilities.textDocumentSync, (document) => findings.schedule(document));
  const pull = capabilities.diagnosticProvider;
  const findings = createFindings({ key, source: definition.id, link, texts, pull, store, pathOf, onFailure });
  void child.exited.then(findings.dispose);
  let editHandler: EditHandler | undefined;

  link.onNotification('textDocument/publishDiagnostics', (given: unknown) => {
    const { data } = publishedDiagnostics.safeParse(given);
    if (data) findings.published(data as lsp.PublishDiagnosticsParams);
  });
  link.onRequest('workspace/diagnostic/refresh', () => findings.schedule());
  link.onRequest('workspace/semanticTokens/refresh', () => onRefresh());
  link.onRequest('workspace/inlayHint/refresh', () => onRefresh());
  link.onRequest('workspace/applyEdit', async ({ edit }: lsp.ApplyWorkspaceEditParams) => {
    if (!editHandler) return { applied: false, failureReason: 'The user has not asked for an edit.' };
    const { data } = workspaceEdit.safeParse(edit);
    if (!data) return { applied: false, failureReason: "The edit doesn't follow the protocol." };
    return editHandler(data as lsp.WorkspaceEdit).then(
      () => ({ applied: true }),
      (error) => ({ applied: false, failureReason: messageOf(error) }),
    );
  });
  link.notify('initialized', {});
  link.notify('workspace/didChangeConfiguration', { settings: settings ?? {} });

  function request<Result>(method: string, params: object | undefined, how?: RequestOptions): Promise<Result> {
    texts.flush();
    const answer = link.request<Result>(method, params, how);
    answer.catch(onFailure);
    return answer;
  }

  return {
    launch,
    abilities: abilitiesOf(capabilities),
    commands: capabilities.executeCommandProvider?.commands ?? [],
    actionKinds: (capabilities.codeActionProvider as lsp.CodeActionOptions | undefined)?.codeActionKinds ?? [],
    texts,
    findings,
    pathOf,
    request,
    async execute({ command, arguments: given }, onEdit, signal) {
      editHandler = onEdit;
      try {
        await request('workspace/executeCommand', { command, arguments: given }, { signal });
      } finally {
        if (editHandler === onEdit) editHandler = undefined;
      }
    },
    watchesFiles: watched.any,
    filesChanged(changes) {
      const events = watched.eventsFor(changes);
      if (events.length === 0) return;
      link.notify('workspace/didChangeWatchedFiles', { changes: events });
      findings.schedule();
    },
    async shutDown() {
      findings.dispose();
      await link.request('shutdown', undefined, { milliseconds: SHUTDOWN_MILLISECONDS }).catch(() => {});
      link.notify('exit');
      await Promise.race([child.exited, delay(SHUTDOWN_MILLISECONDS, undefined, { ref: false })]);
    },
  };
}
