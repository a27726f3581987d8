import { runtimeFiles } from '@codalus/system';
import type { HostContext } from '../context.ts';

interface AgentChat {
  /** The agent's name, for the log and for approvals. */
  agent: string;
  conversation: string;
  /** The running or latest turn, whose change card shows what a build wrote. */
  turn(): number;
  /** Closes the endpoint. */
  ended: AbortSignal;
}

type Pairs = { name: string; value: string }[];

/** The IDE's tools for one external agent, in the two forms that ACP's `session/new` takes. */
interface AgentEndpoint {
  http: { type: 'http'; name: string; url: string; headers: Pairs };
  stdio: { name: string; command: string; args: string[]; env: Pairs };
  /** What a sandbox must show for `stdio` to run. */
  readable: string[];
}

const pairsOf = (values: Record<string, string>): Pairs =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

/** It works whether or not `ai.mcpServer.enabled` is on. */
export async function openAgentEndpoint(context: HostContext, chat: AgentChat): Promise<AgentEndpoint> {
  const [{ serveOnLoopback }, { callIdeTool }, { ideTools }] = await Promise.all([
    import('@codalus/mcp/serve'),
    import('../mcp-server/call.ts'),
    import('../mcp-server/tools.ts'),
  ]);
  const { agent, conversation, ended } = chat;
  const { url, token, relay, close } = await serveOnLoopback({
    version: context.platform.version,
    tools: ideTools,
    call: (request, signal) =>
      callIdeTool(context, request, {
        name: agent,
        turn: { conversation, turn: chat.turn() },
        signal: AbortSignal.any([signal, ended]),
      }),
  });
  if (ended.aborted) close();
  else ended.addEventListener('abort', close);

  const name = 'codalus';
  const env = pairsOf({ ...relay.env, ELECTRON_RUN_AS_NODE: '1' });
  return {
    http: { type: 'http', name, url, headers: pairsOf({ Authorization: `Bearer ${token}` }) },
    stdio: { name, command: process.execPath, args: relay.args, env },
    readable: [runtimeFiles()],
  };
}
