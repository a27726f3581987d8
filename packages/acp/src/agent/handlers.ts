import { RequestError } from '@agentclientprotocol/sdk';
import { obstacleToAgents } from '@codalus/broker';
import { CodalusError, messageOf } from '@codalus/protocol';
import type { ClientHandlers } from '../client/index.ts';
import { readFile, writeFile } from './files.ts';
import { elicit } from './forms.ts';
import type { AgentParts } from './parts.ts';
import { askPermission } from './permissions.ts';
import type { Serving } from './serving.ts';
import type { Terminals } from './terminals.ts';

/** Why no external agent may run in this window now, if none may. */
export async function prohibition(parts: AgentParts): Promise<CodalusError | undefined> {
  const found = await obstacleToAgents(
    parts,
    "An external agent runs only in a trusted folder, and this one isn't trusted.",
  );
  if (found?.code === 'ai-off' || parts.workspace.folder !== undefined) return found;
  return new CodalusError('no-folder', 'An external agent needs an open folder.');
}

/** All that an agent can ask of the IDE. */
export function handlersFor(serving: Serving, terminals: Terminals): ClientHandlers {
  /** Refuses while no agent may run, and takes the words of every refusal through the gate. */
  function guarded<Params, Result>(serve: (params: Params) => Promise<Result>) {
    return async ({ params }: { params: Params }): Promise<Result> => {
      try {
        const obstacle = await prohibition(serving);
        if (obstacle) throw obstacle;
        return await serve(params);
      } catch (error) {
        throw new RequestError(RequestError.internalError().code, (await serving.gate.clear(messageOf(error))).text);
      }
    };
  }

  return {
    'fs/read_text_file': guarded((params) => readFile(serving, params)),
    'fs/write_text_file': guarded((params) => writeFile(serving, params)),
    'session/request_permission': guarded((params) => askPermission(serving, params)),
    'elicitation/create': guarded((params) => elicit(serving, params)),
    'terminal/create': guarded(terminals.create),
    'terminal/output': guarded(terminals.output),
    'terminal/wait_for_exit': guarded(terminals.wait),
    'terminal/kill': guarded(terminals.kill),
    'terminal/release': guarded(terminals.release),
  };
}
