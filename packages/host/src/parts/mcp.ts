import { homedir } from 'node:os';
import { createMcp, type Mcp, type OutsideOptions } from '@codalus/mcp';
import { toContractPath } from '@codalus/system';
import type { HostContext } from '../context.ts';
import { approvalsPart } from './approvals.ts';
import { checkpointsPart } from './checkpoints.ts';
import { credentialsPart } from './credentials.ts';
import { gatePart } from './gate.ts';
import { networkPart } from './network.ts';
import { withPluginTools } from './plugin-tools.ts';
import { processesPart } from './processes.ts';
import { workspacePart } from './workspace.ts';

const ANNOUNCE_MILLISECONDS = 100;

/** Building it starts no server. They all stop when the host closes. Its `tools` include the plugins'. */
export async function mcpPart(context: HostContext): Promise<Mcp> {
  const { platform } = context;
  const [workspace, gate, approvals] = await Promise.all([
    context.use(workspacePart),
    context.use(gatePart),
    context.use(approvalsPart),
  ]);
  const network = (await context.use(networkPart)).for('mcp');
  const waiting = new Set<string | null>();

  /** Of a server's log, or with null of the status. A burst is announced once. */
  function announce(server: string | null): void {
    if (waiting.has(server)) return;
    waiting.add(server);
    setTimeout(() => {
      waiting.delete(server);
      if (server === null) context.emit('mcp', 'changed', null);
      else context.emit('mcp', 'logged', server);
    }, ANNOUNCE_MILLISECONDS).unref();
  }

  const outside: OutsideOptions = {
    gate,
    approvals,
    // Only a call needs them, and the page makes none.
    checkpoints: {
      around: async (...call) => (await context.use(checkpointsPart)).around(...call),
      // A failure shows in `around`.
      prepare: (signal) =>
        void context.use(checkpointsPart).then(
          ({ prepare }) => prepare(signal),
          () => {},
        ),
    },
    folder: workspace.folder,
    home: toContractPath(platform.environment?.HOME ?? homedir()),
  };
  const mcp = createMcp({
    ...outside,
    workspace,
    network,
    processes: context.use(processesPart),
    credentials: context.use(credentialsPart),
    version: platform.version,
    onChanged: () => announce(null),
    onLogged: announce,
  });
  context.onDispose(mcp.dispose);
  return {
    ...mcp,
    tools: async (signal, tell) => withPluginTools(context, outside, await mcp.tools(signal, tell), tell),
  };
}
