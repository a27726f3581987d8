import { existsSync, readFileSync } from 'node:fs';
import { stepsOf } from '@codalus/protocol';
import { call, calls, createHold, writeFiles } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { SAVING, savedText, startChat, type TestChat } from '../conversations/conversations.fixture.ts';
import { eventually } from '../eventually.fixture.ts';
import { checkpointsPart } from '../parts/checkpoints.ts';
import { byQuestion, firstQuestionOf, toolsOf } from './team.fixture.ts';

const spawn = (name: string, background = false) => call('spawn_subagent', { name, prompt: `Be ${name}.`, background });
const write = (path: string, content = 'new\n') => call('write_file', { path, content });
const read = (path: string) => call('read_file', { path });
const edit = (from: string, to: string) => call('edit_file', { path: 'a.txt', old_text: from, new_text: to });
const lastRequest = ({ server }: TestChat, word: string) =>
  server.chats.findLast((request) => firstQuestionOf(request).includes(word));
const SAFE = { 'ai.agent.permission': 'safe' };

const nextReview = ({ host }: TestChat) =>
  eventually(async () => (await host.review.current()) ?? Promise.reject(new Error('No review yet.')));
const endings = async (chat: TestChat) =>
  (await chat.state()).subagents?.map(({ turns }) => turns.map(({ ending }) => ending?.stopReason));

test('their edits are reviewed and reverted by name, they start no others, and their traces are saved', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const chat = await startChat({ settings: SAVING });
  const { host, folder } = chat;
  const usage = { input: 100, output: 10 };
  await chat.send(
    'Use subagents.',
    ...byQuestion({
      'Use subagents': [calls(spawn('API Work'), spawn('docs')), 'Both are done.'],
      'Be API': [
        { steps: [write('api.txt'), spawn('nested'), call('ask_question', { question: '?' })], usage },
        { steps: ['API done.'], usage },
      ],
      'Be docs': [calls(write('docs.txt')), { steps: [`Docs done. ${token}`], chunk: 7 }],
    }),
  );
  const reviewed = [];
  while (reviewed.length < 2) {
    const { id, subagent, files } = await nextReview(chat);
    expect(existsSync(files[0].path)).toBe(false);
    reviewed.push(subagent);
    await host.review.decide({ id, apply: true });
  }
  await chat.until(({ ending }) => ending);
  expect(reviewed.sort()).toEqual(['api-work', 'docs']);
  expect(chat.results()[0]).toBe('api-work: done (3 steps, 220 tokens)\n\nAPI done.\n\n(It edited api.txt.)');
  expect(toolsOf(lastRequest(chat, 'Be API')).filter((name) => /task|subagent|ask|message/.test(name))).toEqual([]);

  const conversation = await chat.id();
  expect((await host.changes.list({ conversation })).turns).toMatchObject([
    { turn: 0, files: [{ subagents: ['api-work'] }, { subagents: ['docs'] }] },
  ]);
  await host.changes.rewind({ conversation, turn: 0, subagent: 'docs' });
  const restore = await nextReview(chat);
  expect(restore.files).toMatchObject([{ path: `${folder}/docs.txt`, subagents: ['docs'] }]);
  await host.review.decide({ id: restore.id, apply: true });
  expect([existsSync(`${folder}/api.txt`), existsSync(`${folder}/docs.txt`)]).toEqual([true, false]);

  const again = await chat.restart();
  expect(savedText(again)).not.toContain(token.slice(4, 20));
  const trace = (await again.state()).subagents.find(({ name }) => name === 'api-work');
  expect(trace.turns).toMatchObject([{ question: 'Be API Work.', usage: { input: 200, output: 20 } }]);
  expect(stepsOf(trace.turns[0]).map(({ status }) => status)).toEqual(['completed', 'failed', 'failed']);
});

test('no agent changes a file that a subagent is on, nor afterwards from what it read before', async () => {
  const chat = await startChat({ files: { 'a.txt': 'one two\n' }, settings: SAFE });
  const [hasRead, hasEdited, wasRefused] = [createHold(), createHold(), createHold()];
  const first = createHold();
  await chat.send(
    'Lead subagents.',
    ...byQuestion({
      Lead: [calls(spawn('first'), spawn('second')), 'Done.'],
      'Be first': [{ steps: [first, read('a.txt'), edit('one', 'ONE')] }, { steps: [hasEdited, 'Edited.'] }],
      'Be second': [
        calls(read('a.txt')),
        { steps: [hasRead, write('a.txt'), read('a.txt'), write('a.txt'), call('delete_file', { path: 'a.txt' })] },
        { steps: [wasRefused, edit('two', 'TWO')] },
        'Edited.',
      ],
    }),
  );
  await hasRead.reached;
  first.release();
  await hasEdited.reached;
  hasRead.release();
  await wasRefused.reached;
  const held = expect.stringContaining('The subagent first is changing a.txt');
  expect(chat.results().slice(1)).toEqual([
    expect.stringContaining('has changed since'),
    expect.any(String),
    held,
    held,
  ]);
  hasEdited.release();
  await eventually(async () => expect(await endings(chat)).toContainEqual(['end_turn']));
  wasRefused.release();
  await chat.until(({ ending }) => ending);
  expect((await chat.use('read_file', { path: 'a.txt' })).text).toContain('ONE TWO');
});

test("no other agent's command changes a file that a subagent is on", async () => {
  const chat = await startChat({ settings: SAFE });
  const [lead, working] = [createHold(), createHold()];
  const run = (command: string) => call('run_command', { command });
  await chat.send(
    'Lead subagents.',
    ...byQuestion({
      Lead: [
        calls(spawn('first', true)),
        { steps: [lead, run('cat a.txt; echo lead > b.txt; rm a.txt; echo lead > a.txt')] },
        calls(call('wait_for_subagent')),
        calls(run('echo later >> a.txt')),
        'Done.',
      ],
      'Be first': [calls(write('a.txt', 'first\n'), run('echo own >> a.txt')), { steps: [working, 'Written.'] }],
    }),
  );
  await working.reached;
  lead.release();
  await chat.until((turn) => stepsOf(turn).at(2));
  expect(chat.results()[1]).toMatch(/The subagent first is changing a\.txt.*Output:\nfirst\nown\n/s);
  working.release();
  await chat.until(({ ending }) => ending);
  const texts = ['a.txt', 'b.txt'].map((name) => readFileSync(`${chat.folder}/${name}`, 'utf8'));
  expect(texts).toEqual(['first\nown\nlater\n', 'lead\n']);
});

test('in the background they are listed, awaited, steered and stopped, and the turn waits for the rest', async () => {
  const chat = await startChat({ settings: SAFE });
  const [parent, slow, stuck, steered] = [createHold(), createHold(), createHold(), createHold()];
  await chat.send(
    'Lead subagents.',
    ...byQuestion({
      Lead: [
        calls(spawn('slow', true), spawn('stuck', true)),
        {
          steps: [
            parent,
            call('wait_for_subagent', { name: 'slow', timeout_seconds: 0 }),
            call('message_subagent', { name: 'slow', message: 'Also this.' }),
            call('stop_subagent', { name: 'stuck' }),
            call('list_subagents'),
            call('stop_subagent', { name: 'nobody' }),
          ],
        },
        'I would end here.',
        'Still waiting.',
        calls(call('message_subagent', { name: 'slow', message: 'One more.' })),
        'Now done.',
      ],
      'Be slow': [{ steps: [slow] }, { steps: [steered, write('late.txt')] }, 'Slow report.', 'Second report.'],
      'Be stuck': [{ steps: [stuck] }],
    }),
  );
  await Promise.all([slow.reached, stuck.reached]);
  parent.release();
  await steered.reached;
  await chat.until((turn) => stepsOf(turn).at(7)?.status === 'in_progress');
  expect(lastRequest(chat, 'Be slow').raw).toContain('Also this.');
  expect(await lastRequest(chat, 'Be stuck').closed).toBe('aborted');

  await chat.whileBusy('steer', 'How is it going?');
  await chat.until((turn) => turn.steers && stepsOf(turn)[0]?.status === 'in_progress');
  steered.release();
  await chat.until(({ ending }) => ending);
  expect(chat.results().slice(2)).toEqual([
    expect.stringMatching(/^slow: working/),
    expect.stringContaining('in the background'),
    expect.stringMatching(/^stuck: stopped/),
    expect.stringMatching(/slow: working.*stuck: stopped|stuck: stopped.*slow: working/s),
    expect.stringContaining('no subagent named nobody'),
    expect.stringMatching(/^slow: working/),
    expect.stringMatching(/^slow: done.*Slow report.*late.txt/s),
    expect.stringMatching(/^slow: done.*Second report.$/s),
  ]);
  expect(lastRequest(chat, 'Be slow').raw).toContain('Slow report.');
  expect((await chat.host.changes.list({ conversation: await chat.id() })).turns).toMatchObject([{ turn: 1 }]);
});

test("the user stops one or all, which withdraws what they ask, and a subagent's limits are its own", async () => {
  const chat = await startChat({
    files: { 'a.txt': 'A' },
    settings: { 'ai.subagents.maxSteps': 1, 'ai.subagents.maxTokens': 1000 },
  });
  const { host } = chat;
  const ending = createHold();
  await chat.send(
    'Lead subagents.',
    ...byQuestion({
      Lead: [calls(spawn('runner'), spawn('busy'), spawn('costly')), calls(spawn('writer', true)), { steps: [ending] }],
      'Be runner': [calls(call('run_command', { command: 'touch ran.txt' }))],
      'Be busy': [calls(read('a.txt'), write('b.txt')), calls(write('b.txt')), 'So far.'],
      'Be costly': [{ steps: [read('a.txt')], usage: { input: 1000, output: 1 } }],
      'Be writer': [calls(write('b.txt'))],
    }),
  );
  await eventually(async () => expect(await host.approvals.current()).toMatchObject({ subagent: 'runner' }));
  await host.subagents.stop({ conversation: await chat.id(), name: 'runner' });
  await Promise.all([nextReview(chat), ending.reached]);
  expect(await host.approvals.current()).toBeNull();
  const results = lastRequest(chat, 'Lead').body.messages.filter(({ role }) => role === 'tool');
  expect(results.slice(0, 3).map(({ content }) => content)).toEqual([
    expect.stringContaining('The user stopped it'),
    expect.stringMatching(/^busy: incomplete.*So far.*limit of steps/s),
    expect.stringContaining('limit of tokens'),
  ]);
  await chat.stop();
  await eventually(async () => expect((await endings(chat)).at(-1)).toEqual(['cancelled']));
  expect(await host.review.current()).toBeNull();
  expect((await chat.ask('Never mind.', 'Fine.')).sections).toEqual([{ kind: 'message', text: 'Fine.' }]);
  expect([existsSync(`${chat.folder}/ran.txt`), existsSync(`${chat.folder}/b.txt`)]).toEqual([false, false]);
});

test.runIf(process.platform === 'linux')('its background command is its own, and ends with it', async () => {
  const chat = await startChat({ settings: SAFE });
  const [parent, child] = [createHold(), createHold()];
  await chat.send(
    'Lead subagents.',
    ...byQuestion({
      Lead: [
        calls(spawn('server', true)),
        { steps: [parent, call('check_terminal_state', { terminal: 'main' })] },
        'Waiting.',
        'Done.',
      ],
      'Be server': [
        calls(call('run_command', { command: 'touch up.txt; echo up; cat', interactive: true })),
        { steps: [child, 'Up.'] },
      ],
    }),
  );
  await child.reached;
  parent.release();
  await chat.until((turn) => stepsOf(turn).length === 3);
  child.release();
  await chat.until(({ ending }) => ending);
  expect(chat.results()[1]).toBe('Nothing runs in the main terminal.');
  expect(lastRequest(chat, 'Be server').raw).toMatch(/still running/i);
  await eventually(async () => expect(await chat.host.terminal.list()).toEqual([]));
  expect((await chat.host.changes.list({ conversation: await chat.id() })).turns[0].files).toMatchObject([
    { subagents: ['server'] },
  ]);
});

test('what changes while two conversations run programs is on both cards, as shared', async () => {
  const chat = await startChat();
  const { host, folder } = chat;
  const { around } = await chat.context.use(checkpointsPart);
  await around({ conversation: 'one', turn: 0 }, async () => {
    writeFiles(folder, { 'before.txt': '1' });
    await around({ conversation: 'two', turn: 3, subagent: 'tests' }, async () =>
      writeFiles(folder, { 'both.txt': '2' }),
    );
    writeFiles(folder, { 'later.txt': '3' });
  });
  const cardOf = async (conversation: string) => (await host.changes.list({ conversation })).turns[0].files;
  expect((await cardOf('one')).map(({ shared, subagents }) => [shared, subagents])).toEqual([
    [undefined, undefined],
    [true, undefined],
    [undefined, undefined],
  ]);
  expect(await cardOf('two')).toMatchObject([{ path: `${folder}/both.txt`, shared: true, subagents: ['tests'] }]);

  await host.changes.revert({ conversation: 'two', turn: 3 });
  const { id, warnings } = await nextReview(chat);
  expect(warnings).toEqual([expect.stringMatching(/both.txt.*work of another/)]);
  await host.review.decide({ id, apply: true });
  expect((await cardOf('one')).map(({ reverted }) => reverted)).toEqual([undefined, 'wholly', undefined]);
  expect(readFileSync(`${folder}/later.txt`, 'utf8')).toBe('3');
});
