import { tests } from 'commonmark-spec';
import { decodeHTMLStrict } from 'entities/decode';
import fc from 'fast-check';
import { Lexer } from 'marked';
import { expect, test, vi } from 'vitest';
import { createLineSplitter } from './code-lines.ts';
import { openableAddress, textOf } from './nodes.ts';
import { createGrowingParser, definesLinks, parseMarkdown } from './parser.ts';

// The examples of the CommonMark specification (CC-BY-SA 4.0), which writes a tab as an arrow.
const examples = tests.map((example) => ({
  ...example,
  markdown: example.markdown.replaceAll('→', '\t'),
  html: example.html.replaceAll('→', '\t'),
}));
const withoutDefinitions = examples.filter((example) => !example.markdown.includes(']:'));

/** Takes the whole text so far. */
function createParser() {
  const parse = createGrowingParser();
  let taken = '';
  return (text) => {
    const more = text.slice(taken.length);
    taken = text;
    return parse(more);
  };
}

function grow(source, cuts) {
  const parse = createParser();
  for (const cut of cuts) parse(source.slice(0, cut));
  return parse(source);
}

test('an example that arrives character by character reads at every step as that much text does', () => {
  for (const { markdown, number } of withoutDefinitions) {
    const parse = createParser();
    for (let end = 1; end <= markdown.length; end++) {
      const text = markdown.slice(0, end);
      expect(parse(text), `example ${number}: ${JSON.stringify(text)}`).toEqual(parseMarkdown(text));
    }
  }
});

test('any chunking of a run of examples ends up as the whole does, with either line ending', () => {
  const run = fc.array(fc.constantFrom(...withoutDefinitions.map((example) => example.markdown)), { maxLength: 6 });
  fc.assert(
    fc.property(run, fc.constantFrom('\n', '\r\n'), fc.array(fc.nat(), { maxLength: 60 }), (parts, ending, places) => {
      const source = parts.join('\n').replaceAll('\n', ending);
      const cuts = places.map((place) => place % (source.length + 1)).sort((a, b) => a - b);
      expect(grow(source, cuts)).toEqual(parseMarkdown(source));
    }),
    { seed: 7, numRuns: 1500 },
  );
});

test.each([
  'One\ntwo\n|---|---|\n',
  'One\n$$x$$ is it\n- a\n',
  'One\n$$\nnever\nclosed\n\nTwo',
  'One\n$$\na\nb\n$$ and more\n',
  'An <a href="x"> tag.\n\nSee https://example.com too.\n',
])('%j reads the same in whatever steps it arrives', (source) => {
  expect(grow(source, [...source].keys())).toEqual(parseMarkdown(source));
});

test('a link that is defined in a list or a quote asks for the whole text to be read again', () => {
  for (const start of ['', '> ', '- ', '1. '])
    expect(definesLinks(`See [a].\n\n${start}[a]: https://example.com`)).toBe(true);
  expect(definesLinks('- [x] Done: all')).toBe(false);
});

test('examples without HTML show the text that the specification expects', () => {
  const squeeze = (text) => text.replace(/\s+/g, '');
  for (const { markdown, html, number } of examples.filter((example) => !example.markdown.includes('<'))) {
    const expected = decodeHTMLStrict(html.replace(/<img [^>]*?alt="([^"]*)"[^>]*>/g, '$1').replace(/<[^>]*>/g, ''));
    expect(squeeze(parseMarkdown(markdown).map(textOf).join('')), `example ${number}`).toBe(squeeze(expected));
  }
});

test('a link defined in a finished block works in later ones', () => {
  const source = '[docs]: https://example.com/docs\n\nFirst.\n\nSecond.\n\nSee [docs].';
  expect(grow(source, [45, 52]).at(-1).children[1]).toMatchObject({ address: 'https://example.com/docs' });
});

test('finished blocks are not lexed again and keep their identity', () => {
  const parse = createParser();
  const earlier = '# Title\n\n```ts\nlet a = 1;\n```\n\nA paragraph.\n\n'.repeat(50);
  const before = parse(`${earlier}The last`);
  const lex = vi.spyOn(Lexer.prototype, 'lex');
  const after = parse(`${earlier}The last words`);
  expect(lex.mock.calls).toEqual([['The last words']]);
  lex.mockRestore();
  expect(after.slice(0, -1).every((node, index) => node === before[index])).toBe(true);
});

test('HTML stays text', () => {
  const source = '<script>alert(1)</script>\n\nA List<string> and <img src="https://example.com/a.png">';
  const nodes = parseMarkdown(source);
  expect(nodes.map(textOf).join('\n\n')).toBe(source);
  expect(nodes.flatMap((node) => node.children).every((child) => typeof child === 'string')).toBe(true);
});

test.each([
  ['```ts\na\n```', true],
  ['```ts\na\n`````  \n', true],
  ['~~~\na\n~~~', true],
  ['```ts\na', false],
  ['```', false],
  ['````md\n```\na\n```', false],
  ['```\na\n    ```', false],
])('the block %j is closed: %s', (source, closed) => {
  expect(parseMarkdown(source)).toMatchObject([{ kind: 'code', closed }]);
});

test('a code block keeps a blank last line and its character references', () => {
  expect(parseMarkdown('```html path=a.html\n&amp;\n\n```')).toEqual([
    { kind: 'code', info: 'html path=a.html', text: '&amp;\n', closed: true },
  ]);
});

test('absurd nesting still shows its text', () => {
  expect(textOf(parseMarkdown(`${'> '.repeat(20_000)}deep`)[0])).toContain('deep');
});

test('only web and mail addresses can be opened', () => {
  expect(openableAddress('HTTPS://example.com/a b')).toBe('https://example.com/a%20b');
  expect(openableAddress('mailto:someone@example.com')).toBe('mailto:someone@example.com');
  for (const address of [
    'javascript:alert(1)',
    ' java\tscript:1',
    'file:///tmp/a',
    'data:,a',
    '//example.com',
    'a.md',
  ]) {
    expect(openableAddress(address)).toBeUndefined();
  }
});

const formulasIn = (nodes) =>
  nodes.flatMap((node) => {
    if (node.kind === 'formula') return `${node.display ? 'display' : 'inline'} ${node.text.trim()}`;
    return formulasIn(node.children ?? []);
  });

test.each([
  ['So $a_1 * b_2$ and \\(c^2\\).', ['inline a_1 * b_2', 'inline c^2']],
  ['Then\n$$\nx\n=\n- y\n$$\nafter', ['display x\n=\n- y']],
  ['\\[\n\\frac{1}{2}\n\\]', ['display \\frac{1}{2}']],
  ['1. Item\n   $$x^2$$\n\n```math\ny\n```', ['display x^2', 'display y']],
  ['It costs $5, or $10 with tax, or $5-$7.', []],
  ['Set $HOME/$USER, $A:$B or `$a$`, and \\$x\\$.', []],
  ['\\[optional\\]', []],
  ['$$\nnever closed\n\nA paragraph.', []],
])('the formulas in %j, however it arrives', (source, formulas) => {
  expect(formulasIn(parseMarkdown(source))).toEqual(formulas);
  expect(formulasIn(grow(source, [...source].keys()))).toEqual(formulas);
});

test.each(['\n', '\n\n'])('a long list is lexed from its last items only, and keeps its numbers (%j)', (gap) => {
  const source = `${Array.from({ length: 200 }, (_, at) => `1. Item ${at + 1}\n   - inner`).join(gap)}\n\nAfter.`;
  const lex = vi.spyOn(Lexer.prototype, 'lex');
  const nodes = grow(
    source,
    [...source.matchAll(/Item|\n/g)].map(({ index }) => index),
  );
  expect(Math.max(...lex.mock.calls.map(([text]) => text.length))).toBeLessThan(source.length / 3);
  lex.mockRestore();
  const numbered = nodes
    .slice(0, -1)
    .flatMap(({ attributes, children }) => children.map((item, at) => `${attributes.start + at} ${textOf(item)}`));
  expect(numbered).toEqual(Array.from({ length: 200 }, (_, at) => `${at + 1} Item ${at + 1}inner`));
  expect(textOf(nodes.at(-1))).toBe('After.');
});

test('a long code block is lexed from its last lines only, and reads at every step as that much text does', () => {
  const code = Array.from({ length: 120 }, (_, at) => `\tline ${at} ${'\n'.repeat(at % 3)}${at % 50 ? '' : '\n```'}`);
  const source = `Before.\n\n${`\`\`\`\`md\n${code.join('\n')}\n\`\`\`\`\n`.repeat(2)}\nAfter.`;
  const parse = createParser();
  const split = createLineSplitter();
  const lex = vi.spyOn(Lexer.prototype, 'lex');
  for (let end = 1; end <= source.length; end++) {
    const nodes = parse(source.slice(0, end));
    expect(lex.mock.lastCall[0].length).toBeLessThan(600);
    expect(nodes.map(({ tail: _tail, ...node }) => node)).toEqual(parseMarkdown(source.slice(0, end)));
    const block = nodes[1];
    if (block?.kind === 'code') expect(split(block).flat()).toEqual(block.text.split('\n'));
  }
  lex.mockRestore();
});
