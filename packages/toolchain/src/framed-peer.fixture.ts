import { PassThrough } from 'node:stream';
import { readMessages } from './framed-messages.ts';

/** The other end of a framed stream, in memory. */
export function framedPeer(onMessage: (message: Record<string, never>) => void) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  stdin.on('data', readMessages(onMessage));
  function send(message: unknown): void {
    const text = JSON.stringify(message);
    stdout.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  }
  return { stdin, stdout, send };
}

/** The paths of the parts whose type is not the one that they have in the sample. Absent and null parts pass. */
export function strayParts(value: unknown, sample: unknown, path = ''): string[] {
  if (value == null || sample == null) return [];
  const kindOf = (each: unknown): string => (Array.isArray(each) ? 'list' : Number.isNaN(each) ? 'NaN' : typeof each);
  if (kindOf(value) !== kindOf(sample)) return [path];
  if (typeof value !== 'object') return [];
  const parts = new Map(Object.entries(sample));
  return Object.entries(value).flatMap(([key, part]) =>
    strayParts(part, parts.get(Array.isArray(value) ? '0' : key), `${path}/${key}`),
  );
}
