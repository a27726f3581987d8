import type { ContextRequest } from '@codalus/protocol';
import { call, type ModelServer, type ToolStep } from '@codalus/testkit';
import { rgPath } from '@vscode/ripgrep';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import { until, type Window } from './window.ts';

export async function timeChat(time: Time, subject: Subject, { host }: Window): Promise<void> {
  const file = (name: string): ContextRequest => ({ kind: 'file', path: subject.path(name) });
  const folder: ContextRequest = { kind: 'folder', path: subject.folder };
  await time('first question', () => ask(host, [file(subject.small)], false));
  await time('next question', () => ask(host, [file(subject.small)], false));
  await time('preview the context, large file', () => host.chat.previewContext({ context: [file(subject.large)] }));
  await time('question with the large file', () => ask(host, [file(subject.large)], false));
  await time('@ mention: folders, first', () => host.attachments.folders({ query: 'te' }));
  await time('@ mention: folders, next key', () => host.attachments.folders({ query: 'tes' }));
  await time('@ mention: size of the whole folder', () => host.attachments.measure(folder));
  await time('question with the whole folder', () => ask(host, [folder], false));
  const names = subject.files.slice(-50).map((name) => name.replace(/.*\//, ''));
  await time('link 50 file names in an answer', () => host.attachments.findFiles({ names }));
  subject.change(100);
  await time('question with 100 changed files', () => ask(host, [{ kind: 'diff', of: 'uncommitted' }], false));
  subject.reset();

  await host.chat.startOver();
  await time('50 questions', async () => {
    for (let turn = 0; turn < 50; turn++) await ask(host, [file(subject.small)], false);
  });
  await time('the 51st', () => ask(host, [file(subject.small)], false));
  const { id } = await host.chat.current();
  await time('fork that 100 times', async () => {
    for (let fork = 0; fork < 100; fork++) await host.conversations.fork({ id });
  });
  await time('list conversations', () => host.conversations.list({}));
  await time('search them', () => host.conversations.list({ query: 'words' }));
  await time('reopen one', () => host.conversations.open({ id }));
  await time('usage', () => host.usage.report({}));
}

export async function timeAgent(time: Time, subject: Subject, { host }: Window, model: ModelServer): Promise<void> {
  const { small, large, word, run } = subject;
  const use = toolTimer(time, host, model);
  const ripgrep =
    (...args: string[]) =>
    (): string =>
      run(rgPath, '--hidden', '--glob=!.git', ...args, '.');
  const command = (text: string): ToolStep => call('run_command', { command: text });

  await use('read_file, first tool', call('read_file', { path: small }));
  await use('read_file, large', call('read_file', { path: large }));
  await use('list_files', call('list_files'), ripgrep('--files'));
  const pattern = small.replace(/.*\./, '**/*.');
  await use(`glob ${pattern}`, call('glob', { pattern }), ripgrep('--files', `--glob=${pattern}`));
  await use(`grep ${word}`, call('grep', { pattern: word }), ripgrep(word));
  const phrase = 'return +"[a-z]{19}"';
  await use('grep for a rare phrase of common words', call('grep', { pattern: phrase }), () =>
    run('sh', '-c', '"$0" "$1" . || true', rgPath, phrase),
  );
  subject.change(100);
  await use('git_status', call('git_status'), () => run('git', 'status'));
  await use('git_diff of 100 files', call('git_diff'), () => run('git', 'diff'));
  await use('git_log', call('git_log'), () => run('git', 'log', '-20'));
  subject.reset();
  await use('write_file', call('write_file', { path: 'new-file.txt', content: 'one\n' }));
  const edit = call('edit_file', { path: 'new-file.txt', old_text: 'one', new_text: 'two' });
  await use('read_file and edit_file', [call('read_file', { path: 'new-file.txt' }), edit]);
  await use('run_command, first', command('true'));
  await use('run_command', command('true'));
  await use('run_command, again', command('true'), () => run('git', 'status'));
  await use(
    'run_command that writes 500 files',
    command('mkdir made && for n in $(seq 500); do echo $n > made/$n; done'),
  );
  const turn = { conversation: (await host.chat.current()).id, turn: 0 };
  await time('its change card', () => host.changes.list(turn));
  await time('Rewind', () =>
    until(
      (listener) => host.changes.on('changed', listener),
      () => true,
      () => host.changes.rewind(turn),
    ),
  );
  subject.reset();
}
