import { readdir, rm } from 'node:fs/promises';
import { CodalusError, type ConnectOutcome, type ConnectStep, codeOf, messageOf } from '@codalus/protocol';
import type { Command } from '@codalus/system';
import type { AgentDefinition } from '../catalogue/entries.ts';
import { emptyFolder, resolveProgram } from '../catalogue/launch.ts';
import { npxCallOf } from '../catalogue/npx.ts';
import { type Account, type AgentProcess, startAgent } from '../client/index.ts';
import { badEnding, type ConnectParts, createTranscript, type Job, runInTerminal, throwIfCancelled } from './parts.ts';
import { survey } from './requirements.ts';
import { shown, type Way, waysOf } from './ways.ts';

/** The test's part of an outcome. */
type Verdict =
  { result: 'passed'; confirmed: boolean; account?: string } | Extract<ConnectOutcome, { result: 'failed' }>;

/** An agent in the empty folder, with no workspace and no prompt. All that it asks of the IDE is refused. */
interface Trial {
  /** Ends the last start first. */
  start(): Promise<AgentProcess>;
  test(wayId: string): Promise<Verdict>;
  withoutSecrets(text: string): string;
  stop(): Promise<void>;
}

const ANSWER_MILLISECONDS = 2 * 60_000;
const BROWSER_MILLISECONDS = 10 * 60_000;
const REPORT_MILLISECONDS = 20_000;

const FIXES: Record<string, 'requirements' | 'sign-in' | 'npm'> = {
  requirements: 'requirements',
  'program-not-found': 'requirements',
  'agent-sign-in': 'sign-in',
  'npm-network': 'npm',
};

function awaitReport(agent: AgentProcess, signal: AbortSignal): Promise<Account | undefined> {
  return new Promise((resolve) => {
    function done(): void {
      clearTimeout(timer);
      stopListening();
      signal.removeEventListener('abort', done);
      resolve(agent.account());
    }
    const timer = setTimeout(done, REPORT_MILLISECONDS);
    const stopListening = agent.onAccount(done);
    signal.addEventListener('abort', done);
    void agent.ended.then(done);
    if (agent.account() || signal.aborted) done();
  });
}

/** `key` is the one that was typed, for the variable that the way names or else for the agent to keep. */
export function createTrial(
  definition: AgentDefinition,
  parts: ConnectParts,
  job: Job,
  key?: { variable?: string; value: string },
): Trial {
  const { title, known } = definition;
  const { processes, version } = parts;
  const { signal } = job;
  const transcript = createTranscript(job);
  const begin = (step: ConnectStep): void => job.progress({ step });
  let agent: AgentProcess | undefined;
  let offered: unknown;
  if (key) transcript.hide([key.value]);

  async function commandFor(entry = definition.entry): Promise<Command> {
    const options = { ...parts, signal, onOutput: transcript.append };
    const keys = key?.variable ? { [key.variable]: key.value } : {};
    const { command, secrets } = await resolveProgram({ ...definition, entry }, options, keys);
    transcript.hide(secrets);
    return { ...command, cwd: await emptyFolder(parts.userDataDir, 'connect-test') };
  }

  async function start(given?: Command): Promise<AgentProcess> {
    await agent?.stop();
    const command = given ?? (await commandFor());
    for (const name of await readdir(command.cwd)) await rm(`${command.cwd}/${name}`, { recursive: true, force: true });
    agent = await startAgent({
      title,
      command,
      processes,
      version,
      signal,
      onOutput: transcript.append,
      startMilliseconds: ANSWER_MILLISECONDS,
    });
    offered = agent.info.authMethods;
    return agent;
  }

  async function signIn(started: AgentProcess, way: Way): Promise<void> {
    if (way.login) {
      await started.stop();
      const run = { command: await commandFor(way.login), name: `Sign in to ${title}`, line: way.command ?? '' };
      const ending = badEnding(await runInTerminal(run, parts, job));
      if (ending && known?.proof !== 'report') throw new CodalusError('agent-sign-in', `The sign-in ${ending}.`);
    } else if (way.method) {
      const _meta = key && !key.variable ? { 'api-key': { apiKey: key.value } } : undefined;
      const milliseconds = key ? ANSWER_MILLISECONDS : BROWSER_MILLISECONDS;
      await started
        .request('authenticate', { methodId: way.method, _meta }, { milliseconds, signal })
        .catch((error) => {
          throw codeOf(error) === 'cancelled' ? error : new CodalusError('agent-sign-in', messageOf(error));
        });
    }
  }

  async function check(started: AgentProcess, cwd: string): Promise<Verdict> {
    const promisesReport = Object(started.info.agentCapabilities?._meta).authStatus !== undefined;
    await started.request('session/new', { cwd, mcpServers: [] }, { milliseconds: ANSWER_MILLISECONDS, signal });
    const isProven = known?.proof === 'session';
    const isAwaited = known?.proof === 'report' || (promisesReport && !isProven);
    const account = isAwaited ? await awaitReport(started, signal) : started.account();
    throwIfCancelled(job);
    // With a provider of the user's own, an agent has no account and needs none.
    if (account?.signedIn === false && !isProven) {
      throw new CodalusError('agent-sign-in', `${title} says that you aren't signed in.`);
    }
    const who = account?.signedIn ? [account.label, account.email].filter(Boolean).join(', ') : '';
    return { result: 'passed', confirmed: isProven || account !== undefined, account: who || undefined };
  }

  const ways = async (): Promise<Way[]> => waysOf(definition, await processes.environment(), offered);

  async function steps(wayId: string): Promise<Verdict> {
    begin('requirements');
    const missing = (await survey(definition, parts)).findings.find(({ met }) => !met);
    if (missing) throw new CodalusError('requirements', `${missing.name}: ${missing.detail}`);
    if (npxCallOf(definition.entry)) begin('download');
    const command = await commandFor();
    begin('start');
    let started = await start(command);
    const way = (await ways()).find(({ id }) => id === wayId);
    if (!way) throw new CodalusError('agent-sign-in', `${title} no longer offers that way to sign in.`);
    if (way.login || way.method) {
      begin('sign-in');
      await signIn(started, way);
      // Each chat starts a new process, so the sign-in has to outlast this one.
      started = await start(command);
    }
    begin('check');
    return check(started, command.cwd);
  }

  async function test(wayId: string): Promise<Verdict> {
    try {
      return await steps(wayId);
    } catch (error) {
      throwIfCancelled(job);
      const message = transcript.withoutSecrets(messageOf(error));
      const fix = FIXES[codeOf(error) ?? ''];
      return { result: 'failed', message, output: transcript.text(), fix, ways: (await ways()).map(shown) };
    }
  }

  return { start: () => start(), test, withoutSecrets: transcript.withoutSecrets, stop: async () => agent?.stop() };
}

/** Starts the agent for one piece of work, and ends it. */
export async function withAgent<T>(
  definition: AgentDefinition,
  parts: ConnectParts,
  signal: AbortSignal,
  work: (agent: AgentProcess, limits: { milliseconds: number; signal: AbortSignal }) => Promise<T>,
): Promise<T> {
  const trial = createTrial(definition, parts, { signal, progress: () => {} });
  try {
    return await work(await trial.start(), { milliseconds: ANSWER_MILLISECONDS, signal });
  } catch (error) {
    throw new CodalusError(codeOf(error) ?? 'agent-error', trial.withoutSecrets(messageOf(error)));
  } finally {
    await trial.stop();
  }
}
