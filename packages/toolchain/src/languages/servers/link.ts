import { CodalusError, messageOf } from '@codalus/protocol';
import type { RunningProcess } from '@codalus/system';
import {
  AbstractMessageReader,
  CancellationTokenSource,
  createMessageConnection,
  type DataCallback,
  type Disposable,
  type MessageConnection,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { readMessages } from '../../framed-messages.ts';
import { answerTo } from './shapes.ts';

export interface RequestOptions {
  signal?: AbortSignal;
  milliseconds?: number;
}

/** JSON-RPC with one server, where no call waits for ever and no notification throws. */
export interface Link extends Pick<MessageConnection, 'onRequest' | 'onNotification' | 'listen'> {
  /** Fails with `cancelled`, `timeout`, `stopped` or `server-error`. */
  request<Result>(method: string, params: object | undefined, options?: RequestOptions): Promise<Result>;
  notify(method: string, params?: object): void;
}

const REQUEST_MILLISECONDS = 30_000;
/** The request was cancelled by either side, or the text changed under it. */
const OVERTAKEN = [-32800, -32801, -32802];
/** A server that has said nothing for this long, while it owes an answer, is shown as not responding. */
const SILENCE_MILLISECONDS = 15_000;

/** The library's own reader keeps whatever isn't a message, without limit, and searches all of it at each chunk. */
class BoundedReader extends AbstractMessageReader {
  private readonly child: RunningProcess;
  private readonly log: (line: string) => void;

  constructor(child: RunningProcess, log: (line: string) => void) {
    super();
    this.child = child;
    this.log = log;
  }

  listen(deliver: DataCallback): Disposable {
    const { child } = this;
    const read = readMessages(deliver);
    const dispose = (): void => void child.stdout.off('data', take);
    const take = (chunk: Buffer): void => {
      try {
        read(chunk);
      } catch (error) {
        dispose();
        this.log(`The server doesn't follow the protocol (${messageOf(error)}), so it is stopped.`);
        void child.stop();
      }
    };
    child.stdout.on('data', take).on('close', () => this.fireClose());
    return { dispose };
  }
}

export function createLink(
  name: string,
  child: RunningProcess,
  onResponsive: (responsive: boolean) => void,
  log: (line: string) => void,
): Link {
  const connection = createMessageConnection(new BoundedReader(child, log), new StreamMessageWriter(child.stdin));
  const stopped = (): Error => new CodalusError('stopped', `The ${name} server stopped.`);
  let silence: NodeJS.Timeout | undefined;
  let ended = false;

  child.stdout.on('data', () => {
    clearTimeout(silence);
    silence = undefined;
    onResponsive(true);
  });
  void child.exited.then(() => {
    ended = true;
    clearTimeout(silence);
    connection.dispose();
  });

  function explain(error: unknown): Error {
    if (ended) return stopped();
    const overtaken = OVERTAKEN.includes((error as { code: number }).code);
    return new CodalusError(overtaken ? 'cancelled' : 'server-error', `${name}: ${messageOf(error)}`);
  }

  // The library throws at once on a closed pipe, and would send an absent parameter as `[null]`.
  const ask = async (method: string, ...rest: unknown[]): Promise<unknown> => connection.sendRequest(method, ...rest);
  const tell = async (method: string, ...rest: unknown[]): Promise<void> =>
    connection.sendNotification(method, ...rest);

  function request<Result>(method: string, params: object | undefined, options: RequestOptions = {}): Promise<Result> {
    const { signal, milliseconds = REQUEST_MILLISECONDS } = options;
    return new Promise((resolve, reject) => {
      const source = new CancellationTokenSource();
      function finish(): void {
        clearTimeout(timer);
        signal?.removeEventListener('abort', cancel);
      }
      function giveUp(code: string, message: string): void {
        finish();
        source.cancel();
        reject(new CodalusError(code, message));
      }
      const cancel = (): void => giveUp('cancelled', 'Cancelled.');
      const timer = setTimeout(giveUp, milliseconds, 'timeout', `The ${name} server didn't answer in time.`);
      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      if (!ended) silence ??= setTimeout(onResponsive, SILENCE_MILLISECONDS, false).unref();
      ask(method, ...(params ? [params] : []), source.token)
        .then((given) => answerTo(method, given))
        .then(
          (result) => resolve(result as Result),
          (error) => reject(explain(error)),
        )
        .finally(finish);
    });
  }

  return {
    request,
    notify: (method, params) => void tell(method, ...(params ? [params] : [])).catch(() => {}),
    onRequest: connection.onRequest,
    onNotification: connection.onNotification,
    listen: connection.listen,
  };
}
