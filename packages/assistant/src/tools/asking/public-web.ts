import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { CodalusError, codeOf, messageOf } from '@codalus/protocol';
import type { Network, Reply } from '@codalus/system';
import ipaddr from 'ipaddr.js';

export interface Web {
  network: Pick<Network, 'request'>;
  resolve(host: string): Promise<string[]>;
}

export function webOver(network: Network): Web {
  return { network, resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address) };
}

const HEADERS = { 'user-agent': 'Codalus', accept: 'text/markdown, text/html, text/*, application/json' };

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, '');

function notPublic(url: URL): CodalusError {
  return new CodalusError('not-public', `${url.host} is not on the public internet, so it is not fetched.`);
}

/** Refuses what can be told without the network, and so before the user is asked. */
export function publicUrl(text: string, base?: URL): URL {
  if (!URL.canParse(text, base?.href)) throw new CodalusError('bad-url', 'That is not a whole URL.');
  const url = new URL(text, base);
  if (!/^https?:$/.test(url.protocol)) throw new CodalusError('bad-url', 'Only http and https pages can be fetched.');
  if (url.username || url.password)
    throw new CodalusError('bad-url', 'A URL with a user name or password is not fetched.');
  const host = hostOf(url);
  if (isIP(host) ? !isPublicAddress(host) : /^[^.]*$|\.(localhost|local|internal|home\.arpa)$/.test(host))
    throw notPublic(url);
  url.hash = '';
  return url;
}

/**
 * One request that the user has allowed, to a name with no private address. A name may lead elsewhere a moment later.
 * Over https the certificate then gives it away. Over http nothing would, so that goes straight to the checked address.
 */
export async function getPublic({ network, resolve }: Web, url: URL, signal: AbortSignal): Promise<Reply> {
  const host = hostOf(url);
  const isSecure = url.protocol === 'https:';
  const addresses = isIP(host) ? [host] : await resolve(host).catch(() => []);
  // Behind a proxy, often only the proxy can look a public name up.
  if (addresses.length === 0 && !isSecure) throw new CodalusError('unreachable', `${url.host} could not be found.`);
  if (!addresses.every(isPublicAddress)) throw notPublic(url);
  signal.throwIfAborted();
  const request = { headers: HEADERS, signal, agreed: true, follow: false, pinned: isSecure ? undefined : addresses };
  return network.request(url, request).catch((error) => {
    const cause = codeOf(error) ?? codeOf(error?.cause) ?? messageOf(error);
    throw new CodalusError('unreachable', `Couldn't reach ${url.host} (${cause}).`);
  });
}
