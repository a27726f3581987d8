import { setTimeout as delay } from 'node:timers/promises';
import { CodalusError, count } from '@codalus/protocol';
import { createReply, isLoopback, type Network, type NetworkRequest, type Reply, responseOf } from '@codalus/system';
import type { Provider } from './catalogue.ts';
import { type Circumstances, connectionFailure, explain, providerError, ServerFailure } from './failures.ts';

/** A provider, with what it takes to reach it. */
interface Connection {
  provider: Provider;
  key: string | undefined;
  userAgent: string;
  network: Network;
  /** Rejects while AI is off. */
  ensureOn(): Promise<void>;
  /** How long the server may send nothing. */
  silenceSeconds: number;
}

/** One piece of work with a provider, such as one try at an answer. */
export interface Exchange {
  /** The address without a query, a final slash, or the part of a request's path that people paste with it. */
  base: string;
  /** Fails with a `ServerFailure` for an error status. */
  fetch(address: string, request?: Pick<RequestInit, 'method' | 'body'>): Promise<Reply>;
  /** `fetch` that posts a value as JSON. */
  post(address: string, value: unknown): Promise<Reply>;
  /** `fetch` for an SDK. It sets every header itself, so nothing that an SDK finds in the environment goes out. */
  sdkFetch: typeof fetch;
  /**
   * Gets a file, and follows no redirect. Only at the provider's own origin does the key go along.
   * `agreed` says that the user has allowed this very address.
   */
  download(address: URL, options: { agreed: boolean }): Promise<Reply>;
  signal: AbortSignal;
  /** Waits for the request's `notBefore`, as `fetch` does by itself. */
  untilDue(): Promise<void>;
  /** Runs an SDK call. If `sdkFetch` failed, it throws that failure rather than the SDK's wrapping of it. */
  call<T>(work: () => PromiseLike<T>): Promise<T>;
  explain(error: unknown, request?: Pick<Circumstances, 'model' | 'offeredTools' | 'sentPictures'>): CodalusError;
}

/** For the SDKs that retry, time out and log by themselves. Their key is a stand-in that never goes out. */
export const SDK_OPTIONS = { apiKey: 'unused', maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: 'off' } as const;

/** Past the longest answer streamed a token at a time, and past any picture. */
const LARGEST_REPLY = 200_000_000;

function baseOf(endpoint: string): string {
  const { origin, pathname } = new URL(endpoint);
  const path = pathname
    .replace(/\/+/g, '/')
    .replace(/\/(chat\/completions\/?|(messages|responses)\/?)?$/, '')
    .replace(/(\/v1)+$/, '/v1');
  return origin + path;
}

export function openExchange(
  connection: Connection,
  headers: Record<string, string>,
  signal: AbortSignal,
  notBefore = 0,
): Exchange {
  const { provider, key, network } = connection;
  const endpoint = new URL(provider.endpoint);
  const circumstances: Circumstances = { label: provider.label, address: endpoint, key };
  const silence = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let failure: unknown;

  async function untilDue(): Promise<void> {
    if (notBefore > performance.now()) await delay(notBefore - performance.now(), undefined, { signal });
  }

  function giveUp(): void {
    const setting = isLoopback(endpoint) ? 'ai.localTimeoutSeconds' : 'ai.timeoutSeconds';
    const waited = `${count(connection.silenceSeconds, 'second')} (${setting})`;
    silence.abort(providerError('timed-out', `${endpoint.host} was silent for ${waited}.`));
  }

  async function* watch(body: Reply['body']): Reply['body'] {
    let bytes = 0;
    for await (const chunk of body) {
      timer?.refresh();
      bytes += chunk.length;
      if (bytes > LARGEST_REPLY) throw providerError('cut-off', `${endpoint.host} sent over 200 MB in one reply.`);
      yield chunk;
    }
    clearTimeout(timer);
  }

  const watched = (reply: Reply): Reply => createReply({ ...reply, body: watch(reply.body) });

  async function reach(given: URL, options: NetworkRequest): Promise<Reply> {
    await connection.ensureOn();
    const address = new URL(given);
    const isOwn = address.origin === endpoint.origin;
    if (isOwn) for (const [name, value] of endpoint.searchParams) address.searchParams.set(name, value);
    circumstances.address = address;
    const request = {
      ...options,
      headers: { ...options.headers, 'user-agent': connection.userAgent, ...(isOwn && headers) },
      signal: AbortSignal.any([signal, silence.signal]),
    };
    await untilDue();
    clearTimeout(timer);
    timer = setTimeout(giveUp, connection.silenceSeconds * 1000).unref();
    return network.request(address, request).catch((error) => {
      throw connectionFailure(error, circumstances);
    });
  }

  async function send(address: string, { method, body }: RequestInit = {}): Promise<Reply> {
    const form = typeof body === 'object' && body instanceof FormData ? new Response(body) : undefined;
    const reply = await reach(new URL(address), {
      method,
      headers: { 'content-type': form?.headers.get('content-type') ?? 'application/json' },
      body: form ? await form.text() : (body as string | undefined),
    });
    const isPage = reply.headers.get('content-type')?.includes('text/html');
    if (!reply.ok || isPage) throw new ServerFailure(await reply.text(), reply);
    return watched(reply);
  }

  signal.addEventListener('abort', () => clearTimeout(timer));

  return {
    base: baseOf(provider.endpoint),
    fetch: send,
    post: (address, value) => send(address, { method: 'POST', body: JSON.stringify(value) }),
    sdkFetch: (input, init) =>
      send(String(input), init).then(responseOf, (error) => {
        failure = error;
        throw error;
      }),
    signal,
    untilDue,
    async download(address, { agreed }) {
      const response = await reach(address, { agreed, follow: false });
      // After a redirect the user may be asked, and that is not the server's silence.
      if (!response.ok) clearTimeout(timer);
      return response.ok ? watched(response) : response;
    },
    async call(work) {
      try {
        return await work();
      } catch (error) {
        const cause = failure ?? error;
        failure = undefined;
        throw cause;
      }
    },
    explain: (error, request) =>
      signal.aborted
        ? new CodalusError('cancelled', 'Cancelled.')
        : explain(silence.signal.reason ?? error, { ...circumstances, ...request }),
  };
}

export function isJson(response: Pick<Reply, 'headers'>): boolean {
  return response.headers.get('content-type')?.includes('application/json') ?? false;
}
