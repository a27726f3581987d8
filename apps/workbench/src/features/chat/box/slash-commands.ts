import { CodalusError, parseModelReference } from '@codalus/protocol';
import { runCommand } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import { writeSetting } from '../../../core/session.ts';
import { externalAgent } from '../../agents/chat-parts.tsx';
import { aiStatus, isAiOn } from '../../ai/status.ts';
import { choosePermissionLevel, LEVELS } from '../../approvals/levels.ts';
import * as conversations from '../../conversations/actions.ts';
import { harnessCommand } from '../../harness/state.ts';
import { pluginCommands, refreshPlugins } from '../../plugins/list.ts';
import { startNewChat } from '../conversation.ts';
import { setDoctorShown } from './doctor.ts';
import { fromMcpServers } from './mcp-lists.ts';
import type { Suggestion } from './suggestions.ts';

interface SlashCommand {
  description: string;
  /** What may follow the name. In brackets, it is optional. */
  takes?: string;
  /** It means nothing to an external agent. */
  builtInOnly?: boolean;
  run(rest: string): unknown;
}

/** `NAME`, or `PROVIDER:NAME`. */
async function chooseModel(reference: string): Promise<void> {
  if (reference === '') return runCommand('ai.chooseModel');
  const providers = await host.ai.providers();
  const { provider = aiStatus()?.provider?.name, model } = parseModelReference(
    reference,
    providers.map(({ name }) => name),
  );
  const chosen = providers.find(({ name }) => name === provider);
  if (!chosen) return runCommand('ai.chooseProvider');
  await host.ai.choose({ provider: chosen.name, endpoint: chosen.endpoint, model });
}

function choosePermission(level: string): Promise<unknown> {
  if (level === '') return choosePermissionLevel();
  const levels = Object.keys(LEVELS);
  if (!levels.includes(level)) throw new CodalusError('no-level', `The permission levels are ${levels.join(', ')}.`);
  return writeSetting('ai.agent.permission', level);
}

const COMMANDS: Record<string, SlashCommand> = {
  new: { description: 'Start a new chat', run: () => startNewChat() },
  resume: { description: 'Open an earlier conversation', takes: '[words]', run: conversations.resume },
  continue: { description: 'Go back to the last conversation', run: conversations.continueLast },
  compact: { description: 'Summarise, to make room', takes: '[focus]', builtInOnly: true, run: conversations.compact },
  fork: { description: 'Go on in a copy', run: () => conversations.fork() },
  rename: { description: 'Name this conversation', takes: '[title]', run: conversations.rename },
  export: { description: 'Save it as Markdown', run: () => conversations.exportConversation() },
  model: { description: 'Choose the model', takes: '[name]', builtInOnly: true, run: chooseModel },
  effort: { description: 'How hard to think', takes: '[level]', builtInOnly: true, run: conversations.chooseEffort },
  permission: { description: 'What may go ahead unasked', takes: '[level]', run: choosePermission },
  harness: { description: 'Let the agent write tools', takes: '[on|off]', builtInOnly: true, run: harnessCommand },
  tools: { description: 'Switch tools on and off', builtInOnly: true, run: () => runCommand('tools.show') },
  usage: { description: 'Tokens and cost', run: () => runCommand('usage.show') },
  context: { description: "What fills the model's window", run: conversations.showContext },
  rules: {
    description: "This conversation's rules",
    builtInOnly: true,
    run: () => runCommand('guidance.conversationRules'),
  },
  doctor: { description: 'Check the AI set-up', run: () => setDoctorShown(true) },
  btw: { description: 'Ask on the side', takes: 'question', builtInOnly: true, run: conversations.askAside },
};

/** These act on the conversation that the window holds, so an agent's command of the same name gives way. */
const ALWAYS_OURS = ['new', 'resume', 'continue', 'fork', 'rename', 'export'];

function ownCommands(): [string, SlashCommand][] {
  const agent = externalAgent();
  const isAgents = (name: string): boolean => agent?.commands.some((command) => command.name === name) ?? false;
  return Object.entries(COMMANDS).filter(
    ([name, { builtInOnly }]) => ALWAYS_OURS.includes(name) || !agent || !(builtInOnly || isAgents(name)),
  );
}

const needsMore = ({ takes }: SlashCommand): boolean => takes !== undefined && !takes.startsWith('[');

/** Reactive: what runs this text, if it is one of Codalus's commands. Any other `/word` is sent as it is. */
export function slashCommandIn(text: string): (() => unknown) | undefined {
  const [, typed, rest = ''] = /^\/(\S+)\s*(.*)$/s.exec(text.trimEnd()) ?? [];
  const [name, command] = ownCommands().find(([each]) => each === typed) ?? [];
  if (!command) return undefined;
  return () => {
    if (needsMore(command) && rest === '')
      throw new CodalusError('no-question', `Type a ${command.takes} after /${name}.`);
    if (!command.takes && rest !== '') throw new CodalusError('usage', `/${name} takes nothing after it.`);
    return command.run(rest);
  };
}

function sentAsTyped(name: string, description: string, hint?: string): Suggestion {
  return { label: `/${name}`, description, hint, inserts: `/${name} ` };
}

async function prompts(): Promise<Suggestion[]> {
  return (await host.mcp.prompts()).map((prompt) => ({
    label: `/${prompt.name}`,
    description: prompt.description,
    hint: prompt.server,
    inserts: '',
    run: async () => (await import('../../mcp/prompts.ts')).fillPrompt(prompt),
  }));
}

async function skills(): Promise<Suggestion[]> {
  return (await host.guidance.skills()).map(({ name, description }) => sentAsTyped(name, description, 'skill'));
}

async function ofPlugins(): Promise<Suggestion[]> {
  if (!isAiOn()) return [];
  await refreshPlugins().catch(() => {});
  return pluginCommands().map(({ name, title, takes, plugin }) => sentAsTyped(name, title, takes ?? plugin));
}

/** By a run of letters in the name. Enter runs the first row, so a loose match must not be there. */
function matching(all: Suggestion[], query: string): Suggestion[] {
  const wanted = query.toLowerCase();
  const placeIn = ({ label }: Suggestion): number => label.toLowerCase().indexOf(wanted);
  const rank = (item: Suggestion): number => (item.label === `/${query}` ? 0 : placeIn(item));
  return all
    .filter((item) => placeIn(item) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .map((item) => ({ ...item, matches: Array.from(wanted, (_, at) => placeIn(item) + at) }));
}

/** The lists for one `/`, in the order shown. */
export function commandSource(): (query: string) => Promise<Suggestion[]>[] {
  const own = ownCommands().map(([name, command]): Suggestion => {
    const typed = sentAsTyped(name, command.description, command.takes);
    return needsMore(command) ? typed : { ...typed, inserts: '', completes: typed.inserts, run: () => command.run('') };
  });
  const agents = externalAgent()?.commands.map(({ name, description, hint }) => sentAsTyped(name, description, hint));
  const unlessOwn = (all: Suggestion[]): Suggestion[] =>
    all.filter((one) => !own.some(({ label }) => label === one.label));
  const named = Promise.all([ofPlugins(), agents ?? skills().catch(() => [])]).then((others) => [
    ...own,
    ...unlessOwn(others.flat()),
  ]);
  const offered = fromMcpServers({ label: 'MCP prompts…', inserts: '/' }, prompts);
  return (query) => [named, offered].map(async (list) => matching(await list, query));
}
