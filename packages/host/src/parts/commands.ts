import { commandTools, createJudge } from '@codalus/assistant';
import { type CommandSources, type Commands, createCommands } from '@codalus/broker';
import type { Tool } from '@codalus/chat';
import { CodalusError } from '@codalus/protocol';
import type { HostContext } from '../context.ts';
import { approvalsPart } from './approvals.ts';
import { brokerPart } from './broker.ts';
import { checkpointsPart } from './checkpoints.ts';
import { gatePart } from './gate.ts';
import { processesPart } from './processes.ts';
import { projectVariables } from './project-environment.ts';
import { providersPart } from './providers.ts';
import { sandboxPart } from './sandbox.ts';
import { terminalsPart } from './terminals.ts';
import { workspacePart } from './workspace.ts';

const JUDGE_MILLISECONDS = 10_000;

export async function commandSources(context: HostContext): Promise<CommandSources> {
  const [workspace, gate, approvals, edits, checkpoints, sandbox, terminals, providers] = await Promise.all([
    context.use(workspacePart),
    context.use(gatePart),
    context.use(approvalsPart),
    context.use(brokerPart),
    context.use(checkpointsPart),
    context.use(sandboxPart),
    context.use(terminalsPart),
    context.use(providersPart),
  ]);
  const { folder, settings } = workspace;
  if (folder === undefined)
    throw new CodalusError('no-folder', 'Open a folder first: commands run in the open folder.');
  return {
    workspace: { ...workspace, folder },
    gate,
    approvals,
    edits,
    checkpoints,
    sandbox,
    terminals,
    processes: context.use(processesPart),
    projectVariables: () => projectVariables(context),
    judge: createJudge(gate, providers, () => settings.get('ai.agent.judgeModel')),
    judgeMilliseconds: JUDGE_MILLISECONDS,
    onTerminalOpened: (id) => context.emit('approvals', 'terminalOpened', { id }),
  };
}

/** Runs every command and build that a model asks for. */
export async function commandsPart(context: HostContext): Promise<Commands> {
  const commands = createCommands(await commandSources(context));
  context.onDispose(commands.dispose);
  return commands;
}

export function commandToolsPart(context: HostContext): Tool[] {
  return commandTools(
    () => context.use(commandsPart),
    async () => context.use((await import('./solution.ts')).solutionPart),
    async (request) => (await import('../test-reports/test-job.ts')).testJob(context, request),
  );
}
