import type { Debugger } from 'node:inspector';
import { fileOf } from '../stack-text.ts';
import type { Inspector } from './inspector.ts';
import type { Renames } from './renames.ts';
import { isDependency, loadSourceMap, type Position, type SourceMap } from './source-maps.ts';

/** A place in the user's terms. Lines and columns count from 1. */
export interface Place {
  /** The script's own name. */
  url: string;
  path?: string;
  line: number;
  column: number;
  /** It is code that a compiler added. */
  unmapped: boolean;
  renames?: Renames;
}

/** The scripts that one thread has loaded, and their source maps. */
export interface Scripts {
  /** By the file that the script is named after. */
  maps: ReadonlyMap<string, SourceMap>;
  addMap(file: string, reference: string): Promise<void>;
  /** Resolves when every map that is known of has been read, and acted on. */
  settled(): Promise<void>;
  urlOf(scriptId: string): string;
  urls(): string[];
  placeIn(url: string, position: Position): Place;
}

/** V8 stops for a `return` just past its end, which in compact code is the function's closing brace. */
export const justBefore = ({ lineNumber, columnNumber = 1 }: Position): Position => ({
  lineNumber,
  columnNumber: columnNumber - 1,
});

export function followScripts(inspector: Inspector, onMap: (file: string, map: SourceMap) => Promise<void>): Scripts {
  const urls = new Map<string, string>();
  const references = new Map<string, string>();
  const maps = new Map<string, SourceMap>();
  let reading = Promise.resolve();

  function addMap(file: string, reference: string): Promise<void> {
    if (isDependency(file) || references.get(file) === reference) return reading;
    references.set(file, reference);
    reading = reading.then(async () => {
      const map = await loadSourceMap(file, reference).catch(() => undefined);
      if (!map?.files.length) return;
      maps.set(file, map);
      await onMap(file, map).catch(() => {});
    });
    return reading;
  }

  inspector.on<Debugger.ScriptParsedEventDataType>('Debugger.scriptParsed', ({ scriptId, url, sourceMapURL }) => {
    if (!url || typeof url !== 'string') return;
    urls.set(scriptId, url);
    const file = sourceMapURL && fileOf(url);
    if (file) void addMap(file, sourceMapURL);
  });

  return {
    maps,
    addMap,
    settled: () => reading,
    urlOf: (scriptId) => urls.get(scriptId) ?? '',
    urls: () => [...urls.values()],
    placeIn(url, position) {
      const file = fileOf(url);
      const map = maps.get(file ?? '');
      const original = map?.original(position);
      const { lineNumber, columnNumber = 0 } = original ?? position;
      const renames = original && map?.renamesIn(original.path);
      const unmapped = map !== undefined && !original;
      return { url, path: original?.path ?? file, line: lineNumber + 1, column: columnNumber + 1, unmapped, renames };
    },
  };
}
