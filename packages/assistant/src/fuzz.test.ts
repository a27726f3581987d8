import { fencedCode } from '@codalus/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutated, runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { linesMeant } from './actions/fix.ts';
import { messageIn } from './actions/git-messages.ts';
import { codeIn, rewriteIn } from './actions/rewrite.ts';
import { printedCall } from './calls.ts';
import { shownChanges } from './diffs/renames.ts';
import { proposalIn } from './suggestions/next-edit-answer.ts';
import { tidy } from './suggestions/tidy.ts';
import { parsePatch } from './tools/edits/patch-format.ts';
import { screenHover } from './tools/reading/hover.ts';

test('any code comes back from its fence, and is not closed before the fence is', () => {
  const code = runOf('a', '\n', '\n', '  ', '```', '~~~', '```ts', '`', '😀').map((text) => `${text}b`);
  const holds = fc.property(code, fc.nat(), (text, length) => {
    const block = fencedCode(text, 'ts');
    const answer = `Here it is:\n\n${block}\n\nDone.`;
    for (const read of [codeIn(answer), rewriteIn(answer, text)]) expect(read).toEqual({ text, closed: true });
    expect(codeIn(block.slice(0, length % block.length))?.closed).not.toBe(true);
  });
  fc.assert(holds, seeded());
});

test("any fix stands for lines that were sent, and for all of the problem's", () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '}', '', '  c'), { minLength: 1 });
  const places = fc.array(fc.nat(), { minLength: 4, maxLength: 4 });
  const holds = fc.property(lines, lines, places, (shown, answer, numbers) => {
    const [top, first, last, bottom] = numbers.map((each) => each % shown.length).sort((a, b) => a - b);
    const [from, to] = linesMeant(shown, [top, bottom], [first, last], answer.join('\n'));
    expect([top <= from, from <= first, last <= to, to <= bottom]).not.toContain(false);
  });
  fc.assert(holds, seeded());
});

test('any answer gives a commit message in the form of one, made only of its own words', () => {
  const holds = fc.property(textOf('Sure:\n', '```\n', 'Subject: ', '**', 'Body: ', ' Fix ', '# '), (answer) => {
    const message = messageIn(answer);
    expect(message).toBe(message.trim());
    expect(message.split(/\s+/).filter((word) => !answer.includes(word))).toEqual([]);
    expect(messageIn(`Sure, here it is:\n${fencedCode(`Fix it\n\nWhy ${answer}.`)}`)).toBe(
      `Fix it\n\nWhy ${answer.replaceAll('\r\n', '\n')}.`,
    );
  });
  fc.assert(holds, seeded());
});

test('a printed call is taken only with the name of a tool and an object of arguments', () => {
  const call = mutated({ name: 'read', arguments: { path: 'a', lines: [1, 2] } });
  const wrapping = fc.constantFrom(['', ''], ['```json\n', '\n```'], ['<tool_call>', '</tool_call>']);
  let taken = 0;
  const holds = fc.property(call, wrapping, (value, [before, after]) => {
    const found = printedCall(before + JSON.stringify(value) + after, [{ name: 'read' }], 'id');
    if (!found) return;
    taken++;
    expect(found).toEqual({ id: 'id', name: 'read', arguments: JSON.stringify(value.arguments) });
    expect(found.arguments).toMatch(/^\{/);
  });
  fc.assert(holds, seeded());
  expect(taken).toBeGreaterThan(0);
});

test("any answer gives a suggestion that is a piece of it, with no mark of a model's and no stand-in for a secret", () => {
  const words = [
    '<insert>',
    '</insert>',
    '```ts\n',
    'Sure, ',
    'const total = 1;\n',
    'add(',
    '  ',
    '<|end|>',
    '[redacted]',
  ];
  const side = runOf('const total = 1;\n', 'add(', ')', '"', '  ', '\n', '}', '// a');
  const place = fc.record({
    name: fc.constantFrom('a.ts', 'a.md'),
    prefix: side,
    suffix: side,
    fromChat: fc.boolean(),
  });
  let offered = 0;
  const holds = fc.property(textOf(...words, '<CURSOR>'), place, fc.boolean(), (answer, at, whole) => {
    const { text, draft, ended } = tidy(answer, at, whole);
    offered += text.length;
    expect(answer.replaceAll('\r\n', '\n')).toContain(draft);
    expect(draft.startsWith(text) && (ended || !whole)).toBe(true);
    expect(draft).not.toMatch(/<\|end\|>|\[redacted|<CURSOR>/);
    expect(draft.split('\n').length).toBeLessThanOrEqual(24);
  });
  fc.assert(holds, seeded());
  expect(offered).toBeGreaterThan(0);
});

test('any lines come back from a proposed edit, whatever is said around it', () => {
  const lines = fc.array(
    runOf('a', ' ', '\t', '<', '</', 'old>', '$&').map((line) => `${line.replaceAll('</old>', '')}b`),
  );
  const talk = runOf('Sure', '\n', '<new>', '</new>', '</old>');
  const holds = fc.property(talk, lines, lines, talk, (before, old, next, after) => {
    const answer = `${before}<old>\n${old.join('\n')}\n</old>\n<new>\n${next.join('\n')}\n</new>${after}`;
    expect(proposalIn(answer)).toEqual({ old, lines: next });
  });
  fc.assert(holds, seeded());
});

test('no hover shows a string or a word of prose that the files do not', () => {
  const view = { text: 'const a = "seen"', original: '', redacted: { spans: [] } };
  const code = runOf('const a: ', '"seen"', '"UNSEEN"', " 'UNSEEN' ", '"\\"UNSEEN"', ' | ', '\n');
  const prose = textOf('UNSEEN', 'seen', '](file:UNSEEN)', '```');
  const holds = fc.property(code, prose, (declaration, comment) => {
    const shown = screenHover(`\`\`\`\n${declaration}\n\`\`\`\n${comment}`, [view]);
    expect(shown).not.toContain('UNSEEN');
    expect(shown.includes('"seen"') || !declaration.includes('"seen"')).toBe(true);
  });
  fc.assert(holds, seeded());
});

// In quadratic time, each of these would outlast the test's limit.
test('an answer that repeats itself at length is read to its end', () => {
  const long = (unit) => unit.repeat(400_000);
  expect(codeIn(long('~'))).toBeUndefined();
  const hover = `\`\`\`\n${long('\\"')}\n${long("\\'")}\n"UNSEEN"\`\`\`${long('](file:')}`;
  expect(screenHover(hover, []).slice(-7)).toBe('"…"```]');
  expect(proposalIn(long('<old></old><new>'))).toBeUndefined();
  const patch = `*** Begin Patch\n*** Update File: a${long(' ')}b\n@@ -${long('1')}\n+c\n*** End Patch`;
  expect(parsePatch(patch)).toMatchObject([{ hunks: [{ newLines: ['c'] }] }]);
});

test("a file that was renamed from a never-sent one is not shown, whatever the names in git's records", async () => {
  const name = runOf('a', ' ', '\n', '\t', '😀', ':100644 100644 a b R100', ':1 1 a b D');
  const gate = { judgeAll: async (paths) => paths.map((path) => ({ sent: !path.endsWith('.env') })) };
  const holds = fc.asyncProperty(name, name, name, async (first, second, third) => {
    const [hidden, moved, other] = [`${first}.env`, `${second}.txt`, `${third}.md`];
    const records = `:100644 100644 a b M\0${other}\0\n:100644 100644 c c R100\0${hidden}\0${moved}\0`;
    const repository = { text: async () => records, absolute: (path) => path };
    const shown = await shownChanges(gate, repository, [{ path: moved }, { path: other }], 'HEAD');
    expect([...shown]).toEqual([{ path: other }]);
  });
  await fc.assert(holds, seeded(100));
});
