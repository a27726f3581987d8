import { CodalusError, messageOf } from '@codalus/protocol';
import type { Network, Processes } from '@codalus/system';
import { unlessAborted } from '@codalus/system';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Definition } from './config/entries.ts';
import type { Launch } from './config/launch.ts';
import { fetchFor } from './transports/remote.ts';
import { programTransport } from './transports/stdio.ts';
import { needsSignIn, renewingProvider, type TokenStore } from './transports/tokens.ts';

export interface RequestOptions {
  signal?: AbortSignal;
  onProgress?(progress: { progress: number; total?: number; message?: string }): void;
}

/** A session with one server. Results are unchecked, so that one malformed item doesn't spoil a whole list. */
export interface Connection {
  offers(feature: 'tools' | 'resources' | 'prompts'): boolean;
  /** Fails with `session-expired` when the server has forgotten the session, and so did nothing. */
  request(method: string, params: Record<string, unknown>, options?: RequestOptions): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

interface ConnectionOptions {
  definition: Definition;
  launch: Launch;
  processes: Processes;
  network: Network;
  tokens: TokenStore;
  version: string;
  /** Cancels the start. */
  signal: AbortSignal;
  log(text: string): void;
  onListChanged(): void;
  /** The session is over, and not because of `close`. */
  onLost(reason: CodalusError): void;
}

/** The first start of a server may download it, and cutting that short can damage the package manager's cache. */
const START_MILLISECONDS = 10 * 60_000;
const REMOTE_START_MILLISECONDS = 60_000;
/** A tool may work for long, but it has to report progress this often. */
const CALL_MILLISECONDS = 10 * 60_000;
const REQUEST_MILLISECONDS = 60_000;
const FAREWELL_MILLISECONDS = 1000;

function statusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError || error instanceof SseError ? error.code : undefined;
}

function explain(error: unknown, launch: Launch): CodalusError {
  if (error instanceof CodalusError) return error;
  const status = statusOf(error);
  if (status === 401 || error instanceof UnauthorizedError) {
    const hasKey = 'address' in launch && new Headers(launch.address.headers).has('authorization');
    return hasKey ? new CodalusError('needs-secret', 'It refused the Authorization header (401).') : needsSignIn();
  }
  if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) {
    return new CodalusError('timed-out', "It didn't answer in time.");
  }
  const message = messageOf(error).replace(/^(MCP error -?\d+: |SSE error: |Streamable HTTP error: )+/, '');
  return new CodalusError(
    'server-error',
    status && status > 0 ? `It answered with status ${status}. ${message}` : message,
  );
}

async function open(
  transport: Transport & { ending?(): string | undefined },
  options: ConnectionOptions,
): Promise<Connection> {
  const { launch, signal, log, version } = options;
  const isRemote = 'address' in launch;
  // No capabilities: a server can't ask for the user's model, folders or input.
  const client = new Client({ name: 'Codalus', version });
  let live = false;
  let checking = false;

  function lose(reason: CodalusError): void {
    if (!live) return;
    live = false;
    options.onLost(reason);
    void transport.close();
  }

  function failure(error: unknown): CodalusError {
    const ending = transport.ending?.();
    return ending ? new CodalusError('server-ended', ending) : explain(error, launch);
  }

  async function request(
    method: string,
    params: Record<string, unknown>,
    given: RequestOptions = {},
  ): ReturnType<Connection['request']> {
    // The SDK leaves its listener on the signal, and would later cancel a request that is long done.
    const own = new AbortController();
    const abort = (): void => own.abort();
    given.signal?.addEventListener('abort', abort);
    try {
      given.signal?.throwIfAborted();
      return await client.request({ method, params }, ResultSchema, {
        signal: own.signal,
        onprogress: given.onProgress,
        timeout: method === 'tools/call' ? CALL_MILLISECONDS : REQUEST_MILLISECONDS,
        resetTimeoutOnProgress: true,
      });
    } catch (error) {
      if (given.signal?.aborted) throw new CodalusError('cancelled', 'Cancelled.');
      const expired = statusOf(error) === 404 && transport.sessionId !== undefined;
      const reason = expired ? new CodalusError('session-expired', 'It ended the session.') : failure(error);
      if (isRemote && !(error instanceof McpError)) lose(reason);
      throw reason;
    } finally {
      given.signal?.removeEventListener('abort', abort);
    }
  }

  client.fallbackNotificationHandler = async ({ method, params }) => {
    if (method.endsWith('/list_changed')) options.onListChanged();
    if (method !== 'notifications/message') return;
    log(`[${params?.level}] ${typeof params?.data === 'string' ? params.data : JSON.stringify(params?.data)}\n`);
  };
  client.onclose = () => lose(failure(new Error('The connection was closed.')));
  client.onerror = (error) => {
    if (!live) return;
    log(`${error.message}\n`);
    // The old transport's session is its stream. In the new one a stream may drop, so a ping tells.
    if (error instanceof SseError) lose(explain(error, launch));
    if (checking || !error.message.startsWith('SSE stream disconnected')) return;
    checking = true;
    void request('ping', {})
      .catch(() => {})
      .then(() => {
        checking = false;
      });
  };

  const timeout = isRemote ? REMOTE_START_MILLISECONDS : START_MILLISECONDS;
  try {
    await unlessAborted(client.connect(transport, { timeout }), signal, timeout);
  } catch (error) {
    const reason = failure(error);
    await transport.close();
    throw Object.assign(reason, { cause: error });
  }
  live = true;

  return {
    request,
    offers: (feature) => client.getServerCapabilities()?.[feature] !== undefined,
    async close() {
      const wasLive = live;
      live = false;
      if (wasLive && transport instanceof StreamableHTTPClientTransport) {
        await unlessAborted(transport.terminateSession(), undefined, FAREWELL_MILLISECONDS).catch(() => {});
      }
      await transport.close();
    },
  };
}

export async function connect(options: ConnectionOptions): Promise<Connection> {
  const { launch, definition, network, tokens } = options;
  if ('command' in launch) return open(programTransport(launch.command, options), options);

  const { url } = launch.address;
  const { type } = definition.entry;
  const authProvider = (await tokens.tokens()) && renewingProvider(tokens);
  const settings = { fetch: fetchFor(launch.address, network), authProvider };
  const overSse = (): Promise<Connection> => open(new SSEClientTransport(url, settings), options);
  if (type === 'sse') return overSse();
  // The protocol's way to tell a server that has only the older transport.
  return open(new StreamableHTTPClientTransport(url, settings), options).catch((error: Error) => {
    if (type !== undefined || ![400, 404, 405].includes(statusOf(error.cause) ?? 0)) throw error;
    return overSse();
  });
}
