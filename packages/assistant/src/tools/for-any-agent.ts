import type { Tool, ToolOutput } from '@codalus/chat';
import type { StepFace } from '@codalus/protocol';
import type * as z from 'zod';
import { defineTool } from './define.ts';
import type { Sources } from './reading/sources.ts';

/** A tool that needs no conversation, so that the built-in agent and Codalus's MCP server can both offer it. */
export interface SharedTool<Schema extends z.ZodObject = z.ZodObject>
  extends Pick<Tool, 'name' | 'description' | 'kind' | 'access'> {
  input: Schema;
  describe?(sources: Sources, input: z.output<Schema>): Pick<StepFace, 'target' | 'locations'>;
  /** `by` names the agent to the user. */
  run(sources: Sources, input: z.output<Schema>, call: { signal: AbortSignal; by: string }): Promise<ToolOutput>;
}

export function sharedTool<Schema extends z.ZodObject>(tool: SharedTool<Schema>): SharedTool {
  return tool;
}

export function asBuiltIn(sources: Sources, tool: SharedTool): Tool {
  return defineTool({
    ...tool,
    describe: (input) => tool.describe?.(sources, input) ?? {},
    run: (input, { signal }) => tool.run(sources, input, { signal, by: 'AI Chat' }),
  });
}
