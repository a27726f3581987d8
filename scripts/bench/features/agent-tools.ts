import { readFileSync } from 'node:fs';
import { askingTools } from '@codalus/assistant';
import type { Reply } from '@codalus/system';
import { call, calls, type ModelServer, startHost } from '@codalus/testkit';
import { approvalsPart } from '../../../packages/host/src/parts/approvals.ts';
import { gatePart } from '../../../packages/host/src/parts/gate.ts';
import { toolsPart } from '../../../packages/host/src/parts/tools.ts';
import { FLOOD } from './editing.ts';
import type { Subject } from './subject.ts';
import type { Time } from './table.ts';
import { ask, toolTimer } from './turns.ts';
import { agreeToAll, userDataFor, type Window } from './window.ts';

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
}

/** The tool refuses local addresses, so it gets a web that is made up: no name is resolved, and nothing connects. */
export async function timeWeb(time: Time, { path, small, large }: Subject, model: ModelServer): Promise<void> {
  const { host, context, dispose } = await startHost({ userDataDir: userDataFor(model) });
  agreeToAll(host);
  let page = '';
  async function request(): Promise<Reply> {
    const response = new Response(page, { headers: { 'content-type': 'text/html' } });
    return Object.assign(response, { discard() {} }) as Reply;
  }
  const web = { resolve: async () => [], network: { request } };
  const [gate, approvals] = [await context.use(gatePart), await context.use(approvalsPart)];
  const { builtIn } = await context.use(toolsPart);
  for (const tool of askingTools({ gate, approvals, web }))
    builtIn[builtIn.findIndex(({ name }) => name === tool.name)] = tool;
  for (const [name, file, times] of [
    ['first', small, 1],
    ['small', small, 1],
    ['large', large, 100],
  ] as const) {
    const lines = readFileSync(path(file), 'utf8').replaceAll('<', '&lt;').split('\n');
    page = lines
      .map((line, index) => `<p><a href="/${index}">${index}</a> ${line}</p>`)
      .join('')
      .repeat(times)
      .slice(0, 2e6);
    await toolTimer(
      time,
      host,
      model,
    )(`${name}, ${page.length} characters`, call('fetch_web', { url: 'https://docs.example/' }));
  }
  await dispose();
}
