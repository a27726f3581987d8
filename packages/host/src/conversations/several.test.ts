import { answerText } from '@codalus/protocol';
import { call, calls, createHold } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { startChat } from './conversations.fixture.ts';

const statuses = async (host) =>
  Object.fromEntries((await host.conversations.list({})).map(({ title, status }) => [title, status]));

function newsOf(host) {
  const news = [];
  host.conversations.on('news', ({ title, what }) => news.push(`${title} ${what}`));
  return news;
}

test('a conversation goes on in the background, says when it has finished, and is there as it got to', async () => {
  const { host, send, until, say, id, state, sent } = await startChat();
  const [news, hold, first] = [newsOf(host), createHold(), await id()];
  await send('Slow', { steps: ['Before, ', hold, 'after.'] });
  await until((turn) => answerText(turn) === 'Before, ');
  await host.chat.startOver();
  await say('Quick', 'Done.');
  expect(sent()).toEqual(['Quick']);
  expect(await statuses(host)).toEqual({ Slow: 'working', Quick: 'idle' });

  hold.release();
  await eventually(() => expect(news).toEqual(['Slow finished']));
  expect(await host.conversations.background()).toEqual({ working: 0, waiting: 0, unread: 1 });
  await host.conversations.open({ id: first });
  expect(answerText((await state()).turns[0])).toBe('Before, after.');
  expect((await host.conversations.background()).unread).toBe(0);
});

test.each([
  ['question', call('ask_question', { question: 'Which?' }), 'approvals'],
  ['command', call('run_command', { command: 'echo hi' }), 'approvals'],
  ['web page', call('fetch_web', { url: 'https://example.com/' }), 'approvals'],
  ['change', call('write_file', { path: 'new.txt', content: 'new\n' }), 'review'],
])('a %s waits in its own conversation, and holds up no other', async (_name, step, domain) => {
  const { host, send, until, id } = await startChat();
  const [news, hold, first] = [newsOf(host), createHold(), await id()];
  await send('First', { steps: [hold, step] });
  await hold.reached;
  await host.chat.startOver();
  hold.release();
  await eventually(() => expect(news).toEqual(['First waiting']));
  expect([await host.approvals.current(), await host.review.current()]).toEqual([null, null]);

  await send('Second', calls(call('ask_question', { question: 'Second?' })), 'Thanks.');
  await eventually(async () => expect(await host.approvals.current()).toMatchObject({ question: 'Second?' }));
  await host.approvals.answer({ id: (await host.approvals.current()).id, answer: { choice: 'reply', text: 'Yes' } });
  await until(({ ending }) => ending);
  expect(await statuses(host)).toEqual({ First: 'waiting', Second: 'idle' });

  await host.conversations.open({ id: first });
  expect(await host[domain].current()).not.toBeNull();
  await host.conversations.delete({ id: first });
  await eventually(async () => expect(await host[domain].current()).toBeNull());
  expect(await statuses(host)).toEqual({ Second: 'idle' });
});

test('a fork goes its own way from the chosen turn, also from one that was replaced', async () => {
  const { host, say, id, sent, until, server } = await startChat();
  const original = await id();
  for (const word of ['One', 'Two', 'Three']) await say(word, `${word}!`);
  server.reply('Other!');
  await host.chat.resend({ conversation: original, turn: 0, text: 'Other' });
  await until(({ ending }) => ending);

  await host.conversations.fork({ id: original, turn: 1 });
  await say('Fork', 'Fork!');
  expect(sent()).toEqual(['One', 'One!', 'Two', 'Two!', 'Fork']);
  await host.conversations.open({ id: original });
  await say('On', 'On!');
  expect(sent()).toEqual(['Other', 'Other!', 'On']);
});

test('the effort holds for one conversation', async () => {
  const { host, say, id, server } = await startChat();
  await host.chat.configure({ conversation: await id(), effort: 'high' });
  await host.chat.configure({ conversation: await id(), rules: null });
  await say('One', 'Yes.');
  await host.chat.startOver();
  await say('Two', 'Yes.');
  expect(server.chats.map(({ body }) => body.reasoning_effort)).toEqual(['high', undefined]);
});
