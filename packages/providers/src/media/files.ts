import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, MEDIA_TYPES, type MediaFile, type MediaType } from '@codalus/protocol';
import { isLoopback, type Reply } from '@codalus/system';
import type { Exchange } from '../exchange.ts';
import { providerError } from '../failures.ts';
import type { MediaRequest } from '../model.ts';

const LARGEST_MEGABYTES = 64;
const MOST_REDIRECTS = 5;
const PAUSES_MILLISECONDS = [200, 2000, 5000];

/** By its first bytes, whatever the server calls it. SVG is not among them: it can hold scripts. */
const SIGNATURES: Record<MediaType, RegExp> = {
  'image/png': /^89504e47/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^47494638/,
  'image/webp': /^52494646.{8}57454250/,
  'image/avif': /^.{8}6674797061766966/,
  'video/mp4': /^.{8}66747970/,
  'video/webm': /^1a45dfa3/,
};

function checkSize(bytes: number): void {
  if (bytes > LARGEST_MEGABYTES * 2 ** 20)
    throw providerError(
      'refused',
      `The result is larger than ${LARGEST_MEGABYTES} MB, which is the most that is kept.`,
    );
}

async function bytesOf(response: Reply): Promise<Buffer> {
  checkSize(Number(response.headers.get('content-length')));
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body) {
    size += chunk.length;
    checkSize(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The result is paid for, so a busy server doesn't give it up. */
async function askPatiently(exchange: Exchange, address: URL, agreed: boolean): Promise<Reply> {
  for (const pause of PAUSES_MILLISECONDS) {
    const response = await exchange.download(address, { agreed });
    if (response.status !== 429 && response.status < 500) return response;
    response.discard();
    await delay(pause, undefined, { signal: exchange.signal });
  }
  return exchange.download(address, { agreed });
}

/** Each step of the way is judged by itself. */
async function download(exchange: Exchange, first: URL, mayFetch: MediaRequest['mayFetch']): Promise<Buffer> {
  const provider = new URL(exchange.base);
  let address = first;
  for (let step = 0; step <= MOST_REDIRECTS; step++) {
    if (!/^https?:$/.test(address.protocol) || (isLoopback(address) && !isLoopback(provider)))
      throw providerError('refused', `${provider.host} put the result at an address that Codalus won't fetch for it.`);
    const isOwn = address.origin === provider.origin;
    if (!isOwn && !(await mayFetch(address, exchange.signal)))
      throw providerError('refused', `You did not agree to fetch the result from ${address.host}.`);
    const response = await askPatiently(exchange, address, !isOwn);
    if (response.ok) return bytesOf(response);
    response.discard();
    const location = response.headers.get('location');
    if (!location || !URL.canParse(location, address.href))
      throw providerError('refused', `${address.host} did not hand over the result (status ${response.status}).`);
    address = new URL(location, address);
  }
  throw providerError('refused', `${first.host} redirects endlessly.`);
}

/** Takes one of a maker's `files`. */
export async function fetchFile(
  exchange: Exchange,
  given: string,
  mayFetch: MediaRequest['mayFetch'],
): Promise<MediaFile> {
  // A JPEG's base64 starts with a slash too.
  const isAddress = /^(?!data:)[a-z][\w+.-]{0,20}:|^\/(?!9j\/)/i.test(given) && URL.canParse(given, exchange.base);
  const bytes = isAddress
    ? await download(exchange, new URL(given, exchange.base), mayFetch).catch((error) => {
        // With its own code, the fix on offer would be to change the provider's address.
        throw codeOf(error) === 'unreachable' ? providerError('refused', error.message) : error;
      })
    : Buffer.from(given.replace(/^data:[^,]*,/, ''), 'base64');
  checkSize(bytes.length);
  const start = bytes.toString('hex', 0, 12);
  const mediaType = (Object.keys(MEDIA_TYPES) as MediaType[]).find((type) => SIGNATURES[type].test(start));
  if (!mediaType) throw providerError('refused', 'The result is no picture or video in a format that Codalus shows.');
  return { mediaType, size: bytes.length, data: bytes.toString('base64') };
}
