import type * as lsp from 'vscode-languageserver-types';
import { monaco } from '../../../editors/monaco.ts';
import { ask, type Model, type Registration } from './binding.ts';
import { fromDocumentation, fromEdit, fromRange, toPosition } from './conversion.ts';

type Item = monaco.languages.CompletionItem & { origin: lsp.CompletionItem; model: Model };
type KindName = keyof typeof monaco.languages.CompletionItemKind;

/** In the protocol's order, which starts at 1. */
const KINDS =
  'Text Method Function Constructor Field Variable Class Interface Module Property Unit Value Enum Keyword Snippet Color File Reference Folder EnumMember Constant Struct Event Operator TypeParameter'.split(
    ' ',
  ) as KindName[];
const SNIPPET = 2;
const AS_IS = 1;
/** A server can name any command. These two only open a list. */
const FOLLOW_UPS = ['editor.action.triggerSuggest', 'editor.action.triggerParameterHints'];

function rangeOf({ textEdit }: lsp.CompletionItem): Item['range'] | undefined {
  if (!textEdit) return undefined;
  if ('range' in textEdit) return fromRange(textEdit.range);
  return { insert: fromRange(textEdit.insert), replace: fromRange(textEdit.replace) };
}

function editAt(
  shared: lsp.Range | Omit<lsp.InsertReplaceEdit, 'newText'>,
  newText: string,
): lsp.CompletionItem['textEdit'] {
  return 'insert' in shared ? { newText, insert: shared.insert, replace: shared.replace } : { newText, range: shared };
}

function details(origin: lsp.CompletionItem): Partial<Item> {
  return {
    detail: origin.detail,
    documentation: fromDocumentation(origin.documentation),
    additionalTextEdits: origin.additionalTextEdits?.map(fromEdit),
  };
}

function convert(origin: lsp.CompletionItem, word: monaco.IRange, model: Model): Item {
  const { CompletionItemInsertTextRule: Rule, CompletionItemKind, CompletionItemTag } = monaco.languages;
  const { label, labelDetails, command } = origin;
  return {
    origin,
    model,
    label: { label, detail: labelDetails?.detail, description: labelDetails?.description },
    kind: CompletionItemKind[KINDS[(origin.kind ?? 1) - 1] ?? 'Text'],
    tags: origin.deprecated || origin.tags?.length ? [CompletionItemTag.Deprecated] : undefined,
    sortText: origin.sortText,
    filterText: origin.filterText,
    preselect: origin.preselect,
    insertText: origin.textEdit?.newText ?? origin.insertText ?? label,
    insertTextRules:
      (origin.insertTextFormat === SNIPPET ? Rule.InsertAsSnippet : Rule.None) |
      (origin.insertTextMode === AS_IS ? Rule.KeepWhitespace : Rule.None),
    range: rangeOf(origin) ?? word,
    command: command && FOLLOW_UPS.includes(command.command) ? { id: command.command, title: '' } : undefined,
    ...details(origin),
  };
}

export const completion: Registration = (binding) =>
  binding.offers('textDocument/completion') &&
  monaco.languages.registerCompletionItemProvider(binding.selector, {
    triggerCharacters: binding.abilities.completionTriggers,
    async provideCompletionItems(model, position, { triggerKind, triggerCharacter }, token) {
      const { startColumn } = model.getWordUntilPosition(position);
      const word = monaco.Range.fromPositions(position.with(undefined, startColumn), position);
      const params = { position: toPosition(position), context: { triggerKind: triggerKind + 1, triggerCharacter } };
      const answer = await ask<lsp.CompletionList | lsp.CompletionItem[]>(
        binding,
        model,
        'textDocument/completion',
        params,
        token,
      );
      const {
        items = [],
        isIncomplete = false,
        itemDefaults,
      }: Partial<lsp.CompletionList> = Array.isArray(answer) ? { items: answer } : (answer ?? {});
      const shared = itemDefaults?.editRange;
      if (shared) for (const item of items) item.textEdit ??= editAt(shared, item.textEditText ?? item.label);
      return { incomplete: isIncomplete, suggestions: items.map((item) => convert(item, word, model)) };
    },
    async resolveCompletionItem(item) {
      const { model, origin } = item as Item;
      if (!binding.offers('completionItem/resolve')) return item;
      // Not cancelled: accepting an item cancels the look at its details, and this same answer has its import.
      const resolved = await ask<lsp.CompletionItem>(binding, model, 'completionItem/resolve', origin);
      return { ...item, ...details({ ...origin, ...resolved }) };
    },
  });

function signatureOf(signature: lsp.SignatureInformation): monaco.languages.SignatureInformation {
  return {
    label: signature.label,
    documentation: fromDocumentation(signature.documentation),
    activeParameter: signature.activeParameter ?? undefined,
    parameters: (signature.parameters ?? []).map(({ label, documentation }) => ({
      label,
      documentation: fromDocumentation(documentation),
    })),
  };
}

export const signatureHelp: Registration = (binding) =>
  binding.offers('textDocument/signatureHelp') &&
  monaco.languages.registerSignatureHelpProvider(binding.selector, {
    signatureHelpTriggerCharacters: binding.abilities.signatureTriggers,
    signatureHelpRetriggerCharacters: binding.abilities.signatureRetriggers,
    async provideSignatureHelp(model, position, token, { triggerKind, triggerCharacter, isRetrigger }) {
      const params = { position: toPosition(position), context: { triggerKind, triggerCharacter, isRetrigger } };
      const help = await ask<lsp.SignatureHelp>(binding, model, 'textDocument/signatureHelp', params, token);
      if (!help?.signatures.length) return undefined;
      const value = {
        signatures: help.signatures.map(signatureOf),
        activeSignature: help.activeSignature ?? 0,
        activeParameter: help.activeParameter ?? 0,
      };
      return { value, dispose() {} };
    },
  });
