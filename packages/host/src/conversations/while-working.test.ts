import { answerText, emptyConversation, reduceConversation, stepsOf } from '@codalus/protocol';
import { call, calls, createHold, startModelServer } from '@codalus/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { toolsPart } from '../parts/tools.ts';
import { startChat } from './conversations.fixture.ts';

const endings = ({ turns }) => turns.map(({ ending }) => ending?.stopReason);
const finished = (question) => (turn) => turn.question === question && turn.ending;

test('queued questions go in order as answers complete, and one can be taken back', async () => {
  const { host, send, whileBusy, until, state, sent } = await startChat();
  const hold = createHold();
  await send('One', { steps: [hold, 'First.'] }, 'Second.', 'Fourth.');
  for (const text of ['Two', 'Three', 'Four']) await whileBusy('queue', text);
  await expect(whileBusy('queue', ' ')).rejects.toMatchObject({ code: 'no-question' });
  const { id: conversation, queue } = await state();
  await expect(host.chat.send({ conversation, text: 'Now', context: [] })).rejects.toMatchObject({ code: 'busy' });
  await host.chat.unqueue({ conversation, id: queue[1].id });
  hold.release();
  await until(finished('Four'));
  expect(sent()).toEqual(['One', 'First.', 'Two', 'Second.', 'Four']);
  expect((await state()).queue).toEqual([]);
});

test('a queued question and its subagent keep their model, and no other provider stands in for it', async () => {
  const { host, send, whileBusy, until, id, server } = await startChat();
  const other = await startModelServer({ models: ['later'] });
  onTestFinished(other.close);
  other.always('From the other.');
  const [first, second] = [createHold(), createHold()];
  const research = calls(call('task', { prompt: 'Look.' }));
  await send('One', { steps: [first, 'First.'] }, research, 'Found.', { steps: [second, 'Second.'] });
  await first.reached;
  for (const text of ['Two', 'Three']) await whileBusy('queue', text);
  await host.ai.choose({ provider: 'anthropic', endpoint: other.endpoint('anthropic'), model: 'later' });
  first.release();
  await second.reached;
  expect(server.chats.map(({ body }) => body.model)).toEqual(Array(4).fill('scripted-model'));

  await host.settings.write({ target: 'user', key: 'ai.openai.endpoint', value: other.endpoint('openai') });
  second.release();
  expect((await until(finished('Three'))).ending).toMatchObject({ code: 'no-provider' });
  expect(other.chats).toEqual([]);
  await host.chat.retry({ conversation: await id(), turn: 2 });
  await until((turn) => answerText(turn) === 'From the other.');
});

test.each(['cancelled', 'error'])('after an answer that ends as %s, the queue waits for the user', async (how) => {
  const { host, send, whileBusy, until, state, stop } = await startChat();
  const hold = createHold();
  await send('One', { steps: ['Half', hold, { error: 'Broken' }] }, 'Second.');
  await hold.reached;
  await whileBusy('queue', 'Two');
  await (how === 'error' ? hold.release() : stop());
  await until(({ ending }) => ending);
  const waiting = await state();
  expect([endings(waiting), waiting.queue.length]).toEqual([[how], 1]);
  await host.chat.sendQueued({ conversation: waiting.id, id: waiting.queue[0].id });
  expect(answerText(await until(finished('Two')))).toBe('Second.');
});

test('steering breaks off the reply, keeps what came, and goes ahead of the queue', async () => {
  const { send, whileBusy, until, state, sent, server } = await startChat();
  await send('Use tabs', { steps: ['With tabs', createHold()] }, 'With spaces.', 'Later.');
  await until((turn) => answerText(turn) === 'With tabs');
  await whileBusy('queue', 'Afterwards');
  await whileBusy('steer', 'No, spaces');
  await until(finished('Afterwards'));
  expect(await server.chats[0].closed).toBe('aborted');
  expect(endings(await state())).toEqual(['steered', 'end_turn', 'end_turn']);
  expect(sent()).toEqual([
    'Use tabs',
    'With tabs',
    expect.stringMatching(/while you were working.*No, spaces$/s),
    'With spaces.',
    'Afterwards',
  ]);
});

test('steering lets a running call end, and starts none after it', async () => {
  const { context, send, whileBusy, until, state, results } = await startChat();
  const hold = createHold();
  const run = async (_input, { signal }) => hold.wait().then(() => ({ text: signal.aborted ? 'aborted' : 'whole' }));
  const parameters = { type: 'object', properties: {} };
  (await context.use(toolsPart)).builtIn.push({
    name: 'act',
    access: 'command',
    kind: 'other',
    description: 'Acts',
    parameters,
    run,
  });
  await send('Go', calls(call('act'), call('act')), 'Understood.');
  await hold.reached;
  await whileBusy('steer', 'Wait');
  await whileBusy('steer', 'Only once');
  hold.release();
  await until(finished('Only once'));
  expect(results()).toEqual(['whole', 'Not run: the user sent a message first.']);
  expect(stepsOf((await state()).turns[0]).map(({ status }) => status)).toEqual(['completed', 'cancelled']);
});

test('steering withdraws a change that waits for review', async () => {
  const { host, folder, send, whileBusy, until } = await startChat();
  await send('Go', calls(call('write_file', { path: 'a.txt', content: 'a' })), 'Understood.');
  await eventually(async () => expect(await host.review.current()).not.toBeNull());
  await whileBusy('steer', 'Not that file');
  await until(finished('Not that file'));
  expect([await host.review.current(), await host.files.kindOf({ path: `${folder}/a.txt` })]).toEqual([null, null]);
});

test('an edited question and a retry take the place of what followed, which stays on record', async () => {
  const { host, folder, say, id, until, sent, state, server } = await startChat({ files: { 'a.txt': 'alpha\n' } });
  const conversation = await id();
  await say('One', 'First.');
  await say('Tow', 'What?', [{ kind: 'file', path: `${folder}/a.txt` }]);
  await say('Three', 'Third.');
  server.reply('Second.', 'Second, again.');
  await host.chat.resend({ conversation, turn: 1, text: 'Two' });
  await until(finished('Two'));
  expect(sent()).toEqual(['One', 'First.', expect.stringMatching(/alpha.*Two$/s)]);
  await host.chat.retry({ conversation, turn: 3 });
  await until((turn) => answerText(turn) === 'Second, again.');
  expect(server.chats.at(-1).raw).toBe(server.chats.at(-2).raw);
  expect((await state()).turns.map(({ replaced }) => replaced ?? false)).toEqual([false, true, true, true, false]);
});

test('after a retry the model is told of files that the replaced answer changed, and has to read them again', async () => {
  const settings = { 'ai.agent.permission': 'safe' };
  const { host, ask, id, until, sent, server, results } = await startChat({ settings });
  const write = (content) => calls(call('write_file', { path: 'a.txt', content }));
  await ask('Write it', write('first'), 'Done.');
  server.reply(write('second'), 'I must read it.');
  await host.chat.retry({ conversation: await id(), turn: 0 });
  const turn = await until(({ ending }) => ending);
  expect(sent()[0]).toMatch(/earlier attempt.*a\.txt/);
  expect([stepsOf(turn)[0].status, results()[0]]).toEqual(['failed', expect.stringMatching(/read/i)]);
});

test('trying again after a failure keeps the steps that were done', async () => {
  const { host, ask, id, until, results, server } = await startChat({ files: { 'a.txt': 'alpha\n' } });
  await ask('Go', calls(call('read_file', { path: 'a.txt' })), { status: 400, message: 'Broken' });
  server.reply('Done.');
  await host.chat.retry({ conversation: await id(), turn: 0 });
  await until(({ ending }) => ending);
  expect(results()).toEqual([expect.stringContaining('alpha')]);
});

test('a side question sees the conversation, passes the gate, and leaves no trace, even in mid-answer', async () => {
  const { host, send, until, id, state, sent, server, say } = await startChat();
  const [hold, token] = [createHold(), `ghp_${'a1B2'.repeat(9)}`];
  await send('Work', { steps: ['Working', hold] }, 'An aside.');
  await until((turn) => answerText(turn) === 'Working');
  let aside = emptyConversation('aside');
  const onProgress = (event) => {
    aside = reduceConversation(aside, event);
  };
  await host.chat.askAside({ conversation: await id(), text: `Is ${token} safe?` }, { onProgress });
  expect(sent()).toEqual(['Work', 'Working', 'Is [redacted] safe?']);
  expect([answerText(aside.turns[0]), server.chats[1].body.tools]).toEqual(['An aside.', undefined]);

  hold.release();
  await until(({ ending }) => ending);
  await say('Next', 'Yes.');
  expect([sent(), endings(await state())]).toEqual([
    ['Work', 'Working', 'Next'],
    ['end_turn', 'end_turn'],
  ]);
});

test("a side question is shown the steps' results as text", async () => {
  const { host, ask, id, sent, server } = await startChat({ files: { 'a.txt': 'alpha\n' } });
  await ask('Go', calls(call('read_file', { path: 'a.txt' })), 'Read.', 'An aside.');
  await host.chat.askAside({ conversation: await id(), text: 'What was in it?' });
  expect(sent().slice(1, 3)).toEqual([expect.stringContaining('Called read_file'), expect.stringContaining('alpha')]);
  expect(server.chats.at(-1).raw).not.toContain('tool_call');
});
