import { randomBytes } from 'node:crypto';
import { type ModelApi, scratchFolder, startModelServer, TINY_PNG, writeFiles } from '@codalus/testkit';
import { jsonReply } from '../../../packages/testkit/src/model/replies.ts';
import type { CommandLine } from './commands.ts';
import type { Subject } from './subject.ts';
import { ask } from './turns.ts';
import { inWindow } from './window.ts';

const APIS: ModelApi[] = ['openai', 'responses', 'anthropic', 'gemini', 'ollama'];
const PIECE = 'Some words. ';

const PLUGIN = {
  'plugins/timing/plugin.json': JSON.stringify({ apiVersion: 1, providers: { Timing: {} } }),
  'plugins/timing/index.mjs': `export default { providers: { Timing: {
  models: () => [{ id: 'one', contextTokens: 200000 }],
  async *answer({ messages }) {
    for (let left = Number(/Say (\\d+) pieces/.exec(messages.at(-1).text)[1]); left > 0; left--) yield '${PIECE}';
  },
} } };`,
};

/** The same turns with each API and with a plugin's provider, which are each other's floors. Then pictures and videos. */
export async function timeProviders(line: CommandLine, { folder, path, large }: Subject): Promise<void> {
  for (const api of [...APIS, 'plugin'] as const) {
    const settings =
      api === 'plugin'
        ? { 'ai.provider': 'Timing', 'ai.model': 'one', 'ai.plugins.agreed': ['timing'] }
        : line.model.settings(api);
    await inWindow(`The provider: ${api}`, line, { folder, settings }, async (time, { host, userDataDir }) => {
      writeFiles(userDataDir, PLUGIN);
      await host.plugins.list();
      for (const [name, pieces, files] of [
        ['a first answer', 1, []],
        ['an answer', 1, []],
        ['with the large file', 1, [large]],
        ['20,000 pieces', 20_000, []],
      ] as const) {
        await host.chat.startOver();
        if (api !== 'plugin') line.model.reply({ steps: Array(pieces).fill(PIECE) });
        const context = files.map((file) => ({ kind: 'file', path: path(file) }) as const);
        await time(name, () => ask(host, context, false, `Say ${pieces} pieces.`));
      }
    });
  }

  const picture = Buffer.concat([Buffer.from(TINY_PNG, 'base64'), randomBytes(2e7)]).toString('base64');
  const model = await startModelServer({
    models: ['gpt-image-1', 'sora-2'],
    intercept: ({ body }) => (body.prompt === 'Large' ? jsonReply({ data: [{ b64_json: picture }] }) : undefined),
  });
  const made = scratchFolder();
  await inWindow('Pictures and videos', { ...line, model }, { folder: made }, async (time, { host }) => {
    await time('a small picture', () => ask(host, [], false, 'Small'));
    await time('one of 20 MB', () => ask(host, [], false, 'Large'));
    const place = { conversation: (await host.chat.current()).id, turn: 1, index: 0 };
    await time('read it', () => host.media.read(place));
    await time('save it', () => host.media.save({ ...place, to: `${made}/made.png` }));
    await time('a small one after that', () => ask(host, [], false, 'Small'));
    await host.settings.write({ target: 'user', key: 'ai.model', value: 'sora-2' });
    await time('a small video, ready at the second look', () => ask(host, [], false, 'Small'));
  }).finally(model.close);
}
