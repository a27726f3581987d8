import { settings } from '../core/session.ts';
import { codeFont } from '../core/theme.ts';
import type { monaco } from './monaco.ts';

/** Reactive: the user's settings as options for any Monaco editor. */
export function editorOptions(): monaco.editor.IEditorOptions & monaco.editor.IGlobalEditorOptions {
  return {
    automaticLayout: true,
    fixedOverflowWidgets: true,
    fontFamily: codeFont(),
    fontSize: settings['editor.fontSize'],
    lineHeight: 1.55,
    fontLigatures: settings['editor.fontLigatures'],
    tabSize: settings['editor.tabSize'],
    insertSpaces: settings['editor.insertSpaces'],
    detectIndentation: settings['editor.detectIndentation'],
    wordWrap: settings['editor.wordWrap'],
    lineNumbers: settings['editor.lineNumbers'],
    renderWhitespace: settings['editor.renderWhitespace'],
    cursorStyle: settings['editor.cursorStyle'],
    rulers: [...settings['editor.rulers']],
    minimap: { enabled: settings['editor.minimap.enabled'] },
    stickyScroll: { enabled: settings['editor.stickyScroll.enabled'] },
    quickSuggestionsDelay: 0,
    padding: { top: 8 },
    scrollbar: { useShadows: false, verticalScrollbarSize: 12, horizontalScrollbarSize: 10 },
    overviewRulerBorder: false,
    wrappingIndent: 'same',
    // Monaco would offer to delete U+2028 and U+2029 from the file.
    unusualLineTerminators: 'off',
    'semanticHighlighting.enabled': true,
    // Models take this option from Monaco's configuration, under a flat name that its types lack.
    ...{ 'bracketPairColorization.enabled': false },
  };
}
