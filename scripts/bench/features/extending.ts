import { cpSync } from 'node:fs';
import { type AgentStep, call, checkout, type ModelServer, scriptedAgent, scriptedMcpServer } from '@codalus/testkit';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import type { Window } from './window.ts';

const MANY_TOOLS = `
const properties = Object.fromEntries(['owner', 'name', 'query', 'page'].map((name) => [name, { type: 'string', description: 'The ' + name + ' to use.' }]));
on['tools/list'] = () => ({ tools: Array.from({ length: 100 }, (_, n) => tool('read' + n, { description: 'Reads a file, and returns it. '.repeat(8) + n, inputSchema: { type: 'object', properties } })) });
on['tools/call'] = ({ arguments: { name } }) => text(require('node:fs').readFileSync(name, 'utf8').repeat(200).slice(0, 2e6));`;

export async function timeMcpServers(
  time: Time,
  subject: Subject,
  { host }: Window,
  model: ModelServer,
): Promise<void> {
  const use = toolTimer(time, host, model);
  const node = (): string => subject.run(process.execPath, '-e', '0');
  await host.mcp.add({ server: 'few', entry: scriptedMcpServer(), secrets: {} });
  await time('start one with 2 tools', () => host.mcp.test({ server: 'few' }), node);
  await use('a turn with a call, first', call('few__echo', { text: 'one' }));
  await use('a turn with a call', call('few__echo', { text: 'one' }));
  await host.mcp.add({ server: 'many', entry: scriptedMcpServer(MANY_TOOLS), secrets: {} });
  await time('start one with 100 tools', () => host.mcp.test({ server: 'many' }), node);
  await use('a turn with a call, among those, first', call('few__echo', { text: 'one' }));
  await use('a turn with a call, among those', call('few__echo', { text: 'one' }));
  await use('a result of 2,000,000 characters', call('many__read0', { name: subject.path(subject.large) }));
  await time('status', () => host.mcp.status());
  const tools = Array.from({ length: 100 }, (_, n) => `read${n}`);
  await time('always allow a tool', () => host.mcp.choose({ server: 'many', tools: ['read0'], choice: 'allow' }));
  await time('turn 100 tools off', () => host.mcp.choose({ server: 'many', tools, choice: 'off' }));
  for (const enabled of [false, true])
    await time(`turn a server ${enabled ? 'on' : 'off'}`, () => host.mcp.setEnabled({ server: 'many', enabled }));
  for (const server of ['few', 'many']) await host.mcp.remove({ server });
}

export async function timePlugins(
  time: Time,
  _: Subject,
  { host, userDataDir }: Window,
  model: ModelServer,
): Promise<void> {
  const use = toolTimer(time, host, model);
  cpSync(`${checkout}resources/example-plugin`, `${userDataDir}/plugins/example`, { recursive: true });
  await time('list', () => host.plugins.list());
  await use('a turn with its tool, which starts it', call('example__count_words', { text: 'one two' }));
  await use('a turn with its tool', call('example__count_words', { text: 'one two' }));
  await use('the same, with 20,000 words', call('example__count_words', { text: 'one two '.repeat(10_000) }));
  await time('its command', () => ask(host, [], false, '/count one two'));
  await host.settings.write({ target: 'user', key: 'ai.plugins.disabled', value: ['example'] });
}

export async function timeExternalAgent(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const read = (name: string): AgentStep => ({ request: 'fs/read_text_file', params: { path: subject.path(name) } });
  const turns: Record<string, AgentStep[]> = {
    'reads a small file': [read(subject.small)],
    'reads a large file': [read(subject.large)],
    'writes through Codalus': [
      { request: 'fs/write_text_file', params: { path: subject.path('new.txt'), content: 'one\n' } },
    ],
    'writes the disk itself': [{ write: subject.path('other.txt'), text: 'one\n' }],
    'streams 5,000 pieces': Array(5000).fill({ say: 'Some words. ' }),
  };
  const agent = scriptedAgent({
    turns,
    session: { configOptions: [{ id: 'fast', name: 'Fast', type: 'boolean', currentValue: false }] },
  });
  await host.settings.write({ target: 'user', key: 'ai.agents', value: { scripted: agent.entry } });
  await time(
    'start, and a first turn',
    () => host.chat.startWith({ agent: 'scripted' }).then(() => ask(host, [], false)),
    () => subject.run(process.execPath, '-e', '0'),
  );
  await time('a turn', () => ask(host, [], false));
  for (const text of Object.keys(turns)) {
    await time(`a turn that ${text}`, async () => {
      await ask(host, [], false, text);
      const error = agent.answers().at(-1)?.error;
      if (error) throw new Error(error.message);
    });
  }
  const { id: conversation } = await host.chat.current();
  await time('change one of its options', () => host.agents.setOption({ conversation, id: 'fast', value: true }));
  for (const on of [false, true])
    await time(`turn its sandbox ${on ? 'on' : 'off'}`, () => host.agents.setSandbox({ name: 'scripted', on }));
  await time('withdraw its permissions', () => host.agents.withdrawPermissions({ name: 'scripted' }));
  await time("reset all agents' permissions", () => host.agents.resetPermissions());
  await host.chat.startWith({ agent: null });
  subject.reset();
}
