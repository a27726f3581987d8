import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ContextRequest, ConversationState, Turn } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only tests use this file
import { type AgentOptions, type Script, startAgent, type TestAgent } from '@codalus/testkit';

export const SAVING = { 'ai.chat.saveConversations': true, 'ai.chat.autoTitles': false };

export interface TestChat extends TestAgent {
  state(): Promise<ConversationState>;
  id(): Promise<string>;
  /** A question without tools, and its whole answer. */
  say(text: string, reply: Script, context?: ContextRequest[]): Promise<Turn>;
  whileBusy(how: 'queue' | 'steer', text: string): Promise<void>;
  /** The latest request's messages, without the instructions. */
  sent(): string[];
  /** Ends this host, and starts another on the same folder and user data. */
  restart(): Promise<TestChat>;
}

export function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

export const savedFiles = ({ userDataDir }: Pick<TestChat, 'userDataDir'>): string[] =>
  filesUnder(userDataDir).filter((path) => path.endsWith('.jsonl'));
export const savedText = (chat: Pick<TestChat, 'userDataDir'>): string =>
  savedFiles(chat)
    .map((path) => readFileSync(path, 'utf8'))
    .join('');

export async function startChat(options: AgentOptions = {}): Promise<TestChat> {
  const agent = await startAgent(options);
  const { host, server, folder, userDataDir } = agent;
  const id = async (): Promise<string> => (await host.chat.current()).id;
  if (options.userDataDir)
    await host.settings.write({ target: 'user', key: 'ai.openai.endpoint', value: server.endpoint('openai') });
  return {
    ...agent,
    id,
    state: () => host.chat.current(),
    async say(text, reply, context = []) {
      server.reply(reply);
      await host.chat.send({ conversation: await id(), text, context });
      return agent.until(({ ending }) => ending);
    },
    whileBusy: async (whileBusy, text) =>
      host.chat.send({ conversation: await id(), text, context: [], agentMode: true, whileBusy }),
    sent: () => (server.chats.at(-1)?.body.messages ?? []).slice(1).map(({ content }) => String(content ?? '')),
    async restart() {
      await agent.dispose();
      return startChat({ folder, userDataDir, server: options.server });
    },
  };
}
