import { modelIn, replicaWith } from '../../editors/shown.ts';
import './tests.css';
import { createEffect, createMemo, on, onCleanup } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { showContextMenu } from '../../core/menus.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import type { Replica } from '../../editors/replica.ts';
import { own } from '../../editors/widgets.ts';
import { menuFor, run } from './actions.ts';
import { type Branch, branchesUnder, STATE_ICONS, worstOf } from './outline.ts';
import { load, outline } from './store.ts';

type Decoration = monaco.editor.IModelDecorationOptions;

const STAYS_PUT = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;

/** What is drawn at a line of the saved file. */
interface Mark {
  line: number;
  options: Decoration;
  branches: Branch[];
}

function glyphFor(branches: Branch[]): Decoration {
  const state = worstOf(branches.map((branch) => branch.state));
  const { icon, tone } = state === 'not run' ? { icon: 'play', tone: 'tone-muted' } : STATE_ICONS[state];
  const noun = branches.length > 1 || branches[0]?.item.kind !== 'test' ? 'these tests' : 'this test';
  return {
    stickiness: STAYS_PUT,
    glyphMargin: { position: monaco.editor.GlyphMarginLane.Left },
    glyphMarginClassName: `test-glyph codicon codicon-${icon} ${tone}`,
    glyphMarginHoverMessage: { value: `Run ${noun} (${state}). Right-click for more.` },
  };
}

function marksOf(file: Branch | undefined): Mark[] {
  const declared = new Map<number, Branch[]>();
  const failures = new Map<number, string>();
  for (const branch of branchesUnder(file ? [file] : [])) {
    const { line, failure } = branch.item;
    if (line && !declared.get(line)?.push(branch)) declared.set(line, [branch]);
    if (failure?.line && !failures.has(failure.line)) failures.set(failure.line, failure.summary);
  }
  const messages = [...failures].map(([line, summary]): Mark => {
    const after = {
      content: summary,
      inlineClassName: 'test-inline-failure',
      cursorStops: monaco.editor.InjectedTextCursorStops.None,
    };
    return { line, branches: [], options: { stickiness: STAYS_PUT, showIfCollapsed: true, after } };
  });
  return [...[...declared].map(([line, branches]) => ({ line, branches, options: glyphFor(branches) })), ...messages];
}

/** Draws a document's marks for as long as the reactive owner lives. Returns the tests on a line as it is now. */
function showMarks(editor: CodeEditor, replica: Replica, model: monaco.editor.ITextModel): (line: number) => Branch[] {
  const collection = editor.createDecorationsCollection();
  let drawn: Mark[] = [];
  onCleanup(() => collection.clear());

  const marks = createMemo(() => marksOf(outline().byId.get(replica.path)));
  const isDirty = createMemo(() => replica.dirty);
  let savedMarks: Mark[] | undefined;
  createEffect(() => {
    // Until the file is saved and read again, each mark stays where typing has moved it.
    const isEdited = isDirty() || marks() === savedMarks;
    savedMarks = isEdited ? marks() : undefined;
    const moved = new Map(
      isEdited ? drawn.map(({ line }, at) => [line, collection.getRange(at)?.startLineNumber]) : [],
    );
    const lineOf = ({ line }: Mark): number => moved.get(line) ?? line;
    const current = marks().filter((mark) => lineOf(mark) <= model.getLineCount());
    drawn = current.filter(({ options }) => !(options.after && isEdited));
    collection.set(
      drawn.map((mark) => {
        const line = lineOf(mark);
        const column = mark.options.after
          ? model.getLineMaxColumn(line)
          : model.getLineFirstNonWhitespaceColumn(line) || 1;
        return { range: new monaco.Range(line, column, line, column), options: mark.options };
      }),
    );
  });
  return (line) =>
    drawn.flatMap(({ branches }, at) => (collection.getRange(at)?.startLineNumber === line ? branches : []));
}

/** Gives an editor an icon at each test, and each failure's message at its line. */
export function attach(editor: CodeEditor): void {
  void load();
  const model = modelIn(editor);
  const shown = replicaWith(model);
  let testsAt: ((line: number) => Branch[]) | undefined;
  createEffect(
    on([shown, model], ([replica, current]) => {
      testsAt = replica && current ? showMarks(editor, replica, current) : undefined;
    }),
  );

  function testsUnder(event: MouseEvent): Branch[] {
    if (!(event.target as Element).closest('.test-glyph')) return [];
    const line = editor.getTargetAtClientPoint(event.clientX, event.clientY)?.position?.lineNumber;
    return (line && testsAt?.(line)) || [];
  }

  own(
    editor.onMouseDown(({ event }) => {
      const ids = event.leftButton ? testsUnder(event.browserEvent).map(({ item }) => item.id) : [];
      if (ids.length > 0) void attempt(() => run(ids));
    }),
  );
  const listening = new AbortController();
  onCleanup(() => listening.abort());
  function offerMenu(event: MouseEvent): void {
    const branches = testsUnder(event);
    if (branches.length > 0) showContextMenu(event, menuFor(branches));
  }
  editor.getContainerDomNode().addEventListener('contextmenu', offerMenu, { capture: true, signal: listening.signal });
}
