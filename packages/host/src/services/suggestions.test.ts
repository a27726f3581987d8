import type { NextEdit, Suggestion } from '@codalus/protocol';
import { type AgentOptions, createHold, writeFiles } from '@codalus/testkit';
import { describe, expect, it, vi } from 'vitest';
import { PASSWORD, privateKey, startTypist, type Typist } from './suggestions.fixture.ts';

const now = { wait: 0, openPaths: [] };
const start = (options: AgentOptions = {}): Promise<Typist> =>
  startTypist({ ...options, files: { 'a.ts': '', '.env': '', ...options.files } });

describe('inline suggestions', () => {
  it.each([
    ['ollama', 'generate', 'auto', '/api/generate', 'prompt', 'suffix'],
    ['openai', 'infill', 'auto', '/infill', 'input_prefix', 'input_suffix'],
    ['openai', 'completions', 'completions', '/v1/completions', 'prompt', 'suffix'],
  ] as const)('has %s fill the gap through %s', async (api, fillIn, chosen, path, before, after) => {
    const { host, server, type } = await start({ api, server: { fillIn }, settings: { 'ai.completions.api': chosen } });
    server.reply('a, b)');
    expect(await host.suggestions.complete({ ...(await type('a.ts', 'f(▌);\n')), ...now })).toBe('a, b');
    expect(server.chats).toMatchObject([{ path, body: { [before]: 'f(', [after]: ');\n' } }]);
  });

  it('asks its own model in a chat, streams whole lines, and hangs up once it has enough', async () => {
    const settings = { 'ai.completions.model': 'small' };
    const { host, server, type, prompt, log } = await start({ server: { models: ['large', 'small'] }, settings });
    const [first, never] = [createHold(), createHold()];
    server.reply({ steps: ['<think>Hm.</think><insert>a++;\n  ret', first, 'urn a;\n}\n', never] });
    const seen: Suggestion[] = [];
    const caret = await type('a.ts', 'function f(a) {\n  ▌\n}\n');
    const result = host.suggestions.complete({ ...caret, ...now }, { onProgress: (each) => seen.push(each) });
    await vi.waitFor(() => expect(seen.at(-1)).toEqual({ text: 'a++;', draft: 'a++;\n  ret' }), { timeout: 20_000 });
    first.release();
    expect(await result).toBe('a++;\n  return a;');
    expect(await server.chats[0]?.closed).toBe('aborted');
    expect(prompt()).toContain('File a.ts:\nfunction f(a) {\n  <CURSOR>\n}\n');
    expect(log()).toMatch(/#1 suggestion: openai, small .*\n {2}sent: a\.ts, lines 1-3 .*\n.*#1 done/);
  });

  it('has nothing to suggest for an empty or cut-off answer, and reports a refusal', async () => {
    const { host, server, type } = await start();
    const call = { ...(await type('a.ts', 'x = ▌')), ...now };
    server.reply('', { steps: ['f(a, '], finish: 'length' }, { status: 401, message: 'No.' });
    expect(await host.suggestions.complete(call)).toBe('');
    expect(await host.suggestions.complete(call)).toBe('');
    await expect(host.suggestions.complete(call)).rejects.toMatchObject({ code: 'no-key' });
    await expect(host.suggestions.complete({ ...call, version: 99 })).rejects.toMatchObject({ code: 'stale' });
  });

  it('keeps a secret hidden while the name that tells it is retyped, whether it was saved or only typed', async () => {
    const { host, server, type, prompt } = await start({ files: { 'a.ts': 'const password = "k9!Xw2q";\n' } });
    server.always('<insert></insert>');
    const pauseAt = async (text: string) => host.suggestions.complete({ ...(await type('a.ts', text)), ...now });
    await pauseAt(`const pa▌ = "k9!Xw2q";\nconst apiKey = "${PASSWORD}";\n`);
    await pauseAt(`const p = "k9!Xw2q";\nconst a▌ = "${PASSWORD}";\n`);
    expect(prompt()).toContain('const p = "[redacted]";\nconst a<CURSOR> = "[redacted]";');
    expect(server.chats.map(({ raw }) => /k9!Xw2q|tr0ub4dor/.test(raw))).toEqual([false, false]);
  });

  it('keeps the rest of a token hidden while its start or its end is retyped', async () => {
    const rest = 'x7Kq2LmN9pRt4VwY1bCd8FgH3jZs6AeU5oQi';
    const { host, server, type, prompt } = await start({ files: { 'a.ts': `use("ghp_${rest}");\n` } });
    server.always('<insert></insert>');
    const pauseAt = async (text: string) => host.suggestions.complete({ ...(await type('a.ts', text)), ...now });
    await pauseAt(`use("${rest}");▌\n`);
    expect(prompt()).toContain('use("[redacted]");');
    await pauseAt(`use("ghp_${rest.slice(0, 15)}");▌\n`);
    expect(prompt()).toContain('use("[redacted]");');
    expect(server.chats.map(({ raw }) => /x7Kq|5oQi/.test(raw))).toEqual([false, false]);
  });

  it('sends nothing when it is cancelled before the pause ends', async () => {
    const { host, server, type } = await start();
    const [caret, typing] = [await type('a.ts', 'x = ▌'), new AbortController()];
    server.always('1;');
    const cancelled = host.suggestions.complete({ ...caret, ...now, wait: 50 }, { signal: typing.signal });
    typing.abort();
    await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
    expect(await host.suggestions.complete({ ...caret, ...now, wait: 100 })).toBe('1;');
    expect(server.chats).toHaveLength(1);
  });

  it('redacts key blocks that straddle both edges, and sends 6,000 and 2,000 characters at most', async () => {
    const { host, server, type } = await start({ api: 'ollama', server: { fillIn: 'generate' } });
    const key = privateKey();
    const code = (characters: number): string => 'f(1);\n'.repeat(characters / 6);
    server.reply('1;');
    await host.suggestions.complete({
      ...(await type('a.ts', `${key}${code(5940)}x = ▌\n${code(1950)}${key}`)),
      ...now,
    });
    const { prompt = '', suffix = '' } = (server.chats[0]?.body ?? {}) as Record<string, string>;
    expect(prompt).toMatch(/^(\[redacted\]\n)+(-+END[^\n]+\n)?f\(1\)/);
    expect(suffix).toMatch(/\[redacted\]\n$/);
    expect(prompt.length).toBeLessThanOrEqual(6000);
    expect(suffix.length).toBeLessThanOrEqual(2000);
    for (const line of key.split('\n').slice(1, -2)) expect(server.chats[0]?.raw).not.toContain(line.slice(0, 12));
  });

  it.each<[string, string, string, AgentOptions]>([
    ['in a never-sent file', '.env', 'A=▌', {}],
    ['in an ignored file', 'a.ts', 'x = ▌', { files: { '.gitignore': 'a.ts' } }],
    ['in an untrusted folder', 'a.ts', 'x = ▌', { trustForRun: false }],
    ['inside a secret', 'a.ts', `const password = "${PASSWORD}▌"`, {}],
    ['with its switch off', 'a.ts', 'x = ▌', { settings: { 'ai.completions.enabled': false } }],
    ['with AI off', 'a.ts', 'x = ▌', { settings: { 'ai.enabled': false } }],
  ])('asks nothing %s', async (_, name, text, options) => {
    const { host, server, type } = await start({ ...options, api: 'ollama' });
    expect(await host.suggestions.complete({ ...(await type(name, text)), ...now })).toBeNull();
    expect(server.requests).toEqual([]);
  });

  it('adds passages of open files only when told to, and past the gate', async () => {
    const files = {
      'tax.ts': `export function taxRate(country) {}\nconst password = "${PASSWORD}";\n`,
      'other.ts': 'let unrelated;\n',
      '.env': 'taxRate=country-private\n',
    };
    const { host, server, folder, type, log } = await start({ files, api: 'ollama', server: { fillIn: 'generate' } });
    const openPaths = [...Object.keys(files), 'gone.ts'].map((name) => `${folder}/${name}`);
    const call = { ...(await type('a.ts', 'total *= taxRate(▌)')), wait: 0, openPaths };
    server.always('home');
    await host.suggestions.complete(call);
    await host.settings.write({ target: 'user', key: 'ai.completions.openFiles', value: true });
    await host.suggestions.complete(call);
    expect(server.chats.map(({ body }) => body.prompt)).toEqual([
      'total *= taxRate(',
      '// From tax.ts:\n// export function taxRate(country) {}\n// const password = "[redacted]";\n\ntotal *= taxRate(',
    ]);
    expect(log()).toContain('sent: tax.ts, lines 1-2');
  });
});

describe('next edit suggestions', () => {
  const swap = (old: string, lines: string): string => `<old>\n${old}\n</old>\n<new>\n${lines}\n</new>`;

  async function edited(typist: Typist, name: string, ...texts: string[]): Promise<NextEdit | null> {
    await typist.host.suggestions.follow(await typist.type(name, texts[0] ?? ''));
    let predicted: NextEdit | null = null;
    for (const text of texts.slice(1))
      predicted = await typist.host.suggestions.nextEdit(await typist.type(name, text));
    return predicted;
  }

  it('sends a word typed with pauses as one edit, and 40 lines on each side', async () => {
    const typist = await start();
    const lines = (name: string): string => Array.from({ length: 50 }, (_, line) => `${name}(${line});\n`).join('');
    const file = (word: string): string => `${lines('above')}let ${word};\n${lines('below')}`;
    typist.server.always('NONE');
    expect(await edited(typist, 'a.ts', file('sum'), file('to▌'), file('total▌'))).toBeNull();
    expect(typist.prompt().match(/^[-+].*/gm)).toEqual(['-let sum;', '+let total;']);
    expect(typist.prompt()).toMatch(
      /lines 11 to 91, with the caret on line 51:\n```\nabove\(10\);.*below\(39\);\n```$/s,
    );
  });

  const before = `let sum;\nf(sum, { password: "${PASSWORD}" });\nif (a) {\n  g(sum);\n}\n`;
  it.each<[string, string, NextEdit | null]>([
    [
      'a rename',
      `Sure.\n${swap('if (a) {\n  g(sum);', 'if (a) {\n  g(total);')}`,
      { first: 4, last: 4, lines: ['  g(total);'] },
    ],
    ['lost indentation', '<old>g(sum);</old><new>g(total);</new>', { first: 4, last: 4, lines: ['  g(total);'] }],
    ['a removal', swap('  g(sum);', ''), { first: 4, last: 4, lines: [] }],
    ['an addition', swap('}', '}\nh();'), { first: 5, last: 5, lines: ['}', 'h();'] }],
    [
      'a line with a secret',
      swap('f(sum, { password: "[redacted]" });', 'f(total, { password: "[redacted]" });'),
      { first: 2, last: 2, lines: [`f(total, { password: "${PASSWORD}" });`] },
    ],
    ['a secret removed', swap('f(sum, { password: "[redacted]" });', 'f(total);'), null],
    ['a secret copied', swap('  g(sum);', '  g("[redacted]");'), null],
    ['lines that are not there', swap('h(sum);', 'h(total);'), null],
    ["the user's edit undone", swap('let total;', 'let sum;'), null],
    ['no change', swap('}', '}'), null],
  ])('reads %s', async (_, answer, wanted) => {
    const typist = await start();
    typist.server.reply(answer);
    expect(await edited(typist, 'a.ts', before, before.replace('sum', 'total▌'))).toEqual(wanted);
    expect(typist.server.chats[0]?.raw).not.toContain(PASSWORD);
  });

  it('judges each earlier edit by its own file, and redacts what was deleted', async () => {
    const typist = await start({ files: { 'b.ts': '', 'c.ts': '' } });
    const { server, folder, prompt } = typist;
    const key = privateKey();
    const [, deleted = ''] = key.split('\n');
    server.always('NONE');
    await edited(typist, '.env', 'A=1', 'A=from-env');
    expect(server.requests).toEqual([]);
    await edited(typist, 'b.ts', 'b(1);', 'b(excludedLater);');
    await edited(typist, 'c.ts', `${key}c(1);`, `${key.replace(`${deleted}\n`, '')}c(kept);`);
    expect(prompt()).toContain('excludedLater');
    writeFiles(folder, { '.codalusignore': 'b.ts' });
    await edited(typist, 'a.ts', 'a(1);', 'a(2);');
    expect(prompt()).toContain('+c(kept);');
    expect(prompt()).not.toMatch(/from-env|excludedLater|b\.ts/);
    expect(server.chats.filter(({ raw }) => raw.includes(deleted.slice(0, 20)))).toEqual([]);
  });

  it('keeps back what a file held before it was allowed, and asks nothing after a new line', async () => {
    const typist = await start({ files: { '.codalusignore': 'a.ts' } });
    await edited(typist, 'a.ts', 'f(private);', 'f(1);');
    writeFiles(typist.folder, { '.codalusignore': '' });
    await edited(typist, 'a.ts', 'f(1);', 'f(1);\n  ▌');
    expect(typist.server.requests).toEqual([]);
    typist.server.reply('NONE');
    await edited(typist, 'a.ts', 'f(1);\n  ', 'f(2);\n  ');
    expect(typist.prompt()).toContain('+f(2);');
    expect(typist.prompt()).not.toContain('private');
  });
});
