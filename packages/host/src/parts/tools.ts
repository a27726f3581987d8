import { askingTools, codeGroups, editTools, moreTools, readingTools, skillTool, webOver } from '@codalus/assistant';
import type { Tool } from '@codalus/chat';
import type { HostContext } from '../context.ts';
import { approvalsPart } from './approvals.ts';
import { brokerPart } from './broker.ts';
import { commandToolsPart } from './commands.ts';
import { gatePart } from './gate.ts';
import { guidancePart } from './guidance.ts';
import { harnessToolsPart } from './harness.ts';
import { languagesPart } from './languages.ts';
import { mcpPart } from './mcp.ts';
import { networkPart } from './network.ts';
import { sourcesPart } from './sources.ts';
import { teamToolsPart } from './subagents.ts';
import { workspacePart } from './workspace.ts';

interface Tools {
  /** Codalus's own tools, in a fixed order, switched off or not. Listing them starts nothing. */
  builtIn: Tool[];
  /** The tools of the user's MCP servers, which this starts. `tell` gives the user a notice, once a turn. */
  external(signal: AbortSignal, tell: (text: string) => void): Promise<Tool[]>;
}

export async function toolsPart(context: HostContext): Promise<Tools> {
  const [workspace, gate, broker, approvals, guidance, team] = await Promise.all([
    context.use(workspacePart),
    context.use(gatePart),
    context.use(brokerPart),
    context.use(approvalsPart),
    context.use(guidancePart),
    context.use(teamToolsPart),
  ]);
  const sources = await context.use(sourcesPart);
  const editing = editTools({
    folder: workspace.folder,
    gate,
    broker,
    check: async (path, signal) => (await context.use(languagesPart)).check(path, signal),
    mayDelete: () => workspace.settings.get('ai.agent.profile') !== 'edit-only',
  });

  const own = [
    ...readingTools(sources),
    ...editing,
    ...context.use(commandToolsPart),
    ...askingTools({ gate, approvals, web: webOver((await context.use(networkPart)).for('download')) }),
    ...team,
    skillTool(guidance),
    ...codeGroups(sources),
    ...(await context.use(harnessToolsPart)),
  ];

  return {
    builtIn: [...own, moreTools(own)],

    external: async (signal, tell) => (await context.use(mcpPart)).tools(signal, tell),
  };
}
