import { readFileSync } from 'node:fs';
import type { Tool, ToolOutput } from '@codalus/chat';
import type { Approval, ApprovalAnswer, HostClient, StepChange } from '@codalus/protocol';
import { onTestFinished } from 'vitest';
import type { HostContext } from '../context.ts';
import { eventually } from '../eventually.fixture.ts';
import { commandToolsPart } from './commands.ts';

interface Started {
  host: HostClient;
  context: HostContext;
  folder: string;
  dispose(): Promise<void>;
}

interface ToolCaller extends Started {
  /** What the window was asked, in order. */
  asked: Approval[];
  /** What the steps showed while they ran. */
  updates: StepChange[];
  /** Calls a tool as the agent would. The window gives these answers in turn, and then none. */
  call(name: string, input: Record<string, unknown>, ...choices: ApprovalAnswer['choice'][]): Promise<ToolOutput>;
  stop(): void;
  endConversation(): void;
  /** Waits for a command to write this file in the workspace. */
  written(name: string): Promise<string>;
}

/** Stands in for the agent and the user on a test's host, and turns AI on. */
export async function callerOn(
  starting: Promise<Started>,
  toolsOf: (started: Started) => Tool[] | Promise<Tool[]> = ({ context }) => context.use(commandToolsPart),
): Promise<ToolCaller> {
  const started = await starting;
  onTestFinished(started.dispose);
  await started.host.settings.write({ target: 'user', key: 'ai.enabled', value: true });
  const tools = await toolsOf(started);
  const asked: Approval[] = [];
  const updates: StepChange[] = [];
  const answers: ApprovalAnswer['choice'][] = [];
  const conversation = new AbortController();
  let turn = new AbortController();

  started.host.approvals.on('changed', (approval) => {
    if (!approval) return;
    asked.push(approval);
    const choice = answers.shift();
    if (choice) void started.host.approvals.answer({ id: approval.id, answer: { choice } as ApprovalAnswer });
  });

  return {
    ...started,
    asked,
    updates,
    call(name, input, ...choices) {
      answers.push(...choices);
      turn = new AbortController();
      return (tools.find((tool) => tool.name === name) as Tool).run(input, {
        conversation: 'conversation',
        turn: 0,
        step: 'step',
        signal: turn.signal,
        ended: conversation.signal,
        seen: new Map(),
        update: (change) => updates.push(change),
        showPlan() {},
        tools: [],
        addUsage() {},
      });
    },
    stop: () => turn.abort(),
    endConversation: () => conversation.abort(),
    written: (name) =>
      eventually(() => {
        const text = readFileSync(`${started.folder}/${name}`, 'utf8');
        if (!text.endsWith('\n')) throw new Error(`${name} is still being written.`);
        return text.trim();
      }),
  };
}
