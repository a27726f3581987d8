import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { mutated, seeded, unlessRefused } from '../../../testkit/src/fuzz.ts';
import { framedPeer, strayParts } from '../framed-peer.fixture.ts';
import { createConsole } from './console.ts';
import { createNodeAdapter } from './node/adapter.ts';
import { createInspector } from './node/inspector.ts';
import { attachTo } from './node/launch.ts';
import { createSession } from './session.ts';
import { streamAdapter } from './stream-adapter.ts';

vi.mock('./node/launch.ts', () => ({ attachTo: vi.fn() }));

const variable = { name: 'a', value: 'b', type: 'c', variablesReference: 1, indexedVariables: 2 };
const ANSWERS = {
  initialize: {
    supportsExceptionInfoRequest: true,
    exceptionBreakpointFilters: [{ filter: 'a', label: 'A', default: true }],
  },
  threads: { threads: [{ id: 1, name: 'a' }] },
  setBreakpoints: { breakpoints: [{ id: 1, verified: true, line: 1, message: 'a' }] },
  stackTrace: { stackFrames: [{ id: 1, name: 'a', line: 1, column: 1, source: { path: '/app/a.js' } }] },
  exceptionInfo: {
    exceptionId: 'a',
    description: 'b',
    details: { stackTrace: 'c', innerException: [{ message: 'd' }] },
  },
  scopes: { scopes: [{ ...variable, expensive: false }] },
  variables: { variables: [variable] },
  evaluate: { ...variable, result: 'a' },
};
const EVENTS = {
  output: { category: 'stdout', output: 'a' },
  thread: { reason: 'started', threadId: 1 },
  breakpoint: { breakpoint: { id: 1, verified: true, line: 2, message: 'a' } },
  stopped: { reason: 'exception', threadId: 1, text: 'a', allThreadsStopped: true },
};
const REFUSAL = { message: 'a', body: { error: { format: '{b}', variables: { b: 'c' } } } };

function start(adapter, request) {
  const [state, ends, console] = [{}, [], createConsole()];
  const session = createSession({
    adapter,
    console,
    configuration: { type: 'node', request },
    noDebug: false,
    breakpoints: () => [{ id: 'b', path: '/app/a.js', line: 1 }],
    spell: (path) => path,
    onChange: (change) => Object.assign(state, change),
    onEnd: (problem) => ends.push(problem),
  });
  return { session, state, ends, console };
}

/** All that a window is shown of a program that stops once. */
async function debugWith({ answers, events, refusal }) {
  const peer = framedPeer(({ seq, command }) => {
    const outcome = command === 'setVariable' ? { ...refusal } : { success: true, body: answers?.[command] };
    queueMicrotask(() => peer.send({ ...outcome, type: 'response', request_seq: seq }));
  });
  const adapter = streamAdapter({ input: peer.stdout, output: peer.stdin, gone: new Promise(() => {}) });
  const { session, state, ends, console } = start(adapter, 'launch');
  const launched = session.launch();
  peer.send({ type: 'event', event: 'initialized' });
  if (!(await unlessRefused(() => launched.then(() => true), 'debugger-refused'))) return undefined;
  for (const event of Object.keys(EVENTS)) peer.send({ type: 'event', event, body: events?.[event] });
  await vi.waitUntil(() => state.stop, { interval: 1, timeout: 15_000 });
  const asked = [session.scopes(1), session.variables({ reference: 1 }), session.evaluate('a', 1, 'repl')];
  const [scopes, variables, value] = await Promise.all(
    asked.map((each) => unlessRefused(() => each, 'debugger-refused')),
  );
  await expect(session.setVariable(1, 'a', 'b')).rejects.toMatchObject({ code: 'debugger-refused' });
  expect(ends).toEqual([]);
  return { state, scopes, variables, value, entries: console.entries() };
}

test("any damaged answer or event of a debugger's costs one request at most, and the rest is shown properly", async () => {
  const sound = { answers: ANSWERS, events: EVENTS, refusal: REFUSAL };
  const proper = await debugWith(sound);
  expect(proper.state.stop).toMatchObject({ frames: [{ path: '/app/a.js' }], exception: { cause: { message: 'd' } } });
  const holds = fc.asyncProperty(mutated(sound), async (damaged) => {
    expect(strayParts(await debugWith(damaged), proper)).toEqual([]);
  });
  await fc.assert(holds, seeded(150));
});

const location = { scriptId: '1', lineNumber: 0, columnNumber: 0 };
const object = { type: 'object', className: 'A', description: 'A', objectId: '1' };
const frame = { callFrameId: '1', functionName: 'f', location, scopeChain: [{ type: 'local', object }], this: object };
const INSPECTOR = {
  'Debugger.scriptParsed': { scriptId: '1', url: 'file:///app/a.js', sourceMapURL: 'data:,{}' },
  'Debugger.breakpointResolved': { breakpointId: '1', location },
  'Debugger.paused': { reason: 'other', hitBreakpoints: ['1'], callFrames: [frame] },
  'Debugger.setBreakpointByUrl': { breakpointId: '1', locations: [] },
  'Runtime.getProperties': { result: [{ name: 'a', enumerable: true, value: { type: 'number', description: '1' } }] },
  'Debugger.evaluateOnCallFrame': { result: { ...object, preview: { properties: [{ name: 'a', value: '1' }] } } },
};

/** The same of Node's inspector, whose damaged news is followed by a sound pause. */
async function inspect(messages, error) {
  const receive = (message) => inspector.receive(JSON.stringify(message));
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const inspector = createInspector(
    (text) => {
      const { id, method } = JSON.parse(text);
      if (method === 'Runtime.runIfWaitingForDebugger') release();
      queueMicrotask(() => receive(method === 'A.refused' ? { id, error } : { id, result: messages[method] ?? {} }));
    },
    () => release(inspector.closed()),
  );
  attachTo.mockResolvedValue(inspector);
  const { session, state, ends } = start(createNodeAdapter({}, '/app'), 'attach');
  await Promise.all([session.launch(), released]);
  expect(ends).toEqual([]);
  for (const method of Object.keys(INSPECTOR).slice(0, 3)) receive({ method, params: messages[method] });
  await turn();
  if (!state.stop) receive({ method: 'Debugger.paused', params: INSPECTOR['Debugger.paused'] });
  const { frames } = await vi.waitUntil(() => state.stop, { interval: 1, timeout: 15_000 });
  const scopes = await session.scopes(frames[0]?.id).catch(() => []);
  const asked = [session.variables(scopes[0]?.children ?? {}), session.evaluate('a', frames[0]?.id, 'watch')];
  const [variables, value] = await Promise.all(asked.map((each) => each.catch(() => undefined)));
  await inspector.send('A.refused').catch(() => {});
  return { state, scopes, variables, value };
}

test("any damaged message of Node's inspector costs one request at most, and the program can still pause", async () => {
  const proper = await inspect(INSPECTOR, { message: 'a' });
  expect(proper.variables).toContainEqual(expect.objectContaining({ name: 'a', value: '1' }));
  const holds = fc.asyncProperty(mutated(INSPECTOR), mutated({ message: 'a' }), async (messages, error) => {
    expect(strayParts(await inspect(messages, error), proper)).toEqual([]);
  });
  await fc.assert(holds, seeded(100));
});
