import { isAbsolute } from 'node:path';
import type { DebugException, DebugFrame, DebugVariable, VariableChildren } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Adapter } from './adapter.ts';

/** Reads a paused program. */
export interface Inspection {
  stack(threadId: number): Promise<DebugFrame[]>;
  exception(threadId: number): Promise<DebugException>;
  scopes(frameId: number): Promise<DebugVariable[]>;
  variables(children: VariableChildren): Promise<DebugVariable[]>;
  evaluate(expression: string, frameId: number | undefined, context: string): Promise<DebugVariable>;
}

const MOST_FRAMES = 200;
const PAGE = 100;
export const MOST_VARIABLES = 2000;
const LONGEST_VALUE = 10_000;
const MOST_CAUSES = 4;

type Valued = Pick<DebugProtocol.Variable, 'type' | 'variablesReference' | 'indexedVariables'>;

function variableOf(name: string, value = '', { type, variablesReference, indexedVariables }: Valued): DebugVariable {
  return {
    name,
    value: value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value,
    type,
    children: variablesReference > 0 ? { reference: variablesReference, indexed: indexedVariables } : undefined,
  };
}

/** Splits a long list into at most a hundred ranges. */
function rangesOf({ reference, indexed = 0, start = 0 }: VariableChildren): DebugVariable[] {
  let size = PAGE;
  while (size * PAGE < indexed) size *= PAGE;
  return Array.from({ length: Math.ceil(indexed / size) }, (_, index) => {
    const first = start + index * size;
    const length = Math.min(size, start + indexed - first);
    return {
      name: `[${first} … ${first + length - 1}]`,
      value: '',
      children: { reference, start: first, indexed: length },
    };
  });
}

function causeOf(details: DebugProtocol.ExceptionDetails | undefined, left = MOST_CAUSES): DebugException | undefined {
  const [inner] = (left > 0 && details?.innerException) || [];
  if (!inner) return undefined;
  const { typeName = 'Exception', message = '', stackTrace: stack } = inner;
  return { name: typeName, message, stack, uncaught: false, cause: causeOf(inner, left - 1) };
}

/** `spell` gives a path as the user knows it, where the debugger has followed links. */
export function createInspection({ request }: Adapter, spell: (path: string) => string): Inspection {
  function frameOf({ id, name, source, line, column, presentationHint }: DebugProtocol.StackFrame): DebugFrame {
    const path = source?.path && !source.sourceReference && isAbsolute(source.path) ? source.path : undefined;
    return {
      id,
      name,
      path: path && spell(toContractPath(path)),
      origin: path ? undefined : (source?.name ?? source?.path),
      line: Math.max(1, line),
      column: Math.max(1, column),
      library: !path || source?.presentationHint === 'deemphasize' || (presentationHint ?? 'normal') !== 'normal',
    };
  }

  async function read(args: DebugProtocol.VariablesArguments): Promise<DebugVariable[]> {
    const { variables } = await request<DebugProtocol.VariablesResponse>('variables', args);
    const shown = variables.slice(0, MOST_VARIABLES).map((each) => variableOf(each.name, each.value, each));
    const more = variables.length - shown.length;
    return more > 0 ? [...shown, { name: '…', value: `${more} more` }] : shown;
  }

  return {
    async stack(threadId) {
      const args = { threadId, startFrame: 0, levels: MOST_FRAMES };
      return (await request<DebugProtocol.StackTraceResponse>('stackTrace', args)).stackFrames.map(frameOf);
    },
    async exception(threadId) {
      const info = await request<DebugProtocol.ExceptionInfoResponse>('exceptionInfo', { threadId });
      return {
        name: info.exceptionId.replace(/(?<!\s)\s+\(note: .*/s, ''),
        message: (info.description ?? info.details?.message ?? '').slice(0, LONGEST_VALUE),
        stack: info.details?.stackTrace,
        uncaught: info.breakMode !== 'always',
        cause: causeOf(info.details),
      };
    },
    async scopes(frameId) {
      const { scopes } = await request<DebugProtocol.ScopesResponse>('scopes', { frameId });
      return scopes.map((scope) => ({ ...variableOf(scope.name, '', scope), expensive: scope.expensive }));
    },
    async variables(children) {
      const { reference: variablesReference, indexed = 0, start } = children;
      if (indexed <= PAGE)
        return read({ variablesReference, ...(start !== undefined && { filter: 'indexed', start, count: indexed }) });
      return [
        ...rangesOf(children),
        ...(start === undefined ? await read({ variablesReference, filter: 'named' }) : []),
      ];
    },
    async evaluate(expression, frameId, context) {
      const body = await request<DebugProtocol.EvaluateResponse>('evaluate', { expression, frameId, context });
      return variableOf(expression, body.result, body);
    },
  };
}
