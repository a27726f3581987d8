import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type Breakpoint,
  CodalusError,
  type DebugAction,
  type DebugConfiguration,
  type DebugState,
  type DebugStop,
} from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Adapter, AdapterEvent } from './adapter.ts';
import type { DebugConsole } from './console.ts';
import { createInspection, type Inspection } from './inspection.ts';
import { type SessionBreakpoints, trackBreakpoints } from './session-breakpoints.ts';

export interface SessionOptions {
  adapter: Adapter;
  configuration: DebugConfiguration;
  noDebug: boolean;
  /** The exception filters to turn on. Absent for the debugger's own choice. */
  filters?: readonly string[];
  /** As they stand when the debugger is ready for them. */
  breakpoints(): readonly Breakpoint[];
  console: DebugConsole;
  spell(path: string): string;
  onChange(change: Partial<DebugState>): void;
  /** The program or the debugger has ended. */
  onEnd(problem?: string): void;
}

/** One program under one debugger. It is the same for every language. */
export interface Session extends Inspection {
  /** Resolves once the program runs. */
  launch(): Promise<void>;
  control(action: DebugAction, threadId?: number): Promise<void>;
  sendBreakpoints(): Promise<void>;
  setFilters(filters: readonly string[]): Promise<void>;
  setVariable(reference: number, name: string, value: string): Promise<void>;
  close(): Promise<void>;
}

const GREETING_MILLISECONDS = 20_000;
const FAREWELL_MILLISECONDS = 2000;
const CLIENT = {
  clientID: 'codalus',
  clientName: 'Codalus',
  locale: 'en',
  pathFormat: 'path',
  linesStartAt1: true,
  columnsStartAt1: true,
  supportsVariableType: true,
  supportsVariablePaging: true,
  supportsRunInTerminalRequest: true,
};

export function createSession(options: SessionOptions): Session {
  const { adapter, configuration, noDebug, console, onChange } = options;
  const { request } = adapter;
  const inspection = createInspection(adapter, options.spell);
  const capabilities: DebugProtocol.Capabilities = {};
  /** Events are handled in order, although some take requests of their own. */
  const queue = createQueue();
  let breakpoints: SessionBreakpoints | undefined;
  let threads: DebugProtocol.Thread[] = [];
  /** The latest last. */
  let stops: DebugStop[] = [];
  let allStopped = false;
  let announcesThreads = false;
  let filters = options.filters;
  let onInitialized = (): void => {};

  function publish(): void {
    const isPaused = (id: number): boolean => allStopped || stops.some(({ threadId }) => threadId === id);
    onChange({
      status: stops.length > 0 ? 'paused' : 'running',
      stop: stops.at(-1),
      threads: threads.map(({ id, name }) => ({ id, name, paused: isPaused(id) })),
    });
  }

  async function readThreads(): Promise<void> {
    const body = await request<DebugProtocol.ThreadsResponse>('threads').catch(() => undefined);
    threads = body?.threads ?? threads;
  }

  function resumed(threadId: number, all: boolean): void {
    stops = all ? [] : stops.filter((stop) => stop.threadId !== threadId);
    allStopped &&= stops.length > 0;
    publish();
  }

  async function stopped(body: DebugProtocol.StoppedEvent['body']): Promise<void> {
    // Some debuggers take 40 ms over any answer, which a step shouldn't wait for without need.
    const areKnown = announcesThreads && body.reason === 'step' && threads.some(({ id }) => id === body.threadId);
    if (!areKnown) await readThreads();
    const { reason, threadId = threads[0]?.id ?? 0 } = body;
    const frames = await inspection.stack(threadId).catch(() => []);
    const told = { name: 'Exception', message: body.text ?? body.description ?? '', uncaught: false };
    const read = reason === 'exception' && capabilities.supportsExceptionInfoRequest;
    const exception = read ? await inspection.exception(threadId).catch(() => told) : told;
    const stop = { id: randomUUID(), threadId, reason, frames, ...(reason === 'exception' && { exception }) };
    allStopped = body.allThreadsStopped ?? false;
    stops = [...stops.filter((other) => other.threadId !== threadId), stop];
    publish();
  }

  function threadChanged({ reason, threadId }: DebugProtocol.ThreadEvent['body']): Promise<void> | void {
    announcesThreads = true;
    if (reason === 'started') return readThreads().then(publish);
    threads = threads.filter(({ id }) => id !== threadId);
    resumed(threadId, false);
  }

  function print({ category, output = '', variablesReference: reference }: DebugProtocol.OutputEvent['body']): void {
    if (reference) console.print('result', output, { reference });
    else if (category !== 'telemetry') console.print(category === 'stderr' ? 'error' : 'output', output);
  }

  function receive({ event, body = {} }: AdapterEvent): void {
    const inOrder = (handle: () => unknown): void => void queue(async () => handle()).catch(() => {});
    if (event === 'initialized') onInitialized();
    else if (event === 'output') print(body);
    else if (event === 'stopped') inOrder(() => stopped(body));
    else if (event === 'continued') inOrder(() => resumed(body.threadId, body.allThreadsContinued ?? true));
    else if (event === 'thread') inOrder(() => threadChanged(body));
    else if (event === 'capabilities') Object.assign(capabilities, body.capabilities);
    else if (event === 'exited') console.print('note', `The program ended with code ${body.exitCode}.`);
    else if (event === 'terminated') options.onEnd();
    else if (event === 'breakpoint' && breakpoints && body.breakpoint) {
      breakpoints.update(body.breakpoint);
      onChange({ breakpoints: breakpoints.statuses() });
    }
  }

  async function sendBreakpoints(): Promise<void> {
    await breakpoints?.set(options.breakpoints());
    onChange({ breakpoints: breakpoints?.statuses() ?? {} });
  }

  async function setFilters(chosen = filters): Promise<void> {
    filters = chosen;
    const offered = (capabilities.exceptionBreakpointFilters ?? []).map((each) => ({
      id: each.filter,
      label: each.label,
      on: chosen?.includes(each.filter) ?? each.default ?? false,
    }));
    onChange({ filters: offered });
    if (offered.length === 0 || !breakpoints) return;
    await request('setExceptionBreakpoints', { filters: offered.filter(({ on }) => on).map(({ id }) => id) });
  }

  async function configure(): Promise<void> {
    if (!noDebug) {
      breakpoints = trackBreakpoints(adapter, capabilities);
      await sendBreakpoints();
      await setFilters();
    }
    if (capabilities.supportsConfigurationDoneRequest) await request('configurationDone');
  }

  async function launch(): Promise<void> {
    const initialized = new Promise<void>((resolve) => {
      onInitialized = resolve;
    });
    const greeting = request('initialize', { ...CLIENT, adapterID: configuration.type });
    const answer = await Promise.race([greeting, delay(GREETING_MILLISECONDS, undefined, { ref: false })]);
    if (!answer) throw new CodalusError('debugger-failed', "The debugger started, but didn't answer.");
    Object.assign(capabilities, answer);
    onChange({ canSetVariable: capabilities.supportsSetVariable ?? false });
    // Some debuggers answer the launch before they are configured, some after, and with `noDebug` some never ask.
    const launched = request(configuration.request, { ...configuration, noDebug });
    const configured = initialized.then(configure);
    configured.catch(() => {});
    await (noDebug ? launched : Promise.all([launched, configured]));
    await queue(() => readThreads().then(publish));
  }

  async function control(action: DebugAction, threadId = stops.at(-1)?.threadId ?? threads[0]?.id ?? 0): Promise<void> {
    if (action === 'pause') return void (await request('pause', { threadId }));
    // In the queue, so that the stop that follows can't be handled first.
    await queue(async () => {
      if (!allStopped && !stops.some((stop) => stop.threadId === threadId)) return;
      const body = await request(action, { threadId });
      resumed(threadId, action === 'continue' ? (body?.allThreadsContinued ?? true) : allStopped);
    });
  }

  adapter.onEvent(receive);
  adapter.onFailure(options.onEnd);
  return {
    ...inspection,
    launch,
    control,
    sendBreakpoints,
    setFilters,
    setVariable: (variablesReference, name, value) => request('setVariable', { variablesReference, name, value }),
    async close() {
      const farewell = request('disconnect', { terminateDebuggee: configuration.request === 'launch' });
      await Promise.race([farewell.catch(() => {}), delay(FAREWELL_MILLISECONDS, undefined, { ref: false })]);
      await adapter.close();
      // A launch that still waits for the debugger is let go.
      onInitialized();
    },
  };
}
