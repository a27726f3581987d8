import { CodalusError, messageOf, type Settings } from '@codalus/protocol';
import type { Ending, PluginCall, PluginProviders, Prompt, Provider } from '@codalus/providers';
import * as z from 'zod';
import type { Piece, PluginModel, Request } from './api.ts';
import type { Plugins } from './plugins.ts';
import { pluginFailed, type Usable } from './running.ts';

interface ProviderOptions {
  plugins: Plugins;
  settings(): Settings;
  /** Rejects while AI is off. */
  ensureOn(): Promise<void>;
}

const flag = z.boolean().optional();
const tokens = z.int().min(0);

const models: z.ZodType<PluginModel[]> = z.array(
  z.object({
    id: z.string().min(1),
    detail: z.string().optional(),
    tools: flag,
    pictures: flag,
    reasons: flag,
    contextTokens: tokens.optional(),
  }),
);

const piece: z.ZodType<Piece> = z.union([
  z.string(),
  z.object({ reasoning: z.string() }),
  z.object({ call: z.object({ name: z.string(), input: z.looseObject({}).optional(), id: z.string().optional() }) }),
  z.object({ usage: z.object({ inputTokens: tokens, outputTokens: tokens }) }),
  z.object({ end: z.enum(['length', 'filtered']) }),
]);

function providersOf({ name: plugin, manifest }: Usable): Provider[] {
  return Object.entries(manifest.providers).map(([name, { description, needsKey }]) => ({
    name,
    label: name,
    description: description ?? `From the plugin ${plugin}`,
    api: 'plugin',
    plugin,
    endpoint: `plugin:${plugin}`,
    keyless: !needsKey,
    inUse: true,
  }));
}

function requestOf(model: string, { system, turns, tools, maxOutputTokens, effort, temperature }: Prompt): Request {
  const messages = turns.map((turn) => ({ ...turn, replay: undefined }));
  return { model, system, messages, tools, maxOutputTokens, effort, temperature };
}

export function pluginProviders({ plugins, settings, ensureOn }: ProviderOptions): PluginProviders {
  async function open({ provider: { plugin = '' } }: PluginCall): Promise<Usable> {
    await ensureOn();
    if (settings()['ai.plugins.agreed'].includes(plugin)) return plugins.named(plugin);
    const message = `You have not agreed to the plugin ${plugin} (ai.plugins.agreed), so nothing is sent to it.`;
    throw new CodalusError('plugin-not-allowed', message);
  }

  /** A plugin's error may quote the request that it made. */
  function withoutKey(error: unknown, { key }: PluginCall): unknown {
    return key && error instanceof CodalusError
      ? new CodalusError(error.code, messageOf(error).replaceAll(key, '[redacted]'))
      : error;
  }

  return {
    list: () => plugins.usable().flatMap(providersOf),
    refresh: plugins.refresh,
    async models(call) {
      const { provider, key, signal } = call;
      const plugin = await open(call);
      const listed = await plugin
        .ask({ kind: 'models', name: provider.name, key }, signal)
        .catch((error) => Promise.reject(withoutKey(error, call)));
      const { data } = models.safeParse(listed);
      if (!data) throw pluginFailed(plugin.name, 'Its models() must give a list of objects, each with an id.');
      return data;
    },
    async *answer(call, model, prompt) {
      const { provider, key, signal } = call;
      const plugin = await open(call);
      const task = { kind: 'answer', name: provider.name, key, input: requestOf(model, prompt) } as const;
      const limits = { seconds: settings()['ai.timeoutSeconds'], setting: 'ai.timeoutSeconds' };
      const ending: Ending = { reason: 'complete', calls: [] };
      try {
        for await (const value of plugin.perform(task, signal, limits)) {
          const { data } = piece.safeParse(value);
          if (data === undefined)
            throw pluginFailed(plugin.name, `This is no piece of an answer: ${JSON.stringify(value)?.slice(0, 200)}`);
          if (typeof data === 'string') yield { type: 'text', text: data };
          else if ('reasoning' in data) yield { type: 'reasoning', text: data.reasoning };
          else if ('usage' in data) ending.usage = data.usage;
          else if ('end' in data) ending.reason = data.end;
          else {
            const { id = '', name, input = {} } = data.call;
            ending.calls.push({ id, name, arguments: JSON.stringify(input) });
          }
        }
      } catch (error) {
        throw withoutKey(error, call);
      }
      return ending;
    },
  };
}
