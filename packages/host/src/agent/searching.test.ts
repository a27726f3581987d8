import { readdirSync } from 'node:fs';
import type { ToolContext } from '@codalus/chat';
import { messageOf } from '@codalus/protocol';
import { startHost } from '@codalus/testkit';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gatePart } from '../parts/gate.ts';
import { processesPart } from '../parts/processes.ts';
import { toolsPart } from '../parts/tools.ts';
import { workspacePart } from '../parts/workspace.ts';

const SECRETS = [['Vq7', 'zLm2', 'Rk9x'].join('!'), ['Xb4', 'nnT8w', 'Hs3yy'].join('!')];
const known = (secret) => `k${secret.replaceAll('!', '')}00`;

/** Secrets of several kinds, in files as people save them. */
function filesWith(secret) {
  const text = `const password = "${secret}";\nlet x = list[0] + red;\n\n  token${known(secret)}end x\nété "[redacted]" \n`;
  const body = Array.from({ length: 3 }, (_, line) =>
    Buffer.from(`${secret} ${line} `.repeat(9)).toString('base64').slice(0, 64),
  );
  return {
    '.env': `API_KEY=${known(secret)}\n`,
    '.codalusignore': 'hidden*\n',
    'hidden.ts': text,
    'lf.ts': text,
    'crlf.ts': `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'cr.ts': text.replaceAll('\n', '\r'),
    'wide.ts': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'marks.ts': `\ufeff\ufeff${text}`,
    'wide-marks.ts': Buffer.from(`\ufeff\ufeff${text}`, 'utf16le'),
    'late-nul.ts': `const password = "${secret}";\n${'-'.repeat(99).concat('\n').repeat(700)}\0\nlet end\n`,
    'key.md': [`x -----BEGIN RSA PRIVATE${' '}KEY-----`, ...body, '-----END RSA PRIVATE KEY----- end'].join('\n  '),
    'plain.txt': 'Let Password be\nx end',
  };
}

async function start(files) {
  const started = await startHost({ files, settings: { 'ai.enabled': true, 'ai.localServers': [] } });
  onTestFinished(started.dispose);
  const { builtIn } = await started.context.use(toolsPart);
  const context = { signal: new AbortController().signal } as ToolContext;
  const use = async (name, input) => builtIn.find((tool) => tool.name === name)?.run(input, context);
  return { ...started, use };
}

const PIECES = [
  ...[
    'password',
    ' = ',
    '"',
    ';',
    'token',
    'end',
    'x',
    ' ',
    'let',
    'été',
    'red',
    'ted',
    '\\[',
    '\\]',
    '\\[redacted\\]',
  ],
  ...[
    'Vq7',
    'Xb4',
    'kVq',
    '!',
    '.',
    '.*',
    '.{10}',
    '[^"]+',
    '\\S+',
    '\\W',
    '[a-z]+',
    '\\s*',
    '\\d',
    '^',
    '$',
    '\\b',
    '|',
  ],
  ...['(x|")', '(Vq7|\\[r)', '(let )?'],
];
const searches = fc.record({
  pattern: fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join('')),
  ignore_case: fc.boolean(),
});
const examples = [
  '^let x',
  'red;$',
  '^const',
  '".{10}";',
  'token\\b',
  '\\bend x',
  '^  \\S+$',
  'Vq7|let end',
  'é',
  '^.const',
  '^.const|Vq7',
  '\\bpassword\\b',
].map((pattern): [{ pattern: string; ignore_case: boolean }] => [{ pattern, ignore_case: false }]);

test('grep finds what redacting every file and then matching finds', async () => {
  const { use, context, folder } = await start(filesWith(SECRETS[0]));
  const gate = await context.use(gatePart);
  const sent = readdirSync(folder).filter((name) => !['.env', 'hidden.ts'].includes(name));
  const views = await Promise.all(
    sent.sort().map(async (name) => ({ name, text: (await gate.view(`${folder}/${name}`)).text })),
  );
  expect(views.map(({ text }) => text).join()).not.toMatch(/Vq7/);

  const property = fc.asyncProperty(searches, async (search) => {
    // To ripgrep, é is a letter.
    const boundary = '(?:(?<=[\\wé])(?![\\wé])|(?<![\\wé])(?=[\\wé]))';
    const source = search.pattern.replaceAll('\\b', boundary).replaceAll('\\W', '[^\\wé]');
    const expression = new RegExp(source, search.ignore_case ? 'i' : '');
    const expected = views.flatMap(({ name, text }) =>
      text
        .replace(/\n$/, '')
        .split('\n')
        .flatMap((line, index) => (expression.test(line.replace('\ufeff', '')) ? `${name} ${index + 1}:${line}` : [])),
    );
    const blocks = (await use('grep', search))?.text.split('\n\n') ?? [];
    const found = blocks
      .map((block) => block.split('\n'))
      .flatMap(([name, ...lines]) => lines.map((line) => `${name} ${line}`));
    expect(found).toEqual(expected.slice(0, 200));
  });
  await fc.assert(property, { seed: 1, numRuns: 40, examples });
}, 60_000);

test('folders that differ only in their secrets and excluded files give the same answers, by the same steps', async () => {
  // More files than one batch holds, so that a file too many would move where it ends.
  const others = Object.fromEntries(Array.from({ length: 20 }, (_, number) => [`more/${number}.txt`, 'other end\n']));
  const folders = await Promise.all(
    SECRETS.map(async (secret, index) => {
      const { use, context, folder } = await start({
        ...filesWith(secret),
        ...others,
        [`hidden${index}.txt`]: `other ${secret}`,
      });
      const runs = vi.spyOn(await context.use(processesPart), 'run');
      return async (search) => {
        runs.mockClear();
        const answer = JSON.stringify(await use('grep', search).catch(messageOf)).replaceAll(folder, '');
        // The texts that the model's own pattern was run on. It can be made slow, and time can be seen.
        const own = runs.mock.calls.filter(([{ args }]) => args?.some((arg) => arg.startsWith('--max-count')));
        return { answer, searched: own.map(([, options]) => options?.input) };
      };
    }),
  );
  const guesses = ['Vq7|other', 'Xb4|other', 'kVq7', 'Vq7|let end', '"Vq7|"\\[', '\\w\\]c|V', 'Vq7(', '".{13}";'].map(
    (pattern): (typeof examples)[number] => [{ pattern, ignore_case: false }],
  );
  const property = fc.asyncProperty(searches, async (search) => {
    const [one, other] = await Promise.all(folders.map((grep) => grep(search)));
    expect(one).toEqual(other);
  });
  await fc.assert(property, { seed: 2, numRuns: 20, examples: guesses });
  expect((await folders[0]?.({ pattern: 'Vq7|other' }))?.searched).toHaveLength(2);
}, 60_000);

test('grep reads a file in the encoding that the user chose for it', async () => {
  const { use, context, folder } = await start({ 'old.txt': Buffer.from('un été\n', 'latin1') });
  const { document, release } = await (await context.use(workspacePart)).documents.hold(`${folder}/old.txt`);
  await document.revert('windows1252');
  expect((await use('grep', { pattern: 'été' }))?.text).toBe('old.txt\n1:un été');
  await release();
  expect((await use('grep', { pattern: 'un \\w+$' }))?.text).toBe('old.txt\n1:un été');
});

test('glob counts up to 1,000 files, and only those that may be sent', async () => {
  const named = (folder, length) => Array.from({ length }, (_, number) => [`${folder}/${number}.csv`, '']);
  const files = Object.fromEntries([...named('a', 5), ...named('b', 1000), ['c/last.tsv', ''], ['c/ignored.csv', '']]);
  const { use } = await start({ ...files, '.codalusignore': '/a/', '.ignore': 'ignored.csv' });
  expect(await use('glob', { pattern: '*.csv' })).toMatchObject({
    outcome: '1,000 files',
    text: expect.stringContaining('and 700 more'),
  });
  expect(await use('glob', { pattern: '**/*.{csv,tsv}' })).toMatchObject({
    outcome: 'over 1,000 files',
    text: expect.stringContaining('and over 700 more'),
  });
  for (const pattern of ['c/**', '{c/l*v,none}', '!{b/*,.*}', 'c/las?.tsv'])
    expect((await use('glob', { pattern }))?.text).toContain('c/last.tsv');
  await expect(use('glob', { pattern: '*?{*?,}*?*?*?b' })).rejects.toThrow('at most 4 stars');
});
