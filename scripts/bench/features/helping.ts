import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { HostClient } from '@codalus/protocol';
import {
  call,
  calls,
  connectAsClaude,
  lockFilesIn,
  type ModelServer,
  scratchFolder,
  writeFiles,
} from '@codalus/testkit';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import { until, type Window } from './window.ts';

async function withSettings(host: HostClient, keys: string[], work: () => Promise<void>): Promise<void> {
  for (const key of keys) await host.settings.write({ target: 'user', key, value: true });
  await work();
  for (const key of keys) await host.settings.write({ target: 'user', key, value: false });
}

/** AI in the editor. Suggestions are not made in a file of over 2 MB. */
export async function timeWriting(time: Time, subject: Subject, { host }: Window, model: ModelServer): Promise<void> {
  await withSettings(host, ['ai.completions.enabled', 'ai.nextEdit.enabled'], async () => {
    for (const size of ['small', 'large'] as const) {
      const path = subject.path(`timing-${subject[size].replace(/.*\//, '')}`);
      writeFiles('/', { [path]: readFileSync(subject.path(subject[size])).subarray(0, 1.9e6) });
      const opened = await host.documents.open({ path });
      const baseVersion = opened.kind === 'text' ? opened.state.version : 0;
      await host.suggestions.follow({ path });
      await host.documents.edit({ path, baseVersion, edits: [{ from: 0, to: 0, insert: 'one\n' }], source: 'bench' });
      const at = { path, version: baseVersion + 1 };
      const lines = { ...at, from: 0, to: 3 };
      model.reply('<insert> two</insert>', '<old>\none\n</old>\n<new>\ntwo\n</new>', '```\ntwo\n```');
      await time(`a suggestion, ${size}`, () =>
        host.suggestions.complete({ ...at, offset: 3, wait: 0, openPaths: [] }),
      );
      await time('a next edit', () => host.suggestions.nextEdit({ ...at, offset: 3 }));
      await time('an inline edit', () => host.suggestions.rewrite({ ...lines, instructions: ['Count on.'] }));
      await time('accept it', () => host.suggestions.applyRewrite({ ...lines, code: 'two' }));
      await time('Generate Tests', () =>
        ask(host, [{ kind: 'subject', subject: 'test-conventions', id: path }], false),
      );
      const { id: conversation, turns } = await host.chat.current();
      const block = { info: '', text: 'three', closed: true };
      const apply = (): Promise<void> =>
        host.chat.proposeCode({ conversation, turn: turns.length - 1, block, caret: { path, offset: 0 } });
      await time('apply a code block', () =>
        until(
          (on) => host.review.on('changed', on),
          (review) => !review,
          apply,
        ),
      );
      await host.documents.close({ path, discard: true });
    }
  });
  subject.reset();
}

export async function timeConversations(
  time: Time,
  subject: Subject,
  { host }: Window,
  model: ModelServer,
): Promise<void> {
  const use = toolTimer(time, host, model);
  const bytes = readFileSync(subject.path(subject.large));
  await time('drop the large file into the chat', async () =>
    ask(host, [await host.attachments.addFile({ name: 'dropped.txt', bytes: bytes.toString('base64') })], false),
  );
  const skills = Array.from({ length: 100 }, (_, n) => [
    `.agents/skills/skill-${n}/SKILL.md`,
    `---\nname: skill-${n}\ndescription: Does job ${n}.\n---\n${'Take a step. '.repeat(500)}`,
  ]);
  writeFiles(subject.folder, Object.fromEntries(skills));
  await time('list 100 skills', () => host.guidance.overview({ files: [] }));
  await use('read_skill', call('read_skill', { name: 'skill-1' }));
  await use('the same again', call('read_skill', { name: 'skill-1' }));
  subject.reset();

  await host.chat.startOver();
  for (let turn = 0; turn < 30; turn++) {
    model.reply(calls(call('read_file', { path: subject.small })));
    await ask(host, [], true);
  }
  const { id: conversation } = await host.chat.current();
  await time('What Was Sent, after 30 turns with reads', () => host.chat.whatWasSent({ conversation, turn: 29 }));
  await time('a side question', () => host.chat.askAside({ conversation, text: 'Why?' }));
  await time('export', () => host.conversations.export({ id: conversation, to: `${scratchFolder()}/chat.md` }));
  await time('compact, by the model', () => host.chat.compact({ conversation, by: 'model' }));
  await host.chat.startOver();
  const sender = { conversation: (await host.chat.current()).id };
  let to: string | undefined;
  await time('list those that take messages', async () => (to = (await host.messages.addressees(sender))[0]?.name));
  model.reply(calls(call('send_message', { to, message: 'Hello.' })));
  await time('send_message', () => ask(host, [], true, `Tell @${to}`));
  while ((await host.conversations.background()).working > 0) await pause(10);
}

/** The tool harness, and pausing project code. */
export async function timeGuarded(time: Time, subject: Subject, { host }: Window, model: ModelServer): Promise<void> {
  const use = toolTimer(time, host, model);
  await withSettings(host, ['ai.agent.harness'], async () => {
    const script = "console.log('one')";
    const create = call('create_tool', { name: 'one', description: 'Says one.', language: 'javascript', script });
    await use('create_tool and run_tool', [create, call('run_tool', { name: 'one', arguments: '{}' })]);
    model.reply(calls(call('run_tool', { name: 'one', arguments: '{}' })));
    await time('run_tool', () => ask(host, [], true));
  });
  const writing = (name: string) =>
    call('run_command', { command: `for n in $(seq 500); do echo $n > ${name}$n; done` });
  await use('a command that writes 500 files', writing('free'));
  await withSettings(host, ['ai.agent.pauseProjectCode'], async () => {
    await use('the same, pausing project code', writing('held'));
    let revision = '';
    await time('list what holds it', async () => (revision = (await host.pausing.current())?.revision ?? ''));
    await time('resume', () => host.pausing.resume({ revision }));
  });
  subject.reset();
}

/** Needs a page on the window. */
export async function timeClaudeCode(time: Time, subject: Subject, { host, home }: Window): Promise<void> {
  await withSettings(host, ['ai.claudeCode.ideServer'], async () => {
    await time('start the IDE server', () => host.claude.status());
    const [lock] = lockFilesIn(home);
    if (!lock) throw new Error('The IDE server has no lock file.');
    const claude = await connectAsClaude(lock);
    async function succeeds(tool: string, input?: object): Promise<void> {
      const answer = await claude.call(tool, input);
      if (/^FAILED|DIFF_REJECTED/.test(answer)) throw new Error(answer);
    }
    const stop = host.claude.on('changed', ({ diffs: [diff] }) => {
      if (diff) void host.claude.compare(diff).then(() => host.claude.decide({ id: diff.id, accept: true }));
    });
    for (const tool of ['getWorkspaceFolders', 'getOpenEditors', 'getDiagnostics'])
      await time(tool, () => succeeds(tool));
    for (const size of ['small', 'large'] as const) {
      const path = subject.path(subject[size]);
      const change = { new_file_path: path, new_file_contents: `\n${readFileSync(path, 'utf8')}`, tab_name: size };
      await time(`openDiff and Accept, ${size}`, () => succeeds('openDiff', change));
    }
    stop();
    claude.socket.close();
  });
}
