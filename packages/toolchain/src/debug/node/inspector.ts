import { once } from 'node:events';
import { createEmitter, type Emitter, type Subscribe } from '@codalus/protocol';
import WebSocket from 'ws';

/** A session of V8's inspector protocol, with a process's main thread or with one of its workers. */
export interface Inspector {
  send<Result = void>(method: string, params?: object): Promise<Result>;
  on<Params>(method: string, listener: (params: Params) => void): void;
  onClose: Subscribe<void>;
  close(): void;
}

interface Driven extends Inspector {
  receive(text: string): void;
  closed(): void;
  awaitsAnswer(): boolean;
}

const LARGEST_MESSAGE = 500_000_000;
const CLOSE_MILLISECONDS = 1000;
/**
 * Node holds a message back until its last one is acknowledged, which the system puts off for 40 ms unless there is
 * something to send. So this is sent. No call has its id.
 */
const ACKNOWLEDGEMENT = JSON.stringify({ id: 0, method: 'Runtime.getIsolateId' });
const HAS_SEQUEL = /^\{"(id":[1-9]|method":"Debugger\.resumed")/;
const ANSWERS_ACKNOWLEDGEMENT = /^\{"id":0,/;

export function createInspector(transmit: (text: string) => void, close: () => void): Driven {
  const pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  const events = new Map<string, Emitter<never>>();
  const closings = createEmitter();
  const ended = (): Error => new Error('The program has ended.');
  let lastId = 0;
  let isOpen = true;
  return {
    send: (method, params) =>
      new Promise((resolve, reject) => {
        if (!isOpen) return reject(ended());
        pending.set(++lastId, { resolve, reject });
        transmit(JSON.stringify({ id: lastId, method, params }));
      }),
    on(method, listener) {
      if (!events.has(method)) events.set(method, createEmitter());
      // An event that the listener can't read is passed over.
      const hear = async (params: never): Promise<void> => listener(params);
      events.get(method)?.on((params) => void hear(params).catch(() => {}));
    },
    onClose: closings.on,
    close,
    receive(text) {
      const { id, result, error, method, params } = JSON.parse(text);
      const call = pending.get(id);
      pending.delete(id);
      if (error) call?.reject(new Error(typeof error.message === 'string' ? error.message : 'The program refused.'));
      else if (call) call.resolve(result as never);
      else events.get(method)?.emit(params as never);
    },
    awaitsAnswer: () => pending.size > 0,
    closed() {
      if (!isOpen) return;
      isOpen = false;
      for (const { reject } of pending.values()) reject(ended());
      closings.emit();
    },
  };
}

export async function connectInspector(url: string): Promise<Inspector> {
  const socket = new WebSocket(url, {
    perMessageDeflate: false,
    maxPayload: LARGEST_MESSAGE,
    handshakeTimeout: 20_000,
  });
  /** A Node that is ending crashes if the connection is cut while it answers, so it is told first. */
  function close(): void {
    socket.close();
    setTimeout(() => socket.terminate(), CLOSE_MILLISECONDS).unref();
  }
  let lastSent = '';
  let due: NodeJS.Immediate | undefined;
  function send(text: string): void {
    clearImmediate(due);
    lastSent = text;
    socket.send(text);
  }
  /** A call that follows at once does the job, and would only wait behind the answer to this. */
  function acknowledge(): void {
    clearImmediate(due);
    due = setImmediate(send, ACKNOWLEDGEMENT);
  }
  const inspector = createInspector(send, close);
  socket.on('message', (data) => {
    try {
      const text = String(data);
      // An answer waits behind any message, such as the `scriptParsed` of its own expression.
      const isEcho = lastSent === ACKNOWLEDGEMENT && ANSWERS_ACKNOWLEDGEMENT.test(text);
      if ((inspector.awaitsAnswer() && !isEcho) || HAS_SEQUEL.test(text)) acknowledge();
      inspector.receive(text);
    } catch {
      socket.terminate();
    }
  });
  socket.on('close', inspector.closed).on('error', () => {});
  await once(socket, 'open');
  return inspector;
}
