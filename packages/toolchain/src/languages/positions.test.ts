import { expect, test } from 'vitest';
import { replacesEvery, toTextEdits, withEdits, wordAt } from './positions.ts';

const edit = (line, character, endLine, endCharacter, newText) => ({
  range: { start: { line, character }, end: { line: endLine, character: endCharacter } },
  newText,
});
const edited = (text, ...edits) => withEdits(text, toTextEdits(text, edits));

test('edits apply in any order, and inserts at one place keep theirs', () => {
  expect(edited('one\ntwo', edit(1, 0, 1, 3, '2'), edit(0, 0, 0, 0, 'a'), edit(0, 0, 0, 0, 'b'))).toBe('abone\n2');
});

test('a position past the end of a line or of the text means that end', () => {
  expect(edited('one\ntwo', edit(0, 1, 0, 99, 'k'), edit(1, 1, 7, 0, '!'))).toBe('ok\nt!');
});

test('a formatter that changes line endings adds no lines and removes none', () => {
  expect(edited('a\nb\n', edit(0, 1, 0, 1, '\r'), edit(1, 1, 1, 2, ''), edit(2, 0, 2, 0, 'c\r\n'))).toBe('a\nb\nc\n');
});

test('overlapping edits are refused', () => {
  expect(() => edited('abcdef', edit(0, 0, 0, 3, ''), edit(0, 2, 0, 4, ''))).toThrow(/overlap/);
});

test('a rename is beyond doubt only if it replaces each use of the word, exactly', () => {
  const text = 'größe(größer)\n  größe';
  const words = [0, 5, 6].map((character) => wordAt(text, { line: 0, character }));
  expect([...words, wordAt(text, { line: 1, character: 1 })]).toEqual(['größe', 'größe', 'größer', undefined]);
  const [first, second, shifted] = [edit(0, 0, 0, 5, 'a'), edit(1, 2, 1, 7, 'a'), edit(0, 1, 0, 6, 'a')];
  expect(replacesEvery('größe', text, [second, first])).toBe(true);
  for (const edits of [[first], [first, first], [shifted, second], [first, second, shifted]])
    expect(replacesEvery('größe', text, edits)).toBe(false);
  expect(replacesEvery(undefined, text, [first])).toBe(false);
});
