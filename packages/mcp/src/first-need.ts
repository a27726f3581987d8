import type { Approvals } from '@codalus/broker';
import { codeOf } from '@codalus/protocol';
import { unlessAborted } from '@codalus/system';
import type { Editing } from './editing.ts';
import type { Server } from './server.ts';
import type { Servers, Survey } from './servers.ts';

interface NeedOptions {
  servers: Servers;
  approvals: Approvals;
  editing: Editing;
}

interface Started {
  running: Server[];
  /** A sentence about each server that should be running and isn't. */
  missing: string[];
  /** A sentence about each entry or file that isn't used. */
  skipped: string[];
}

/** How long a start may hold up the agent. The server goes on starting, and its tools come when it is ready. */
const PATIENCE_MILLISECONDS = 20_000;
const SEE_PAGE = 'See Tools > AI > MCP and Plugins > MCP Servers.';
const WORKSPACE_FILE_WARNING =
  'They run outside the sandbox, with your rights. Approve them only if you trust what the file runs. Any change to it asks again.';

/** Returns the function that starts every server that may run, side by side. */
export function createStarter({ servers, approvals, editing }: NeedOptions): (signal: AbortSignal) => Promise<Started> {
  const answered = new Set<string>();

  /** Asks once about each content of the folder's file. After a no, or a revocation, the page is the way to approve. */
  async function surveyWithConsent(signal: AbortSignal): Promise<Survey> {
    const found = await servers.survey();
    const file = found.workspaceFile;
    if (file?.approved) answered.add(file.digest);
    const waits = found.servers.some((server) => found.hindrance(server) === 'unapproved');
    if (!file || found.blocked || !waits || answered.has(file.digest)) return found;
    const { choice } = await approvals.ask(
      {
        kind: 'confirmation',
        title: "Use This Folder's MCP Servers?",
        message: `.agents/mcp.json defines MCP servers. ${WORKSPACE_FILE_WARNING}`,
        detail: file.text,
        allow: 'Approve',
      },
      signal,
    );
    if (choice === 'reject') answered.add(file.digest);
    if (choice !== 'allow') return found;
    await editing.approve(file.digest).catch((error) => {
      if (codeOf(error) !== 'changed') throw error;
    });
    return surveyWithConsent(signal);
  }

  function whySkipped(server: Server, found: Survey): string[] {
    const { name, fault } = server.definition;
    const hindrance = found.hindrance(server);
    if (hindrance === 'invalid') return [`The MCP server ${name} is skipped. ${fault}`];
    return hindrance === 'unapproved' ? [`The MCP server ${name} is not used until you approve it. ${SEE_PAGE}`] : [];
  }

  async function whyMissing(server: Server): Promise<string[]> {
    const { name } = server.definition;
    if (server.state() === 'starting')
      return [`The MCP server ${name} is still starting. Its tools come when it is ready.`];
    const problem = await server.problem();
    return problem ? [`The MCP server ${name} is not available. ${problem}\n${SEE_PAGE}`] : [];
  }

  return async (signal) => {
    const found = await surveyWithConsent(signal);
    if (found.blocked || signal.aborted) return { running: [], missing: [], skipped: [] };
    // Stop ends the waiting only: a download that is cut short would never finish.
    await Promise.allSettled(
      found.usable.map((server) =>
        unlessAborted(server.ready(), signal, Math.max(0, PATIENCE_MILLISECONDS - server.startingFor())),
      ),
    );
    return {
      running: found.usable.filter((server) => server.state() === 'ready'),
      missing: (await Promise.all(found.usable.map(whyMissing))).flat(),
      skipped: [
        ...found.problems.map(({ path, message }) => `${path}: ${message}`),
        ...found.servers.flatMap((server) => whySkipped(server, found)),
      ],
    };
  };
}
