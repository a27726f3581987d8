import { call, calls, type ModelServer } from '@codalus/testkit';
import { FLOOD } from './editing.ts';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import type { Window } from './window.ts';

export async function timeAgentEdits(
  time: Time,
  subject: Subject,
  { host }: Window,
  model: ModelServer,
): Promise<void> {
  const use = toolTimer(time, host, model);
  const patch = (...files: string[]) =>
    call('apply_patch', { patch: `*** Begin Patch\n${files.join('')}*** End Patch` });
  for (const size of ['small', 'large'] as const) {
    const path = subject[size];
    const read = call('read_file', { path });
    await use(`read_file and apply_patch, ${size}`, [
      read,
      patch(`*** Update File: ${path}\n@@\n+\n*** End of File\n`),
    ]);
  }
  const names = Array.from({ length: 200 }, (_, index) => `made/${index}.txt`);
  await use('apply_patch that adds 200 files', patch(...names.map((name) => `*** Add File: ${name}\n+${name}\n`)));
  await use('move_file, small', call('move_file', { path: subject.small, new_path: `${subject.small}.moved` }));
  await use('move_file, those 200', call('move_file', { path: 'made', new_path: 'moved' }));
  await use('delete_file, large', call('delete_file', { path: subject.large }));
  await use('delete_file, those 200', call('delete_file', { path: 'moved' }));
  subject.reset();
}

export async function timeAgentTerminals(time: Time, _: Subject, { host }: Window, model: ModelServer): Promise<void> {
  const use = toolTimer(time, host, model);
  await use('run_command, small', call('run_command', { command: 'seq 1 10' }));
  await use('run_command, 1,000,000 lines', call('run_command', { command: FLOOD }));
  await host.chat.startOver();
  const steps = {
    'run_command, interactive': call('run_command', { command: 'sh', interactive: true }),
    terminal_input: call('terminal_input', { text: 'echo one' }),
    'terminal_input, 1,000,000 lines': call('terminal_input', { text: FLOOD }),
    check_terminal_state: call('check_terminal_state'),
    'run_command, a server': call('run_command', {
      command: 'echo http://localhost:3000/; sleep 60',
      background: true,
    }),
    stop_terminal: call('stop_terminal', { terminal: 'all' }),
  };
  for (const [name, step] of Object.entries(steps)) {
    model.reply(calls(step));
    await time(name, () => ask(host, [], true));
  }
}

export async function timeSubagents(time: Time, subject: Subject, { host }: Window, model: ModelServer): Promise<void> {
  for (const count of [1, 4]) {
    await host.chat.startOver();
    const names = Array.from({ length: count }, (_, index) => `reader${index}`);
    const reads = names.map(() => calls(call('read_file', { path: subject.small })));
    model.reply(calls(...names.map((name) => call('spawn_subagent', { name, prompt: 'Read it.' }))), ...reads);
    await time(`${count} at once, with ${count} reads`, () => ask(host, [], true, 'Use subagents.'));
  }
  await toolTimer(time, host, model)('task', call('task', { prompt: 'Read it.' }));
}
