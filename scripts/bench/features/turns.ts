import { type ContextRequest, type HostClient, stepsOf } from '@codalus/protocol';
import { calls, type ModelServer, type ToolStep } from '@codalus/testkit';
import type { Time } from './table.ts';

/** Asks in the current conversation, and waits for the turn's end. It fails unless every step worked. */
export async function ask(
  host: HostClient,
  context: ContextRequest[],
  agentMode: boolean,
  text = 'Go on.',
): Promise<void> {
  const conversation = (await host.chat.current()).id;
  await new Promise<void>((resolve, reject) => {
    const stop = host.chat.on('appended', ({ events }) => {
      if (events.some(({ type }) => type === 'turn_ended')) resolve(stop());
    });
    host.chat.send({ conversation, text, context, agentMode }).catch(reject);
  });
  const turn = (await host.chat.current()).turns.at(-1);
  const failed = turn && stepsOf(turn).find(({ status }) => status !== 'completed');
  if (failed || turn?.ending?.stopReason !== 'end_turn') throw new Error(JSON.stringify(failed ?? turn?.ending));
}

/** Times a new conversation's turn, in which the model makes these calls one after the other. */
type UseTools = (name: string, step: ToolStep | ToolStep[], floor?: () => unknown) => Promise<void>;

export function toolTimer(time: Time, host: HostClient, model: ModelServer): UseTools {
  return async (name, step, floor) => {
    await host.chat.startOver();
    model.reply(...[step].flat().map((each) => calls(each)));
    await time(name, () => ask(host, [], true), floor);
  };
}
