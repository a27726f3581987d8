import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { outlineText } from './context/outline.ts';
import { plainText, screenOutput } from './context/program-output.ts';
import { hiddenLines, indexKnownSecrets, knownSecretsIn } from './index.ts';
import { redact } from './redaction/redact.ts';
import { readGitConfiguration } from './rules/repository.ts';

const SETTINGS = [
  'password',
  'token=',
  'hunter2Xy9',
  'kind: Secret\ndata:\n  ',
  '://a:',
  'Bearer ',
  '<password>',
  'export ',
];
const names = fc.constantFrom('.env', 'a.json', 'a.yaml', 'a.xml', 'a.ts', '.npmrc', '.netrc');

test('redacting any text keeps its lines and all but its secrets, and finds a token among it', () => {
  const token = `ghp_${'aB3x'.repeat(9)}`;
  const text = textOf(...SETTINGS, ['-----BEGIN', 'PRIVATE KEY-----\n'].join(' '));
  const holds = fc.property(text, text, names, (before, after, name) => {
    const whole = `${before} ${token} ${after}`;
    const redacted = redact(whole, { path: `/app/${name}` });
    expect(redacted.text).not.toContain('aB3x');
    expect(redacted.text.split('\n')).toHaveLength(whole.split('\n').length);
    const kept = redacted.spans.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), whole);
    const dense = (each) => each.replace(/\[redacted\]|\s/g, '');
    expect(dense(redacted.text)).toBe(dense(kept));
  });
  fc.assert(holds, seeded(150));
});

test('whatever else a secret file holds, its password is learnt, and nothing blank is', () => {
  const holds = fc.property(textOf(...SETTINGS), names, (text, name) => {
    expect(knownSecretsIn('.env', `DB_PASSWORD=Zq7hW2kLp9Rt4x\n${text.replaceAll('\0', '')}`)).toContain(
      'Zq7hW2kLp9Rt4x',
    );
    expect(knownSecretsIn(name, text).filter((secret) => secret.trim() === '')).toEqual([]);
  });
  fc.assert(holds, seeded(100));
});

test('a message about a never-sent file is left out of any output, and no escape is left in', async () => {
  const folder = scratchFolder({ 'private.ts': '', 'a.ts': '' });
  const rules = async (paths) => paths.map((path) => ({ sent: !path.endsWith('private.ts') }));
  const noise = textOf('a.ts:1', '\x1b[31m', '\x1b', '\r', 'File "a.ts", line 2', '\n --> ');
  const place = fc.constantFrom('private.ts:3:1', '\x1b[1mprivate.ts\x1b[m(3,1)', '  File "private.ts", line 3');
  const holds = fc.asyncProperty(noise, place, noise, async (before, where, after) => {
    const { text } = await screenOutput(
      plainText(`${before}.\n${where}: QUOTED\n  3 | QUOTED\n${after}`),
      folder,
      rules,
    );
    expect(text).not.toMatch(/QUOTED|(?![\t\n])\p{Cc}/u);
  });
  await fc.assert(holds, seeded(100));
});

test("any text's outline is made of its own lines, in order and rightly numbered", () => {
  const holds = fc.property(textOf('\nclass A', '\n  b()', '\n## C', '\n```'), fc.boolean(), (text, isMarkdown) => {
    const lines = text.split('\n');
    let last = 0;
    for (const entry of outlineText(text, isMarkdown ? 'a.md' : 'a.ts').split('\n')) {
      const [, number, shown] = /^(\d+): (.*?)…?$/s.exec(entry);
      expect(Number(number) > last && lines[number - 1].startsWith(shown)).toBe(true);
      last = Number(number);
    }
  });
  fc.assert(holds, seeded());
});

test("the ignore file that git's configuration names is found however it is quoted, whatever comes before", async () => {
  const home = scratchFolder();
  const name = runOf('a', ' ', '#', ';', '"', '\\', '=', '[core]', 'é').map((text) => `${text}b`);
  const noise = textOf('\n[core]', '\n[a "b"]', '\nexcludesFile', '\nignoreCase = ');
  const holds = fc.asyncProperty(noise, name, async (before, file) => {
    const text = `${before}.\n[Core]\n\texcludesFile = "~/${file.replace(/["\\]/g, '\\$&')}" ; why\r\n`;
    const read = async (path) => (path === `${home}/.gitconfig` ? { text } : undefined);
    const user = { home, variables: { GIT_CONFIG_NOSYSTEM: '1' } };
    expect((await readGitConfiguration(home, undefined, user, read)).excludesFiles).toEqual([`${home}/${file}`]);
  });
  await fc.assert(holds, seeded(100));
});

test('a secret among any text is hidden in Base64, hexadecimal and dumps of any width, whatever is printed around', () => {
  const secret = 'Zq7hW2kLp9Rt4xB8';
  const options = { isOutput: true, known: indexKnownSecrets([secret]) };
  const offset = (line, width) => (line * width * 3).toString(16).padStart(8, '0');
  const spellings = [
    (bytes) => bytes.toString('base64'),
    (bytes) => bytes.toString('base64url'),
    (bytes) => bytes.toString('hex').toUpperCase(),
    (bytes, at) => `${at}: ${bytes.toString('hex').replace(/.{4}/g, '$& ')}  ...`,
    (bytes, at) => `${at}  ${bytes.toString('hex').replace(/../g, '$& ')} |...|`,
  ];
  const [text, around] = [textOf('é', 'word '), textOf('00000000: 41', 'QUJD', ' 101', '\\n', '=')];
  const form = fc.tuple(fc.constantFrom(...spellings), fc.integer({ min: 4, max: 19 }), fc.constantFrom('\n', '\r\n'));
  const holds = fc.property(text, text, around, form, (before, after, printed, [spell, width, end]) => {
    const rows = cut(Buffer.from(`${before} ${secret} ${after}`), [width * 3]);
    const lines = rows.map((row, line) => spell(row, offset(line, width)));
    const first = Buffer.byteLength(before) + 1;
    const [top, bottom] = [first, first + secret.length - 1].map((at) => Math.floor(at / (width * 3)));
    const shown = redact(`Output:${end}${lines.join(end)}${end}.${printed}`, options).text.split(/\r?\n/);
    expect(new Set(shown.slice(top + 1, bottom + 2))).toEqual(new Set(['[redacted]']));
  });
  fc.assert(holds, seeded(100));
});

test("any secret's lines are those between its breaks", () => {
  const holds = fc.property(runOf('a', ' ', '\t', '\n', '\r\n'), (text) => {
    expect(hiddenLines(`=${text}=`, [{ start: 1, end: text.length + 1 }])).toEqual(text.split(/\s*\n\s*/));
  });
  fc.assert(holds, seeded());
});

// In quadratic time, each of these would outlast the test's limit.
test('a file that is nearly all blank is read to its end', () => {
  expect(knownSecretsIn('.env', `${'\n'.repeat(400_000)}TOKEN=Zq7hW2kLp9Rt4x`)).toEqual(['Zq7hW2kLp9Rt4x']);
  expect(hiddenLines(`a${' '.repeat(400_000)}b\nc`, [{ start: 0, end: 400_004 }]).at(-1)).toBe('c');
  expect(outlineText(`${' '.repeat(400_000)}a\nb`, 'a.ts')).toMatch(/\n2: b$/);
});
