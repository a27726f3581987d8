import { createSignal } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { everTrue, whileNeeded } from '../../core/when-loaded.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import { pathOf } from '../../editors/uris.ts';
import { debugCommands } from './commands.ts';
import { DebugOverlay } from './DebugOverlay.tsx';
import { breakpoints, followDebugger, isDebugging } from './state.ts';

const isInUse = (): boolean => breakpoints().length > 0 || isDebugging();

function attachEditor(editor: CodeEditor): void {
  const [isApproached, setApproached] = createSignal(false);
  const inMargin = ({ target }: monaco.editor.IEditorMouseEvent): boolean =>
    target.type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN && !target.element?.closest('.test-glyph');
  editor.updateOptions({ glyphMargin: true });
  editor.onMouseMove((event) => inMargin(event) && setApproached(true));
  editor.onMouseDown((event) => {
    const model = editor.getModel();
    const [path, line] = [model && pathOf(model.uri), event.target.position?.lineNumber];
    if (inMargin(event) && event.event.leftButton && path && line)
      void attempt(async () => (await import('./breakpoints.ts')).toggleBreakpoint(path, line));
  });
  whileNeeded(
    everTrue(() => isApproached() || isInUse()),
    () => import('./editor/attach.tsx'),
    ({ attach }) => attach(editor),
  );
}

export const debugFeature: Feature = {
  commands: debugCommands,
  views: [
    {
      id: 'debug',
      title: 'Debug',
      icon: 'debug-alt',
      dock: 'side',
      order: 50,
      load: async () => (await import('./views/DebugView.tsx')).DebugView,
    },
    {
      id: 'debug-console',
      title: 'Debug Console',
      icon: 'debug-console',
      dock: 'panel',
      order: 50,
      load: async () => (await import('./views/ConsoleView.tsx')).ConsoleView,
    },
  ],
  overlay: DebugOverlay,
  start() {
    followDebugger();
    whileNeeded(
      everTrue(isInUse),
      () => import('./following.ts'),
      ({ follow }) => follow(),
    );
  },
  attachEditor,
};
