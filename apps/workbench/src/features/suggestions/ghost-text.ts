import { InlineCompletionsController } from 'monaco-editor/editor/contrib/inlineCompletions/browser/controller/inlineCompletionsController';
import { IInstantiationService } from 'monaco-editor/platform/instantiation/common/instantiation';
import { onCleanup } from 'solid-js';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import { own } from '../../editors/widgets.ts';
import type { Rest } from './answers.ts';

// Monaco's inline completions are large, and they need no service that it lacks at start. So they are loaded on first
// use and attached by hand, which reaches past its public interface.

interface Completions {
  primaryGhostText: { get(): { isEmpty(): boolean } | undefined };
  triggerExplicitly(): Promise<void>;
  stop(): void;
}

interface Controller extends monaco.IDisposable {
  model: { get(): Completions | undefined };
}

interface Instantiator {
  createInstance(type: unknown, editor: CodeEditor): Controller;
}

type WithServices = { invokeWithinContext<T>(use: (services: { get(id: unknown): Instantiator }) => T): T };
type List = monaco.editor.IEditorContribution & { forceRenderingAbove(): void; stopForceRenderingAbove(): void };

const LIST = 'editor.contrib.suggestController';
const SETTLE_MILLISECONDS = 1000;

interface GhostText {
  /** Draws what `rest` gives now. While the user types through it, Monaco keeps it up to date. */
  draw(): void;
  isShown(): boolean;
}

/** A controller that finds the list of completions hides each suggestion that differs from the list's, so it finds none. */
function createController(editor: CodeEditor): Controller {
  const { getContribution } = editor;
  editor.getContribution = (id) => (id === LIST ? null : (getContribution.call(editor, id) as never));
  try {
    return (editor as unknown as WithServices).invokeWithinContext((services) =>
      services.get(IInstantiationService).createInstance(InlineCompletionsController, editor),
    );
  } finally {
    editor.getContribution = getContribution;
  }
}

/** Lasts as long as the reactive owner. */
export function createGhostText(editor: CodeEditor, rest: () => Rest | undefined): GhostText {
  editor.updateOptions({ inlineSuggest: { syntaxHighlightingEnabled: false, showToolbar: 'never' } });
  const controller = createController(editor);
  // Monaco announces a suggestion after a short wait, and leaves the rejection unhandled when that is cut short.
  const ignoreCancelled = (event: PromiseRejectionEvent): void => {
    if (event.reason?.name === 'Canceled') event.preventDefault();
  };
  window.addEventListener('unhandledrejection', ignoreCancelled);
  onCleanup(() => {
    controller.model.get()?.stop();
    controller.dispose();
    setTimeout(() => window.removeEventListener('unhandledrejection', ignoreCancelled), SETTLE_MILLISECONDS);
  });
  own(
    monaco.languages.registerInlineCompletionsProvider('*', {
      debounceDelayMs: 0,
      provideInlineCompletions(model, position) {
        const offered = model === editor.getModel() ? rest() : undefined;
        if (!offered) return { items: [] };
        const range = monaco.Range.fromPositions(position, position.delta(0, offered.replaced));
        return { items: [{ insertText: offered.text, range }], suppressSuggestions: true };
      },
      disposeInlineCompletions() {},
    }),
  );

  return {
    draw() {
      const [completions, offered] = [controller.model.get(), rest()];
      completions?.stop();
      if (offered) void completions?.triggerExplicitly();
      const list = editor.getContribution<List>(LIST);
      if (offered?.text.includes('\n')) list?.forceRenderingAbove();
      else list?.stopForceRenderingAbove();
    },
    isShown: () => controller.model.get()?.primaryGhostText.get()?.isEmpty() === false,
  };
}
