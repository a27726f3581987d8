import { spawnSync } from 'node:child_process';
import { inspect } from 'node:util';
import { cleanEnvironment } from '@codalus/testkit';
import { describe, expect, it } from 'vitest';
import { withoutUnfinishedEncoding } from './encoded.ts';
import { indexKnownSecrets, redact } from './index.ts';
import { BASE62, seeded } from './samples/random.ts';

const random = seeded(4);
const KNOWN = random.string(BASE62, 20);
const options = { isOutput: true, known: indexKnownSecrets([KNOWN]) };
const CODE = 'export const sum = (a, b) => a + b;\n'.repeat(6);
const SECRETS = [
  ['const password = "', 'k9!Xw2q-plum', '";\n'],
  ['use("', `ghp_${random.string(BASE62, 36)}`, '");\n'],
  ['connect(', KNOWN, ');\n'],
];

const printed = (command, input) =>
  spawnSync('sh', ['-c', command], { input, env: cleanEnvironment(), encoding: 'utf8' });

describe("a secret that a program's output spells in another way", () => {
  it.for([
    'base64',
    'base64 | tr -d "\\n" | fold -w 50',
    'echo title; base64',
    'base64 -w 20 | sed "s/^/    /"',
    'od -c',
    'od -An -c',
    'od -x',
    'od -An -tx1',
    'od -Ax -tx1z',
    'xxd',
    'xxd -p',
    'xxd -u -g1 -c32',
    'hexdump',
    'hexdump -C',
    'hexdump -c',
  ])('is hidden after %s, and the lines around it stay', (command, { skip }) => {
    skip(printed(command, 'x').status !== 0);
    expect(redact(printed(command, CODE).stdout, options).spans).toEqual([]);
    for (const [index, [before, secret, after]] of SECRETS.entries()) {
      const linesWith = (value) =>
        printed(command, `${CODE}${' '.repeat(index)}${before}${value}${after}${CODE}`).stdout.split('\n');
      const lines = linesWith(secret);
      const shown = redact(lines.join('\n'), options).text.split('\n');
      // A line that would be another with another secret tells something of this one.
      const others = linesWith([...secret].map((_, at) => '#%&'[at % 3]).join(''));
      const telling = shown.filter((_, at) => lines[at] !== others[at]);
      expect(new Set(telling.map((line) => line.trim()))).toEqual(new Set(['[redacted]']));
      expect([shown[0], shown.at(-2)]).toEqual([lines[0], lines.at(-2)]);
    }
  });

  it.for(['base64 -w 20', 'xxd', 'xxd -p -c 12', 'hexdump -C', 'od -c', 'od -x'])(
    'shows in no part while %s is still printing',
    (command, { skip }) => {
      skip(printed(command, 'x').status !== 0);
      const [output, other] = [KNOWN, '#'.repeat(20)].map(
        (value) => printed(command, `${CODE}f(${value})${CODE}`).stdout,
      );
      const start = [...output].findIndex((character, at) => character !== other[at]);
      const harmless = other.split('\n');
      for (let end = start; end < start + 250; end++) {
        const shown = withoutUnfinishedEncoding(redact(output.slice(0, end), options).text).split('\n');
        expect(shown.filter((line, at) => !harmless[at].startsWith(line.replace('[redacted]', '')))).toEqual([]);
      }
    },
  );

  it('holds back no ordinary output, and no encoded text that has ended', () => {
    for (const text of [
      'Compiled successfully\n',
      'at packages/gate/src/index',
      `${btoa(CODE)}\n$ `,
      `${'3fa9'.repeat(10)}\n`,
    ])
      expect(withoutUnfinishedEncoding(text)).toBe(text);
  });

  it("is hidden in Node's picture of a buffer", () => {
    expect(redact(inspect(Buffer.from(KNOWN)), options).text).toBe('<Buffer [redacted]>');
  });

  it('is hidden in a JSON string, across its escaped line breaks', () => {
    const content = btoa(`connect(${KNOWN})`).replace(/.{16}/g, '$&\n');
    expect(redact(JSON.stringify({ content }), options).text).toBe('{"content":"[redacted]"}');
  });

  it.for(['cat -n', 'grep -n .'])('is hidden across the lines that %s has numbered', (numbering) => {
    const { stdout } = printed(`fold -w 16 | ${numbering}`, btoa(`connect(${KNOWN})`));
    expect(redact(stdout, options).text.match(/[^\s\d:]+/g)).toEqual(Array(3).fill('[redacted]'));
  });

  it('is hidden within a line', () => {
    const bytes = Buffer.from(`user:${KNOWN}`);
    const text = `b'${bytes.toString('base64')}' /v1/${bytes.toString('base64url')} 0x${bytes.toString('hex')}.`;
    expect(redact(text, options).text).toBe("b'[redacted]' [redacted] 0x[redacted].");
  });
});
