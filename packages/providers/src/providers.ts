import {
  type ChosenModel,
  codeOf,
  createEmitter,
  type KeyState,
  type LocalServer,
  MEDIA_NOUNS,
  type MediaKind,
  type ModelSummary,
  mediaKindOf,
  modelReference,
  type ProviderForm,
  parseModelReference,
  type Subscribe,
} from '@codalus/protocol';
import { type Credentials, isLoopback, type Network, unlessAborted } from '@codalus/system';
import { streamFillIn } from './answer/fill-in.ts';
import { streamAnswer } from './answer/stream.ts';
import { type Api, apis, type Filler } from './apis/api.ts';
import { type PluginProviders, pluginApi } from './apis/plugin.ts';
import { promptCharactersIn } from './apis/window.ts';
import { findProvider, originOf, type Provider, providersIn } from './catalogue.ts';
import { type Exchange, openExchange } from './exchange.ts';
import { providerError } from './failures.ts';
import { authorOf } from './history.ts';
import { createKeys } from './keys.ts';
import { findLocalServers } from './local-servers.ts';
import type { MediaModel, Model } from './model.ts';
import { createSavedProviders, type ProviderTarget, type SavedProviders, type SettingsAccess } from './saved.ts';
import { wellFormedModels } from './well-formed.ts';

/** Calls that fail do so with a `ProviderErrorCode`, or with `cancelled`. None sends anything while AI is off. */
export interface Providers extends Omit<SavedProviders, 'read'> {
  /**
   * The chosen provider's model, or the one named, which may be `PROVIDER:MODEL`. Call it for each question.
   * `kept` stands in for what is chosen now.
   */
  model(signal: AbortSignal, id?: string, kept?: ChosenModel): Promise<Model>;
  /** The chat's model, if that makes pictures or videos. `model` refuses such a one. */
  mediaModel(signal: AbortSignal, kept?: ChosenModel): Promise<MediaModel | undefined>;
  /** What is chosen now, for a question that is asked later. */
  keep(): ChosenModel | undefined;
  /** The user's own, then those of plugins. */
  all(): Promise<Provider[]>;
  /** `ai.model`, or else the provider's first model once `model` has found it. Empty until then. */
  modelName(): string;
  onModelFound: Subscribe<void>;
  listModels(target: ProviderTarget, signal: AbortSignal): Promise<ModelSummary[]>;
  test(form: ProviderForm, signal: AbortSignal): Promise<ModelSummary[]>;
  localServers(signal: AbortSignal): Promise<LocalServer[]>;
  keyState(target: ProviderTarget): Promise<KeyState>;
  setKey(target: ProviderTarget, key: string): Promise<{ warning?: string }>;
}

export interface ProvidersOptions extends SettingsAccess {
  /** Rejects with `ai-off`. It is asked before every request. */
  ensureOn(): Promise<void>;
  credentials: Credentials;
  network: Network;
  userAgent: string;
  /** A key for this run, for the provider and address that are chosen at its start. */
  apiKey?: string;
  plugins?: PluginProviders;
}

interface Link {
  api: Api;
  origin: string;
  open(signal: AbortSignal, notBefore?: number): Exchange;
}

const QUERY_MILLISECONDS = 20_000;
const DISCOVERY_MILLISECONDS = 3000;
/** Failures that the user is about to mend, and that say nothing of what the server can tell. */
const NOT_YET = ['not-allowed', 'plugin-not-allowed', 'plugin-failed', 'no-key', 'bad-key', 'unreachable'];

/** A short query to a provider. Unlike an answer, it has a time limit. */
async function query<T>(
  link: Link,
  limits: { signal: AbortSignal; milliseconds: number; model?: string },
  work: (exchange: Exchange) => Promise<T>,
): Promise<T> {
  const closer = new AbortController();
  const close = (): void => closer.abort();
  const timer = setTimeout(close, limits.milliseconds);
  limits.signal.addEventListener('abort', close);
  if (limits.signal.aborted) close();
  const exchange = link.open(closer.signal);
  try {
    return await work(exchange);
  } catch (error) {
    if (!closer.signal.aborted || limits.signal.aborted) throw exchange.explain(error, { model: limits.model });
    throw providerError('unreachable', `${link.origin} did not answer within ${limits.milliseconds / 1000} seconds.`);
  } finally {
    clearTimeout(timer);
    limits.signal.removeEventListener('abort', close);
  }
}

function modelsAt(link: Link, signal: AbortSignal, milliseconds: number): Promise<ModelSummary[]> {
  return query(link, { signal, milliseconds }, (exchange) => link.api.listModels(exchange).then(wellFormedModels));
}

export function createProviders(options: ProvidersOptions): Providers {
  const { settings, ensureOn, network, userAgent, apiKey, plugins } = options;
  const known = (): Provider[] => providersIn(settings(), plugins?.list());
  const chosen = (): Provider | undefined => known().find(({ name }) => name === settings()['ai.provider']);
  const atStart = chosen();
  const keys = createKeys(options.credentials, apiKey && atStart ? { provider: atStart, key: apiKey } : undefined);
  const { read, ...saved } = createSavedProviders(options, keys, known);
  const quirksByAuthor = new Map<string, Set<string>>();
  const fillers = new Map<string, Filler | undefined>();
  const windows = new Map<string, number | undefined>();
  const firstModels = new Map<string, string>();
  const modelFound = createEmitter();

  const resolve = (target: ProviderTarget): Provider => findProvider(known(), target.provider, target.endpoint);
  const kindOf = ({ name, api }: Provider, id: string): MediaKind | undefined =>
    mediaKindOf(api, id, settings()['ai.models'][modelReference(name, id)]);
  const placeOf = ({ name, endpoint }: Provider): string => `${name} ${endpoint}`;

  async function connect(provider: Provider, signal: AbortSignal, given?: { key?: string }): Promise<Link> {
    await ensureOn();
    // A locked credential store can take long, and Stop must not wait for it.
    const [key, builtIn] = await unlessAborted(
      Promise.all([given ? given.key : keys.keyFor(provider), provider.api !== 'plugin' && apis[provider.api]()]),
      signal,
    );
    const api = builtIn || pluginApi(plugins as PluginProviders, provider, key);
    const silenceSeconds = settings()[isLoopback(provider.endpoint) ? 'ai.localTimeoutSeconds' : 'ai.timeoutSeconds'];
    const connection = { provider, key, userAgent, network, ensureOn, silenceSeconds };
    return {
      api,
      origin: originOf(provider),
      open: (signal, notBefore) => openExchange(connection, api.headers(key), signal, notBefore),
    };
  }

  async function list(provider: Provider, signal: AbortSignal, milliseconds: number): Promise<ModelSummary[]> {
    const link = await connect(provider, signal);
    const listed = await modelsAt(link, signal, milliseconds);
    return listed
      .map((each) => ({ ...each, makes: kindOf(provider, each.id) }))
      .sort((one, other) => Number(Boolean(one.makes)) - Number(Boolean(other.makes)));
  }

  async function firstModel(provider: Provider, signal: AbortSignal): Promise<string> {
    const usable = (await list(provider, signal, QUERY_MILLISECONDS)).filter(
      (model) => !model.forwarded && !model.makes,
    );
    // Some servers reorder their list as models are used, which must not change the model in mid-conversation.
    const first = usable.find(({ id }) => id === firstModels.get(placeOf(provider))) ?? usable[0];
    if (!first) throw providerError('no-model', `${provider.label} has no model that can chat. Add or load one first.`);
    firstModels.set(placeOf(provider), first.id);
    modelFound.emit();
    return first.id;
  }

  async function all(): Promise<Provider[]> {
    await plugins?.refresh();
    return known();
  }

  /** No other provider takes the place of a kept one. */
  function choiceOf(kept: ChosenModel | undefined): Omit<ChosenModel, 'endpoint'> {
    if (!kept) return { provider: settings()['ai.provider'], model: settings()['ai.model'].trim() };
    if (known().some(({ name, endpoint }) => name === kept.provider && endpoint === kept.endpoint)) return kept;
    throw providerError(
      'no-provider',
      `This question was queued for ${kept.provider}, which is gone or has another address, so it wasn't sent. Retry sends it to the model that is chosen now.`,
    );
  }

  async function mediaModel(signal: AbortSignal, kept?: ChosenModel): Promise<MediaModel | undefined> {
    if (kept) await plugins?.refresh();
    const { provider: wanted, model: id } = choiceOf(kept);
    const provider = known().find(({ name }) => name === wanted);
    const makes = provider && kindOf(provider, id);
    if (!provider || !makes) return undefined;
    const [{ open }, { generate }] = await Promise.all([connect(provider, signal), import('./media/generate.ts')]);
    const generator = { api: provider.api, kind: makes, model: id, openExchange: open };
    return { provider: provider.name, id, makes, generate: (request, signal) => generate(generator, request, signal) };
  }

  async function model(signal: AbortSignal, reference = '', kept?: ChosenModel): Promise<Model> {
    await ensureOn();
    const providers = await all();
    const current = settings();
    const named = parseModelReference(
      reference.trim(),
      providers.map(({ name }) => name),
    );
    const choice = choiceOf(kept);
    const provider = findProvider(providers, named.provider ?? choice.provider);
    const id = (reference.trim() ? named.model : choice.model) || (await firstModel(provider, signal));
    const makes = kindOf(provider, id);
    if (makes)
      throw providerError(
        'no-model',
        `${id} makes ${MEDIA_NOUNS[makes]}s in AI Chat, and writes no text. Choose another model.`,
      );
    const author = authorOf(provider.api, provider.endpoint, id);
    const quirks = quirksByAuthor.get(author) ?? new Set();
    quirksByAuthor.set(author, quirks);
    const link = await connect(provider, signal);
    const limits = { milliseconds: QUERY_MILLISECONDS, model: id };
    const apiModel = await query(link, { ...limits, signal }, (exchange) =>
      link.api.openModel(exchange, { model: id, settings: current }),
    );
    if (apiModel.findWindow && !windows.has(author)) {
      // An answer is worth more than this figure, so nothing waits long for it or fails without it. A plugin has to
      // start in any case.
      const milliseconds = provider.plugin ? QUERY_MILLISECONDS : DISCOVERY_MILLISECONDS;
      const started = performance.now();
      await query(link, { signal, milliseconds }, apiModel.findWindow).then(
        (found) => windows.set(author, typeof found === 'number' && found > 0 ? found : undefined),
        (error) => {
          if (codeOf(error) === 'cancelled') throw error;
          const wasQuick = performance.now() - started < milliseconds / 2;
          if (!wasQuick || !NOT_YET.includes(codeOf(error) ?? '')) windows.set(author, undefined);
        },
      );
    }
    const contextTokens = apiModel.contextTokens ?? windows.get(author);
    const choices = current['ai.models'][modelReference(provider.name, id)] ?? {};
    const answerer = { model: id, choices, author, apiModel, quirks, openExchange: link.open };
    return {
      provider: provider.name,
      providerLabel: provider.label,
      id,
      contextTokens,
      promptCharacters: contextTokens && promptCharactersIn(contextTokens),
      stream: (request, signal) => streamAnswer(answerer, request, signal),
      async fillIn(signal, { viaCompletions = false } = {}) {
        const key = `${author} ${viaCompletions}`;
        const find = async (exchange: Exchange): Promise<Filler | undefined> =>
          apiModel.findFiller?.(exchange, viaCompletions);
        if (!fillers.has(key)) fillers.set(key, await query(link, { ...limits, signal }, find));
        const filler = fillers.get(key);
        return filler && ((request, signal) => streamFillIn(answerer, filler, request, signal));
      },
    };
  }

  return {
    ...saved,
    model,
    mediaModel,
    keep() {
      const provider = chosen();
      return provider && { provider: provider.name, endpoint: provider.endpoint, model: settings()['ai.model'].trim() };
    },
    all,
    async test(form, signal) {
      const given = await read(form);
      const link = await connect(given.provider, signal, given);
      return modelsAt(link, signal, QUERY_MILLISECONDS);
    },
    modelName() {
      const provider = chosen();
      return settings()['ai.model'].trim() || (provider && firstModels.get(placeOf(provider))) || '';
    },
    onModelFound: modelFound.on,
    listModels: async (target, signal) => list(resolve(target), signal, QUERY_MILLISECONDS),
    async localServers(signal) {
      await ensureOn();
      return findLocalServers(settings(), async (target) => list(resolve(target), signal, DISCOVERY_MILLISECONDS));
    },
    keyState: async (target) => keys.state(resolve(target)),
    setKey: async (target, key) => keys.set(resolve(target), key),
  };
}
