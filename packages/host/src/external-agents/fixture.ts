import type { AgentStatus, Approval, ApprovalAnswer, ContextRequest, Review, Turn } from '@codalus/protocol';
import {
  type AgentScript,
  type ScriptedAgent,
  scriptedAgent,
  startHost,
  type TestHost,
  type TestHostOptions,
  // biome-ignore lint/style/noRestrictedImports: only tests use this file
} from '@codalus/testkit';
import { expect, onTestFinished } from 'vitest';
import { eventually } from '../eventually.fixture.ts';

interface ChatOptions extends TestHostOptions {
  /** Added to the agent's entry. */
  entry?: Record<string, unknown>;
  /** Leaves the consent for the test to answer. */
  withoutConsent?: boolean;
}

export interface AgentChat extends TestHost {
  agent: ScriptedAgent;
  conversation: string;
  send(text: string, context?: ContextRequest[]): Promise<void>;
  /** Waits for the latest turn to be like this. */
  until(check: (turn: Turn) => unknown): Promise<Turn>;
  ended(): Promise<Turn>;
  ask(text: string, context?: ContextRequest[]): Promise<Turn>;
  status(): Promise<AgentStatus>;
  /** Waits for the next request, answers it, and gives it. */
  answer(answer: ApprovalAnswer): Promise<Approval>;
  decide(apply: boolean): Promise<Review>;
  /** Types into a file in an editor, at its start, without saving. */
  type(name: string, text: string): Promise<void>;
}

async function present<T>(read: () => Promise<T | null>): Promise<T> {
  return eventually(async () => {
    const value = await read();
    expect(value).not.toBeNull();
    return value as T;
  });
}

/** A real host with a real sandbox, in a chat with a scripted agent named `helper`. It ends with the test. */
export async function openAgentChat(script: AgentScript, options: ChatOptions = {}): Promise<AgentChat> {
  const { entry, withoutConsent, ...rest } = options;
  const agent = scriptedAgent(script);
  const agents = { helper: { ...agent.entry, ...entry } };
  const settings = { 'ai.enabled': true, 'ai.localServers': [], 'ai.agents': agents, ...options.settings };
  const started = await startHost({ ...rest, settings });
  onTestFinished(started.dispose);
  const { host, folder } = started;
  await host.chat.startWith({ agent: 'helper' });
  const conversation = (await host.chat.current()).id;
  host.approvals.on('changed', (approval) => {
    if (approval?.kind !== 'consent' || withoutConsent) return;
    void host.approvals.answer({ id: approval.id, answer: { choice: 'allow' } });
  });

  const chat: AgentChat = {
    ...started,
    agent,
    conversation,
    send: async (text, context = []) => host.chat.send({ conversation: (await host.chat.current()).id, text, context }),
    until: (check) =>
      eventually(async () => {
        const turn = (await host.chat.current()).turns.at(-1) as Turn;
        expect(check(turn), JSON.stringify(turn)).toBeTruthy();
        return turn;
      }),
    ended: () => chat.until(({ ending }) => ending),
    ask: (text, context) => chat.send(text, context).then(chat.ended),
    status: async () => (await host.agents.status({ conversation: (await host.chat.current()).id })) as AgentStatus,
    async answer(answer) {
      const approval = await present(async () => {
        const waiting = await host.approvals.current();
        return waiting?.kind === 'consent' && !withoutConsent ? null : waiting;
      });
      await host.approvals.answer({ id: approval.id, answer });
      return approval;
    },
    async decide(apply) {
      const review = await present(() => host.review.current());
      await host.review.decide({ id: review.id, apply });
      return review;
    },
    async type(name, text) {
      const path = `${folder}/${name}`;
      const opened = await host.documents.open({ path });
      const baseVersion = opened.kind === 'text' ? opened.state.version : 0;
      await host.documents.edit({ path, baseVersion, edits: [{ from: 0, to: 0, insert: text }], source: 'test' });
    },
  };
  return chat;
}
