import { symlinkSync } from 'node:fs';
import { type ContextRequest, stepsOf } from '@codalus/protocol';
import {
  type AgentOptions,
  call,
  calls,
  cleanEnvironment,
  createHold,
  type Files,
  scratchFolder,
  startAgent,
  testPlatform,
  writeFiles,
} from '@codalus/testkit';
import { expect, test } from 'vitest';

const SECRET = 'tr0ub4dor-and-3-Horses';
const skill = (fields: string, body: string) => `---\n${fields}\n---\n${body}\n`;

async function setUp(files: Files, own: Files = {}, options: AgentOptions = {}) {
  const home = scratchFolder(own);
  const platform = { ...testPlatform, environment: cleanEnvironment({ HOME: home }) };
  const agent = await startAgent({ files, platform, ...options });
  const system = (index = -1) => String(agent.server.chats.at(index)?.body.messages?.[0]?.content);
  /** A plain question, with these files attached. */
  async function chat(text: string, ...names: string[]) {
    agent.server.reply('Yes.');
    const context = names.map((name): ContextRequest => ({ kind: 'file', path: `${agent.folder}/${name}` }));
    await agent.host.chat.send({ conversation: (await agent.host.chat.current()).id, text, context });
    const { guidance } = await agent.until(({ ending }) => ending);
    return { ...guidance, labels: guidance?.sent.map(({ label }) => label) ?? [] };
  }
  return { ...agent, home, system, chat };
}

test("rules go in order: the user's, the folder's, those near the files in view, the conversation's", async () => {
  const { host, ask, chat, system, folder, server } = await setUp(
    {
      'AGENTS.md': `Root rule, with ${SECRET}.`,
      'CLAUDE.md': 'UNUSED',
      '.env': `PASSWORD=${SECRET}\n`,
      'app/CLAUDE.md': 'App rule.',
      'app/deep/AGENTS.md': 'Deep rule.',
      'app/deep/a.ts': '',
      'other/AGENTS.md': 'Other rule.',
      'other/b.ts': '',
    },
    { '.agents/AGENTS.md': 'Global rule.' },
  );
  await host.chat.configure({ conversation: (await host.chat.current()).id, rules: `Own rule, with ${SECRET}.` });
  expect((await chat('Hello', 'app/deep/a.ts')).labels).toEqual([
    '~/.agents/AGENTS.md',
    'AGENTS.md',
    'app/CLAUDE.md',
    'app/deep/AGENTS.md',
    'This conversation',
  ]);
  expect(system()).toMatch(/Global rule.*Root rule, with \[redacted\].*App rule.*for="app\/deep\/".*Own rule/s);

  const read = (path: string) => calls(call('read_file', { path }));
  const turn = await ask('Look', read('app/deep/a.ts'), read('other/b.ts'), 'Done.');
  expect(system(-2)).toBe(system(-3));
  expect(system(-2)).not.toContain('Other rule');
  expect(system()).toContain('Other rule');
  expect(turn.guidance?.sent).toHaveLength(6);
  expect(server.chats.map(({ raw }) => raw).join()).not.toMatch(/Horses|UNUSED/);

  writeFiles(folder, { '.codalusignore': '/AGENTS.md\n' });
  expect((await chat('Again')).leftOut).toEqual([
    { label: 'AGENTS.md', reason: expect.stringContaining('.codalusignore') },
  ]);
  expect(system()).not.toMatch(/Root rule|UNUSED/);
  await host.settings.write({ target: 'user', key: 'ai.rules.enabled', value: false });
  expect((await chat('Again')).labels).toEqual(['This conversation']);
});

test("Cursor's and Copilot's files stand in, and apply as their front matter says", async () => {
  const cursor = await setUp({
    '.cursor/rules/always.mdc': '\ufeff---\r\ndescription:\r\nglobs:\r\nalwaysApply: true\r\n---\r\nAlways.\r\n',
    '.cursor/rules/web/typed.mdc': skill('globs: *.{ts,tsx}, docs/**\nalwaysApply: false', 'Typed.'),
    '.cursor/rules/migrations.mdc': skill('description: Use when: migrating', 'Migrate.'),
    '.cursor/rules/manual.mdc': 'Manual.',
    '.github/copilot-instructions.md': 'Copilot.',
    'src/a.tsx': '',
  });
  expect((await cursor.chat('Hello')).labels).toEqual(['.cursor/rules/always.mdc']);
  expect(cursor.system()).toContain('">\nAlways.\n</rules>');
  await cursor.ask('Look', calls(call('read_file', { path: 'src/a.tsx' })), 'Done.');
  expect(cursor.system()).toMatch(/Typed\..*- \.cursor\/rules\/migrations\.mdc: Use when: migrating/s);
  expect(cursor.system()).not.toMatch(/Migrate\.|Manual\.|Copilot\./);

  const copilot = await setUp({
    '.github/copilot-instructions.md': 'Copilot.',
    '.github/instructions/python.instructions.md': skill('applyTo: "**/*.py"', 'Python.'),
    '.github/instructions/go.instructions.md': skill('applyTo: "**/*.go"', 'Go.'),
    'a.py': '',
  });
  expect((await copilot.chat('Hello', 'a.py')).labels).toEqual([
    '.github/copilot-instructions.md',
    '.github/instructions/python.instructions.md',
  ]);
});

test("an untrusted folder gives no rules and no skills, and a folder's link reaches nothing outside it", async () => {
  const files = { 'AGENTS.md': 'UNTRUSTED', '.agents/skills/a/SKILL.md': skill('description: UNTRUSTED', 'UNTRUSTED') };
  const { host, chat, server, home, folder } = await setUp(
    files,
    { '.agents/AGENTS.md': 'Global rule.', '.agents/notes.md': 'OUTSIDE' },
    { trustForRun: false },
  );
  const { labels, leftOut } = await chat('/a go');
  expect(labels).toEqual(['~/.agents/AGENTS.md']);
  expect(leftOut).toEqual([{ label: 'AGENTS.md', reason: "the folder isn't trusted (restricted mode)" }]);
  expect(await host.guidance.skills()).toEqual([]);
  expect(server.chats[0]?.raw).not.toContain('UNTRUSTED');

  await host.window.setTrust({ trusted: true });
  writeFiles(folder, { 'sub/a.ts': '' });
  symlinkSync(`${home}/.agents/notes.md`, `${folder}/sub/AGENTS.md`);
  expect((await chat('Hello', 'sub/a.ts')).leftOut?.[0]?.reason).toContain('outside the workspace');
  expect(server.chats[1]?.raw).not.toContain('OUTSIDE');
});

test('a long file is cut and says so, and the rules of the conversation stay whole', async () => {
  const { host, chat, system } = await setUp({ 'AGENTS.md': 'A long rule.\n'.repeat(10_000) });
  await host.chat.configure({ conversation: (await host.chat.current()).id, rules: 'Own rule.' });
  expect((await chat('Hello')).sent?.map(({ cut }) => Boolean(cut))).toEqual([true, false]);
  expect(system()).toMatch(/The rest is cut.*Own rule\./s);
  expect(system().length).toBeLessThan(50_000);
});

test('skills are offered by name, and load on demand or by a slash, within their own folder', async () => {
  const { host, ask, use, chat, system, server, home, folder } = await setUp(
    {
      '.agents/skills/release/SKILL.md': skill('name: release\ndescription: >\n  Cuts a\n  release.', 'Tag it.'),
      '.agents/skills/release/references/steps.md': 'Step one.',
      '.agents/skills/release/signing.key': 'HIDDEN',
      '.agents/skills/deploy/SKILL.md': skill('description: Ships.\ndisable-model-invocation: true', 'Ship it.'),
      '.agents/skills/broken/SKILL.md': 'No front matter.',
      'a.txt': 'HIDDEN',
    },
    {
      '.agents/skills/release/SKILL.md': skill('description: HIDDEN', 'HIDDEN'),
      'dotfiles/review/SKILL.md': skill('description: Use when: reviewing\n  any code', 'Be kind.'),
      'dotfiles/review/list.md': `token = "ghp_${'a1B2c3'.repeat(6)}"`,
      'dotfiles/review/.env': 'HIDDEN',
      'diary.md': 'HIDDEN',
    },
  );
  symlinkSync(`${home}/dotfiles/review`, `${home}/.agents/skills/review`);
  symlinkSync(`${home}/diary.md`, `${home}/dotfiles/review/link.md`);
  expect((await host.guidance.skills()).map(({ name }) => name)).toEqual(['deploy', 'release', 'review']);

  const turn = await ask('Hello', 'Yes.');
  expect(system()).toContain('- release: Cuts a release.\n- review: Use when: reviewing any code');
  expect(system()).not.toMatch(/Tag it|deploy/);
  expect(turn.guidance).toMatchObject({
    offered: ['release', 'review'],
    leftOut: [{ label: '.agents/skills/broken/SKILL.md', reason: expect.stringContaining('no description') }],
  });

  const read = async (name: string, path?: string) => (await use('read_skill', { name, path })).text;
  expect(await read('release')).toBe(
    'Tag it.\n\n(This skill is in .agents/skills/release. Its other files: references/steps.md.)',
  );
  expect(await read('release', 'references/steps.md')).toBe('Step one.');
  expect(await read('review')).toContain('Be kind.');
  expect(await read('review', 'list.md')).toBe('token = "[redacted]"');
  const refusals = [
    ['release', 'signing.key'],
    ['release', '../../../a.txt'],
    ['review', '.env'],
    ['review', 'link.md'],
    ['review', `${home}/diary.md`],
    ['deploy'],
  ].map(([name, path]) => call('read_skill', { name, path }));
  const statuses = stepsOf(await ask('Try', calls(...refusals), 'Done.')).map(({ status }) => status);
  expect(statuses).toEqual(refusals.map(() => 'failed'));
  expect(server.chats.at(-1)?.raw).toContain('Be kind.');

  expect((await chat('/deploy to staging')).sent).toMatchObject([{ kind: 'skill', label: 'deploy' }]);
  await chat('And then?');
  expect(system()).toContain('<skill name="deploy">\nShip it.\n</skill>');
  writeFiles(folder, { '.codalusignore': 'release/\n' });
  await host.settings.write({ target: 'user', key: 'ai.skills.enabled', value: false });
  await ask('Last', 'Yes.');
  expect(server.chats.at(-1)?.raw).not.toMatch(/Tag it|Step one|"name":"read_skill","description"/);
  expect(server.chats.map(({ raw }) => raw).join()).not.toContain('HIDDEN');
});

test.each([
  ['is edited', { '.agents/skills/a/SKILL.md': skill('description: Does.', 'Second.') }, 'Second.'],
  ['is excluded', { '.codalusignore': 'a/\n' }, 'There is no skill named a.'],
  ['is renamed', { '.agents/skills/a/SKILL.md': skill('name: b\ndescription: Does.', 'First.') }, 'The skills are: b.'],
])('a skill that %s after it was offered is read as it is now', async (_, files, result) => {
  const { send, until, folder, server } = await setUp({
    '.agents/skills/a/SKILL.md': skill('description: Does.', 'First.'),
  });
  const hold = createHold();
  await send('Hello', { steps: [hold, call('read_skill', { name: 'a' })] }, 'Done.');
  await hold.reached;
  writeFiles(folder, files);
  hold.release();
  await until(({ ending }) => ending);
  expect(server.chats.at(-1)?.raw).toContain(result);
  expect(server.chats.at(-1)?.raw).not.toContain('First.');
});

test("no-break spaces and links that lead in circles do no harm, and an attached folder's own rules go", async () => {
  const { host, folder, server, until, system } = await setUp({
    '.agents/skills/pasted/SKILL.md': '---\u00a0\nname:\u00a0pasted\ndescription:\u00a0From\u202fa page.\n---\nBody.',
    '.cursor/rules/always.mdc': skill('alwaysApply:\u00a0true', 'Always.'),
    'app/AGENTS.md': 'App rule.',
  });
  for (const name of ['one', 'two']) symlinkSync('.', `${folder}/.cursor/rules/${name}`);
  expect(await host.guidance.skills()).toMatchObject([{ name: 'pasted', description: 'From a page.' }]);
  server.reply('Yes.');
  const context: ContextRequest[] = [{ kind: 'folder', path: `${folder}/app`, detail: 'summary' }];
  await host.chat.send({ conversation: (await host.chat.current()).id, text: 'Hello', context });
  expect((await until(({ ending }) => ending)).guidance?.sent).toHaveLength(2);
  expect(system()).toMatch(/Always\..*App rule\./s);
});
