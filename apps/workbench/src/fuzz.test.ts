import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INHERITED, runOf, seeded, textOf } from '../../../packages/testkit/src/fuzz.ts';
import { normaliseKeys } from './core/key-names.ts';
import { pathReferences, referenceInAddress } from './features/chat/answers/path-references.ts';
import { triggerAt } from './features/chat/box/suggestions.ts';
import { findConflicts } from './features/git/editor/conflict-blocks.ts';
import { entryOf, formOf } from './features/mcp/form.ts';
import { convertKeybindings } from './features/options/vs-code-keys.ts';
import { fileReferences } from './features/terminal/file-references.ts';
import { parseMarkdown } from './markdown/parser.ts';

test('any written key has one spelling, whatever its case and the order of its modifiers', () => {
  const modifiers = fc.shuffledSubarray(['control', 'shift', 'opt', 'meta', 'mod']);
  const key = fc.constantFrom('a', 'f5', 'arrowUp', 'esc', '[', 'é', ...INHERITED);
  const holds = fc.property(modifiers, key, fc.boolean(), (held, last, mac) => {
    const spelled = normaliseKeys([...held, last].join('+'), mac);
    expect(spelled).toMatch(/^(Ctrl\+)?(Shift\+)?(Alt\+)?(Cmd\+)?[\wÉ[]+$/);
    expect(normaliseKeys([...held.toReversed(), last].join(' + ').toUpperCase(), mac)).toBe(spelled);
    expect(normaliseKeys(spelled, mac)).toBe(spelled);
  });
  fc.assert(holds, seeded());
});

test('a reference in any output or answer lies where it says, and a plain one is found', () => {
  const holds = fc.property(textOf('a.ts', ':3', '(3,4)', '#L3', '-9', '--> ', 'C:\\'), (noise) => {
    const text = `${noise} src/b.ts:12:5.`;
    for (const found of [fileReferences(text), pathReferences(text)]) {
      for (const { start, end, name } of found)
        expect(text.slice(start, end).startsWith(name) && end <= text.length).toBe(true);
      expect(found).toContainEqual(expect.objectContaining({ name: 'src/b.ts', line: 12, column: 5 }));
    }
  });
  fc.assert(holds, seeded());
});

test("any name and line come back from a link's address, and no web address is taken for a file", () => {
  const name = runOf('a', ' ', '%', '/', '(b)', '😀').map((text) => `${text}.ts`);
  const holds = fc.property(name, fc.constantFrom(':', '#L'), fc.integer({ min: 1 }), (path, mark, line) => {
    expect(referenceInAddress(`${encodeURI(path)}${mark}${line}`)).toMatchObject({ name: path, line });
    expect(referenceInAddress(`https://a/${encodeURI(path)}${mark}${line}`)).toBeUndefined();
  });
  fc.assert(holds, seeded(100));
});

test('what asks for suggestions in any question is the text from its mark to the caret', () => {
  const holds = fc.property(runOf('@', '/', ' ', '(', 'a', '\n', 'b'.repeat(90)), fc.nat(), (text, place) => {
    const caret = place % (text.length + 1);
    const found = triggerAt(text, caret);
    if (found) expect(text.slice(found.start, caret)).toBe(found.mark + found.query);
  });
  fc.assert(holds, seeded());
});

test('the conflicts among any markers are in order, apart, and start and end at markers', () => {
  const line = fc.constantFrom('<<<<<<< a', '|||||||', '=======', '>>>>>>> b', '========', 'a');
  let found = 0;
  const holds = fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) => {
    let last = -1;
    for (const { start, currentEnd, divider, end } of findConflicts(lines)) {
      expect([last < start, start < currentEnd, currentEnd <= divider, divider < end]).not.toContain(false);
      expect([lines[start], lines[divider], lines[end]]).toEqual(['<<<<<<< a', '=======', '>>>>>>> b']);
      last = end;
      found++;
    }
  });
  fc.assert(holds, seeded());
  expect(found).toBeGreaterThan(0);
});

test("any arguments of an MCP server's come back from the command line in its form", () => {
  const holds = fc.property(fc.array(runOf(...'a "\'\\\n$😀')), (args) => {
    expect(entryOf(formOf('a', { command: 'a', args })).entry).toEqual({ command: 'a', args });
  });
  fc.assert(holds, seeded());
});

test('no word is lost among the marks of formulas', () => {
  const holds = fc.property(runOf('$', '$$', '\\(', '\\)', '\\[', '\\]', 'Q', 'Q^', ' ', '\n', '\n\n', '='), (text) => {
    const wordsIn = (value) => value.match(/Q/g)?.length;
    expect(wordsIn(JSON.stringify(parseMarkdown(text)))).toBe(wordsIn(text));
  });
  fc.assert(holds, seeded());
});

test("any of VS Code's bindings is taken or listed as left, and its last word on a key holds", () => {
  const binding = fc.record({
    command: fc.constantFrom('saveAll', '-saveAll', 'file.saveAll', 'other', '-', '', ...INHERITED),
    key: fc.oneof(fc.constantFrom('ctrl+s', 'S+CTRL'), runOf('ctrl+', 's', ' ', '+', '[KeyA]', ...INHERITED)),
    when: fc.option(runOf('editorFocus', ' && ', '||', '!', 'other'), { nil: undefined, freq: 2 }),
  });
  const keysOf = (id) => (id === 'file.saveAll' ? ['Ctrl+S'] : undefined);
  const holds = fc.property(fc.array(binding), (bindings) => {
    const { keys, taken, left } = convertKeybindings(bindings, keysOf, false);
    const used = bindings.filter((each) => !left.includes(each));
    expect([Object.keys(keys), taken]).toEqual([used.length > 0 ? ['file.saveAll'] : [], used.length]);
    const last = used.at(-1);
    if (!last) return;
    const list = keys['file.saveAll'];
    expect(list.filter((key) => key === normaliseKeys(last.key, false))).toHaveLength(last.command[0] === '-' ? 0 : 1);
    for (const { command, when } of used) if (command[0] !== '-') expect(when ?? '').not.toMatch(/other|\|/);
  });
  fc.assert(holds, seeded());
});
