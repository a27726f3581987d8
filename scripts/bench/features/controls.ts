import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { ConversationEvent, DebugState, HostClient } from '@codalus/protocol';
import {
  call,
  checkout,
  cleanEnvironment,
  createHold,
  type ModelServer,
  scratchFolder,
  TINY_PNG,
} from '@codalus/testkit';
import type { CommandLine } from './commands.ts';
import { INDENTATION, throughCodalus } from './language-clients.ts';
import { repeated, shellIn } from './programs.ts';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import { inWindow, until, type Window } from './window.ts';

export async function timeDocuments(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const { documents } = host;
  await time('a new untitled file', async () => documents.close({ path: await documents.createUntitled() }));
  for (const size of ['small', 'large'] as const) {
    const path = subject.path(subject[size]);
    await documents.open({ path });
    await time(`change line endings, ${size}`, () => documents.setLineEndings({ path, lineEndings: 'crlf' }));
    await time('  Revert File', () => documents.revert({ path }));
    await time('  save with another encoding', () => documents.save({ path, encoding: 'utf16le' }));
    await time('  Save As', () => documents.saveAs({ path, to: `${path}.copy` }));
    for (const each of [path, `${path}.copy`]) await documents.close({ path: each, discard: true });
  }
  subject.reset();
}

const toEvent = (host: HostClient, wanted: RegExp, start: () => Promise<unknown>): Promise<unknown> =>
  until<{ events: ConversationEvent[] }>(
    (on) => host.chat.on('appended', on),
    ({ events }) => wanted.test(JSON.stringify(events)),
    start,
  );

export async function timeChatControls(
  time: Time,
  subject: Subject,
  { host }: Window,
  model: ModelServer,
): Promise<void> {
  const { chat, changes, attachments } = host;
  await chat.startOver();
  const text = ''.padEnd(1e6, readFileSync(subject.path(subject.large), 'utf8'));
  await time('a question with 1 MB of output', async () =>
    ask(host, [await attachments.addOutput({ label: 'Output', text })], false),
  );
  await time('a question with a picture', async () => {
    const picture = { mediaType: 'image/png', data: TINY_PNG } as const;
    await ask(host, [await attachments.addFile({ name: 'a.png', bytes: TINY_PNG, picture })], false);
  });
  const { id: conversation } = await chat.current();
  const last = { conversation, turn: 1 };
  await time('Retry', () => toEvent(host, /turn_ended/, () => chat.retry(last)));
  await time('edit and resend', () => toEvent(host, /turn_ended/, () => chat.resend({ ...last, text: 'Why?' })));
  await time('compact, locally', () => chat.compact({ conversation, by: 'local' }));
  model.reply({ steps: ['Some words. ', createHold()] });
  await toEvent(host, /Some/, () => chat.send({ conversation, text: 'Go on.', context: [] }));
  await time('queue a question', () => chat.send({ conversation, text: 'Next.', context: [], whileBusy: 'queue' }));
  await time('Stop', () => toEvent(host, /turn_ended/, () => chat.stop({ conversation })));

  const command = 'mkdir made && for n in $(seq 500); do echo $n > made/$n; done';
  await toolTimer(time, host, model)('a turn that writes 500 files', call('run_command', { command }));
  const turn = { conversation: (await chat.current()).id, turn: 0 };
  const changed = (start: () => Promise<void>) => (): Promise<unknown> =>
    until((on) => changes.on('changed', on), Boolean, start);
  await time(
    'revert one',
    changed(() => changes.revert({ ...turn, path: subject.path('made/1') })),
  );
  await time(
    'revert the rest',
    changed(() => changes.revert(turn)),
  );
  await time(
    'undo that',
    changed(() => changes.undo(turn)),
  );
  subject.reset();
}

export async function timeRefactoring(line: CommandLine): Promise<void> {
  const source = (count: number): string =>
    `import { unused, shared } from './base';\n${repeated(count, (n) => `export function f${n}() { return shared(${n}); }\n`)}`;
  const folder = scratchFolder({
    'tsconfig.json': '{}',
    'base.ts': 'export const unused = 1;\nexport function shared(n: number) { return n; }\n',
    '10.ts': source(10),
    '2000.ts': source(2000),
  });
  const settings = { 'editor.formatOnSave': true };
  await inWindow('TypeScript', line, { folder, settings }, async (time, { host }) => {
    const { languages } = host;
    for (const name of ['10.ts', '2000.ts']) {
      const path = `${folder}/${name}`;
      const client = throughCodalus(host, 'typescript');
      await client.open(path).then(() => client.ask('documentSymbol'));
      const at = { path, position: { line: 1, character: 32 } };
      await time(`${name}: Go to Definition`, () => languages.places({ ...at, kind: 'definition' }));
      await time('  its callers', () => languages.calls({ ...at, direction: 'incoming' }));
      await time('  a code action, to its edit', async () => {
        const range = { start: at.position, end: at.position };
        const [offer] = await languages.actions({ path, range, only: 'source.sortImports', invoked: true });
        if (!offer) throw new Error('Nothing is offered.');
        await languages.runAction({ path, action: { ...offer.action }, asOf: offer.asOf });
      });
      await time('  Organize Imports', () => languages.tidy({ path, kind: 'organizeImports' }));
      await time('  format on save', () => languages.prepareSave({ path, indentation: INDENTATION }));
      let id = 0;
      await time('  rename', async () => ({ id } = await languages.rename({ ...at, newName: 'common' })));
      await time('  undo that', () => languages.undo({ id }));
    }
    await time('restart the server, to symbols', () =>
      languages.restart({}).then(() => languages.symbols({ path: `${folder}/2000.ts` })),
    );
  });
}

export async function timeDebugControls(line: CommandLine): Promise<void> {
  const folder = scratchFolder({
    'main.js': 'let sum = 0;\nfor (let n = 0; n < 1000; n++)\n  sum += n;\nsetInterval(() => sum++, 1);\n',
  });
  const path = `${folder}/main.js`;
  await inWindow("The debugger's other controls", line, { folder }, async (time, { host: { debug } }) => {
    let frameId = 0;
    const toStop = (start: () => Promise<void>) => async (): Promise<void> => {
      const old = (await debug.state())?.stop?.id;
      const isNew = ({ stop }: DebugState): unknown => stop && stop.id !== old;
      frameId = (await until((on) => debug.on('stateChanged', on), isNew, start)).stop?.frames[0]?.id ?? 0;
    };
    const kinds = {
      'a condition': { condition: 'n === 999' },
      'a hit count': { hitCondition: '= 1000' },
      'a log message': { logMessage: '{n}' },
    };
    for (const [name, kind] of Object.entries(kinds)) {
      await debug.stop();
      const breakpoints = [
        { id: 'loop', path, line: 3, ...kind },
        { id: 'end', path, line: 4 },
      ];
      await time(
        `start, past ${name} 1,000 times`,
        toStop(() => debug.start({ target: { file: path }, breakpoints })),
      );
    }
    await time('an expression in the Debug Console', () => debug.submit({ expression: 'sum', frameId }));
    await time('change a variable', async () => {
      const [locals] = await debug.scopes({ frameId });
      await debug.setVariable({ reference: locals?.children?.reference ?? 0, name: 'sum', value: '1' });
    });
    await debug.setBreakpoints({ breakpoints: [] });
    await debug.control({ action: 'continue' });
    await time(
      'Pause',
      toStop(() => debug.control({ action: 'pause' })),
    );
    await time('Stop', () => debug.stop());

    const waiting = spawn(process.execPath, ['--inspect-brk=127.0.0.1:0', path], { env: cleanEnvironment() });
    try {
      const [, port] = /:(\d+)\//.exec(String(await once(waiting.stderr, 'data'))) ?? [];
      if (!port) throw new Error('Node.js named no port.');
      const target = { configuration: { name: 'Attach', type: 'node', request: 'attach', port } } as const;
      await time(
        'attach, to a breakpoint',
        toStop(() => debug.start({ target, breakpoints: [{ id: 'end', path, line: 4 }] })),
      );
      await time('detach', () => debug.stop());
    } finally {
      waiting.kill('SIGKILL');
    }
  });
}

export async function timeSetup(line: CommandLine): Promise<void> {
  const folder = scratchFolder({ 'main.py': '' });
  await inWindow('Setting up', line, { folder }, async (time, { host }) => {
    const endpoint = line.model.endpoint('openai');
    const form = { name: 'Mine', api: 'openai-chat', endpoint, key: '', keyless: true } as const;
    await time('list the providers', () => host.ai.providers());
    await time("test a provider of one's own", () => host.ai.testProvider(form));
    await time('save it', () => host.ai.saveProvider(form));
    await time('list its models', () => host.ai.models({ provider: form.name, endpoint }));
    await time('check the sandbox', () => host.ai.sandbox());
    const read = (name: string): string[] => [
      name,
      readFileSync(`${checkout}resources/example-plugin/${name}`, 'utf8'),
    ];
    const files = Object.fromEntries(['plugin.json', 'index.mjs'].map(read));
    await time('install a plugin', () => host.plugins.install({ name: 'example', files }));
    await time('create a skill', () => host.guidance.createSkill({ name: 'release' }));
    await time('create launch.json', () => host.debug.launchFile({ file: `${folder}/main.py` }));
    await time('find Python environments', () => host.languages.python());
    await time(
      'git init',
      () => host.git.initialize(),
      () => shellIn(scratchFolder())('git init'),
    );
    await time('recent folders', () => host.window.recentFolders());
  });
}
