import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import { CodalusError, codeOf, createEmitter, messageOf, type Subscribe } from '@codalus/protocol';
import { type Command, createBoundedText, type Processes, unlessAborted } from '@codalus/system';
import { ACCOUNT_EXTENSION, type Account, accountIn, accountInExtension } from './account.ts';
import { AgentError, endingOf, refusalOf } from './errors.ts';
import { messageStream } from './messages.ts';

/** What the IDE does for an agent. A request that has no handler is refused. */
export type ClientHandlers = Partial<acp.ClientRequestHandlersByMethod> & {
  onUpdate?(notification: acp.SessionNotification): void;
};

export interface AgentStart {
  /** The agent's name in messages. */
  title: string;
  command: Command;
  processes: Processes;
  /** Codalus's own. */
  version: string;
  /** Cancels the start. Afterwards it has no effect. */
  signal?: AbortSignal;
  handlers?: ClientHandlers;
  /** Gets what the agent prints besides the protocol, such as npm's progress. */
  onOutput?(text: string): void;
  startMilliseconds?: number;
}

export interface RequestLimits {
  milliseconds?: number;
  /** Ends the wait. The agent is not told. */
  signal?: AbortSignal;
}

/** An agent's program, started and initialized. */
export interface AgentProcess {
  info: acp.InitializeResponse;
  /** Fails with `agent-sign-in`, `agent-error`, `agent-ended`, `agent-timeout` or `cancelled`. */
  request<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
    limits?: RequestLimits,
  ): Promise<acp.AgentRequestResponsesByMethod[Method]>;
  notify<Method extends acp.AgentNotificationMethod>(
    method: Method,
    params: acp.AgentNotificationParamsByMethod[Method],
  ): void;
  /** Undefined until the agent has said, which most never do. */
  account(): Account | undefined;
  onAccount: Subscribe<Account>;
  /** What it has printed besides the protocol, without escapes. It has not been redacted. */
  output(): string;
  /** Resolves with how it ended, once its last message has been handled. */
  ended: Promise<AgentError>;
  /** Ends the program and all that it started. */
  stop(): Promise<void>;
}

const START_MILLISECONDS = 2 * 60_000;
/** The first start through one of these downloads hundreds of megabytes, and ending it early discards them. */
const DOWNLOADER = /(^|[\\/])(npx|npx-cli|bunx|pnpm|pnpx|yarn|uvx|pipx|docker)(\.\w+)?$/;
const DOWNLOAD_MILLISECONDS = 15 * 60_000;
const OUTPUT_CHARACTERS = 32_000;

const CAPABILITIES: acp.ClientCapabilities = {
  fs: { readTextFile: true, writeTextFile: true },
  terminal: true,
  auth: { terminal: true },
  elicitation: { form: {}, url: {} },
  session: { configOptions: { boolean: {} }, notices: {} },
  // The forms that agents used before the protocol had these.
  _meta: { 'terminal-auth': true, terminal_output: true },
};

function clientFor({ onUpdate, ...requests }: ClientHandlers, onAccount: (account?: Account) => void): acp.ClientApp {
  const app = acp
    .client({ name: 'codalus' })
    .onNotification('session/update', ({ params }) => onUpdate?.(params))
    .onNotification('auth/status_update', ({ params }) => onAccount(accountIn(params)))
    .onNotification('*', ({ method, params }) => {
      if (method === ACCOUNT_EXTENSION) onAccount(accountInExtension(params));
    });
  for (const [method, handler] of Object.entries(requests)) {
    app.onRequest(method as acp.ClientRequestMethod, handler as never);
  }
  return app.onRequest('*', ({ method }) => {
    if (method === 'session/request_permission') return { outcome: { outcome: 'cancelled' } };
    throw acp.RequestError.methodNotFound(method);
  });
}

export async function startAgent(start: AgentStart): Promise<AgentProcess> {
  const { title, processes, signal, command, handlers = {} } = start;
  const downloads = [command.program, ...(command.args ?? [])].some((word) => DOWNLOADER.test(word));
  const { startMilliseconds = downloads ? DOWNLOAD_MILLISECONDS : START_MILLISECONDS } = start;
  if (signal?.aborted) throw new CodalusError('cancelled', 'Cancelled.');
  const printed = createBoundedText(OUTPUT_CHARACTERS);
  const output = (): string => stripVTControlCharacters(printed.text());
  function onText(text: string): void {
    printed.append(text);
    start.onOutput?.(text);
  }
  const program = await processes.start(command, { onStderr: onText });
  const accounts = createEmitter<Account>();
  let account: Account | undefined;
  let fault: AgentError | undefined;

  function onTooLong(): void {
    fault = new AgentError('agent-ended', `${title} sent a message of over 32 MB, and was stopped.`);
    void program.stop();
  }
  const connection = clientFor(handlers, (reported) => {
    account = reported ?? account;
    if (reported) accounts.emit(reported);
  }).connect(messageStream(program, { onText, onTooLong }));
  const ended = connection.closed.then(async () => {
    await program.stop();
    return fault ?? endingOf(title, await program.exited, output());
  });

  const request: AgentProcess['request'] = (method, params, limits = {}) => {
    const answered = connection.agent.request(method, params).then(
      // The SDK checks no response, and an agent may answer with null.
      (result) => result ?? ({} as never),
      async (error: unknown) => {
        if (error instanceof acp.RequestError) throw refusalOf(title, error, output());
        throw connection.signal.aborted ? await ended : new AgentError('agent-error', messageOf(error), output());
      },
    );
    return unlessAborted(answered, limits.signal, limits.milliseconds).catch((error: unknown) => {
      throw codeOf(error) === 'timed-out'
        ? new AgentError('agent-timeout', `${title} didn't answer ${method}.`, output())
        : error;
    });
  };

  try {
    const clientInfo = { name: 'codalus', title: 'Codalus', version: start.version };
    const info = await request(
      'initialize',
      { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: CAPABILITIES, clientInfo },
      { milliseconds: startMilliseconds, signal },
    );
    if (info.protocolVersion !== acp.PROTOCOL_VERSION) {
      const versions = `version ${info.protocolVersion} of the Agent Client Protocol, and Codalus version 1`;
      throw new AgentError('agent-version', `${title} speaks ${versions}.`);
    }
    return {
      info,
      request,
      notify: (method, params) => void connection.agent.notify(method, params).catch(() => {}),
      account: () => account,
      onAccount: accounts.on,
      output,
      ended,
      stop: program.stop,
    };
  } catch (error) {
    await program.stop();
    throw error;
  }
}
