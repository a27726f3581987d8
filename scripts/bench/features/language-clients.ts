import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { HostClient } from '@codalus/protocol';
import { cleanEnvironment } from '@codalus/testkit';
import { createMessageConnection, type Position } from 'vscode-languageserver-protocol/node';
import { CLIENT_CAPABILITIES } from '../../../packages/toolchain/src/languages/servers/capabilities.ts';
import { TOOLCHAINS } from './programs.ts';

/** Asks about the file that was opened last. */
export interface LanguageClient {
  open(path: string): Promise<unknown>;
  /** Adds a letter at the file's start. */
  type(letter: string): Promise<unknown>;
  ask(method: Question, params?: { position?: Position; newName?: string; query?: string }): Promise<unknown>;
}

type Question =
  | 'documentSymbol'
  | 'hover'
  | 'completion'
  | 'semanticTokens/full'
  | 'references'
  | 'workspace'
  | 'formatting'
  | 'rename';

export const INDENTATION = { tabSize: 4, insertSpaces: true };
const START = { line: 0, character: 0 };

export function throughCodalus({ documents, languages }: HostClient, languageId: string): LanguageClient {
  let [path, version] = ['', 0];
  return {
    async open(opened) {
      path = opened;
      const document = await documents.open({ path });
      version = document.kind === 'text' ? document.state.version : 0;
      await languages.open({ path, languageId });
    },
    type: (insert) =>
      documents.edit({ path, baseVersion: version++, edits: [{ from: 0, to: 0, insert }], source: 'bench' }),
    ask(method, { position = START, newName = '', query = '' } = {}) {
      if (method === 'documentSymbol') return languages.symbols({ path });
      if (method === 'references') return languages.places({ path, kind: method, position });
      if (method === 'workspace') return languages.workspaceSymbols({ query });
      if (method === 'formatting') return languages.format({ path, indentation: INDENTATION });
      if (method === 'rename') return languages.rename({ path, position, newName });
      return languages.request({ path, method: `textDocument/${method}`, params: { position } });
    },
  };
}

/** Starts the server, and sends it the same requests with nothing in between. */
export function straight(command: string, cwd: string, languageId: string): LanguageClient & { stop(): void } {
  const env = cleanEnvironment(TOOLCHAINS);
  const child = spawn('sh', ['-c', `exec ${command}`], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const connection = createMessageConnection(child.stdout, child.stdin);
  connection.onRequest((_method, params) => (params as { items?: unknown[] })?.items?.map(() => ({})) ?? null);
  connection.listen();
  const rootUri = pathToFileURL(cwd).href;
  const ready = connection
    .sendRequest('initialize', {
      processId: process.pid,
      rootUri,
      workspaceFolders: [{ uri: rootUri, name: 'timing' }],
      capabilities: CLIENT_CAPABILITIES,
      initializationOptions: { semanticTokens: true },
    })
    .then(() => connection.sendNotification('initialized', {}))
    .then(() => connection.sendNotification('workspace/didChangeConfiguration', { settings: {} }));
  let [uri, version] = ['', 1];
  return {
    async open(path) {
      await ready;
      uri = pathToFileURL(path).href;
      const textDocument = { uri, version, languageId, text: readFileSync(path, 'utf8') };
      await connection.sendNotification('textDocument/didOpen', { textDocument });
    },
    type: (text) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range: { start: START, end: START }, text }],
      }),
    ask(method, params) {
      if (method === 'workspace') return connection.sendRequest('workspace/symbol', params);
      const context = method === 'references' ? { includeDeclaration: true } : undefined;
      const options = method === 'formatting' ? INDENTATION : undefined;
      return connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, context, options, ...params });
    },
    stop() {
      connection.dispose();
      child.kill();
    },
  };
}
