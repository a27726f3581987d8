import { redact } from '@codalus/gate';
import { codeOf } from '@codalus/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkSizes, cut, mutated, runOf, seeded } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { screenMessage } from './diagnostics.ts';
import { splitFrontMatter } from './guidance/front-matter.ts';
import { findRules } from './guidance/rule-files.ts';
import { findSkills } from './guidance/skills.ts';
import { quoted } from './quotes.ts';
import { eventLine, headerLine, parseConversation } from './saved/format.ts';
import { createGrowingText } from './saved/growing-text.ts';

test('any front matter gives fields and the body, or says that it is not YAML', async () => {
  const word = fc.constantFrom('name: ', 'globs: ', 'a', '*a', '&a ', '!!x ', '- ', ...'\n\n\t "\'[]{}:|>#%\0😀');
  const holds = fc.asyncProperty(fc.array(word, { size: 'medium', maxLength: 20 }), async (words) => {
    const outcome = await splitFrontMatter(`---\n${words.join('')}\n---\nBody`).catch(codeOf);
    if (outcome !== 'bad-front-matter') expect(outcome).toEqual({ fields: expect.any(Object), body: 'Body' });
  });
  await fc.assert(holds, seeded());
});

test('a saved conversation opens whatever follows its first turn, and keeps that turn', () => {
  const turn = (text) => [
    { type: 'user_message', text, time: 1 },
    { type: 'agent_message_chunk', text: 'An answer.' },
    { type: 'tool_call', step: { id: '1', tool: 'read_file', kind: 'read', status: 'pending' } },
    { type: 'tool_call_update', id: '1', change: { status: 'completed' } },
    { type: 'turn_ended', ending: { stopReason: 'end_turn' } },
  ];
  const event = fc.constantFrom(...turn('Later'));
  const wrong = event.chain(mutated).map(eventLine);
  const torn = fc.tuple(event, fc.nat(60)).map(([each, length]) => eventLine(each).slice(0, length));
  const start = headerLine(undefined) + turn('First').map(eventLine).join('');
  const holds = fc.property(fc.array(fc.oneof(event.map(eventLine), wrong, torn)), (lines) => {
    const { turns } = parseConversation('id', start + lines.join(''));
    expect(turns[0].question).toBe('First');
    expect(turns.every(({ question, ending }) => typeof question === 'string' && ending)).toBe(true);
  });
  fc.assert(holds, seeded());
});

test('an answer is saved with every word and no part of a token, wherever its pieces end', async () => {
  const words = runOf('Plain ', 'words', '日本語', '\n', '\n\n\n', '`', ': ', '. ');
  const holds = fc.asyncProperty(words, words, chunkSizes, async (before, after, sizes) => {
    const growing = createGrowingText({ clear: async (text) => redact(text) });
    let saved = '';
    for (const piece of cut(`${before} ghp_${'a1B2'.repeat(9)} ${after}`, sizes)) {
      growing.add(piece);
      saved += await growing.take(false);
    }
    saved += await growing.take(true);
    expect(saved.replace(/ \w{0,3}\[redacted\] /, ' ')).toBe(`${before} ${after}`);
  });
  await fc.assert(holds, seeded(100));
});

test('whatever the fields of a rule file or a skill hold, it is used in a sound form or left out with a reason', async () => {
  const folder = scratchFolder({ '.cursor/rules/a.mdc': '', '.agents/skills/a/SKILL.md': '' });
  const workspace = { folder, settings: { get: () => true }, trust: { isTrusted: () => true } };
  const fields = mutated({ name: 'b', description: 'Use it.', globs: ['*.{ts,md}', 'c/**'], alwaysApply: false });
  const holds = fc.asyncProperty(fields, async (given) => {
    const gate = { view: async () => ({ text: `---\n${JSON.stringify(given)}\n---\nBody` }) };
    const sources = { workspace, gate, personal: `${folder}/none` };
    const [{ rules, leftOut }, found] = await Promise.all([
      findRules(sources, [`${folder}/a.ts`]),
      findSkills(sources),
    ]);
    expect(leftOut).toEqual([]);
    if (given.globs?.[0] === '*.{ts,md}') expect(rules).toMatchObject([{ text: 'Body' }]);
    for (const { reason } of found.leftOut) expect(reason).toMatch(/^it has no description/);
    for (const { name, description } of found.skills) expect(`${name}: ${description}`).toMatch(/^[\w.-]+: .+$/);
  });
  await fc.assert(holds, seeded(60));
});

test.each([
  ['**/*.[jt]s?(x)', 'a.ts src/b.jsx', 'a.tsxx'],
  ['**/?(*.)+(spec|test).ts', 'src/a.spec.ts test.ts', 'src/a.ts'],
  ['*.@(py), src/!(*.test|*.d).ts', 'a.py src/a.ts', 'src/a.test.ts src/a.d.ts a.ts'],
  ['!*.md', 'src/a.ts', 'docs/a.md'],
  ['src/**, !*.md', 'src/a/b.ts', 'src/a/b.md a.ts'],
  ['app/(shop)/**', 'app/(shop)/a.ts', 'app/shop/a.ts'],
])('a rule for %s applies to %s, and not to %s', async (globs, fitting, others) => {
  const folder = scratchFolder({ '.cursor/rules/a.mdc': '' });
  const gate = { view: async () => ({ text: `---\n${JSON.stringify({ globs })}\n---\nBody` }) };
  const sources = { workspace: { folder }, gate, personal: `${folder}/none` };
  const applying = [];
  for (const name of `${fitting} ${others}`.split(' '))
    if ((await findRules(sources, [`${folder}/${name}`])).rules.length > 0) applying.push(name);
  expect(applying.join(' ')).toBe(fitting);
});

test('the strings in any text are those that the plain, slow pattern finds', () => {
  const holds = fc.property(runOf('"', '"', '\\"', '\\', '\\\\"', 'a', '\n'), (text) => {
    expect(text.match(new RegExp(quoted('"'), 'g'))).toEqual(text.match(/"(?:[^"\\\n]|\\.)*"/g));
  });
  fc.assert(holds, seeded(1000));
});

// In quadratic time, this would outlast the test's limit.
test('a string after a long run of escaped quotes is still taken out of a message', () => {
  const message = `${'\\"'.repeat(200_000)}\nType '"a\\"UNSEEN\\""'`;
  expect(screenMessage({ message, source: 'ts' }, undefined).slice(-10)).toBe(`Type '"…"'`);
});
