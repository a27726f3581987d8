import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';

/** Nothing remote can load or be reached, whatever text ends up in the page. Monaco needs inline styles. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  'media-src blob:',
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.ico': 'image/x-icon',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.map': 'application/json',
  '.mjs': 'text/javascript; charset=utf-8',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
  '.wasm': 'application/wasm',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
};

export interface PageResponse {
  status: number;
  headers: Record<string, string>;
  body: Buffer | string;
}

function respond(status: number, type: string, cache: string, body: Buffer | string): PageResponse {
  const headers = {
    'Content-Type': type,
    'Cache-Control': cache,
    'Content-Security-Policy': CONTENT_SECURITY_POLICY,
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
    // A browser would look up the host of a link that a model wrote, unasked.
    'X-DNS-Prefetch-Control': 'off',
  };
  return { status, headers, body };
}

export function plainResponse(status: number, text: string): PageResponse {
  return respond(status, 'text/plain; charset=utf-8', 'no-store', `${text}\n`);
}

/** The built workbench, as both doors serve it: the page at `/`, and files with hashed names under `/assets/`. */
export async function readPage(root: string, pathname: string): Promise<PageResponse> {
  try {
    const isPage = pathname === '/';
    // Decoding comes first, because an encoded slash hides `..` from the URL parser.
    const file = join(root, isPage ? 'index.html' : decodeURIComponent(pathname));
    if (isPage || file.startsWith(join(root, 'assets', sep))) {
      const type = CONTENT_TYPES[extname(file)] ?? 'application/octet-stream';
      return respond(200, type, isPage ? 'no-store' : 'max-age=31536000, immutable', await readFile(file));
    }
  } catch {
    // A name that doesn't decode or can't be read is no file of the workbench.
  }
  return plainResponse(404, 'Not found.');
}
