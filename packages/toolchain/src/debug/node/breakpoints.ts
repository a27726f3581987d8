import type { Debugger } from 'node:inspector';
import { normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { createQueue } from '@codalus/system';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { literally } from '../../tests/selection.ts';
import type { Inspector } from './inspector.ts';
import { type Renames, withNameProbes } from './renames.ts';
import { justBefore, type Scripts } from './scripts.ts';
import type { Position } from './source-maps.ts';

export interface NodeBreakpoint {
  id: number;
  /** With links followed, as Node names files. */
  path: string;
  line: number;
  given?: DebugProtocol.SourceBreakpoint;
}

function hitTest(id: number, hitCondition: string): string {
  const [, operator = '>=', number] = /^\s*(>=|<=|>|<|={1,3}|%)?\s*(\d+)\s*$/.exec(hitCondition) ?? [];
  if (!number) throw new Error('A hit count is a number, or reads like "= 3", "> 3" or "% 3".');
  const counts = `(globalThis[Symbol.for("codalus.hits")] ??= {})`;
  const hits = `(${counts}[${id}] = (${counts}[${id}] ?? 0) + 1)`;
  return operator === '%' ? `${hits} % ${number} === 0` : `${hits} ${operator.replace(/^=+$/, '===')} ${number}`;
}

function logCall(message: string, compiled: (code: string) => string): string {
  const parts = message.split(/\{([^{}]+)\}/);
  const format = parts.map((part, index) => (index % 2 ? '%s' : part.replaceAll('%', '%%'))).join('');
  const values = parts.filter((_, index) => index % 2).map(compiled);
  return `void console.log(${[JSON.stringify(values.length > 0 ? format : message), ...values].join(', ')})`;
}

/** One expression for a breakpoint's condition, hit count and message. Throws at one that isn't valid. */
export function conditionOf({ id, line, given }: Omit<NodeBreakpoint, 'path'>, renames?: Renames): string | undefined {
  const { condition, hitCondition, logMessage } = given ?? {};
  const compiled = (code: string): string => `(${renames ? withNameProbes(code, renames) : code}\n)`;
  const tests = [
    condition && compiled(condition),
    hitCondition && hitTest(id, hitCondition),
    logMessage && logCall(logMessage, compiled),
  ].filter(Boolean);
  if (tests.length === 0) return undefined;
  // V8 takes a condition that throws as false, and says nothing.
  const complain = `console.error("The breakpoint at line ${line} failed:", String(error)); return ${!logMessage}`;
  const code = `(() => { try { return ${tests.join(' && ')} } catch (error) { ${complain} } })()`;
  try {
    // Compiled, never run. Outside its class a private name would be an error.
    new Script(code.replaceAll('.#', '.'));
    return code;
  } catch (error) {
    // A probe can't stand everywhere that a name can.
    if (renames) return conditionOf({ id, line, given });
    throw error;
  }
}

/** A script is named by its file's path or URL, at times with a query after it. */
function urlPattern(file: string): string {
  const url = pathToFileURL(file).href;
  const names = new Set([url, `file://${file.startsWith('/') ? '' : '/'}${file}`, file, normalize(file)]);
  const escaped = [...names].map(literally);
  // Node's versions disagree about which of these to escape in a URL.
  const lenient = escaped.map((name) =>
    name.replace(/%(5B|5D|5E|7C|7E)/g, (code) => `(?:${code}|\\${decodeURIComponent(code)})`),
  );
  return `^(?:${lenient.join('|')})(?:\\?.*)?$`;
}

/** Returns the function that makes one thread's breakpoints agree with the user's and with the scripts' source maps. */
export function placeBreakpoints(
  inspector: Inspector,
  scripts: () => Scripts,
  wanted: () => readonly NodeBreakpoint[],
  onBound: (id: number, line: number) => void,
): () => Promise<void> {
  const queue = createQueue();
  /** By the request that made it. */
  const placed = new Map<string, { id: number; breakpointId: string }>();

  function bound(id: number, location: Debugger.Location): void {
    const { path, line } = wanted().find((each) => each.id === id) ?? {};
    const url = scripts().urlOf(location.scriptId);
    const before = scripts().placeIn(url, justBefore(location));
    const place = before.line === line && !before.unmapped ? before : scripts().placeIn(url, location);
    if (!place.unmapped && place.path === path) onBound(id, place.line);
  }

  function positionsOf({ path, line }: NodeBreakpoint): [string, Position][] {
    const { maps } = scripts();
    const mapped = [...maps].flatMap(([file, map]): [string, Position][] => {
      const position = map.generated(path, line - 1);
      return position ? [[file, position]] : [];
    });
    // A loader runs compiled code under the source's own name, and its lines are not the source's.
    return maps.get(path)?.files.includes(path) ? mapped : [...mapped, [path, { lineNumber: line - 1 }]];
  }

  async function update(): Promise<void> {
    const requests = new Map<string, number>();
    for (const breakpoint of wanted()) {
      for (const [file, position] of positionsOf(breakpoint)) {
        const condition = conditionOf(breakpoint, scripts().maps.get(file)?.renamesIn(breakpoint.path));
        const request = { urlRegex: urlPattern(file), ...position, condition };
        requests.set(JSON.stringify(request), breakpoint.id);
      }
    }
    for (const [request, { id, breakpointId }] of placed) {
      if (requests.get(request) === id) continue;
      placed.delete(request);
      await inspector.send('Debugger.removeBreakpoint', { breakpointId });
    }
    for (const [request, id] of requests) {
      if (placed.has(request)) continue;
      await inspector
        .send<Debugger.SetBreakpointByUrlReturnType>('Debugger.setBreakpointByUrl', JSON.parse(request))
        .then(({ breakpointId, locations }) => {
          placed.set(request, { id, breakpointId });
          for (const location of locations) bound(id, location);
        })
        // V8 refuses a second breakpoint at the same place.
        .catch(() => {});
    }
  }

  inspector.on<Debugger.BreakpointResolvedEventDataType>('Debugger.breakpointResolved', async (resolved) => {
    await scripts().settled();
    const own = [...placed.values()].find(({ breakpointId }) => breakpointId === resolved.breakpointId);
    if (own) bound(own.id, resolved.location);
  });
  return () => queue(update);
}
