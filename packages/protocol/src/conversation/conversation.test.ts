import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerText, emptyConversation, parseFenceInfo, reduceConversation, runningTurn } from './index.ts';

const asked = (text) => ({ type: 'user_message', text, time: 0 });
const said = (text) => ({ type: 'agent_message_chunk', text });
const thought = (text) => ({ type: 'agent_thought_chunk', text });
const ended = { type: 'turn_ended', ending: { stopReason: 'end_turn' } };
const replay = (events, state = emptyConversation('a')) => events.reduce(reduceConversation, state);

test('chunks join into sections, and thinking stays out of the answer', () => {
  const state = replay([asked('Why?'), thought('Hm'), said(''), thought('m.'), said('Be'), said('cause.')]);
  expect(runningTurn(state).sections).toEqual([
    { kind: 'thought', text: 'Hmm.' },
    { kind: 'message', text: 'Because.' },
  ]);
  expect(answerText(state.turns[0])).toBe('Because.');
});

test('a message that turns out to be thinking moves out of the answer', () => {
  const state = replay([asked('Why?'), said('Let me see.'), { type: 'message_was_thought' }, said('Because.')]);
  expect(state.turns[0].sections.map(({ kind }) => kind)).toEqual(['thought', 'message']);
  expect(answerText(state.turns[0])).toBe('Because.');
});

test('a chunk that comes after the end is counted and changes nothing', () => {
  const before = replay([asked('Why?'), said('Because.'), ended]);
  const after = replay([said(' Late.')], before);
  expect(after.turns).toBe(before.turns);
  expect(after.revision).toBe(before.revision + 1);
  expect(runningTurn(after)).toBeUndefined();
});

test('an event leaves the earlier state as it was, and earlier turns keep their identity', () => {
  const before = replay([asked('One'), said('1'), ended, asked('Two'), said('2')]);
  const copy = structuredClone(before);
  const after = replay([said('2'), ended], before);
  expect(before).toEqual(copy);
  expect(after.turns[0]).toBe(before.turns[0]);
  expect(answerText(after.turns[1])).toBe('22');
});

test.each([
  ['', undefined, undefined],
  ['c#', 'c#', undefined],
  ['csharp path=src/App/Program.cs', 'csharp', 'src/App/Program.cs'],
  ['path=./a.ts', undefined, 'a.ts'],
  ['ts path="my app/a.ts" lines=3', 'ts', 'my app/a.ts'],
  ['ts path=my app/a.ts lines=3', 'ts', 'my app/a.ts'],
  ['cs path=src\\App\\Program.cs', 'cs', 'src/App/Program.cs'],
  ['ts:src/a.ts', 'ts', 'src/a.ts'],
  ['ts:line-numbers', 'ts', undefined],
  ['xml xpath=/a/b', 'xml', undefined],
])('the fence %j has the language %s and names %s', (info, language, path) => {
  expect(parseFenceInfo(info)).toEqual({ language, path });
});

test('any quoted path comes back from a fence, and an endless fence names nothing', () => {
  const path = fc.string({ unit: fc.constantFrom(..."a =:'.😀", 'path='), minLength: 1 });
  const holds = fc.property(path, fc.string(), (name, rest) => {
    expect(parseFenceInfo(`ts path="${name}" ${rest}`)).toEqual({ language: 'ts', path: name });
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
  expect(parseFenceInfo(`ts path=a${' '.repeat(1_000_000)}b`)).toEqual({});
});
