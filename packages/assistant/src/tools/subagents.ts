import type { Tool, ToolContext, ToolOutput } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import { asTitle, count } from '@codalus/protocol';
import * as z from 'zod';
import { collect, faceOf, lineOn, type Reporting } from '../subagents/reports.ts';
import type { Subagent } from '../subagents/subagent.ts';
import type { TeamOf } from '../subagents/team.ts';
import { defineTool } from './define.ts';
import { onRequest } from './on-request.ts';

interface Delegating extends Reporting {
  teamOf: TeamOf;
}

const WAIT = 'wait_for_subagent';
const STOPPED: ToolOutput = {
  status: 'failed',
  outcome: 'stopped',
  text: cleared`Stopped by the user. What a subagent had changed by then stays.`,
};

const text = z.string().trim().min(1);
const mayComeBack = ({ tools }: ToolContext): boolean => tools.some(({ name }) => name === WAIT);

/** Shows them at work until all have ended. Steering ends the wait only for a model that can take it up again. */
async function waitFor(
  parts: Delegating,
  subagents: readonly Subagent[],
  context: ToolContext,
  { isNamed = true, seconds }: { isNamed?: boolean; seconds?: number } = {},
): Promise<ToolOutput> {
  const team = parts.teamOf(context.conversation);
  const late = new AbortController();
  const timer = seconds === undefined ? undefined : setTimeout(() => late.abort(), seconds * 1000);
  const over = AbortSignal.any([
    context.signal,
    late.signal,
    ...(context.yielding && mayComeBack(context) ? [context.yielding] : []),
  ]);
  for (const each of subagents) each.workFor(context);
  let shown = '';
  while (!over.aborted && subagents.some((each) => each.state() !== 'idle')) {
    const face = faceOf(subagents);
    if (JSON.stringify(face) !== shown) context.update(face);
    shown = JSON.stringify(face);
    await team.nextChange(over);
  }
  clearTimeout(timer);
  return context.signal.aborted ? STOPPED : collect(parts, subagents, isNamed);
}

function taskTool(parts: Delegating): Tool {
  return defineTool({
    name: 'task',
    description: cleared`Have a read-only subagent investigate and report. It sees only the prompt. Calls in one reply run in parallel.`,
    kind: 'think',
    access: 'read',
    input: z.object({ prompt: text }),
    describe: ({ prompt }) => ({ target: asTitle(prompt) }),
    run({ prompt }, context) {
      context.signal.throwIfAborted();
      const subagent = parts.teamOf(context.conversation).add('task', false, context);
      subagent.tell(prompt, context);
      return waitFor(parts, [subagent], context, { isNamed: false });
    },
  });
}

function teamTools(parts: Delegating): Tool[] {
  const { gate, teamOf } = parts;
  const traits = { kind: 'think', access: 'interact' } as const;
  const named = z.object({ name: text });
  const background = z.boolean().optional().describe('Return at once, and get the report later');
  const outstanding = (conversation: string): Subagent[] =>
    teamOf(conversation)
      .members()
      .filter(({ isUnread }) => isUnread);

  async function assign(
    subagent: Subagent,
    words: string,
    inBackground: boolean | undefined,
    context: ToolContext,
  ): Promise<ToolOutput> {
    subagent.tell(words, context);
    if (!inBackground || !mayComeBack(context)) return waitFor(parts, [subagent], context);
    const said = await gate.clear(`${subagent.name} works in the background. Get its report with ${WAIT}.`);
    return { text: said.text, outcome: 'in the background' };
  }

  return [
    defineTool({
      ...traits,
      name: 'spawn_subagent',
      description: cleared`Start a subagent that can edit files and run commands, under the user's review. It sees only the prompt. Calls in one reply run in parallel. Give each its own files: one that a subagent has edited is closed to others until it ends.`,
      // Starting one changes nothing by itself, and several have to run side by side.
      access: 'read',
      input: z.object({ name: text.describe('One or two words, shown to the user'), prompt: text, background }),
      describe: ({ name, prompt }) => ({ target: asTitle(`${name}: ${prompt}`) }),
      run(input, context) {
        context.signal.throwIfAborted();
        const subagent = teamOf(context.conversation).add(input.name, true, context);
        return assign(subagent, input.prompt, input.background, context);
      },
    }),
    defineTool({
      ...traits,
      name: WAIT,
      description: cleared`Wait for a subagent's report, or without a name for all that you have yet to get. After the timeout they go on working.`,
      input: named.partial().extend({ timeout_seconds: z.number().min(0).max(86_400).optional() }),
      describe: ({ name }) => ({ target: name }),
      owed: (conversation) => (outstanding(conversation).length > 0 ? {} : undefined),
      async run({ name, timeout_seconds: seconds }, context) {
        const wanted = name ? [teamOf(context.conversation).find(name)] : outstanding(context.conversation);
        if (wanted.length === 0)
          return { text: cleared`No subagent is working, and you have all the reports.`, outcome: 'none' };
        return waitFor(parts, wanted, context, { seconds });
      },
    }),
    defineTool({
      ...traits,
      name: 'message_subagent',
      description: cleared`Steer a working subagent, or give one that has ended more to do. It remembers its earlier work.`,
      input: named.extend({ message: text, background }),
      describe: ({ name, message }) => ({ target: asTitle(`${name}: ${message}`) }),
      async run({ name, message, background: inBackground }, context) {
        const subagent = teamOf(context.conversation).find(name);
        // A report that is still unread would be lost under the next.
        const earlier =
          subagent.state() === 'idle' && subagent.isUnread ? await collect(parts, [subagent], true) : undefined;
        context.signal.throwIfAborted();
        const output = await assign(subagent, message, inBackground ?? subagent.state() !== 'idle', context);
        if (!earlier) return output;
        const sources = [...(earlier.sources ?? []), ...(output.sources ?? [])];
        return {
          ...output,
          sources,
          text: cleared`Before your message:\n${earlier.text}\n\nAfter it:\n${output.text}`,
        };
      },
    }),
    defineTool({
      ...traits,
      name: 'list_subagents',
      description: cleared`List this conversation's subagents, with how each stands.`,
      input: z.object({}),
      async run(_input, { conversation }) {
        const lines = teamOf(conversation).members().map(lineOn);
        const { text: list } = await gate.clear(lines.join('\n') || 'There are none.');
        return { text: list, outcome: count(lines.length, 'subagent'), details: [{ type: 'text', text: list }] };
      },
    }),
    defineTool({
      ...traits,
      name: 'stop_subagent',
      description: cleared`Stop a subagent and its commands. What it has changed stays.`,
      input: named,
      describe: ({ name }) => ({ target: name }),
      async run({ name }, context) {
        const subagent = teamOf(context.conversation).find(name);
        subagent.stop('agent');
        return { ...(await waitFor(parts, [subagent], context)), status: 'completed' };
      },
    }),
  ];
}

/** `task`, and on request the tools for subagents that write. */
export function subagentTools(parts: Delegating): Tool[] {
  const group = { name: cleared`subagents`, summary: cleared`parallel workers that edit`, askedBy: /\bsub[- ]?agent/i };
  return [taskTool(parts), ...onRequest(group, teamTools(parts))].map((tool) => ({ ...tool, delegates: true }));
}
