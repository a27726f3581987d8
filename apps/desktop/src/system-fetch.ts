import { CodalusError, messageOf } from '@codalus/protocol';
import { net } from 'electron';

/** Asks again, only to learn where the address leads. Nothing follows the redirect here. */
function redirectOf(url: string, { headers, signal }: RequestInit): Promise<Response> {
  const request = net.request({
    url,
    headers: Object.fromEntries(new Headers(headers)),
    redirect: 'manual',
    credentials: 'omit',
  });
  const abort = (): void => request.abort();
  return new Promise<Response>((resolve, reject) => {
    request.on('redirect', (status, _method, location) =>
      resolve(new Response(null, { status, headers: { location } })),
    );
    request.on('response', () => reject(new Error('It redirects only now and then')));
    request.on('error', reject).on('abort', () => reject(signal?.reason));
    signal?.addEventListener('abort', abort);
    request.end();
  }).finally(() => {
    signal?.removeEventListener('abort', abort);
    abort();
  });
}

/** Chromium's network stack knows the system's proxy and certificates. It would also read `file:`, and keep cookies and answers. */
export const systemFetch: typeof fetch = async (input, init = {}) => {
  const url = new URL(input instanceof Request ? input.url : input);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new CodalusError('invalid-address', `Only http and https addresses can be fetched, not ${url.protocol}`);
  }
  const settings = { ...init, credentials: 'omit', cache: 'no-store' } as const;
  try {
    return await net.fetch(input instanceof Request ? input : url.href, settings);
  } catch (error) {
    // Electron fails where Node.js hands a redirect back. Only a GET is safe to repeat.
    const isRedirect = init.redirect === 'manual' && /redirect was cancelled/i.test(messageOf(error));
    if (!isRedirect || (init.method ?? 'GET') !== 'GET') throw error;
    return redirectOf(url.href, init);
  }
};
