import { resolve } from 'node:path';
import { ask, createContext, type HostContext, listTools } from '@codalus/host';
import {
  answerText,
  attachmentName,
  CodalusError,
  type ContextReport,
  type ConversationEvent,
  displayPath,
  type Ending,
  INCOMPLETE_REASONS,
  isUnfinished,
  joinPath,
  redactionsNote,
  type Step,
  stepName,
  stepsOf,
  type Turn,
  visibleText,
} from '@codalus/protocol';
import { toContractPath } from '@codalus/system';
import { hasTerminal } from '../ask/prompt.ts';
import { inert, tell } from '../ask/terminal.ts';
import { limitsOf, TOOL_HELP, toolOptions } from '../ask/tool-options.ts';
import { parseOptions, SHARED_HELP, usageError } from '../options.ts';
import { hostOptionsOf } from '../workspace.ts';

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

function tellContext({ attachments, leftOut, redactions }: ContextReport): void {
  for (const part of attachments) {
    const cut = part.cut ? ` (cut: only the start of its ${part.fullLength} characters)` : '';
    tell(`Sent: ${attachmentName(part)}${cut}`);
  }
  for (const { label, reason } of leftOut) tell(`Not sent: ${label} (${reason})`);
  if (leftOut.some(({ reason }) => /\btrusted\b/.test(reason))) tell('Add --trust to trust the folder for this run.');
  if (redactions > 0) tell(redactionsNote(redactions));
}

function stepLine(folder: string, step: Step): string {
  const outcome = step.outcome ? `: ${step.outcome}` : '';
  return `[${step.status === 'completed' ? 'done' : step.status}] ${visibleText(stepName(folder, step))}${outcome}`.replaceAll(
    '\n',
    ' ',
  );
}

function createPrinter(folder: string, streams: boolean): (event: ConversationEvent) => void {
  const steps = new Map<string, Step>();
  let inMidLine = false;
  let halfCharacter = '';
  const endLine = (): void => {
    if (inMidLine) process.stdout.write('\n');
    process.stdout.uncork();
    inMidLine = false;
  };
  /** Once it has ended. `lead` names the subagent that took it. */
  function tellStep(event: ConversationEvent, lead: string): void {
    if (event.type !== 'tool_call' && event.type !== 'tool_call_update') return;
    endLine();
    const change = event.type === 'tool_call' ? event.step : { id: event.id, ...event.change };
    const step = { ...steps.get(lead + change.id), ...change } as Step;
    steps.set(lead + step.id, step);
    if (change.status && !isUnfinished(step)) tell(lead + stepLine(folder, step));
  }
  return (event) => {
    if (event.type === 'agent_message_chunk' && streams && event.text !== '') {
      // A chunk can end between the two halves of a character.
      const text = halfCharacter + event.text;
      halfCharacter = /[\ud800-\udbff]$/.test(text) ? text.slice(-1) : '';
      // Chunks that arrived together go out in one write.
      if (!process.stdout.writableCorked) {
        process.stdout.cork();
        setImmediate(() => process.stdout.uncork());
      }
      process.stdout.write(inert(text.slice(0, text.length - halfCharacter.length)));
      inMidLine = !event.text.endsWith('\n');
    } else if (event.type === 'prompt_cleared') {
      tellContext(event.context);
    } else if (event.type === 'guidance') {
      endLine();
      for (const { kind, label, cut } of event.guidance.sent)
        tell(`Sent as ${kind === 'skill' ? 'a skill' : 'rules'}: ${label}${cut ? ' (cut)' : ''}`);
      for (const { label, reason } of event.guidance.leftOut) tell(`Not sent: ${label} (${reason})`);
    } else if (event.type === 'notice') {
      endLine();
      tell(event.text);
    } else if (event.type === 'tool_call' || event.type === 'tool_call_update') {
      tellStep(event, '');
    } else if (event.type === 'subagent') {
      tellStep(event.event, `  ${event.name}: `);
    } else if (event.type === 'plan') {
      for (const { content, status } of event.entries) tell(`  [${status === 'completed' ? 'x' : ' '}] ${content}`);
    } else if (event.type === 'turn_ended' || event.type === 'message_was_thought') {
      endLine();
    }
  };
}

function printJson(folder: string, turn: Turn, ending: Ending): void {
  const report = {
    answer: answerText(turn),
    model: turn.author,
    stopReason: ending.stopReason,
    error: ending.stopReason === 'error' ? { code: ending.code, message: ending.message } : undefined,
    sent: turn.context?.attachments.map(({ label, cut, redactions }) => ({ path: label, cut, redactions })) ?? [],
    notSent: turn.context?.leftOut.map(({ label, reason }) => ({ path: label, reason })) ?? [],
    redactions: turn.context?.redactions ?? 0,
    usage: turn.usage,
    steps: turn.agentMode
      ? stepsOf(turn).map(({ tool, target, locations = [], status, outcome }) => {
          return { tool, target, paths: locations.map(({ path }) => displayPath(folder, path)), status, outcome };
        })
      : undefined,
  };
  // JSON leaves the controls above 0x7e as they are, and some terminals obey them.
  const escaped = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  process.stdout.write(`${JSON.stringify(report).replace(/[\u007f-\u009f]/g, escaped)}\n`);
}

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
  const apiKey = process.env.CODALUS_API_KEY?.trim() || undefined;
  const { context, dispose } = createContext({
    ...options,
    apiKey,
    allowedHosts: values['allow-host'],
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
