import { randomUUID } from 'node:crypto';
import { createAssistant, type ToolLimits } from '@codalus/assistant';
import { type Conversation, createConversation, type HostState } from '@codalus/chat';
import { CodalusError, emptyConversation } from '@codalus/protocol';
import type { HostContext } from '../context.ts';
import { approvalsPart } from './approvals.ts';
import { type AssistantParts, assistantPart } from './assistant.ts';
import { brokerPart } from './broker.ts';
import { checkpointsPart } from './checkpoints.ts';
import { externalAgent } from './external-agent.ts';
import { gatePart } from './gate.ts';
import { ideStatePart } from './ide-state.ts';
import { withPluginCommands } from './plugins.ts';
import { workspacePart } from './workspace.ts';

export interface ConversationStart {
  /** An external agent's name in `ai.agents`. */
  agent?: string;
  /** Where it goes on from, in place of an empty one. */
  state?: HostState;
  /** The conversation that it serves, as a subagent or a side question. */
  owner?: string;
  /** What the built-in assistant gets in place of its usual parts, such as other tools and instructions. */
  assistant?: Partial<AssistantParts>;
}

interface Chat {
  /** It is in no list and in no file. The caller disposes of it. */
  startConversation(limits?: ToolLimits, start?: ConversationStart): Conversation;
  /** Any that was started here. Throws when it has ended. */
  find(id: string): Conversation;
}

export async function chatPart(context: HostContext): Promise<Chat> {
  const [workspace, gate, broker, checkpoints, assistantParts, approvals] = await Promise.all([
    context.use(workspacePart),
    context.use(gatePart),
    context.use(brokerPart),
    context.use(checkpointsPart),
    context.use(assistantPart),
    context.use(approvalsPart),
  ]);
  const ide = context.use(ideStatePart);
  const living = new Map<string, Conversation>();

  return {
    find(id) {
      const conversation = living.get(id);
      if (conversation) return conversation;
      throw new CodalusError('no-conversation', 'That conversation has ended.');
    },
    startConversation(limits, { agent, owner, assistant, ...start } = {}) {
      const state: HostState = start.state ?? emptyConversation(randomUUID(), agent);
      const conversation = createConversation(
        {
          workspace,
          gate,
          ide,
          broker,
          owner,
          // A subagent's prompt is a model's, and only the user may point at a conversation.
          describeConversation: async (name) =>
            owner === undefined ? (await import('../messages/describing.ts')).describeConversation(context, name) : [],
          takeNews: checkpoints.takeNotices,
          createAgent() {
            const answering =
              state.agent === undefined
                ? createAssistant({ ...assistantParts(limits), ...assistant })
                : externalAgent(context, state.agent, state.id);
            return owner === undefined ? withPluginCommands(context, answering) : answering;
          },
        },
        state,
      );
      living.set(state.id, conversation);
      conversation.onEvent((event) => {
        // Work that the user steers goes on, subagents and all, and is still what the message asked for.
        if (event.type === 'user_message' && !event.steers) approvals.setUnbidden(state.id, event.from !== undefined);
      });
      conversation.ended.addEventListener('abort', () => {
        living.delete(state.id);
        checkpoints.forget(state.id);
      });
      return conversation;
    },
  };
}
