import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { conversationsNamedIn, nameOfConversation } from './conversation/messages.ts';
import { framesOf, readFrames } from './rpc/frames.ts';
import { visibleText } from './visible-text.ts';

test('any results come through the frames of a socket as they are, long ones among them', () => {
  const padding = fc.constantFrom('', '', 'a'.repeat(2 ** 20));
  const result = fc
    .tuple(textOf('{"textFollows":true}'), padding)
    .map((parts) => ({ type: 'result', id: 1, value: { text: parts.join('') } }));
  const holds = fc.property(fc.array(result, { maxLength: 3 }), (sent) => {
    const got = [];
    const read = readFrames((message) => got.push(message));
    for (const frame of sent.flatMap(framesOf)) read(Buffer.from(frame).toString());
    expect(got).toEqual(sent);
  });
  fc.assert(holds, seeded(15));
});

test('any text that is shown for approval has nothing invisible in it but the line break after its mark', () => {
  const holds = fc.property(fc.string({ unit: 'binary' }), textOf('\u202E', '\u00A0', '\x1b'), (one, other) => {
    expect(visibleText(one + other).replace(/↵\n| /g, '')).not.toMatch(/[\p{C}\p{Z}]/u);
  });
  fc.assert(holds, seeded());
});

test("the name of any folder's conversation is found again in a question", () => {
  const folder = fc.oneof(
    runOf('a', 'İ', '-', '.', ' ', '日本', '𐐀', 'e\u0301', '0123456789'),
    fc.string({ unit: 'grapheme' }),
  );
  const holds = fc.property(folder, fc.constantFrom('', '.', ', and', ')'), (text, after) => {
    const name = nameOfConversation(`/${text}`, '12ab34');
    expect(conversationsNamedIn(`Ask @${name}${after}`)).toEqual([name]);
  });
  fc.assert(holds, seeded());
});
