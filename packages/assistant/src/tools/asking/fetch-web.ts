import { once } from 'node:events';
import { type Approvals, refusedByLevel } from '@codalus/broker';
import type { Tool, ToolContext, ToolOutput } from '@codalus/chat';
import { cleared, type Gate } from '@codalus/gate';
import { CodalusError } from '@codalus/protocol';
import { type Reply, startWorker } from '@codalus/system';
import * as z from 'zod';
import { defineTool } from '../define.ts';
import type { Page } from './page-text.ts';
import { getPublic, publicUrl, type Web } from './public-web.ts';

export interface Fetching {
  gate: Gate;
  approvals: Approvals;
  web: Web;
}

const MOST_REDIRECTS = 5;
const MOST_BYTES = 2 * 1024 * 1024;
const MOST_CHARACTERS = 30_000;
const LONGEST_IN_PLACE = 100_000;
const LONGEST_MILLISECONDS = 30_000;
const TEXT_TYPE = /^(text\/|application\/([\w.-]+\+)?(json|xml|javascript|yaml|toml)\b)/i;

/** A URL leaves the machine just as a question does. */
async function checkForSecrets(gate: Gate, url: URL): Promise<void> {
  const decoded = new URLSearchParams(`=${url.href.replace(/[&+]/g, encodeURIComponent)}`).get('');
  const { redactions } = await gate.clear(`${url.href}\n${decoded}`);
  if (redactions > 0) throw new CodalusError('secret', 'The URL holds what looks like a secret, so it is not fetched.');
}

function decoderFor(type: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]);
  } catch {
    // Servers name character sets that don't exist, such as utf8mb4.
    return new TextDecoder();
  }
}

/** A long page gets a thread of its own, so that typing goes on meanwhile, and Stop and the time limit hold. */
async function convert(page: Page, signal: AbortSignal): Promise<string> {
  if (page.html.length <= LONGEST_IN_PLACE) return (await import('./page-text.ts')).pageText(page);
  const worker = startWorker(new URL('./page-text.worker.ts', import.meta.url), { workerData: page });
  try {
    return (await once(worker, 'message', { signal }))[0];
  } finally {
    void worker.terminate();
  }
}

async function textOf(url: URL, { status, headers, body }: Reply, signal: AbortSignal): Promise<string> {
  const type = headers.get('content-type') ?? 'text/plain';
  // What comes over https is unpacked on the way. Over http, no compression is asked for.
  const isPacked = url.protocol === 'http:' && (headers.get('content-encoding') ?? 'identity') !== 'identity';
  if (status < 200 || status > 299)
    throw new CodalusError('fetch-failed', `${url.host} answered with status ${status}.`);
  if (!TEXT_TYPE.test(type) || isPacked) {
    throw new CodalusError('binary', `That page is not text (${type.slice(0, 60)}).`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) break;
  }
  const text = decoderFor(type).decode(Buffer.concat(chunks));
  return /html/i.test(type) ? convert({ html: text, origin: url.origin }, signal) : text;
}

/** The page's text, or where it has moved to. */
async function visit(web: Web, url: URL, stop: AbortSignal): Promise<string | URL> {
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(), LONGEST_MILLISECONDS);
  try {
    const signal = AbortSignal.any([stop, done.signal]);
    const response = await getPublic(web, url, signal);
    const [status, location] = [response.status, response.headers.get('location')];
    return location && status >= 300 && status < 400 ? publicUrl(location, url) : await textOf(url, response, signal);
  } catch (error) {
    throw done.signal.aborted ? new CodalusError('timeout', `${url.host} took more than 30 seconds.`) : error;
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}

/** Nothing, if the host may be reached. */
async function refusalOf(
  { gate, approvals }: Fetching,
  url: URL,
  { signal, update, conversation, subagent }: ToolContext,
): Promise<ToolOutput | undefined> {
  update({ status: 'pending', outcome: 'waiting for your approval' });
  const permission = await approvals.permit({ kind: 'fetch', url: url.href, subagent }, signal, false, conversation);
  update({ status: 'in_progress', outcome: '' });
  if (permission === 'allowed') return undefined;
  const said = {
    refused: refusedByLevel,
    rejected: `The user rejected fetching from ${url.host}.`,
    cancelled: 'Stopped before it was fetched.',
  };
  return { ...(await gate.clear(said[permission])), status: 'rejected', outcome: permission };
}

export function fetchWebTool(fetching: Fetching): Tool {
  const { gate, web } = fetching;
  return defineTool({
    name: 'fetch_web',
    description: cleared`Read a public web page as text, once the user allows it.`,
    kind: 'fetch',
    access: 'fetch',
    input: z.object({ url: z.string().max(2000) }),
    describe: ({ url }) => ({ target: url }),
    async run(given, context) {
      let page: string | URL = publicUrl(given.url);
      await checkForSecrets(gate, page);
      const allowed = new Set<string>();
      for (let redirects = 0; typeof page !== 'string'; redirects++) {
        if (redirects > MOST_REDIRECTS) throw new CodalusError('redirected', 'That page redirects too often.');
        const refusal = allowed.has(page.origin) ? undefined : await refusalOf(fetching, page, context);
        if (refusal) return refusal;
        // Going on to https needs no new leave. Going back to http does: it is unencrypted, and passes no proxy.
        allowed.add(page.origin).add(`https://${page.host}`);
        page = await visit(web, page, context.signal);
      }
      const { parts } = await gate.clearContext(
        [{ kind: 'items', label: 'Page', items: [{ text: page }] }],
        MOST_CHARACTERS,
      );
      const [sent] = parts;
      if (!sent) throw new CodalusError('left-out', "The page couldn't be checked for secrets.");
      const text = sent.cut ? cleared`${sent.text}\n(Cut: the page has ${sent.fullLength} characters.)` : sent.text;
      return { text, outcome: `${sent.fullLength} characters`, details: [{ type: 'text', text }] };
    },
  });
}
