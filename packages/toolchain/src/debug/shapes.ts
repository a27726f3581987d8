import { CodalusError } from '@codalus/protocol';
import * as z from 'zod';
import { listOf, optional } from '../lenient.ts';
import type { AdapterEvent } from './adapter.ts';

// What Codalus reads of a debugger's messages. Whatever has another form is left out.

const [text, number, flag] = [optional(z.string()), optional(z.number()), optional(z.boolean())];
const name = z.string().catch('');
const count = z.number().catch(0);

const isTable = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);

const valued = { type: text, variablesReference: count, indexedVariables: optional(z.int().min(0)) };
const breakpoint = z.object({ id: number, verified: z.boolean().catch(false), line: number, message: text });
const capabilities = z.looseObject({
  supportsSetVariable: flag,
  exceptionBreakpointFilters: optional(listOf(z.object({ filter: z.string(), label: name, default: flag }))),
});
const details: z.ZodType = z.object({
  typeName: text,
  message: text,
  stackTrace: text,
  innerException: z.lazy(() => listOf(details)),
});
const frame = z.object({
  id: z.number(),
  name,
  line: count,
  column: count,
  presentationHint: text,
  source: optional(z.object({ name: text, path: text, sourceReference: number, presentationHint: text })),
});

const ANSWERS: Record<string, z.ZodType> = {
  initialize: capabilities,
  threads: z.object({ threads: optional(z.array(z.object({ id: z.number(), name }))) }),
  stackTrace: z.object({ stackFrames: listOf(frame) }),
  scopes: z.object({ scopes: listOf(z.object({ ...valued, name, expensive: flag })) }),
  variables: z.object({ variables: listOf(z.object({ ...valued, name, value: text })) }),
  evaluate: z.object({ ...valued, result: text }),
  exceptionInfo: z.object({ exceptionId: z.string(), description: text, breakMode: text, details: optional(details) }),
  // They are told apart by their order.
  setBreakpoints: z.object({ breakpoints: optional(z.array(breakpoint.catch({ verified: false }))) }),
};

const EVENTS = new Map<string, z.ZodType>(
  Object.entries({
    output: z.object({ category: text, output: text, variablesReference: number }),
    stopped: z.object({
      reason: z.string().catch('pause'),
      threadId: number,
      text,
      description: text,
      allThreadsStopped: flag,
    }),
    continued: z.object({ threadId: number, allThreadsContinued: flag }),
    thread: z.object({ reason: z.string(), threadId: z.number() }),
    capabilities: z.object({ capabilities }),
    exited: z.object({ exitCode: z.number() }),
    breakpoint: z.object({ breakpoint }),
  }),
);

/** Throws at a body of which nothing can be used. */
export function answerTo(command: string, body: unknown): unknown {
  const { success, data } = (ANSWERS[command] ?? z.unknown()).safeParse(isTable(body) ? body : {});
  if (success) return data;
  throw new CodalusError('debugger-refused', `The debugger's answer to "${command}" doesn't follow the protocol.`);
}

/** Undefined for one that can't be used. */
export function eventOf({ event, body }: AdapterEvent): AdapterEvent | undefined {
  const { success, data } = (EVENTS.get(event) ?? z.unknown()).safeParse(isTable(body) ? body : {});
  return success ? { event, body: data } : undefined;
}

const refusal = z.object({
  message: text,
  body: optional(
    z.object({ error: z.object({ format: z.string(), variables: optional(z.record(z.string(), text)) }) }),
  ),
});

/** Why the debugger refused a request, in its own words if it has any. */
export function refusalOf(command: string, response: object): CodalusError {
  const { message, body } = refusal.parse(response);
  const variables = new Map(Object.entries(body?.error.variables ?? {}));
  const detailed = body?.error.format.replace(/\{(\w+)\}/g, (whole, key: string) => variables.get(key) ?? whole);
  return new CodalusError('debugger-refused', detailed || message || `The debugger refused "${command}".`);
}
