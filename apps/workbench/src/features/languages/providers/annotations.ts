import type * as lsp from 'vscode-languageserver-types';
import { settings } from '../../../core/session.ts';
import { monaco } from '../../../editors/monaco.ts';
import { ask, type Model, type Registration } from './binding.ts';
import { fromDocumentation, fromEdit, toRange } from './conversion.ts';
import { knownTokens, TOKEN_TYPES } from './token-types.ts';

const PAUSE_MILLISECONDS = 200;
const askedVersions = new WeakMap<Model, number>();

/** Monaco asks for hints and colours between keys, and each answer has the server check the file again. */
async function untilTypingPauses(model: Model, token: monaco.CancellationToken): Promise<void> {
  let seen = askedVersions.get(model) ?? model.getVersionId();
  while (seen !== model.getVersionId()) {
    seen = model.getVersionId();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    if (token.isCancellationRequested || model.isDisposed()) return;
  }
  askedVersions.set(model, seen);
}

/** Where the server can, only what is on screen: colouring a whole file again makes Monaco parse all its brackets. */
export const semanticTokens: Registration = (binding) => {
  const common = {
    onDidChange: binding.onRefresh,
    getLegend: () => ({ tokenTypes: TOKEN_TYPES, tokenModifiers: [] }),
  };
  function converted(model: Model, tokens?: lsp.SemanticTokens | null): monaco.languages.SemanticTokens | undefined {
    if (!tokens || model.isDisposed()) return undefined;
    // The text may have lost lines while the server worked.
    const lengthOf = (line: number): number => (line < model.getLineCount() ? model.getLineLength(line + 1) : 0);
    return { data: knownTokens(tokens.data, binding.abilities.tokenTypes, lengthOf) };
  }

  if (binding.offers('textDocument/semanticTokens/range')) {
    return monaco.languages.registerDocumentRangeSemanticTokensProvider(binding.selector, {
      ...common,
      async provideDocumentRangeSemanticTokens(model, range, token) {
        await untilTypingPauses(model, token);
        return converted(
          model,
          await ask(binding, model, 'textDocument/semanticTokens/range', { range: toRange(range) }, token),
        );
      },
    });
  }
  return (
    binding.offers('textDocument/semanticTokens/full') &&
    monaco.languages.registerDocumentSemanticTokensProvider(binding.selector, {
      ...common,
      releaseDocumentSemanticTokens() {},
      async provideDocumentSemanticTokens(model, _lastId, token) {
        const tokens = await ask<lsp.SemanticTokens>(binding, model, 'textDocument/semanticTokens/full', {}, token);
        // On this word Monaco keeps the colours that it has, rather than flicker.
        if (tokens === undefined) throw new Error('busy');
        return converted(model, tokens);
      },
    })
  );
};

function hintOf(hint: lsp.InlayHint): monaco.languages.InlayHint {
  return {
    position: { lineNumber: hint.position.line + 1, column: hint.position.character + 1 },
    label: typeof hint.label === 'string' ? hint.label : hint.label.map(({ value }) => value).join(''),
    kind: hint.kind,
    tooltip: fromDocumentation(hint.tooltip),
    textEdits: hint.textEdits?.map(fromEdit),
    paddingLeft: hint.paddingLeft,
    paddingRight: hint.paddingRight,
  };
}

export const inlayHints: Registration = (binding) =>
  binding.offers('textDocument/inlayHint') &&
  settings['editor.inlayHints'] &&
  monaco.languages.registerInlayHintsProvider(binding.selector, {
    onDidChangeInlayHints: binding.onRefresh,
    async provideInlayHints(model, range, token) {
      await untilTypingPauses(model, token);
      const hints = await ask<lsp.InlayHint[]>(
        binding,
        model,
        'textDocument/inlayHint',
        { range: toRange(range) },
        token,
      );
      return { hints: (hints ?? []).map(hintOf), dispose() {} };
    },
  });
