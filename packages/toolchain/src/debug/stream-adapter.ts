import type { Readable, Writable } from 'node:stream';
import { CodalusError, createEmitter, messageOf } from '@codalus/protocol';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { readMessages } from '../framed-messages.ts';
import type { Adapter, AdapterEvent } from './adapter.ts';
import { answerTo, eventOf, refusalOf } from './shapes.ts';

export interface AdapterLink {
  input: Readable;
  output: Writable;
  /** Resolves with what to tell the user when the other end has gone. */
  gone: Promise<string>;
  /** Answers a request that the debugger makes of the editor. */
  answer(request: DebugProtocol.Request): Promise<object>;
  close(): Promise<void>;
}

export function streamAdapter(link: AdapterLink): Adapter & { emit(event: AdapterEvent): void } {
  const events = createEmitter<AdapterEvent>();
  const failures = createEmitter<string>();
  const pending = new Map<number, { resolve(response: DebugProtocol.Response): void; reject(error: Error): void }>();
  let sequence = 0;
  let ending: Error | undefined;

  function send(message: object): number {
    const text = JSON.stringify({ ...message, seq: ++sequence });
    link.output.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    return sequence;
  }

  function end(error: Error): void {
    ending ??= error;
    for (const { reject } of pending.values()) reject(ending);
    pending.clear();
  }

  function fail(reason: string): void {
    if (ending) return;
    end(new CodalusError('debugger-failed', reason));
    failures.emit(reason);
  }

  function receive(message: DebugProtocol.ProtocolMessage): void {
    if (message.type === 'event') {
      const event = eventOf(message as DebugProtocol.Event);
      if (event) events.emit(event);
    } else if (message.type === 'request') {
      const request = message as DebugProtocol.Request;
      const reply = { type: 'response', request_seq: request.seq, command: request.command };
      link.answer(request).then(
        (body) => send({ ...reply, success: true, body }),
        (error) => send({ ...reply, success: false, message: messageOf(error) }),
      );
    } else {
      const response = message as DebugProtocol.Response;
      pending.get(response.request_seq)?.resolve(response);
      pending.delete(response.request_seq);
    }
  }

  const read = readMessages(receive);
  link.input.on('data', (chunk: Buffer) => {
    try {
      if (!ending) read(chunk);
    } catch (error) {
      fail(`The debugger doesn't speak the Debug Adapter Protocol: ${messageOf(error)}.`);
    }
  });
  void link.gone.then(fail);

  return {
    async request(command, args) {
      const response = await new Promise<DebugProtocol.Response>((resolve, reject) => {
        if (ending) reject(ending);
        else pending.set(send({ type: 'request', command, arguments: args }), { resolve, reject });
      });
      if (!response.success) throw refusalOf(command, response);
      return answerTo(command, response.body);
    },
    onEvent: events.on,
    emit: events.emit,
    onFailure: failures.on,
    close() {
      end(new CodalusError('cancelled', 'Debugging has ended.'));
      return link.close();
    },
  };
}
