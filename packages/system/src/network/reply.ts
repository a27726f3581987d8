import { json, text } from 'node:stream/consumers';

type Header = [name: string, value: string];

/** What Codalus needs of a `Response`. Node takes tens of milliseconds to load that class, and its streams are slow. */
export interface Reply {
  status: number;
  ok: boolean;
  /** By name in lower case. */
  headers: Iterable<Header> & { get(name: string): string | null | undefined };
  /** Leaving the loop early closes the connection. */
  body: AsyncIterable<Uint8Array>;
  text(): Promise<string>;
  json(): Promise<unknown>;
  /** Closes the connection, for a body that won't be read. */
  discard(): void;
}

export function createReply({ status, headers, body, discard }: Omit<Reply, 'ok' | 'text' | 'json'>): Reply {
  const ok = status >= 200 && status < 300;
  return { status, ok, headers, body, discard, text: () => text(body), json: () => json(body) };
}

export function replyOf({ status, headers, body: given }: Response): Reply {
  // Taken at once: `fetch` cancels a body without a reader when its `Response` is collected, and it then reads as empty.
  const body = (given ?? new Blob([]).stream()).values();
  return createReply({ status, headers, body, discard: () => void body.return?.().catch(() => {}) });
}

/** For an SDK, which needs the real thing. */
export function responseOf({ status, headers, body }: Reply): Response {
  const hasBody = ![204, 205, 304].includes(status);
  // Given a Node.js stream itself, `Response` throws outside any promise when it is cancelled just as the body ends.
  return new Response(hasBody ? ReadableStream.from(body) : null, { status, headers: [...headers] });
}
