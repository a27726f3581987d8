import type { Agent, AgentResult, AgentTurn } from '@codalus/chat';
import type { Gate } from '@codalus/gate';
import { CodalusError, figure } from '@codalus/protocol';
import * as z from 'zod';
import type { CommandResult } from './api.ts';
import type { Plugins } from './plugins.ts';
import { pluginFailed } from './running.ts';

interface CommandOptions {
  plugins: Plugins;
  gate: Gate;
  /** The open folder, if it is trusted. */
  folder: string | undefined;
}

const LONGEST_RESULT = 200_000;
const text = z.string().max(LONGEST_RESULT);
const result: z.ZodType<CommandResult | null> = z.union([text, z.object({ prompt: text.trim().min(1) }), z.null()]);

/**
 * Answers a question that is a plugin's command, and leaves any other to the agent. A command's words stay in the
 * conversation and go to no model. Its preset goes to the agent as the question, through the gate.
 */
export async function answerWithCommands(
  agent: Agent,
  turn: AgentTurn,
  { plugins, gate, folder }: CommandOptions,
): Promise<AgentResult> {
  const [, name = '', rest = ''] = /^\/(\S+)\s*(.*)$/s.exec(turn.question.trim()) ?? [];
  const plugin = (await plugins.refresh()).find(({ manifest }) => Object.hasOwn(manifest.commands, name));
  if (!plugin) return agent.answer(turn);

  const availability = await gate.availability();
  if (!availability.on) throw new CodalusError('ai-off', availability.reason);
  turn.update({ type: 'author', name: `Plugin ${plugin.name}` });
  const task = { kind: 'command', name, input: (await gate.clear(rest)).text, folder } as const;
  const { data } = result.safeParse(await plugin.ask(task, turn.signal));
  if (data === undefined) {
    const most = figure(LONGEST_RESULT);
    throw pluginFailed(plugin.name, `A command gives a string or { prompt }, of at most ${most} characters.`);
  }
  if (data === null || typeof data === 'string') {
    turn.update({ type: 'agent_message_chunk', text: data || 'Done.' });
    return { stopReason: 'end_turn' };
  }
  const preset = data.prompt;
  turn.update({ type: 'preset', text: preset });
  return agent.answer({
    ...turn,
    question: preset,
    clearPrompt: (room, changes) => turn.clearPrompt(room, { ...changes, preset }),
  });
}
