import { type Approvals, type Job, refusedByLevel } from '@codalus/broker';
import type { Tool, ToolContext, ToolOutput } from '@codalus/chat';
import { cleared, type Gate } from '@codalus/gate';
import { CodalusError, count, type HarnessScript } from '@codalus/protocol';
import { parseObject } from '@codalus/providers';
import { type Invocation, nodeScript } from '@codalus/system';
import type { Sandbox } from '@codalus/system/sandbox';
import * as z from 'zod';
import { callOf, type GetCommands, outputOf } from '../tools/commands/step.ts';
import { defineTool } from '../tools/define.ts';
import { onRequest, type ToolGroup } from '../tools/on-request.ts';
import type { Shelves } from './shelves.ts';

interface HarnessParts {
  folder: string;
  gate: Gate;
  approvals: Approvals;
  shelves: Shelves;
  commands: GetCommands;
  probeSandbox: Sandbox['probe'];
}

const MOST_SCRIPTS = 20;
const LONGEST_SCRIPT = 20_000;
const LONGEST_ARGUMENTS = 8000;

/** The script is an argument, so there is no file that a command could change after its review. */
const LANGUAGES: Record<HarnessScript['language'], { title: string; invoke(script: string): Invocation }> = {
  python: { title: 'Python', invoke: (script) => ({ program: 'python3', args: ['-B', '-c', script] }) },
  javascript: { title: 'JavaScript', invoke: (script) => nodeScript('--eval', [script]) },
};

const name = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, 'expected letters, digits, _ and -');

/** Models often pass the object itself. */
const asText = (value: unknown): unknown => (typeof value === 'object' ? JSON.stringify(value) : value);

/** The user may switch it off while a request is on its way, or while a script is up for review. */
function scriptsOf({ shelves }: HarnessParts, { conversation }: ToolContext): HarnessScript[] {
  const { on, scripts } = shelves.state(conversation);
  if (on) return scripts;
  throw new CodalusError('harness-off', 'The user has switched the tool harness off.');
}

async function create(parts: HarnessParts, tool: HarnessScript, context: ToolContext): Promise<ToolOutput> {
  const { approvals, gate, shelves } = parts;
  const others = scriptsOf(parts, context).filter((each) => each.name !== tool.name);
  if (others.length >= MOST_SCRIPTS) {
    throw new CodalusError('too-many', `You have ${MOST_SCRIPTS} tools already. Replace one, by using its name.`);
  }
  if (approvals.verdict({ kind: 'command', sandboxed: true }) === 'refuse') {
    return { status: 'rejected', outcome: 'refused by the permission level', ...(await gate.clear(refusedByLevel)) };
  }
  const probe = await parts.probeSandbox();
  if (!probe.works) {
    throw new CodalusError('no-sandbox', `Tools run only in the sandbox. ${probe.reason} ${probe.fix ?? ''}`.trim());
  }

  const details = [{ type: 'text' as const, text: tool.script }];
  context.update({ status: 'pending', outcome: 'waiting for your review', details });
  const { choice } = await approvals.ask(
    {
      kind: 'confirmation',
      subagent: context.subagent,
      title: `Let the agent use its tool ${tool.name}?`,
      message:
        `The agent wrote this ${LANGUAGES[tool.language].title} script. If you allow it, the agent can run it in this ` +
        'conversation, with any arguments, without asking again. Its unsaved edits are saved before each run.\n\n' +
        "It always runs in the sandbox: it can change this folder, can't read never-sent files, and reaches allowed hosts only.",
      detail: tool.script,
      allow: 'Allow in This Conversation',
    },
    context.signal,
    context.conversation,
  );
  if (choice !== 'allow') {
    const text = cleared`The user did not allow this tool, so it was not created. Do not try it another way.`;
    return { status: 'rejected', outcome: 'rejected', text, details };
  }
  scriptsOf(parts, context);
  shelves.add(context.conversation, tool);
  const outcome = count(tool.script.trimEnd().split('\n').length, 'line');
  return { text: cleared`The user allowed it. Call it with run_tool.`, outcome, details };
}

async function run(parts: HarnessParts, wanted: string, input: string, context: ToolContext): Promise<ToolOutput> {
  const scripts = scriptsOf(parts, context);
  const tool = scripts.find((each) => each.name === wanted);
  if (!tool) {
    const known = scripts.map((each) => `${each.name} (${each.description})`).join('; ') || 'none';
    throw new CodalusError('no-tool', `You have no tool ${wanted} now. Create it first. You have: ${known}.`);
  }
  if (input.length > LONGEST_ARGUMENTS) {
    throw new CodalusError('too-long', `The arguments are over ${LONGEST_ARGUMENTS} characters. Pass a file's path.`);
  }
  const command = { ...LANGUAGES[tool.language].invoke(tool.script), cwd: parts.folder };
  const job: Job = { commands: [command], work: async (start) => void (await start(command, { input, limit: 1000 })) };
  const shown = `${tool.name} ${input}\n\n${tool.script}`;
  return outputOf(await (await parts.commands()).runReviewed(job, shown, callOf(context)));
}

/** Two fixed tools, so that a new script doesn't change the start of later requests, which providers cache. */
export function harnessTools(parts: HarnessParts): Tool[] {
  const group: ToolGroup = {
    name: cleared`harness`,
    isWanted: (conversation) => parts.shelves.state(conversation).on,
    whyOff: () => (parts.shelves.isOnAnywhere() ? undefined : 'ai.agent.harness is off'),
  };
  return onRequest(group, [
    defineTool({
      name: 'create_tool',
      kind: 'other',
      access: 'command',
      description: cleared`Write a small script as a tool of your own, for work that you will repeat in this conversation. The user reviews it once. It runs sandboxed in the workspace folder, reads its arguments as one JSON object from stdin, and prints its result. Using a name again replaces that tool.`,
      input: z.object({
        name,
        description: z.string().trim().min(1).max(500).describe('What it does, and its arguments'),
        language: z.enum(['python', 'javascript']).describe('Python 3, or Node.js with require()'),
        script: z
          .string()
          .max(LONGEST_SCRIPT)
          .refine((text) => text.trim() !== '' && !text.includes('\0'), 'expected a script, with no NUL character'),
      }),
      describe: (tool) => ({ target: tool.name }),
      run: (tool, context) => create(parts, tool, context),
    }),
    defineTool({
      name: 'run_tool',
      kind: 'execute',
      access: 'command',
      description: cleared`Run a tool that you made with create_tool, after saving your edits.`,
      // As text, since some providers refuse an object without named properties.
      input: z.object({ name, arguments: z.preprocess(asText, z.string()).optional().describe('A JSON object') }),
      describe: (call) => ({ target: [call.name, call.arguments].filter(Boolean).join(' ') }),
      async run(call, context) {
        const input = call.arguments?.trim() || '{}';
        if (!parseObject(input)) throw new CodalusError('bad-arguments', 'The arguments are not a JSON object.');
        return run(parts, call.name, input, context);
      },
    }),
  ]);
}
