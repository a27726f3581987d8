import type { ServerAbilities } from '@codalus/protocol';
import type { ClientCapabilities, ServerCapabilities, SymbolKind } from 'vscode-languageserver-protocol';

const DOCUMENTATION = ['markdown', 'plaintext'] as ('markdown' | 'plaintext')[];
const symbolKind = { valueSet: Array.from({ length: 26 }, (_, index) => (index + 1) as SymbolKind) };
const diagnostics = { relatedInformation: true, codeDescriptionSupport: true, dataSupport: true };
const tagSupport = { valueSet: [1, 2] as (1 | 2)[] };
/** Said outright, because some servers offer nothing to a client that is silent on it. */
const fixed = { dynamicRegistration: false };

/** Edits that create, move or delete files are not offered: they couldn't be left unsaved for the user to look over. */
export const CLIENT_CAPABILITIES: ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  window: { workDoneProgress: true },
  workspace: {
    applyEdit: true,
    workspaceEdit: { documentChanges: true, failureHandling: 'textOnlyTransactional', normalizesLineEndings: true },
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
    symbol: { symbolKind },
    executeCommand: fixed,
    diagnostics: { refreshSupport: true },
    semanticTokens: { refreshSupport: true },
    inlayHint: { refreshSupport: true },
  },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { ...diagnostics, tagSupport, versionSupport: true },
    diagnostic: { ...diagnostics, tagSupport },
    completion: {
      contextSupport: true,
      // Said once rather than in each item, the range is no longer half of the answer.
      completionList: { itemDefaults: ['editRange'] },
      completionItem: {
        snippetSupport: true,
        documentationFormat: DOCUMENTATION,
        deprecatedSupport: true,
        tagSupport: { valueSet: [1] },
        preselectSupport: true,
        insertReplaceSupport: true,
        labelDetailsSupport: true,
        resolveSupport: { properties: ['documentation', 'detail', 'additionalTextEdits'] },
      },
    },
    hover: { contentFormat: DOCUMENTATION },
    signatureHelp: {
      contextSupport: true,
      signatureInformation: {
        documentationFormat: DOCUMENTATION,
        parameterInformation: { labelOffsetSupport: true },
        activeParameterSupport: true,
      },
    },
    definition: { linkSupport: true },
    typeDefinition: { linkSupport: true },
    implementation: { linkSupport: true },
    references: fixed,
    documentHighlight: fixed,
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind },
    callHierarchy: fixed,
    codeAction: {
      codeActionLiteralSupport: {
        codeActionKind: { valueSet: ['', 'quickfix', 'refactor', 'source', 'source.organizeImports', 'source.fixAll'] },
      },
      isPreferredSupport: true,
      disabledSupport: true,
      dataSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
    formatting: fixed,
    rangeFormatting: fixed,
    rename: { prepareSupport: true },
    inlayHint: fixed,
    semanticTokens: {
      requests: { full: true, range: true },
      formats: ['relative'],
      tokenModifiers: [],
      tokenTypes:
        'namespace type class enum interface struct typeParameter parameter variable property enumMember function method macro decorator'.split(
          ' ',
        ),
    },
  },
};

const has = (provider: unknown, option: string): boolean =>
  !!(provider as Record<string, unknown> | undefined)?.[option];

export function abilitiesOf(offered: ServerCapabilities): ServerAbilities {
  const { completionProvider, signatureHelpProvider, semanticTokensProvider } = offered;
  const providers: Record<string, unknown> = {
    'textDocument/completion': completionProvider,
    'completionItem/resolve': completionProvider?.resolveProvider,
    'textDocument/hover': offered.hoverProvider,
    'textDocument/signatureHelp': signatureHelpProvider,
    'textDocument/definition': offered.definitionProvider,
    'textDocument/typeDefinition': offered.typeDefinitionProvider,
    'textDocument/implementation': offered.implementationProvider,
    'textDocument/references': offered.referencesProvider,
    'textDocument/documentHighlight': offered.documentHighlightProvider,
    'textDocument/documentSymbol': offered.documentSymbolProvider,
    'textDocument/prepareCallHierarchy': offered.callHierarchyProvider,
    'textDocument/codeAction': offered.codeActionProvider,
    'codeAction/resolve': has(offered.codeActionProvider, 'resolveProvider'),
    'textDocument/formatting': offered.documentFormattingProvider,
    'textDocument/rangeFormatting': offered.documentRangeFormattingProvider,
    'textDocument/rename': offered.renameProvider,
    'textDocument/prepareRename': has(offered.renameProvider, 'prepareProvider'),
    'textDocument/semanticTokens/full': semanticTokensProvider?.full,
    'textDocument/semanticTokens/range': semanticTokensProvider?.range,
    'textDocument/inlayHint': offered.inlayHintProvider,
    'textDocument/diagnostic': offered.diagnosticProvider,
    'workspace/symbol': offered.workspaceSymbolProvider,
  };
  return {
    methods: Object.keys(providers).filter((method) => providers[method]),
    completionTriggers: completionProvider?.triggerCharacters ?? [],
    signatureTriggers: signatureHelpProvider?.triggerCharacters ?? [],
    signatureRetriggers: signatureHelpProvider?.retriggerCharacters ?? [],
    tokenTypes: semanticTokensProvider?.legend.tokenTypes ?? [],
  };
}
