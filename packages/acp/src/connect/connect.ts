import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  CodalusError,
  type ConnectAttempt,
  type Connected,
  type ConnectOutcome,
  type ConnectTarget,
  type SignInWay,
} from '@codalus/protocol';
import { type AgentDefinition, accountOf } from '../catalogue/entries.ts';
import { storedAgent, writeEntry } from '../catalogue/store.ts';
import { forgetKeys } from './connected.ts';
import { installsFor, runInstall } from './installs.ts';
import { type ConnectParts, type Job, throwIfCancelled } from './parts.ts';
import { definitionFor, userHasAiOn } from './plan.ts';
import { survey } from './requirements.ts';
import { createTrial, withAgent } from './trial.ts';
import { entryFor, shown, waysOf } from './ways.ts';

interface Connect {
  install(target: ConnectTarget & { option: string }, job: Job): Promise<void>;
  ways(target: ConnectTarget & { turnOn?: boolean }, signal: AbortSignal): Promise<SignInWay[]>;
  test(attempt: ConnectAttempt, job: Job): Promise<ConnectOutcome>;
  saveAnyway(ticket: string): Promise<Connected>;
}

/** What a test that has run to its end would write. */
interface Tested {
  definition: AgentDefinition;
  /** The entry of that name when the test began. */
  before: unknown;
  key?: { variable?: string; value: string };
  turnOn: boolean;
}

function checkedKey(typed = ''): string {
  const key = typed.trim();
  if (key === '') throw new CodalusError('bad-key', 'Enter the key first.');
  if (/[^\x20-\x7e]/.test(key))
    throw new CodalusError('bad-key', 'The key holds a character that no key has. Copy it again.');
  return key;
}

const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));

export function createConnect(parts: ConnectParts): Connect {
  const { settings, credentials, processes } = parts;
  const entryNow = (name: string): unknown => asJson(settings.get('ai.agents')[name]);
  let waiting: (Tested & { ticket: string }) | undefined;

  /** While AI is off, an agent starts only for a user who is turning it on. Turning it off ends the work. */
  async function whileAllowed<T>(
    turnOn: boolean | undefined,
    given: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const wasOn = userHasAiOn(settings);
    if (!wasOn && !turnOn) throw new CodalusError('ai-off', 'AI assistance is off. Tick the box that turns it on.');
    const turnedOff = new AbortController();
    const stopListening = settings.onChange(() => wasOn && !userHasAiOn(settings) && turnedOff.abort());
    return work(AbortSignal.any([given, turnedOff.signal])).finally(stopListening);
  }

  async function save({ definition: { name, entry }, before, key, turnOn }: Tested): Promise<{ warning?: string }> {
    await settings.reload();
    if (!isDeepStrictEqual(entryNow(name), before)) {
      throw new CodalusError(
        'changed',
        `The entry "${name}" in ai.agents was changed meanwhile, so nothing was written.`,
      );
    }
    const stale = storedAgent(settings, name)?.entry.secretEnv?.filter((each) => !entry.secretEnv?.includes(each));
    // The entry goes first: when the settings can't be written, no key is left behind.
    if (!isDeepStrictEqual(asJson(entry), before)) await writeEntry(settings, name, entry);
    const forgotten = await forgetKeys(name, stale ?? [], parts);
    const stored = key?.variable ? await credentials.set(accountOf(name, key.variable), key.value) : {};
    if (turnOn) await settings.write('user', 'ai.enabled', true);
    return { warning: stored.warning ?? forgotten.warning };
  }

  async function test(attempt: ConnectAttempt, job: Job): Promise<ConnectOutcome> {
    waiting = undefined;
    const base = definitionFor(attempt, settings);
    // A way that the agent itself offers is known only once it has started.
    const way = waysOf(base, await processes.environment()).find(({ id }) => id === attempt.way);
    const tested: Tested = {
      definition: { ...base, entry: way ? entryFor(base, way) : base.entry },
      before: entryNow(base.name),
      key: way?.kind === 'key' ? { variable: way.variable, value: checkedKey(attempt.key) } : undefined,
      turnOn: !userHasAiOn(settings),
    };
    const trial = createTrial(tested.definition, parts, job, tested.key);
    const verdict = await trial.test(attempt.way).finally(trial.stop);
    throwIfCancelled(job);
    if (verdict.result === 'failed') return verdict;
    const isSame = isDeepStrictEqual(asJson(tested.definition.entry), tested.before);
    if (verdict.confirmed || (isSame && !tested.key && !tested.turnOn)) return { ...verdict, ...(await save(tested)) };
    waiting = { ...tested, ticket: randomUUID() };
    return { result: 'unconfirmed', ticket: waiting.ticket };
  }

  return {
    async install(target, job) {
      const definition = definitionFor(target, settings);
      const found = await survey(definition, parts);
      const install = (await installsFor(definition, found, parts)).find(({ id }) => id === target.option);
      // Without the option, what it would install has turned up meanwhile.
      if (install) await runInstall(install, found.env, parts, job);
    },
    ways: (target, given) =>
      whileAllowed(target.turnOn, given, (signal) => {
        const definition = definitionFor(target, settings);
        return withAgent(definition, parts, signal, async ({ info }) =>
          waysOf(definition, await processes.environment(), info.authMethods).map(shown),
        );
      }),
    test: (attempt, job) => whileAllowed(attempt.turnOn, job.signal, (signal) => test(attempt, { ...job, signal })),
    async saveAnyway(ticket) {
      if (waiting?.ticket !== ticket) throw new CodalusError('no-test', 'That test is out of date. Run it again.');
      const saved = await save(waiting);
      waiting = undefined;
      return { result: 'passed', confirmed: false, ...saved };
    },
  };
}
