import { serveOnWebSockets, type WebSocketToolServer } from '@codalus/mcp/serve';
import { type ClaudeStatus, CodalusError, createEmitter, messageOf, type Subscribe } from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import type { HostContext } from '../context.ts';
import { callIdeTool } from '../mcp-server/call.ts';
import { gatePart } from '../parts/gate.ts';
import { processesPart } from '../parts/processes.ts';
import { workspacePart } from '../parts/workspace.ts';
import { writeLockFile } from './lock-file.ts';
import { type Selection, selectionNow } from './reading.ts';
import { claudeTools } from './tools.ts';

interface IdeServer {
  state(): Pick<ClaudeStatus, 'port' | 'problem' | 'clients'>;
  /** Starts or stops it, as the settings say now. It never rejects. */
  follow(): Promise<void>;
  sendSelection(): Promise<void>;
  mention(): Promise<void>;
  onChanged: Subscribe<void>;
}

export const CLAUDE = 'Claude Code';
/** Its tools leave nothing on a change card. */
const NO_TURN = { conversation: 'claude-code', turn: 0 };
const START = { line: 0, character: 0 };
/** Claude Code keeps the last selection until it is sent another. */
const NO_SELECTION = { text: '', selection: { start: START, end: START, isEmpty: true } };

export async function ideServerPart(context: HostContext): Promise<IdeServer> {
  const [gate, { folder, settings }] = await Promise.all([context.use(gatePart), context.use(workspacePart)]);
  const [changes, selections, changed] = [createQueue(), createQueue(), createEmitter()];
  let running: { server: WebSocketToolServer; removeLockFile(): Promise<void> } | undefined;
  let problem: string | undefined;
  let logged: string | undefined;
  let isClosed = false;

  async function start(open: string): Promise<typeof running> {
    const server = await serveOnWebSockets({
      header: 'x-claude-code-ide-authorization',
      onClientsChanged: changed.emit,
      toolset() {
        const tools = claudeTools();
        return {
          version: context.platform.version,
          tools,
          call: (request, signal) => callIdeTool(context, request, { name: CLAUDE, turn: NO_TURN, signal }, tools),
        };
      },
    });
    try {
      return {
        server,
        removeLockFile: await writeLockFile(await context.use(processesPart).environment(), open, server),
      };
    } catch (error) {
      server.close();
      throw error;
    }
  }

  async function startOrStop(): Promise<void> {
    const isWanted = !isClosed && settings.get('ai.claudeCode.ideServer') && (await gate.availability()).on;
    const before = running;
    if (isWanted && folder !== undefined) running ??= await start(folder);
    else {
      running = undefined;
      before?.server.close();
      await before?.removeLockFile();
    }
  }

  const follow = (): Promise<void> =>
    changes(async () => {
      const before = [running, problem];
      problem = await startOrStop().then(() => undefined, messageOf);
      if (before[0] !== running || before[1] !== problem) changed.emit();
    });

  const current = async (): Promise<Selection | undefined> =>
    folder === undefined ? undefined : selectionNow({ context, gate, folder }).catch(() => undefined);

  const sendSelection = (): Promise<void> =>
    selections(async () => {
      if (!running?.server.clients()) return;
      const now = await current();
      const what = now && `${now.selection.isEmpty ? 'the name of' : 'the selection in'} ${now.filePath}`;
      if (what && what !== logged) gate.log(`mcp server: ${CLAUDE} is sent ${what}`);
      logged = what;
      running?.server.notify('selection_changed', now ?? NO_SELECTION);
    });

  context.onDispose(() => {
    isClosed = true;
    return follow();
  });
  context.onDispose(settings.onChange(follow));
  context.onDispose(gate.onChanged(() => void follow().then(sendSelection)));

  return {
    state: () => ({ port: running?.server.port, problem, clients: running?.server.clients() ?? 0 }),
    follow,
    sendSelection,
    async mention() {
      const now = await current();
      if (!running?.server.clients()) throw new CodalusError('not-connected', `${CLAUDE} isn't connected.`);
      if (!now) throw new CodalusError('never-sent', 'The active file is not one that may be sent to a model.');
      const { start, end, isEmpty } = now.selection;
      const lineEnd = Math.max(start.line, end.character === 0 ? end.line - 1 : end.line);
      gate.log(`mcp server: ${CLAUDE} is sent the name of ${now.filePath}`);
      running.server.notify('at_mentioned', {
        filePath: now.filePath,
        ...(!isEmpty && { lineStart: start.line, lineEnd }),
      });
    },
    onChanged: changed.on,
  };
}
