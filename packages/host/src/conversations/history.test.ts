import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { answerText, stepsOf } from '@codalus/protocol';
import { call, calls, createHold } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { eventually } from '../eventually.fixture.ts';
import { conversationsPart } from '../parts/conversations.ts';
import { workspacePart } from '../parts/workspace.ts';
import { filesUnder, SAVING, savedFiles, savedText, startChat } from './conversations.fixture.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const PICTURE = { mediaType: 'image/png', data: 'iVBORw0K' };
const titles = async (host, query) => (await host.conversations.list({ query })).map(({ title }) => title);
const written = async ({ context }) => (await context.use(conversationsPart)).history.flush();
const setSaving = (host, value) => host.settings.write({ target: 'user', key: 'ai.chat.saveConversations', value });
const plain = (value) => JSON.parse(JSON.stringify(value));

test('with history off, nothing that was said is in any file', async () => {
  const chat = await startChat({ files: { 'a.txt': 'alpha\n' }, settings: { 'ai.agent.permission': 'safe' } });
  const { host, ask, id, server, folder, userDataDir } = chat;
  await ask(
    'MARK question',
    { steps: ['MARK words', call('write_file', { path: 'b.txt', content: 'applied' })] },
    'MARK answer',
  );
  server.reply('MARK summary');
  await host.chat.compact({ conversation: await id(), by: 'model' });
  await host.conversations.rename({ id: await id(), title: 'MARK title' });
  await host.conversations.fork({ id: await id() });
  expect(await titles(host, 'mark')).toHaveLength(2);
  const next = await chat.restart();
  const files = [...filesUnder(userDataDir), ...filesUnder(folder)];
  expect(files.filter((path) => readFileSync(path, 'utf8').includes('MARK'))).toEqual([]);
  expect([await titles(next.host), (await next.state()).turns, server.chats.length]).toEqual([[], [], 3]);
});

test.each(['from the start', 'afterwards'])('saved %s, a conversation reopens whole and goes on', async (when) => {
  const settings = { ...SAVING, 'ai.agent.permission': 'safe', 'ai.chat.saveConversations': when !== 'afterwards' };
  const chat = await startChat({ files: { 'a.txt': 'alpha\n' }, settings });
  const picture = await chat.host.attachments.addFile({ name: 'a.png', bytes: '', picture: PICTURE });
  await chat.say('Typo', 'What?');
  chat.server.reply({ steps: [{ reasoning: 'Hm.' }, 'A dot.\nNo more.'], chunk: 3 });
  await chat.host.chat.resend({ conversation: await chat.id(), turn: 0, text: 'What is this?', context: [picture] });
  await chat.until(({ ending }) => ending);
  const edit = call('edit_file', { path: 'a.txt', old_text: 'alpha', new_text: 'beta' });
  await chat.ask('Change it', calls(call('read_file', { path: 'a.txt' })), calls(edit), 'Changed.');
  await chat.host.chat.configure({ conversation: await chat.id(), effort: 'low' });
  await setSaving(chat.host, true);
  const [before, lastRequest] = [await chat.state(), chat.server.chats.at(-1).body.messages];

  const next = await chat.restart();
  expect(plain({ ...(await next.state()), revision: 0 })).toEqual(plain({ ...before, revision: 0, inherited: 3 }));
  expect(await next.host.chat.picture({ conversation: before.id, turn: 1, index: 0 })).toEqual(PICTURE);
  await expect(next.host.chat.whatWasSent({ conversation: before.id, turn: 1 })).rejects.toThrow('not saved');
  await next.ask('More', 'Yes.');
  expect(next.server.chats[0].body.messages.slice(0, lastRequest.length)).toEqual(lastRequest);

  next.server.reply('Still a dot.');
  await next.host.chat.retry({ conversation: before.id, turn: 1 });
  await next.until(({ ending }) => ending);
  expect(next.server.chats[1].raw).toContain(PICTURE.data);
});

test('old conversations leave memory and can be opened again, unless they changed a file', async () => {
  const chat = await startChat({ settings: { ...SAVING, 'ai.agent.permission': 'safe' } });
  const { host, context } = chat;
  const editing = await chat.id();
  await chat.ask('Write', calls(call('write_file', { path: 'a.txt', content: 'a' })), 'Written.');
  await host.chat.startOver();
  const fruitless = await chat.id();
  await chat.ask('Edit', calls(call('edit_file', { path: 'none.txt', old_text: 'a', new_text: 'b' })), 'No such file.');
  for (let copy = 0; copy < 20; copy++) {
    await host.chat.startOver();
    await chat.say('Hello', 'Hello.');
  }
  await host.chat.startOver();
  const { open } = await context.use(conversationsPart);
  await eventually(() => expect(open.get(fruitless)).toBeUndefined());
  expect((await host.changes.list({ conversation: editing })).turns).toHaveLength(1);
  expect(open.get(editing)).toBeDefined();
  await host.conversations.open({ id: fruitless });
  expect(answerText((await chat.state()).turns[0])).toBe('No such file.');
});

test('the file only grows, is for this user alone, and holds no secret; nor does an export', async () => {
  const key = [
    '-----BEGIN PRIVATE KEY-----',
    ...Array(8).fill('MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7'),
    '-----END PRIVATE KEY-----',
  ];
  const files = {
    '.env': 'DB_PASS=Zq8vLm2xTr4wKp9s\n',
    'a.yml': `password: hunter2hunter2\nkey: |\n${key.join('\n')}\nport: 1\n`,
  };
  const chat = await startChat({ files, settings: { ...SAVING, 'ai.agent.permission': 'safe' } });
  const { host, folder } = chat;
  await chat.say(`Is ${TOKEN} or Zq8vLm2xTr4wKp9s used?`, `Not ${TOKEN}.`);
  await written(chat);
  const start = savedText(chat);
  const edit = (from, to) => calls(call('edit_file', { path: 'a.yml', old_text: from, new_text: to }));
  const steps = [
    calls(call('read_file', { path: 'a.yml' }), call('grep', { pattern: TOKEN })),
    edit('port: 1', 'port: 2'),
    edit('key: |', 'pem: |'),
  ];
  const turn = await chat.ask('Change it', ...steps, 'Changed.');
  expect(JSON.stringify(stepsOf(turn))).toMatch(/MIIEvQ.*hunter2/);
  await host.conversations.rename({ id: await chat.id(), title: `About ${TOKEN}` });
  await host.conversations.export({ id: await chat.id(), to: `${folder}/out/chat.md` });
  await written(chat);

  const markdown = readFileSync(`${folder}/out/chat.md`, 'utf8');
  for (const text of [savedText(chat), markdown]) {
    expect(text).not.toMatch(/ghp_|Zq8vLm|hunter2|MIIEvQ/);
    expect(text).toContain('+port: 2');
  }
  expect(markdown).toMatch(
    /^# About \[redacted\]\n\n## You\n\nIs \[redacted\].*## scripted-model.*- `edit_file a\.yml`.*Changed\.\n$/s,
  );
  expect(savedText(chat).startsWith(start)).toBe(true);
  const [file] = savedFiles(chat);
  if (process.platform !== 'win32')
    expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
});

test('the last conversation stays in the list when it is not to reopen', async () => {
  const chat = await startChat({ settings: { ...SAVING, 'ai.chat.reopenLast': false } });
  await chat.say('Hello', 'Hi.');
  const next = await chat.restart();
  expect((await next.state()).turns).toEqual([]);
  expect(await titles(next.host)).toContain('Hello');
});

test('a torn last line loses only itself, and what follows is kept', async () => {
  const chat = await startChat({ settings: SAVING });
  await chat.send('One', { steps: ['So far', createHold()] });
  await eventually(() => expect(savedText(chat)).toContain('So far'));
  await chat.dispose();
  appendFileSync(savedFiles(chat)[0], '{"type":"tool_call"}\nnull\n{"type":"agent_message_chunk","text":" and th');

  const second = await chat.restart();
  await second.say('Two', 'Second.');
  const { turns } = await (await second.restart()).state();
  expect(turns.map((turn) => [answerText(turn), turn.ending.stopReason])).toEqual([
    ['So far', 'interrupted'],
    ['Second.', 'end_turn'],
  ]);
  expect(savedFiles(chat)).toHaveLength(1);
});

test('saved conversations are listed, searched, renamed, forked and deleted, also once saving is off', async () => {
  const chat = await startChat({ settings: SAVING });
  await chat.say('About apples', 'They grow on trees (mostly).');
  await chat.host.chat.startOver();
  await chat.say('About pears', 'They are green.');
  await chat.host.chat.startOver();
  await written(chat);
  await setSaving(chat.host, false);

  const next = await chat.restart();
  const { host } = next;
  expect([await titles(host), (await next.state()).turns]).toEqual([['About pears', 'About apples'], []]);
  const [apples, ...others] = await host.conversations.list({ query: 'APPLES (mostly' });
  expect([apples, others]).toMatchObject([
    { saved: true, questions: 1, excerpt: expect.stringContaining('trees (mostly)') },
    [],
  ]);
  await host.conversations.rename({ id: apples.id, title: 'Fruit' });
  expect(await titles(host, 'fruit')).toEqual(['Fruit']);
  await host.conversations.fork({ id: apples.id });
  await Promise.all([host.conversations.open({ id: apples.id }), host.conversations.open({ id: apples.id })]);
  await next.say('Unsaved', 'Yes.');
  await written(next);
  expect(savedText(next)).not.toContain('Unsaved');

  await host.conversations.delete({ id: apples.id });
  expect(await titles(host)).toEqual(['About pears', 'Fruit (fork)']);
  expect(savedText(next)).not.toContain('apples');
  for (const id of [apples.id, '../../trust'])
    await expect(host.conversations.open({ id })).rejects.toMatchObject({ code: 'no-conversation' });
});

test('two windows that go on with the same conversation each keep their own', async () => {
  const first = await startChat({ settings: SAVING });
  await first.say('Shared', 'Yes.');
  await written(first);
  const second = await startChat({ folder: first.folder, userDataDir: first.userDataDir });
  await second.say('Second window', 'Two.');
  await written(second);
  await first.host.settings.write({
    target: 'user',
    key: 'ai.openai.endpoint',
    value: first.server.endpoint('openai'),
  });
  await first.say('First window', 'One.');
  await written(first);

  const { host } = await first.restart();
  expect([await titles(host, 'first'), await titles(host, 'second'), await titles(host, 'first second')]).toEqual([
    ['Shared'],
    ['Shared'],
    [],
  ]);
});

test('the model names a saved conversation once, from redacted text, and never over a name that the user gave', async () => {
  const { host, say, server, id, state } = await startChat({ settings: { 'ai.chat.saveConversations': true } });
  server.always('"Token safety"');
  await say(`Is ${TOKEN} safe?`, 'No.');
  await eventually(async () => expect((await state()).title).toBe('Token safety'));
  expect(server.chats[1].raw).toMatch(/Is \[redacted\] safe/);
  await say('Why?', 'Because.');

  await host.chat.startOver();
  await host.conversations.rename({ id: await id(), title: 'Mine' });
  await say('One', 'Yes.');
  await say('Two', 'Yes.');
  expect([await titles(host), server.chats.length]).toEqual([['Mine', 'Token safety'], 5]);
});

test('a failure to save is told once, the conversation goes on, and it is saved whole when that works again', async () => {
  const chat = await startChat({ settings: SAVING });
  const failures = [];
  chat.host.conversations.on('saveFailed', ({ message }) => failures.push(message));
  const obstacle = `${chat.userDataDir}/state/conversations`;
  mkdirSync(dirname(obstacle), { recursive: true });
  writeFileSync(obstacle, '');
  await chat.say('One', 'First.');
  await chat.say('Two', 'Second.');
  await written(chat);
  await eventually(() => expect(failures).toEqual([expect.stringContaining("Couldn't write")]));
  rmSync(obstacle);
  await chat.say('Three', 'Third.');
  expect((await (await chat.restart()).state()).turns.map(answerText)).toEqual(['First.', 'Second.', 'Third.']);
});

test('a file of format version 1 opens, and one that is newer or damaged says so and is left alone', async () => {
  const chat = await startChat({ settings: { 'ai.chat.autoTitles': false } });
  const { host, context, userDataDir, sent } = chat;
  const folder = `${userDataDir}/state/conversations/${(await context.use(workspacePart)).key}`;
  mkdirSync(folder, { recursive: true });
  copyFileSync(new URL('./version-1.jsonl', import.meta.url), `${folder}/old.jsonl`);
  writeFileSync(`${folder}/newer.jsonl`, '{"format":"codalus-conversation","version":2}\n');
  writeFileSync(`${folder}/damaged.jsonl`, '\0\0\0');
  expect((await titles(host)).sort()).toEqual([
    "A conversation that can't be read",
    'Renaming the port',
    'Saved by a newer Codalus',
  ]);
  await expect(host.conversations.open({ id: 'newer' })).rejects.toMatchObject({ code: 'newer-version' });
  await expect(host.conversations.rename({ id: 'damaged', title: 'Name' })).rejects.toMatchObject({ code: 'damaged' });

  await host.conversations.open({ id: 'old' });
  const { turns, options, queue, contextUse } = await chat.state();
  expect(turns.map((turn) => [turn.question, answerText(turn), turn.ending.stopReason, turn.replaced])).toEqual([
    ['Typo', 'What?', 'end_turn', true],
    ['What is this?', 'A dot.', 'end_turn', undefined],
    ['Change the port', 'Looking.\n\nChanged.', 'end_turn', undefined],
    ['And then?', 'Then we', 'interrupted', undefined],
  ]);
  expect(stepsOf(turns[2])).toMatchObject([{ tool: 'edit_file', status: 'completed', details: [{ added: 1 }] }]);
  expect([options, queue[0].text, contextUse.size, turns[2].compaction.by]).toEqual([
    { effort: 'low' },
    'Later',
    8000,
    'model',
  ]);
  expect(await host.chat.picture({ conversation: 'old', turn: 1, index: 0 })).toEqual(PICTURE);
  await chat.say('Go on', 'Yes.');
  expect(sent().slice(0, 2)).toEqual([expect.stringMatching(/The port is now 2\..*And then\?$/s), 'Then we']);
});

test('after reopening, a block still replaces no file that was cut or has changed since', async () => {
  const files = { 'long.txt': 'words\n'.repeat(1000), 'short.txt': 'one\n' };
  const chat = await startChat({ files, settings: { ...SAVING, 'ai.chat.maxContextCharacters': 1000 } });
  for (const name of Object.keys(files))
    await chat.say('Change it', 'So.', [{ kind: 'file', path: `${chat.folder}/${name}` }]);
  const { host, id, folder } = await chat.restart();
  const propose = async (name) =>
    host.chat.proposeCode({
      conversation: await id(),
      turn: 1,
      block: { info: `text path=${name}`, text: 'new', closed: true },
    });
  await expect(propose('long.txt')).rejects.toMatchObject({ code: 'cut' });
  await propose('short.txt');
  expect((await host.review.current()).warnings).toEqual([]);
  writeFileSync(`${folder}/short.txt`, 'two\n');
  await expect(propose('short.txt')).rejects.toThrow(/changed/);
});
