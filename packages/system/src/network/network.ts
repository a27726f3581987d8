import type { ClientRequest, IncomingMessage } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import { CodalusError } from '@codalus/protocol';
import { isLoopback } from './loopback.ts';
import { createReply, type Reply, replyOf, responseOf } from './reply.ts';

export interface NetworkRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** The user has just agreed to this very request, so its host need not be an allowed one. */
  agreed?: boolean;
  /** With false, a redirect is returned as it is. */
  follow?: boolean;
  /** Connects to one of these addresses and to no other, and so through no proxy. */
  pinned?: readonly string[];
}

/** Which hosts, besides loopback, may be reached. A host is a URL's, with its port unless that is the usual one. */
export interface HostPolicy {
  allows(host: string): boolean;
  onRefused?(host: string): void;
}

/** Every request that Codalus itself makes goes through here. */
export interface Network {
  /** Follows redirects within the address's origin, and fails with `redirected` at any other. See also `not-allowed`. */
  request(address: URL, request: NetworkRequest): Promise<Reply>;
  /** The same, for a library that needs a `Response`. */
  fetch(address: URL, request: NetworkRequest): Promise<Response>;
  /** Ends the requests to hosts that are no longer allowed. */
  review(): void;
  dispose(): Promise<void>;
}

const MOST_REDIRECTS = 5;

/** `localhost` means this machine whatever the resolver says, and a server may listen on either family. */
const LOOPBACKS = ['127.0.0.1', '::1'];

function notAllowed(host: string): CodalusError {
  return new CodalusError('not-allowed', `You have not agreed to ${host}, so nothing is sent there.`);
}

/** `outward` serves addresses that are not loopback. It may use a proxy, which loopback never does. */
export function createNetwork(outward: typeof fetch, policy: HostPolicy = { allows: () => false }): Network {
  const byHost = new Map<string, AbortController>();
  const open = new Set<ClientRequest>();

  /** Not with `fetch`, which gives up after five minutes of silence. A local model can take longer. */
  async function direct(address: URL, { body, pinned = LOOPBACKS, ...request }: NetworkRequest): Promise<Reply> {
    const lookup: LookupFunction = (_name, _options, found) =>
      found(
        null,
        pinned.map((each) => ({ address: each, family: isIP(each) })),
      );
    const client = await (address.protocol === 'https:' ? import('node:https') : import('node:http'));
    const options = { ...request, agent: false, autoSelectFamily: true, lookup };
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = client.request(address, options, resolve).on('error', reject);
      open.add(outgoing.on('close', () => open.delete(outgoing)).end(body));
    });
    const headers = new Map(
      Object.entries(incoming.headersDistinct).map(([name, values = []]) => [name, values.join(', ')]),
    );
    return createReply({
      status: incoming.statusCode ?? 0,
      headers,
      body: incoming,
      discard: () => incoming.destroy(),
    });
  }

  async function send(address: URL, { agreed, ...request }: NetworkRequest): Promise<Reply> {
    if (isLoopback(address)) return direct(address, request);
    const { host } = address;
    if (!agreed && !policy.allows(host)) {
      policy.onRefused?.(host);
      throw notAllowed(host);
    }
    if (!agreed && !byHost.has(host)) byHost.set(host, new AbortController());
    const signal = AbortSignal.any([request.signal ?? [], byHost.get(host)?.signal ?? []].flat());
    if (request.pinned) return direct(address, { ...request, signal });
    return replyOf(await outward(address.href, { ...request, signal, redirect: 'manual', credentials: 'omit' }));
  }

  async function follow(address: URL, request: NetworkRequest, redirects: number): Promise<Reply> {
    const response = await send(address, request);
    const location = response.headers.get('location');
    if (!location || ![301, 302, 303, 307, 308].includes(response.status)) return response;
    response.discard();
    const next = new URL(location, address);
    if (next.origin !== address.origin) {
      throw new CodalusError('redirected', `${address.origin} redirects to ${next.origin}. Nothing was sent there.`);
    }
    if (redirects === MOST_REDIRECTS) throw new CodalusError('redirected', `${address.origin} redirects endlessly.`);
    return follow(next, request, redirects + 1);
  }

  const request: Network['request'] = (address, { follow: follows = true, ...options }) =>
    follows ? follow(address, options, 0) : send(address, options);

  return {
    request,
    fetch: async (address, options) => responseOf(await request(address, options)),
    review() {
      for (const [host, requests] of byHost) {
        if (policy.allows(host)) continue;
        requests.abort(notAllowed(host));
        byHost.delete(host);
      }
    },
    async dispose() {
      for (const outgoing of open) outgoing.destroy();
    },
  };
}
