import { readFileSync } from 'node:fs';
import { cleanEnvironment, jsonReply, TINY_PNG, testPlatform } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { filesUnder, SAVING, savedFiles, savedText, startChat } from '../conversations/conversations.fixture.ts';
import { eventually } from '../eventually.fixture.ts';

const server = { models: ['flux', 'talker'] };
const SECRET = 'correct-horse-battery-9731';

test('a picture is made from the cleared question alone, and stored only when asked', async () => {
  const chat = await startChat({
    server,
    files: { 'a.ts': 'const code = 1;', '.env': `TOKEN=${SECRET}`, 'old.png': 'mine' },
  });
  const { host, folder } = chat;
  const turn = await chat.say(`A sign that says ${SECRET}`, 'unused', [{ kind: 'file', path: `${folder}/a.ts` }]);
  expect(chat.server.requests.map(({ body }) => body)).toEqual([
    { model: 'flux', prompt: 'A sign that says [redacted]', response_format: 'b64_json' },
  ]);
  expect(turn.media).toEqual([{ mediaType: 'image/png', size: 70 }]);
  expect(turn.context).toMatchObject({ attachments: [], leftOut: [{ label: 'The other context' }] });
  expect(await host.output.read({ channel: 'AI' })).toMatch(/image.*flux/);
  const holdsIt = (path: string): boolean => /PNG|iVBOR/.test(readFileSync(path, 'latin1'));
  expect([...filesUnder(chat.userDataDir), ...filesUnder(folder)].filter(holdsIt)).toEqual([]);

  const place = { conversation: await chat.id(), turn: 0, index: 0 };
  await expect(host.media.save({ ...place, to: `${folder}/old.png` })).rejects.toMatchObject({ code: 'exists' });
  expect(readFileSync(`${folder}/old.png`, 'utf8')).toBe('mine');
  await host.media.save({ ...place, to: `${folder}/art/new.png` });
  await host.media.save({ ...place, to: `${folder}/old.png`, replace: true });
  for (const name of ['art/new.png', 'old.png']) expect(readFileSync(`${folder}/${name}`, 'base64')).toBe(TINY_PNG);

  await host.settings.write({ target: 'user', key: 'ai.model', value: 'talker' });
  await chat.say('And now in words', 'unused');
  expect(chat.sent()).toEqual(['And now in words']);
});

test('it is saved, forked and deleted with its conversation', async () => {
  const first = await startChat({ server, settings: SAVING });
  await first.say('A red kite', 'unused');
  await eventually(() => expect(savedText(first)).toContain('turn_ended'));
  const chat = await first.restart();
  const original = await chat.id();
  await chat.host.conversations.fork({ id: original });
  await chat.host.conversations.delete({ id: original });
  const fork = await chat.id();
  expect(await chat.host.media.read({ conversation: fork, turn: 0, index: 0 })).toEqual({ text: TINY_PNG });
  await eventually(() => expect(savedText(chat)).toContain(TINY_PNG));
  await chat.host.conversations.delete({ id: fork });
  expect(savedFiles(chat)).toEqual([]);
});

test('a result on a host that the user has not agreed to is fetched only after a yes', async () => {
  const reached = [];
  async function fetch(address): Promise<Response> {
    reached.push(address);
    return new Response(Buffer.from(TINY_PNG, 'base64'));
  }
  const url = 'https://files.example/a.png';
  const chat = await startChat({
    server: { ...server, intercept: () => jsonReply({ data: [{ url }] }) },
    platform: { ...testPlatform, environment: cleanEnvironment(), fetch },
  });
  for (const choice of ['reject', 'allow'] as const) {
    await chat.send('A red kite');
    await eventually(async () => expect(await chat.host.approvals.current()).toMatchObject({ detail: url }));
    expect(reached).toEqual([]);
    await chat.host.approvals.answer({ id: (await chat.host.approvals.current()).id, answer: { choice } });
    expect((await chat.until(({ ending }) => ending)).media?.length).toBe(choice === 'allow' ? 1 : undefined);
  }
  expect(reached).toEqual([url]);
});
