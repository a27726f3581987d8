import { createSignal } from 'solid-js';
import type { Command } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import { openFile } from '../../editors/tabs.ts';
import { pathOf } from '../../editors/uris.ts';

interface Place {
  path: string;
  line: number;
  column: number;
}

const MOST_PLACES = 100;
/** A move of fewer lines stays at the same place, unless it was a jump such as Go to Definition. */
const NEARBY_LINES = 10;

const [trail, setTrail] = createSignal<{ places: Place[]; index: number }>({ places: [], index: -1 });
/** Where Back or Forward is heading. The moves on the way there are not places. */
let heading: string | undefined;

function arrive(place: Place, jumped: boolean): void {
  const { places, index } = trail();
  const here = places[index];
  const returning = heading === place.path;
  heading = undefined;
  if (returning || (here?.path === place.path && Math.abs(here.line - place.line) < (jumped ? 1 : NEARBY_LINES))) {
    places[index] = place;
  } else {
    const kept = [...places.slice(0, index + 1), place].slice(-MOST_PLACES);
    setTrail({ places: kept, index: kept.length - 1 });
  }
}

function followCaret(editor: CodeEditor): void {
  let pending: { jumped: boolean } | undefined;
  // Opening a file at a line is several moves in a row, of which only the last counts.
  function note(jumped: boolean): void {
    if (!pending) {
      queueMicrotask(() => {
        const [uri, position] = [editor.getModel()?.uri, editor.getPosition()];
        const path = uri && pathOf(uri);
        if (path && position)
          arrive({ path, line: position.lineNumber, column: position.column }, pending?.jumped === true);
        pending = undefined;
      });
    }
    pending = { jumped: jumped || pending?.jumped === true };
  }
  editor.onDidChangeModel(() => note(false));
  editor.onDidChangeCursorPosition(({ source }) => source !== 'modelChange' && note(/jump|navigation/.test(source)));
}

function travelCommand(id: string, title: string, step: -1 | 1, rest: Partial<Command>): Command {
  const destination = (): Place | undefined => trail().places[trail().index + step];
  return {
    id,
    title,
    category: 'Go',
    menus: [{ menu: 'Go', order: 110 + step }],
    enabled: () => destination() !== undefined,
    run() {
      const { path, line, column } = destination() as Place;
      heading = path;
      setTrail(({ places, index }) => ({ places, index: index + step }));
      openFile(path, { line, column, preview: true });
    },
    ...rest,
  };
}

export const navigationFeature: Feature = {
  attachEditor: followCaret,
  commands: [
    travelCommand('go.back', 'Back', -1, { keys: ['Alt+Left'], macKeys: ['Ctrl+-'] }),
    travelCommand('go.forward', 'Forward', 1, { keys: ['Alt+Right'], macKeys: ['Ctrl+Shift+-'] }),
  ],
  start() {
    // Monaco calls this when a definition, a reference or a link leads to a file.
    monaco.editor.registerEditorOpener({
      openCodeEditor(_source, resource, at) {
        const path = pathOf(resource);
        const start = at && ('lineNumber' in at ? at : monaco.Range.getStartPosition(at));
        if (path) openFile(path, { preview: true, line: start?.lineNumber, column: start?.column });
        return path !== undefined;
      },
    });
  },
};
