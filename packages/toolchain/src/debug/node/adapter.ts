import { resolve } from 'node:path';
import { createEmitter, type DebugConfiguration, messageOf } from '@codalus/protocol';
import { resolveLinks, toContractPath } from '@codalus/system';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { makeRe } from 'minimatch';
import type { Adapter, AdapterEvent, LaunchTools } from '../adapter.ts';
import { answerTo, eventOf } from '../shapes.ts';
import { conditionOf, type NodeBreakpoint } from './breakpoints.ts';
import { type NodeOptions, nodeCommand, nodeOptionsOf } from './command.ts';
import { type DebuggedThread, debugThread, type Step } from './debugged-thread.ts';
import { createFrameRequests } from './frames.ts';
import { attachTo, inspectProgram, type NodeLaunch, runProgram } from './launch.ts';
import { PRELOAD_NAME } from './preload.ts';
import { followProcess, type PrepareThread } from './threads.ts';
import { detailsOf } from './thrown.ts';

const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsSetVariable: true,
  supportsExceptionInfoRequest: true,
  exceptionBreakpointFilters: [
    { filter: 'all', label: 'Caught Exceptions', default: false },
    { filter: 'uncaught', label: 'Uncaught Exceptions', default: true },
  ],
};

function skippedBy({ skipFiles }: NodeOptions): string[] {
  const globs = skipFiles?.filter((glob) => !/^(<node_internals>|!)/.test(glob));
  const own = globs?.map((glob) => makeRe(glob, { dot: true }) || /$^/).map(({ source }) => source.replace(/^\^/, ''));
  return ['^node:', PRELOAD_NAME, ...(own ?? ['[\\\\/]node_modules[\\\\/]'])];
}

/** Debugs Node.js over its inspector protocol. Each process and each worker of the program is one thread. */
export function createNodeAdapter(tools: LaunchTools, folder: string): Adapter {
  const events = createEmitter<AdapterEvent>();
  function emit(event: string, body?: object): void {
    const checked = eventOf({ event, body });
    if (checked) events.emit(checked);
  }
  const threads = new Map<number, DebuggedThread>();
  /** Where each breakpoint has been seen to bind. */
  const boundLines = new Map<number, number>();
  const isSkipped = (url: string): boolean => url === '' || skipped.some((pattern) => new RegExp(pattern).test(url));
  const frames = createFrameRequests(isSkipped);
  let breakpoints: NodeBreakpoint[] = [];
  /** Stands for `stopOnEntry`, until the first stop. */
  let entry: NodeBreakpoint[] = [];
  let filters: readonly string[] = [];
  let skipped: string[] = [];
  let lastId = 0;
  let configure = (): void => {};
  const configured = new Promise<void>((resolve) => {
    configure = resolve;
  });
  let running: Promise<{ stop(): unknown }> | undefined;
  let isClosed = false;

  function threadWith(threadId: number | undefined): DebuggedThread {
    const thread =
      threadId === undefined ? [...threads.values()].findLast((each) => !each.isWorker) : threads.get(threadId);
    if (!thread) throw new Error('The program is not running.');
    return thread;
  }

  const inEveryThread = (act: (thread: DebuggedThread) => Promise<void>): Promise<unknown> =>
    Promise.allSettled([...threads.values()].map(act));

  function onBound(id: number, line: number): void {
    if (boundLines.get(id) === line) return;
    boundLines.set(id, line);
    emit('breakpoint', { reason: 'changed', breakpoint: { id, verified: true, line } });
  }

  const prepare: PrepareThread = async (given) => {
    const threadId = ++lastId;
    const thread: DebuggedThread = debugThread(given, {
      breakpoints: () => [...breakpoints, ...entry],
      filters: () => filters,
      skipped,
      isSkipped,
      onBound,
      onPause({ reason }) {
        const isEntry = entry.length > 0 && reason === 'breakpoint';
        entry = [];
        if (isEntry) void inEveryThread((each) => each.updateBreakpoints());
        emit('stopped', { reason: isEntry ? 'entry' : reason, threadId });
      },
      onResume: () => frames.forget(thread),
    });
    threads.set(threadId, thread);
    emit('thread', { reason: 'started', threadId });
    given.inspector.onClose(() => {
      threads.delete(threadId);
      frames.forget(thread);
      emit('thread', { reason: 'exited', threadId });
    });
    await thread.enable();
    return {
      held: async (about) =>
        'map' in about ? thread.scripts.addMap(toContractPath(about.file), about.map) : undefined,
    };
  };

  async function launch(options: NodeOptions): Promise<{ stop(): unknown }> {
    const how: NodeLaunch = {
      command: await nodeCommand(options, folder, tools),
      tools,
      inTerminal: /Terminal$/.test(options.console ?? ''),
      print: (output, category) => emit('output', { category, output }),
    };
    if (options.stopOnEntry && options.program) {
      const path = await resolveLinks(toContractPath(resolve(how.command.cwd, options.program)));
      entry = [{ id: ++lastId, path, line: 1 }];
    }
    const program = await (options.noDebug ? runProgram(how) : inspectProgram(how, 'debug', prepare));
    void program.exited.then((exitCode) => {
      if (exitCode !== null && !isClosed) emit('exited', { exitCode });
      emit('terminated');
    });
    return program;
  }

  async function attach(options: NodeOptions): Promise<{ stop(): unknown }> {
    const inspector = await attachTo(options.address, options.port);
    inspector.onClose(() => emit('terminated'));
    followProcess({ inspector, name: `Port ${options.port}` }, prepare).catch(inspector.close);
    return { stop: inspector.close };
  }

  const starter = (start: typeof launch) => async (configuration: DebugConfiguration) => {
    const options = nodeOptionsOf(configuration);
    skipped = skippedBy(options);
    emit('initialized');
    await configured;
    if (isClosed) return;
    running = start(options);
    await running;
  };

  async function setBreakpoints({
    source,
    breakpoints: given = [],
  }: DebugProtocol.SetBreakpointsArguments): Promise<object> {
    const path = await resolveLinks(toContractPath(source.path ?? ''));
    const before = breakpoints.filter((each) => each.path === path);
    breakpoints = breakpoints.filter((each) => each.path !== path);
    const answers = given.map((each): DebugProtocol.Breakpoint => {
      try {
        // One that has not changed keeps its id, and so its count of hits.
        const same = before.find((other) => JSON.stringify(other.given) === JSON.stringify(each));
        const breakpoint = same ?? { id: ++lastId, path, line: each.line, given: each };
        conditionOf(breakpoint);
        breakpoints.push(breakpoint);
        return { id: breakpoint.id, verified: false };
      } catch (error) {
        return { verified: false, message: messageOf(error) };
      }
    });
    await inEveryThread((thread) => thread.updateBreakpoints());
    const withLine = (answer: DebugProtocol.Breakpoint, line = boundLines.get(answer.id ?? 0)): object =>
      line ? { ...answer, verified: true, line } : answer;
    return { breakpoints: answers.map((answer) => withLine(answer)) };
  }

  const resumer =
    (step?: Step) =>
    async ({ threadId }: { threadId: number }): Promise<object> => {
      // The answer to the last step of a program may never come.
      await threadWith(threadId)
        .resume(step)
        .catch(() => {});
      return { allThreadsContinued: false };
    };

  async function close(): Promise<void> {
    isClosed = true;
    configure();
    await (await running?.catch(() => undefined))?.stop();
  }

  const handlers: Record<string, (args: never) => unknown> = {
    initialize: () => CAPABILITIES,
    launch: starter(launch),
    attach: starter(attach),
    configurationDone: () => configure(),
    disconnect: close,
    setBreakpoints,
    setExceptionBreakpoints(args: DebugProtocol.SetExceptionBreakpointsArguments) {
      filters = args.filters;
      return inEveryThread((thread) => thread.updateFilters());
    },
    threads() {
      // Loaders and test runners have threads of their own.
      const own = [...threads].filter(([, thread]) => thread.paused() || thread.hasUserCode());
      return { threads: (own.length > 0 ? own : [...threads].slice(0, 1)).map(([id, { name }]) => ({ id, name })) };
    },
    continue: resumer(),
    next: resumer('stepOver'),
    stepIn: resumer('stepInto'),
    stepOut: resumer('stepOut'),
    // A runner such as npm is the first thread, and not the one that the user means.
    pause({ threadId }: DebugProtocol.PauseArguments) {
      const own = [...threads.values()].filter((thread) => thread.hasUserCode());
      return Promise.allSettled((own.length > 0 ? own : [threadWith(threadId)]).map((thread) => thread.pause()));
    },
    stackTrace: (args: DebugProtocol.StackTraceArguments) => frames.stackTrace(threadWith(args.threadId), args),
    scopes: frames.scopes,
    variables: frames.variables,
    setVariable: frames.setVariable,
    evaluate: (args: DebugProtocol.EvaluateArguments) => frames.evaluate(args, threadWith(undefined)),
    async exceptionInfo({ threadId }: DebugProtocol.ExceptionInfoArguments) {
      const thread = threadWith(threadId);
      const error = thread.paused()?.error;
      if (!error) throw new Error('The program has not stopped on an exception.');
      const details = await detailsOf(error.value, thread.inspector, thread.scripts);
      return { exceptionId: details.typeName, breakMode: error.uncaught ? 'unhandled' : 'always', details };
    },
  };

  return {
    async request(command, args) {
      const handler = handlers[command];
      if (!handler) throw new Error(`The Node.js debugger doesn't support "${command}".`);
      // The answers are made of the inspector's values, which nothing has checked yet.
      return answerTo(command, await handler(args as never));
    },
    onEvent: events.on,
    onFailure: () => () => {},
    close,
  };
}
