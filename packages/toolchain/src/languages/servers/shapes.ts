import type * as lsp from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { listOf, optional } from '../../lenient.ts';

// What Codalus reads of a server's messages. The rest is kept, since a server wants its own values back.
// What is only shown is left out where it doesn't fit. An edit fits whole, or is refused.

const [text, number, flag] = [optional(z.string()), optional(z.number()), optional(z.boolean())];
const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

function rangeOf(fits: (value: unknown) => boolean): z.ZodType {
  const isPosition = (given?: lsp.Position): boolean => fits(given?.line) && fits(given?.character);
  return z.custom((given) => isPosition(Object(given).start) && isPosition(Object(given).end));
}

/** Some servers put a message about the whole file at line -1. */
const range = rangeOf(Number.isFinite);
const exactRange = rangeOf(isCount);
const location = z.looseObject({ uri: z.string(), range });
const prose = z.union([z.string(), z.looseObject({ value: z.string(), kind: text, language: text })]);

const textEdit = z.looseObject({ range: exactRange, newText: z.string() });
const textEdits = z.array(textEdit);
const fileEdit = z.looseObject({
  textDocument: z.looseObject({ uri: z.string(), version: z.number().nullish() }),
  edits: textEdits,
});
export const workspaceEdit = z.looseObject({
  // Lua and PHP write an empty table as a list.
  changes: z.union([z.record(z.string(), textEdits), z.tuple([])]).nullish(),
  documentChanges: z.array(z.union([fileEdit, z.object({ kind: z.string() })])).nullish(),
});

const diagnostics = listOf(
  z.looseObject({
    range,
    message: prose,
    severity: number,
    source: text,
    code: optional(z.union([z.string(), z.number()])),
    codeDescription: optional(z.object({ href: z.string() })),
    tags: optional(z.array(z.number())),
    relatedInformation: optional(listOf(z.looseObject({ location, message: z.string() }))),
  }),
);
export const publishedDiagnostics = z.object({ uri: z.string(), version: number, diagnostics });

const named = { name: z.string(), kind: z.number(), detail: text };
const symbols: z.ZodType = listOf(
  z.union([
    z.object({ ...named, location, containerName: text }),
    z.object({ ...named, range, selectionRange: range, children: z.lazy(() => symbols) }),
  ]),
);
const places = listOf(z.union([location, z.object({ targetUri: z.string(), targetSelectionRange: range })]));
const callable = z.looseObject({ ...named, uri: z.string(), range, selectionRange: range });

const insertOrReplace = z.object({ insert: exactRange, replace: exactRange });
const completion = z.looseObject({
  label: z.string(),
  labelDetails: optional(z.object({ detail: text, description: text })),
  kind: number,
  detail: text,
  documentation: optional(prose),
  sortText: text,
  filterText: text,
  insertText: z.string().nullish(),
  textEditText: z.string().nullish(),
  textEdit: z.union([textEdit, insertOrReplace.extend({ newText: z.string() })]).nullish(),
  additionalTextEdits: textEdits.nullish(),
});
const completionList = z.looseObject({
  items: listOf(completion),
  isIncomplete: flag,
  itemDefaults: z.looseObject({ editRange: z.union([insertOrReplace, exactRange]).nullish() }).nullish(),
});
const parameter = z.object({
  label: z.union([z.string(), z.tuple([z.number(), z.number()])]),
  documentation: optional(prose),
});
const signature = z.object({
  label: z.string(),
  documentation: optional(prose),
  activeParameter: number,
  parameters: optional(z.array(parameter)),
});
const hint = z.object({
  position: z.object({ line: z.number(), character: z.number() }),
  label: z.union([z.string(), z.array(z.object({ value: z.string() })).min(1)]),
  kind: number,
  tooltip: optional(prose),
  textEdits: optional(textEdits),
  paddingLeft: flag,
  paddingRight: flag,
});
const tokens = z.object({ data: z.custom((data) => Array.isArray(data) && data.every(isCount)) });
const action = z.looseObject({
  title: z.string(),
  kind: text,
  disabled: optional(z.object({ reason: z.string() })),
  edit: workspaceEdit.nullish(),
  command: z.union([z.string(), z.looseObject({ command: z.string() })]).nullish(),
});

const words = optional(listOf(z.string()));
/** `true`, or an empty list, offers a feature without options. */
const offer = (shape: z.ZodRawShape): z.ZodType =>
  optional(z.union([z.looseObject(shape), z.custom(Boolean).transform(() => ({}))]));
const capabilities = z.looseObject({
  textDocumentSync: optional(z.union([z.number(), z.looseObject({})])),
  completionProvider: offer({ triggerCharacters: words }),
  signatureHelpProvider: offer({ triggerCharacters: words, retriggerCharacters: words }),
  semanticTokensProvider: optional(z.looseObject({ legend: z.object({ tokenTypes: z.array(z.string()) }) })),
  executeCommandProvider: offer({ commands: words }),
  codeActionProvider: offer({ codeActionKinds: words }),
});

const ANSWERS: Record<string, z.ZodType> = {
  initialize: z.object({ capabilities }),
  'textDocument/diagnostic': z.object({ kind: text, items: diagnostics }),
  'textDocument/hover': z.object({ contents: listOf(prose), range: optional(range) }),
  'textDocument/definition': places,
  'textDocument/typeDefinition': places,
  'textDocument/implementation': places,
  'textDocument/references': places,
  'textDocument/documentHighlight': listOf(z.object({ range, kind: number })),
  'textDocument/documentSymbol': symbols,
  'workspace/symbol': symbols,
  'textDocument/prepareCallHierarchy': listOf(callable),
  'callHierarchy/incomingCalls': listOf(z.object({ from: callable, fromRanges: listOf(range) })),
  'callHierarchy/outgoingCalls': listOf(z.object({ to: callable })),
  'textDocument/completion': z.preprocess((given) => (Array.isArray(given) ? { items: given } : given), completionList),
  'completionItem/resolve': completion.partial(),
  'textDocument/signatureHelp': z.object({
    signatures: listOf(signature),
    activeSignature: number,
    activeParameter: number,
  }),
  'textDocument/inlayHint': listOf(hint),
  'textDocument/semanticTokens/full': tokens,
  'textDocument/semanticTokens/range': tokens,
  'textDocument/codeAction': listOf(action),
  'codeAction/resolve': action,
  'textDocument/formatting': textEdits,
  'textDocument/rangeFormatting': textEdits,
  'textDocument/prepareRename': z.union([
    z.object({ range, placeholder: z.string() }),
    z.object({ range }),
    z.object({ defaultBehavior: z.boolean() }),
    range,
  ]),
  'textDocument/rename': workspaceEdit,
};
/** Any other request may be answered with null. */
const NEVER_NULL = ['initialize', 'codeAction/resolve'];

/** Throws at an answer of which nothing can be used. */
export function answerTo(method: string, given: unknown): unknown {
  const schema = ANSWERS[method];
  if (!schema || (given === null && !NEVER_NULL.includes(method))) return given;
  const { success, data } = schema.safeParse(given);
  if (!success) throw new Error(`its answer to ${method} doesn't follow the protocol.`);
  return data;
}
