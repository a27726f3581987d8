import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutated, seeded, unlessRefused } from '../../../testkit/src/fuzz.ts';
import { createDiagnostics } from '../diagnostics/index.ts';
import { framedPeer, strayParts } from '../framed-peer.fixture.ts';
import { toTextEdits, withEdits } from './positions.ts';
import { createQueries } from './queries.ts';
import { offeredActions } from './refactoring.ts';
import { openSession } from './servers/session.ts';
import { pathsUnder, uriOf } from './uris.ts';
import { fileEditsOf } from './workspace-edits.ts';

const [path, TEXT] = ['/app/a.ts', 'abc\ndef\nghi'];
const uri = uriOf(path);
const document = { path, text: () => TEXT, state: () => ({ path }) };
const position = { line: 1, character: 1 };
const range = { start: position, end: { line: 1, character: 2 } };
const edit = { range, newText: '' };
const symbol = { name: 'a', kind: 1, detail: 'b', range, selectionRange: range };
const diagnostic = {
  range,
  message: 'a',
  severity: 1,
  source: 'b',
  code: 'c',
  codeDescription: { href: 'd' },
  tags: [1],
};
const GREETING = {
  capabilities: {
    workspaceSymbolProvider: true,
    textDocumentSync: { change: 2, save: { includeText: true } },
    completionProvider: { triggerCharacters: ['.'] },
    semanticTokensProvider: { full: true, legend: { tokenTypes: ['type'] } },
    executeCommandProvider: { commands: ['a'] },
    codeActionProvider: { codeActionKinds: ['b'] },
  },
};

/** A session with a server that gives `answers[method]`. */
async function open(answers) {
  const peer = framedPeer(({ id, method }) => {
    if (id !== undefined && method) peer.send({ jsonrpc: '2.0', id, result: answers[method] ?? null });
  });
  const [store, ignore] = [createDiagnostics(), () => {}];
  const listeners = { log: ignore, onProgress: ignore, onResponsive: ignore, onRefresh: ignore };
  const launch = { key: 'a', definition: { id: 'a', name: 'A' }, root: '/app' };
  const child = { ...peer, exited: new Promise(ignore), stop: ignore };
  const session = await openSession({ launch, child, store, pathOf: pathsUnder(), ...listeners });
  const queries = createQueries(
    { running: () => [{ session: () => session }] },
    { offering: async () => ({ session }) },
  );
  return { session, queries, store, send: peer.send };
}

const at = { path, position };
const QUESTIONS = [
  ['textDocument/hover', { contents: [{ kind: 'markdown', value: 'a' }], range }, ({ queries }) => queries.hover(at)],
  ['textDocument/definition', [{ uri, range }], ({ queries }) => queries.places({ ...at, kind: 'definition' })],
  ['textDocument/documentSymbol', [{ ...symbol, children: [symbol] }, symbol], ({ queries }) => queries.symbols(at)],
  ['workspace/symbol', [{ ...symbol, location: { uri, range } }], ({ queries }) => queries.workspaceSymbols({})],
  [
    'callHierarchy/incomingCalls',
    [{ from: { ...symbol, uri }, fromRanges: [range] }],
    ({ queries }) => queries.calls({ ...at, direction: 'incoming' }),
  ],
  [
    'textDocument/codeAction',
    [{ title: 'a', kind: 'b', edit: { documentChanges: [{ textDocument: { uri }, edits: [edit] }] } }],
    ({ session }) => offeredActions({ document, session }, { range }),
  ],
  ['textDocument/completion', { items: [{ label: 'a', sortText: 'b', textEdit: edit, additionalTextEdits: [edit] }] }],
  ['textDocument/signatureHelp', { signatures: [{ label: 'a', parameters: [{ label: 'b' }] }], activeSignature: 0 }],
  ['textDocument/inlayHint', [{ position, label: 'a', paddingLeft: true, textEdits: [edit] }]],
  ['textDocument/documentHighlight', [{ range, kind: 1 }]],
  ['textDocument/semanticTokens/full', { data: [0, 1, 2, 0, 0] }],
  ['textDocument/prepareRename', { range, placeholder: 'a' }],
].map(([method, sound, ask = ({ session }) => session.request(method, {})]) => ({ method, sound, ask }));

test.each(QUESTIONS)(
  'any damaged answer to $method fails, or is in the proper form',
  async ({ method, sound, ask }) => {
    const answers = {
      initialize: GREETING,
      'textDocument/prepareCallHierarchy': [{ ...symbol, uri }],
      [method]: sound,
    };
    const opened = await open(answers);
    const proper = await ask(opened);
    expect(JSON.stringify(proper)).toMatch(/\d|"a"/);
    const holds = fc.asyncProperty(mutated({ result: sound }), async ({ result }) => {
      answers[method] = result;
      expect(strayParts(await unlessRefused(() => ask(opened), 'server-error'), proper)).toEqual([]);
    });
    await fc.assert(holds, seeded(40));
  },
);

test('any damaged edit is refused, or takes out just what lies between two places in the text', async () => {
  const answers = { initialize: GREETING };
  const { session } = await open(answers);
  const ways = {
    'textDocument/formatting': (edits) => [edits, (answer) => answer ?? []],
    'textDocument/rename': (edits) => [
      { changes: { [uri]: edits } },
      (answer) => fileEditsOf(answer, session)[0].edits,
    ],
  };
  const holds = fc.asyncProperty(fc.constantFrom(...Object.keys(ways)), mutated(range), async (method, damaged) => {
    const [answer, editsIn] = ways[method]([{ range: damaged, newText: '#' }]);
    answers[method] = answer;
    const apply = async () => withEdits(TEXT, toTextEdits(TEXT, editsIn(await session.request(method, {}))));
    const after = await unlessRefused(apply, 'server-error', 'invalid-edit');
    if (after === undefined) return;
    const offsetOf = ({ line, character }) => (line > 2 ? TEXT.length : line * 4 + Math.min(character, 3));
    expect(strayParts(damaged, range)).toEqual([]);
    expect(after).toBe(`${TEXT.slice(0, offsetOf(damaged.start))}#${TEXT.slice(offsetOf(damaged.end))}`);
  });
  await fc.assert(holds, seeded(150));
});

test('after any damaged greeting and news, a session still serves, and lists only proper messages', async () => {
  const related = [{ location: { uri, range }, message: 'a' }];
  const watchers = [{ globPattern: '**', kind: 7 }];
  const news = [
    {
      method: 'textDocument/publishDiagnostics',
      params: { uri, diagnostics: [{ ...diagnostic, relatedInformation: related }] },
    },
    { method: '$/progress', params: { token: 1, value: { kind: 'begin', title: 'a' } } },
    {
      id: 1,
      method: 'client/registerCapability',
      params: {
        registrations: [{ id: 'a', method: 'workspace/didChangeWatchedFiles', registerOptions: { watchers } }],
      },
    },
  ];
  const proper = { path, line: 1, column: 1, endLine: 1, endColumn: 1, message: '', source: '', code: '', codeUrl: '' };
  let listed = 0;
  const holds = fc.asyncProperty(
    mutated(GREETING.capabilities),
    fc.tuple(...news.map(({ params }) => mutated(params))),
    async (capabilities, bodies) => {
      const { session, store, send } = await open({ initialize: { capabilities } });
      for (const [index, params] of bodies.entries()) send({ jsonrpc: '2.0', ...news[index], params });
      expect(await session.request('textDocument/hover', {})).toBeNull();
      session.texts.open(document, 'a');
      session.texts.saved(document);
      session.filesChanged([{ path, type: 'update' }]);
      const words = [session.commands, session.actionKinds, ...Object.values(session.abilities)];
      expect(strayParts(words, [['']])).toEqual([]);
      expect(strayParts(store.listed(), [{ ...proper, related: [proper] }])).toEqual([]);
      expect(await offeredActions({ document, session }, { range })).toEqual([]);
      listed += store.listed().length;
    },
  );
  await fc.assert(holds, seeded(100));
  expect(listed).toBeGreaterThan(0);
});
