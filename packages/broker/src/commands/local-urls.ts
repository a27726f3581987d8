import { stripVTControlCharacters } from 'node:util';

interface LocalAddress {
  scheme: string;
  port: number;
}

const LOCAL_URL =
  /\b(?:(https?):\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::(\d{2,5}))\b|(https?):\/\/\[::1?\]:(\d{2,5})\b/gi;
const LISTENING =
  /\b(?:listening|running|started|serving|ready)\b.{0,30}?(?:\bport:? ?| on :)(\d{2,5})(?![\d.:/-]\d|\d)/i;
/** Such a line names a server that the program wants, not one that it is. */
const CLIENT_LINE = /\b(?:refused|econn\w*|connect(?:ed|ing)?|in use|proxy\w*|error|failed)\b/i;

/** The addresses on this computer that a server announces in these lines. */
export function localAddressesIn(lines: string): LocalAddress[] {
  const plain = stripVTControlCharacters(lines);
  // Most output names none, and needn't be taken apart.
  if (plain.search(LOCAL_URL) < 0 && !LISTENING.test(plain)) return [];
  return plain
    .split(/[\r\n]+/)
    .filter((line) => !CLIENT_LINE.test(line))
    .flatMap((line): LocalAddress[] => {
      const urls = [...line.matchAll(LOCAL_URL)].map((match) => ({
        scheme: (match[1] ?? match[3] ?? 'http').toLowerCase(),
        port: Number(match[2] ?? match[4]),
      }));
      return urls.length > 0 ? urls : [{ scheme: 'http', port: Number(LISTENING.exec(line)?.[1]) }];
    })
    .filter(({ port }) => port > 0 && port < 65_536);
}
