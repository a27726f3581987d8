// Monaco imports, at start, parts that Codalus never runs or needs only later. These edits to its modules leave them
// out of the first script, and take work out of a key's way. An edit that no longer fits, after an upgrade, fails the build.
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

type Edit = [find: string | RegExp, replacement: string];

/** Stands an empty class in for each import, for code that names it only in a branch that is never taken. */
const without = (...names: string[]): Edit[] =>
  names.map((name) => [new RegExp(`^import \\{ ${name} \\} from .*$`, 'm'), `class ${name} {}`]);

const DIFF_EDITOR = '../../browser/widget/diffEditor';

/** By path under `monaco-editor/esm/vs`. */
const EDITS: Record<string, Edit[]> = {
  // Language workers import every editor feature. Arriving late, those would break each editor made afterwards.
  'internal/common/workers.js': [[/^import '.*';$/gm, '']],

  // Drawing with WebGPU is an experiment that no setting switches on.
  'editor/browser/view.js': without('ViewGpuContext', 'ViewLinesGpu', 'RulersGpu', 'GpuMarkOverlay'),

  // Only VS Code supplies Tree-sitter grammars.
  'editor/common/model/tokens/tokenizationTextModelPart.js': without('TreeSitterSyntaxTokenBackend'),

  // The colour picker is not among the chosen features.
  'editor/contrib/hover/browser/contentHoverController.js': [
    [/^import \{ isOnColorDecorator \} .*$/m, 'const isOnColorDecorator = () => false;'],
  ],
  'editor/contrib/hover/browser/contentHoverRendered.js': [
    [/^import \{ (ColorHover), (HoverColorPickerParticipant) \} .*$/m, 'class $1 {} class $2 {}'],
  ],

  // The page's own copy of the editor's worker loads if the real one fails.
  'editor/browser/services/editorWorkerService.js': [
    [/^import \{ EditorWorker \} .*$/m, ''],
    [/logOnceWebWorkerWarning\(err\);\s+this\._worker = this\._createFallbackLocalWorker\(\);(?=\s+\})/, 'throw err;'],
    ['= this._createFallbackLocalWorker()', '= await this._createFallbackLocalWorker()'],
    [
      '_createFallbackLocalWorker() {',
      "async $& const { EditorWorker } = await import('../../common/services/editorWebWorker.js');",
    ],
  ],

  // A second way to compare texts, which loads if an option asks for it.
  'editor/common/diff/externalLinesDiffComputer.js': [
    [/^import \{ (\w+) as (createTsDiffComputer) \} from (.*);$/m, 'const $2 = async () => (await import($3)).$1();'],
  ],

  // The diff editor loads with `editors/diff-editor.ts`. Its service, colours and styles have to be there from the start.
  'editor/standalone/browser/standaloneCodeEditor.js': [
    [
      /^import \{ DiffEditorWidget \} .*$/m,
      ['diffProviderFactoryService.js', 'registrations.contribution.js', 'style.css']
        .map((file) => `import '${DIFF_EDITOR}/${file}';`)
        .join(''),
    ],
    [
      /^let StandaloneDiffEditor2 = [\s\S]*?^\], StandaloneDiffEditor2\);/m,
      'export function standaloneOf(DiffEditorWidget) { $& return StandaloneDiffEditor2; }',
    ],
    [/(?<=^export \{.*) StandaloneDiffEditor2,/m, ''],
  ],
  'editor/standalone/browser/standaloneEditor.js': [
    [/(?<=^import \{.*) StandaloneDiffEditor2,/m, ''],
    [/^import \{ MultiDiffEditorWidget \} .*$/m, ''],
    [
      /^(function create(?:MultiFile)?DiffEditor)\([\s\S]*?^\}/gm,
      "$1() { throw new Error('Use createDiffEditor of editors/diff-editor.ts.'); }",
    ],
  ],
};

const UNTIMED: Edit = [/\binputLatency\.\w+\(\)/g, 'undefined'];
/** A completion of this kind takes its swatch from its details. */
const COLOUR_KIND = 19;
const AFTER_KEY = JSON.stringify(fileURLToPath(new URL('./src/core/after-key.ts', import.meta.url)));

const TYPING_EDITS: Record<string, Edit[]> = {
  // Each key is timed for VS Code's telemetry.
  'editor/browser/view.js': [...(EDITS['editor/browser/view.js'] ?? []), UNTIMED],
  'editor/browser/controller/editContext/native/nativeEditContext.js': [UNTIMED],
  'editor/browser/controller/editContext/textArea/textAreaEditContextInput.js': [UNTIMED],

  // The list of completions hears of a key once the key is drawn.
  'editor/contrib/suggest/browser/suggestModel.js': [
    [/^/, `import { afterKey } from ${AFTER_KEY};`],
    ['this._onCursorChange(e);', 'afterKey(() => this._onCursorChange(e));'],
    [
      /if \(!editorIsComposing && (this._triggerState !== undefined)\) \{\s+(this._refilterCompletionItems\(\));/,
      'if (!editorIsComposing) { afterKey(() => $1 && $2);',
    ],
    ['onDidType(checkTriggerCharacter)', 'onDidType((text) => afterKey(() => checkTriggerCharacter(text)))'],
  ],

  'editor/contrib/suggest/browser/suggestWidget.js': [
    // The list's status bar is hidden, and would be built again for every key.
    ['this._status.show();', ''],
    // Marked 100 ms after it opens, the list would take a frame just as the next key comes.
    [/(this._showTimeout.cancelAndSet\(\(\) => \{)\s+(this.element.domNode.classList.add\('visible'\);)/, '$2 $1'],
    // An item's details add only an arrow to its row, which shows under the pointer. Until that comes, no frame is needed.
    [
      /this._ignoreFocusEvents = true;\s+this._list.splice\(index, 1, \[item\]\);[^}]+?= false;/,
      `const redraw = () => { if (index === this._list.getFocus()[0] && item === this._list.element(index)) { $& } };
      const { label, kind } = item.completion;
      const shows = typeof label === 'string' || kind === ${COLOUR_KIND} || this._isDetailsVisible() || this._listElement.matches(':hover');
      this._listElement.onmouseenter = shows ? null : redraw;
      if (shows) redraw();`,
    ],
  ],

  // A scroll bar appears with its list, and not a frame later.
  'base/browser/ui/scrollbar/scrollbarVisibilityController.js': [
    [/this._revealTimer.setIfNotSet\(\(\) => \{([^}]+)\}, 0\);/, '$1'],
  ],

  // A new line that scrolls the text doesn't flash the minimap's slider.
  'editor/browser/viewParts/minimap/minimap.js': [
    ["showSlider === 'mouseover' && e.scrollTopChanged", '$& && !e.scrollHeightChanged'],
  ],

  // Once a file is coloured, its brackets are parsed again: at once, rather than after the first key.
  'editor/common/model/bracketPairsTextModelPart/bracketPairsTree/bracketPairsTree.js': [
    ['if (!wasUndefined) {', '$& this.flushQueue();'],
  ],

  // Each edit would search all decorations, such as those of folding, for marks in the margin of a file that never had one.
  'editor/common/model/textModel.js': [
    [
      'this._affectsGlyphMargin ||= !!options.glyphMarginClassName;',
      '$& this._hadGlyphs ||= this._affectsGlyphMargin;',
    ],
    ['this._affectsGlyphMargin = true;', 'this._affectsGlyphMargin = !!this._hadGlyphs;'],
  ],

  // Columns of plain text are counted, not measured, as in VS Code's own app. Monaco checks the font, and falls back.
  'editor/browser/viewParts/viewLines/viewLine.js': [['isLinux || isFirefox', 'isFirefox']],
};

const NO_ICONS: Edit = [/^ +\w+: register\(.*$/gm, ''];

/** A worker draws no icons. */
const WORKER_EDITS: Record<string, Edit[]> = {
  ...EDITS,
  'base/common/codiconsLibrary.js': [NO_ICONS],
  'base/common/codicons.js': [NO_ICONS],
};

const TEXT = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`;
/** Options and colours carry descriptions for VS Code's settings editor, and nothing here shows them. */
const DESCRIBING_FILES = /config\/editor(Options|ConfigurationSchema)\.js$|list\/browser\/listService\.js$/;
const OPTION_DESCRIPTION = new RegExp(String.raw`(?<!ariaLabel', )localize\(\d+, ${TEXT}`, 'g');
const COLOUR_DESCRIPTION = new RegExp(String.raw`(\bregister(?:Color|Icon)\(.*?)localize\(\d+, ${TEXT}\)`, 'g');
/** No translation is loaded, so looking a text up gives the text. */
const PLAIN_TEXT = new RegExp(String.raw`(?<![.\w])localize\(\d+, (${TEXT})\)`, 'g');

function withoutDescriptions(path: string, code: string): string {
  const rest = code.replace(COLOUR_DESCRIPTION, "$1''");
  return DESCRIBING_FILES.test(path) ? rest.replace(OPTION_DESCRIPTION, "localize(0, ''") : rest;
}

export function trimMonaco(target: 'page' | 'worker'): Plugin {
  const edits = target === 'page' ? { ...EDITS, ...TYPING_EDITS } : WORKER_EDITS;
  return {
    name: 'trim-monaco',
    transform: {
      filter: { id: /monaco-editor\/esm\/vs\/.*\.js$/ },
      handler(original, id) {
        const path = id.replace(/.*\/esm\/vs\//, '');
        let code = original;
        for (const [find, replacement] of edits[path] ?? []) {
          const edited = code.replace(find, replacement);
          if (edited === code) this.error(`Monaco's ${path} no longer holds ${find}.`);
          code = edited;
        }
        code = withoutDescriptions(path, code).replace(PLAIN_TEXT, '$1');
        return code === original ? undefined : { code, map: null };
      },
    },
  };
}
