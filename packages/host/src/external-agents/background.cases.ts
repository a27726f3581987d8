import { answerText } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only a test uses this file
import type { AgentScript } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { savedText } from '../conversations/conversations.fixture.ts';
import { eventually } from '../eventually.fixture.ts';
import { conversationsPart } from '../parts/conversations.ts';
import { openAgentChat } from './fixture.ts';

test("an external agent's conversation is steered, works in the background, and is saved without what it let out", async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const shown = { type: 'content', content: { type: 'text', text: 'NOTE=private words' } };
  const step = { sessionUpdate: 'tool_call', toolCallId: 'read', title: 'Read', kind: 'read', status: 'completed' };
  const turns: AgentScript['turns'] = {
    slow: [{ say: 'Working' }, { wait: 'cancel' }],
    instead: [
      { say: `It is ${token.slice(0, 20)}` },
      { wait: 'release' },
      { say: `${token.slice(20)}.` },
      { update: { ...step, locations: [{ path: '$CWD/.env' }], content: [shown] } as never },
    ],
  };
  const settings = { 'ai.chat.saveConversations': true };
  const chat = await openAgentChat({ resumes: 'session/resume', turns }, { files: { '.env': 'NOTE=1\n' }, settings });
  const { host, agent, conversation, context } = chat;
  const { history } = await context.use(conversationsPart);
  await chat.send('slow');
  await chat.until((turn) => answerText(turn) === 'Working');
  await host.chat.send({ conversation, text: 'instead', context: [], whileBusy: 'steer' });
  await chat.until((turn) => answerText(turn).includes('ghp_'));
  await history.flush();

  await host.chat.startOver();
  agent.release();
  await eventually(async () => expect((await host.conversations.background()).unread).toBe(1));
  await history.flush();
  const { state } = await history.read(conversation);
  expect(state.turns.map((turn) => [answerText(turn), turn.ending?.stopReason])).toEqual([
    ['Working', 'steered'],
    ['It is [redacted].', 'end_turn'],
  ]);
  expect([state.agent, state.agentSession]).toEqual(['helper', agent.received('session/prompt')[1]?.sessionId]);
  expect(savedText(chat)).toContain('never sent');
  expect(savedText(chat)).not.toMatch(/ghp_|private words/);
});
