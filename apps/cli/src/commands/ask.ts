import { resolve } from 'node:path';
import { ask, createContext, type HostContext, listTools } from '@codalus/host';
import { CodalusError, type Ending, INCOMPLETE_REASONS, joinPath } from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import { createPrinter, printJson } from '../ask/printer.ts';
import { hasTerminal } from '../ask/prompt.ts';
import { inert, tell } from '../ask/terminal.ts';
import { limitsOf, TOOL_HELP, toolOptions } from '../ask/tool-options.ts';
import { parseOptions, SHARED_HELP, usageError } from '../options.ts';
import { hostOptionsOf, providerAccessOf } from '../workspace.ts';

export const help = `Usage: codalus ask [OPTIONS] QUESTION

Asks the model that you chose in Codalus, through the same gate as AI Chat. The answer streams to standard output;
what was and wasn't sent goes to standard error. Files go only from a trusted folder.

Options:
  --file PATH          Send this file too, named from the workspace (repeat it for more)
  --allow-host HOST    Agree, for this run, to send to this host (repeat it for more)
  --json               Print one JSON object at the end, with the answer and what was sent
${SHARED_HELP}

Agent mode, in a trusted folder:
  --agent              Let the model work in steps. It asks on a terminal; without one, what isn't approved is refused
  --approve KINDS      Allow these without asking: edits, commands, mcp (with commas between). Edits are saved
  --outside-sandbox    Run approved commands outside the sandbox
${TOOL_HELP}
  --with NAME          Ask the external agent ai.agents.NAME instead. It takes --approve and --outside-sandbox,
                       which then runs the agent itself outside the sandbox

CODALUS_API_KEY gives the provider's key for this run.`;

/** The fix for a failure that has one here, where there are no menus. */
function adviceFor(
  { code, message }: Extract<Ending, { stopReason: 'error' }>,
  settingsFile: string,
): string | undefined {
  const choose = '"ai.provider" ("openai", "ollama" or "anthropic")';
  // Any other reason names the file that is at fault.
  if (code === 'ai-off' && message === 'AI assistance is off.')
    return `To use AI, "ai.enabled" must be true in ${settingsFile}, with ${choose} set too.`;
  if (code === 'no-provider') return `Set ${choose} in ${settingsFile}.`;
  if (code === 'not-allowed') return `Add --allow-host HOST, or list it in network.allowedHosts in ${settingsFile}.`;
  if (code === 'no-agent') return `Connect one in Codalus, or add it to ${settingsFile}.`;
  if (code === 'no-sandbox') return 'To run the agent with all your access to files, add --outside-sandbox.';
  if (code === 'agent-sign-in') return "Sign in with the agent's own command, or in Codalus with AI: Manage Agents.";
  if (code === 'no-key' || code === 'bad-key') return 'You can also give a key in the variable CODALUS_API_KEY.';
  return undefined;
}

const agentOptions = {
  ...toolOptions,
  approve: { type: 'string', multiple: true },
  'outside-sandbox': { type: 'boolean' },
} as const;

function approvedKinds(given: string[] = []): string[] {
  const kinds = given.flatMap((list) => list.split(',')).map((kind) => kind.trim());
  const unknown = kinds.find((kind) => !['edits', 'commands', 'mcp'].includes(kind));
  if (unknown !== undefined) throw usageError(`--approve takes edits, commands and mcp, not "${unknown}".`);
  return kinds;
}

/** A mistyped name would leave its tool switched on unnoticed. Those of MCP servers aren't known yet. */
async function warnOfUnknownTools(context: HostContext, names: string[] = []): Promise<void> {
  if (names.length === 0) return;
  const known = (await listTools(context)).map(({ name }) => name);
  for (const name of names)
    if (!known.includes(name) && !name.includes('__')) tell(`Warning: there is no tool ${name} to switch off.`);
}

export async function run(args: string[], signal: AbortSignal): Promise<number> {
  const { values, positionals } = parseOptions(args, {
    file: { type: 'string', multiple: true },
    json: { type: 'boolean' },
    'allow-host': { type: 'string', multiple: true },
    agent: { type: 'boolean' },
    with: { type: 'string' },
    ...agentOptions,
  });
  const stray = Object.keys(agentOptions).find((name) => name in values);
  const isAgent = values.agent || values.with !== undefined;
  if (stray && !isAgent) throw usageError(`--${stray} goes with --agent.`);
  const unheeded = values.with !== undefined && Object.keys(toolOptions).find((name) => name in values);
  if (unheeded) throw usageError(`--${unheeded} doesn't go with --with: an external agent brings its own tools.`);
  const flags = { approve: approvedKinds(values.approve), outsideSandbox: values['outside-sandbox'] === true };
  const question = positionals.join(' ');
  if (question.trim() === '')
    throw usageError('Give a question, such as: codalus ask "What does main.ts do?" --file main.ts');

  const options = hostOptionsOf(values);
  const files = (values.file ?? []).map((path) => toContractPath(resolve(options.folder, path)));
  const { context, dispose } = createContext({
    ...options,
    ...providerAccessOf(values),
    unattended: !hasTerminal(),
  });
  try {
    if (isAgent) {
      await warnOfUnknownTools(context, values['disable-tool']);
      await (await import('../ask/attend.ts')).attend(context, flags, signal);
    }
    const agent = isAgent ? limitsOf(values) : undefined;
    const turn = await ask(context, {
      question,
      files,
      agent,
      external: values.with === undefined ? undefined : { name: values.with, ...flags },
      mayRunCommands: flags.approve.includes('commands') && !flags.outsideSandbox,
      signal,
      onEvent: createPrinter(options.folder, !values.json),
    });
    const ending = turn.ending as Ending;
    if (values.json) printJson(options.folder, turn, ending);
    if (ending.stopReason === 'end_turn') return 0;
    if (ending.stopReason !== 'error') throw new CodalusError('incomplete', INCOMPLETE_REASONS[ending.stopReason]);
    const advice = adviceFor(ending, joinPath(options.userDataDir, 'settings.json'));
    throw new CodalusError(ending.code, inert(advice ? `${ending.message}\n${advice}` : ending.message));
  } finally {
    await dispose();
  }
}
