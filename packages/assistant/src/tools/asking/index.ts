import type { Tool } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import * as z from 'zod';
import { defineTool } from '../define.ts';
import { type Fetching, fetchWebTool } from './fetch-web.ts';

export { webOver } from './public-web.ts';

function questionTool({ gate, approvals }: Fetching): Tool {
  return defineTool({
    name: 'ask_question',
    description: cleared`Ask the user something that only they can decide.`,
    kind: 'other',
    access: 'interact',
    input: z.object({ question: z.string().min(1), choices: z.array(z.string()).max(8).optional() }),
    describe: ({ question }) => ({ target: question }),
    async run(question, { conversation, signal, update }) {
      update({ status: 'pending', outcome: 'waiting for your answer' });
      const answer = await approvals.ask({ kind: 'question', ...question }, signal, conversation);
      if (answer.choice === 'reply') return { ...(await gate.clear(answer.text)), outcome: answer.text };
      const text = cleared`No answer was given. Don't make one up: go on only with what doesn't depend on it.`;
      return { text, status: 'rejected', outcome: 'not answered' };
    },
  });
}

function planTool(): Tool {
  const entry = z.object({ content: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) });
  return defineTool({
    name: 'update_plan',
    description: cleared`Show the user your whole checklist, for work of three or more steps.`,
    kind: 'think',
    access: 'interact',
    input: z.object({ entries: z.array(entry).max(50) }),
    async run({ entries }, { showPlan }) {
      showPlan(entries);
      const done = entries.filter(({ status }) => status === 'completed').length;
      return { text: cleared`The plan is shown.`, outcome: `${done} of ${entries.length} done` };
    },
  });
}

/** The tools that turn to the user, or to the web with the user's leave. */
export function askingTools(parts: Fetching): Tool[] {
  return [fetchWebTool(parts), questionTool(parts), planTool()];
}
