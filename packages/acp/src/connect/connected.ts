import { CodalusError, type ConnectedAgent, codeOf, messageOf } from '@codalus/protocol';
import type { Decisions } from '../agent/decisions.ts';
import { type AgentDefinition, accountOf, defineAgents } from '../catalogue/entries.ts';
import { namedAgent, writeEntry } from '../catalogue/store.ts';
import type { ConnectParts } from './parts.ts';
import { withAgent } from './trial.ts';
import { commandLineOf } from './ways.ts';

interface Warned {
  warning?: string;
}

async function summarise(
  definition: AgentDefinition,
  { credentials, processes }: ConnectParts,
): Promise<ConnectedAgent> {
  const { name, title, entry, known, fault } = definition;
  const environment = await processes.environment();
  // In a skipped entry, a key may stand where its variable's name should.
  const keys = (fault ? [] : (entry.secretEnv ?? [])).map(async (variable): Promise<ConnectedAgent['keys'][number]> => {
    // Only a key that was stored can meet a store that is locked.
    const stored = await credentials.get(accountOf(name, variable)).catch(() => ({ kept: 'store' }) as const);
    return { variable, kept: stored?.kept ?? (environment[variable] ? 'environment' : 'nowhere') };
  });
  const isBehind = known?.id === name && entry.template !== undefined && entry.template !== `${name}@${known.version}`;
  return {
    name,
    title,
    command: commandLineOf(entry),
    template: entry.template,
    update: isBehind ? { id: name, version: known.version } : undefined,
    keys: await Promise.all(keys),
    takesKey: keys.length > 0 || Boolean(known?.ways.some(({ kind }) => kind === 'key')),
    signsOut: !fault && Boolean(known?.signsOut),
    sandboxed: entry.sandbox !== false,
    fault,
  };
}

export function connectedAgents(parts: ConnectParts): Promise<ConnectedAgent[]> {
  return Promise.all(defineAgents(parts.settings.get('ai.agents')).map((each) => summarise(each, parts)));
}

export async function forgetKeys(name: string, variables: readonly string[], parts: ConnectParts): Promise<Warned> {
  const results = await Promise.all(variables.map((variable) => parts.credentials.remove(accountOf(name, variable))));
  return results.find(({ warning }) => warning) ?? {};
}

async function signOut(definition: AgentDefinition, parts: ConnectParts, signal: AbortSignal): Promise<void> {
  try {
    await withAgent(definition, parts, signal, async (agent, limits) => {
      if (!agent.info.agentCapabilities?.auth?.logout) throw new Error('It offers no way to do that.');
      await agent.request('logout', {}, limits);
    });
  } catch (error) {
    if (codeOf(error) === 'cancelled') throw error;
    const message = `Couldn't sign out of ${definition.title}, so nothing was removed. ${messageOf(error)}`;
    throw new CodalusError('sign-out-failed', message);
  }
}

export async function disconnect(
  request: { name: string; signOut: boolean },
  parts: ConnectParts & { decisions: Decisions },
  signal: AbortSignal,
): Promise<Warned> {
  const { name } = request;
  await parts.settings.reload();
  const definition = namedAgent(parts.settings, name);
  if (request.signOut) await signOut(definition, parts, signal);
  await parts.decisions.clear(name);
  await writeEntry(parts.settings, name, undefined);
  const usual = definition.known?.ways.flatMap(({ variable }) => variable ?? []) ?? [];
  return forgetKeys(name, [...(definition.entry.secretEnv ?? []), ...usual], parts);
}
