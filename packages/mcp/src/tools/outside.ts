import { type Approvals, type Checkpoints, type Permission, refusedByLevel } from '@codalus/broker';
import { type ToolContext, type ToolOutput, withoutSecretsIn } from '@codalus/chat';
import type { Cleared, Gate } from '@codalus/gate';
import { CodalusError, codeOf, messageOf } from '@codalus/protocol';
import { unlessAborted } from '@codalus/system';
import { type NamedFiles, namedFiles, type Surroundings } from './named-files.ts';
import type { Schema } from './schema.ts';

export interface OutsideOptions extends Omit<Surroundings, 'program'> {
  approvals: Approvals;
  checkpoints: Checkpoints;
}

/** A tool that runs outside the sandbox: an MCP server's, or a plugin's. */
export interface OutsideTool {
  /** The server's name, or the plugin's. */
  owner: string;
  plugin?: boolean;
  name: string;
  description?: string;
  parameters: Schema;
  /** It runs on this machine, and so can change the folder. */
  mayWrite: boolean;
  /** Whether the user lets it run unasked. */
  isAllowed(): boolean;
  /** Fails unless it may be called now. Gives its program, where that was given folders of its own. */
  check(): Promise<Surroundings['program']>;
  send(input: Record<string, unknown>, context: ToolContext): Promise<{ text: string; failed?: boolean }>;
}

const LONGEST_RESULT = 30_000;

/** Redacts the whole text before it cuts: half a secret would pass. */
export async function clearWithin(gate: Gate, whole: Promise<{ text: Cleared }>, limit: number): Promise<Cleared> {
  const { text } = await whole;
  if (text.length <= limit) return text;
  const start = text.slice(0, limit).replace(/\p{Surrogate}$/u, '');
  return (await gate.clear(`${start}\n[${text.length - start.length} more characters left out]`)).text;
}

/** Fails unless the call may be made now. Returns the files that it names. */
async function check(tool: OutsideTool, input: unknown, options: OutsideOptions): Promise<NamedFiles> {
  const files = await namedFiles(input, { ...options, program: await tool.check() });
  const [hidden] = files.neverSent;
  if (hidden)
    throw new CodalusError('never-sent', `${hidden.name} is never sent: ${hidden.reason}. The call was not made.`);
  return files;
}

/** With a warning it asks whatever the tool's setting and the level: an agent must not widen its own reach. */
async function permit(
  { owner, plugin, name, isAllowed }: OutsideTool,
  detail: string,
  warning: string | undefined,
  { conversation, subagent, signal, update }: ToolContext,
  approvals: Approvals,
): Promise<Permission> {
  const allowed = isAllowed();
  const verdict = approvals.verdict({ kind: 'mcp', allowed }, conversation);
  if (verdict === 'refuse') return 'refused';
  if (verdict === 'ask' || warning) update({ status: 'pending' });
  if (!warning) {
    const request = { kind: 'mcp', server: owner, plugin, tool: name, arguments: detail, subagent } as const;
    return approvals.permit(request, signal, allowed, conversation);
  }
  const title = plugin ? "Call this plugin's tool?" : 'Call this MCP tool?';
  const message = `The tool ${name} of the ${plugin ? 'plugin' : 'server'} ${owner} gets these arguments, and could change a file that they name. ${warning}`;
  const { choice } = await approvals.ask(
    { kind: 'confirmation', title, message, detail, subagent },
    signal,
    conversation,
  );
  if (choice === 'cancelled') return choice;
  return choice === 'allow' ? 'allowed' : 'rejected';
}

/** Checks, asks, calls, and clears whatever comes back. */
export async function callTool(
  tool: OutsideTool,
  input: Record<string, unknown>,
  context: ToolContext,
  options: OutsideOptions,
): Promise<ToolOutput> {
  const { gate, approvals, checkpoints } = options;
  const { signal, update } = context;
  const detail = JSON.stringify(input, null, 2);
  const details = [{ type: 'text', text: detail } as const];
  update({ details });
  const { warning } = await check(tool, input, options);
  const refused = new AbortController();
  if (tool.mayWrite) checkpoints.prepare(AbortSignal.any([signal, refused.signal]));
  const permission = await permit(tool, detail, warning, context, approvals);
  if (permission !== 'allowed') refused.abort();
  if (permission === 'cancelled') throw new CodalusError('cancelled', 'Cancelled.');
  if (permission !== 'allowed') {
    const { text } = await gate.clear(
      permission === 'refused' ? refusedByLevel : 'The user rejected this call. Nothing was done.',
    );
    return { text, status: 'rejected', details };
  }

  // The user may have taken long to answer.
  const { sent: sources } = await check(tool, input, options);
  update({ status: 'in_progress' });
  const work = (): ReturnType<OutsideTool['send']> => unlessAborted(tool.send(input, context), signal);
  // Like a command, it can change the folder, which the change card then shows.
  const answer = await (tool.mayWrite ? checkpoints.around(context, work, signal) : work()).catch((error) => {
    if (codeOf(error) === 'cancelled') throw error;
    const text = tool.plugin ? messageOf(error) : `The MCP server ${tool.owner} failed. ${messageOf(error)}`;
    return { text, failed: true };
  });
  const screened = await withoutSecretsIn(gate, sources, answer.text);
  const text = await clearWithin(gate, gate.clearOutput(screened || 'The tool returned nothing.'), LONGEST_RESULT);
  return {
    text,
    sources,
    status: answer.failed ? 'failed' : 'completed',
    outcome: '',
    details: [...details, { type: 'text', text }],
  };
}
